#include "pilot/control/drive_limits.h"

static void set(struct drive_limits *limits, double throttle, double step_s)
{
    limits->rested_s = limits->throttle == 0 && throttle == 0 ? limits->rested_s + step_s : 0;
    limits->direction = throttle == 0 ? limits->direction : copysign(1, throttle);
    limits->throttle = throttle;
}

static bool must_rest(const struct drive_limits *limits, const struct params *params,
                      const struct foresight *boat, double throttle)
{
    /* A twin's thrusters reverse whenever it steers, so their mean has nothing to rest for. */
    const bool reverses = !boat->vessel->limits.helm_drives && throttle * limits->direction < 0 &&
                          (limits->throttle != 0 || limits->rested_s < params->throttle_dwell_s);
    const bool harms_gearbox =
        engine_has_gearbox(&boat->vessel->engine) && throttle * limits->throttle <= 0 &&
        -copysign(1, throttle) * boat->motion.surge_mps > params->throttle_reverse_below_mps;
    return reverses || harms_gearbox;
}

static double most_throttle(const struct params *params, const struct foresight *boat)
{
    const struct vessel *vessel = boat->vessel;
    const double thrust = greater(vessel_drag(vessel, boat->motion.surge_mps) - boat->shove, 0) +
                          params->safety_acceleration_mps2 / vessel->acceleration_mps2;
    return thrust < vessel->engine.full_thrust ? engine_throttle(&vessel->engine, thrust) : 1;
}

/* The helm that would hold the hardest turn allowed, and less while the boat turns harder than
 * that, in case the model is wrong. Helm against a turn is limited only by the model. */
static double limited_helm(const struct params *params, const struct foresight *boat, double helm)
{
    const struct vessel *vessel = boat->vessel;
    const struct vessel_motion *motion = &boat->motion;
    const double speed_mps = fabs(motion->surge_mps);
    const double most_radps = params->safety_turn_mps2 / greater(speed_mps, 1e-3);
    const double excess = greater(copysign(1, helm) * motion->yaw_radps / most_radps, 1);
    if (motion->surge_mps <= 0 ||
        (most_radps > vessel->full_turn_radps * speed_mps / vessel->full_turn_mps && excess == 1)) {
        return helm;
    }
    const double side = copysign(1, helm);
    const double damping =
        greater(vessel_yaw_damping(vessel, speed_mps, most_radps), 0.5 / vessel->yaw_s);
    const struct vessel_push hardest = {.ahead = vessel_thrust(motion),
                                        .turn_radps2 =
                                            side * damping * most_radps / pow(excess, 4) -
                                            foresight_disturbance(boat).yaw_radps2};
    const double most = side * vessel->propulsion->allocate(vessel, motion, hardest).steering +
                        vessel->helm_play / 2;
    return side * clamp(most, 0, fabs(helm));
}

struct drive_command drive_limits_apply(struct drive_limits *limits, const struct params *params,
                                        const struct foresight *boat, struct drive_command wanted,
                                        double step_s)
{
    const double throttle = must_rest(limits, params, boat, wanted.throttle)
                                ? 0
                                : lesser(wanted.throttle, most_throttle(params, boat));
    set(limits, slew(limits->throttle, throttle, step_s / params->throttle_slew_s), step_s);
    return (struct drive_command){wanted.enabled, limits->throttle,
                                  limited_helm(params, boat, wanted.steering)};
}

void drive_limits_cut(struct drive_limits *limits, double step_s)
{
    set(limits, 0, step_s);
}
