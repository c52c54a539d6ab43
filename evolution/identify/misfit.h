/* How far a vessel model's predictions are from what the boat did. The model is driven by the
 * logged commands alone, and never corrected. */
#pragma once

#include "common/params.h"
#include "evolution/identify/stretch.h"

#define MISFIT_HORIZON_S 10

struct misfit {
    double heading_rad; /* root mean square, within each horizon */
    double velocity_mps;
    double position_m; /* at the end of a horizon; 19 in 20 are nearer */
};

/* Over at least one stretch. A steady current, and the wind's steady push on the bow, are found
 * from the stretches themselves and not held against the model. */
struct misfit misfit_of(const struct params *model, const struct stretch *const *stretches,
                        size_t count);
