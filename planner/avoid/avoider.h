/* The avoiders that need no training. Each is a pure function of the situation: its only memory is
 * situation.previous. Learned ones come in through policy.h. */
#pragma once

#include "planner/avoid/situation.h"

#define AVOIDER_DEPARTURE_RAD (6 * DEGREE_RAD)
#define AVOIDER_DEPARTURE_SPEED_SHARE 0.15

typedef struct manoeuvre avoider_function(const struct situation *situation);

/* NULL if the method is a learned one. */
avoider_function *avoider_find(const char *method);

/* A predictive search: tries holding each course and speed for a while before making for the route
 * again, and takes the plan that costs least in delay, danger and breaches of the rules. */
struct manoeuvre rollout_propose(const struct situation *situation);

/* An artificial potential field: the route attracts, and hazards and predicted meetings repel. */
struct manoeuvre apf_propose(const struct situation *situation);

/* Whether the boat lies where she has no room to turn onto the route going ahead. Then no avoider
 * can help, and `backing` is the first part of a three-point turn. */
bool avoider_must_back(const struct situation *situation, struct manoeuvre *backing);

/* Whether the manoeuvre is a departure from the route's course or speed. */
static inline bool avoider_departs(const struct guidance *guidance, struct manoeuvre manoeuvre)
{
    return fabs(manoeuvre.speed_mps - guidance->wanted.speed_mps) >
               AVOIDER_DEPARTURE_SPEED_SHARE * guidance->top_speed_mps ||
           (manoeuvre.speed_mps > 0 &&
            fabs(angle_wrap(manoeuvre.course_rad - guidance->wanted.course_rad)) >
                AVOIDER_DEPARTURE_RAD);
}
