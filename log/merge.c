#include "log/merge.h"

#include <sodium.h>

#include "common/text.h"
#include "log/database.h"

#define DIGEST_BYTES 16

static const char script[] = {
#include "merge.inc"
    '\0'};

/* The SQL function digest(bytes). */
static void digest(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const unsigned char *input = sqlite3_value_blob(values[0]);
    unsigned char bytes[DIGEST_BYTES];
    char hex[2 * DIGEST_BYTES + 1];
    crypto_generichash(bytes, sizeof bytes, input, (unsigned)sqlite3_value_bytes(values[0]), NULL,
                       0);
    sqlite3_result_text(context, sodium_bin2hex(hex, sizeof hex, bytes, sizeof bytes), -1,
                        SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr): SQLite's own */
}

static bool count(struct log *log, const char *sql, int64_t *value, struct error *error)
{
    return database_integer(log, sql, NULL, 0, value, error);
}

/* Frames are only ever added to a merged log, so their last row number counts them. */
static bool copy_rows(struct log *log, const char *source_path, struct merge_counts *counts,
                      struct error *error)
{
    static const char count_runs[] = "SELECT max(run) FROM main.runs";
    static const char count_frames[] = "SELECT max(rowid) FROM main.frames";
    int64_t runs = 0;
    int64_t frames = 0;
    const bool copied =
        database_script(log, "BEGIN; CREATE TEMP TABLE source_name (path)", error) &&
        database_write(log, "INSERT INTO source_name VALUES (?)", CELLS(cell_text(source_path)),
                       error) &&
        count(log, count_runs, &runs, error) && count(log, count_frames, &frames, error) &&
        database_script(log, script, error) && count(log, count_runs, &counts->new_runs, error) &&
        count(log, count_frames, &counts->new_frames, error) &&
        count(log, "SELECT count(*) FROM source.runs", &counts->runs, error) &&
        log_commit(log, error);
    counts->new_runs -= runs;
    counts->new_frames -= frames;
    return copied;
}

bool merge_log(struct log *log, const char *source_path, struct merge_counts *counts,
               struct error *error)
{
    *counts = (struct merge_counts){0};
    /* Opening it checks what it is, and closing it last clears its side files away. */
    struct log *source = log_open(source_path, LOG_READ, error);
    if (!source) {
        return false;
    }
    sqlite3_create_function(log->connection, "digest", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            digest, NULL, NULL);
    char uri[DATABASE_URI_SIZE];
    database_uri(uri, source_path);
    text_append(uri, sizeof uri, "&mode=ro");
    int64_t nothing = 0;
    const bool merged =
        database_integer(log, "ATTACH ? AS source", CELLS(cell_text(uri)), &nothing, error) &&
        copy_rows(log, source_path, counts, error);
    sqlite3_exec(log->connection, "DETACH source", NULL, NULL, NULL);
    log_close(source);
    return merged || error_context(error, "while merging %s", source_path);
}
