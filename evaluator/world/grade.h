/* How good the boat's receiver, compass and radar are. Each error is one standard deviation. */
#pragma once

#include "evaluator/scenario/scenario.h"

struct receiver_grade {
    unsigned steps; /* between fixes */
    double delay_s;
    double noise_m;
    double wander_m;
    double velocity_noise_mps;
    bool states_accuracy;
};

struct compass_grade {
    double delay_s;
    double noise_rad;
    double bias_rad;
    double deviation_rad; /* the greatest, of an error that goes with the heading */
};

struct radar_grade {
    double noise_m;
    double bearing_noise_rad;
    double bearing_offset_rad; /* always this much, to one side or the other */
    double blind_m;
    /* If not 0, the radar gives its smoothed tracks in place of its echoes, in these steps of
     * range, and turns them by the heading of the boat's compass. */
    double range_step_m;
};

struct grade {
    struct receiver_grade receiver;
    struct compass_grade compass;
    struct radar_grade radar;
};

const struct grade *grade_of(enum instrument_grade name);
