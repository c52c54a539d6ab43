#include "pilot/track/track.h"

#define UNKNOWN_VELOCITY_MPS 4.0
#define BIAS_KEPT 0.65
/* Pure noise gives each axis of the bias a deviation of 0.46; this is three of those. */
#define MANOEUVRE_BIAS 1.35
#define MANOEUVRE_MPS 1.3
#define BIAS_KEPT_IN_MANOEUVRE 0.7
#define MANOEUVRE_VARIANCES 12.0 /* a reported velocity this far off is no noise */

struct track track_start(double time_s, struct vec2 position, double error_m)
{
    return (struct track){
        .time_s = time_s,
        .position = position,
        .position_variance = square(error_m),
        .velocity_variance = square(UNKNOWN_VELOCITY_MPS),
    };
}

struct track track_at(const struct track *track, double time_s, double acceleration_mps2)
{
    const double age_s = greater(time_s - track->time_s, 0);
    const double wander = square(acceleration_mps2) * age_s;
    struct track later = *track;
    later.time_s += age_s;
    later.position = vec2_along(track->position, track->velocity, age_s);
    later.position_variance +=
        age_s * (2 * track->covariance + age_s * (track->velocity_variance + wander / 3));
    later.covariance += age_s * (track->velocity_variance + wander / 2);
    later.velocity_variance += wander;
    return later;
}

static void loosen(struct track *track, double velocity_mps, double position_m)
{
    track->velocity_variance += square(velocity_mps);
    track->covariance += velocity_mps * position_m;
    track->position_variance += square(position_m);
}

void track_measure_position(struct track *track, struct vec2 position, double error_m)
{
    const struct vec2 error = vec2_sub(position, track->position);
    const double deviation_m = sqrt(track->position_variance + square(error_m));
    track->bias =
        vec2_along(vec2_scale(track->bias, BIAS_KEPT), error, (1 - BIAS_KEPT) / deviation_m);
    if (vec2_length(track->bias) > MANOEUVRE_BIAS) {
        loosen(track, MANOEUVRE_MPS, vec2_length(error) / 2);
        track->bias = vec2_scale(track->bias, BIAS_KEPT_IN_MANOEUVRE);
    }
    const double variance = track->position_variance + square(error_m);
    const double position_gain = track->position_variance / variance;
    const double velocity_gain = track->covariance / variance;
    track->position = vec2_along(track->position, error, position_gain);
    track->velocity = vec2_along(track->velocity, error, velocity_gain);
    track->velocity_variance -= velocity_gain * track->covariance;
    track->covariance *= 1 - position_gain;
    track->position_variance *= 1 - position_gain;
}

void track_measure_velocity(struct track *track, struct vec2 velocity, double error_mps)
{
    const struct vec2 error = vec2_sub(velocity, track->velocity);
    if (vec2_dot(error, error) >
        MANOEUVRE_VARIANCES * (track->velocity_variance + square(error_mps))) {
        loosen(track, vec2_length(error), 0);
    }
    const double variance = track->velocity_variance + square(error_mps);
    const double position_gain = track->covariance / variance;
    const double velocity_gain = track->velocity_variance / variance;
    track->position = vec2_along(track->position, error, position_gain);
    track->velocity = vec2_along(track->velocity, error, velocity_gain);
    track->position_variance -= position_gain * track->covariance;
    track->covariance *= 1 - velocity_gain;
    track->velocity_variance *= 1 - velocity_gain;
}

double track_surprise(const struct track *track, struct vec2 position, double error_m)
{
    return vec2_distance(position, track->position) /
           sqrt(track->position_variance + square(error_m));
}
