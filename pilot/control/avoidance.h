/* Chooses course and speed: the chosen avoider proposes, `rollout` stands in when it is missing or
 * misbehaves, and the guard has the last word. */
#pragma once

#include "pilot/control/navigator.h"
#include "pilot/control/reason.h"
#include "pilot/pilot.h"

struct avoidance {
    const struct policy *policy;
    struct guard guard;
    struct trajectory proposal;
    struct trajectory trajectory; /* that the boat is to follow */
    struct decision decision;
    struct reason reason;
    double overridden_share; /* of the chosen avoider's recent proposals */
    double relieved_until_s;
    double cornered_s; /* when she last was */
    bool said_missing;
};

void avoidance_init(struct avoidance *avoidance, const struct policy *policy);

/* `stalled_s` is how long the goal has got no nearer. */
void avoidance_decide(struct avoidance *avoidance, const struct navigator *navigator,
                      const struct situation *situation, double stalled_s, double north_rad,
                      struct events *events);
