/* One port's thread: it keeps the port open and queues what arrives. Private to this folder. */
#pragma once

#include <semaphore.h>
#include <time.h>

#include "drivers/instruments/instruments.h"
#include "drivers/nmea/observation.h"

struct listener_news {
    bool tried; /* to open it, at least once */
    bool open;
    double opened_s;
    uint64_t connections;
    uint64_t damaged;              /* or dropped from a full queue */
    const char *advice;            /* for when it is open and says nothing */
    char problem[EVENT_TEXT_SIZE]; /* why it is not open, or what limits it; or empty */
};

struct listener;

/* `arrivals` is raised when something has been queued, or until that time on
 * clock_monotonic_s. */
struct listener *listener_start(const struct instrument_config *instrument,
                                const struct instruments_setup *setup, sem_t *arrivals);

/* Two steps, so that several can wind down together. */
void listener_ask_to_stop(struct listener *listener);
void listener_destroy(struct listener *listener);

/* Waits until everything that could be read has been queued, or until that time on
 * clock_monotonic_s. */
void listener_settle(struct listener *listener, double deadline_s);

/* These never wait. `listener_oldest` needs a queue that is not empty, and its observation is the
 * caller's until `listener_pop`. `listener_news` may leave `news` as it was. */
size_t listener_queued(const struct listener *listener);
struct observation *listener_oldest(struct listener *listener);
void listener_pop(struct listener *listener);
void listener_news(struct listener *listener, struct listener_news *news);
