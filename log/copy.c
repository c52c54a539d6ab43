#include "log/copy.h"

#include <stdarg.h>

#include "common/memory.h"
#include "common/units.h"
#include "log/database.h"

/* A piece of a file has about as many bytes as that many steps. */
#define BYTES_PER_STEP 256

/* A file that has partly come is kept under this name, which no run refers to. */
#define PARTIAL "'partial'"

/* Tables that only grow, by a key that only rises. The witness of a row tells it from the row with
 * that key in another log. */
static const struct {
    const char *name;
    const char *key;
    const char *witness;
    bool in_sets;
} records[COPY_RECORD_TABLES] = {
    {"runs", "run", "started_utc_s", true},
    {"parameter_sets", "version", "utc_s", true},
    {"parameter_history", "id", "utc_s", true},
    {"legs", "id", "start_s", true},
    {"scores", "id", "utc_s", true},
    {"refits", "id", "utc_s", true},
    {"events", "id", "utc_s", false},
    {"orders", "id", "step", false},
};

/* The rows of one step are committed together. */
static const char *const step_tables[] = {"frames", "fixes", "estimates", "targets", "decisions"};

#define COUNT(name, member)                                                       \
    {                                                                             \
        name, FIELD_OF(struct copy_cursor, member, FIELD_INTEGER), .max = INT_MAX \
    }

const struct field copy_cursor_fields[] = {
    {"size", FIELD_OF(struct copy_cursor, size, FIELD_INTEGER), .min = 1, .max = COPY_MAX_SIZE},
    {"ledger_only", FIELD_OF(struct copy_cursor, sets_only, FIELD_BOOLEAN)},
    COUNT("runs", records[0]),
    COUNT("sets", records[1]),
    COUNT("history", records[2]),
    COUNT("legs", records[3]),
    COUNT("scores", records[4]),
    COUNT("refits", records[5]),
    COUNT("events", records[6]),
    COUNT("orders", records[7]),
    COUNT("files", files),
    COUNT("file_bytes", file_bytes),
    COUNT("run", run),
    COUNT("step", step),
    {0},
};

/* After a failure, every later statement does nothing and gives 0. */
struct session {
    struct log *log;
    struct error *error;
    bool failed;
};

/* The first value of the statement's first row, or 0. Only our own names and numbers go into it. */
PRINTF_LIKE(2, 3) static int execute(struct session *session, const char *format, ...)
{
    if (session->failed) {
        return 0;
    }
    va_list arguments;
    va_start(arguments, format);
    char *sql = memory_require(sqlite3_vmprintf(format, arguments));
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(session->log->connection, sql, -1, &statement, NULL);
    result = result == SQLITE_OK ? sqlite3_step(statement) : result;
    const int value = result == SQLITE_ROW ? sqlite3_column_int(statement, 0) : 0;
    session->failed = result != SQLITE_ROW && result != SQLITE_DONE &&
                      !database_fail(session->log, session->error);
    sqlite3_finalize(statement);
    sqlite3_free(sql);
    return value;
}

bool copy_find_cursor(struct log *copy, struct copy_cursor *cursor, struct error *error)
{
    struct session session = {.log = copy, .error = error};
    for (size_t table = 0; table < COUNT_OF(records); table++) {
        cursor->records[table] =
            execute(&session, "SELECT max(%s) FROM %s", records[table].key, records[table].name);
    }
    cursor->files = execute(&session, "SELECT count(*) FROM files WHERE sha256 != " PARTIAL);
    cursor->file_bytes =
        execute(&session, "SELECT length(bytes) FROM files WHERE sha256 = " PARTIAL);
    cursor->run = execute(&session, "SELECT max(run) FROM frames");
    cursor->step = execute(&session, "SELECT max(step) FROM frames WHERE run = %d", cursor->run);
    return !session.failed;
}

/* These three return whether they filled the piece, so that more may be waiting. */

/* Each table starts with the copy's last row: as a witness, and since a run's ending comes late. */
static bool cut_records(struct session *session, const struct copy_cursor *cursor)
{
    bool full = false;
    for (size_t table = 0; table < COUNT_OF(records); table++) {
        if (records[table].in_sets || !cursor->sets_only) {
            const char *name = records[table].name;
            execute(session,
                    "CREATE TABLE piece.%s AS SELECT * FROM main.%s WHERE %s >= %d ORDER BY %s "
                    "LIMIT %d",
                    name, name, records[table].key, cursor->records[table], records[table].key,
                    cursor->size + 1);
            full |= execute(session, "SELECT count(*) FROM piece.%s", name) > cursor->size;
        }
    }
    return full;
}

static bool cut_file(struct session *session, const struct copy_cursor *cursor)
{
    execute(session,
            "CREATE TABLE piece.files AS SELECT sha256, length(bytes) AS size, "
            "substr(bytes, %d + 1, %d) AS bytes FROM main.files ORDER BY rowid LIMIT 1 OFFSET %d",
            cursor->file_bytes, cursor->size * BYTES_PER_STEP, cursor->files);
    return execute(session, "SELECT count(*) FROM piece.files") > 0;
}

/* Steps that the boat deleted after they were copied are no gap in the copy. */
static bool cut_steps(struct session *session, const struct copy_cursor *cursor)
{
    const int same = execute(session,
                             "SELECT count(*) > 0 FROM (SELECT 1 FROM main.frames "
                             "WHERE run = %d AND step > %d LIMIT 1)",
                             cursor->run, cursor->step);
    const int run =
        same ? cursor->run
             : execute(session, "SELECT min(run) FROM main.frames WHERE run > %d", cursor->run);
    const int after = same ? cursor->step : -1;
    const int last = execute(session,
                             "SELECT max(step) FROM (SELECT step FROM main.frames "
                             "WHERE run = %d AND step > %d ORDER BY step LIMIT %d)",
                             run, after, cursor->size);
    for (size_t table = 0; table < COUNT_OF(step_tables); table++) {
        execute(session,
                "CREATE TABLE piece.%s AS SELECT * FROM main.%s "
                "WHERE run = %d AND step > %d AND step <= %d",
                step_tables[table], step_tables[table], run, after, last);
    }
    execute(session,
            "CREATE TABLE piece.gaps AS SELECT run, iif(run = %d, max(first_step, %d + 1), "
            "first_step), last_step, cause FROM main.gaps WHERE (run, last_step) > (%d, %d) AND "
            "(%d = 0 OR (run, first_step) <= (%d, %d))",
            cursor->run, cursor->step, cursor->run, cursor->step, run, run, last);
    return execute(session,
                   "SELECT (%d > 0 AND (SELECT max(run) FROM main.frames) > %d) OR "
                   "(SELECT max(step) FROM main.frames WHERE run = %d) > %d",
                   run, run, run, last);
}

static void describe_outlook(struct session *session, const struct copy_cursor *cursor, bool more)
{
    execute(session,
            "CREATE TABLE piece.outlook AS SELECT %d AS more, %d AS version, (SELECT total((SELECT "
            "max(step) FROM main.frames WHERE run = all_runs.run)) - %d FROM main.runs AS all_runs "
            "WHERE run >= %d) AS steps_left",
            more, execute(session, "PRAGMA main.user_version"), cursor->step, cursor->run);
}

void *copy_cut_piece(struct log *original, const struct copy_cursor *cursor, size_t *size,
                     struct error *error)
{
    struct session session = {.log = original, .error = error};
    execute(&session, "PRAGMA query_only = OFF");
    execute(&session, "ATTACH ':memory:' AS piece");
    execute(&session, "BEGIN");
    const bool more =
        cut_records(&session, cursor) ||
        (!cursor->sets_only && (cut_file(&session, cursor) || cut_steps(&session, cursor)));
    describe_outlook(&session, cursor, more);
    execute(&session, "COMMIT");
    sqlite3_int64 length = 0;
    void *image =
        session.failed
            ? NULL
            : memory_require(sqlite3_serialize(original->connection, "piece", &length, 0));
    sqlite3_exec(original->connection, "DETACH piece; PRAGMA query_only = ON", NULL, NULL, NULL);
    *size = (size_t)length;
    void *piece = image ? memcpy(memory_new(*size, 1), image, *size) : NULL;
    sqlite3_free(image);
    return piece;
}

static bool piece_has(struct session *session, const char *table)
{
    return execute(session, "SELECT count(*) FROM piece.sqlite_schema WHERE name = '%s'", table);
}

static void add_records(struct session *session, const struct copy_cursor *cursor, size_t table)
{
    const char *name = records[table].name;
    const char *key = records[table].key;
    const int last = cursor->records[table];
    if (execute(session,
                "SELECT count(*) FROM (SELECT %s, %s FROM main.%s WHERE %s = %d "
                "EXCEPT SELECT %s, %s FROM piece.%s)",
                key, records[table].witness, name, key, last, key, records[table].witness, name)) {
        error_set(session->error, ERROR_INPUT,
                  "%s is a copy of another log, or has been added to; pull into a new file",
                  session->log->path);
        session->failed = true;
    }
    execute(session, "INSERT INTO main.%s SELECT * FROM piece.%s WHERE %s > %d", name, name, key,
            last);
}

static void add_file(struct session *session)
{
    execute(session, "INSERT INTO main.files SELECT " PARTIAL ", bytes FROM piece.files WHERE true "
                     "ON CONFLICT DO UPDATE SET bytes = CAST(bytes || excluded.bytes AS BLOB)");
    execute(session, "UPDATE main.files SET sha256 = (SELECT sha256 FROM piece.files) WHERE "
                     "sha256 = " PARTIAL " AND length(bytes) = (SELECT size FROM piece.files)");
}

static void add_contents(struct session *session, const struct copy_cursor *cursor)
{
    for (size_t table = 0; table < COUNT_OF(records); table++) {
        if (piece_has(session, records[table].name)) {
            add_records(session, cursor, table);
        }
    }
    execute(session, "UPDATE main.runs SET ending = later.ending FROM piece.runs AS later "
                     "WHERE later.run = main.runs.run");
    if (piece_has(session, "files")) {
        add_file(session);
    }
    if (piece_has(session, "gaps")) {
        for (size_t table = 0; table < COUNT_OF(step_tables); table++) {
            execute(session, "INSERT INTO main.%s SELECT * FROM piece.%s", step_tables[table],
                    step_tables[table]);
        }
        execute(session, "INSERT OR REPLACE INTO main.gaps SELECT * FROM piece.gaps");
    }
}

bool copy_add_piece(struct log *copy, const struct copy_cursor *cursor, const void *piece,
                    size_t size, struct copy_outlook *outlook, struct error *error)
{
    struct session session = {.log = copy, .error = error};
    execute(&session, "ATTACH ':memory:' AS piece");
    session.failed =
        session.failed ||
        (sqlite3_deserialize(copy->connection, "piece", (unsigned char *)piece, (sqlite3_int64)size,
                             (sqlite3_int64)size, SQLITE_DESERIALIZE_READONLY) != SQLITE_OK &&
         !database_fail(copy, error));
    const int version = execute(&session, "SELECT version FROM piece.outlook");
    if (version != execute(&session, "PRAGMA main.user_version") && !session.failed) {
        error_set(error, ERROR_INPUT, "the boat's log is of version %d, and %s is not", version,
                  copy->path);
        session.failed = true;
    }
    outlook->more = execute(&session, "SELECT more FROM piece.outlook");
    outlook->steps_left = execute(&session, "SELECT steps_left FROM piece.outlook");
    execute(&session, "BEGIN");
    add_contents(&session, cursor);
    execute(&session, "COMMIT");
    log_abandon(copy);
    sqlite3_exec(copy->connection, "DETACH piece", NULL, NULL, NULL);
    return !session.failed;
}
