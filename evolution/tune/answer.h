/* What a table of trials says: the trial to run next, and the best setting so far. */
#pragma once

#include "evolution/tune/trials.h"
#include "learner/search/advice.h"

struct tune_answer {
    const struct space *space;
    const struct trials *trials;
    const struct advice_request *request;
    bool designed;
    double next[SEARCH_MAX_AXES];
    struct gp *model; /* the caller's to destroy; NULL without a score, and then so is the rest */
    double best[SEARCH_MAX_AXES];
    struct gaussian predicted;
    double noise_sd;
};

struct tune_answer tune_answer(const struct space *space, const struct trials *trials,
                               const struct advice_request *request);
