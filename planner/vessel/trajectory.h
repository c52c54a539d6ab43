/* What the boat is to do over the next seconds or minutes. Every avoider proposes one, the scorer
 * prices it, the guard checks it, and the controller follows it. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

#define TRAJECTORY_MAX_POINTS 32

struct trajectory_point {
    double time_s;
    /* What the controller is asked for, over the ground. A speed of 0 is a stop, after which the
     * boat drifts. With a negative one it backs, while its bow swings towards the course. */
    double course_rad;
    double speed_mps;
    struct vec2 position; /* where that is expected to have brought the boat, with its lags */
};

/* At least one point, in order of time. Past the last, it goes straight on. */
struct trajectory {
    size_t count;
    struct trajectory_point points[TRAJECTORY_MAX_POINTS];
};

/* Before the start, it gives the first point. Between points that both go ahead it interpolates;
 * otherwise the earlier one's course and speed hold until the later one's time. */
struct trajectory_point trajectory_at(const struct trajectory *trajectory, double time_s);
