/* Ways out are found by Dijkstra's search on a lattice around the point, where narrow water costs
 * more.
 */
#include "planner/route/escape.h"

#include "planner/route/mark.h"
#include "planner/route/queue.h"

#define STEPS_PER_MARGIN 4
#define LEAST_STEP_M 0.5
#define REACH_STEPS 80
#define SIDE (2 * REACH_STEPS + 1)
#define CENTRE (REACH_STEPS * SIDE + REACH_STEPS)
/* A metre with no clearance at all costs this many more. */
#define TIGHTNESS_COST 8
/* Other ways are offered only if they cost no more than this many times the best. */
#define MOST_COST_RATIO 3
/* A way out joins the route over this many turning radii, or as many as it can. */
#define EASING_RADII 2
#define EASING_TRIES 3
#define ROUNDING_M 1e-3

struct lattice {
    const struct route_problem *problem;
    struct vec2 centre;
    double step_m;
    double wanted_m;
    double floor_m;    /* no step ends with less clearance, unless it gains some */
    uint32_t *parents; /* 0 until a point is reached: that corner is never used */
    struct queue queue;
};

static double wanted_clearance_m(const struct route_problem *problem)
{
    return problem->margin_m + MARK_SPARE_M;
}

static double clearance_m(const struct route_problem *problem, struct vec2 point)
{
    return waters_clearance_m(&problem->waters, point,
                              greater(2 * problem->margin_m, 2 * ESCAPE_MAX_DEPTH_M));
}

static struct vec2 position_of(const struct lattice *lattice, uint32_t index)
{
    const int row = (int)index / SIDE - REACH_STEPS;
    const int column = (int)index % SIDE - REACH_STEPS;
    return vec2_along(lattice->centre, (struct vec2){column, row}, lattice->step_m);
}

static void offer_steps(struct lattice *lattice, struct queue_entry reached, double here_m)
{
    static const int steps[] = {1, -1, SIDE, -SIDE, SIDE + 1, SIDE - 1, 1 - SIDE, -1 - SIDE};
    const struct route_problem *problem = lattice->problem;
    const struct vec2 here = position_of(lattice, reached.to);
    const uint32_t row = reached.to / SIDE;
    const uint32_t column = reached.to % SIDE;
    if (row <= 1 || row == SIDE - 1 || column == 0 || column == SIDE - 1) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const uint32_t next = (uint32_t)((int)reached.to + steps[i]);
        if (lattice->parents[next]) {
            continue;
        }
        const struct vec2 there = position_of(lattice, next);
        const double there_m = clearance_m(problem, there);
        const double kept_m = lesser(lesser(here_m, there_m), lattice->floor_m) / 2;
        if ((there_m >= lattice->floor_m || there_m > here_m) &&
            (here_m <= 0 || waters_passable(&problem->waters, here, there, kept_m))) {
            const double tightness = greater(1 - there_m / lattice->wanted_m, 0);
            const double cost = vec2_distance(here, there) * (1 + TIGHTNESS_COST * tightness);
            queue_push(&lattice->queue, (struct queue_entry){reached.key + cost, reached.to, next});
        }
    }
}

/* Leaves out an exit that one of the others has in plain sight. */
static void add_way(struct escapes *escapes, const struct lattice *lattice, uint32_t exit)
{
    for (size_t i = 0; i < escapes->count; i++) {
        const struct path *way = &escapes->ways[i];
        if (route_problem_is_clear(lattice->problem, way->points[way->count - 1],
                                   position_of(lattice, exit))) {
            return;
        }
    }
    struct path *way = &escapes->ways[escapes->count++];
    for (uint32_t index = exit; index != CENTRE; index = lattice->parents[index]) {
        path_add(way, position_of(lattice, index));
    }
    path_add(way, lattice->centre);
    path_reverse(way);
}

struct escapes escapes_find(const struct route_problem *problem, struct vec2 point)
{
    struct escapes escapes = {0};
    const double wanted_m = wanted_clearance_m(problem);
    if (waters_clearance_m(&problem->waters, point, wanted_m) >= wanted_m) {
        path_add(&escapes.ways[escapes.count++], point);
        return escapes;
    }
    struct lattice lattice = {
        .problem = problem,
        .centre = point,
        .step_m = greater(problem->margin_m / STEPS_PER_MARGIN, LEAST_STEP_M),
        .wanted_m = wanted_m,
        .floor_m = lesser(problem->params->vessel_beam_m, wanted_m),
        .parents = memory_new((size_t)SIDE * SIDE, sizeof *lattice.parents),
    };
    queue_push(&lattice.queue, (struct queue_entry){0, CENTRE, CENTRE});
    double most = INFINITY;
    while (lattice.queue.count > 0 && lattice.queue.entries[0].key <= most &&
           escapes.count < ESCAPE_MAX_WAYS) {
        const struct queue_entry reached = queue_pop(&lattice.queue);
        if (lattice.parents[reached.to]) {
            continue;
        }
        lattice.parents[reached.to] = reached.from;
        const double here_m = clearance_m(problem, position_of(&lattice, reached.to));
        if (here_m >= wanted_m) {
            add_way(&escapes, &lattice, reached.to);
            most = lesser(MOST_COST_RATIO * reached.key, most);
        } else {
            offer_steps(&lattice, reached, here_m);
        }
    }
    free(lattice.parents);
    free(lattice.queue.entries);
    return escapes;
}

void escapes_free(struct escapes *escapes)
{
    for (size_t i = 0; i < escapes->count; i++) {
        free(escapes->ways[i].points);
    }
}

/* The farthest of a few points ahead that can be steered for, or else the next vertex. */
static struct vec2 shortcut(const struct route_problem *problem, const struct path *path,
                            struct vec2 here, size_t *next)
{
    const double kept_m = lesser(clearance_m(problem, here) - ROUNDING_M, problem->margin_m);
    double reach_m = EASING_RADII * problem->params->vessel_turning_radius_m;
    for (int i = 0; i < EASING_TRIES && kept_m > 0; i++) {
        size_t after = *next;
        const struct vec2 there = path_advance(path, here, &after, reach_m);
        if (after > *next && waters_passable(&problem->waters, here, there, kept_m)) {
            *next = after;
            return there;
        }
        reach_m /= 2;
    }
    return path->points[(*next)++];
}

void escape_ease(const struct route_problem *problem, struct path *path)
{
    const double bulge_m = (1 + MARK_BULGE) * wanted_clearance_m(problem);
    struct vec2 here = path->points[0];
    if (waters_clearance_m(&problem->waters, here, bulge_m) >= bulge_m) {
        return;
    }
    struct path eased = {0};
    path_add(&eased, here);
    size_t next = 1;
    while (next < path->count && (next == 1 || clearance_m(problem, here) < problem->margin_m)) {
        here = shortcut(problem, path, here, &next);
        path_add(&eased, here);
    }
    path_append(&eased, &(struct path){.points = &path->points[next], .count = path->count - next});
    free(path->points);
    *path = eased;
}
