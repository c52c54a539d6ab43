#include "daemon/workers/log_thread.h"

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "daemon/workers/monitor.h"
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

struct keeper {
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
    struct keeper_status status;
    bool filling_has_leg;
    bool leg_in_flight; /* recorded, and not yet on the disk */
    bool dropping;
    bool followers_ignored;
};

struct log *keeper_borrow(struct keeper *keeper, struct error *error)
{
    if (!keeper->log) {
        error_set(error, ERROR_FAILED, "there is no trial log: %s", keeper->status.problem);
        return NULL;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LONGEST_WAIT_S;
    if (pthread_mutex_clocklock(&keeper->log_lock, CLOCK_MONOTONIC, &deadline) == 0) {
        return keeper->log;
    }
    error_set(error, ERROR_FAILED, "the trial log's disk is not answering");
    return NULL;
}

bool keeper_give_back(struct keeper *keeper, bool keep, struct error *error)
{
    const bool kept = keep && log_commit(keeper->log, error);
    log_abandon(keeper->log);
    pthread_mutex_unlock(&keeper->log_lock);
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
static void swap_batches(struct keeper *keeper)
{
    monitor_lock(&keeper->monitor);
    if (keeper->writing.used == 0) {
        const struct batch empty = keeper->writing;
        keeper->writing = keeper->filling;
        keeper->filling = empty;
        keeper->writing_has_leg = keeper->filling_has_leg;
        keeper->filling_has_leg = false;
        keeper->writing_until_s = clock_monotonic_s();
    }
    monitor_unlock(&keeper->monitor);
}

static void note_outcome(struct keeper *keeper, bool written, int64_t legs,
                         const struct error *error)
{
    struct keeper_status *status = &keeper->status;
    if (written && status->failing) {
        journal_add(keeper->journal, EVENT_INFO, "log", "the trial log is being written again");
    } else if (!written && !status->failing) {
        journal_add(keeper->journal, EVENT_ALARM, "log", "cannot write %s", error->message);
    }
    monitor_lock(&keeper->monitor);
    status->failing = !written;
    text_format(status->problem, sizeof status->problem, "%s", written ? "" : error->message);
    if (written) {
        status->commits++;
        status->legs = legs;
        keeper->durable_until_s = keeper->writing_until_s;
        keeper->leg_in_flight = keeper->filling_has_leg;
    }
    monitor_publish(&keeper->monitor);
}

static void write_batch(struct keeper *keeper)
{
    struct error error;
    swap_batches(keeper);
    if (keeper->writing.used == 0 || !keeper_borrow(keeper, &error)) {
        return;
    }
    struct log *log = keeper->log;
    bool written = (keeper->keep_bytes == 0 || log_trim(log, keeper->keep_bytes, &error)) &&
                   log_write_batch(log, &keeper->writing, &error);
    const int64_t legs = written && keeper->writing_has_leg ? last_leg(log, keeper->status.legs)
                                                            : keeper->status.legs;
    written = keeper_give_back(keeper, written, &error);
    if (written) {
        keeper->writing.used = 0;
    }
    note_outcome(keeper, written, legs, &error);
}

/* It warns again only after there has been room to spare. */
static void watch_disk(struct keeper *keeper)
{
    const double free_bytes = keeper->log ? log_free_bytes(keeper->log) : NAN;
    if (free_bytes < KEEPER_LOW_DISK_BYTES && !keeper->disk_low) {
        journal_add(keeper->journal, EVENT_WARNING, "log",
                    "the trial log's disk has %.0f MB left; when it is full, no mission can start",
                    free_bytes / 1e6);
    }
    keeper->disk_low = free_bytes < KEEPER_LOW_DISK_BYTES * (keeper->disk_low ? 2 : 1);
    monitor_lock(&keeper->monitor);
    keeper->status.free_bytes = free_bytes;
    monitor_unlock(&keeper->monitor);
}

static bool is_urgent(const struct keeper *keeper)
{
    return !keeper->status.failing && keeper->filling.used > 0 &&
           (keeper->filling_has_leg || keeper->filling.used > HURRY_BYTES ||
            keeper->status.commits == 0);
}

static void *write_batches(void *argument)
{
    struct keeper *keeper = argument;
    double due_s = clock_monotonic_s() + COMMIT_INTERVAL_S;
    for (bool open = true; open;) {
        monitor_lock(&keeper->monitor);
        while (!is_urgent(keeper) && monitor_wait(&keeper->monitor, due_s)) {
        }
        open = !keeper->monitor.closing;
        monitor_unlock(&keeper->monitor);
        due_s = clock_monotonic_s() + COMMIT_INTERVAL_S;
        watch_disk(keeper);
        write_batch(keeper);
    }
    return NULL;
}

struct keeper *keeper_start(struct log *log, const char *problem, double keep_bytes,
                            struct journal *journal)
{
    const int64_t run = log ? log_current_run(log) : 0;
    struct keeper *keeper = memory_new(1, sizeof *keeper);
    *keeper = (struct keeper){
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
    text_format(keeper->status.problem, sizeof keeper->status.problem, "%s", log ? "" : problem);
    monitor_init(&keeper->monitor);
    keeper->thread = thread_start("log", write_batches, keeper);
    return keeper;
}

static void record_journal(struct keeper *keeper)
{
    struct journal_entry entry;
    while (journal_next(keeper->journal, keeper->journal_read, &entry)) {
        struct event event = {entry.level, entry.topic, ""};
        memcpy(event.text, entry.text, sizeof event.text);
        recorder_add_event(&keeper->recorder, &keeper->filling, &event);
        keeper->journal_read = entry.number;
    }
}

void keeper_finish(struct keeper *keeper, const char *ending)
{
    monitor_close(&keeper->monitor);
    pthread_join(keeper->thread, NULL);
    write_batch(keeper);
    record_journal(keeper);
    recorder_add_ending(&keeper->recorder, &keeper->filling, ending);
    write_batch(keeper);
}

void keeper_destroy(struct keeper *keeper)
{
    monitor_destroy(&keeper->monitor);
    batch_destroy(&keeper->writing);
    batch_destroy(&keeper->filling);
    recorder_destroy(&keeper->recorder);
    free(keeper);
}

void keeper_record(struct keeper *keeper, const struct pilot_input *input,
                   const struct pilot_output *output, const struct pilot_status *status)
{
    if (!keeper->log) {
        return;
    }
    monitor_lock(&keeper->monitor);
    const bool recorded = recorder_add_step(&keeper->recorder, &keeper->filling, clock_utc_s(),
                                            input, output, status);
    if (!recorded && !keeper->dropping) {
        journal_add(keeper->journal, EVENT_ALARM, "log",
                    "the disk is too far behind: steps are being lost, and the gap will be marked");
    }
    keeper->dropping = !recorded;
    if (recorded && output->leg) {
        keeper->filling_has_leg = keeper->leg_in_flight = true;
    }
    record_journal(keeper);
    if (is_urgent(keeper)) {
        monitor_publish(&keeper->monitor);
    } else {
        monitor_unlock(&keeper->monitor);
    }
}

struct keeper_status keeper_status(struct keeper *keeper)
{
    monitor_lock(&keeper->monitor);
    struct keeper_status status = keeper->status;
    status.behind_s = clock_monotonic_s() - keeper->durable_until_s;
    monitor_unlock(&keeper->monitor);
    return status;
}

/* The link that points to the follower, or else the end of the list. */
static struct follower **link_to(struct keeper *keeper, const struct follower *follower)
{
    struct follower **link = &keeper->followers;
    while (*link && *link != follower) {
        link = &(*link)->next;
    }
    return link;
}

void keeper_follow_legs(struct keeper *keeper, struct follower *follower, int64_t known)
{
    const double deadline_s = clock_monotonic_s() + LONGEST_WAIT_S;
    monitor_lock(&keeper->monitor);
    follower->legs = known;
    *link_to(keeper, follower) = follower;
    monitor_publish(&keeper->monitor);

    monitor_lock(&keeper->monitor);
    while (keeper->status.legs == known && monitor_wait(&keeper->monitor, deadline_s)) {
    }
    monitor_unlock(&keeper->monitor);
}

void keeper_stop_following(struct keeper *keeper, struct follower *follower)
{
    monitor_lock(&keeper->monitor);
    *link_to(keeper, follower) = follower->next;
    monitor_publish(&keeper->monitor);
}

static bool is_any_follower_behind(const struct keeper *keeper)
{
    const struct follower *follower = keeper->followers;
    while (follower && follower->legs == keeper->status.legs) {
        follower = follower->next;
    }
    return follower != NULL;
}

void keeper_catch_up(struct keeper *keeper, bool leg_ended)
{
    const double deadline_s = clock_monotonic_s() + LONGEST_WAIT_S;
    monitor_lock(&keeper->monitor);
    while (!keeper->status.failing &&
           (keeper->leg_in_flight || keeper->filling.used > 2 * HURRY_BYTES ||
            keeper->status.commits == 0) &&
           monitor_wait(&keeper->monitor, deadline_s)) {
    }
    const double follower_deadline_s = clock_monotonic_s() + FOLLOWER_PATIENCE_S;
    while (leg_ended && !keeper->followers_ignored && is_any_follower_behind(keeper) &&
           monitor_wait(&keeper->monitor, follower_deadline_s)) {
    }
    monitor_unlock(&keeper->monitor);
}

void keeper_ignore_followers(struct keeper *keeper)
{
    monitor_lock(&keeper->monitor);
    keeper->followers_ignored = true;
    monitor_publish(&keeper->monitor);
}
