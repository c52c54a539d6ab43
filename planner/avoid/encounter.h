/* Meetings between two vessels: closest approach, and the steering rules (COLREGs 13 to 18). */
#pragma once

#include "planner/avoid/situation.h"

struct approach {
    double time_s;
    double distance_m;
};

/* Closest approach of a vessel at `offset` from us that keeps its `motion` relative to us.
 * time_s is 0 when it is already opening or has no relative motion. */
struct approach encounter_closest_approach(struct vec2 offset, struct vec2 motion);

/* How long until it first comes within `radius_m`: 0 if it is within it, INFINITY if never. */
double encounter_time_to_range_s(struct vec2 offset, struct vec2 motion, double radius_m);

/* The soonest that it could come within its passing distance, whatever course we took at up to
 * `speed_mps`. A lower bound, for ranking vessels by danger. */
double encounter_soonest_s(const struct target *target, struct vec2 own_position, double speed_mps);

/* A young track's velocity is little more than a guess, and the track may be only clutter. */
static inline bool encounter_can_judge(const struct target *target)
{
    return target->established || target->velocity_error_mps < 0.5;
}

bool encounter_is_making_way(const struct target *target);

/* Known to be at rest, which a young track is not. */
static inline bool encounter_lies_still(const struct target *target)
{
    return target->fixed;
}

/* What the rules make of the geometry, given that there is a risk of collision. */
enum encounter encounter_classify(const struct target *target, struct vec2 own_position,
                                  double own_course_rad);

/* What is remembered of an encounter, so that our own manoeuvre cannot change its kind. */
struct encounter_memory {
    enum encounter kind;
    struct vec2 velocity; /* the other vessel's, when it was classified */
    bool before_route;    /* it was classified while there was no route to judge it along */
    bool came_up;         /* on it from astern, and we are not yet past and clear */
};

/* Opens an encounter when a risk of collision arises on the course that guidance wants. Holds it
 * until the other vessel is past and clear or, unless one is overtaking, has made a large
 * alteration. */
enum encounter encounter_follow(struct encounter_memory *memory, const struct target *target,
                                const struct situation *situation);

/* We are to keep out of its way, early and plainly (rule 16). */
static inline bool encounter_is_ours_to_avoid(enum encounter kind)
{
    return kind == ENCOUNTER_HEAD_ON || kind == ENCOUNTER_GIVE_WAY ||
           kind == ENCOUNTER_OVERTAKING || kind == ENCOUNTER_KEEP_CLEAR;
}

/* We are to keep course and speed while there is still time for it to act (rule 17). */
static inline bool encounter_is_theirs_to_avoid(enum encounter kind)
{
    return kind == ENCOUNTER_STAND_ON || kind == ENCOUNTER_OVERTAKEN;
}

/* It is to pass down our port side: red to red (rule 14), or with us astern of it (rule 15). */
static inline bool encounter_passes_to_port(enum encounter kind)
{
    return kind == ENCOUNTER_HEAD_ON || kind == ENCOUNTER_GIVE_WAY;
}

/* Rules 14, 15 and 17(c). */
static inline bool encounter_forbids_port_turn(enum encounter kind)
{
    return encounter_passes_to_port(kind) || kind == ENCOUNTER_STAND_ON;
}

/* "head-on", "give-way"... */
const char *encounter_name(enum encounter kind);
