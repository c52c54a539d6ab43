/* The check that a policy must pass before it is put aboard: it sails the same seeded scenes as the
 * policy that it would replace, with the guard and without. */
#pragma once

#include <jansson.h>

#include "planner/avoid/policy.h"

struct policy_check_setup {
    const struct params *vessel;
    const struct policy *candidate;
    const struct policy *incumbent;
    uint64_t seed;
    size_t scenes;
    size_t threads;
};

/* One policy's results. Counts are of scenes. */
struct policy_score {
    int alone_arrivals; /* without contact, guard off; the rest are with it on */
    int arrivals;
    int contacts;
    double guard_share;
    double track_ratio; /* the mean, over the straight line */
    double helm_reversals;
};

struct policy_check {
    size_t scenes;
    struct policy_score candidate;
    struct policy_score incumbent;
};

struct policy_check policy_check_sail(const struct policy_check_setup *setup);

/* Why the candidate must not replace the incumbent; NULL if it may. */
const char *policy_check_objection(const struct policy_check *check);

json_t *policy_check_to_json(const struct policy_check *check);
