#include "log/database.h"

#include <assert.h>
#include <unistd.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"

bool database_fail(struct log *log, struct error *error)
{
    const int code = sqlite3_errcode(log->connection);
    const int cause = sqlite3_system_errno(log->connection);
    const bool has_cause = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    error_set(error, code == SQLITE_NOTADB || code == SQLITE_CORRUPT ? ERROR_INPUT : ERROR_FAILED,
              "%s: %s", log->path, has_cause ? strerror(cause) : sqlite3_errmsg(log->connection));
    log_abandon(log);
    return false;
}

/* SQLite reads through side files, which it cannot make in a read-only folder. If they are not
 * there then nobody is writing, and the file can be read as it stands. */
static bool is_at_rest_in_read_only_folder(const char *path)
{
    char side[PATH_MAX];
    file_beside(side, path, ".");
    const bool read_only = access(side, W_OK) != 0;
    text_format(side, sizeof side, "%s-wal", path);
    return read_only && access(side, F_OK) != 0;
}

void database_uri(char uri[DATABASE_URI_SIZE], const char *path)
{
    text_format(uri, DATABASE_URI_SIZE, "file:");
    for (const char *letter = path; *letter; letter++) {
        text_append(uri, DATABASE_URI_SIZE, "%%%02X", (unsigned char)*letter);
    }
    text_append(uri, DATABASE_URI_SIZE, "?immutable=%d", is_at_rest_in_read_only_folder(path));
}

bool database_script(struct log *log, const char *sql, struct error *error)
{
    return sqlite3_exec(log->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(log, error);
}

static int bind_json(sqlite3_stmt *statement, int place, const json_t *value)
{
    return sqlite3_bind_text(statement, place, json_dumps(value, JSON_ENCODE_ANY), -1, free);
}

static int bind_cell(sqlite3_stmt *statement, int place, const struct cell *cell)
{
    switch (cell->type) {
    case CELL_NULL:
        break;
    case CELL_INTEGER:
        return sqlite3_bind_int64(statement, place, cell->integer);
    case CELL_REAL:
        return sqlite3_bind_double(statement, place, cell->real);
    case CELL_TEXT:
        return sqlite3_bind_text(statement, place, cell->bytes, (int)cell->size, SQLITE_STATIC);
    case CELL_BLOB:
        return sqlite3_bind_blob64(statement, place, cell->bytes, cell->size, SQLITE_STATIC);
    case CELL_JSON:
        return bind_json(statement, place, cell->bytes);
    case CELL_PARAMS: {
        json_t *object = params_to_json(cell->bytes);
        const int result = bind_json(statement, place, object);
        json_decref(object);
        return result;
    }
    }
    return sqlite3_bind_null(statement, place);
}

static sqlite3_stmt *find_statement(struct log *log, const char *sql)
{
    size_t index = 0;
    while (log->cache[index].sql && log->cache[index].sql != sql) {
        index++;
        assert(index < DATABASE_MAX_STATEMENTS);
    }
    if (!log->cache[index].sql &&
        sqlite3_prepare_v2(log->connection, sql, -1, &log->cache[index].statement, NULL) ==
            SQLITE_OK) {
        log->cache[index].sql = sql;
    }
    return log->cache[index].statement;
}

sqlite3_stmt *database_prepare(struct log *log, const char *sql, const struct cell *cells,
                               size_t count, struct error *error)
{
    sqlite3_stmt *statement = find_statement(log, sql);
    bool bound = statement != NULL;
    for (size_t index = 0; bound && index < count; index++) {
        bound = bind_cell(statement, (int)index + 1, &cells[index]) == SQLITE_OK;
    }
    return bound || database_fail(log, error) ? statement : NULL;
}

bool database_integer(struct log *log, const char *sql, const struct cell *cells, size_t count,
                      int64_t *value, struct error *error)
{
    sqlite3_stmt *statement = database_prepare(log, sql, cells, count, error);
    if (!statement) {
        return false;
    }
    *value = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    return sqlite3_reset(statement) == SQLITE_OK || database_fail(log, error);
}

bool database_write(struct log *log, const char *sql, const struct cell *cells, size_t count,
                    struct error *error)
{
    int64_t nothing = 0;
    return (!sqlite3_get_autocommit(log->connection) ||
            database_integer(log, "BEGIN IMMEDIATE", NULL, 0, &nothing, error)) &&
           database_integer(log, sql, cells, count, &nothing, error);
}

double database_real(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

bool database_params(struct log *log, const char *text, struct params *params, struct error *error)
{
    json_t *object = json_loads(text, 0, NULL);
    const bool read = params_from_history(params, object, log->stand_ins, error);
    json_decref(object);
    return read;
}

void log_abandon(struct log *log)
{
    if (log->connection && !sqlite3_get_autocommit(log->connection)) {
        sqlite3_exec(log->connection, "ROLLBACK", NULL, NULL, NULL);
    }
}
