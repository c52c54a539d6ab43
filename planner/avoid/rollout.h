/* The planner: it keeps a plan from one decision to the next, and looks for a cheaper one. A few
 * are tried at each decision, and all of its menu when the plan has just grown dearer. */
#pragma once

#include "common/random.h"
#include "planner/avoid/scorer.h"

/* A plan with its whole price. */
struct candidate {
    struct plan plan;
    struct price price;
    double change_s;        /* the cost of changing to it */
    struct manoeuvre first; /* what it steers now */
};

/* What the last search had to choose from, for a policy to choose again. The same plan may stand in
 * it twice. */
struct shortlist {
    struct candidate held; /* the plan that the boat was sailing */
    struct candidate route;
    struct candidate best;
    struct trajectory_point now; /* of the held plan: a change is measured from these */
    struct trajectory_point soon;
};

struct rollout {
    struct random random;
    struct plan plan;
    struct price price; /* of that plan */
    struct price
        route_price; /* of following the route instead; its `worst` is the cause of a plan */
    double usual_s;  /* what the plan has lately cost */
    size_t next_in_menu;
    struct shortlist shortlist;
};

/* Improves the plan, and leaves it sailed. */
void rollout_search(struct rollout *rollout, const struct scorer *scorer,
                    struct sailed_plan *sailed);

/* Prices one more plan as the last search would have. The scorer must be that search's. */
struct candidate rollout_appraise(const struct rollout *rollout, const struct scorer *scorer,
                                  const struct plan *plan);

/* Takes a plan that another avoider has chosen, and sails and prices it. */
void rollout_adopt(struct rollout *rollout, const struct scorer *scorer, struct plan plan,
                   struct sailed_plan *sailed);

/* For when the route has been replaced by one from which the boat is so much farther to starboard.
 */
void rollout_change_route(struct rollout *rollout, double shift_m);
