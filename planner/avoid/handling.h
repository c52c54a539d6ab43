/* How the boat makes good a course and speed across a current. */
#pragma once

#include "planner/avoid/situation.h"

/* The velocity through the water for a unit direction and a speed over the ground. The boat keeps
 * some way on in that direction, and does not lie right across it. */
static inline struct vec2 handling_water_velocity(const struct vessel *vessel,
                                                  struct vec2 direction, double speed_mps,
                                                  struct vec2 current)
{
    const double least_share = 0.2;
    const double least_mps = least_share * lesser(vessel->cruise_mps, 2 * speed_mps);
    const double along_mps = greater(speed_mps - vec2_dot(current, direction), least_mps);
    const struct vec2 abeam = vec2_starboard(direction);
    const double across_mps = -vec2_dot(current, abeam);
    /* Holding the track comes first, if the boat cannot make good the speed too. */
    const double spare = square(vessel->limits.fastest_mps) - square(across_mps);
    const double made_mps =
        square(along_mps) > spare ? sqrt(greater(spare, square(least_mps))) : along_mps;
    return vec2_along(vec2_scale(direction, made_mps), abeam, across_mps);
}

/* The same as a heading and a speed. */
static inline struct manoeuvre
handling_through_water(const struct vessel *vessel, struct manoeuvre manoeuvre, struct vec2 current)
{
    if (manoeuvre.speed_mps <= 0) {
        return manoeuvre;
    }
    const struct vec2 water = handling_water_velocity(vessel, vec2_polar(manoeuvre.course_rad, 1),
                                                      manoeuvre.speed_mps, current);
    return (struct manoeuvre){vec2_bearing_rad(water), vec2_length(water)};
}

/* The speed at which the boat backs, as a negative number; 0 if the drive cannot reverse. */
static inline double handling_sternway_mps(const struct vessel *vessel)
{
    return -lesser(0.25 * vessel->cruise_mps, vessel->limits.sternway_mps);
}
