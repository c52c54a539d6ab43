/* Heading and turn rate without the waves. The vessel model predicts what the helm will do, so the
 * compass and gyro can be filtered hard without delaying the steering. What the model leaves
 * unexplained teaches the filter the helm's offset and strength, and how the wind turns the bow. */
#pragma once

#include "pilot/estimate/kalman.h"
#include "pilot/estimate/motion_step.h"

enum {
    YAW_HEADING, /* as the compass shows it */
    YAW_RATE,
    YAW_WAVE, /* what the waves add to those two */
    YAW_WAVE_RATE,
    YAW_GYRO_BIAS,
    YAW_OFFSET,    /* of the helm, beyond the model's */
    YAW_STRENGTH,  /* the logarithm of the helm's, over the model's */
    YAW_SWAY_TURN, /* beyond the model's */
    /* The rest are shares of what full helm does at cruise. The wind turns the bow by as much of
     * this vector as points to starboard. */
    YAW_WIND_EAST,
    YAW_WIND_NORTH,
    YAW_GUST,
};

struct yaw_filter {
    struct kalman kalman;
    double wave_power_rad2; /* the mean square of the waves' yaw, lately */
};

void yaw_init(struct yaw_filter *filter);

/* Takes a heading as it stands: the first, or one after a leap. */
void yaw_restart(struct yaw_filter *filter, double heading_rad);

/* `wave_s` is estimator.wave_filter_s. */
void yaw_predict(struct yaw_filter *filter, const struct motion_step *step, double wave_s);

void yaw_take_heading(struct yaw_filter *filter, double heading_rad);
void yaw_take_rate(struct yaw_filter *filter, double rate_radps);

/* Corrects a model's helm by what has been learned. */
void yaw_correct_model(const struct yaw_filter *filter, struct vessel *vessel);

/* The wind's vector, and the gust, as angular accelerations. */
struct vec2 yaw_wind_radps2(const struct yaw_filter *filter, const struct vessel *vessel);
double yaw_gust_radps2(const struct yaw_filter *filter, const struct vessel *vessel);
