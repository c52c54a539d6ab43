/* One step of the vessel model, as the estimator hands it to its filters. */
#pragma once

#include "planner/vessel/vessel.h"

struct motion_step {
    const struct vessel *vessel;        /* with what has been learned */
    const struct vessel_motion *motion; /* at the end of the step */
    struct vessel_push push;
    double step_s;
    /* The drive is enabled. Otherwise the boat may be tied up or towed, which teaches nothing. */
    bool driven;
};
