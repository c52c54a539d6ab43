/* Finds the boat's own magnetism from samples taken while it turns in circles. */
#pragma once

#include <stddef.h>

#include "common/error.h"
#include "drivers/imu/iio.h"

struct compass_fit {
    struct compass_calibration calibration;
    double scatter_rad; /* of the corrected field's strength, as an error of heading */
    bool vertical;      /* the boat rolled enough to show the vertical offset, which is else 0 */
};

struct vec3 compass_correct(const struct compass_calibration *calibration, struct vec3 field_gauss);

/* Refuses, with the remedy, a swing of less than a circle and a compass that cannot be trusted. */
bool compass_fit(const struct imu_sample *samples, size_t count, struct compass_fit *fit,
                 struct error *error);

/* Reads the unit until the boat has sailed the circles or the time is up, and fits to that. */
bool compass_swing(struct iio *iio, int circles, double time_limit_s, struct compass_fit *fit,
                   struct error *error);
