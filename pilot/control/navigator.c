#include "pilot/control/navigator.h"

#include <string.h>

#include "planner/avoid/encounter.h"
#include "planner/avoid/handling.h"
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

/* Off the route, the boat aims so many times her offset ahead: a slant of about ten degrees. Among
 * traffic she will only have to leave it again, so she makes for the farthest point in sight. */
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
    navigator->short_m = 0;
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

static void adopt(struct navigator *navigator, const struct route *route)
{
    memcpy(&navigator->route, route,
           offsetof(struct route, points) + route->point_count * sizeof route->points[0]);
    for (size_t index = 1; index < route->point_count; index++) {
        navigator->along_m[index] = navigator->along_m[index - 1] +
                                    vec2_distance(route->points[index - 1], route->points[index]);
    }
    navigator->segment = 0;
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

/* The point of the route at a distance from its start, which is not behind the present segment. */
static struct vec2 point_at(const struct navigator *navigator, double along_m)
{
    const struct route *route = &navigator->route;
    for (size_t index = navigator->segment + 1; index < route->point_count; index++) {
        const double length_m = navigator->along_m[index] - navigator->along_m[index - 1];
        if (along_m < navigator->along_m[index] && length_m > 0) {
            const struct vec2 back = vec2_sub(route->points[index - 1], route->points[index]);
            return vec2_along(route->points[index], back,
                              (navigator->along_m[index] - along_m) / length_m);
        }
    }
    return route->points[route->point_count - 1];
}

/* Moves on to the nearest segment, and returns the distance along the route. It looks only a little
 * way ahead: the far side of a headland may be nearer, and is not progress. */
static double locate(struct navigator *navigator, struct vec2 position, double *cross_track_m)
{
    const struct vec2 *points = navigator->route.points;
    const size_t first = navigator->segment;
    double least_m = INFINITY;
    for (size_t index = first; index + 1 < navigator->route.point_count; index++) {
        if (navigator->along_m[index] - navigator->along_m[first + 1] > 2 * least_m) {
            break;
        }
        const double distance_m = vec2_segment_distance(position, points[index], points[index + 1]);
        if (distance_m <= least_m) {
            least_m = distance_m;
            navigator->segment = index;
        }
    }
    const size_t at = navigator->segment;
    const struct vec2 edge = vec2_sub(points[at + 1], points[at]);
    *cross_track_m =
        vec2_cross(vec2_sub(position, points[at]), edge) / greater(vec2_length(edge), 1e-6);
    return navigator->along_m[at] +
           vec2_length(edge) * vec2_segment_fraction(position, points[at], points[at + 1]);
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
    const bool winding = navigator->route.point_count > 2;
    const bool astray =
        offset_m > situation->params->safety_clearance_m * (seen ? ASTRAY_SEEN : ASTRAY_UNSEEN) &&
        (winding || !seen);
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

static void follow(struct navigator *navigator, const struct situation *situation,
                   bool in_encounter, struct guidance *guidance)
{
    const struct params *params = situation->params;
    const struct vec2 position = situation->own.position;
    const double along_m = locate(navigator, position, &guidance->cross_track_m);
    const double left_m = navigator->along_m[navigator->route.point_count - 1] - along_m;
    const double offset_m = vec2_distance(position, point_at(navigator, along_m));
    const double shortest_m = lesser(params->guidance_lookahead_m, params->vessel_turning_radius_m);

    /* The farthest point in sight, within what the offset calls for. */
    const double slope = in_encounter ? ENCOUNTER_SLOPE : REJOIN_SLOPE;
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
    const double slowing_m = 2 * ordered_mps * handling_slowing_s(params, false);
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
        guidance.wanted.speed_mps = speed_mps;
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
