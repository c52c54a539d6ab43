#include "tests/evolution/engine/toy_boat.h"

#include <string.h>

#include "common/units.h"

static double hill(double top, double best_gain, const struct params *params)
{
    return top - 8 * square(params->steering_proportional - best_gain) -
           3 * square(params->guidance_lookahead_m / TOY_BOAT_LOOKAHEAD_M - 2);
}

double toy_boat_truth(const struct toy_boat *boat, const struct params *params)
{
    return hill(boat->top, boat->best_gain, params);
}

static double rehearse(void *context, const struct params *params,
                       const struct conditions *conditions, struct helm_response response,
                       uint64_t seed)
{
    (void)conditions;
    (void)response;
    struct random random = random_stream(seed, "model");
    return hill(85, ((const struct toy_boat *)context)->model_gain, params) +
           0.5 * random_normal(&random);
}

static bool passes(void *context, const struct params *params, const struct conditions *conditions)
{
    (void)conditions;
    return params->steering_proportional <= ((const struct toy_boat *)context)->safe_gain;
}

struct evolution *toy_boat_new_engine(struct toy_boat *boat)
{
    return evolution_create(
        &(struct evolution_setup){&boat->settings, params_default, &boat->rehearsal, 1});
}

void toy_boat_start(struct toy_boat *boat, uint64_t seed)
{
    *boat = (struct toy_boat){
        .rehearsal = {rehearse, passes, boat},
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
    evolution_settings_default(&boat->settings, &params_default);
    boat->settings.space = (struct space){
        2,
        {{"steering.proportional", .min = TOY_BOAT_GAIN, .max = 3 * TOY_BOAT_GAIN},
         {"guidance.lookahead_m", .min = TOY_BOAT_LOOKAHEAD_M, .max = 3 * TOY_BOAT_LOOKAHEAD_M}}};
    boat->settings.weights = (struct score_weights){.of[SCORE_CROSS_TRACK] = 1};
    boat->settings.prior_trials = 20;
    boat->evolution = toy_boat_new_engine(boat);
}

void toy_boat_sail(struct toy_boat *boat)
{
    const double score =
        toy_boat_truth(boat, &boat->sailing) + boat->noise_sd * random_normal(&boat->random);
    boat->leg.cross_track_rms_m = 3 * (100 / greater(score, 1) - 1);
    boat->leg.wave_motion_rad = 0.027 * (boat->sea_state - 1 + 0.1 * random_normal(&boat->random));
    evolution_step(boat->evolution,
                   &(struct sailed_leg){++boat->legs, &boat->leg, &boat->sailing, NULL},
                   EVOLUTION_ON_MISSION, &boat->answer);
    boat->sailing = boat->answer.next;
}

bool toy_boat_heard(const struct toy_boat *boat, const char *topic)
{
    for (size_t index = 0; index < boat->answer.events.count; index++) {
        if (strcmp(boat->answer.events.items[index].topic, topic) == 0) {
            return true;
        }
    }
    return false;
}

int toy_boat_sail_until(struct toy_boat *boat, const char *topic, int most)
{
    for (int legs = 1; legs <= most; legs++) {
        toy_boat_sail(boat);
        if (toy_boat_heard(boat, topic)) {
            return legs;
        }
    }
    return 0;
}
