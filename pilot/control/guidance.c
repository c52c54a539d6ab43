#include "pilot/control/guidance.h"

#include "pilot/control/route_trajectory.h"
#include "planner/avoid/encounter.h"

#define WAIT_UNDER_WAY_S 3.0

/* Off the route, the boat aims so many times her offset ahead: a slant of about ten degrees, or a
 * steep one with no vessel near. Among traffic she will only have to leave it again, so she makes
 * for the farthest point in sight. */
#define ALONE_SLOPE 1.0
#define REJOIN_SLOPE 6.0
#define ENCOUNTER_SLOPE 30.0
#define AIM_AHEAD_S 130.0
#define SIGHT_SHRINK 0.7
#define STEERING_ERROR_SHARE 0.125 /* of the look-ahead: an offset within it is only steering */
#define SLOWEST_MPS 0.1

static struct vec2 point_at(const struct navigator *navigator, double along_m)
{
    return route_line_point(&navigator->line,
                            lesser(along_m, route_line_length_m(&navigator->line)));
}

static bool in_sight(const struct situation *situation, struct vec2 point)
{
    const struct vec2 offset = vec2_sub(point, situation->own.position);
    const double length_m = greater(vec2_length(offset), 1e-3);
    const double margin_m =
        situation->params->safety_clearance_m * (1 + NAVIGATOR_ROOMY_CLEARANCE) / 2;
    return waters_run_m(&situation->waters, situation->own.position,
                        vec2_scale(offset, 1 / length_m), margin_m, length_m) >= length_m;
}

/* Runs parallel to the route until the other vessel is past, which she cannot mistake for a turn
 * back towards her. */
static void hold_out(const struct situation *situation, struct vec2 offset, double share,
                     struct guidance *guidance)
{
    const struct vec2 position = situation->own.position;
    const struct vec2 sighted =
        vec2_add(position, vec2_polar(guidance->wanted.course_rad, guidance->clear_m));
    const struct vec2 abreast = vec2_along(sighted, offset, share);
    if (in_sight(situation, abreast)) {
        guidance->wanted.course_rad = vec2_bearing_rad(vec2_sub(abreast, position));
        guidance->aim = vec2_along(guidance->aim, offset, share);
    }
}

static bool is_alone(const struct situation *situation)
{
    for (size_t index = 0; index < situation->target_count; index++) {
        if (encounter_soonest_s(&situation->targets[index], situation->own.position,
                                situation->guidance.top_speed_mps) < AIM_AHEAD_S) {
            return false;
        }
    }
    return true;
}

static struct route_sailing sailing_at(const struct navigator *navigator,
                                       const struct situation *situation, double speed_mps)
{
    return (struct route_sailing){situation->vessel,
                                  situation->params,
                                  &navigator->line,
                                  speed_mps,
                                  navigator->arrival.speed_mps,
                                  navigator->arrival.short_m};
}

static void follow(struct navigator *navigator, const struct situation *situation,
                   bool in_encounter, struct guidance *guidance)
{
    const struct params *params = situation->params;
    const struct vec2 position = situation->own.position;
    const double along_m = navigator->place.along_m;
    const double left_m = route_line_length_m(&navigator->line) - along_m;
    const double offset_m = vec2_distance(position, point_at(navigator, along_m));
    const double shortest_m =
        lesser(params->guidance_lookahead_m, situation->vessel->limits.tightest_m);

    /* The farthest point in sight, within what the offset calls for. */
    const bool alone = is_alone(situation);
    const double slope = in_encounter ? ENCOUNTER_SLOPE : alone ? ALONE_SLOPE : REJOIN_SLOPE;
    const double beyond_steering_m =
        greater(offset_m - params->guidance_lookahead_m * STEERING_ERROR_SHARE, 0);
    double ahead_m = lesser(params->guidance_lookahead_m + slope * beyond_steering_m, left_m);
    bool seen = in_sight(situation, point_at(navigator, along_m + ahead_m));
    while (!seen && ahead_m > shortest_m) {
        ahead_m = greater(ahead_m * SIGHT_SHRINK, shortest_m);
        seen = in_sight(situation, point_at(navigator, along_m + ahead_m));
    }
    if (!seen) {
        ahead_m = shortest_m + offset_m;
    }
    const struct vec2 sight = vec2_sub(point_at(navigator, along_m + ahead_m), position);
    guidance->wanted.course_rad = vec2_bearing_rad(sight);
    guidance->clear_m = vec2_length(sight);
    guidance->aim =
        point_at(navigator, along_m + greater(ahead_m, AIM_AHEAD_S * navigator->speed_mps));
    guidance->remaining_m = vec2_length(sight) + greater(left_m - ahead_m, 0);
    if (in_encounter && !situation->crowded && beyond_steering_m > 0 && left_m > 3 * offset_m) {
        hold_out(situation, vec2_sub(position, point_at(navigator, along_m)),
                 beyond_steering_m / offset_m, guidance);
    }
    navigator->on_line = left_m > offset_m && (beyond_steering_m == 0 || (alone && seen));
    navigator->passed_goal |= left_m < 1e-6;
    navigator_reconsider(navigator, situation, seen, offset_m);
}

struct guidance guidance_make(struct navigator *navigator, const struct situation *situation,
                              bool in_encounter)
{
    const struct params *params = situation->params;
    const struct own_state *own = &situation->own;
    const bool has_goal =
        navigator->state == NAVIGATOR_WAITING || navigator->state == NAVIGATOR_FOLLOWING;
    const double ordered_mps = has_goal ? navigator->speed_mps : params->vessel_cruise_speed_mps;
    const double slowing_m = 2 * ordered_mps * situation->vessel->limits.slowing_s;
    const double speed_mps = lesser(
        ordered_mps,
        greater(waters_speed_limit_mps(&situation->waters, own->position, slowing_m), SLOWEST_MPS));
    struct guidance guidance = {
        .wanted = {own->heading_rad, 0},
        .aim = has_goal ? navigator->goal : own->position,
        .goal = has_goal ? navigator->goal : own->position,
        .top_speed_mps = speed_mps,
    };
    guidance.remaining_m = vec2_distance(guidance.goal, own->position);
    if (navigator->state == NAVIGATOR_FOLLOWING) {
        const struct route_sailing sailing = sailing_at(navigator, situation, speed_mps);
        navigator->place = route_line_locate(&navigator->line, own->position);
        guidance.cross_track_m = navigator->place.offset_m;
        /* Far off the route, the way that is left is longer than what is left of the route. */
        const double ahead_m = greater(guidance.remaining_m, route_line_length_m(&navigator->line) -
                                                                 navigator->place.along_m);
        guidance.wanted.speed_mps = navigator->line_mps =
            route_trajectory_speed_mps(&sailing, route_line_length_m(&navigator->line) - ahead_m);
        follow(navigator, situation, in_encounter, &guidance);
    } else if (navigator->state == NAVIGATOR_WAITING) {
        /* The answer normally comes within a second, so she keeps her way meanwhile. */
        const double waited_s = situation->time_s - navigator->asked_s;
        guidance.wanted = situation->previous;
        guidance.wanted.speed_mps =
            waited_s < WAIT_UNDER_WAY_S ? lesser(situation->previous.speed_mps, speed_mps) : 0;
        navigator_wait(navigator, situation->time_s);
    }
    return guidance;
}

void guidance_trajectory(const struct navigator *navigator, const struct situation *situation,
                         struct manoeuvre manoeuvre, struct trajectory *trajectory)
{
    const struct guidance *guidance = &situation->guidance;
    const bool as_wanted =
        fabs(angle_wrap(manoeuvre.course_rad - guidance->wanted.course_rad)) < 1e-9 &&
        manoeuvre.speed_mps > 0 && manoeuvre.speed_mps <= guidance->wanted.speed_mps;
    if (as_wanted && navigator->state == NAVIGATOR_WAITING && navigator->corner_radius_m > 0) {
        return;
    }
    if (as_wanted && navigator->state == NAVIGATOR_FOLLOWING && navigator->on_line) {
        const bool slowed = manoeuvre.speed_mps < navigator->line_mps;
        const struct route_sailing sailing = sailing_at(
            navigator, situation, slowed ? manoeuvre.speed_mps : guidance->top_speed_mps);
        route_trajectory_make(&sailing, situation->own.position, navigator->place,
                              situation->time_s, trajectory);
        return;
    }
    *trajectory = (struct trajectory){
        .count = 1,
        .points = {{situation->time_s, manoeuvre.course_rad, manoeuvre.speed_mps,
                    situation->own.position}},
    };
}
