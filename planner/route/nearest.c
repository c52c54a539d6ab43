/* The nearest point of a body of water lies on its rim, which runs beside the edges at the
 * clearance. Points along the rims are tried in order of distance. One that is in sight of a
 * refused point is in the same water, so a lake or a closed basin costs one question, however long
 * its shore.
 */
#include "planner/route/nearest.h"

#include "planner/route/escape.h"
#include "planner/route/mark.h"
#include "planner/route/queue.h"

/* Points are half a margin apart, or this share of their distance from the target if that is more,
 * but no edge or half circle is crossed in fewer than LEAST_STEPS long steps. */
#define SPACING_SHARE 0.02
#define LEAST_STEPS 8
/* Where there is room, a point stands this share of the margin farther off, to see round corners.
 */
#define LOOKOUT_SHARE 0.25
#define APPROACH_BEARINGS 32
#define APPROACH_TRIES 200

/* What a queue entry's `to` is an index of. */
enum source {
    SOURCE_CHART_EDGE,
    SOURCE_FENCE_EDGE,
    SOURCE_POINT,
};

struct nearest_search {
    const struct route_problem *problem;
    struct vec2 target;
    double wanted_m;
    struct queue
        queue; /* by distance from the target; for an edge, the least that its points have */
    struct path points;
    struct path refused;
};

static bool has_clearance(const struct nearest_search *search, struct vec2 point)
{
    return waters_clearance_m(&search->problem->waters, point, search->wanted_m) >=
           search->wanted_m;
}

/* `outward` is a unit vector away from the hazard, or zero. */
static void offer_point(struct nearest_search *search, struct vec2 point, struct vec2 outward)
{
    if (has_clearance(search, point)) {
        const struct vec2 lookout = vec2_along(point, outward, LOOKOUT_SHARE * search->wanted_m);
        path_add(&search->points, has_clearance(search, lookout) ? lookout : point);
        queue_push(&search->queue,
                   (struct queue_entry){vec2_distance(point, search->target), SOURCE_POINT,
                                        (uint32_t)search->points.count - 1});
    }
}

static double spacing_m(const struct nearest_search *search, struct vec2 point, double length_m)
{
    return greater(
        lesser(SPACING_SHARE * vec2_distance(point, search->target), length_m / LEAST_STEPS),
        search->wanted_m / 2);
}

/* Anticlockwise from a bearing. With a negative radius, the water is inside the circle. */
static void offer_arc(struct nearest_search *search, struct vec2 centre, double radius_m,
                      double first_rad, double sweep_rad)
{
    const double rim_m = radius_m + search->wanted_m + MARK_SPARE_M;
    /* A longer step's chord would dip by more than the lookouts stand off. */
    const double longest_rad = sqrt(search->wanted_m / fabs(rim_m));
    for (double turn_rad = 0; turn_rad < sweep_rad;) {
        const struct vec2 outward = vec2_polar(first_rad - turn_rad, 1);
        const struct vec2 point = vec2_along(centre, outward, rim_m);
        offer_point(search, point, outward);
        turn_rad += lesser(spacing_m(search, point, M_PI * fabs(rim_m)) / fabs(rim_m), longest_rad);
    }
}

/* Along the open side, and round the far end. */
static void offer_edge(struct nearest_search *search, const struct edge *edge)
{
    const double length_m = vec2_distance(edge->a, edge->b);
    if (length_m == 0) {
        offer_arc(search, edge->a, edge->radius_m, 0, 2 * M_PI);
        return;
    }
    const struct vec2 outward = vec2_starboard(vec2_unit(vec2_sub(edge->b, edge->a)));
    for (double along_m = 0; along_m < length_m;) {
        const struct vec2 point = vec2_along(edge_point(edge, along_m / length_m), outward,
                                             edge->radius_m + search->wanted_m + MARK_SPARE_M);
        offer_point(search, point, outward);
        along_m += spacing_m(search, point, length_m);
    }
    offer_arc(search, edge->b, edge->radius_m, vec2_bearing_rad(outward), M_PI);
}

static const struct edge_list *edges_of(const struct route_problem *problem, enum source source)
{
    return source == SOURCE_FENCE_EDGE ? &problem->fence_edges->edges
                                       : &chart_edges(problem->waters.chart)->edges;
}

static void queue_edges(struct nearest_search *search, enum source source)
{
    const struct edge_list *edges = edges_of(search->problem, source);
    for (size_t i = 0; i < edges->count; i++) {
        const double least_m =
            edge_distance_m(&edges->items[i], search->target) - search->wanted_m - MARK_SPARE_M;
        queue_push(&search->queue, (struct queue_entry){least_m, source, (uint32_t)i});
    }
}

static void queue_everything(struct nearest_search *search)
{
    const struct route_problem *problem = search->problem;
    if (problem->waters.chart) {
        queue_edges(search, SOURCE_CHART_EDGE);
    }
    queue_edges(search, SOURCE_FENCE_EDGE);
    const struct fences *fences = problem->waters.fences;
    for (size_t i = 0; i < fences->count; i++) {
        const struct mission_fence *fence = &fences->items[i];
        if (fence->inclusion && fence->vertex_count == 1) {
            offer_arc(search, fences->vertices[fence->first_vertex], -fence->radius_m, 0, 2 * M_PI);
        }
    }
    /* The water at either end may be so small that it falls between the points. */
    const struct vec2 ends[] = {problem->from, problem->to};
    for (size_t end = 0; end < COUNT_OF(ends); end++) {
        if (waters_clearance_m(&problem->waters, ends[end], search->wanted_m) > 0) {
            struct escapes escapes = escapes_find(problem, ends[end]);
            for (const struct path *way = escapes.ways; way < escapes.ways + escapes.count; way++) {
                offer_point(search, way->points[way->count - 1], (struct vec2){0});
            }
            escapes_free(&escapes);
        }
    }
}

/* Neighbours are the likeliest to be in sight, and they are among the latest. */
static bool sees_refused(const struct nearest_search *search, struct vec2 point)
{
    const double near_m = 2 * spacing_m(search, point, INFINITY) + search->wanted_m;
    for (int near = 1; near >= 0; near--) {
        for (size_t i = search->refused.count; i-- > 0;) {
            const struct vec2 refused = search->refused.points[i];
            if ((vec2_distance(point, refused) < near_m) == near &&
                route_problem_is_clear(search->problem, point, refused)) {
                return true;
            }
        }
    }
    return false;
}

/* Closes in on the target by clear steps, which are halved whenever none gains anything. */
static struct vec2 approach(const struct nearest_search *search, struct vec2 point)
{
    double step_m = spacing_m(search, point, INFINITY);
    for (int i = 0; i < APPROACH_TRIES && step_m > MARK_SPARE_M; i++) {
        const double direct_rad = vec2_bearing_rad(vec2_sub(search->target, point));
        struct vec2 best = point;
        for (int turn = -APPROACH_BEARINGS / 4; turn <= APPROACH_BEARINGS / 4; turn++) {
            const struct vec2 next = vec2_add(
                point, vec2_polar(direct_rad + 2 * M_PI * turn / APPROACH_BEARINGS, step_m));
            if (vec2_distance(next, search->target) < vec2_distance(best, search->target) &&
                has_clearance(search, next) &&
                route_problem_is_clear(search->problem, point, next)) {
                best = next;
            }
        }
        step_m /= vec2_equal(best, point) ? 2 : 1;
        point = best;
    }
    return point;
}

bool nearest_find(const struct route_problem *problem, const struct nearest_query *query,
                  struct vec2 *point)
{
    struct nearest_search search = {
        .problem = problem, .target = query->target, .wanted_m = problem->margin_m + MARK_SPARE_M};
    queue_everything(&search);
    bool found = false;
    while (search.queue.count > 0 && !found) {
        const struct queue_entry entry = queue_pop(&search.queue);
        if (entry.from != SOURCE_POINT) {
            offer_edge(&search, &edges_of(problem, entry.from)->items[entry.to]);
            continue;
        }
        const struct vec2 candidate = search.points.points[entry.to];
        found = !sees_refused(&search, candidate) && query->accepts(query->context, candidate);
        if (found) {
            *point = approach(&search, candidate);
        } else {
            path_add(&search.refused, candidate);
        }
    }
    free(search.queue.entries);
    free(search.points.points);
    free(search.refused.points);
    return found;
}
