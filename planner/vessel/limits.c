#include "planner/vessel/limits.h"

/* The controller eases into a turn, which makes it wider than the hull's tightest, and wider still
 * if the boat is slow to answer. */
#define STEERED_RADII 1.25
#define STEERED_REACTIONS 2.3
#define PLANNED_TURN_SHARE 0.7 /* of safety.turn_mps2: the rest is for corrections */

#define STEERAGE_SHARE 0.3 /* of the cruising speed */

/* As shares of the time in which the drag at cruise, if it lasted, would stop the boat. */
#define GATHERING 0.53
#define SLOWING 0.87
#define COASTING_TO_REST 1.47

#define LEAST_BRAKING_THROTTLE 0.3
#define BACKING_SHARE 0.5 /* of the speed that the same throttle would give ahead */
#define STOP_MARGIN 1.2
#define STOP_STEP_S 0.25
#define LONGEST_STOP_S 120.0

/* The distance of a crash stop from cruise, over that speed. The drive rests in neutral first, and
 * a gearbox stays there until the boat is slow enough. */
static double crash_stop_s(const struct vessel *vessel, const struct params *params)
{
    struct vessel_motion motion = vessel_under_way(vessel, vessel->cruise_mps);
    const double reverse_mps =
        engine_has_gearbox(&vessel->engine) ? params->throttle_reverse_below_mps : INFINITY;
    double throttle = vessel_throttle_for(vessel, vessel->cruise_mps);
    double rested_s = 0;
    double run_m = vessel->cruise_mps * vessel->delay_s;
    for (int step = 0; step < LONGEST_STOP_S / STOP_STEP_S && motion.surge_mps > 0; step++) {
        const bool reverses =
            rested_s >= params->throttle_dwell_s && motion.surge_mps < reverse_mps;
        throttle = slew(throttle, reverses ? -params->throttle_astern : 0,
                        STOP_STEP_S / params->throttle_slew_s);
        rested_s += throttle <= 0 ? STOP_STEP_S : 0;
        vessel_predict(vessel, &motion, (struct drive_command){true, throttle, 0},
                       (struct vessel_disturbance){0}, STOP_STEP_S);
        run_m += motion.surge_mps * STOP_STEP_S;
    }
    return run_m / vessel->cruise_mps;
}

struct vessel_limits limits_find(const struct vessel *vessel, const struct params *params)
{
    const double surge_s =
        vessel->cruise_mps / (vessel->acceleration_mps2 * vessel_drag(vessel, vessel->cruise_mps));
    /* The steering acts while it moves, so half of its travel counts. */
    const double reaction_s = vessel->yaw_s + params->vessel_helm_time_s / 2;
    struct vessel_limits limits = {
        .reaction_s = reaction_s,
        .tightest_m = params->vessel_turning_radius_m,
        .radius_m = greater(STEERED_RADII * params->vessel_turning_radius_m,
                            STEERED_REACTIONS * reaction_s * vessel->cruise_mps),
        .turn_mps2 = PLANNED_TURN_SHARE * params->safety_turn_mps2,
        .fastest_mps = params->vessel_max_speed_mps,
        .least_mps = greater(STEERAGE_SHARE * vessel->cruise_mps, params->vessel_idle_speed_mps),
        .gathering_s = GATHERING * surge_s,
        .slowing_s = SLOWING * surge_s,
        .reversing_s =
            params->throttle_dwell_s + params->throttle_slew_s / 4 + vessel->engine.shift_s,
        .sternway_mps = BACKING_SHARE * vessel_speed_for(vessel, params->throttle_astern),
        .brakes = params->throttle_astern >= LEAST_BRAKING_THROTTLE,
    };
    limits.stopping_s = limits.brakes
                            ? greater(limits.slowing_s, STOP_MARGIN * crash_stop_s(vessel, params))
                            : COASTING_TO_REST * surge_s;
    vessel->propulsion->limits(&limits);
    return limits;
}
