#include "evolution/identify/noise.h"

#include <string.h>

/* This share of the errors is taken as never foretold. Without it, a lasting error of the model
 * would pass for slow noise, and steady speeds would count for nothing. */
#define WHITE_SHARE 0.02

/* No instrument is trusted beyond these. */
static const double least_errors[NOISE_CHANNELS] = {0.02 * DEGREE_RAD, 0.005, 0.005};

void noise_find_residuals(struct predictor predictor, struct residuals *residuals)
{
    while (predictor.next < STRETCH_SETTLING_SAMPLES) {
        predictor_step(&predictor);
    }
    residuals->count = (predictor.stretch->count - predictor.next) / NOISE_BIN_SAMPLES;
    for (size_t bin = 0; bin < residuals->count; bin++) {
        double heading_rad = 0;
        struct vec2 velocity = {0};
        for (int step = 0; step < NOISE_BIN_SAMPLES; step++) {
            predictor_step(&predictor);
            heading_rad += predictor.heading_error_rad / NOISE_BIN_SAMPLES;
            velocity = vec2_along(velocity, predictor.velocity_error, 1.0 / NOISE_BIN_SAMPLES);
        }
        const struct vec2 ahead = predictor.stretch->samples[predictor.next - 1].ahead;
        residuals->of[NOISE_HEADING][bin] = heading_rad;
        residuals->of[NOISE_AHEAD][bin] = vec2_dot(velocity, ahead);
        residuals->of[NOISE_ABEAM][bin] = vec2_dot(velocity, vec2_starboard(ahead));
    }
}

static double covariance(const struct residuals *residuals, size_t count, size_t channel,
                         size_t lag)
{
    double sum = 0;
    double bins = 0;
    for (const struct residuals *part = residuals; part < residuals + count; part++) {
        for (size_t bin = lag; bin < part->count; bin++) {
            sum += part->of[channel][bin] * part->of[channel][bin - lag];
        }
        bins += (double)part->count;
    }
    return sum / bins;
}

/* Levinson and Durbin's recursion. Returns the variance that is left. */
static double regress(const double covariances[NOISE_ORDER + 1], double memory[NOISE_ORDER])
{
    double variance = covariances[0];
    for (size_t order = 0; order < NOISE_ORDER; order++) {
        double earlier[NOISE_ORDER];
        memcpy(earlier, memory, sizeof earlier);
        double unexplained = covariances[order + 1];
        for (size_t lag = 0; lag < order; lag++) {
            unexplained -= earlier[lag] * covariances[order - lag];
        }
        memory[order] = unexplained / variance;
        for (size_t lag = 0; lag < order; lag++) {
            memory[lag] -= memory[order] * earlier[order - 1 - lag];
        }
        variance *= 1 - square(memory[order]);
    }
    return variance;
}

struct noise_model noise_learn(const struct residuals *residuals, size_t count)
{
    struct noise_model noise = {0};
    for (size_t channel = 0; channel < NOISE_CHANNELS; channel++) {
        double covariances[NOISE_ORDER + 1];
        for (size_t lag = 0; lag <= NOISE_ORDER; lag++) {
            covariances[lag] = covariance(residuals, count, channel, lag);
        }
        covariances[0] += WHITE_SHARE * covariances[0] + square(least_errors[channel]);
        noise.size[channel] = sqrt(regress(covariances, noise.memory[channel]));
    }
    return noise;
}

void noise_whiten(const struct noise_model *noise, struct residuals *residuals)
{
    for (size_t channel = 0; channel < NOISE_CHANNELS; channel++) {
        double *errors = residuals->of[channel];
        for (size_t bin = residuals->count; bin-- > 0;) {
            for (size_t lag = 0; lag < NOISE_ORDER && lag < bin; lag++) {
                errors[bin] -= noise->memory[channel][lag] * errors[bin - 1 - lag];
            }
            errors[bin] /= noise->size[channel];
        }
    }
}
