/* Keeps a device's status, and announces each change of its state once. */
#pragma once

#include "drivers/transport/endpoint.h"

struct device_health {
    struct device_status status;
    const char *topic;
    bool announced;
    double last_good_s;
    double window_start_s;
    uint64_t window_start_count;
};

/* `topic` is a static word for its events. */
void device_health_start(struct device_health *health, const char *topic, const char *name,
                         const struct endpoint *endpoint, double now_s);

void device_health_count_good(struct device_health *health, double time_s);

/* Brings the rate and age up to date. */
void device_health_tick(struct device_health *health, double now_s);

/* `problem` is ignored for DEVICE_WORKING. With no `events`, the news waits for a later call. */
void device_health_set(struct device_health *health, enum device_state state, const char *problem,
                       struct events *events);
