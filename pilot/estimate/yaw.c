#include "pilot/estimate/yaw.h"

/* Standard deviations, of the instruments. */
#define COMPASS_RAD (0.4 * DEGREE_RAD)
#define GYRO_RADPS (0.4 * DEGREE_RAD)
#define GYRO_BIAS_RADPS (0.3 * DEGREE_RAD)

/* A small boat meets waves of about this frequency, but over a wide band. */
#define WAVE_RADPS 1.7
#define WAVE_DAMPING 0.35
#define WAVE_RAD_PER_FILTER_S (0.8 * DEGREE_RAD)
#define WAVE_FOLLOWING 1.5 /* and expects more of them, the more it has lately seen */
#define WAVE_MEMORY_S 40.0

/* What is learned: how far it may be from the model at first, and at most. */
#define OFFSET_DOUBT 0.05
#define MOST_OFFSET 0.3
#define STRENGTH_DOUBT 0.35
#define MOST_STRENGTH 1.4
#define SWAY_TURN_DOUBT 0.2
#define MOST_SWAY_TURN 1.0
#define WIND_DOUBT 0.15
#define MOST_WIND 0.6
#define RELEARNING_S 1000.0 /* in which any of them may change by its first doubt */

#define GUST_SHARE 0.03
#define GUST_S 8.0
#define MODEL_ERROR_SHARE 0.3 /* of the helm's push */
#define LEAST_PUSH_SHARE 0.025

static const struct {
    size_t index;
    double doubt;
    double most;
} lessons[] = {
    {YAW_OFFSET, OFFSET_DOUBT, MOST_OFFSET},
    {YAW_STRENGTH, STRENGTH_DOUBT, MOST_STRENGTH},
    {YAW_SWAY_TURN, SWAY_TURN_DOUBT, MOST_SWAY_TURN},
    {YAW_WIND_EAST, WIND_DOUBT, MOST_WIND},
    {YAW_WIND_NORTH, WIND_DOUBT, MOST_WIND},
    {YAW_GYRO_BIAS, GYRO_BIAS_RADPS, 10 * GYRO_BIAS_RADPS},
};

void yaw_init(struct yaw_filter *filter)
{
    *filter = (struct yaw_filter){0};
    for (size_t lesson = 0; lesson < COUNT_OF(lessons); lesson++) {
        kalman_doubt(&filter->kalman, lessons[lesson].index, lessons[lesson].doubt);
    }
}

void yaw_restart(struct yaw_filter *filter, double heading_rad)
{
    struct kalman *kalman = &filter->kalman;
    kalman->state[YAW_HEADING] = angle_wrap(heading_rad);
    kalman->state[YAW_WAVE] = kalman->state[YAW_WAVE_RATE] = 0;
    kalman_doubt(kalman, YAW_HEADING, 10 * COMPASS_RAD);
    kalman_doubt(kalman, YAW_RATE, 10 * GYRO_RADPS);
}

static double full_helm_radps2(const struct vessel *vessel)
{
    return vessel->full_turn_radps / vessel->yaw_s;
}

struct vec2 yaw_wind_radps2(const struct yaw_filter *filter, const struct vessel *vessel)
{
    const double *state = filter->kalman.state;
    return vec2_scale((struct vec2){state[YAW_WIND_EAST], state[YAW_WIND_NORTH]},
                      full_helm_radps2(vessel));
}

double yaw_gust_radps2(const struct yaw_filter *filter, const struct vessel *vessel)
{
    return filter->kalman.state[YAW_GUST] * full_helm_radps2(vessel);
}

void yaw_correct_model(const struct yaw_filter *filter, struct vessel *vessel)
{
    vessel->helm_offset += filter->kalman.state[YAW_OFFSET];
    vessel->sway_turn += filter->kalman.state[YAW_SWAY_TURN];
    vessel->turn_radps2 *= exp(filter->kalman.state[YAW_STRENGTH]);
}

static void predict_waves(struct kalman *kalman, double size_rad, double step_s)
{
    const double slowing = 1 / (1 + step_s * (2 * WAVE_DAMPING + step_s * WAVE_RADPS) * WAVE_RADPS);
    const double pull = -slowing * square(WAVE_RADPS) * step_s;
    double *state = kalman->state;
    state[YAW_WAVE_RATE] = slowing * state[YAW_WAVE_RATE] + pull * state[YAW_WAVE];
    state[YAW_WAVE] += state[YAW_WAVE_RATE] * step_s;
    kalman_couple(kalman, YAW_WAVE_RATE, YAW_WAVE_RATE, slowing - 1);
    kalman_couple(kalman, YAW_WAVE_RATE, YAW_WAVE, pull);
    kalman_wander(kalman, YAW_WAVE_RATE,
                  2 * size_rad * WAVE_RADPS * sqrt(WAVE_DAMPING * WAVE_RADPS), step_s);
    kalman_couple(kalman, YAW_WAVE, YAW_WAVE_RATE, step_s);
}

void yaw_predict(struct yaw_filter *filter, const struct motion_step *step, double wave_s)
{
    struct kalman *kalman = &filter->kalman;
    const struct vessel *vessel = step->vessel;
    const double step_s = step->step_s;
    const double rate_radps = step->motion->yaw_radps;
    const double full_radps2 = full_helm_radps2(vessel);
    const double damping = vessel_yaw_damping(vessel, step->motion->surge_mps, 2 * rate_radps);
    const double acting_s = step_s / (1 + damping * step_s);

    kalman_couple(kalman, YAW_RATE, YAW_RATE, -damping * acting_s);
    kalman_couple(kalman, YAW_RATE, YAW_GUST, full_radps2 * acting_s);
    if (step->driven) {
        const struct vec2 abeam = vec2_starboard(vec2_polar(kalman->state[YAW_HEADING], 1));
        kalman_couple(kalman, YAW_RATE, YAW_OFFSET, step->push.helm_radps2 * acting_s);
        kalman_couple(kalman, YAW_RATE, YAW_STRENGTH, step->push.turn_radps2 * acting_s);
        kalman_couple(kalman, YAW_RATE, YAW_SWAY_TURN,
                      vessel_sway_turn_radps2(vessel, step->motion) * acting_s);
        kalman_couple(kalman, YAW_RATE, YAW_WIND_EAST, abeam.x * full_radps2 * acting_s);
        kalman_couple(kalman, YAW_RATE, YAW_WIND_NORTH, abeam.y * full_radps2 * acting_s);
    }
    const double error_radps2 =
        step->driven
            ? MODEL_ERROR_SHARE * (fabs(step->push.turn_radps2) + damping * fabs(rate_radps)) +
                  LEAST_PUSH_SHARE * greater(full_radps2, fabs(step->push.helm_radps2))
            : full_radps2;
    kalman_wander(kalman, YAW_RATE, error_radps2, step_s);
    kalman_couple(kalman, YAW_HEADING, YAW_RATE, step_s);
    kalman_fade(kalman, YAW_GUST, GUST_SHARE, GUST_S, step_s);
    filter->wave_power_rad2 += (square(kalman->state[YAW_WAVE]) - filter->wave_power_rad2) *
                               step_s / (WAVE_MEMORY_S + step_s);
    predict_waves(kalman,
                  wave_s * (WAVE_RAD_PER_FILTER_S + WAVE_FOLLOWING * sqrt(filter->wave_power_rad2)),
                  step_s);
    for (size_t lesson = 0; lesson < COUNT_OF(lessons); lesson++) {
        const size_t index = lessons[lesson].index;
        const double room = square(lessons[lesson].doubt) - kalman->covariance[index][index];
        kalman_wander(kalman, index, sqrt(greater(room, 0) / RELEARNING_S), step_s);
        kalman_bound(kalman, index, lessons[lesson].most);
    }

    kalman->state[YAW_HEADING] = angle_wrap(kalman->state[YAW_HEADING] +
                                            (kalman->state[YAW_RATE] + rate_radps) * step_s / 2);
    kalman->state[YAW_RATE] = rate_radps;
}

void yaw_take_heading(struct yaw_filter *filter, double heading_rad)
{
    const double *state = filter->kalman.state;
    kalman_measure(&filter->kalman, (double[KALMAN_STATES]){[YAW_HEADING] = 1, [YAW_WAVE] = 1},
                   angle_wrap(heading_rad - state[YAW_HEADING] - state[YAW_WAVE]), COMPASS_RAD);
}

void yaw_take_rate(struct yaw_filter *filter, double rate_radps)
{
    const double *state = filter->kalman.state;
    kalman_measure(
        &filter->kalman,
        (double[KALMAN_STATES]){[YAW_RATE] = 1, [YAW_WAVE_RATE] = 1, [YAW_GYRO_BIAS] = 1},
        rate_radps - state[YAW_RATE] - state[YAW_WAVE_RATE] - state[YAW_GYRO_BIAS], GYRO_RADPS);
}
