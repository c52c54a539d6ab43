#include "tests/evolution/engine/toy_boat.h"

#include <string.h>

#include "common/units.h"

static double hill(double top, double best_gain, const struct params *params)
{
    return top - 8 * square(params->steering_proportional - best_gain) -
           3 * square(params->guidance_lookahead_m / POND_LOOKAHEAD_M - 2);
}

double pond_truth(const struct pond *pond, const struct params *params)
{
    return hill(pond->top, pond->best_gain, params);
}

static double rehearse(void *context, const struct params *params,
                       const struct conditions *conditions, struct response response, uint64_t seed)
{
    (void)conditions;
    (void)response;
    struct random random = random_stream(seed, "model");
    return hill(85, ((const struct pond *)context)->model_gain, params) +
           0.5 * random_normal(&random);
}

static bool passes(void *context, const struct params *params, const struct conditions *conditions)
{
    (void)conditions;
    return params->steering_proportional <= ((const struct pond *)context)->safe_gain;
}

struct evolution *pond_new_engine(struct pond *pond)
{
    return evolution_create(
        &(struct evolution_setup){&pond->settings, params_default, &pond->rehearsal, 1});
}

void pond_start(struct pond *pond, uint64_t seed)
{
    *pond = (struct pond){
        .rehearsal = {rehearse, passes, pond},
        .random = random_stream(seed, "pond"),
        .top = 80,
        .best_gain = 2,
        .noise_sd = 0.5,
        .sea_state = 2,
        .model_gain = 2.3,
        .safe_gain = INFINITY,
        .sailing = params_default,
        .leg = {.arrived = true,
                .clean = true,
                .from = {30, 122},
                .to = {30.01, 122},
                .duration_s = 250,
                .ordered_speed_mps = 4,
                .straight_m = 1000,
                .planned_m = 1000,
                .track_m = 1000,
                .passing_ratio = INFINITY,
                .clearance_m = 1000},
    };
    evolution_settings_default(&pond->settings, &params_default);
    pond->settings.space = (struct space){
        2,
        {{"steering.proportional", .min = POND_GAIN, .max = 3 * POND_GAIN},
         {"guidance.lookahead_m", .min = POND_LOOKAHEAD_M, .max = 3 * POND_LOOKAHEAD_M}}};
    pond->settings.weights = (struct score_weights){.of[SCORE_CROSS_TRACK] = 1};
    pond->settings.prior_trials = 20;
    pond->evolution = pond_new_engine(pond);
}

void pond_sail(struct pond *pond)
{
    const double score =
        pond_truth(pond, &pond->sailing) + pond->noise_sd * random_normal(&pond->random);
    pond->leg.cross_track_rms_m = 3 * (100 / greater(score, 1) - 1);
    pond->leg.wave_motion_rad = 0.027 * (pond->sea_state - 1 + 0.1 * random_normal(&pond->random));
    evolution_step(pond->evolution,
                   &(struct sailed_leg){++pond->legs, &pond->leg, &pond->sailing, NULL},
                   EVOLUTION_ON_MISSION, &pond->answer);
    pond->sailing = pond->answer.next;
}

bool pond_heard(const struct pond *pond, const char *topic)
{
    for (size_t index = 0; index < pond->answer.events.count; index++) {
        if (strcmp(pond->answer.events.items[index].topic, topic) == 0) {
            return true;
        }
    }
    return false;
}

int pond_sail_until(struct pond *pond, const char *topic, int most)
{
    for (int legs = 1; legs <= most; legs++) {
        pond_sail(pond);
        if (pond_heard(pond, topic)) {
            return legs;
        }
    }
    return 0;
}
