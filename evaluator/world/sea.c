#include "evaluator/world/sea.h"

#define SPREAD_RAD (25 * DEGREE_RAD) /* standard deviation of the waves' directions */
#define GUST_SHARE 0.12              /* standard deviation, over the mean wind */
#define GUST_TIME_S 12.0
#define CHANGE_TIME_S 15.0
#define UNIFORM_LIMIT 1.7320508075688772 /* of a uniform variable whose variance is 1 */

/* The middle of each state's band on the WMO scale, and the peak period of a wind sea that high. */
static const struct {
    double height_m;
    double period_s;
} states[SEA_STATE_MAX + 1] = {{0, 2}, {0.05, 2}, {0.3, 3.5}, {0.88, 5.5}, {1.88, 7}, {3.25, 8.5}};

double sea_wave_height_m(int state)
{
    return states[state].height_m;
}

/* The share of a Bretschneider spectrum's energy below a frequency w is exp(-1.25 (peak / w)^4).
 * Each wave stands for an equal share, at a random place within it, so the sum never repeats. */
void sea_change(struct sea *sea, const struct weather *weather)
{
    const double peak_radps = 2 * M_PI / states[weather->state].period_s;
    const double amplitude_m = sea_wave_height_m(weather->state) / 4 * sqrt(2.0 / SEA_WAVES);
    for (int index = 0; index < SEA_WAVES; index++) {
        struct wave *wave = &sea->waves[index];
        const double below = (index + random_uniform(&sea->wave_random, 0.25, 0.75)) / SEA_WAVES;
        const double bearing_rad =
            weather->wind_from_rad + M_PI + SPREAD_RAD * random_normal(&sea->wave_random);
        wave->frequency_radps = peak_radps / sqrt(sqrt(-log(below) / 1.25));
        const double number = square(wave->frequency_radps) / GRAVITY_MPS2;
        wave->direction = vec2_polar(bearing_rad, 1);
        wave->number = vec2_scale(wave->direction, number);
        wave->amplitude_m = amplitude_m / (1 + square(number * sea->hull_length_m / 4));
    }
    sea->wanted_wind = vec2_polar(weather->wind_from_rad, -weather->wind_mps);
    sea->wanted_current = vec2_polar(weather->current_to_rad, weather->current_mps);
}

void sea_start(struct sea *sea, const struct weather *weather, double hull_length_m, uint64_t seed)
{
    *sea = (struct sea){
        .wave_random = random_stream(seed, "waves"),
        .gust_random = random_stream(seed, "gusts"),
        .hull_length_m = hull_length_m,
    };
    for (int index = 0; index < SEA_WAVES; index++) {
        const double phase_rad = random_uniform(&sea->wave_random, -M_PI, M_PI);
        sea->waves[index].phase_cos = cos(phase_rad);
        sea->waves[index].phase_sin = sin(phase_rad);
    }
    sea_change(sea, weather);
    sea->mean_wind = sea->wanted_wind;
    sea->current = sea->wanted_current;
}

/* Turns the phase by way of its half-angle's tangent, which keeps the length at 1 whatever the
 * error of the series, and calls no trigonometric function. */
static void wave_turn(struct wave *wave, double angle_rad)
{
    const double half = angle_rad / 2;
    const double tangent = half * (1 + square(half) * (1.0 / 3 + square(half) * (2.0 / 15)));
    const double scale = 2 / (1 + square(tangent));
    const double turn_cos = scale - 1;
    const double turn_sin = scale * tangent;
    const double phase_cos = wave->phase_cos * turn_cos - wave->phase_sin * turn_sin;
    wave->phase_sin = wave->phase_sin * turn_cos + wave->phase_cos * turn_sin;
    wave->phase_cos = phase_cos;
}

static struct vec2 approach(struct vec2 value, struct vec2 goal, double share)
{
    return vec2_along(value, vec2_sub(goal, value), share);
}

/* A gust sums a hundred kicks, so it is Gaussian although they are not. */
static void advance_air(struct sea *sea, double step_s)
{
    const double kick = UNIFORM_LIMIT * sqrt(2 * step_s / GUST_TIME_S);
    sea->gust = vec2_scale(sea->gust, 1 - step_s / GUST_TIME_S);
    sea->gust.x += random_uniform(&sea->gust_random, -kick, kick);
    sea->gust.y += random_uniform(&sea->gust_random, -kick, kick);
    sea->mean_wind = approach(sea->mean_wind, sea->wanted_wind, step_s / CHANGE_TIME_S);
}

struct sea_sample sea_advance(struct sea *sea, struct vec2 travel, struct vec2 ahead, double step_s)
{
    advance_air(sea, step_s);
    sea->current = approach(sea->current, sea->wanted_current, step_s / CHANGE_TIME_S);
    struct sea_sample sample = {
        .wind = vec2_along(sea->mean_wind, sea->gust, GUST_SHARE * vec2_length(sea->mean_wind)),
        .current = sea->current,
    };
    const struct vec2 through_water = vec2_along(travel, sea->current, -step_s);
    const struct vec2 starboard = vec2_starboard(ahead);
    for (struct wave *wave = sea->waves; wave < sea->waves + SEA_WAVES; wave++) {
        /* The surface is amplitude * cos(frequency * time - number . position). */
        wave_turn(wave, wave->frequency_radps * step_s - vec2_dot(wave->number, through_water));
        const double rise_m = wave->amplitude_m * wave->phase_cos;
        const double lag_m = wave->amplitude_m * wave->phase_sin;
        sample.heave_m += rise_m;
        sample.slope = vec2_along(sample.slope, wave->number, lag_m);
        sample.orbital =
            vec2_along(sample.orbital, wave->direction, wave->frequency_radps * rise_m);
        sample.yaw_radps += wave->frequency_radps * lag_m * vec2_dot(wave->number, ahead) *
                            vec2_dot(wave->direction, starboard);
    }
    return sample;
}
