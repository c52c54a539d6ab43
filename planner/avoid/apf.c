#include "planner/avoid/avoider.h"

#include "planner/avoid/encounter.h"

#define VESSEL_FIELD_PASSING_DISTANCES 2.2
#define VESSEL_PATIENCE_S 70.0
#define VESSEL_STRENGTH 3.0
#define LAND_FIELD_CLEARANCES 1.3
#define SLOWEST_SHARE 0.3

/* A vessel repels from where it will be at the closest approach, not from where it is: the field
 * of a position alone has no sideways push against one dead ahead, and chases a crossing one. */
static struct vec2 vessel_force(const struct situation *situation, const struct target *target)
{
    const struct manoeuvre *wanted = &situation->guidance.wanted;
    const struct vec2 offset = vec2_sub(target->position, situation->own.position);
    const struct vec2 motion =
        vec2_sub(target->velocity, vec2_polar(wanted->course_rad, wanted->speed_mps));
    const struct approach approach = encounter_closest_approach(offset, motion);
    const double depth =
        1 - approach.distance_m / (VESSEL_FIELD_PASSING_DISTANCES * target->passing_m);
    if (depth <= 0) {
        return (struct vec2){0, 0};
    }
    struct vec2 nearest = vec2_along(offset, motion, approach.time_s);
    const bool ruled = encounter_forbids_port_turn(target->encounter);
    if (approach.time_s > 0 && (ruled || approach.distance_m < 1)) {
        nearest = vec2_polar(wanted->course_rad - M_PI / 2, 1);
    }
    const double urgency = 1 / (1 + square(square(approach.time_s / VESSEL_PATIENCE_S)));
    return vec2_scale(nearest, -VESSEL_STRENGTH * square(depth) * urgency /
                                   greater(vec2_length(nearest), 1e-3));
}

/* Up the slope of the clearance, at the place that the boat is about to reach. */
static struct vec2 land_force(const struct situation *situation)
{
    const struct waters *waters = &situation->waters;
    const double field_m = LAND_FIELD_CLEARANCES * situation->params->safety_clearance_m;
    const struct vec2 ahead = vec2_along(situation->own.position, situation->own.velocity,
                                         situation->vessel->limits.slowing_s);
    const double clearance_m = waters_clearance_m(waters, ahead, field_m);
    if (clearance_m >= field_m) {
        return (struct vec2){0, 0};
    }
    const struct vec2 slope = {
        waters_clearance_m(waters, vec2_add(ahead, (struct vec2){1, 0}), field_m + 1) - clearance_m,
        waters_clearance_m(waters, vec2_add(ahead, (struct vec2){0, 1}), field_m + 1) - clearance_m,
    };
    return vec2_scale(slope, 2 * (1 - clearance_m / field_m));
}

struct manoeuvre apf_propose(const struct situation *situation)
{
    const struct manoeuvre *wanted = &situation->guidance.wanted;
    struct vec2 repulsion = land_force(situation);
    for (size_t index = 0; index < situation->target_count; index++) {
        repulsion = vec2_add(repulsion, vessel_force(situation, &situation->targets[index]));
    }
    const struct vec2 attraction = vec2_polar(wanted->course_rad, 1);
    const struct vec2 force =
        vec2_along(attraction, repulsion, situation->params->avoid_repulsion_weight);
    return (struct manoeuvre){
        .course_rad = vec2_bearing_rad(force),
        .speed_mps = wanted->speed_mps * clamp(vec2_length(force), SLOWEST_SHARE, 1),
    };
}
