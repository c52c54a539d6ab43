/* The check that a policy must pass before it is put aboard: it sails the same seeded scenes as the
 * policy that it would replace, with the guard and without. */
#pragma once

#include <jansson.h>

#include "planner/avoid/policy.h"

struct trial_setup {
    const struct params *vessel;
    const struct policy *candidate;
    const struct policy *incumbent;
    uint64_t seed;
    size_t scenes;
    size_t threads;
};

/* One policy's results. Counts are of scenes. */
struct trial_score {
    int alone_arrivals; /* without contact, guard off; the rest are with it on */
    int arrivals;
    int contacts;
    double guard_share;
    double track_ratio; /* the mean, over the straight line */
    double helm_reversals;
};

struct trial {
    size_t scenes;
    struct trial_score candidate;
    struct trial_score incumbent;
};

struct trial trial_sail(const struct trial_setup *setup);

/* Why the candidate must not replace the incumbent; NULL if it may. */
const char *trial_objection(const struct trial *trial);

json_t *trial_to_json(const struct trial *trial);
