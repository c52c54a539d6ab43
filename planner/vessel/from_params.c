/* Builds the model that the vessel.* parameters describe. */
#include "planner/vessel/limits.h"

/* No hull slides for longer than this share of the time that it takes to turn a radian. */
#define LONGEST_SLIP_SHARE 0.45

#define BISECTIONS 20

/* Finds the speed at which the forces balance in the full turn, and scales the steering so that the
 * turn has this radius. */
static void fit_full_turn(struct vessel *vessel, double radius_m)
{
    const struct drive_command hard_over = {true, vessel_throttle_for(vessel, vessel->cruise_mps),
                                            1};
    double slow_mps = 0;
    double fast_mps = 2 * vessel->cruise_mps;
    struct vessel_push push = {0};
    vessel->turn_radps2 = 1;
    for (int bisection = 0; bisection < BISECTIONS; bisection++) {
        const double surge_mps = vessel->full_turn_mps = (slow_mps + fast_mps) / 2;
        const double sway_mps = vessel->full_sway_mps =
            vessel_steady_sway_mps(vessel, surge_mps, surge_mps / radius_m);
        vessel->full_turn_radps = hypot(surge_mps, sway_mps) / radius_m;
        push =
            vessel_steady_push(vessel, &(struct vessel_motion){.surge_mps = surge_mps}, hard_over);
        const bool gains =
            vessel->acceleration_mps2 * (push.ahead - vessel_drag(vessel, surge_mps)) >
            -vessel_turning_mps2(&(struct vessel_motion){.sway_mps = sway_mps,
                                                         .yaw_radps = vessel->full_turn_radps});
        *(gains ? &slow_mps : &fast_mps) = surge_mps;
    }
    vessel->turn_radps2 = vessel->full_turn_radps / (vessel->yaw_s * push.turn_radps2);
}

struct vessel vessel_from_params(const struct params *params)
{
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const double top_mps = params->vessel_max_speed_mps;
    const double radius_m = params->vessel_turning_radius_m;
    struct vessel vessel = {
        .propulsion = propulsion_find(params->vessel_propulsion),
        .cruise_mps = cruise_mps,
        .idle_mps = params->vessel_idle_speed_mps,
        .quadratic_drag = params->vessel_quadratic_drag,
        .hump_mps = params->vessel_hump_speed_mps,
        .acceleration_mps2 =
            cruise_mps / ((1 + params->vessel_quadratic_drag) * params->vessel_surge_time_s),
        .slip_s = lesser(params->vessel_slip_time_s, LONGEST_SLIP_SHARE * radius_m / cruise_mps),
        .windage = params->vessel_windage,
        .delay_s = params->vessel_delay_s,
        .helm_per_s = 1 / params->vessel_helm_time_s,
        .yaw_s = params->vessel_yaw_time_s,
        .stability = params->vessel_course_stability,
        .sway_turn = greater(VESSEL_RESTING_YAW_DRAG - params->vessel_course_stability, 0),
    };
    const double smooth_drag = vessel_drag(&vessel, top_mps);
    vessel.hump_drag = 1;
    const double hump_left = vessel_drag(&vessel, top_mps) - smooth_drag;
    const double full_thrust = smooth_drag / (1 - params->vessel_hump_drag * hump_left);
    vessel.hump_drag = params->vessel_hump_drag * full_thrust;
    vessel.engine = (struct engine){
        .full_thrust = full_thrust,
        .idle_thrust = lesser(vessel_drag(&vessel, params->vessel_idle_speed_mps), full_thrust / 2),
        .astern_share = params->vessel_astern_thrust,
        .dead_band = params->vessel_dead_band,
        .lag_s = params->vessel_engine_time_s,
        .shift_s = params->vessel_idle_speed_mps > 0 ? params->vessel_shift_time_s : 0,
    };
    engine_shape_curve(&vessel.engine, params->vessel_thrust_exponent);
    vessel.blade = params->vessel_blade_effect * vessel.propulsion->usual_blade *
                   vessel_drag(&vessel, cruise_mps);
    fit_full_turn(&vessel, radius_m);
    vessel.helm_play = params->vessel_helm_play;
    vessel.helm_offset = params->vessel_helm_offset;
    vessel.limits = limits_find(&vessel, params);
    return vessel;
}
