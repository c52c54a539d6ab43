#include "drivers/transport/device_health.h"

#include <math.h>

#include "common/text.h"

#define RATE_WINDOW_S 4.0
#define RATE_LEAST_WINDOW_S 1.0

void device_health_start(struct device_health *health, const char *topic, const char *name,
                         const struct endpoint *endpoint, double now_s)
{
    *health = (struct device_health){
        .status = {.problem = "not opened yet", .age_s = NAN},
        .topic = topic,
        .last_good_s = NAN,
        .window_start_s = now_s,
    };
    text_format(health->status.name, sizeof health->status.name, "%s", name);
    text_format(health->status.address, sizeof health->status.address, "%s", endpoint->address);
}

void device_health_count_good(struct device_health *health, double time_s)
{
    health->status.good++;
    health->last_good_s = time_s;
}

void device_health_tick(struct device_health *health, double now_s)
{
    struct device_status *status = &health->status;
    status->age_s = now_s - health->last_good_s;
    const double window_s = now_s - health->window_start_s;
    const bool first_window = health->window_start_count == 0;
    if (window_s >= (first_window ? RATE_LEAST_WINDOW_S : RATE_WINDOW_S)) {
        status->rate_hz = (double)(status->good - health->window_start_count) / window_s;
        health->window_start_s = now_s;
        health->window_start_count = status->good;
    }
}

void device_health_set(struct device_health *health, enum device_state state, const char *problem,
                       struct events *events)
{
    struct device_status *status = &health->status;
    const bool working = state == DEVICE_WORKING;
    const bool changed = !health->announced || state != status->state;
    if (changed || !working) {
        text_format(status->problem, sizeof status->problem, "%s", working ? "" : problem);
    }
    if (changed && events) {
        events_add(events, working ? EVENT_INFO : EVENT_WARNING, health->topic,
                   "%s at %s is %s%s%s", status->name, status->address, device_state_name(state),
                   working ? "" : ": ", status->problem);
    }
    status->state = state;
    health->announced = events != NULL;
}
