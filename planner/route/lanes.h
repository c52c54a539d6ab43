/* Moves a path to where the collision rules want it: into the lanes of a separation scheme or
 * square across them (rule 10, scheme.h), and to the starboard side of a channel (rule 9). */
#pragma once

#include "planner/route/problem.h"

/* Changes a path whose corners are not yet rounded, and keeps its ends. Returns whether it moved
 * in a channel: its legs then keep problem->least_margin_m, and may keep no more. */
bool lanes_keep(const struct route_problem *problem, struct path *path);
