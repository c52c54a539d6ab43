/* The evidence that failsafes and pre-arm checks go by: when each thing was last heard from, and
 * whether the boat does what it is told. */
#pragma once

#include "common/command.h"
#include "pilot/estimate/heading.h"
#include "planner/avoid/situation.h"

#define HEALTH_MAX_RADARS 16 /* by rank; any beyond are watched only together with the rest */

struct health {
    double heard_s[REPORT_KIND_COUNT];
    double heartbeats_s[HEALTH_MAX_RADARS];
    struct drive_report drive;
    bool drive_faulted; /* these two: in any report since an order last changed the mode */
    bool drive_power_cycled;
    struct source_selector sounder;
    double depth_m;

    double opposed_rad;  /* how far the boat has turned against a firm helm */
    double unanswered_s; /* how long it has not turned for a hard one */

    double stuck_s; /* how long there has been thrust without way */
    unsigned stuck_attempts;
    struct vec2 stuck_at;
    double resting_until_s; /* between attempts */

    double least_remaining_m;
    double remaining_m;  /* at the last step */
    double rerouted_m;   /* what new routes have added since that least, which is not ground lost */
    double progressed_s; /* when that last fell */
    double waited_s;     /* when traffic last gave it reason not to make progress */

    bool was_inside_fence;
    bool outside_fence;
};

void health_init(struct health *health);
void health_take(struct health *health, const struct report *report, struct events *events);

/* For each step of an autonomous mode. */
void health_watch(struct health *health, const struct situation *situation,
                  const struct heading_filter *heading, double throttle, double step_s,
                  struct events *events);

/* Forgets the boat's conduct so far, as it sets out for a new goal. */
void health_set_out(struct health *health, double time_s);

bool health_is_stuck(const struct health *health);
