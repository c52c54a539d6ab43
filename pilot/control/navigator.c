#include "pilot/control/navigator.h"

#include "planner/avoid/encounter.h"
#include "planner/route/router.h"

/* Routes keep more than the clearance, to leave room for steering in a seaway, unless that closes a
 * channel and costs a detour of more than this share of the way and these clearances. */
#define DETOUR_SHARE 0.1
#define DETOUR_CLEARANCES 10.0
#define ANCHORAGE_PASSING_DISTANCES 20.0
#define ANSWER_PATIENCE_S 30.0
#define REPLAN_INTERVAL_S 5.0
#define UNDER_WAY_SHARE 0.3 /* of the ordered speed: a new route then begins along her course */

/* How many clearances off the route she is astray, with it in sight and without. */
#define ASTRAY_SEEN 1.5
#define ASTRAY_UNSEEN 0.5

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
    request->params.safety_clearance_m *= navigator->narrow ? 1 : NAVIGATOR_ROOMY_CLEARANCE;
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

/* A route that goes round things has no virtue but its length, so when the boat is well off it a
 * new one is better. A straight one is the line that the operator drew, and she rejoins it. */
void navigator_reconsider(struct navigator *navigator, const struct situation *situation, bool seen,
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

void navigator_wait(struct navigator *navigator, double time_s)
{
    if (time_s - navigator->asked_s > 2 * ANSWER_PATIENCE_S) {
        navigator->state = NAVIGATOR_NO_ROUTE;
        navigator->failure = "the planner does not answer";
    }
}
