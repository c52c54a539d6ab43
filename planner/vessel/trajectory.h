/* Where the boat is to be over the next seconds: what the controller follows. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

#define TRAJECTORY_MAX_POINTS 16

/* Course and speed are over the ground. */
struct trajectory_point {
    struct vec2 position;
    double course_rad;
    double speed_mps;
};

/* Points at even times, of which there is at least one. Past the last it goes straight on. */
struct trajectory {
    double start_s;
    double step_s;
    size_t count;
    struct trajectory_point points[TRAJECTORY_MAX_POINTS];
};

/* Before the start, it gives the first point. */
struct trajectory_point trajectory_at(const struct trajectory *trajectory, double time_s);
