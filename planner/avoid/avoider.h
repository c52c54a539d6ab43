/* The avoiders that need no training and keep no plan. Learned ones come in through policy.h, and
 * the planner is in rollout.h. */
#pragma once

#include <string.h>

#include "planner/avoid/situation.h"

#define AVOIDER_DEPARTURE_RAD (6 * DEGREE_RAD)
#define AVOIDER_DEPARTURE_SPEED_SHARE 0.15

static inline bool avoider_is_learned(const char *method)
{
    return strcmp(method, "rollout") != 0 && strcmp(method, "apf") != 0;
}

/* An artificial potential field: the route attracts, and hazards and predicted meetings repel. */
struct manoeuvre apf_propose(const struct situation *situation);

/* Whether the first manoeuvre is plainly not the second. */
static inline bool avoider_differ(const struct guidance *guidance, struct manoeuvre manoeuvre,
                                  struct manoeuvre other)
{
    return fabs(manoeuvre.speed_mps - other.speed_mps) >
               AVOIDER_DEPARTURE_SPEED_SHARE * guidance->top_speed_mps ||
           (manoeuvre.speed_mps > 0 &&
            fabs(angle_wrap(manoeuvre.course_rad - other.course_rad)) > AVOIDER_DEPARTURE_RAD);
}

/* Whether the manoeuvre is a departure from the route's course or speed. */
static inline bool avoider_departs(const struct guidance *guidance, struct manoeuvre manoeuvre)
{
    return avoider_differ(guidance, manoeuvre, guidance->wanted);
}
