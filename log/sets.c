#include "log/sets.h"

#include "common/clock.h"
#include "log/database.h"

const char *const log_sets_state_names[] = {"proposed", "tried",    "approved",
                                            "rejected", "reverted", NULL};

static struct cell cell_params(const struct params *params)
{
    return cell_bytes(CELL_PARAMS, params, sizeof *params);
}

static struct cell cell_json(const json_t *value)
{
    return cell_bytes(CELL_JSON, value, 0);
}

static bool query_version(struct log *log, const char *sql, const struct cell *cells, size_t count,
                          uint32_t *version, struct error *error)
{
    int64_t value = 0;
    const bool done = database_integer(log, sql, cells, count, &value, error);
    *version = (uint32_t)value;
    return done;
}

/* Checks that the statement just run found the row that it refers to. */
static bool check_found(struct log *log, const char *what, int64_t id, struct error *error)
{
    if (sqlite3_changes(log->connection) > 0) {
        return true;
    }
    log_abandon(log);
    return error_input(error, "%s has no %s %lld", log->path, what, (long long)id);
}

bool log_sets_add(struct log *log, const struct params *params, const struct set_source *source,
                  uint32_t *version, struct error *error)
{
    if (!database_write(log, "INSERT INTO parameter_sets VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                        CELLS(cell_id(source->parent), cell_text(source->origin),
                              cell_text(source->author), cell_real(clock_utc_s()),
                              cell_params(params), cell_json(source->evidence)),
                        error)) {
        return false;
    }
    *version = (uint32_t)sqlite3_last_insert_rowid(log->connection);
    return log_sets_mark(log, *version, SET_PROPOSED, source->author, NULL, error);
}

bool log_sets_find(struct log *log, const struct params *params, uint32_t *version,
                   struct error *error)
{
    /* A set stored before a parameter existed has that parameter's default. */
    return query_version(log,
                         "SELECT max(version) FROM parameter_sets "
                         "WHERE json_patch(?1, parameters) = json_patch(?1, ?2)",
                         CELLS(cell_params(&params_default), cell_params(params)), version, error);
}

bool log_sets_find_or_add(struct log *log, const struct params *params,
                          const struct set_source *source, uint32_t *version, struct error *error)
{
    return log_sets_find(log, params, version, error) &&
           (*version || log_sets_add(log, params, source, version, error));
}

bool log_sets_read(struct log *log, uint32_t version, struct params *params, struct error *error)
{
    sqlite3_stmt *row =
        database_prepare(log, "SELECT parameters FROM parameter_sets WHERE version = ?",
                         CELLS(cell_integer(version)), error);
    if (!row) {
        return false;
    }
    const bool read =
        sqlite3_step(row) == SQLITE_ROW
            ? database_params(log, (const char *)sqlite3_column_text(row, 0), params, error) ||
                  error_context(error, "%s: parameter set %u", log->path, version)
            : error_input(error, "%s has no parameter set %u", log->path, version);
    return sqlite3_reset(row) == SQLITE_OK ? read : database_fail(log, error);
}

bool log_sets_mark(struct log *log, uint32_t version, enum set_state state, const char *author,
                   const char *note, struct error *error)
{
    return database_write(log,
                          "INSERT INTO parameter_history SELECT NULL, version, ?, ?, ?, ? "
                          "FROM parameter_sets WHERE version = ?",
                          CELLS(cell_text(log_sets_state_names[state]), cell_text(author),
                                cell_real(clock_utc_s()), cell_text(note), cell_integer(version)),
                          error) &&
           check_found(log, "parameter set", version, error);
}

bool log_sets_baseline(struct log *log, uint32_t *version, struct error *error)
{
    return query_version(log, "SELECT version FROM baseline", NULL, 0, version, error);
}

bool log_sets_last_approval(struct log *log, int64_t *entry, struct error *error)
{
    return database_integer(log, "SELECT max(id) FROM parameter_history WHERE state = 'approved'",
                            NULL, 0, entry, error);
}

bool log_sets_approved_by(struct log *log, int64_t entry, uint32_t *version, struct error *error)
{
    return query_version(
        log, "SELECT version FROM parameter_history WHERE id = ? AND state = 'approved'",
        CELLS(cell_integer(entry)), version, error);
}

bool log_sets_latest_of(struct log *log, const char *origin, uint32_t *version, struct error *error)
{
    return query_version(log, "SELECT max(version) FROM parameter_sets WHERE origin = ?",
                         CELLS(cell_text(origin)), version, error);
}

bool log_add_score(struct log *log, int64_t leg, double score, const json_t *details,
                   struct error *error)
{
    return database_write(log, "INSERT INTO scores SELECT NULL, id, ?, ?, ? FROM legs WHERE id = ?",
                          CELLS(cell_real(clock_utc_s()), cell_real(score), cell_json(details),
                                cell_integer(leg)),
                          error) &&
           check_found(log, "leg", leg, error);
}

bool log_add_refit(struct log *log, size_t trials, uint32_t proposed, const json_t *details,
                   struct error *error)
{
    return database_write(log,
                          "INSERT INTO refits VALUES (NULL, (SELECT max(run) FROM runs), "
                          "(SELECT max(id) FROM legs), ?, ?, ?, ?)",
                          CELLS(cell_real(clock_utc_s()), cell_integer((int64_t)trials),
                                cell_id(proposed), cell_json(details)),
                          error);
}
