#include "evolution/identify/misfit.h"

#include "common/memory.h"
#include "common/sort.h"
#include "common/units.h"
#include "evaluator/world/hull_build.h"

#define WINDOW 100 /* samples in a horizon */
#define ANCHOR 20  /* samples over which a prediction's first heading is freed of waves */
#define SETTLING STRETCH_SETTLING_SAMPLES
#define SHARE_NEARER 0.95

/* The model less the boat, at each sample. */
struct residuals {
    size_t windows; /* that follow the settling */
    double heading_rad[STRETCH_MOST_SAMPLES];
    struct vec2 velocity[STRETCH_MOST_SAMPLES];
    struct vec2 mean_velocity;
};

static void simulate(const struct hull *hull, const struct stretch *stretch,
                     struct residuals *residuals)
{
    const struct sample *samples = stretch->samples;
    struct hull_motion motion = hull_under_way(hull, samples[0].throttle * hull->max_speed_mps);
    double heading_rad = 0;
    residuals->windows = (stretch->count - SETTLING) / WINDOW;
    for (size_t index = 0; index < stretch->count; index++) {
        const struct sample *sample = &samples[index];
        const double yaw_radps = motion.yaw_radps;
        hull_advance(hull, &motion,
                     &(struct hull_load){sample->throttle, sample->steering, .thrust_share = 1},
                     sample->step_s);
        heading_rad += (yaw_radps + motion.yaw_radps) / 2 * sample->step_s;
        const struct vec2 through_water =
            vec2_along(vec2_scale(sample->ahead, motion.surge_mps), vec2_starboard(sample->ahead),
                       motion.sway_mps);
        residuals->heading_rad[index] = heading_rad - sample->heading_rad;
        residuals->velocity[index] = vec2_sub(through_water, sample->velocity);
    }
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
    }
    return sum / (double)count;
}

static void remove_steady_turn(struct residuals *residuals)
{
    double *heading_rad = residuals->heading_rad;
    const size_t compared = residuals->windows * WINDOW;
    const double drift_rad = (mean_of(heading_rad + SETTLING + compared - WINDOW, WINDOW) -
                              mean_of(heading_rad + SETTLING, WINDOW)) /
                             (double)(compared - WINDOW);
    residuals->mean_velocity = (struct vec2){0};
    for (size_t index = 0; index < SETTLING + compared; index++) {
        heading_rad[index] -= drift_rad * (double)index;
        residuals->mean_velocity = vec2_along(residuals->mean_velocity, residuals->velocity[index],
                                              index >= SETTLING ? 1 / (double)compared : 0);
    }
}

/* The velocity residual that a stretch shares with the others of its tide: the current, negated. */
static struct vec2 shared_set(const struct stretch *const *stretches,
                              const struct residuals *residuals, size_t count, int tide)
{
    struct vec2 sum = {0};
    double sharers = 0;
    for (size_t index = 0; index < count; index++) {
        if (stretches[index]->tide == tide) {
            sum = vec2_add(sum, residuals[index].mean_velocity);
            sharers++;
        }
    }
    return vec2_scale(sum, 1 / sharers);
}

/* Adds a window's squared errors to the sums, and returns how far off its prediction ends. */
static double compare_window(const struct stretch *stretch, const struct residuals *residuals,
                             size_t first, struct vec2 set, struct misfit *sums)
{
    const double level_rad = mean_of(residuals->heading_rad + first, WINDOW);
    const double anchor_rad = mean_of(residuals->heading_rad + first - ANCHOR / 2, ANCHOR);
    struct vec2 offset = {0};
    for (size_t index = first; index < first + WINDOW; index++) {
        const struct sample *sample = &stretch->samples[index];
        const struct vec2 error = vec2_sub(residuals->velocity[index], set);
        sums->heading_rad += square(residuals->heading_rad[index] - level_rad);
        sums->velocity_mps += vec2_dot(error, error);
        const struct vec2 astray = vec2_along(error, vec2_starboard(sample->velocity),
                                              residuals->heading_rad[index] - anchor_rad);
        offset = vec2_along(offset, astray, sample->step_s);
    }
    return vec2_length(offset);
}

struct misfit misfit_of(const struct params *model, const struct stretch *const *stretches,
                        size_t count)
{
    const struct hull hull = hull_build(model);
    struct residuals *residuals = memory_new(count, sizeof *residuals);
    double *offsets_m = memory_new(count * STRETCH_MOST_SAMPLES / WINDOW, sizeof *offsets_m);
    for (size_t index = 0; index < count; index++) {
        simulate(&hull, stretches[index], &residuals[index]);
        remove_steady_turn(&residuals[index]);
    }
    struct misfit sums = {0};
    size_t windows = 0;
    for (size_t index = 0; index < count; index++) {
        const struct vec2 set = shared_set(stretches, residuals, count, stretches[index]->tide);
        for (size_t window = 0; window < residuals[index].windows; window++) {
            offsets_m[windows++] = compare_window(stretches[index], &residuals[index],
                                                  SETTLING + window * WINDOW, set, &sums);
        }
    }
    sort_ascending(offsets_m, windows);
    const double samples = (double)windows * WINDOW;
    const struct misfit misfit = {sqrt(sums.heading_rad / samples),
                                  sqrt(sums.velocity_mps / samples),
                                  offsets_m[(size_t)(SHARE_NEARER * (double)windows)]};
    free(residuals);
    free(offsets_m);
    return misfit;
}
