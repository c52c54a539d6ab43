/* Turns a speed through the water into thrust, and decides when a gearbox is in gear. */
#pragma once

#include "pilot/estimate/foresight.h"

struct speed_control {
    bool in_neutral;
    double shifted_s; /* how long ago */
    int braking;      /* the direction of the thrust that is taking the way off, or 0 */
};

/* The thrust, of either sign, that brings the boat to a speed and then changes it at a rate. */
double speed_thrust(const struct foresight *boat, double speed_mps, double acceleration_mps2);

/* For going ahead. A thrust of 0 is neutral, which is not chosen while the boat `must_steer`. */
double speed_ahead(struct speed_control *control, const struct foresight *boat, double speed_mps,
                   double acceleration_mps2, bool must_steer, double step_s);

/* For backing at a negative speed. */
double speed_astern(const struct foresight *boat, double speed_mps);

/* For taking the way off, and then lying still. */
double speed_stop(struct speed_control *control, const struct foresight *boat);
