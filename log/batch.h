/* Rows that wait in memory to be written. Filling a batch takes no lock, allocation or system call,
 * so a control thread can fill one while another thread writes the last. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum cell_type {
    CELL_NULL,
    CELL_INTEGER,
    CELL_REAL, /* NaN is stored as NULL */
    CELL_TEXT,
    CELL_BLOB,
    CELL_PARAMS, /* a struct params, stored as JSON */
    CELL_JSON,   /* a json_t; not for batches */
};

/* One argument of a statement. */
struct cell {
    enum cell_type type;
    uint32_t size; /* of `bytes` */
    union {
        int64_t integer;
        double real;
        const void *bytes;
    };
};

static inline struct cell cell_integer(int64_t value)
{
    return (struct cell){CELL_INTEGER, .integer = value};
}

/* NULL for 0. */
static inline struct cell cell_id(int64_t value)
{
    return (struct cell){value ? CELL_INTEGER : CELL_NULL, .integer = value};
}

static inline struct cell cell_real(double value)
{
    return (struct cell){CELL_REAL, .real = value};
}

/* NULL for a null pointer. */
static inline struct cell cell_bytes(enum cell_type type, const void *bytes, size_t size)
{
    return (struct cell){bytes ? type : CELL_NULL, (uint32_t)size, .bytes = bytes};
}

static inline struct cell cell_text(const char *text)
{
    return cell_bytes(CELL_TEXT, text, text ? strlen(text) : 0);
}

/* A list of cells as two arguments. */
#define CELLS(...)                      \
    (const struct cell[]){__VA_ARGS__}, \
        sizeof((const struct cell[]){__VA_ARGS__}) / sizeof(struct cell)

struct batch {
    unsigned char *bytes;
    size_t capacity;
    size_t used; /* set it back to drop the rows added since */
};

/* Memory is touched only as it is used. */
struct batch batch_create(size_t capacity);
void batch_destroy(struct batch *batch);

/* Copies the cells and their bytes; `sql` is a literal. False, with nothing added, if it is full.
 */
bool batch_add(struct batch *batch, const char *sql, const struct cell *cells, size_t count);

struct batch_row {
    const char *sql;
    size_t count;
    size_t size; /* with the cells' bytes, which follow them */
    struct cell cells[];
};

/* The row after this one, or the first after NULL. NULL at the end. */
const struct batch_row *batch_next(const struct batch *batch, const struct batch_row *row);
