#include "pilot/control/navigator.h"

#include "planner/avoid/encounter.h"
#include "planner/route/router.h"

/* Routes keep more than the clearance, to leave room for steering in a seaway, unless that closes a
 * channel and costs a detour of more than this share of the way and these clearances. */
#define ROOMY_CLEARANCE 1.4
#define DETOUR_SHARE 0.1
#define DETOUR_CLEARANCES 10.0
#define ANCHORAGE_PASSING_DISTANCES 20.0
#define WAIT_UNDER_WAY_S 3.0
#define ANSWER_PATIENCE_S 30.0
#define REPLAN_INTERVAL_S 5.0
#define UNDER_WAY_SHARE 0.3 /* of the ordered speed: a new route then begins along her course */

/* How many clearances off the route she is astray, with it in sight and without. */
#define ASTRAY_SEEN 1.5
#define ASTRAY_UNSEEN 0.5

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

/* An avoider cannot see its way round a whole anchorage, so routes keep out of a circle about each
 * vessel that lies still. They use the room that the mission's fences leave. */
static void fence_off_anchorage(struct navigator *navigator, const struct situation *situation)
{
    struct route_request *request = &navigator->request;
    struct fences *fences = &request->fences;
    fences->count = navigator->fence_count;
    size_t vertex = 0;
    for (size_t index = 0; index < fences->count; index++) {
        const size_t end = fences->items[index].first_vertex + fences->items[index].vertex_count;
        vertex = end > vertex ? end : vertex;
    }
    for (size_t index = 0; navigator->in_anchorage && index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const double range_m = vec2_distance(target->position, request->from);
        const bool in_the_way =
            lesser(range_m, vec2_distance(target->position, request->to)) > target->passing_m &&
            range_m < ANCHORAGE_PASSING_DISTANCES * target->passing_m;
        if (encounter_lies_still(target) && in_the_way && fences->count < MISSION_MAX_FENCES &&
            vertex < MISSION_MAX_FENCE_VERTICES) {
            const double radius_m = greater(target->passing_m - navigator->clearance_m / 2, 1);
            fences->items[fences->count++] = (struct mission_fence){false, vertex, 1, radius_m};
            fences->vertices[vertex++] = target->position;
        }
    }
}

static void ask(struct navigator *navigator, const struct situation *situation, struct vec2 from)
{
    const struct own_state *own = &situation->own;
    struct route_request *request = &navigator->request;
    request->id++;
    request->seed = random_bits(&navigator->random);
    request->from = from;
    request->to = navigator->goal;
    const bool replanning = navigator->state == NAVIGATOR_FOLLOWING &&
                            own->speed_mps > UNDER_WAY_SHARE * navigator->speed_mps;
    request->heading_rad = replanning ? vec2_bearing_rad(own->velocity) : NAN;
    request->params = *situation->params;
    navigator->clearance_m = situation->params->safety_clearance_m;
    request->params.safety_clearance_m *= navigator->narrow ? 1 : ROOMY_CLEARANCE;
    fence_off_anchorage(navigator, situation);
    navigator->request_unsent = navigator->request_open = true;
    navigator->asked_s = situation->time_s;
}

void navigator_start(struct navigator *navigator, const struct situation *situation,
                     const struct fences *fences, struct vec2 from, struct vec2 goal,
                     double speed_mps)
{
    navigator->state = NAVIGATOR_WAITING;
    navigator->narrow = navigator->may_fall_short = navigator->request.nearest = false;
    navigator->short_m = navigator->corner_radius_m = 0;
    navigator->passed_goal = false;
    navigator->arrival = (struct arrival){INFINITY, 0};
    navigator->origin = from;
    navigator->goal = goal;
    navigator->speed_mps = lesser(speed_mps, situation->params->vessel_max_speed_mps);
    navigator->request.fences = *fences;
    navigator->fence_count = fences->count;
    navigator->in_anchorage = false;
    ask(navigator, situation, from);
}

void navigator_stop(struct navigator *navigator)
{
    navigator->state = NAVIGATOR_IDLE;
    navigator->request_unsent = navigator->request_open = false;
}

const struct route_request *navigator_request(struct navigator *navigator)
{
    const bool unsent = navigator->request_unsent;
    navigator->request_unsent = false;
    return unsent ? &navigator->request : NULL;
}

void navigator_round_corner(struct navigator *navigator, double radius_m)
{
    navigator->corner_radius_m = radius_m;
}

static void adopt(struct navigator *navigator, const struct route *route)
{
    if (navigator->corner_radius_m > 0) {
        route_line_extend(&navigator->line, route, navigator->place.along_m,
                          navigator->corner_radius_m);
    } else {
        route_line_adopt(&navigator->line, route);
    }
    navigator->corner_radius_m = 0;
    navigator->winding = route->point_count > 2;
    navigator->state = NAVIGATOR_FOLLOWING;
}

static bool is_detour(const struct navigator *navigator, double length_m, double shorter_m)
{
    return length_m > shorter_m * (1 + DETOUR_SHARE) + DETOUR_CLEARANCES * navigator->clearance_m;
}

bool navigator_take_route(struct navigator *navigator, const struct route *route, double time_s)
{
    struct route_request *request = &navigator->request;
    if (!navigator->request_open || route->id != request->id) {
        return false;
    }
    const bool waiting = navigator->state == NAVIGATOR_WAITING;
    const bool roomy = request->params.safety_clearance_m > navigator->clearance_m;
    const bool second_opinion = !roomy && !navigator->narrow;
    const double length_m = route->result == ROUTE_FOUND ? route_length_m(route) : INFINITY;
    const bool adopted = isfinite(length_m) &&
                         (!second_opinion || is_detour(navigator, navigator->roomy_m, length_m));
    if (adopted) {
        adopt(navigator, route);
        navigator->narrow = !roomy;
    }
    if (adopted && request->nearest) { /* replans are to the end of this route */
        navigator->goal = route->points[route->point_count - 1];
        navigator->short_m = vec2_distance(navigator->goal, request->to);
        request->nearest = false;
    }
    navigator->asked_s = time_s;
    navigator->request_open =
        roomy && is_detour(navigator, length_m, vec2_distance(request->from, request->to));
    if (navigator->request_open) {
        navigator->roomy_m = length_m;
        navigator->request_unsent = true;
        request->id++;
        request->params.safety_clearance_m = navigator->clearance_m;
    } else if (waiting && !adopted && navigator->may_fall_short && !request->nearest) {
        navigator->request_unsent = navigator->request_open = request->nearest = true;
        request->id++;
    } else if (waiting && !adopted) { /* whereas a failed replan leaves the old route standing */
        navigator->state = NAVIGATOR_NO_ROUTE;
        navigator->failure = route_result_text(route->result);
    }
    return adopted && vec2_equal(request->from, navigator->origin);
}

static struct vec2 point_at(const struct navigator *navigator, double along_m)
{
    return route_line_point(&navigator->line,
                            lesser(along_m, route_line_length_m(&navigator->line)));
}

static bool in_sight(const struct situation *situation, struct vec2 point)
{
    const struct vec2 offset = vec2_sub(point, situation->own.position);
    const double length_m = greater(vec2_length(offset), 1e-3);
    const double margin_m = situation->params->safety_clearance_m * (1 + ROOMY_CLEARANCE) / 2;
    return waters_run_m(&situation->waters, situation->own.position,
                        vec2_scale(offset, 1 / length_m), margin_m, length_m) >= length_m;
}

/* A route that goes round things has no virtue but its length, so when the boat is well off it a
 * new one is better. A straight one is the line that the operator drew, and she rejoins it. */
static void reconsider(struct navigator *navigator, const struct situation *situation, bool seen,
                       double offset_m)
{
    const double since_s = situation->time_s - navigator->asked_s;
    const bool astray =
        offset_m > situation->params->safety_clearance_m * (seen ? ASTRAY_SEEN : ASTRAY_UNSEEN) &&
        (navigator->winding || !seen);
    int still_count = 0;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        still_count += target->encounter == ENCOUNTER_STATIONARY;
    }
    const bool among_anchored = still_count > 1 && since_s > ANSWER_PATIENCE_S;
    navigator->in_anchorage |= among_anchored;
    if (among_anchored ||
        (astray && since_s > (navigator->request_open ? ANSWER_PATIENCE_S : REPLAN_INTERVAL_S))) {
        ask(navigator, situation, situation->own.position);
    }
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
    reconsider(navigator, situation, seen, offset_m);
}

struct guidance navigator_guide(struct navigator *navigator, const struct situation *situation,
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
        if (waited_s > 2 * ANSWER_PATIENCE_S) {
            navigator->state = NAVIGATOR_NO_ROUTE;
            navigator->failure = "the planner does not answer";
        }
    }
    return guidance;
}

void navigator_trajectory(const struct navigator *navigator, const struct situation *situation,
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
