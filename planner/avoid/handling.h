/* How the pilot believes that the hull handles, from the vessel.* parameters. Drag is linear plus
 * quadratic, the two being equal at cruising speed, and an outboard steers only by its thrust. */
#pragma once

#include "planner/avoid/situation.h"

#define HANDLING_LEAST_STEERAGE 0.2 /* of the cruising speed */

/* Drag at a speed, and equally the thrust that holds that speed; 1 at cruise. */
static inline double handling_force(const struct params *params, double speed_mps)
{
    const double ratio = speed_mps / params->vessel_cruise_speed_mps;
    return ratio * (fabs(ratio) + 1) / 2;
}

static inline double handling_thrust(const struct params *params, double throttle)
{
    const double astern_efficiency = 0.6;
    return handling_force(params, throttle * params->vessel_max_speed_mps) *
           (throttle < 0 ? astern_efficiency : 1);
}

static inline double handling_acceleration_mps2(const struct params *params, double speed_mps,
                                                double throttle)
{
    const double slope_at_cruise = 1.5 / params->vessel_cruise_speed_mps;
    return (handling_thrust(params, throttle) - handling_force(params, speed_mps)) /
           (slope_at_cruise * params->vessel_surge_time_s);
}

/* How fast a small change of speed dies away, each second. */
static inline double handling_surge_damping(const struct params *params, double speed_mps)
{
    return (2 * fabs(speed_mps) / params->vessel_cruise_speed_mps + 1) /
           (3 * params->vessel_surge_time_s);
}

/* The turn rate r obeys dr/dt = power * helm - damping * r. */
static inline double handling_helm_power(const struct params *params, double throttle)
{
    return handling_thrust(params, throttle) * params->vessel_cruise_speed_mps /
           (params->vessel_turning_radius_m * params->vessel_yaw_time_s);
}

static inline double handling_yaw_damping(const struct params *params, double speed_mps)
{
    return (fabs(speed_mps) / params->vessel_cruise_speed_mps + 1) /
           (2 * params->vessel_yaw_time_s);
}

/* The delay before a hard turn, when the helm has `shift` to travel: 1 from amidships, and 2 from
 * hard over the other way. It acts while it moves, hence the square. */
static inline double handling_shifting_s(const struct params *params, double shift)
{
    return params->vessel_yaw_time_s + square(shift) * params->vessel_helm_time_s / 2;
}

/* From an order to turn until the turn is under way. */
static inline double handling_reaction_s(const struct params *params)
{
    return handling_shifting_s(params, 1);
}

/* The steering eases into a new course, which makes a turn wider than the hull's tightest, and the
 * more so if she is slow to answer. */
static inline double handling_steered_radius_m(const struct params *params)
{
    return greater(1.25 * params->vessel_turning_radius_m,
                   2.3 * handling_reaction_s(params) * params->vessel_cruise_speed_mps);
}

/* The heading, and the speed through the water, that make good a manoeuvre across the current. */
static inline struct manoeuvre
handling_through_water(const struct params *params, struct manoeuvre manoeuvre, struct vec2 current)
{
    const double most_crab = 0.8;
    const double least_mps =
        HANDLING_LEAST_STEERAGE * lesser(params->vessel_cruise_speed_mps, 2 * manoeuvre.speed_mps);
    const struct vec2 direction = vec2_polar(manoeuvre.course_rad, 1);
    const double across_mps = vec2_dot(current, vec2_starboard(direction));
    const double along_mps = greater(manoeuvre.speed_mps - vec2_dot(current, direction), least_mps);
    const double speed_mps = sqrt(square(along_mps) + square(across_mps));
    const double crab = speed_mps > 0 ? clamp(across_mps / speed_mps, -most_crab, most_crab) : 0;
    return (struct manoeuvre){manoeuvre.course_rad - asin(crab), speed_mps};
}

/* The speed at which she backs, as a negative number; 0 if the drive cannot reverse. It is enough
 * to stem the current, if the drive allows. */
static inline double handling_sternway_mps(const struct params *params, struct vec2 current)
{
    return -lesser(greater(0.25 * params->vessel_cruise_speed_mps, 2 * vec2_length(current)),
                   params->throttle_astern * params->vessel_max_speed_mps / 2);
}

/* Whether she has so little way on that she could start to back. */
static inline bool handling_can_back(const struct params *params, double speed_mps)
{
    return params->throttle_astern > 0 && speed_mps < 0.3 * params->vessel_cruise_speed_mps;
}

static inline bool handling_can_brake(const struct params *params)
{
    return params->throttle_astern >= 0.3;
}

/* The water that must be left ahead of her when she has stopped. With a weak reverse gear or none,
 * the only sure way out is to turn. */
static inline double handling_room_ahead_m(const struct params *params)
{
    return handling_can_brake(params) ? 0 : params->vessel_turning_radius_m;
}

/* The time constants with which speed follows an order to go faster, and to slow down or stop. */
static inline double handling_gathering_s(const struct params *params)
{
    return 0.8 * params->vessel_surge_time_s;
}

static inline double handling_slowing_s(const struct params *params, bool stopping)
{
    return params->vessel_surge_time_s * (stopping && !handling_can_brake(params) ? 2.2 : 1.3);
}
