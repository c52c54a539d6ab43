#include "daemon/workers/log_thread.h"

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "common/text.h"
#include "log/reader.h"
#include "log/recorder.h"
#include "log/writer.h"

#define COMMIT_INTERVAL_S 0.5
#define BATCH_BYTES RECORDER_STEP_BYTES
#define HURRY_BYTES (BATCH_BYTES / 16)
#define LONGEST_WAIT_S 4

/* A refit rehearses in the simulator: for seconds, or for minutes on a slow and busy machine. One
 * that dies closes its connection, so this bounds only the wait for one that hangs. */
#define FOLLOWER_PATIENCE_S 600

struct log_thread {
    struct log *log;
    double keep_bytes;
    struct journal *journal;
    pthread_t thread;
    struct batch writing; /* these four are the thread's own */
    double writing_until_s;
    bool writing_has_leg;
    bool disk_low;

    pthread_mutex_t log_lock;

    struct monitor monitor;
    struct recorder recorder;
    struct batch filling;
    uint64_t journal_read;
    double durable_until_s;
    struct follower *followers;
    struct log_thread_status status;
    bool filling_has_leg;
    bool leg_in_flight; /* recorded, and not yet on the disk */
    bool dropping;
    bool followers_ignored;
};

struct log *log_thread_borrow(struct log_thread *log_thread, struct error *error)
{
    if (!log_thread->log) {
        error_set(error, ERROR_FAILED, "there is no trial log: %s", log_thread->status.problem);
        return NULL;
    }
    const struct timespec deadline = clock_deadline(clock_monotonic_s() + LONGEST_WAIT_S);
    if (pthread_mutex_clocklock(&log_thread->log_lock, CLOCK_MONOTONIC, &deadline) == 0) {
        return log_thread->log;
    }
    error_set(error, ERROR_FAILED, "the trial log's disk is not answering");
    return NULL;
}

bool log_thread_give_back(struct log_thread *log_thread, bool keep, struct error *error)
{
    const bool kept = keep && log_commit(log_thread->log, error);
    log_abandon(log_thread->log);
    pthread_mutex_unlock(&log_thread->log_lock);
    return kept;
}

static int64_t last_leg(struct log *log, int64_t otherwise)
{
    struct error error;
    json_t *rows = log_query(log, "SELECT coalesce(max(id), 0) AS id FROM legs", NULL, &error);
    json_int_t id = otherwise;
    json_unpack(rows, "[{s:I}]", "id", &id);
    json_decref(rows);
    return id;
}

/* A batch that could not be written stays, to be tried again. */
static void swap_batches(struct log_thread *log_thread)
{
    monitor_lock(&log_thread->monitor);
    if (log_thread->writing.used == 0) {
        const struct batch empty = log_thread->writing;
        log_thread->writing = log_thread->filling;
        log_thread->filling = empty;
        log_thread->writing_has_leg = log_thread->filling_has_leg;
        log_thread->filling_has_leg = false;
        log_thread->writing_until_s = clock_monotonic_s();
    }
    monitor_unlock(&log_thread->monitor);
}

static void note_outcome(struct log_thread *log_thread, bool written, int64_t legs,
                         const struct error *error)
{
    struct log_thread_status *status = &log_thread->status;
    if (written && status->failing) {
        journal_add(log_thread->journal, EVENT_INFO, "log", "the trial log is being written again");
    } else if (!written && !status->failing) {
        journal_add(log_thread->journal, EVENT_ALARM, "log", "cannot write %s", error->message);
    }
    monitor_lock(&log_thread->monitor);
    status->failing = !written;
    text_format(status->problem, sizeof status->problem, "%s", written ? "" : error->message);
    if (written) {
        status->commits++;
        status->legs = legs;
        log_thread->durable_until_s = log_thread->writing_until_s;
        log_thread->leg_in_flight = log_thread->filling_has_leg;
    }
    monitor_publish(&log_thread->monitor);
}

static void write_batch(struct log_thread *log_thread)
{
    struct error error;
    swap_batches(log_thread);
    if (log_thread->writing.used == 0 || !log_thread_borrow(log_thread, &error)) {
        return;
    }
    struct log *log = log_thread->log;
    bool written = (log_thread->keep_bytes == 0 || log_trim(log, log_thread->keep_bytes, &error)) &&
                   log_write_batch(log, &log_thread->writing, &error);
    const int64_t legs = written && log_thread->writing_has_leg
                             ? last_leg(log, log_thread->status.legs)
                             : log_thread->status.legs;
    written = log_thread_give_back(log_thread, written, &error);
    if (written) {
        log_thread->writing.used = 0;
    }
    note_outcome(log_thread, written, legs, &error);
}

/* It warns again only after there has been room to spare. */
static void watch_disk(struct log_thread *log_thread)
{
    const double free_bytes = log_thread->log ? log_free_bytes(log_thread->log) : NAN;
    if (free_bytes < LOG_THREAD_LOW_DISK_BYTES && !log_thread->disk_low) {
        journal_add(log_thread->journal, EVENT_WARNING, "log",
                    "the trial log's disk has %.0f MB left; when it is full, no mission can start",
                    free_bytes / 1e6);
    }
    log_thread->disk_low = free_bytes < LOG_THREAD_LOW_DISK_BYTES * (log_thread->disk_low ? 2 : 1);
    monitor_lock(&log_thread->monitor);
    log_thread->status.free_bytes = free_bytes;
    monitor_unlock(&log_thread->monitor);
}

static bool is_urgent(const struct log_thread *log_thread)
{
    return !log_thread->status.failing && log_thread->filling.used > 0 &&
           (log_thread->filling_has_leg || log_thread->filling.used > HURRY_BYTES ||
            log_thread->status.commits == 0);
}

static void *write_batches(void *argument)
{
    struct log_thread *log_thread = argument;
    double due_s = clock_monotonic_s() + COMMIT_INTERVAL_S;
    for (bool open = true; open;) {
        monitor_lock(&log_thread->monitor);
        while (!is_urgent(log_thread) && monitor_wait(&log_thread->monitor, due_s)) {
        }
        open = !log_thread->monitor.closing;
        monitor_unlock(&log_thread->monitor);
        due_s = clock_monotonic_s() + COMMIT_INTERVAL_S;
        watch_disk(log_thread);
        write_batch(log_thread);
    }
    return NULL;
}

struct log_thread *log_thread_start(struct log *log, const char *problem, double keep_bytes,
                                    struct journal *journal)
{
    const int64_t run = log ? log_current_run(log) : 0;
    struct log_thread *log_thread = memory_new(1, sizeof *log_thread);
    *log_thread = (struct log_thread){
        .log = log,
        .keep_bytes = keep_bytes,
        .journal = journal,
        .log_lock = PTHREAD_MUTEX_INITIALIZER,
        .writing = batch_create(BATCH_BYTES),
        .filling = batch_create(BATCH_BYTES),
        .recorder = recorder_create(run),
        .durable_until_s = clock_monotonic_s(),
        .status = {
            .run = run, .legs = log ? last_leg(log, 0) : 0, .free_bytes = NAN, .failing = !log}};
    text_format(log_thread->status.problem, sizeof log_thread->status.problem, "%s",
                log ? "" : problem);
    monitor_init(&log_thread->monitor);
    log_thread->thread = thread_start("log", write_batches, log_thread);
    return log_thread;
}

static void record_journal(struct log_thread *log_thread)
{
    struct journal_entry entry;
    while (journal_next(log_thread->journal, log_thread->journal_read, &entry)) {
        struct event event = {entry.level, entry.topic, ""};
        memcpy(event.text, entry.text, sizeof event.text);
        recorder_add_event(&log_thread->recorder, &log_thread->filling, &event);
        log_thread->journal_read = entry.number;
    }
}

void log_thread_finish(struct log_thread *log_thread, const char *ending)
{
    monitor_close(&log_thread->monitor);
    pthread_join(log_thread->thread, NULL);
    write_batch(log_thread);
    record_journal(log_thread);
    recorder_add_ending(&log_thread->recorder, &log_thread->filling, ending);
    write_batch(log_thread);
}

void log_thread_destroy(struct log_thread *log_thread)
{
    monitor_destroy(&log_thread->monitor);
    batch_destroy(&log_thread->writing);
    batch_destroy(&log_thread->filling);
    recorder_destroy(&log_thread->recorder);
    free(log_thread);
}

void log_thread_record(struct log_thread *log_thread, const struct pilot_input *input,
                       const struct pilot_output *output, const struct pilot_status *status)
{
    if (!log_thread->log) {
        return;
    }
    monitor_lock(&log_thread->monitor);
    const bool recorded = recorder_add_step(&log_thread->recorder, &log_thread->filling,
                                            clock_utc_s(), input, output, status);
    if (!recorded && !log_thread->dropping) {
        journal_add(log_thread->journal, EVENT_ALARM, "log",
                    "the disk is too far behind: steps are being lost, and the gap will be marked");
    }
    log_thread->dropping = !recorded;
    if (recorded && output->leg) {
        log_thread->filling_has_leg = log_thread->leg_in_flight = true;
    }
    record_journal(log_thread);
    if (is_urgent(log_thread)) {
        monitor_publish(&log_thread->monitor);
    } else {
        monitor_unlock(&log_thread->monitor);
    }
}

struct log_thread_status log_thread_status(struct log_thread *log_thread)
{
    monitor_lock(&log_thread->monitor);
    struct log_thread_status status = log_thread->status;
    status.behind_s = clock_monotonic_s() - log_thread->durable_until_s;
    monitor_unlock(&log_thread->monitor);
    return status;
}

/* The link that points to the follower, or else the end of the list. */
static struct follower **link_to(struct log_thread *log_thread, const struct follower *follower)
{
    struct follower **link = &log_thread->followers;
    while (*link && *link != follower) {
        link = &(*link)->next;
    }
    return link;
}

void log_thread_follow_legs(struct log_thread *log_thread, struct follower *follower, int64_t known)
{
    const double deadline_s = clock_monotonic_s() + LONGEST_WAIT_S;
    monitor_lock(&log_thread->monitor);
    follower->legs = known;
    *link_to(log_thread, follower) = follower;
    monitor_publish(&log_thread->monitor);

    monitor_lock(&log_thread->monitor);
    while (log_thread->status.legs == known && monitor_wait(&log_thread->monitor, deadline_s)) {
    }
    monitor_unlock(&log_thread->monitor);
}

void log_thread_stop_following(struct log_thread *log_thread, struct follower *follower)
{
    monitor_lock(&log_thread->monitor);
    *link_to(log_thread, follower) = follower->next;
    monitor_publish(&log_thread->monitor);
}

static bool is_any_follower_behind(const struct log_thread *log_thread)
{
    const struct follower *follower = log_thread->followers;
    while (follower && follower->legs == log_thread->status.legs) {
        follower = follower->next;
    }
    return follower != NULL;
}

void log_thread_catch_up(struct log_thread *log_thread, bool leg_ended)
{
    const double deadline_s = clock_monotonic_s() + LONGEST_WAIT_S;
    monitor_lock(&log_thread->monitor);
    while (!log_thread->status.failing &&
           (log_thread->leg_in_flight || log_thread->filling.used > 2 * HURRY_BYTES ||
            log_thread->status.commits == 0) &&
           monitor_wait(&log_thread->monitor, deadline_s)) {
    }
    const double follower_deadline_s = clock_monotonic_s() + FOLLOWER_PATIENCE_S;
    while (leg_ended && !log_thread->followers_ignored && is_any_follower_behind(log_thread) &&
           monitor_wait(&log_thread->monitor, follower_deadline_s)) {
    }
    monitor_unlock(&log_thread->monitor);
}

void log_thread_ignore_followers(struct log_thread *log_thread)
{
    monitor_lock(&log_thread->monitor);
    log_thread->followers_ignored = true;
    monitor_publish(&log_thread->monitor);
}
