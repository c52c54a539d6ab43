#include "daemon/state/store.h"

#include <errno.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/monitor.h"
#include "common/text.h"

#define COPY_SUFFIX ".state"
#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"
#define ALIVE_INTERVAL_S 1.0
#define PATIENCE_S 0.5
#define RETRY_S 1.0

enum place {
    PLACE_DISK,
    PLACE_COPY,
    PLACE_COUNT,
};

struct writer {
    struct store *store;
    enum place place;
    char path[PATH_MAX];
    pthread_t thread;
    struct saved writing; /* the thread's own */
    int64_t wanted;       /* these two are sequence numbers */
    int64_t written;
    double started_s; /* of the write that is under way; infinite if none is */
    bool failing;
};

struct store {
    struct journal *journal;
    struct saved inherited;
    bool has_copy;
    char boot[SAVED_BOOT_SIZE];

    struct monitor monitor;
    struct saved present;
    bool stepped;
    struct writer writers[PLACE_COUNT];
};

static double since_boot_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The service's sandbox may hide the file. Its copy of the state goes with each boot anyway. */
static void read_boot_id(char boot[SAVED_BOOT_SIZE])
{
    char *text = file_read(BOOT_ID_PATH, SAVED_BOOT_SIZE, NULL, &(struct error){0});
    text_format(boot, SAVED_BOOT_SIZE, "%.*s", text ? (int)strcspn(text, "\n") : 0,
                text ? text : "");
    free(text);
}

static bool read_or_set_aside(struct store *store, struct writer *writer, char owner[PATH_MAX])
{
    struct error error;
    if (saved_read(writer->path, &writer->writing, owner, &error)) {
        return true;
    }
    if (access(writer->path, F_OK) != 0 && errno == ENOENT) {
        return false;
    }
    char aside[PATH_MAX];
    const bool moved =
        text_format(aside, sizeof aside, "%s.damaged-%.3f", writer->path, clock_utc_s()) &&
        rename(writer->path, aside) == 0;
    journal_add(store->journal, EVENT_ALARM, "state",
                "a state file cannot be read%s; check the mission, home and limits, and run `cox "
                "bench`: %s",
                moved ? " and has been renamed" : "", error.message);
    return false;
}

static void inherit(struct store *store)
{
    struct writer *disk = &store->writers[PLACE_DISK];
    struct writer *copy = &store->writers[PLACE_COPY];
    char owner[PATH_MAX];
    char own[PATH_MAX];
    read_or_set_aside(store, disk, owner);
    /* A daemon with another log may have used this socket last. */
    quote_plain(own, sizeof own, disk->path);
    store->has_copy = read_or_set_aside(store, copy, owner) && strcmp(owner, own) == 0;
    const bool copy_is_later = store->has_copy && copy->writing.sequence >= disk->writing.sequence;
    store->inherited = copy_is_later ? copy->writing : disk->writing;
}

static bool write_file(struct writer *writer, struct error *error)
{
    char *text = saved_format(&writer->writing, writer->store->writers[PLACE_DISK].path);
    const bool written = writer->place == PLACE_DISK
                             ? file_replace(writer->path, text, strlen(text), error)
                             : file_replace_unsynced(writer->path, text, strlen(text), error);
    free(text);
    /* A copy that is behind could bring back under power a boat that has been disarmed since. */
    if (!written && writer->place == PLACE_COPY) {
        unlink(writer->path);
    }
    return written;
}

/* With the lock held, which it lets go of meanwhile. A run of failures is announced once. */
static void write_present(struct writer *writer)
{
    struct store *store = writer->store;
    writer->writing = store->present;
    writer->started_s = clock_monotonic_s();
    monitor_unlock(&store->monitor);
    struct error error;
    const bool written = write_file(writer, &error);
    if (!written && !writer->failing) {
        journal_add(store->journal, EVENT_ALARM, "state", "%s: %s",
                    writer->place == PLACE_DISK
                        ? "a power cut would lose the latest mission, progress and home"
                        : "after a crash the boat would not keep station",
                    error.message);
    }
    monitor_lock(&store->monitor);
    writer->failing = !written;
    writer->started_s = INFINITY;
    writer->written = written ? writer->writing.sequence : writer->written;
    monitor_publish(&store->monitor);
    monitor_lock(&store->monitor);
}

static void *keep_file(void *argument)
{
    struct writer *writer = argument;
    struct monitor *monitor = &writer->store->monitor;
    monitor_lock(monitor);
    for (bool open = true; open;) {
        const double due_s = writer->failing ? clock_monotonic_s() + RETRY_S : INFINITY;
        while ((writer->failing || writer->written >= writer->wanted) &&
               monitor_wait(monitor, due_s)) {
        }
        open = !monitor->closing;
        if (writer->written < writer->wanted) {
            write_present(writer);
        }
    }
    monitor_unlock(monitor);
    return NULL;
}

struct store *store_open(const char *path, const char *socket_path, struct journal *journal)
{
    struct store *store = memory_new(1, sizeof *store);
    store->journal = journal;
    read_boot_id(store->boot);
    text_format(store->writers[PLACE_DISK].path, PATH_MAX, "%s", path);
    text_format(store->writers[PLACE_COPY].path, PATH_MAX, "%s" COPY_SUFFIX, socket_path);
    inherit(store);
    store->present = store->inherited;
    monitor_init(&store->monitor);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        struct writer *writer = &store->writers[place];
        writer->store = store;
        writer->place = place;
        writer->started_s = INFINITY;
        writer->thread = thread_start("state", keep_file, writer);
    }
    return store;
}

void store_close(struct store *store)
{
    monitor_close(&store->monitor);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        pthread_join(store->writers[place].thread, NULL);
    }
    if (store->writers[PLACE_DISK].written == store->present.sequence) {
        unlink(store->writers[PLACE_COPY].path);
    }
    monitor_destroy(&store->monitor);
    free(store);
}

const struct saved *store_inherited(const struct store *store)
{
    return &store->inherited;
}

bool store_is_same_boot(const struct store *store)
{
    return strcmp(store->inherited.boot, store->boot) == 0;
}

double store_crash_age_s(const struct store *store)
{
    const struct saved *last = &store->inherited;
    const double age_s = since_boot_s() - last->alive_s;
    return store->has_copy && !last->ended && store_is_same_boot(store) && age_s >= 0 ? age_s
                                                                                      : INFINITY;
}

/* With the lock held, which it lets go of. The disk is spared a change of the time alone. */
static void publish(struct store *store, enum place first)
{
    store->present.sequence++;
    for (enum place place = first; place < PLACE_COUNT; place++) {
        store->writers[place].wanted = store->present.sequence;
    }
    monitor_publish(&store->monitor);
}

static bool is_same_standing(const struct saved_pilot *a, const struct saved_pilot *b)
{
    const bool same_home = geo_point_valid(a->home) ? a->home.lat_deg == b->home.lat_deg &&
                                                          a->home.lon_deg == b->home.lon_deg
                                                    : !geo_point_valid(b->home);
    return same_home && a->mode == b->mode && a->link_heard == b->link_heard &&
           a->recoveries == b->recoveries && a->progress.reached == b->progress.reached &&
           a->progress.begun == b->progress.begun && a->progress.complete == b->progress.complete;
}

void store_note_step(struct store *store, const struct saved_pilot *standing,
                     const struct mission *mission)
{
    struct saved *present = &store->present;
    const double now_s = since_boot_s();
    monitor_lock(&store->monitor);
    const bool changed =
        mission || !store->stepped || !is_same_standing(&present->standing, standing);
    const bool armed = saved_is_armed(standing->mode);
    if (!changed && !(armed && fabs(now_s - present->alive_s) >= ALIVE_INTERVAL_S)) {
        monitor_unlock(&store->monitor);
        return;
    }
    if (mission) {
        present->mission = *mission;
    }
    present->standing = *standing;
    present->ended = false;
    store->stepped = true;
    present->alive_s = now_s;
    memcpy(present->boot, store->boot, sizeof present->boot);
    publish(store, changed ? PLACE_DISK : PLACE_COPY);
}

void store_note_approval(struct store *store, const struct approval *approval)
{
    monitor_lock(&store->monitor);
    store->present.approval = *approval;
    publish(store, PLACE_DISK);
}

void store_note_bench(struct store *store, bool failed)
{
    monitor_lock(&store->monitor);
    store->present.bench_failed = failed;
    publish(store, PLACE_DISK);
}

void store_note_ending(struct store *store)
{
    monitor_lock(&store->monitor);
    store->present.ended = true;
    publish(store, PLACE_DISK);
}

void store_catch_up(struct store *store)
{
    const double deadline_s = clock_monotonic_s() + PATIENCE_S;
    monitor_lock(&store->monitor);
    for (struct writer *writer = store->writers; writer < store->writers + PLACE_COUNT; writer++) {
        while (!writer->failing && writer->written < writer->wanted &&
               monitor_wait(&store->monitor, fmin(deadline_s, writer->started_s + PATIENCE_S))) {
        }
    }
    monitor_unlock(&store->monitor);
}
