/* The last stage before the drive, for a person's orders too. It spares the drive: the throttle
 * moves gradually and rests at zero before it reverses, and a gearbox is reversed only at low
 * speed. And it spares the boat: the helm and the throttle are limited so that it is not thrown
 * about. */
#pragma once

#include "pilot/estimate/foresight.h"

struct drive_limits {
    double throttle;
    double direction; /* the sign that it last had */
    double rested_s;
};

struct drive_command drive_limits_apply(struct drive_limits *limits, const struct params *params,
                                        const struct foresight *boat, struct drive_command wanted,
                                        double step_s);

/* The throttle goes straight to zero, for stops and failsafes. The rest before a reversal still
 * applies. */
void drive_limits_cut(struct drive_limits *limits, double step_s);
