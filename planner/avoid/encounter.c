#include "planner/avoid/encounter.h"

/* Rule 13(b): more than 22.5 degrees abaft the beam. */
#define ABAFT_RAD (112.5 * DEGREE_RAD)
/* Rule 14(c) says to assume a head-on meeting when in doubt, so this is wider than the lights. */
#define AHEAD_RAD (12 * DEGREE_RAD)
#define MAKING_WAY_MPS 0.25 /* beyond the error of its speed */
#define ALTERED_SHARE 0.6   /* of its velocity: a turn of 35 degrees */

/* A risk of collision is a predicted miss under so many passing distances, this soon. */
#define RISK_PASSING_DISTANCES 1.6
#define RISK_TIME_S 420.0
#define FAR_PASSING_DISTANCES 6.0

/* A vessel follows a channel if it keeps within about 35 degrees of the route, between two banks.
 */
#define FOLLOWING_COSINE 0.82
#define WIDEST_CHANNEL_M 400.0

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

/* Rule 13(b), for a point at `offset` from a vessel that goes along `course`. */
static bool is_astern(struct vec2 offset, struct vec2 course)
{
    return vec2_dot(offset, course) < cos(ABAFT_RAD) * vec2_length(offset) * vec2_length(course);
}

/* Its bow has crossed our course, and it draws away to starboard. The way round it is then astern
 * of it, to port, which the rules for a vessel that crosses from port would forbid. */
static bool has_crossed(const struct target *target, struct vec2 offset, struct vec2 course)
{
    const struct vec2 starboard = vec2_starboard(course);
    const struct vec2 bow = vec2_along(offset, vec2_unit(target->velocity), target->length_m / 2);
    return vec2_dot(bow, starboard) > 0 && vec2_dot(target->velocity, starboard) > 0;
}

enum encounter encounter_classify(const struct target *target, struct vec2 own_position,
                                  double own_course_rad)
{
    if (!encounter_is_making_way(target)) {
        return ENCOUNTER_STATIONARY;
    }
    const struct vec2 offset = vec2_sub(target->position, own_position);
    const struct vec2 back = vec2_scale(offset, -1);
    const struct vec2 course = vec2_polar(own_course_rad, 1);
    if (is_astern(back, target->velocity)) {
        return ENCOUNTER_OVERTAKING;
    }
    if (is_astern(offset, course)) {
        return ENCOUNTER_OVERTAKEN;
    }
    const double its_bearing_rad = vec2_angle_rad(course, offset);
    const double our_bearing_rad = vec2_angle_rad(target->velocity, back);
    /* Each on the same side of the other, as in green to green, is no crossing either. */
    const double ahead_rad = its_bearing_rad * our_bearing_rad > 0 ? 2 * AHEAD_RAD : AHEAD_RAD;
    if (greater(fabs(its_bearing_rad), fabs(our_bearing_rad)) < ahead_rad) {
        return ENCOUNTER_HEAD_ON;
    }
    if (our_bearing_rad < its_bearing_rad) {
        return ENCOUNTER_GIVE_WAY;
    }
    return has_crossed(target, offset, course) ? ENCOUNTER_KEEP_CLEAR : ENCOUNTER_STAND_ON;
}

/* How the two vessels stand. */
struct encounter_view {
    const struct target *target;
    struct vec2 offset;
    double range_m;
    struct vec2 course;       /* ours as we mean to keep it, a unit vector */
    struct approach intended; /* on that course */
    struct approach actual;
};

static bool is_risk(const struct encounter_view *view)
{
    const struct approach approach = view->intended;
    const double passing_m = view->target->passing_m;
    const double doubt_m = lesser(view->target->velocity_error_mps * approach.time_s, passing_m);
    return approach.time_s > 0 && approach.time_s < RISK_TIME_S &&
           approach.distance_m < RISK_PASSING_DISTANCES * passing_m + doubt_m;
}

static bool is_far(const struct encounter_view *view, double distance_m)
{
    return distance_m > FAR_PASSING_DISTANCES * view->target->passing_m;
}

static bool is_opening(const struct encounter_view *view)
{
    return view->intended.time_s == 0 && view->actual.time_s == 0;
}

/* All of its hull is abaft our beam. */
static bool is_behind(const struct encounter_view *view)
{
    return vec2_dot(view->offset, view->course) < -view->target->length_m / 2;
}

static bool is_past_and_clear(const struct encounter_view *view, enum encounter kind)
{
    const struct target *target = view->target;
    if (is_far(view, lesser(view->intended.distance_m, view->actual.distance_m))) {
        return true;
    }
    const bool clear = is_opening(view) && view->range_m > target->passing_m;
    switch (kind) {
    case ENCOUNTER_OVERTAKING:
        return is_behind(view) && view->range_m > target->passing_m;
    case ENCOUNTER_OVERTAKEN:
        return clear && vec2_dot(view->offset, target->velocity) > 0;
    case ENCOUNTER_HEAD_ON:
        return clear || is_behind(view);
    default:
        return clear || (is_opening(view) && is_behind(view));
    }
}

/* The kind no longer fits what the other vessel does. Neither vessel can end an overtaking by
 * turning (rule 13(d)), but one that has got ahead of us and slows down is ours to avoid. */
static bool is_outdated(const struct encounter_memory *memory, const struct encounter_view *view)
{
    const struct target *target = view->target;
    if (target->fixed || memory->kind == ENCOUNTER_STATIONARY) {
        return memory->kind != ENCOUNTER_STATIONARY || encounter_is_making_way(target);
    }
    if (memory->kind == ENCOUNTER_OVERTAKEN) {
        return is_astern(vec2_scale(view->offset, -1), target->velocity) &&
               view->intended.time_s > 0;
    }
    return memory->kind != ENCOUNTER_OVERTAKING &&
           vec2_distance(target->velocity, memory->velocity) >
               MAKING_WAY_MPS + ALTERED_SHARE * vec2_length(memory->velocity);
}

/* We are the overtaking vessel from when we come up astern, even if we mean to pass wide. */
static void note_coming_up(struct encounter_memory *memory, const struct encounter_view *view)
{
    const struct target *target = view->target;
    if (target->fixed || is_far(view, view->range_m) ||
        is_past_and_clear(view, ENCOUNTER_OVERTAKING)) {
        memory->came_up = false;
    } else if (!memory->came_up) {
        memory->came_up = view->intended.time_s > 0 && encounter_is_making_way(target) &&
                          is_astern(vec2_scale(view->offset, -1), target->velocity);
    }
}

/* Rule 9: two vessels that follow one channel meet or overtake, however its bends make them cross.
 * ENCOUNTER_NONE if the other vessel does not follow the boat's route through narrow water. */
static enum encounter classify_in_channel(const struct target *target,
                                          const struct situation *situation)
{
    const struct guidance *guidance = &situation->guidance;
    if (!guidance->line || !situation->confined || !encounter_is_making_way(target)) {
        return ENCOUNTER_NONE;
    }
    const struct route_line_place place = route_line_nearest(guidance->line, target->position);
    const struct vec2 along =
        vec2_polar(route_line_course_rad(guidance->line, place.along_m, target->length_m), 1);
    const double cosine = vec2_dot(vec2_unit(target->velocity), along);
    if (fabs(cosine) < FOLLOWING_COSINE) {
        return ENCOUNTER_NONE;
    }
    const struct waters banks = {.chart = situation->waters.chart};
    const struct vec2 abeam = vec2_starboard(along);
    const double starboard_m = waters_run_m(&banks, target->position, abeam, 0, WIDEST_CHANNEL_M);
    const double port_m =
        waters_run_m(&banks, target->position, vec2_scale(abeam, -1), 0, WIDEST_CHANNEL_M);
    if (starboard_m + port_m >= WIDEST_CHANNEL_M || place.offset_m > port_m ||
        -place.offset_m > starboard_m) {
        return ENCOUNTER_NONE;
    }
    const bool ahead = place.along_m > guidance->place.along_m;
    if (cosine < 0) {
        return ahead ? ENCOUNTER_HEAD_ON : ENCOUNTER_NONE;
    }
    return ahead ? ENCOUNTER_OVERTAKING : ENCOUNTER_OVERTAKEN;
}

static enum encounter classify(const struct target *target, const struct situation *situation)
{
    const enum encounter kind = classify_in_channel(target, situation);
    return kind != ENCOUNTER_NONE ? kind
                                  : encounter_classify(target, situation->own.position,
                                                       situation->guidance.wanted.course_rad);
}

/* Rule 18. It yields to rule 13, and in the other encounters the duty is ours already. */
static enum encounter by_privilege(enum encounter kind, const struct target *target)
{
    const bool privileged = target->kind == TARGET_SAILING || target->kind == TARGET_FISHING ||
                            target->kind == TARGET_HAMPERED;
    return privileged && kind == ENCOUNTER_STAND_ON ? ENCOUNTER_KEEP_CLEAR : kind;
}

enum encounter encounter_follow(struct encounter_memory *memory, const struct target *target,
                                const struct situation *situation)
{
    const struct manoeuvre *wanted = &situation->guidance.wanted;
    struct encounter_view view = {
        .target = target,
        .offset = vec2_sub(target->position, situation->own.position),
        .course = vec2_polar(wanted->course_rad, 1),
    };
    view.range_m = vec2_length(view.offset);
    view.intended = encounter_closest_approach(
        view.offset, vec2_along(target->velocity, view.course, -wanted->speed_mps));
    view.actual = encounter_closest_approach(view.offset,
                                             vec2_sub(target->velocity, situation->own.velocity));

    if (memory->kind != ENCOUNTER_NONE &&
        (is_past_and_clear(&view, memory->kind) || is_outdated(memory, &view))) {
        memory->kind = ENCOUNTER_NONE;
    }
    if (encounter_can_judge(target)) {
        note_coming_up(memory, &view);
        if (memory->kind == ENCOUNTER_NONE && is_risk(&view)) {
            memory->kind = memory->came_up ? ENCOUNTER_OVERTAKING : classify(target, situation);
            memory->velocity = target->velocity;
            memory->before_route = !situation->guidance.line && !memory->came_up;
        }
        if (memory->kind != ENCOUNTER_NONE && memory->before_route && situation->guidance.line) {
            const enum encounter kind = classify_in_channel(target, situation);
            memory->kind = kind == ENCOUNTER_NONE ? memory->kind : kind;
            memory->before_route = false;
        }
    }
    return by_privilege(memory->kind, target);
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
