#include "evolution/identify/misfit.h"

#include "common/memory.h"
#include "common/sort.h"

#define SAMPLES_BETWEEN_STARTS 20
#define SHARE_NEARER 0.95

/* Adds a horizon's squared errors to the sums, and returns how far off its prediction ends. */
static double run_free(struct predictor corrected, struct misfit *sums)
{
    struct predictor predictor = corrected;
    struct vec2 offset = {0};
    for (int step = 0; step < MISFIT_HORIZON_SAMPLES; step++) {
        const struct sample *sample = &predictor.stretch->samples[predictor.next];
        predictor_step_alone(&corrected, &predictor);
        const struct vec2 error = predictor.velocity_error;
        sums->heading_rad += square(predictor.heading_error_rad);
        sums->velocity_mps += vec2_dot(error, error);
        sums->corrected_heading_rad += square(corrected.heading_error_rad);
        sums->corrected_velocity_mps +=
            vec2_dot(corrected.velocity_error, corrected.velocity_error);

        /* The predictor lays its velocity along the boat's heading, and not along its own. */
        const struct vec2 expected = vec2_sub(sample->velocity, error);
        const struct vec2 predicted = vec2_polar(
            vec2_bearing_rad(expected) - predictor.heading_error_rad, vec2_length(expected));
        offset = vec2_along(offset, vec2_sub(predicted, sample->velocity), sample->step_s);
    }
    return vec2_length(offset);
}

struct misfit misfit_of(const struct least_squares *fit, const struct stretch *const *stretches,
                        size_t count)
{
    const struct vessel vessel = least_squares_vessel(fit);
    double *offsets_m =
        memory_new(count * STRETCH_MOST_SAMPLES / SAMPLES_BETWEEN_STARTS, sizeof *offsets_m);
    struct misfit sums = {0};
    size_t horizons = 0;
    for (size_t index = 0; index < count; index++) {
        const struct stretch *stretch = stretches[index];
        struct predictor predictor =
            predictor_start(&vessel, least_squares_surroundings(fit, stretch), stretch);
        while (predictor.next + MISFIT_HORIZON_SAMPLES <= stretch->count) {
            if (predictor.next >= STRETCH_SETTLING_SAMPLES &&
                predictor.next % SAMPLES_BETWEEN_STARTS == 0) {
                offsets_m[horizons++] = run_free(predictor, &sums);
            }
            predictor_step(&predictor);
        }
    }
    sort_ascending(offsets_m, horizons);
    const double samples = (double)horizons * MISFIT_HORIZON_SAMPLES;
    const struct misfit misfit = {
        sqrt(sums.heading_rad / samples), sqrt(sums.velocity_mps / samples),
        offsets_m[(size_t)(SHARE_NEARER * (double)horizons)],
        sqrt(sums.corrected_heading_rad / samples), sqrt(sums.corrected_velocity_mps / samples)};
    free(offsets_m);
    return misfit;
}
