/* Chooses course and speed: the chosen avoider proposes, `rollout` stands in when it is missing or
 * misbehaves, and the guard has the last word. */
#pragma once

#include "pilot/control/reason.h"
#include "pilot/pilot.h"
#include "planner/avoid/rollout.h"

struct avoidance {
    const struct policy *policy;
    struct guard guard;
    struct rollout rollout; /* its plan is the one being sailed, whoever chose it */
    struct scorer scorer;
    struct sailed_plan proposal;
    uint32_t route_id;
    double offset_m;              /* from that route, at the last decision */
    struct trajectory trajectory; /* that the boat is to follow */
    struct decision decision;
    struct reason reason;
    double overridden_share; /* of the chosen avoider's recent proposals */
    double departed_s;       /* when the avoider last chose otherwise than the planner */
    double relieved_until_s;
    double cornered_s; /* when it last was */
    bool said_missing;
};

void avoidance_init(struct avoidance *avoidance, const struct policy *policy, uint64_t seed);

/* `stalled_s` is how long the goal has got no nearer. */
void avoidance_decide(struct avoidance *avoidance, const struct situation *situation,
                      double stalled_s, double north_rad, struct events *events);
