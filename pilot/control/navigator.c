#include "pilot/control/navigator.h"

#include "planner/route/router.h"

/* Routes keep more than the clearance, to leave room for steering in a seaway, unless that closes a
 * channel and costs a detour of more than this share of the way and these clearances. */
#define DETOUR_SHARE 0.1
#define DETOUR_CLEARANCES 10.0
#define ANSWER_PATIENCE_S 30.0
#define REPLAN_INTERVAL_S 5.0
#define UNDER_WAY_SHARE 0.3 /* of the ordered speed: a new route then begins along the course */

/* How many clearances off the route the boat is astray, with it in sight and without. */
#define ASTRAY_SEEN 1.5
#define ASTRAY_UNSEEN 0.5

#define ROUTER_SPARE_M 0.1 /* a line with this much more than the clearance is left straight */
#define REVIEW_INTERVAL_S 2.0
/* An obstacle that is farther ahead is poorly placed as yet, and may leave before it matters. */
#define REVIEW_AHEAD_S 180.0
#define REVIEW_AHEAD_CLEARANCES 20.0
/* A poorly known one causes no large detour until it is this near, with room left to stop. */
#define NEAR_S 40.0
#define NEAR_CLEARANCES 10.0
/* An obstacle must be gone for this long, since a weak echo comes and goes. */
#define RECEDED_S 15.0
#define REJOIN_OFFSETS                                                                            \
    6.0                    /* of the leg must be left, for a return to its line to be worth while \
                            */
#define SHORTFALL_COST 3.0 /* metres of route that are worth one metre nearer to a covered goal */

static double roomy_clearance_m(const struct navigator *navigator)
{
    return navigator->clearance_m * (navigator->narrow ? 1 : ROUTE_ROOMY_CLEARANCE);
}

/* Whether the line that the operator drew is clear of the land and of these obstacles. */
static bool is_line_open(const struct navigator *navigator, const struct situation *situation,
                         const struct obstacle_list *obstacles)
{
    const struct waters lasting = {.chart = situation->waters.chart,
                                   .fences = &navigator->request.fences};
    return obstacles_clear_of(obstacles, navigator->origin, navigator->destination,
                              navigator->clearance_m + ROUTER_SPARE_M) &&
           waters_passable(&lasting, navigator->origin, navigator->destination,
                           roomy_clearance_m(navigator));
}

/* Neither the doubt nor the room for steering is a reason to leave the operator's line. */
static void give_obstacles(struct navigator *navigator, const struct situation *situation)
{
    struct route_request *request = &navigator->request;
    obstacles_gather(situation, &navigator->leg, OBSTACLES_WITH_DOUBT, &request->obstacles);
    if (!vec2_equal(request->from, navigator->origin) ||
        obstacles_clear_of(&request->obstacles, request->from, request->to,
                           roomy_clearance_m(navigator) + ROUTER_SPARE_M)) {
        return;
    }
    struct obstacle_list hulls;
    obstacles_gather(situation, &navigator->leg, OBSTACLES_BARE, &hulls);
    if (is_line_open(navigator, situation, &hulls)) {
        request->obstacles = hulls;
        request->params.safety_clearance_m = navigator->clearance_m;
    }
}

static void send_request(struct navigator *navigator, double time_s)
{
    navigator->request.id++;
    navigator->request.spare_m =
        navigator->request.params.safety_clearance_m - navigator->clearance_m;
    navigator->request_unsent = navigator->request_open = true;
    navigator->asked_s = time_s;
}

static void ask(struct navigator *navigator, const struct situation *situation, struct vec2 from)
{
    const struct own_state *own = &situation->own;
    struct route_request *request = &navigator->request;
    request->seed = random_bits(&navigator->random);
    request->from = from;
    request->to = navigator->destination;
    const bool replanning = navigator->state == NAVIGATOR_FOLLOWING &&
                            vec2_equal(from, own->position) &&
                            own->speed_mps > UNDER_WAY_SHARE * navigator->speed_mps;
    request->heading_rad = replanning ? vec2_bearing_rad(own->velocity) : NAN;
    request->params = *situation->params;
    navigator->clearance_m = situation->params->safety_clearance_m;
    request->params.safety_clearance_m = roomy_clearance_m(navigator);
    navigator->leg.origin = navigator->origin;
    navigator->leg.destination = navigator->destination;
    navigator->leg.near_m =
        greater(NEAR_S * navigator->speed_mps, NEAR_CLEARANCES * navigator->clearance_m);
    give_obstacles(navigator, situation);
    navigator->considered = request->obstacles;
    obstacles_gather(situation, &navigator->leg, OBSTACLES_CERTAIN, &navigator->certain);
    navigator->attempt = NAVIGATOR_TRY_FIRST;
    navigator->to_beat_m = INFINITY;
    navigator->unreceded_s = situation->time_s;
    send_request(navigator, situation->time_s);
}

void navigator_start(struct navigator *navigator, const struct situation *situation,
                     const struct fences *fences, struct vec2 from, struct vec2 goal,
                     double speed_mps)
{
    navigator->state = NAVIGATOR_WAITING;
    navigator->narrow = navigator->may_fall_short = navigator->request.nearest = false;
    navigator->short_m = navigator->corner_radius_m = 0;
    navigator->passed_goal = navigator->rejoined = false;
    navigator->leg.remembered.count = 0;
    navigator->arrival = (struct arrival){INFINITY, 0};
    navigator->origin = from;
    navigator->destination = navigator->goal = goal;
    navigator->outcome = ROUTE_FOUND;
    navigator->speed_mps = lesser(speed_mps, situation->params->vessel_max_speed_mps);
    navigator->request.fences = *fences;
    ask(navigator, situation, from);
}

void navigator_stop(struct navigator *navigator)
{
    navigator->state = NAVIGATOR_IDLE;
    navigator->outcome = ROUTE_FOUND;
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
    navigator->narrow |= navigator->attempt != NAVIGATOR_TRY_FIRST;
    navigator->hopeful = navigator->attempt == NAVIGATOR_TRY_HOPEFUL;
    navigator->planned = navigator->request.obstacles;
    navigator->outcome = route->result;

    const struct vec2 end = route->points[route->point_count - 1];
    if (navigator->request.nearest && route->result == ROUTE_FOUND) { /* replans are to its end */
        navigator->short_m = vec2_distance(end, navigator->destination);
        navigator->destination = navigator->request.to = end;
        navigator->request.nearest = false;
    }
    const struct vec2 goal = route->result == ROUTE_FOUND ? navigator->destination : end;
    navigator->passed_goal &= vec2_equal(goal, navigator->goal);
    navigator->goal = goal;
}

static bool is_detour(const struct navigator *navigator, double length_m, double shorter_m)
{
    return length_m > shorter_m * (1 + DETOUR_SHARE) + DETOUR_CLEARANCES * navigator->clearance_m;
}

static double cost_m(const struct navigator *navigator, double length_m, struct vec2 end)
{
    return length_m + SHORTFALL_COST * vec2_distance(end, navigator->destination);
}

static double route_cost_m(const struct navigator *navigator, const struct route *route)
{
    return cost_m(navigator, route_length_m(route), route->points[route->point_count - 1]);
}

/* A route that is good enough gives way only to one that is clearly better, or noise would swing
 * the boat from one side of an obstacle to the other. */
static bool is_better(const struct navigator *navigator, const struct route *route)
{
    if (navigator->to_beat_m == INFINITY) {
        return true;
    }
    if (route->result != navigator->outcome) {
        return route->result == ROUTE_FOUND || navigator->outcome == ROUTE_CLOSED;
    }
    const double offered_m = route_cost_m(navigator, route);
    return navigator->attempt != NAVIGATOR_TRY_FIRST
               ? is_detour(navigator, navigator->to_beat_m, offered_m)
               : offered_m + navigator->clearance_m < navigator->to_beat_m;
}

static bool is_direct(const struct navigator *navigator, const struct route *route)
{
    return route_result_has_points(route->result) && route->result != ROUTE_CLOSED &&
           route->point_count >= 2 &&
           !is_detour(navigator, route_length_m(route),
                      vec2_distance(route->points[0], route->points[route->point_count - 1]));
}

/* The try that is to follow this answer, or the present one if the answer is final. */
static enum navigator_try next_try(const struct navigator *navigator, const struct route *route)
{
    const struct route_request *request = &navigator->request;
    const bool direct = is_direct(navigator, route);
    if (request->params.safety_clearance_m > navigator->clearance_m) {
        return direct && route->result == ROUTE_FOUND ? navigator->attempt : NAVIGATOR_TRY_NARROW;
    }
    return !direct && route_result_has_points(route->result) && request->obstacles.count > 0
               ? NAVIGATOR_TRY_HOPEFUL
               : navigator->attempt;
}

static void try_again(struct navigator *navigator, enum navigator_try attempt, double time_s)
{
    navigator->attempt = attempt;
    navigator->request.params.safety_clearance_m = navigator->clearance_m;
    if (attempt == NAVIGATOR_TRY_HOPEFUL) {
        navigator->request.obstacles = navigator->certain;
    }
    send_request(navigator, time_s);
}

bool navigator_take_route(struct navigator *navigator, const struct route *route, double time_s)
{
    struct route_request *request = &navigator->request;
    if (!navigator->request_open || route->id != request->id) {
        return false;
    }
    const enum navigator_try next = next_try(navigator, route);
    const bool final = next == navigator->attempt;
    const bool adopted = route_result_has_points(route->result) && route->point_count >= 2 &&
                         (final || route->result != ROUTE_CLOSED) && is_better(navigator, route);
    if (navigator->attempt == NAVIGATOR_TRY_HOPEFUL && !is_direct(navigator, route)) {
        obstacles_remember(&navigator->leg, &navigator->certain, request->from);
    }
    if (adopted) {
        adopt(navigator, route);
        navigator->to_beat_m = route_cost_m(navigator, route);
    }
    navigator->asked_s = time_s;
    navigator->request_open = false;
    const bool waiting = navigator->state == NAVIGATOR_WAITING;
    if (!final) {
        try_again(navigator, next, time_s);
    } else if (waiting && navigator->may_fall_short && !request->nearest) {
        request->nearest = true;
        send_request(navigator, time_s);
    } else if (waiting) { /* whereas a failed replan leaves the old route standing */
        navigator->state = NAVIGATOR_NO_ROUTE;
        navigator->failure = route_result_text(route->result);
    }
    return adopted && vec2_equal(request->from, navigator->origin);
}

/* A route that goes round things has no virtue but its length, so when the boat is well off it a
 * new one is better. A straight one is the line that the operator drew, and the boat rejoins it. */
static bool is_astray(const struct navigator *navigator, bool seen, double offset_m)
{
    return offset_m > navigator->clearance_m * (seen ? ASTRAY_SEEN : ASTRAY_UNSEEN) &&
           (navigator->winding || !seen);
}

/* Whether an obstacle lies between the boat and a line that it is well off. */
static bool is_cut_off(const struct navigator *navigator, const struct situation *situation,
                       const struct obstacle_list *obstacles, struct vec2 rejoining,
                       double offset_m)
{
    return is_astray(navigator, false, offset_m) &&
           obstacles_hinder(obstacles, situation->own.position, rejoining, navigator->clearance_m);
}

/* Whether an obstacle lies on the route ahead, or between the boat and the route. */
static bool is_obstructed(const struct navigator *navigator, const struct situation *situation,
                          const struct obstacle_list *hulls)
{
    const double offset_m = fabs(navigator->place.offset_m);
    const double clearance_m = navigator->clearance_m;
    const double along_m = navigator->place.along_m;
    const double ahead_m =
        greater(REVIEW_AHEAD_S * navigator->speed_mps, REVIEW_AHEAD_CLEARANCES * clearance_m);
    const struct obstacles_stretch stretch = {&navigator->line, along_m, along_m + ahead_m};
    const struct vec2 rejoining = route_line_point(
        &navigator->line, lesser(along_m + offset_m, route_line_length_m(&navigator->line)));
    return obstacles_block(hulls, &navigator->planned, stretch, clearance_m) ||
           is_cut_off(navigator, situation, hulls, rejoining, offset_m);
}

/* The point of the operator's line that is nearest to the boat. */
static struct vec2 abreast_on_line(const struct navigator *navigator, struct vec2 position)
{
    return vec2_along(navigator->origin, vec2_sub(navigator->destination, navigator->origin),
                      vec2_segment_fraction(position, navigator->origin, navigator->destination));
}

static bool can_reach_line(const struct navigator *navigator, const struct situation *situation,
                           const struct obstacle_list *present)
{
    const struct vec2 position = situation->own.position;
    const struct vec2 abreast = abreast_on_line(navigator, position);
    const struct vec2 rest = vec2_sub(navigator->destination, abreast);
    const double offset_m = vec2_distance(position, abreast);
    const struct vec2 rejoining =
        vec2_along(abreast, rest, lesser(offset_m / greater(vec2_length(rest), 1), 1));
    const struct waters lasting = {.chart = situation->waters.chart,
                                   .fences = &navigator->request.fences};
    return !is_cut_off(navigator, situation, present, rejoining, offset_m) &&
           waters_passable(&lasting, position, rejoining, navigator->clearance_m);
}

/* Whether obstacles alone have taken the boat off the operator's line, and are now behind it. Near
 * the goal, a way back to the line would only be two more turns. */
static bool is_past_obstacles(const struct navigator *navigator, const struct situation *situation,
                              const struct obstacle_list *present, struct vec2 abreast)
{
    static const struct obstacle_list none;
    const double margin_m = roomy_clearance_m(navigator) + ROUTER_SPARE_M;
    return !navigator->rejoined && navigator->outcome == ROUTE_FOUND &&
           vec2_distance(abreast, navigator->destination) >
               REJOIN_OFFSETS * vec2_distance(abreast, situation->own.position) &&
           obstacles_clear_of(present, abreast, navigator->destination, margin_m) &&
           !obstacles_clear_of(present, navigator->origin, abreast, margin_m) &&
           is_line_open(navigator, situation, &none) &&
           can_reach_line(navigator, situation, present);
}

/* Asks for a better route if the obstacles are passed, or have made room for one. */
static void look_for_room(struct navigator *navigator, const struct situation *situation)
{
    const struct vec2 position = situation->own.position;
    const struct vec2 abreast = abreast_on_line(navigator, position);
    const double left_m = route_line_length_m(&navigator->line) - navigator->place.along_m;
    const struct obstacles_way way = {position, navigator->destination,
                                      cost_m(navigator, left_m, navigator->goal)};
    struct obstacle_list present;
    obstacles_gather(situation, &navigator->leg, OBSTACLES_WITH_DOUBT, &present);
    if (is_past_obstacles(navigator, situation, &present, abreast)) {
        navigator->rejoined = true;
        ask(navigator, situation, abreast);
    } else if (!obstacles_have_receded(&present, &navigator->considered, way,
                                       navigator->clearance_m)) {
        navigator->unreceded_s = situation->time_s;
    } else if (situation->time_s - navigator->unreceded_s < RECEDED_S) {
        return;
    } else if (is_line_open(navigator, situation, &present) &&
               can_reach_line(navigator, situation, &present)) {
        ask(navigator, situation, navigator->origin);
    } else {
        ask(navigator, situation, position);
        navigator->to_beat_m = way.length_m;
    }
}

void navigator_reconsider(struct navigator *navigator, const struct situation *situation, bool seen,
                          double offset_m)
{
    const double since_s = situation->time_s - navigator->asked_s;
    if (since_s <= (navigator->request_open ? ANSWER_PATIENCE_S : REPLAN_INTERVAL_S)) {
        return;
    }
    if (is_astray(navigator, seen, offset_m)) {
        ask(navigator, situation, situation->own.position);
        return;
    }
    if (situation->time_s - navigator->reviewed_s < REVIEW_INTERVAL_S) {
        return;
    }
    navigator->reviewed_s = situation->time_s;
    struct obstacle_list hulls;
    obstacles_gather(situation, &navigator->leg,
                     navigator->hopeful ? OBSTACLES_CERTAIN : OBSTACLES_BARE, &hulls);
    obstacles_forget(&navigator->leg, &hulls, situation->own.position);
    if (is_obstructed(navigator, situation, &hulls) ||
        (navigator->outcome == ROUTE_CLOSED && since_s > NAVIGATOR_RETRY_S)) {
        navigator->rejoined = false;
        ask(navigator, situation, situation->own.position);
    } else if (navigator->winding || navigator->outcome != ROUTE_FOUND) {
        look_for_room(navigator, situation);
    }
}

void navigator_wait(struct navigator *navigator, double time_s)
{
    if (time_s - navigator->asked_s > 2 * ANSWER_PATIENCE_S) {
        navigator->state = NAVIGATOR_NO_ROUTE;
        navigator->failure = "the planner does not answer";
    }
}
