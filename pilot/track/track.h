/* One vessel's motion: a constant-velocity Kalman filter that loosens when it manoeuvres. Both
 * axes share one covariance. */
#pragma once

#include "common/vec2.h"

struct track {
    double time_s;
    struct vec2 position;
    struct vec2 velocity;
    double position_variance;
    double covariance;
    double velocity_variance;
    /* Recent errors in standard deviations; noise cancels here and a turn adds up. */
    struct vec2 bias;
};

/* A vessel seen once, whose velocity is not known. */
struct track track_start(double time_s, struct vec2 position, double error_m);

/* The track as of a later time, with its uncertainty grown by the expected acceleration. */
struct track track_at(const struct track *track, double time_s, double acceleration_mps2);

/* Both are measurements at the track's time, with their standard deviations. */
void track_measure_position(struct track *track, struct vec2 position, double error_m);
void track_measure_velocity(struct track *track, struct vec2 velocity, double error_mps);

/* How many standard deviations a measured position lies from the track. */
double track_surprise(const struct track *track, struct vec2 position, double error_m);
