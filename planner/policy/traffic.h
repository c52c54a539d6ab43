/* The look-ahead's inner loop: many plans past one vessel after another, a vector lane for each
 * plan. Positions are from the boat's present one. */
#pragma once

#include "planner/policy/lookahead.h"

#define LOOKAHEAD_HOLDS 4
#define LOOKAHEAD_PLANS ((size_t)LOOKAHEAD_HOLDS * LOOKAHEAD_OPTIONS)

enum run_stage {
    RUN_REACTING, /* on the present course, until the manoeuvre has taken effect */
    RUN_HOLDING,
    RUN_REJOINING,
    RUN_COUNT,
};

/* One straight run of each plan. */
struct runs {
    float start_s[LOOKAHEAD_PLANS];
    float duration_s[LOOKAHEAD_PLANS];
    float east_m[LOOKAHEAD_PLANS];
    float north_m[LOOKAHEAD_PLANS];
    float east_mps[LOOKAHEAD_PLANS];
    float north_mps[LOOKAHEAD_PLANS];
};

/* How warily vessels are judged. */
struct risk_settings {
    float patience_s;   /* a risk this far ahead counts half */
    float doubts;       /* standard deviations of a track's error added to her passing distance */
    float comfort;      /* room beyond that which is still worth having, in passing distances */
    float comfort_risk; /* of giving all that room up */
};

struct passings {
    float risk[LOOKAHEAD_PLANS];
    float wrong_side[LOOKAHEAD_PLANS]; /* 0 or 1 */
    float entry_s[LOOKAHEAD_PLANS];    /* when a vessel first comes too close */
};

void traffic_weigh(const struct runs runs[RUN_COUNT], const struct lookahead *lookahead,
                   const struct own_state *own, const struct risk_settings *risk_settings,
                   struct passings *passings);
