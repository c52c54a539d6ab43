/* Chooses the next set to try: one bounded step from the best that has been sailed. */
#pragma once

#include "evolution/engine/settings.h"
#include "evolution/engine/surrogate.h"

/* A step changes this many parameters at most, so that a person can follow it. */
#define CANDIDATE_MAX_CHANGES 4

struct candidate_request {
    const struct evolution_settings *settings;
    const struct surrogate *surrogate;
    const struct history *history;
    const struct box *box; /* from scope_box, around the leader */
    const struct genome *leader;
    uint64_t seed;
};

/* Returns the improvement expected of trying it, in points; 0 if there is nothing to try. */
double candidate_choose(const struct candidate_request *request, struct genome *candidate);
