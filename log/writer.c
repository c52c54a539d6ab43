#include "log/writer.h"

#include <assert.h>
#include <sodium.h>

#include "common/clock.h"
#include "log/database.h"

#define HASH_TEXT_SIZE (2 * crypto_hash_sha256_BYTES + 1)

/* Few enough that deleting them does not hold up the next commit. */
#define STEPS_TRIMMED_AT_ONCE 300

/* The hash is empty for no file. */
static bool store_file(struct log *log, struct log_file file, char hash[HASH_TEXT_SIZE],
                       struct error *error)
{
    hash[0] = '\0';
    if (file.size == 0) {
        return true;
    }
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, file.bytes, file.size);
    sodium_bin2hex(hash, HASH_TEXT_SIZE, digest, sizeof digest);
    int64_t stored = 0;
    return database_integer(log, "SELECT 1 FROM files WHERE sha256 = ?", CELLS(cell_text(hash)),
                            &stored, error) &&
           (stored ||
            database_write(log, "INSERT INTO files VALUES (?, ?)",
                           CELLS(cell_text(hash), cell_bytes(CELL_BLOB, file.bytes, file.size)),
                           error));
}

bool log_begin_run(struct log *log, const struct log_run *run, struct error *error)
{
    const struct pilot_setup *setup = run->setup;
    char chart[HASH_TEXT_SIZE];
    char policy[HASH_TEXT_SIZE];
    if (!store_file(log, run->chart, chart, error) ||
        !store_file(log, run->policy, policy, error) ||
        !database_write(log,
                        "INSERT INTO runs VALUES "
                        "(NULL, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, ''), ?, NULL)",
                        CELLS(cell_text(run->host), cell_text(run->name),
                              cell_integer(run->simulated), cell_text(COX_VERSION),
                              cell_integer((int64_t)setup->seed),
                              cell_integer(setup->params_version),
                              cell_bytes(CELL_PARAMS, &setup->params, sizeof setup->params),
                              cell_text(chart), cell_text(policy), cell_real(clock_utc_s())),
                        error)) {
        return false;
    }
    recorder_destroy(&log->recorder);
    log->recorder = recorder_create(sqlite3_last_insert_rowid(log->connection));
    if (!log->batch.bytes) {
        log->batch = batch_create(RECORDER_STEP_BYTES);
    }
    return log_commit(log, error);
}

int64_t log_current_run(const struct log *log)
{
    return log->recorder.run;
}

bool log_write_batch(struct log *log, const struct batch *batch, struct error *error)
{
    for (const struct batch_row *row = NULL; (row = batch_next(batch, row));) {
        if (!database_write(log, row->sql, row->cells, row->count, error)) {
            return false;
        }
    }
    return true;
}

static bool write_own_batch(struct log *log, bool filled, struct error *error)
{
    assert(filled);
    const bool written = log_write_batch(log, &log->batch, error);
    log->batch.used = 0;
    return written;
}

bool log_step(struct log *log, const struct pilot_input *input, const struct pilot_output *output,
              const struct pilot_status *status, struct error *error)
{
    return write_own_batch(
        log, recorder_add_step(&log->recorder, &log->batch, NAN, input, output, status), error);
}

bool log_event(struct log *log, const struct event *event, struct error *error)
{
    return write_own_batch(log, recorder_add_event(&log->recorder, &log->batch, event), error);
}

bool log_end_run(struct log *log, const char *ending, struct error *error)
{
    return write_own_batch(log, recorder_add_ending(&log->recorder, &log->batch, ending), error) &&
           log_commit(log, error);
}

bool log_trim(struct log *log, double keep_bytes, struct error *error)
{
    static const char *const deletions[] = {
        "DELETE FROM frames WHERE run = ? AND step <= ?",
        "DELETE FROM fixes WHERE run = ? AND step <= ?",
        "DELETE FROM estimates WHERE run = ? AND step <= ?",
        "DELETE FROM targets WHERE run = ? AND step <= ?",
        "DELETE FROM decisions WHERE run = ? AND step <= ?",
        "INSERT OR REPLACE INTO gaps VALUES (?, 0, ?, 'retention')",
    };
    int64_t pages = 0;
    int64_t free_pages = 0;
    int64_t page_bytes = 0;
    if (!database_integer(log, "PRAGMA page_count", NULL, 0, &pages, error) ||
        !database_integer(log, "PRAGMA freelist_count", NULL, 0, &free_pages, error) ||
        !database_integer(log, "PRAGMA page_size", NULL, 0, &page_bytes, error)) {
        return false;
    }
    if ((double)((pages - free_pages) * page_bytes) <= keep_bytes) {
        return true;
    }
    int64_t run = 0;
    int64_t last = 0;
    bool done = database_integer(log, "SELECT min(run) FROM frames", NULL, 0, &run, error) &&
                database_integer(log,
                                 "SELECT max(step) FROM "
                                 "(SELECT step FROM frames WHERE run = ? ORDER BY step LIMIT ?)",
                                 CELLS(cell_integer(run), cell_integer(STEPS_TRIMMED_AT_ONCE)),
                                 &last, error);
    for (size_t index = 0; done && run && index < COUNT_OF(deletions); index++) {
        done = database_write(log, deletions[index], CELLS(cell_integer(run), cell_integer(last)),
                              error);
    }
    return done;
}
