/* The lookout's inner loop: many plans past one vessel after another, a vector lane for each plan.
 * Positions are from the boat's present one. */
#pragma once

#include "planner/policy/lookahead.h"

#define LOOKOUT_HOLDS 4
#define LOOKOUT_PLANS ((size_t)LOOKOUT_HOLDS * LOOKOUT_OPTIONS)

enum run_stage {
    RUN_REACTING, /* on the present course, until the manoeuvre has taken effect */
    RUN_HOLDING,
    RUN_REJOINING,
    RUN_COUNT,
};

/* One straight run of each plan. */
struct runs {
    float start_s[LOOKOUT_PLANS];
    float duration_s[LOOKOUT_PLANS];
    float east_m[LOOKOUT_PLANS];
    float north_m[LOOKOUT_PLANS];
    float east_mps[LOOKOUT_PLANS];
    float north_mps[LOOKOUT_PLANS];
};

/* How warily vessels are judged. */
struct wariness {
    float patience_s;   /* a risk this far ahead counts half */
    float doubts;       /* standard deviations of a track's error added to her passing distance */
    float comfort;      /* room beyond that which is still worth having, in passing distances */
    float comfort_risk; /* of giving all that room up */
};

struct passings {
    float risk[LOOKOUT_PLANS];
    float wrong_side[LOOKOUT_PLANS]; /* 0 or 1 */
    float entry_s[LOOKOUT_PLANS];    /* when a vessel first comes too close */
};

void traffic_weigh(const struct runs runs[RUN_COUNT], const struct lookout *lookout,
                   const struct own_state *own, const struct wariness *wariness,
                   struct passings *passings);
