/* Thins a recorded track. */
#pragma once

#include "common/mission.h"

/* Douglas and Peucker's method, in place. A point with a hold, or where the speed changes, stays.
 * Returns the new count, and gives up, with the old one, once too many are kept for a mission. */
size_t simplify_waypoints(struct waypoint *waypoints, size_t count, double tolerance_m);
