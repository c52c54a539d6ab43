#include "log/batch.h"

#include <stdalign.h>

#include "common/memory.h"

struct batch batch_create(size_t capacity)
{
    return (struct batch){.bytes = memory_require(malloc(capacity)), .capacity = capacity};
}

void batch_destroy(struct batch *batch)
{
    free(batch->bytes);
}

static size_t aligned(size_t size)
{
    const size_t unit = alignof(struct batch_row);
    return (size + unit - 1) / unit * unit;
}

bool batch_add(struct batch *batch, const char *sql, const struct cell *cells, size_t count)
{
    size_t size = sizeof(struct batch_row) + count * sizeof *cells;
    for (size_t index = 0; index < count; index++) {
        size += aligned(cells[index].size);
    }
    if (size > batch->capacity - batch->used) {
        return false;
    }
    struct batch_row *row = (struct batch_row *)(batch->bytes + batch->used);
    *row = (struct batch_row){sql, count, size};
    unsigned char *copy = (unsigned char *)&row->cells[count];
    for (size_t index = 0; index < count; index++) {
        row->cells[index] = cells[index];
        if (cells[index].type != CELL_NULL && cells[index].size > 0) {
            row->cells[index].bytes = memcpy(copy, cells[index].bytes, cells[index].size);
            copy += aligned(cells[index].size);
        } else if (cells[index].type == CELL_TEXT || cells[index].type == CELL_BLOB) {
            row->cells[index].bytes = "";
        }
    }
    batch->used += size;
    return true;
}

const struct batch_row *batch_next(const struct batch *batch, const struct batch_row *row)
{
    const unsigned char *next = row ? (const unsigned char *)row + row->size : batch->bytes;
    return next < batch->bytes + batch->used ? (const struct batch_row *)next : NULL;
}
