/* The trajectory that takes the boat onto a line and along it, slowing in time for bends and for
 * the end. */
#pragma once

#include "planner/route/route_line.h"
#include "planner/vessel/trajectory.h"
#include "planner/vessel/vessel.h"

struct route_sailing {
    const struct vessel *vessel;
    const struct params *params;
    const struct route_line *line;
    double speed_mps;
    double end_mps; /* the speed to be down to, */
    double end_m;   /* this far short of the end */
};

/* The speed at a place. */
double route_trajectory_speed_mps(const struct route_sailing *sailing, double along_m);

/* Starts from the boat's position, which lies at `place`. */
void route_trajectory_make(const struct route_sailing *sailing, struct vec2 position,
                           struct route_line_place place, double time_s,
                           struct trajectory *trajectory);
