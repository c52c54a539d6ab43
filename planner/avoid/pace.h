/* How fast the boat may go at each place on its route: it slows in time for bends and for the end.
 */
#pragma once

#include "planner/avoid/situation.h"

/* No more than guidance.top_speed_mps. The situation must have a route. */
double pace_speed_mps(const struct situation *situation, double along_m);
