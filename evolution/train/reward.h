/* What a policy is rewarded for. Distances are the simulator's true ones. */
#pragma once

#include "evaluator/sim/outcome.h"
#include "evaluator/world/world.h"
#include "planner/avoid/rollout.h"

/* With every switch off, there are only the arrival, the contact and a cost for time. */
struct reward_settings {
    bool potential; /* the goal attracts and hazards repel, as a difference of potentials */
    bool threat;    /* a cost that grows inside the safe distance */
    bool foresight; /* with `threat`, a cost for the risk that the scorer sees in a plan */
    bool heading;   /* for steering the route's course */
    bool backwards; /* losing ground costs more than gaining it earns */
    bool rules;     /* of the road */
    double helm;    /* the weight of the cost of changing plans */
};

/* One voyage's account. Start from zeros but for the settings. */
struct reward {
    const struct reward_settings *settings;
    bool started;
    double time_s;
    double remaining_m;
    double repulsion_s;
    uint32_t crossings_ahead;
};

/* For the time since the last call. */
double reward_sailing(struct reward *reward, const struct situation *situation,
                      const struct truth *truth, const struct outcome *outcome);

/* For sailing this plan in place of the previous one, for so long. */
double reward_plan(const struct reward *reward, const struct candidate *chosen, double duration_s);

double reward_ending(const struct outcome *outcome);
