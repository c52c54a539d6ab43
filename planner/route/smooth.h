/* Rounds a route's corners to the boat's turning circle, widened by planner.smoothing. */
#pragma once

#include "planner/route/problem.h"

/* Appends the rounded path to `smoothed`. The clearance comes first: where there is no room for the
 * turning circle, the bend is as wide as there is room for. */
void smooth_path(const struct route_problem *problem, const struct path *path,
                 struct path *smoothed);
