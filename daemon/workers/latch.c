#include "daemon/workers/latch.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "common/text.h"

#define SUFFIX "-stopped"
#define PATIENCE_S 0.5
#define RETRY_S 1.0

struct latch {
    char path[PATH_MAX + sizeof SUFFIX];
    struct journal *journal;
    pthread_t thread;

    struct monitor monitor;
    bool stopped;
    bool durable; /* the disk agrees */
    uint64_t changes;
};

/* With the lock held, which it lets go of meanwhile. A run of failures is announced once. */
static bool write_file(struct latch *latch, bool failed_before)
{
    const bool stopped = latch->stopped;
    const uint64_t changes = latch->changes;
    monitor_unlock(&latch->monitor);
    struct error error;
    const bool written = file_set_marker(latch->path, stopped, &error);
    if (!written && !failed_before) {
        journal_add(latch->journal, EVENT_ALARM, "stop", "a restart would forget the %s: %s",
                    stopped ? "emergency stop" : "release", error.message);
    }
    monitor_lock(&latch->monitor);
    latch->durable = written && changes == latch->changes;
    monitor_publish(&latch->monitor);
    monitor_lock(&latch->monitor);
    return written;
}

static void *keep_file(void *argument)
{
    struct latch *latch = argument;
    monitor_lock(&latch->monitor);
    for (bool failed = false; !latch->monitor.closing || (!latch->durable && !failed);) {
        if (latch->durable || failed) {
            monitor_wait(&latch->monitor, failed ? clock_monotonic_s() + RETRY_S : INFINITY);
        }
        failed = !latch->durable && !write_file(latch, failed);
    }
    monitor_unlock(&latch->monitor);
    return NULL;
}

struct latch *latch_start(const char *log_path, struct journal *journal)
{
    struct latch *latch = memory_new(1, sizeof *latch);
    text_format(latch->path, sizeof latch->path, "%s" SUFFIX, log_path);
    latch->journal = journal;
    /* A disk that cannot say counts as a stop. */
    latch->stopped = access(latch->path, F_OK) == 0 || errno != ENOENT;
    latch->durable = true;
    monitor_init(&latch->monitor);
    latch->thread = thread_start("latch", keep_file, latch);
    return latch;
}

void latch_destroy(struct latch *latch)
{
    monitor_close(&latch->monitor);
    pthread_join(latch->thread, NULL);
    monitor_destroy(&latch->monitor);
    free(latch);
}

bool latch_is_set(struct latch *latch)
{
    monitor_lock(&latch->monitor);
    const bool stopped = latch->stopped;
    monitor_unlock(&latch->monitor);
    return stopped;
}

void latch_set(struct latch *latch, bool stopped)
{
    monitor_lock(&latch->monitor);
    if (stopped == latch->stopped) {
        monitor_unlock(&latch->monitor);
        return;
    }
    latch->stopped = stopped;
    latch->durable = false;
    latch->changes++;
    monitor_publish(&latch->monitor);
}

bool latch_is_durable(struct latch *latch)
{
    const double deadline_s = clock_monotonic_s() + PATIENCE_S;
    monitor_lock(&latch->monitor);
    while (!latch->durable && monitor_wait(&latch->monitor, deadline_s)) {
    }
    const bool durable = latch->durable;
    monitor_unlock(&latch->monitor);
    return durable;
}
