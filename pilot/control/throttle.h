/* Spares the drive: the throttle moves gradually, and rests at zero before it reverses. */
#pragma once

#include "common/params.h"

struct throttle {
    double value;
    double direction; /* the sign that it last had */
    double rested_s;
};

double throttle_move(struct throttle *throttle, const struct params *params, double wanted,
                     double step_s);

/* Straight to zero, for stops and failsafes. The rest before a reversal still applies. */
void throttle_cut(struct throttle *throttle, double step_s);
