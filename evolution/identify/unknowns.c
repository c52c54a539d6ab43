#include "evolution/identify/unknowns.h"

#include "common/units.h"

#define SPEED_GAP 0.95 /* the most that a speed may be of one that must be above it */

/* An owner measures the speeds, the radius and the helm's time. The rest are seldom known. */
static const struct {
    const char *name;
    double doubt;
    bool scales; /* the doubt is of the logarithm */
} unknowns[UNKNOWN_COUNT] = {
    [UNKNOWN_MAX_SPEED] = {"vessel.max_speed_mps", 0.15, true},
    [UNKNOWN_IDLE_SPEED] = {"vessel.idle_speed_mps", 0.3, false},
    [UNKNOWN_TURNING_RADIUS] = {"vessel.turning_radius_m", 0.25, true},
    [UNKNOWN_SURGE_TIME] = {"vessel.surge_time_s", 0.6, true},
    [UNKNOWN_YAW_TIME] = {"vessel.yaw_time_s", 0.6, true},
    [UNKNOWN_HELM_TIME] = {"vessel.helm_time_s", 0.3, true},
    [UNKNOWN_HELM_PLAY] = {"vessel.helm_play", 0.05, false},
    [UNKNOWN_HELM_OFFSET] = {"vessel.helm_offset", 0.06, false},
    [UNKNOWN_BLADE_EFFECT] = {"vessel.blade_effect", 0.7, false},
    [UNKNOWN_COURSE_STABILITY] = {"vessel.course_stability", 0.4, false},
    [UNKNOWN_SLIP_TIME] = {"vessel.slip_time_s", 0.6, true},
    [UNKNOWN_WINDAGE] = {"vessel.windage", 0.03, false},
    [UNKNOWN_DELAY] = {"vessel.delay_s", 0.25, false},
    [UNKNOWN_ENGINE_TIME] = {"vessel.engine_time_s", 0.7, true},
    [UNKNOWN_SHIFT_TIME] = {"vessel.shift_time_s", 0.8, false},
    [UNKNOWN_DEAD_BAND] = {"vessel.dead_band", 0.06, false},
    [UNKNOWN_THRUST_EXPONENT] = {"vessel.thrust_exponent", 0.35, true},
    [UNKNOWN_ASTERN_THRUST] = {"vessel.astern_thrust", 0.3, true},
    [UNKNOWN_QUADRATIC_DRAG] = {"vessel.quadratic_drag", 0.35, false},
    [UNKNOWN_HUMP_DRAG] = {"vessel.hump_drag", 0.2, false},
    [UNKNOWN_HUMP_SPEED] = {"vessel.hump_speed_mps", 0.25, true},
};

const struct field *unknown_field(enum unknown unknown)
{
    return field_find(params_fields, unknowns[unknown].name);
}

double unknown_value(enum unknown unknown, const struct params *params)
{
    return *(const double *)field_value(unknown_field(unknown), params);
}

double unknown_shift_to(enum unknown unknown, const struct params *from, double value)
{
    const double start = unknown_value(unknown, from);
    return (unknowns[unknown].scales ? log(value / start) : value - start) /
           unknowns[unknown].doubt;
}

double unknown_bound(enum unknown unknown, const struct params *from, double shift)
{
    const struct field *field = unknown_field(unknown);
    return clamp(shift, unknown_shift_to(unknown, from, field->min),
                 unknown_shift_to(unknown, from, field->max));
}

struct params unknowns_apply(const struct params *from, const double shifts[UNKNOWN_COUNT])
{
    struct params model = *from;
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        const struct field *field = unknown_field(unknown);
        double *value = field_member(field, &model);
        const double step = shifts[unknown] * unknowns[unknown].doubt;
        *value = clamp(unknowns[unknown].scales ? *value * exp(step) : *value + step, field->min,
                       field->max);
    }
    model.vessel_max_speed_mps = greater(model.vessel_max_speed_mps, model.vessel_cruise_speed_mps);
    if (model.vessel_idle_speed_mps >= model.vessel_cruise_speed_mps) {
        model.vessel_idle_speed_mps = SPEED_GAP * model.vessel_cruise_speed_mps;
    }
    if (model.vessel_hump_drag > 0 && model.vessel_hump_speed_mps >= model.vessel_max_speed_mps) {
        model.vessel_hump_speed_mps = SPEED_GAP * model.vessel_max_speed_mps;
    }
    return model;
}
