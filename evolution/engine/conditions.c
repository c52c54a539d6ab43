#include "evolution/engine/conditions.h"

#include "common/text.h"
#include "common/units.h"
#include "evaluator/world/sea.h"

/* Roll and pitch together, over the slope of the waves: the mean over all headings. */
#define MOTION_PER_SLOPE 1.2
#define SEAS_AVERAGED 8

/* Conditions one kind apart are this far apart as inputs, where a parameter's range is 1. */
#define KIND_AS_INPUT 0.4
#define LEAST_TRAFFIC 0.1

static const struct {
    const char *name;
    double kind_width; /* the change that makes another kind of conditions */
    bool relative;     /* the width is a share of the boat's speed */
    double usual;      /* used when there is no instrument */
} traits[CONDITION_COUNT] = {
    [CONDITION_SEA] = {"sea_state", 0.8, false, 2},
    [CONDITION_WIND] = {"wind_mps", 5, false, 0},
    [CONDITION_CURRENT] = {"current_mps", 0.12, true, 0},
    [CONDITION_SPEED] = {"speed_mps", 0.3, true, 1},
    [CONDITION_DRIVE] = {"drive", 0.3, false, 1},
    [CONDITION_TRAFFIC] = {"traffic", 1, false, 0},
};

/* Root mean square. A short hull follows waves that a long one lies across. */
static double motion_in(int state, double length_m)
{
    double sum = 0;
    for (uint64_t seed = 0; seed < SEAS_AVERAGED; seed++) {
        struct sea sea;
        sea_start(&sea, &(struct weather){.state = state}, length_m, seed);
        for (const struct wave *wave = sea.waves; wave < sea.waves + SEA_WAVES; wave++) {
            sum += square(wave->amplitude_m) * vec2_dot(wave->number, wave->number) / 2;
        }
    }
    return MOTION_PER_SLOPE * sqrt(sum / SEAS_AVERAGED);
}

/* The state in which the simulator's boat would move as much. A calm counts as state 1. */
static double sea_state_of(double motion_rad, double length_m)
{
    int state = 1;
    double below_rad = motion_in(state, length_m);
    double above_rad = motion_in(state + 1, length_m);
    while (motion_rad > above_rad && state + 1 < SEA_STATE_MAX) {
        below_rad = above_rad;
        above_rad = motion_in(++state + 1, length_m);
    }
    return state + greater(0, (motion_rad - below_rad) / (above_rad - below_rad));
}

struct conditions conditions_of(const struct leg *leg, const struct params *params)
{
    const double expected_m = leg->mean_throttle * params->vessel_max_speed_mps * leg->duration_s;
    return (struct conditions){{
        [CONDITION_SEA] = sea_state_of(leg->wave_motion_rad, params->vessel_length_m),
        [CONDITION_WIND] = leg->wind_mps,
        [CONDITION_CURRENT] = leg->current_mps,
        [CONDITION_SPEED] = leg->ordered_speed_mps,
        [CONDITION_DRIVE] = expected_m > 0 && leg->track_m > 0 ? leg->track_m / expected_m : NAN,
        [CONDITION_TRAFFIC] = leg->traffic,
    }};
}

/* In kinds, from an arbitrary zero. */
static double scaled(const struct conditions *conditions, enum condition condition, double value)
{
    const double speed_mps = conditions->of[CONDITION_SPEED];
    if (traits[condition].relative) {
        value = condition == CONDITION_SPEED ? log(value) : value / speed_mps;
    }
    return value / traits[condition].kind_width;
}

double conditions_distance(const struct conditions *a, const struct conditions *b)
{
    double distance = 0;
    for (enum condition condition = 0; condition < CONDITION_DRIVE; condition++) {
        distance = fmax(distance, fabs(scaled(a, condition, a->of[condition]) -
                                       scaled(b, condition, b->of[condition])));
    }
    return distance;
}

bool conditions_have_traffic(const struct conditions *conditions)
{
    return conditions->of[CONDITION_TRAFFIC] >= LEAST_TRAFFIC;
}

void conditions_average(struct conditions *mean, const struct conditions *next, size_t count)
{
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        double *value = &mean->of[condition];
        if (isnan(*value)) {
            *value = next->of[condition];
        } else if (!isnan(next->of[condition])) {
            *value += (next->of[condition] - *value) / (double)count;
        }
    }
}

double conditions_or_usual(const struct conditions *conditions, enum condition condition)
{
    return isnan(conditions->of[condition]) ? traits[condition].usual : conditions->of[condition];
}

double conditions_input(const struct conditions *conditions, enum condition condition)
{
    return KIND_AS_INPUT *
           scaled(conditions, condition, conditions_or_usual(conditions, condition));
}

void conditions_describe(const struct conditions *conditions, char *buffer, size_t size)
{
    const double *of = conditions->of;
    text_format(buffer, size, "sea state unknown");
    if (!isnan(of[CONDITION_SEA])) {
        text_format(buffer, size, "sea state %.0f", of[CONDITION_SEA]);
    }
    if (!isnan(of[CONDITION_WIND])) {
        text_append(buffer, size, ", wind %.0f m/s", of[CONDITION_WIND]);
    }
    if (!isnan(of[CONDITION_CURRENT])) {
        text_append(buffer, size, ", current %.1f m/s", of[CONDITION_CURRENT]);
    }
    text_append(buffer, size, ", speed %.1f m/s", of[CONDITION_SPEED]);
    if (!isnan(of[CONDITION_DRIVE])) {
        text_append(buffer, size, ", drive %.0f%%", 100 * of[CONDITION_DRIVE]);
    }
}

json_t *conditions_to_json(const struct conditions *conditions)
{
    json_t *object = json_object();
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        json_object_set_new(object, traits[condition].name,
                            json_measure(conditions->of[condition]));
    }
    return object;
}

struct conditions conditions_from_json(const json_t *object)
{
    struct conditions conditions;
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        conditions.of[condition] =
            json_measure_value(json_object_get(object, traits[condition].name));
    }
    return conditions;
}
