#include "evaluator/world/hull_build.h"

#include <string.h>

/* A boat of 7 m by 2.4 m displaces 1.4 t. */
#define KG_PER_LENGTH_BEAM_SQUARED 35.0
#define SURGE_MASS_SHARE 1.08
#define SWAY_MASS_SHARE 1.7
#define ARM_LENGTHS 0.45
#define THRUSTER_ARM_BEAMS 0.38

#define ADVANCE_LOSS 0.25    /* of the pull at rest, at top speed */
#define HUMP_SAMPLES 32      /* of the speeds at which the thrust must exceed the resistance */
#define HUMP_REDUCTION 0.9   /* at each try, of a hump that the boat cannot climb */
#define CREEP_SHARE 0.1      /* of the cruising speed */
#define MOST_IDLE_SHARE 0.95 /* of the cruising speed */

/* Shares of the damping at cruise, or in the full turn. */
#define RESTING_SWAY_SHARE 0.2
#define RESTING_YAW_SHARE 0.12
#define LEAST_CROSS_FLOW_SHARE 0.05
#define MOST_MUNK_SHARE 0.25

#define LONGEST_SLIP_RAD 0.5     /* no hull slides for longer than it takes to turn this far */
#define BREEZE_MPS 8.0           /* in which the windage is as stated */
#define MOST_SIDE_AIR_PER_M 0.02 /* for each kg: several times that of an empty inflatable */
#define MOST_FRONT_AIR_SHARE 0.1 /* of the resistance at top speed */

/* The hull straightens the flow, so that the blade keeps most of its angle in the tightest turn. */
#define MOST_FLOW_SHARE 0.4
#define MOST_INFLOW_RAD 0.15
#define USUAL_DRIFT_RAD 0.3
#define MOST_BLADE_PER_M 0.15 /* for each kg: three times that of a large rudder */

#define BISECTIONS 20

struct stern_gear {
    const char *name;
    double hard_over_deg;
    double blade_share; /* its force for each radian, at cruise, over the thrust there */
    double walk_share;
};

static const struct stern_gear gears[] = {
    [HULL_OUTBOARD] = {"outboard", 30, 0.5, 0.04},
    [HULL_RUDDER] = {"rudder", 35, 1.5, 0.12},
    [HULL_TWIN] = {"twin", 0, 0, 0},
};

static enum hull_type type_named(const char *name)
{
    size_t type = 0;
    while (type + 1 < COUNT_OF(gears) && strcmp(gears[type].name, name) != 0) {
        type++;
    }
    return (enum hull_type)type;
}

static bool climbs_hump(const struct hull *hull)
{
    for (int sample = 1; sample < HUMP_SAMPLES; sample++) {
        if (hull_throttle_for(hull, hull->max_speed_mps * sample / HUMP_SAMPLES) > 0.995) {
            return false;
        }
    }
    return true;
}

/* Gives the hump its share of the thrust at top speed, and the engine that thrust. */
static void fit_power(struct hull *hull, double hump_share)
{
    hull->hump_n = 0;
    const double smooth_n = hull_resistance_n(hull, hull->max_speed_mps);
    hull->hump_n = 1;
    const double left_at_top = hull_resistance_n(hull, hull->max_speed_mps) - smooth_n;
    const double top_n = smooth_n / (1 - hump_share * left_at_top);
    hull->hump_n = hump_share * top_n;
    hull->engine.pull_n = top_n / (1 - ADVANCE_LOSS);
}

/* Both the drag and the propeller resist a change of speed. The engine has no faults yet, so its
 * throttle is the propeller's speed. */
static void fit_surge(struct hull *hull, const struct params *params, double cruise_mps)
{
    const double top_mps = hull->max_speed_mps;
    hull->engine = (struct hull_engine){.advance_spm = ADVANCE_LOSS / top_mps, .exponent = 2};
    hull->drag_n = 1;
    fit_power(hull, 0);
    const double slope =
        (hull_resistance_n(hull, 1.01 * cruise_mps) - hull_resistance_n(hull, cruise_mps)) /
            (0.01 * cruise_mps) +
        hull->engine.pull_n * hull->engine.advance_spm * hull_throttle_for(hull, cruise_mps);
    hull->drag_n = hull->surge_kg / (params->vessel_surge_time_s * slope);
    hull->front_air_kgpm =
        lesser(hull->side_air_kgpm * params->vessel_beam_m / params->vessel_length_m,
               MOST_FRONT_AIR_SHARE * hull_resistance_n(hull, top_mps) / square(top_mps));

    double hump_share = params->vessel_hump_drag;
    fit_power(hull, hump_share);
    while (hump_share > 0.01 && !climbs_hump(hull)) {
        hump_share *= HUMP_REDUCTION;
        fit_power(hull, hump_share);
    }
}

static void fit_engine(struct hull *hull, const struct params *params, double cruise_mps)
{
    struct hull_engine *engine = &hull->engine;
    engine->exponent = params->vessel_thrust_exponent;
    engine->idle_lever = lesser(hull_throttle_for(hull, params->vessel_idle_speed_mps),
                                MOST_IDLE_SHARE * hull_throttle_for(hull, cruise_mps));
    engine->astern_share = params->vessel_astern_thrust;
    engine->dead_band = params->vessel_dead_band;
    engine->lag_s = params->vessel_engine_time_s;
    engine->shift_s = hull_has_gearbox(hull) ? params->vessel_shift_time_s : 0;
}

static void fit_sway(struct hull *hull, const struct params *params, double cruise_mps)
{
    const double slip_s = lesser(lesser(params->vessel_slip_time_s, params->vessel_surge_time_s),
                                 LONGEST_SLIP_RAD * params->vessel_turning_radius_m / cruise_mps);
    const double damping = hull->sway_kg / slip_s;
    hull->sway = (struct hull_damping){
        .resting = RESTING_SWAY_SHARE * damping,
        .lifting = (1 - RESTING_SWAY_SHARE) * damping / cruise_mps,
        .cross_flow = damping / (2 * cruise_mps),
    };
    const double drift_mps = params->vessel_windage * BREEZE_MPS;
    const double water_n = (hull->sway.resting + 2 * hull->sway.cross_flow * drift_mps) * drift_mps;
    hull->side_air_kgpm =
        lesser(water_n / square(BREEZE_MPS - drift_mps), MOST_SIDE_AIR_PER_M * hull->sway_kg);
}

static void fit_steering(struct hull *hull, const struct params *params, double cruise_mps)
{
    const struct stern_gear *gear = &gears[hull->type];
    const double stern_drift_rad = USUAL_DRIFT_RAD + hull->arm_m / params->vessel_turning_radius_m;
    hull->steering = (struct hull_steering){
        .travel_per_s = 1 / params->vessel_helm_time_s,
        .play = hull->type == HULL_TWIN ? 0 : params->vessel_helm_play,
        .hard_over_rad = gear->hard_over_deg * DEGREE_RAD,
        .blade_kgpm = lesser(params->vessel_blade_effect * gear->blade_share *
                                 hull_resistance_n(hull, cruise_mps) / square(cruise_mps),
                             MOST_BLADE_PER_M * hull->surge_kg),
        .flow_share = lesser(MOST_FLOW_SHARE, MOST_INFLOW_RAD / stern_drift_rad),
        .walk_share = gear->walk_share,
    };
}

static struct hull_forces in_still_air(const struct hull *hull, const struct hull_motion *motion)
{
    const struct hull_load load = {.thrust_share = 1,
                                   .air = {-motion->sway_mps, -motion->surge_mps}};
    return hull_forces(hull, motion, &load);
}

/* Sets the boat on a circle to starboard, at the drift angle that balances the sideways forces.
 * Returns whether it then gathers speed. */
static bool gains_on_circle(const struct hull *hull, struct hull_motion *motion, double radius_m,
                            double speed_mps)
{
    struct hull_forces forces = {0};
    double sine = 0.5;
    motion->yaw_radps = speed_mps / radius_m;
    for (int bisection = 2; bisection < BISECTIONS; bisection++) {
        motion->surge_mps = speed_mps * sqrt(1 - square(sine));
        motion->sway_mps = -speed_mps * sine;
        forces = in_still_air(hull, motion);
        sine -= copysign(1.0 / (1 << bisection), forces.starboard_n);
    }
    return forces.ahead_n > 0;
}

/* The motion in which surge and sway are steady, at full helm and cruising throttle. */
static struct hull_motion full_turn(const struct hull *hull, double radius_m, double cruise_mps)
{
    struct hull_motion motion = hull_commanded(hull, hull_throttle_for(hull, cruise_mps), 1);
    const bool faster = gains_on_circle(hull, &motion, radius_m, cruise_mps);
    double slow_mps = faster ? cruise_mps : 0;
    double fast_mps = faster ? hull->max_speed_mps : cruise_mps;
    for (int bisection = 0; bisection < BISECTIONS; bisection++) {
        const double speed_mps = (slow_mps + fast_mps) / 2;
        *(gains_on_circle(hull, &motion, radius_m, speed_mps) ? &slow_mps : &fast_mps) = speed_mps;
    }
    return motion;
}

/* Shares the steering's moment in the full turn among the kinds of damping. The cross flow is
 * scaled from a first guess, and the hull's lift takes what is left. */
static void fit_yaw(struct hull *hull, const struct params *params, double cruise_mps)
{
    const struct hull_motion turn = full_turn(hull, params->vessel_turning_radius_m, cruise_mps);
    struct hull_motion entry = turn;
    entry.sway_mps = entry.yaw_radps = 0;
    const double helm_nm = in_still_air(hull, &entry).turn_nm;
    const double undamped_nm = in_still_air(hull, &turn).turn_nm;
    hull->yaw.cross_flow = helm_nm / square(hull->arm_m * turn.yaw_radps);
    hull->yaw.cross_flow *= greater(1 - params->vessel_course_stability, LEAST_CROSS_FLOW_SHARE) *
                            helm_nm / (undamped_nm - in_still_air(hull, &turn).turn_nm);
    hull->yaw.resting = RESTING_YAW_SHARE * helm_nm / turn.yaw_radps;
    hull->munk_kg = lesser(hull->sway_kg - hull->surge_kg,
                           MOST_MUNK_SHARE * helm_nm / fabs(turn.surge_mps * turn.sway_mps));
    hull->yaw.lifting = in_still_air(hull, &turn).turn_nm / (turn.surge_mps * turn.yaw_radps);
    hull->yaw.least =
        lesser(hull->yaw.resting + hull->yaw.lifting * greater(turn.surge_mps, cruise_mps), 0);
    hull->yaw_kgm2 = params->vessel_yaw_time_s * helm_nm / turn.yaw_radps;
}

struct hull hull_build(const struct params *params)
{
    const double cruise_mps = lesser(params->vessel_cruise_speed_mps, params->vessel_max_speed_mps);
    const double radius_m = params->vessel_turning_radius_m;
    const double mass_kg =
        KG_PER_LENGTH_BEAM_SQUARED * params->vessel_length_m * square(params->vessel_beam_m);
    struct hull hull = {
        .type = type_named(params->vessel_propulsion),
        .max_speed_mps = params->vessel_max_speed_mps,
        .arm_m = lesser(ARM_LENGTHS * params->vessel_length_m, radius_m),
        .thruster_arm_m = lesser(THRUSTER_ARM_BEAMS * params->vessel_beam_m, radius_m),
        .surge_kg = SURGE_MASS_SHARE * mass_kg,
        .sway_kg = SWAY_MASS_SHARE * mass_kg,
        .drag_exponent = 1 + params->vessel_quadratic_drag,
        .creep_mps = CREEP_SHARE * cruise_mps,
        .hump_mps = params->vessel_hump_speed_mps,
    };
    fit_sway(&hull, params, cruise_mps);
    fit_surge(&hull, params, cruise_mps);
    fit_engine(&hull, params, cruise_mps);
    fit_steering(&hull, params, cruise_mps);
    fit_yaw(&hull, params, cruise_mps);
    /* Last, so that the stated radius lies between those to port and to starboard. */
    hull.steering.offset = params->vessel_helm_offset;
    return hull;
}
