/* Where a vessel will be if it follows the channel that it is in, and keeps its place across it. */
#pragma once

#include "planner/avoid/plan.h"

/* Fills a position for each of plan_times_s, following the banks for until_s and going straight on
 * after that. Returns the cosine of the vessel's course from the channel's; or 0 if it is in none,
 * and the positions are then not filled. */
double channel_run(const struct chart *chart, const struct target *target, double until_s,
                   struct vec2 positions[PLAN_POINTS]);
