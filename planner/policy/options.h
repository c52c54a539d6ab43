/* The plans that a policy chooses among at one decision, each at the planner's own price. */
#pragma once

#include "planner/avoid/rollout.h"

#define OPTIONS_MAX 17

/* The first options are the planner's shortlist, so two of them may be the same plan. */
enum {
    OPTION_HOLD, /* carry on as before */
    OPTION_ROUTE,
    OPTION_FOUND, /* the best that the search has just found */
    OPTIONS_SHORTLISTED,
};

struct options {
    const struct rollout *rollout;
    const struct scorer *scorer;
    size_t count;
    struct candidate items[OPTIONS_MAX];
    size_t cheapest; /* with the cost of changing to it */
};

/* After a search, whose rollout and scorer it borrows. */
void options_open(struct options *options, const struct rollout *rollout,
                  const struct scorer *scorer);

/* Prices the plan of holding a manoeuvre for a while, and returns its index. There must be room. */
size_t options_add(struct options *options, struct manoeuvre manoeuvre);

/* The one index by which an option goes: OPTION_ROUTE for holding on along the route, and so on. */
size_t options_identity(const struct options *options, size_t index);

/* What an option costs above the cheapest. */
double options_regret_s(const struct options *options, size_t index);
