/* Where the water beside a fairway is deep, the shortest path leaves it at each bend and comes back
 * at the next, across the bows of the traffic. This finds the way round by the fairway itself. */
#pragma once

#include "planner/route/gate.h"

/* Appends the points of the gates' path, with the way by the channel in place of each such short
 * cut. Its new legs are not checked. Returns whether there was a short cut. */
bool bight_follow(const struct route_problem *problem, const struct gates *gates,
                  struct path *points);
