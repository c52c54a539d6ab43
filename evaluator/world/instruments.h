/* The boat's instruments that measure the boat itself: receiver, compass, attitude, wind, and the
 * heartbeats of the drive, the link and the log. */
#pragma once

#include "evaluator/world/sensing.h"

#define INSTRUMENTS_MAX_REPORTS 8 /* in one step */

struct simulated_instruments {
    struct random fix_random;
    struct random compass_random;
    struct random attitude_random;
    struct random wind_random;
    struct vec2 fix_wander; /* the slow part of the receiver's error */
    struct vec2 jump_direction;
    double compass_bias_rad;
    struct vec2 deviation; /* its product with the direction ahead is the error, in radians */
    double last_heading_rad;
};

void instruments_start(struct simulated_instruments *instruments, const struct sensing *sensing,
                       uint64_t seed);
void instruments_sense(struct simulated_instruments *instruments, struct sensing *sensing);
