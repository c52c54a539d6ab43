/* How far a vessel model's predictions are from what the boat did. Each begins from the boat's
 * state, and runs for a horizon on the logged commands alone. */
#pragma once

#include "evolution/identify/least_squares.h"

#define MISFIT_HORIZON_S 10
#define MISFIT_HORIZON_SAMPLES 100

struct misfit {
    double heading_rad; /* root mean square, within each horizon */
    double velocity_mps;
    double position_m; /* at the end of a horizon; 19 in 20 are nearer */

    /* The first two again, for a predictor that the readings go on correcting. */
    double corrected_heading_rad;
    double corrected_velocity_mps;
};

/* Of a fit's model, over at least one stretch of the fit's tides. The steady current and wind that
 * the fit has found are not held against the model. */
struct misfit misfit_of(const struct least_squares *fit, const struct stretch *const *stretches,
                        size_t count);
