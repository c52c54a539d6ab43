/* Proof that there is no route, in time proportional to the chart's size. */
#pragma once

#include "planner/route/problem.h"

/* Whether hazards too close together to pass between form a ring around one end of the route
 * problem and not the other. It overlooks only a ring that a circular inclusion fence closes. */
bool barrier_divides(const struct route_problem *problem);
