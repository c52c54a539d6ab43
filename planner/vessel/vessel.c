#include "planner/vessel/vessel.h"

/* The water that a hull drags along makes it heavier sideways than ahead. */
#define SURGE_TO_SWAY_MASS 0.6

#define HUMP_WIDTH 0.33 /* of its speed */
#define SMALL_TURN_RAD 0.2
#define SPEED_SEARCH_STEPS 64
#define COASTING_STEPS 12

static double smooth_drag(const struct vessel *vessel, double speed_mps)
{
    const double ratio = speed_mps / vessel->cruise_mps;
    return ratio * (1 + vessel->quadratic_drag * (fabs(ratio) - 1));
}

static double hump_shape(const struct vessel *vessel, double speed_mps)
{
    const double share = speed_mps / vessel->hump_mps;
    return share > 0 ? lesser(share / HUMP_WIDTH, 1) * exp(-square((share - 1) / HUMP_WIDTH)) : 0;
}

double vessel_drag(const struct vessel *vessel, double speed_mps)
{
    return smooth_drag(vessel, speed_mps) +
           (vessel->hump_drag > 0 ? vessel->hump_drag * hump_shape(vessel, speed_mps) : 0);
}

double vessel_drag_slope(const struct vessel *vessel, double speed_mps)
{
    return (1 + vessel->quadratic_drag * (2 * fabs(speed_mps) / vessel->cruise_mps - 1)) /
           vessel->cruise_mps;
}

double vessel_coasting_mps(const struct vessel *vessel, double end_mps, double distance_m)
{
    double speed_mps = greater(end_mps, 1e-3);
    for (int step = 0; step < COASTING_STEPS && distance_m > 0; step++) {
        speed_mps += vessel->acceleration_mps2 * vessel_drag(vessel, speed_mps) / speed_mps *
                     distance_m / COASTING_STEPS;
    }
    return speed_mps;
}

double vessel_throttle_for(const struct vessel *vessel, double speed_mps)
{
    return engine_throttle(&vessel->engine, vessel_drag(vessel, speed_mps));
}

double vessel_speed_for(const struct vessel *vessel, double throttle)
{
    const double thrust = engine_thrust(&vessel->engine, throttle);
    double step_mps = copysign(vessel->cruise_mps / 4, thrust);
    double speed_mps = 0;
    for (int step = 0; step < SPEED_SEARCH_STEPS && fabs(step_mps) > 1e-3; step++) {
        if (fabs(vessel_drag(vessel, speed_mps + step_mps)) <= fabs(thrust)) {
            speed_mps += step_mps;
        } else {
            step_mps /= 2;
        }
    }
    return speed_mps;
}

static double sway_flow(const struct vessel *vessel, double surge_mps)
{
    const double resting = vessel->propulsion->resting_sway_drag;
    return resting + (1 - resting) * fabs(surge_mps) / vessel->cruise_mps;
}

double vessel_steady_sway_mps(const struct vessel *vessel, double surge_mps, double yaw_radps)
{
    return -SURGE_TO_SWAY_MASS * surge_mps * yaw_radps * vessel->slip_s /
           sway_flow(vessel, surge_mps);
}

double vessel_turning_mps2(const struct vessel_motion *motion)
{
    return motion->sway_mps * motion->yaw_radps / SURGE_TO_SWAY_MASS;
}

struct vec2 vessel_leeway(const struct vessel *vessel, struct vec2 wind, struct vec2 ahead,
                          double surge_mps)
{
    const struct vec2 abeam = vec2_starboard(ahead);
    return vec2_scale(abeam, vec2_dot(wind, abeam) * vessel->windage * sway_flow(vessel, 0) /
                                 sway_flow(vessel, surge_mps));
}

double vessel_sway_turn_radps2(const struct vessel *vessel, const struct vessel_motion *motion)
{
    return vessel->full_turn_radps / vessel->yaw_s * motion->surge_mps * motion->sway_mps /
           (vessel->full_turn_mps * vessel->full_sway_mps);
}

/* In the full turn, this less the sway's share is 1 / yaw_s, whatever the stability. */
double vessel_yaw_damping(const struct vessel *vessel, double surge_mps, double yaw_radps)
{
    const double linear =
        VESSEL_RESTING_YAW_DRAG + greater(vessel->stability - VESSEL_RESTING_YAW_DRAG, 0) *
                                      fabs(surge_mps) / vessel->full_turn_mps;
    return (linear + (1 - vessel->stability) * fabs(yaw_radps) / vessel->full_turn_radps) /
           vessel->yaw_s;
}

double vessel_firm_yaw_damping(const struct vessel *vessel, double surge_mps)
{
    return greater(vessel_yaw_damping(vessel, surge_mps, vessel->full_turn_radps),
                   0.5 / vessel->yaw_s);
}

/* The change in a step of something that would change at `rate`, and settles at `settling` a
 * second. It is the trapezoid rule for short steps, and never overshoots in long ones. */
static double settle(double rate, double settling, double step_s)
{
    const double steps = settling * step_s;
    return rate * step_s / greater(1 + steps / 2, steps);
}

/* A turn only trades speed ahead for sway. In a step that turns far, the plain rate would make
 * speed out of nothing, and the prediction would run away. */
static double turning_in_step_mps2(const struct vessel_motion *motion, double step_s)
{
    const double rate_mps2 = vessel_turning_mps2(motion);
    if (fabs(motion->yaw_radps) * step_s < SMALL_TURN_RAD) {
        return rate_mps2;
    }
    const double to_rest_mps2 = -motion->surge_mps / step_s;
    return clamp(rate_mps2, lesser(to_rest_mps2, 0), greater(to_rest_mps2, 0));
}

static double blade_drag_slope(const struct vessel *vessel, double helm, double speed_mps)
{
    return 2 * VESSEL_HARD_OVER_DRAG * vessel->blade * speed_mps *
           square((helm + vessel->helm_offset) / vessel->cruise_mps);
}

struct vessel_push vessel_predict(const struct vessel *vessel, struct vessel_motion *motion,
                                  struct drive_command command,
                                  struct vessel_disturbance disturbance, double step_s)
{
    const struct vessel_push push = vessel->propulsion->predict(vessel, motion, command, step_s);
    const double surge = motion->surge_mps;
    const double sway = motion->sway_mps;
    const double yaw = motion->yaw_radps;

    /* Each drag is stiffest at the speed that the push would lead to. */
    const double surge_mps2 =
        vessel->acceleration_mps2 * (push.ahead - vessel_drag(vessel, surge)) +
        turning_in_step_mps2(motion, step_s) + disturbance.surge_mps2;
    const double reach_mps = greater(fabs(surge), fabs(surge + surge_mps2 * step_s / 2));
    const double slope =
        vessel_drag_slope(vessel, reach_mps) + blade_drag_slope(vessel, motion->helm, reach_mps);
    motion->surge_mps += settle(surge_mps2, vessel->acceleration_mps2 * slope, step_s);

    const double sway_settling = sway_flow(vessel, surge) / vessel->slip_s;
    const double most_sway_mps = greater(fabs(surge), vessel->cruise_mps);
    const double steady_mps =
        clamp(vessel_steady_sway_mps(vessel, surge, yaw), -most_sway_mps, most_sway_mps);
    motion->sway_mps += settle((steady_mps - sway) * sway_settling, sway_settling, step_s);

    const double turn_radps2 = push.turn_radps2 + disturbance.yaw_radps2 +
                               vessel->sway_turn * vessel_sway_turn_radps2(vessel, motion);
    const double reach_radps = lesser(fabs(turn_radps2) * step_s, vessel->full_turn_radps);
    motion->yaw_radps +=
        settle(turn_radps2 - vessel_yaw_damping(vessel, surge, yaw) * yaw,
               vessel_yaw_damping(vessel, surge, 2 * fabs(yaw) + reach_radps), step_s);
    return push;
}

struct vessel_push vessel_steady_push(const struct vessel *vessel, struct vessel_motion *motion,
                                      struct drive_command command)
{
    const double long_s = 1e6;
    return vessel->propulsion->predict(vessel, motion, command, long_s);
}

struct vessel_motion vessel_under_way(const struct vessel *vessel, double speed_mps)
{
    struct vessel_motion motion = {.surge_mps = speed_mps};
    vessel_steady_push(vessel, &motion,
                       (struct drive_command){true, vessel_throttle_for(vessel, speed_mps), 0});
    return motion;
}
