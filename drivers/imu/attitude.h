/* Attitude and magnetic heading from an inertial unit: a complementary filter that follows the
 * gyroscope, leans slowly on gravity and the compass, and learns the gyroscope's bias from both. */
#pragma once

#include <stdbool.h>

#include "drivers/imu/imu.h"

/* Each is NaN while it is not known. */
struct attitude_filter_result {
    double roll_rad;
    double pitch_rad;
    double turn_rate_radps;
    double heading_rad; /* magnetic; none without a calibration, or in a lasting disturbance */
};

struct attitude_filter {
    struct compass_calibration calibration;
    double time_s;
    double running_s;
    struct vec3 down;
    struct vec3 bias_radps;
    double heading_rad;
    double compass_used_s;
};

void attitude_filter_start(struct attitude_filter *filter,
                           const struct compass_calibration *calibration);
struct attitude_filter_result attitude_filter_update(struct attitude_filter *filter,
                                                     const struct imu_sample *sample);
