/* What it costs, in seconds of delay, to meet one future of one vessel.
 *
 * The passing distance has a bounded price. So the boat has all of it where that is cheap, as at
 * sea, and as much as it can in a channel, and never turns back for the sake of it. The gap between
 * the hulls, which follows their size and speed, has a price that outweighs everything but the
 * land. */
#pragma once

#include "planner/avoid/futures.h"

struct meeting_cost {
    double room_s;
    double rules_s;
    bool breaks_rule;
};

struct meeting_cost meeting_cost_of(const struct situation *situation, const struct future *future,
                                    double patience_s, const struct sailed_plan *sailed);

/* For each second at a distance from land or from something fixed. */
double meeting_cost_of_clearance(double distance_m, double keep_m, double contact_m);

/* How many of those seconds a step counts for. Passing something slowly is hardly worse than
 * passing it quickly, and what is far ahead counts less. */
double meeting_cost_exposure_s(const struct sailed_plan *sailed, size_t point);
