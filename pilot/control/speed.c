#include "pilot/control/speed.h"

/* An error of speed is closed in this many of the drive's own lags, or this share of the time that
 * the hull takes to gather way. Less would not hold a planing boat on the far side of its hump. */
#define CLOSING_LAGS 2.0
#define CLOSING_SHARE 0.3
#define SLOW_LEISURE 2.0 /* at rest it may take this much longer, which rests the throttle */

/* Below the idle speed the boat goes in and out of gear, within this share of the speed wanted. */
#define PULSE_SHARE 0.07
#define NEUTRAL_IDLE_SHARE 0.3
#define SHORTEST_PULSE_S 4.0

#define LEAST_THRUST 1e-3  /* is still a gear, and so a helm that may ask for more */
#define STOPPED_SHARE 0.12 /* of the cruising speed */

double speed_thrust(const struct foresight *boat, double speed_mps, double acceleration_mps2)
{
    const struct vessel *vessel = boat->vessel;
    const double surge_mps = boat->motion.surge_mps;
    const double leisure = 1 + SLOW_LEISURE * greater(1 - fabs(speed_mps) / vessel->cruise_mps, 0);
    const double closing_s =
        leisure * greater(CLOSING_LAGS * (vessel->engine.lag_s + vessel->delay_s),
                          CLOSING_SHARE * vessel->limits.gathering_s);
    const double turning_mps2 = vessel_turning_mps2(&boat->motion);
    /* Drag that rises with the speed helps, and is left to; where it falls, it is cancelled. */
    const double now = vessel_drag(vessel, surge_mps);
    const double then = vessel_drag(vessel, speed_mps);
    return ((then - now) * (speed_mps - surge_mps) > 0 ? then : now) - boat->shove +
           (acceleration_mps2 + (speed_mps - surge_mps) / closing_s - turning_mps2) /
               vessel->acceleration_mps2;
}

static bool wants_neutral(const struct speed_control *control, const struct foresight *boat,
                          double speed_mps, double thrust)
{
    const double idle_thrust = boat->vessel->engine.idle_thrust;
    const double surge_mps = boat->motion.surge_mps;
    return control->in_neutral ? thrust < idle_thrust && surge_mps > (1 - PULSE_SHARE) * speed_mps
                               : thrust < NEUTRAL_IDLE_SHARE * idle_thrust &&
                                     surge_mps > (1 + PULSE_SHARE) * speed_mps;
}

double speed_ahead(struct speed_control *control, const struct foresight *boat, double speed_mps,
                   double acceleration_mps2, bool must_steer, double step_s)
{
    const struct engine *engine = &boat->vessel->engine;
    /* At the idle speed it is better to run a little fast than to fall out of gear. */
    const double aim_mps =
        clamp(boat->vessel->idle_mps * (1 + PULSE_SHARE), speed_mps, speed_mps * (1 + PULSE_SHARE));
    const double thrust = speed_thrust(boat, aim_mps, acceleration_mps2);
    control->braking = 0;
    if (!engine_has_gearbox(engine)) {
        return greater(thrust, LEAST_THRUST);
    }
    const bool neutral = !must_steer && wants_neutral(control, boat, aim_mps, thrust);
    control->shifted_s += step_s;
    if (neutral != control->in_neutral && (must_steer || control->shifted_s > SHORTEST_PULSE_S)) {
        control->in_neutral = neutral;
        control->shifted_s = 0;
    }
    /* The throttle comes near to neutral only when the steady speed needs that. */
    const double least = lesser(engine_thrust(engine, engine_sure_throttle(engine)),
                                vessel_drag(boat->vessel, aim_mps) - boat->shove);
    return control->in_neutral ? 0 : greater(thrust, greater(least, LEAST_THRUST));
}

double speed_astern(const struct foresight *boat, double speed_mps)
{
    const struct engine *engine = &boat->vessel->engine;
    const double least = engine_has_gearbox(engine)
                             ? engine_thrust(engine, -engine_sure_throttle(engine))
                             : -LEAST_THRUST;
    return lesser(speed_thrust(boat, speed_mps, 0), least);
}

double speed_stop(struct speed_control *control, const struct foresight *boat)
{
    const struct vessel *vessel = boat->vessel;
    const double thrust = vessel_thrust(&boat->motion);
    /* The thrust that is there now goes on acting while it dies away. */
    const double left_mps =
        boat->motion.surge_mps + thrust * vessel->acceleration_mps2 * vessel->engine.lag_s;
    const double way = left_mps / (STOPPED_SHARE * vessel->cruise_mps);
    /* Once begun, braking goes on to a lower speed, so that the drive does not hunt. */
    if (way > (control->braking < 0 ? 1 : 2)) {
        control->braking = -1;
    } else {
        control->braking = way < (control->braking > 0 ? -0.5 : -1.5);
    }
    control->in_neutral = false;
    return control->braking < 0 ? -vessel->engine.full_thrust
                                : control->braking * vessel_drag(vessel, vessel->cruise_mps / 2);
}
