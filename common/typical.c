#include "common/typical.h"

#include <string.h>

#include "common/units.h"

#define CRUISE_SHARE 0.85 /* of the top speed, at most */

/* Past this Froude number a hull lifts, and answers no quicker for going faster. */
#define LIFTING_FROUDE 0.6

/* How a value follows from that of the type's own boat. */
enum scaling {
    AS_IT_IS,
    BY_LENGTH,
    BY_LENGTH_IF_LONGER, /* a guess must not take the boat over a shoal or under a bridge */
    BY_ROOT_OF_LENGTH,   /* Froude's law */
    BY_CRUISE,
    BY_PASSING_TIME, /* in which the boat runs its own length */
    BY_TURN_IF_SMALLER,
};

/* Each type has a boat of its own. What it leaves at 0 is as in params_default: the outboard boat.
 */
static const struct params workboat = {
    .vessel_propulsion = "rudder",
    .vessel_length_m = 10,
    .vessel_beam_m = 3.3,
    .vessel_draught_m = 1.2,
    .vessel_air_draught_m = 4.3,
    .vessel_max_speed_mps = 5.2,
    .vessel_turning_radius_m = 20,
    .vessel_yaw_time_s = 1.3,
    .vessel_helm_time_s = 5,
    .vessel_slip_time_s = 1.3,
    .vessel_engine_time_s = 1.2,
    .vessel_shift_time_s = 2,
    .vessel_thrust_exponent = 2,
    .vessel_quadratic_drag = 0.8,
};

static const struct params catamaran = {
    .vessel_propulsion = "twin",
    .vessel_length_m = 2,
    .vessel_beam_m = 1.1,
    .vessel_cruise_speed_mps = 1.5,
    .vessel_max_speed_mps = 3,
    .vessel_turning_radius_m = 3.6,
    .vessel_surge_time_s = 1.2,
    .vessel_yaw_time_s = 0.5,
    .vessel_helm_time_s = 0.2,
    .vessel_course_stability = 0.01,
    .vessel_slip_time_s = 0.6,
    .vessel_delay_s = 0.1,
    .vessel_engine_time_s = 0.15,
    .vessel_thrust_exponent = 1.8,
    .vessel_quadratic_drag = 0.3,
};

static const struct params *const boats[] = {&workboat, &catamaran};

/* What differs for an engine with a gearbox, where the type's own boat says nothing. */
static const struct params geared = {
    .vessel_engine_time_s = 0.9, .vessel_dead_band = 0.05, .vessel_thrust_exponent = 2};

/* Each may rest on those above it. */
static const struct {
    const char *name;
    enum scaling scaling;
} rules[] = {
    {"vessel.cruise_speed_mps", BY_ROOT_OF_LENGTH},
    {"vessel.max_speed_mps", BY_CRUISE},
    {"vessel.beam_m", BY_LENGTH},
    {"vessel.draught_m", BY_LENGTH_IF_LONGER},
    {"vessel.air_draught_m", BY_LENGTH_IF_LONGER},
    {"vessel.turning_radius_m", BY_LENGTH},
    {"vessel.surge_time_s", BY_PASSING_TIME},
    {"vessel.yaw_time_s", BY_PASSING_TIME},
    {"vessel.slip_time_s", BY_PASSING_TIME},
    {"vessel.helm_time_s", BY_ROOT_OF_LENGTH},
    {"vessel.course_stability", AS_IT_IS},
    {"vessel.delay_s", AS_IT_IS},
    {"vessel.engine_time_s", AS_IT_IS},
    {"vessel.shift_time_s", AS_IT_IS},
    {"vessel.dead_band", AS_IT_IS},
    {"vessel.thrust_exponent", AS_IT_IS},
    {"vessel.quadratic_drag", AS_IT_IS},
    {"guidance.lookahead_m", BY_TURN_IF_SMALLER},
    {"guidance.arrival_radius_m", BY_TURN_IF_SMALLER},
    {"guidance.station_radius_m", BY_TURN_IF_SMALLER},
};

void typical_forget(struct params *params)
{
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        *(double *)field_member(field_find(params_fields, rules[rule].name), params) = NAN;
    }
}

static void overlay(struct params *boat, const struct params *row)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (field->type == FIELD_NUMBER && *(const double *)field_value(field, row) != 0) {
            *(double *)field_member(field, boat) = *(const double *)field_value(field, row);
        }
    }
}

static struct params own_boat_of_type(const struct params *params)
{
    struct params boat = params_default;
    if (params->vessel_idle_speed_mps > 0) {
        overlay(&boat, &geared);
    }
    for (size_t row = 0; row < COUNT_OF(boats); row++) {
        if (strcmp(boats[row]->vessel_propulsion, params->vessel_propulsion) == 0) {
            overlay(&boat, boats[row]);
        }
    }
    return boat;
}

static double passing_s(const struct params *params)
{
    return params->vessel_length_m /
           lesser(params->vessel_cruise_speed_mps,
                  LIFTING_FROUDE * sqrt(GRAVITY_MPS2 * params->vessel_length_m));
}

static double factor(enum scaling scaling, const struct params *params, const struct params *boat)
{
    const double size = params->vessel_length_m / boat->vessel_length_m;
    switch (scaling) {
    case BY_LENGTH:
        return size;
    case BY_LENGTH_IF_LONGER:
        return greater(size, 1);
    case BY_ROOT_OF_LENGTH:
        return sqrt(size);
    case BY_CRUISE:
        return params->vessel_cruise_speed_mps / boat->vessel_cruise_speed_mps;
    case BY_PASSING_TIME:
        return passing_s(params) / passing_s(boat);
    case BY_TURN_IF_SMALLER:
        return lesser(
            greater(params->vessel_length_m / params_default.vessel_length_m,
                    params->vessel_turning_radius_m / params_default.vessel_turning_radius_m),
            1);
    default:
        return 1;
    }
}

void typical_fill(struct params *params)
{
    const struct params boat = own_boat_of_type(params);
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        const struct field *field = field_find(params_fields, rules[rule].name);
        double *value = field_member(field, params);
        if (!isnan(*value)) {
            continue;
        }
        double typical =
            *(const double *)field_value(field, &boat) * factor(rules[rule].scaling, params, &boat);
        if (value == &params->vessel_cruise_speed_mps) {
            /* An unknown top speed is NaN, and leaves it as it is. */
            typical = lesser(CRUISE_SHARE * params->vessel_max_speed_mps, typical);
        }
        *value = clamp(round(typical * 100) / 100, field->min, field->max);
    }
}
