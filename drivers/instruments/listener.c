#include "drivers/instruments/listener.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "common/text.h"
#include "drivers/instruments/source.h"

#define QUEUE_SIZE 1024
#define WAIT_S 0.1
#define RETRY_NS 200000000
#define STOP_PATIENCE_S 2

/* After a pause this long, as when the process was suspended, what waits in the kernel is old and
 * would be stamped as new. Opening the port again drops it. */
#define STALL_S 2.0

struct listener {
    struct instrument_config instrument;
    const struct observation_source *source;
    void *state;
    double (*clock_s)(void *context);
    void *clock_context;
    sem_t *arrivals;
    pthread_t thread;
    atomic_bool stopping;

    /* The thread's own. */
    struct listener_news draft;
    double awake_s;
    uint64_t dropped;

    /* Held while `state` changes, and so while bytes are between the kernel and the queue. */
    struct monitor monitor;
    bool open;

    pthread_mutex_t news_lock;
    struct listener_news news;

    /* One writer and one reader, so it needs no lock. */
    atomic_size_t pushed;
    atomic_size_t popped;
    struct observation queue[QUEUE_SIZE];
};

static bool has_stalled(const struct listener *listener)
{
    return clock_monotonic_s() - listener->awake_s > STALL_S;
}

static void push(void *context, struct observation *observation)
{
    struct listener *listener = context;
    if (listener->stopping || has_stalled(listener) || listener_queued(listener) == QUEUE_SIZE) {
        listener->dropped++;
        return;
    }
    observation->report.time_s = listener->clock_s(listener->clock_context);
    listener->queue[listener->pushed % QUEUE_SIZE] = *observation;
    listener->pushed++;
}

static void publish(struct listener *listener, const char *problem)
{
    text_format(listener->draft.problem, EVENT_TEXT_SIZE, "%s", problem ? problem : "");
    pthread_mutex_lock(&listener->news_lock);
    listener->news = listener->draft;
    pthread_mutex_unlock(&listener->news_lock);
}

static void set_open(struct listener *listener, bool open)
{
    monitor_lock(&listener->monitor);
    listener->open = listener->draft.open = open;
    monitor_publish(&listener->monitor);
}

/* These two are false if the device is lost. */
static bool read_once(struct listener *listener, struct source_news *news, struct error *error)
{
    const struct observation_source *source = listener->source;
    if (source->ready && !source->ready(listener->state, WAIT_S)) {
        return true;
    }
    monitor_lock(&listener->monitor);
    const bool present = source->read(listener->state, news, error);
    monitor_publish(&listener->monitor);
    if (!listener->stopping && listener_queued(listener) > 0) {
        sem_trywait(listener->arrivals); /* so that it cannot count up for ever */
        sem_post(listener->arrivals);
    }
    return present;
}

/* One reading of the clock ends a round and begins the next, so that no pause falls between them.
 */
static bool stay_awake(struct listener *listener)
{
    const double before_s = listener->awake_s;
    listener->awake_s = clock_monotonic_s();
    return listener->awake_s - before_s <= STALL_S;
}

static bool listen_while_open(struct listener *listener, struct error *error)
{
    struct listener_news *draft = &listener->draft;
    const uint64_t damaged_before = draft->damaged;
    struct source_news news = {0};
    draft->opened_s = listener->clock_s(listener->clock_context);
    draft->connections++;
    listener->dropped = 0;
    listener->awake_s = clock_monotonic_s();
    do {
        publish(listener, news.problem);
        if (!read_once(listener, &news, error)) {
            return false;
        }
        draft->damaged = damaged_before + news.damaged + listener->dropped;
    } while (!listener->stopping && stay_awake(listener));
    return true;
}

static void *run(void *context)
{
    struct listener *listener = context;
    const struct observation_source *source = listener->source;
    const struct observer observer = {push, listener};
    listener->draft = (struct listener_news){.tried = true, .advice = source->advice};
    while (!listener->stopping) {
        struct error error;
        memset(listener->state, 0, source->state_size);
        bool present = source->open(listener->state, &listener->instrument, &observer, &error);
        if (present) {
            set_open(listener, true);
            present = listener->stopping || listen_while_open(listener, &error);
            set_open(listener, false);
            source->close(listener->state);
        }
        if (!present) {
            publish(listener, error.message);
            nanosleep(&(struct timespec){.tv_nsec = RETRY_NS}, NULL);
        }
    }
    return NULL;
}

struct listener *listener_start(const struct instrument_config *instrument,
                                const struct instruments_setup *setup, sem_t *arrivals)
{
    static const struct observation_source *const sources[ENDPOINT_KIND_COUNT] = {
        [ENDPOINT_SERIAL] = &source_nmea, [ENDPOINT_TCP] = &source_nmea,
        [ENDPOINT_UDP] = &source_nmea,    [ENDPOINT_GPSD] = &source_gpsd,
        [ENDPOINT_IIO] = &source_imu,
    };
    struct listener *listener = memory_new(1, sizeof *listener);
    listener->instrument = *instrument;
    listener->source = sources[instrument->endpoint.kind];
    listener->state = memory_new(1, listener->source->state_size);
    listener->clock_s = setup->clock_s;
    listener->clock_context = setup->clock_context;
    listener->arrivals = arrivals;
    monitor_init(&listener->monitor);
    pthread_mutex_init(&listener->news_lock, NULL);

    /* Signals are for the program's own threads; and libgps writes in a way that raises SIGPIPE. */
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    const int failure = pthread_create(&listener->thread, &attributes, run, listener);
    pthread_attr_destroy(&attributes);
    return memory_require(failure ? NULL : listener);
}

void listener_ask_to_stop(struct listener *listener)
{
    listener->stopping = true;
}

/* A name look-up, or libgps connecting to a dead host, can take minutes. Such a thread is left with
 * its memory: it touches nothing else once it has been asked to stop. */
void listener_destroy(struct listener *listener)
{
    const struct timespec deadline = clock_deadline(clock_monotonic_s() + STOP_PATIENCE_S);
    if (pthread_clockjoin_np(listener->thread, NULL, CLOCK_MONOTONIC, &deadline) != 0) {
        pthread_detach(listener->thread);
        return;
    }
    monitor_destroy(&listener->monitor);
    pthread_mutex_destroy(&listener->news_lock);
    free(listener->state);
    free(listener);
}

void listener_settle(struct listener *listener, double deadline_s)
{
    if (!listener->source->ready) {
        return;
    }
    monitor_lock(&listener->monitor);
    while (listener->open && listener->source->ready(listener->state, 0) &&
           monitor_wait(&listener->monitor, deadline_s)) {
    }
    monitor_unlock(&listener->monitor);
}

size_t listener_queued(const struct listener *listener)
{
    return listener->pushed - listener->popped;
}

struct observation *listener_oldest(struct listener *listener)
{
    return &listener->queue[listener->popped % QUEUE_SIZE];
}

void listener_pop(struct listener *listener)
{
    listener->popped++;
}

void listener_news(struct listener *listener, struct listener_news *news)
{
    if (pthread_mutex_trylock(&listener->news_lock) == 0) {
        *news = listener->news;
        pthread_mutex_unlock(&listener->news_lock);
    }
}
