#include "console/remote/pull.h"

#include <unistd.h>

#include "common/clock.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "log/copy.h"

/* A piece is sized to take about this long, which is all that a break can lose. */
#define PIECE_S 4.0
#define FIRST_SIZE 64
#define RETRY_PAUSE_S 1U

static bool fetch(struct pull *pull, const struct copy_cursor *cursor, struct uplink_reply *reply,
                  struct error *error)
{
    char path[PATH_MAX] = "/api/log";
    for (const struct field *field = copy_cursor_fields; field->name; field++) {
        char value[32];
        field_format(field, cursor, value, sizeof value);
        text_append(path, sizeof path, "%c%s=%s", field == copy_cursor_fields ? '?' : '&',
                    field->name, value);
    }
    return uplink_request(pull->link, path, NULL, reply, error);
}

static int resize(int size, double taken_s)
{
    const double factor = clamp(PIECE_S / taken_s, 0.25, 4);
    return (int)clamp(size * factor, 1, COPY_MAX_SIZE);
}

static bool may_retry(const struct pull *pull, int failures)
{
    const char *failure = uplink_failure(pull->link);
    return failures <= pull->retries &&
           (strcmp(failure, "lost") == 0 || strcmp(failure, "busy") == 0);
}

static bool pull_pieces(struct pull *pull, struct log *log, struct progress *progress,
                        struct error *error)
{
    struct copy_cursor cursor = {.size = FIRST_SIZE, .sets_only = pull->sets_only};
    struct copy_outlook outlook = {.more = true};
    double most_steps = 1;
    for (int failures = 0; outlook.more;) {
        const double started_s = clock_monotonic_s();
        struct uplink_reply reply;
        if (!copy_find_cursor(log, &cursor, error)) {
            return false;
        }
        if (!fetch(pull, &cursor, &reply, error)) {
            if (!may_retry(pull, ++failures)) {
                return false;
            }
            progress_clear(progress);
            fprintf(stderr, "%s; trying again\n", error->message);
            cursor.size = resize(cursor.size, INFINITY);
            sleep(RETRY_PAUSE_S * (unsigned)failures);
            continue;
        }
        if (!copy_add_piece(log, &cursor, reply.bytes, reply.size, &outlook, error)) {
            return false;
        }
        failures = 0;
        pull->wire_size += reply.wire_size;
        cursor.size = resize(cursor.size, clock_monotonic_s() - started_s);
        most_steps = greater(most_steps, outlook.steps_left);
        char note[32];
        text_format(note, sizeof note, "%.1f MB", (double)pull->wire_size / 1e6);
        progress_update(progress, 1 - outlook.steps_left / most_steps, note);
    }
    return true;
}

bool pull_log(struct pull *pull, struct error *error)
{
    struct log *log = log_open(pull->path, LOG_WRITE, error);
    struct progress progress = progress_start("Pulling");
    const bool pulled = log && pull_pieces(pull, log, &progress, error);
    progress_clear(&progress);
    log_close(log);
    return pulled;
}
