/* How the boat makes good a manoeuvre, within the limits of the vessel model. */
#pragma once

#include "planner/avoid/situation.h"

/* The delay before a hard turn, when the helm has `shift` to travel: 1 from amidships, and 2 from
 * hard over the other way. It acts while it moves, hence the square. */
static inline double handling_shifting_s(const struct vessel *vessel, double shift)
{
    return vessel->limits.reaction_s + (square(shift) - 1) / (2 * vessel->helm_per_s);
}

/* The heading, and the speed through the water, that make good a manoeuvre across the current. */
static inline struct manoeuvre
handling_through_water(const struct vessel *vessel, struct manoeuvre manoeuvre, struct vec2 current)
{
    const double most_crab = 0.8;
    const double least_share = 0.2;
    const double least_mps = least_share * lesser(vessel->cruise_mps, 2 * manoeuvre.speed_mps);
    const struct vec2 direction = vec2_polar(manoeuvre.course_rad, 1);
    const double across_mps = vec2_dot(current, vec2_starboard(direction));
    const double along_mps = greater(manoeuvre.speed_mps - vec2_dot(current, direction), least_mps);
    const double speed_mps = sqrt(square(along_mps) + square(across_mps));
    const double crab = speed_mps > 0 ? clamp(across_mps / speed_mps, -most_crab, most_crab) : 0;
    return (struct manoeuvre){manoeuvre.course_rad - asin(crab), speed_mps};
}

/* The speed at which the boat backs, as a negative number; 0 if the drive cannot reverse. It is
 * enough to stem the current, if the drive allows. */
static inline double handling_sternway_mps(const struct vessel *vessel, struct vec2 current)
{
    return -lesser(greater(0.25 * vessel->cruise_mps, 2 * vec2_length(current)),
                   vessel->limits.sternway_mps);
}

/* Whether the boat has so little way on that it could start to back. */
static inline bool handling_can_back(const struct vessel *vessel, double speed_mps)
{
    return vessel->limits.sternway_mps > 0 && speed_mps < 0.3 * vessel->cruise_mps;
}

/* The water that must be left ahead when the boat has stopped. With a weak reverse gear or none,
 * the only sure way out is to turn. */
static inline double handling_room_ahead_m(const struct vessel *vessel)
{
    return vessel->limits.brakes ? 0 : vessel->limits.tightest_m;
}

/* The time constant with which the speed follows an order to slow down or stop. */
static inline double handling_slowing_s(const struct vessel *vessel, bool stopping)
{
    return stopping ? vessel->limits.stopping_s : vessel->limits.slowing_s;
}
