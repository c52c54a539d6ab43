#include "planner/avoid/encounter.h"

/* Rule 13(b): more than 22.5 degrees abaft the beam. */
#define ABAFT_RAD (112.5 * DEGREE_RAD)
/* Rule 14(c) says to assume a head-on meeting when in doubt, so this is wider than her lights. */
#define AHEAD_RAD (12 * DEGREE_RAD)
#define MAKING_WAY_MPS 0.4

/* A risk of collision is a predicted miss under so many passing distances, this soon. */
#define RISK_PASSING_DISTANCES 1.6
#define RISK_TIME_S 420.0
#define CLEAR_PASSING_DISTANCES 6.0

struct approach encounter_closest_approach(struct vec2 offset, struct vec2 motion)
{
    const double speed_squared = vec2_dot(motion, motion);
    const double time_s =
        speed_squared > 1e-12 ? greater(-vec2_dot(offset, motion) / speed_squared, 0) : 0;
    return (struct approach){time_s, vec2_length(vec2_along(offset, motion, time_s))};
}

double encounter_time_to_range_s(struct vec2 offset, struct vec2 motion, double radius_m)
{
    const double outside = vec2_dot(offset, offset) - square(radius_m);
    if (outside <= 0) {
        return 0;
    }
    const double closing = -vec2_dot(offset, motion);
    const double discriminant = square(closing) - vec2_dot(motion, motion) * outside;
    return closing > 0 && discriminant >= 0 ? outside / (closing + sqrt(discriminant)) : INFINITY;
}

double encounter_soonest_s(const struct target *target, struct vec2 own_position, double speed_mps)
{
    const struct vec2 offset = vec2_sub(target->position, own_position);
    const double range_m = greater(vec2_length(offset), 1e-3);
    const double closing_mps = speed_mps - vec2_dot(offset, target->velocity) / range_m;
    return (range_m - target->passing_m) / greater(closing_mps, 0.5);
}

bool encounter_is_making_way(const struct target *target)
{
    return vec2_length(target->velocity) > MAKING_WAY_MPS + target->velocity_error_mps;
}

enum encounter encounter_classify(const struct target *target, struct vec2 own_position,
                                  double own_course_rad)
{
    if (!encounter_is_making_way(target)) {
        return ENCOUNTER_STATIONARY;
    }
    const double sight_rad = vec2_bearing_rad(vec2_sub(target->position, own_position));
    const double her_bearing_rad = angle_wrap(sight_rad - own_course_rad);
    const double our_bearing_rad =
        angle_wrap(sight_rad + M_PI - vec2_bearing_rad(target->velocity));
    if (fabs(our_bearing_rad) > ABAFT_RAD) {
        return ENCOUNTER_OVERTAKING;
    }
    if (fabs(her_bearing_rad) > ABAFT_RAD) {
        return ENCOUNTER_OVERTAKEN;
    }
    /* Each on the same side of the other, as in green to green, is no crossing either. */
    if (greater(fabs(her_bearing_rad), fabs(our_bearing_rad)) < AHEAD_RAD ||
        (her_bearing_rad * our_bearing_rad > 0 && fabs(her_bearing_rad) < 2 * AHEAD_RAD)) {
        return ENCOUNTER_HEAD_ON;
    }
    return our_bearing_rad < her_bearing_rad ? ENCOUNTER_GIVE_WAY : ENCOUNTER_STAND_ON;
}

static bool has_altered(const struct encounter_memory *memory, const struct target *target)
{
    const double change_mps = vec2_distance(target->velocity, memory->her_velocity);
    return change_mps > MAKING_WAY_MPS + 0.6 * vec2_length(memory->her_velocity);
}

static bool is_risk(struct approach approach, const struct target *target)
{
    const double doubt_m = lesser(target->velocity_error_mps * approach.time_s, target->passing_m);
    return approach.time_s > 0 && approach.time_s < RISK_TIME_S &&
           approach.distance_m < RISK_PASSING_DISTANCES * target->passing_m + doubt_m;
}

static bool is_clear(struct approach approach, const struct target *target)
{
    return approach.distance_m >
           target->passing_m * (approach.time_s > 0 ? CLEAR_PASSING_DISTANCES : 1);
}

enum encounter encounter_follow(struct encounter_memory *memory, const struct target *target,
                                const struct situation *situation)
{
    /* The risk that matters is the one on the course that we mean to keep. */
    const struct manoeuvre *wanted = &situation->guidance.wanted;
    const struct vec2 offset = vec2_sub(target->position, situation->own.position);
    const struct approach intended = encounter_closest_approach(
        offset, vec2_sub(target->velocity, vec2_polar(wanted->course_rad, wanted->speed_mps)));

    if (memory->kind != ENCOUNTER_NONE) {
        const struct approach actual =
            encounter_closest_approach(offset, vec2_sub(target->velocity, situation->own.velocity));
        if (has_altered(memory, target) ||
            (is_clear(intended, target) && is_clear(actual, target))) {
            memory->kind = ENCOUNTER_NONE;
        }
    }
    if (memory->kind == ENCOUNTER_NONE && encounter_can_judge(target) &&
        is_risk(intended, target)) {
        memory->kind = encounter_classify(target, situation->own.position, wanted->course_rad);
        memory->her_velocity = target->velocity;
    }
    return memory->kind;
}

const char *encounter_name(enum encounter kind)
{
    static const char *const names[] = {
        [ENCOUNTER_NONE] = "none",
        [ENCOUNTER_HEAD_ON] = "head-on",
        [ENCOUNTER_GIVE_WAY] = "give-way",
        [ENCOUNTER_STAND_ON] = "stand-on",
        [ENCOUNTER_OVERTAKING] = "overtaking",
        [ENCOUNTER_OVERTAKEN] = "overtaken",
        [ENCOUNTER_STATIONARY] = "stationary",
        [ENCOUNTER_KEEP_CLEAR] = "keep-clear",
    };
    return names[kind];
}
