/* Voyages on which a test makes the proposals. The linker puts it between the pilot and the guard,
 * so it can propose any trajectory at all, and no avoider relieves it. */
#pragma once

#include "common/random.h"
#include "evaluator/sim/simulation.h"
#include "evaluator/world/fleet.h"
#include "pilot/guard/guard.h"

struct proposer {
    /* The trajectory comes filled with the route's course and speed, as one point. */
    void (*propose)(struct proposer *proposer, const struct situation *situation,
                    struct trajectory *trajectory);
    bool unguarded;
    struct random random;
    void *context;

    /* Kept up during the voyage. */
    const struct truth *truth;
    const struct guard *guard;
    unsigned refusals;
    unsigned cornerings;
};

/* Sails until arrival or the time limit. */
struct outcome proposer_sail(struct proposer *proposer, const struct scenario *scenario,
                             const struct fleet_boat *boat);
