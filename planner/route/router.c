#include "planner/route/router.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "planner/chart/grid.h"
#include "planner/route/escape.h"
#include "planner/route/lanes.h"
#include "planner/route/nearest.h"
#include "planner/route/planners.h"
#include "planner/route/smooth.h"
#include "planner/route/standoff.h"

struct router {
    const struct chart *chart;
    struct corners corners;
    struct planner_memory memory;
};

struct planner {
    const char *name;
    bool (*plan)(const struct route_problem *problem, struct planner_memory *memory,
                 struct path *path);
    bool shortest; /* so a clear straight line is its answer, and its failure is final */
};

static const struct planner planners[] = {
    {"rrt-star", rrt_star_plan, true},
    {"rrt", rrt_plan, false},
    {"astar", astar_plan, true},
    {"dstar", dstar_plan, true},
};

struct router *router_create(const struct chart *chart)
{
    struct router *router = memory_new(1, sizeof *router);
    router->chart = chart;
    if (chart) {
        router->corners = corners_find(chart_edges(chart));
    }
    return router;
}

void router_destroy(struct router *router)
{
    if (router) {
        dstar_destroy(router->memory.dstar);
        corners_free(&router->corners);
        free(router);
    }
}

static const struct planner *planner_named(const char *name)
{
    size_t i = 0;
    while (i < COUNT_OF(planners) && strcmp(planners[i].name, name) != 0) {
        i++;
    }
    assert(i < COUNT_OF(planners));
    return &planners[i];
}

/* Between two points that have the clearance. */
static bool search(struct router *router, struct route_problem problem, struct path *path)
{
    const struct planner *planner = planner_named(problem.params->planner_algorithm);
    if (planner->shortest && route_problem_is_clear(&problem, problem.from, problem.to)) {
        path_add(path, problem.from);
        path_add(path, problem.to);
        return true;
    }
    if (planner->plan(&problem, &router->memory, path)) {
        return true;
    }
    /* "No route" must be true. The plain RRT may only have run out of samples, and the charge for
     * turning can lead the tree to a mark from a side that has no way on. */
    const bool certain = planner->shortest && isnan(problem.heading_rad);
    problem.heading_rad = NAN;
    return !certain && rrt_star_plan(&problem, &router->memory, path);
}

/* The quickest planner answers, and the one that was chosen keeps its memory. */
static bool is_possible(struct router *router, struct route_problem problem)
{
    struct path path = {0};
    problem.heading_rad = NAN;
    const bool possible = route_problem_is_clear(&problem, problem.from, problem.to) ||
                          rrt_star_plan(&problem, &router->memory, &path);
    free(path.points);
    return possible;
}

/* Appends the route by one way out of the start and one way in to the goal. */
static bool plan_by(struct router *router, const struct route_problem *problem,
                    const struct path *way_out, const struct path *way_in, struct path *route)
{
    struct route_problem between = *problem;
    between.from = way_out->points[way_out->count - 1];
    between.to = way_in->points[way_in->count - 1];
    if (!route) {
        return is_possible(router, between);
    }
    struct path middle = {0};
    if (!search(router, between, &middle)) {
        return false;
    }
    struct path path = {0};
    path_append(&path, way_out);
    path_append(&path, &middle);
    for (size_t i = way_in->count; i-- > 0;) {
        path_add(&path, way_in->points[i]);
    }
    for (int end = 0; end < 2; end++) {
        escape_ease(problem, &path);
        path_reverse(&path);
    }
    struct route_problem rounding = *problem;
    if (problem->keeps_lanes && lanes_keep(problem, &path)) {
        rounding.margin_m = problem->least_margin_m;
    }
    const size_t count = route->count;
    smooth_path(&rounding, &path, route);
    if (route->count > ROUTE_MAX_POINTS) {
        route->count = count;
        path_append(route, &path);
    }
    free(middle.points);
    free(path.points);
    return true;
}

/* A route problem, with the index of its obstacles and fences that it points to. */
struct fenced_problem {
    struct router *router;
    struct route_problem problem;
    struct grid edges;
    struct corners corners;
};

static void fenced_open(struct fenced_problem *fenced, struct router *router,
                        const struct route_problem *problem)
{
    struct edge_list edges = {0};
    obstacle_list_add_edges(problem->waters.obstacles, &edges);
    fences_add_edges(problem->waters.fences, &edges);
    fenced->router = router;
    fenced->edges = grid_build(edges, 1);
    fenced->corners = corners_find(&fenced->edges);
    fenced->problem = *problem;
    fenced->problem.fence_edges = &fenced->edges;
    fenced->problem.fence_corners = &fenced->corners;
}

static void fenced_close(struct fenced_problem *fenced)
{
    corners_free(&fenced->corners);
    grid_free(&fenced->edges);
}

/* Appends the route between two points on the right side of the route problem's fences. With a NULL
 * route it only finds out if there is one. */
static bool plan_within_fences(struct router *router, const struct route_problem *problem,
                               struct path *route)
{
    struct escapes out = escapes_find(problem, problem->from);
    struct escapes in = escapes_find(problem, problem->to);
    bool found = false;
    for (size_t i = 0; i < out.count * in.count && !found; i++) {
        found = plan_by(router, problem, &out.ways[i / in.count], &in.ways[i % in.count], route);
    }
    escapes_free(&out);
    escapes_free(&in);
    return found;
}

static bool can_reach(const void *context, struct vec2 point)
{
    const struct fenced_problem *fenced = context;
    struct route_problem problem = fenced->problem;
    problem.to = point;
    return plan_within_fences(fenced->router, &problem, NULL);
}

/* Fills an empty route with the way back to the right side of the fences and out of the obstacles,
 * which heeds all that is not yet crossed. */
static bool plan_reentry(struct router *router, const struct route_problem *problem,
                         struct path *route)
{
    struct fences uncrossed;
    fences_uncrossed(problem->waters.fences, problem->from, &uncrossed);
    struct obstacle_list shrunk;
    obstacle_list_exclude(problem->waters.obstacles, problem->from, &shrunk);
    struct route_problem eased = *problem;
    eased.keeps_lanes = false;
    eased.waters = (struct waters){problem->waters.chart, &uncrossed, &shrunk};
    struct fenced_problem back;
    fenced_open(&back, router, &eased);
    const bool found =
        nearest_find(problem, &(struct nearest_query){problem->from, can_reach, &back},
                     &back.problem.to) &&
        plan_within_fences(router, &back.problem, route);
    fenced_close(&back);
    /* On its way round a hazard the boat may come back sooner, and then must not leave again. */
    for (size_t i = 0; i < route->count; i++) {
        if (route_problem_has_margin(problem, route->points[i])) {
            route->count = i + 1;
        }
    }
    return found;
}

/* Begins an empty route, and leaves in the route problem the start that is left to plan from. */
static bool plan_start(struct fenced_problem *fenced, struct path *route)
{
    struct route_problem *problem = &fenced->problem;
    const struct waters uncharted = {NULL, problem->waters.fences, problem->waters.obstacles};
    if (waters_clearance_m(&uncharted, problem->from, problem->margin_m) > 0) {
        return true;
    }
    if (!plan_reentry(fenced->router, problem, route)) {
        return false;
    }
    problem->from = route->points[route->count - 1];
    problem->heading_rad = NAN;
    return true;
}

static bool is_goal_open(const struct route_problem *problem)
{
    const struct waters lasting = {.chart = problem->waters.chart,
                                   .fences = problem->waters.fences};
    return waters_clearance_m(&lasting, problem->to, problem->margin_m) > 0;
}

static bool plan_to_goal(struct fenced_problem *fenced, struct path *route)
{
    const struct route_problem *problem = &fenced->problem;
    return is_goal_open(problem) && !standoff_is_covered(problem) &&
           plan_within_fences(fenced->router, problem, route);
}

/* Leaves in the route problem the goal that it came to. */
static bool plan_to_nearest(struct fenced_problem *fenced, struct path *route)
{
    struct route_problem *problem = &fenced->problem;
    return nearest_find(problem, &(struct nearest_query){problem->to, can_reach, fenced},
                        &problem->to) &&
           plan_within_fences(fenced->router, problem, route);
}

/* Fills an empty path with the route that there would be without the obstacles. */
static bool plan_unobstructed(const struct fenced_problem *fenced, bool nearest, struct path *way)
{
    static const struct obstacle_list none;
    struct params quickest = *fenced->problem.params;
    quickest.planner_algorithm = "rrt-star";
    struct route_problem problem = fenced->problem;
    problem.params = &quickest;
    problem.waters.obstacles = &none;
    struct fenced_problem open;
    fenced_open(&open, fenced->router, &problem);
    const bool found = plan_start(&open, way) &&
                       (plan_to_goal(&open, way) || (nearest && plan_to_nearest(&open, way)));
    if (found) {
        way->points[way->count - 1] = open.problem.to;
    }
    fenced_close(&open);
    return found;
}

/* Goes as far towards the end of `way` as the obstacles allow, and leaves that in the route
 * problem.
 */
static enum route_result plan_to_standoff(struct fenced_problem *fenced, const struct path *way,
                                          struct path *route)
{
    struct route_problem *problem = &fenced->problem;
    const struct nearest_query query = {way->points[way->count - 1], can_reach, fenced};
    const bool moved = !vec2_equal(query.target, problem->to);
    problem->to = query.target;
    if (moved && plan_to_goal(fenced, route)) {
        return ROUTE_FOUND;
    }
    struct vec2 beside;
    const bool covered = standoff_is_covered(problem) && standoff_beside(problem, &query, &beside);
    problem->to = covered ? beside : standoff_before(problem, &query, way);
    if (!vec2_equal(problem->from, problem->to) &&
        !plan_within_fences(fenced->router, problem, route)) {
        problem->to = problem->from;
        return ROUTE_CLOSED;
    }
    return covered ? ROUTE_GOAL_COVERED : ROUTE_CLOSED;
}

/* Leaves in the route problem the goal that it came to. */
static enum route_result plan(struct fenced_problem *fenced, bool nearest, struct path *route)
{
    struct route_problem *problem = &fenced->problem;
    const struct waters chart = {.chart = problem->waters.chart};
    if (!isfinite(vec2_length(problem->to)) || (!nearest && !is_goal_open(problem))) {
        return ROUTE_GOAL_BLOCKED;
    }
    if (!isfinite(vec2_length(problem->from)) ||
        waters_clearance_m(&chart, problem->from, ESCAPE_MAX_DEPTH_M) <= -ESCAPE_MAX_DEPTH_M) {
        return ROUTE_START_BLOCKED;
    }
    const bool started = plan_start(fenced, route);
    if (started && plan_to_goal(fenced, route)) {
        return ROUTE_FOUND;
    }
    if (problem->waters.obstacles->count == 0) {
        return started && nearest && plan_to_nearest(fenced, route) ? ROUTE_FOUND
                                                                    : ROUTE_NO_PASSAGE;
    }
    struct path way = {0};
    enum route_result result =
        plan_unobstructed(fenced, nearest, &way) ? ROUTE_CLOSED : ROUTE_NO_PASSAGE;
    if (result == ROUTE_CLOSED && started) {
        result = plan_to_standoff(fenced, &way, route);
    } else {
        problem->to = problem->from;
    }
    free(way.points);
    return result;
}

static void answer(struct router *router, const struct route_request *request, struct route *route)
{
    const double margin_m = request->params.safety_clearance_m + ROUTE_PROBLEM_SPARE_M;
    const struct route_problem problem = {
        .waters = {router->chart, &request->fences, &request->obstacles},
        .params = &request->params,
        .seed = request->seed,
        .from = request->from,
        .to = request->to,
        .heading_rad = request->heading_rad,
        .margin_m = margin_m,
        .keeps_lanes = request->params.planner_keep_lanes && !request->as_drawn,
        .least_margin_m = margin_m - request->spare_m,
        .chart_corners = &router->corners,
    };
    struct path path = {0};
    route->id = request->id;
    struct fenced_problem fenced;
    fenced_open(&fenced, router, &problem);
    route->result = plan(&fenced, request->nearest, &path);
    route->point_count = 0;
    if (path.count > ROUTE_MAX_POINTS && route_result_has_points(route->result)) {
        route->result = ROUTE_TOO_INTRICATE;
    }
    if (route_result_has_points(route->result)) {
        for (size_t i = 0; i < path.count; i++) {
            route->points[i] = path.points[i];
        }
        /* Two ends in one place are a path of one point or none, and still a route of two. */
        route->point_count = path.count > 1 ? path.count : 2;
        route->points[0] = request->from;
        route->points[route->point_count - 1] = fenced.problem.to;
    }
    fenced_close(&fenced);
    free(path.points);
}

void router_plan(struct router *router, const struct route_request *request, struct route *route)
{
    answer(router, request, route);
    /* The plain RRT's short steps may be all that made the route too long. */
    if (route->result == ROUTE_TOO_INTRICATE &&
        !planner_named(request->params.planner_algorithm)->shortest) {
        struct route_request taut = *request;
        taut.params.planner_algorithm = "rrt-star";
        answer(router, &taut, route);
    }
}

double route_length_m(const struct route *route)
{
    double length_m = 0;
    for (size_t i = 1; i < route->point_count; i++) {
        length_m += vec2_distance(route->points[i - 1], route->points[i]);
    }
    return length_m;
}

const char *route_result_text(enum route_result result)
{
    static const char *const texts[] = {
        [ROUTE_FOUND] = "a route was found",
        [ROUTE_GOAL_BLOCKED] = "the goal is on a hazard, beyond a fence or off the chart",
        [ROUTE_NO_PASSAGE] = "no gap is wide enough for safety.clearance_m",
        [ROUTE_START_BLOCKED] = "the start is on a hazard or off the chart",
        [ROUTE_TOO_INTRICATE] = "the route has too many turns for one leg; add a waypoint",
        [ROUTE_PLANNER_FAILED] = "the route planner failed",
        [ROUTE_GOAL_COVERED] = "a vessel or a buoy lies at the goal",
        [ROUTE_CLOSED] =
            "vessels at rest or buoys leave no passage wide enough for safety.clearance_m",
    };
    return texts[result];
}
