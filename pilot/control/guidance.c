#include "pilot/control/guidance.h"

#include "pilot/control/follower.h"
#include "planner/avoid/pace.h"

#define WAIT_UNDER_WAY_S 3.0
#define REJOIN_SLOPE 3.0 /* off the route, the boat looks so many times its offset ahead */

#define SIGHT_SHRINK 0.7
#define SLOWEST_MPS 0.1
#define HASTE_SHARE 1.4 /* of the cruising speed */

/* Rule 6: among moored vessels the boat goes no faster than it can stop short of one that gets
 * under way, but need not go slower than this share of its cruise. */
#define MOORINGS_SPEED_SHARE 0.55
#define MOORINGS_STOPS 1.2

static struct vec2 point_at(const struct route_line *line, double along_m)
{
    return route_line_point(line, lesser(along_m, route_line_length_m(line)));
}

static bool in_sight(const struct situation *situation, const struct navigator *navigator,
                     struct vec2 point)
{
    struct waters waters = situation->waters;
    waters.obstacles = &navigator->planned;
    return waters_passable(&waters, situation->own.position, point,
                           situation->params->safety_clearance_m);
}

static double moorings_speed_mps(const struct situation *situation)
{
    const struct vessel *vessel = situation->vessel;
    const struct vec2 here = situation->own.position;
    const struct vec2 soon =
        vec2_along(here, situation->own.velocity, 2 * vessel->limits.slowing_s);
    double gap_m = INFINITY;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        if (target->fixed && target->kind != TARGET_MARK) {
            const struct vec2 bow = vec2_scale(target->ahead, target->length_m / 2);
            const struct vec2 nearest = vec2_along(
                here, vec2_sub(soon, here), vec2_segment_fraction(target->position, here, soon));
            gap_m = lesser(vec2_segment_distance(vec2_sub(nearest, target->position),
                                                 vec2_scale(bow, -1), bow) -
                               target->beam_m / 2,
                           gap_m);
        }
    }
    return greater(gap_m / (MOORINGS_STOPS * vessel->limits.stopping_s),
                   greater(MOORINGS_SPEED_SHARE * vessel->cruise_mps, vessel->limits.least_mps));
}

static void set_speeds(struct situation *situation, double ordered_mps, double most_mps)
{
    const struct vessel *vessel = situation->vessel;
    const double slowing_m = 2 * ordered_mps * vessel->limits.slowing_s;
    const double allowed_mps =
        greater(lesser(most_mps, waters_speed_limit_mps(&situation->waters, situation->own.position,
                                                        slowing_m)),
                SLOWEST_MPS);
    const double haste_mps = lesser(HASTE_SHARE * vessel->cruise_mps, vessel->limits.fastest_mps);
    situation->guidance.top_speed_mps =
        lesser(lesser(ordered_mps, allowed_mps), moorings_speed_mps(situation));
    situation->guidance.fastest_mps = lesser(greater(ordered_mps, haste_mps), allowed_mps);
}

static void follow(struct situation *situation, struct navigator *navigator, bool avoiding)
{
    struct guidance *guidance = &situation->guidance;
    const struct params *params = situation->params;
    const struct vec2 position = situation->own.position;
    const struct route_line *line = guidance->line = &navigator->line;
    guidance->place = navigator->place = route_line_locate(&navigator->line, position);
    guidance->arrival = navigator->arrival;
    const double along_m = guidance->place.along_m;
    const double left_m = route_line_length_m(line) - along_m;
    const double offset_m = vec2_distance(position, point_at(line, along_m));
    const double shortest_m =
        lesser(params->guidance_lookahead_m, situation->vessel->limits.tightest_m);

    /* The farthest point in sight, within what the offset calls for. */
    double ahead_m = lesser(params->guidance_lookahead_m + REJOIN_SLOPE * offset_m, left_m);
    bool seen = in_sight(situation, navigator, point_at(line, along_m + ahead_m));
    while (!seen && ahead_m > shortest_m) {
        ahead_m = greater(ahead_m * SIGHT_SHRINK, shortest_m);
        seen = in_sight(situation, navigator, point_at(line, along_m + ahead_m));
    }
    const struct vec2 sight =
        vec2_sub(point_at(line, along_m + (seen ? ahead_m : shortest_m + offset_m)), position);
    guidance->clear_m = vec2_length(sight);

    guidance->remaining_m = guidance->clear_m + greater(left_m - ahead_m, 0);
    guidance->wanted = (struct manoeuvre){
        vec2_bearing_rad(sight),
        pace_speed_mps(situation, route_line_length_m(line) - greater(left_m, offset_m))};
    if (navigator->state == NAVIGATOR_FOLLOWING) {
        navigator->passed_goal |= left_m < 1e-6;
        navigator_reconsider(navigator, situation, seen, avoiding && seen ? 0 : offset_m);
    }
}

void guidance_update(struct situation *situation, struct navigator *navigator,
                     struct guidance_orders orders)
{
    const struct own_state *own = &situation->own;
    struct guidance *guidance = &situation->guidance;
    const bool waits = navigator->state == NAVIGATOR_WAITING;
    const bool has_goal = waits || navigator->state == NAVIGATOR_FOLLOWING;
    *guidance = (struct guidance){.wanted = {own->heading_rad, 0},

                                  .goal = own->position,
                                  .stops_at_goal = orders.stops_at_goal};
    set_speeds(situation, has_goal ? navigator->speed_mps : situation->vessel->cruise_mps,
               orders.most_mps > 0 ? orders.most_mps : INFINITY);
    guidance->closing_m =
        follower_closing_m(situation->vessel, situation->params, guidance->top_speed_mps);

    /* A route normally comes within a second, so the boat keeps its way meanwhile: along the last
     * one, if the next is to carry on from that. */
    const bool keeps_way = waits && situation->time_s - navigator->asked_s < WAIT_UNDER_WAY_S;
    if (orders.most_mps > 0 && (navigator->state == NAVIGATOR_FOLLOWING ||
                                (keeps_way && navigator->corner_radius_m > 0))) {
        guidance->goal = navigator->goal;
        follow(situation, navigator, orders.avoiding);
    } else if (keeps_way) {
        guidance->wanted =
            (struct manoeuvre){situation->previous.course_rad,
                               lesser(situation->previous.speed_mps, guidance->top_speed_mps)};
    }
    if (waits) {
        guidance->remaining_m = vec2_distance(navigator->goal, own->position);
        guidance->clear_m = 0;
        navigator_wait(navigator, situation->time_s);
    }
}
