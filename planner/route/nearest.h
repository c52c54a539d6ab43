/* The open water nearest to a place that the boat cannot go to. */
#pragma once

#include "planner/route/problem.h"

struct nearest_query {
    struct vec2 target;
    /* Whether a point that has the clearance is acceptable. It is asked seldom, so it may plan a
     * route. The answer must be the same for any two points that a clear leg joins. */
    bool (*accepts)(const void *context, struct vec2 point);
    const void *context;
};

/* Of the accepted points that have the route problem's clearance, the nearest to the target, to
 * within the clearance and a fiftieth of the distance. False if there is none. */
bool nearest_find(const struct route_problem *problem, const struct nearest_query *query,
                  struct vec2 *point);
