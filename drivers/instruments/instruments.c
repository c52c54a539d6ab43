#include "drivers/instruments/instruments.h"

#include "common/clock.h"
#include "common/memory.h"
#include "drivers/instruments/listener.h"
#include "drivers/instruments/selector.h"
#include "drivers/transport/device_health.h"

#define SETTLE_LIMIT_S 0.5
#define SILENCE_S 5.0
#define AIS_SILENCE_S 400.0 /* a moored ship reports every three minutes */

struct port_line {
    struct listener *listener;
    struct listener_news news;
    unsigned members; /* a bit for each instrument on it */
    size_t quota;     /* of its queue, in the present read */
};

struct instruments {
    double (*clock_s)(void *context);
    void *clock_context;
    sem_t arrivals;
    struct selector selector;
    size_t line_count;
    struct port_line lines[INSTRUMENTS_MAX];
    struct port_line *line_of[INSTRUMENTS_MAX];
    struct device_health health[INSTRUMENTS_MAX];
    bool only_ais[INSTRUMENTS_MAX]; /* of what it has reported */
};

static struct port_line *line_for(struct instruments *instruments,
                                  const struct instruments_setup *setup, size_t index)
{
    const struct instrument_config *items = setup->config->items;
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (endpoint_same(&items[earlier].endpoint, &items[index].endpoint)) {
            return instruments->line_of[earlier];
        }
    }
    struct port_line *line = &instruments->lines[instruments->line_count++];
    line->listener = listener_start(&items[index], setup, &instruments->arrivals);
    return line;
}

struct instruments *instruments_open(const struct instruments_setup *setup)
{
    struct instruments *instruments = memory_new(1, sizeof *instruments);
    instruments->clock_s = setup->clock_s;
    instruments->clock_context = setup->clock_context;
    sem_init(&instruments->arrivals, 0, 0);
    selector_start(&instruments->selector, setup->config, setup->own_mmsi);
    for (size_t index = 0; index < setup->config->count; index++) {
        const struct instrument_config *instrument = &setup->config->items[index];
        device_health_start(&instruments->health[index], "instrument", instrument->name,
                            &instrument->endpoint, setup->clock_s(setup->clock_context));
        instruments->only_ais[index] = true;
        instruments->line_of[index] = line_for(instruments, setup, index);
        instruments->line_of[index]->members |= 1U << index;
    }
    return instruments;
}

void instruments_close(struct instruments *instruments)
{
    for (size_t index = 0; index < instruments->line_count; index++) {
        listener_ask_to_stop(instruments->lines[index].listener);
    }
    for (size_t index = 0; index < instruments->line_count; index++) {
        listener_destroy(instruments->lines[index].listener);
    }
    sem_destroy(&instruments->arrivals);
    free(instruments);
}

/* In turns, so that a flood on one port cannot hold back the compass on another. */
static void share_room(struct instruments *instruments, size_t room)
{
    for (size_t before = room + 1; room < before;) {
        before = room;
        for (size_t index = 0; index < instruments->line_count && room > 0; index++) {
            struct port_line *line = &instruments->lines[index];
            if (line->quota < listener_queued(line->listener)) {
                line->quota++;
                room--;
            }
        }
    }
}

static struct port_line *line_with_oldest(struct instruments *instruments)
{
    struct port_line *oldest = NULL;
    for (size_t index = 0; index < instruments->line_count; index++) {
        struct port_line *line = &instruments->lines[index];
        if (line->quota > 0 && (!oldest || listener_oldest(line->listener)->report.time_s <
                                               listener_oldest(oldest->listener)->report.time_s)) {
            oldest = line;
        }
    }
    return oldest;
}

static void review(struct instruments *instruments, size_t index, double now_s,
                   struct events *events)
{
    const struct listener_news *news = &instruments->line_of[index]->news;
    struct device_health *health = &instruments->health[index];
    device_health_tick(health, now_s);
    health->status.bad = news->damaged;
    health->status.connections = news->connections;
    const char *problem = selector_problem(&instruments->selector, index, now_s);
    const double silence_s = instruments->only_ais[index] ? AIS_SILENCE_S : SILENCE_S;
    if (!news->tried) {
        return;
    }
    if (!news->open) {
        device_health_set(health, DEVICE_MISSING, news->problem, events);
    } else if (news->problem[0] || problem) {
        device_health_set(health, DEVICE_SILENT, problem ? problem : news->problem, events);
    } else if (health->status.age_s <= silence_s) {
        device_health_set(health, DEVICE_WORKING, NULL, events);
    } else {
        /* One that has just been opened is given time to speak before anybody is told. */
        device_health_set(health, DEVICE_SILENT, news->advice,
                          now_s - news->opened_s > SILENCE_S ? events : NULL);
    }
}

size_t instruments_read(struct instruments *instruments, struct report *reports, size_t capacity,
                        struct events *events)
{
    size_t count = 0;
    share_room(instruments, capacity);
    for (struct port_line *line = NULL; (line = line_with_oldest(instruments));) {
        struct observation *observation = listener_oldest(line->listener);
        const struct report *report = &observation->report;
        if (selector_route(&instruments->selector, line->members, observation, events)) {
            reports[count++] = *report;
            device_health_count_good(&instruments->health[report->source], report->time_s);
            instruments->only_ais[report->source] &=
                report->kind == REPORT_AIS_POSITION || report->kind == REPORT_AIS_STATIC;
        }
        listener_pop(line->listener);
        line->quota--;
    }
    for (size_t index = 0; index < instruments->line_count; index++) {
        listener_news(instruments->lines[index].listener, &instruments->lines[index].news);
    }
    const double now_s = instruments->clock_s(instruments->clock_context);
    for (size_t index = 0; index < instruments->selector.config.count; index++) {
        review(instruments, index, now_s, events);
    }
    return count;
}

void instruments_settle(struct instruments *instruments)
{
    const double deadline_s = clock_monotonic_s() + SETTLE_LIMIT_S;
    for (size_t index = 0; index < instruments->line_count; index++) {
        listener_settle(instruments->lines[index].listener, deadline_s);
    }
}

bool instruments_wait(struct instruments *instruments, double timeout_s)
{
    const struct timespec deadline = clock_deadline(clock_monotonic_s() + timeout_s);
    do {
        for (size_t index = 0; index < instruments->line_count; index++) {
            if (listener_queued(instruments->lines[index].listener) > 0) {
                return true;
            }
        }
    } while (sem_clockwait(&instruments->arrivals, CLOCK_MONOTONIC, &deadline) == 0);
    return false;
}

void instruments_status(const struct instruments *instruments, size_t index,
                        struct device_status *status)
{
    *status = instruments->health[index].status;
}
