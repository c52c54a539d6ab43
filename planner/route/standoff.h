/* Where a route ends when obstacles keep it from its goal. They may leave, unlike the land, so the
 * boat goes as far as it safely can. In both queries the target is the goal, and a point is
 * accepted if the boat can get there. */
#pragma once

#include "planner/route/nearest.h"

/* Whether the goal lacks the clearance from an obstacle. */
bool standoff_is_covered(const struct route_problem *problem);

/* The open water beside a covered goal. False if the boat cannot get even there. */
bool standoff_beside(const struct route_problem *problem, const struct nearest_query *query,
                     struct vec2 *point);

/* A place to wait on `way`, which is the route without the obstacles, a little before the ones that
 * cannot be passed. It is the start if there is no other. */
struct vec2 standoff_before(const struct route_problem *problem, const struct nearest_query *query,
                            const struct path *way);
