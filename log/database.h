/* SQLite as the rest of this folder uses it: cached statements with typed arguments. */
#pragma once

#include <math.h>
#include <sqlite3.h>
#include <string.h>

#include "common/params.h"
#include "log/log.h"
#include "log/recorder.h"

#define DATABASE_MAX_STATEMENTS 48
#define DATABASE_URI_SIZE (4 * (size_t)PATH_MAX)

struct log {
    char path[PATH_MAX];
    sqlite3 *connection;
    int lock; /* the descriptor that keeps other writers out, or -1 */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } cache[DATABASE_MAX_STATEMENTS];
    json_t *stand_ins;        /* see log_allow_stand_ins */
    struct recorder recorder; /* these two serve log_step */
    struct batch batch;
};

/* Fills the error from the connection's, and undoes the open transaction. False. */
bool database_fail(struct log *log, struct error *error);

/* The name by which SQLite opens a log. It ends with a query, to which more may be added. */
void database_uri(char uri[DATABASE_URI_SIZE], const char *path);

/* Runs any number of statements that have no arguments. */
bool database_script(struct log *log, const char *sql, struct error *error);

/* The statement with its arguments bound, or NULL. It is cached by the address of `sql`, which is
 * therefore a literal. The cells' bytes must last until the caller has reset it. */
sqlite3_stmt *database_prepare(struct log *log, const char *sql, const struct cell *cells,
                               size_t count, struct error *error);

/* Runs a statement that changes the log, inside the open transaction or a new one. */
bool database_write(struct log *log, const char *sql, const struct cell *cells, size_t count,
                    struct error *error);

/* The first value of a query's first row; 0 if there is none. */
bool database_integer(struct log *log, const char *sql, const struct cell *cells, size_t count,
                      int64_t *value, struct error *error);

/* NaN for NULL. */
double database_real(sqlite3_stmt *row, int column);

/* Reads a set that a CELL_PARAMS wrote, as params_from_stored does. */
bool database_params(struct log *log, const char *text, struct params *params, struct error *error);
