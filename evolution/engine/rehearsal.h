/* What evolution asks of a simulator before it spends a leg at sea. */
#pragma once

#include "evolution/engine/conditions.h"
#include "evolution/identify/identify.h"

struct rehearsal {
    /* The score of a course sailed on the vessel model, by a hull that responds to steering as
     * `response` says; NaN after a near miss or a failure. */
    double (*score)(void *context, const struct params *params, const struct conditions *conditions,
                    struct helm_response response, uint64_t seed);
    /* Whether the set handles the encounter suite. */
    bool (*passes)(void *context, const struct params *params, const struct conditions *conditions);
    void *context;
};
