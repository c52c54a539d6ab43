/* D* Lite (Koenig and Likhachev) on the marks. It searches from the goal, so what it has learned
 * outlasts a move of the start, and when fences are added it repairs only what they touch.
 *
 * The graph is built as the search goes: a mark is placed, and a leg is checked, only once a route
 * by it could be as short as those being tried. For legs, that is judged from the first start, the
 * anchor. Each then has a bound that never changes, and one horizon tells which have been checked.
 */
#include <string.h>

#include "planner/route/barrier.h"
#include "planner/route/mark.h"
#include "planner/route/planners.h"
#include "planner/route/queue.h"

#define ROUNDING_M 1e-6

/* The horizon advances by this share of the detour that it allows. */
#define HORIZON_STRIDE 0.5

struct indices {
    uint32_t *items;
    size_t count;
    size_t capacity;
};

struct vertex {
    double settled_m; /* the paper's g */
    double offered_m; /* its rhs: the least of each neighbour's g and the leg there */
    double least_m;   /* its first g, which fences can only raise; NaN until it is linked */
    struct indices neighbours;
    const struct edge *screen; /* see route_problem_try_leg */
};

struct dstar {
    const struct route_problem *problem; /* during a plan */
    double margin_m;
    struct fences fences;
    struct obstacle_list obstacles; /* which never change, for one graph */
    size_t fence_stretches;         /* that have their marks */
    bool *placed;                   /* for each stretch of the chart, whether it has */
    struct queue waiting;           /* the others, by the least key that their marks could have */
    struct mark_list marks;
    struct vertex *vertices;
    size_t vertex_count;
    size_t vertex_capacity;
    struct mark_group *groups;
    size_t group_count;
    size_t group_capacity;
    struct indices linked; /* the vertices whose legs within the horizon have been checked */
    struct vec2 anchor;
    double horizon_m;
    double beyond_m;    /* the least bound of any leg beyond it */
    struct queue queue; /* a vertex may be in it more than once */
    double moved_m;     /* the paper's km */
};

void dstar_destroy(struct dstar *dstar)
{
    if (dstar) {
        for (size_t i = 0; i < dstar->vertex_count; i++) {
            free(dstar->vertices[i].neighbours.items);
        }
        free(dstar->vertices);
        free(dstar->groups);
        free(dstar->linked.items);
        free(dstar->placed);
        free(dstar->waiting.entries);
        free(dstar->marks.items);
        free(dstar->queue.entries);
        free(dstar);
    }
}

static struct vec2 position_of(const struct dstar *dstar, size_t index)
{
    return dstar->marks.items[index].position;
}

static double cost_through(const struct dstar *dstar, size_t index, size_t next)
{
    const struct vec2 end = position_of(dstar, next);
    return (index == MARK_START ? route_problem_turn_cost_m(dstar->problem, end) : 0) +
           vec2_distance(position_of(dstar, index), end) + dstar->vertices[next].settled_m;
}

static double key_of(const struct dstar *dstar, size_t index)
{
    const struct vertex *vertex = &dstar->vertices[index];
    return lesser(vertex->settled_m, vertex->offered_m) + dstar->moved_m +
           vec2_distance(position_of(dstar, index), position_of(dstar, MARK_START));
}

/* Nothing leads through the start, so it is never queued and never settles. */
static void set_offer(struct dstar *dstar, size_t index, double offered_m)
{
    struct vertex *vertex = &dstar->vertices[index];
    vertex->offered_m = index == MARK_GOAL ? 0 : offered_m;
    if (index != MARK_START && vertex->offered_m != vertex->settled_m) {
        queue_push(&dstar->queue, (struct queue_entry){key_of(dstar, index), 0, (uint32_t)index});
    }
}

/* The goal if no neighbour leads anywhere. */
static size_t best_neighbour(const struct dstar *dstar, size_t index, double *cost_m)
{
    const struct vertex *vertex = &dstar->vertices[index];
    size_t best = MARK_GOAL;
    *cost_m = INFINITY;
    for (size_t i = 0; i < vertex->neighbours.count; i++) {
        const double through_m = cost_through(dstar, index, vertex->neighbours.items[i]);
        if (through_m < *cost_m) {
            *cost_m = through_m;
            best = vertex->neighbours.items[i];
        }
    }
    return best;
}

static void renew_offer(struct dstar *dstar, size_t index)
{
    double cost_m;
    best_neighbour(dstar, index, &cost_m);
    set_offer(dstar, index, cost_m);
}

static void offer_through(struct dstar *dstar, size_t index, size_t next)
{
    const double through_m = cost_through(dstar, index, next);
    if (through_m < dstar->vertices[index].offered_m) {
        set_offer(dstar, index, through_m);
    }
}

static void append(struct indices *indices, size_t index)
{
    indices->items =
        memory_grow(indices->items, &indices->capacity, indices->count + 1, sizeof *indices->items);
    indices->items[indices->count++] = (uint32_t)index;
}

static inline bool is_taut(const struct dstar *dstar, size_t index, size_t other)
{
    const struct mark *marks = dstar->marks.items;
    const struct vec2 leg = vec2_sub(marks[other].position, marks[index].position);
    const double slack_m = mark_slack_m(dstar->problem, other < index ? other : index);
    /* A leg of no length would let two vertices each take its cost from the other. */
    return greater(mark_miss_m(&marks[index], leg), mark_miss_m(&marks[other], leg)) <= slack_m &&
           vec2_length(leg) > ROUNDING_M;
}

static bool contains(const struct indices *indices, size_t index)
{
    for (size_t i = 0; i < indices->count; i++) {
        if (indices->items[i] == index) {
            return true;
        }
    }
    return false;
}

/* A mark may have been buried by a later fence, and a leg is not stopped on its way out of one. */
static bool clears_fences(const struct dstar *dstar, const struct fences *fences, size_t index,
                          size_t other)
{
    const struct waters waters = {.fences = fences};
    const struct vec2 here = position_of(dstar, index);
    const struct vec2 there = position_of(dstar, other);
    return waters_passable(&waters, here, there, dstar->margin_m) &&
           waters_passable(&waters, there, here, dstar->margin_m);
}

static void join_if_clear(struct dstar *dstar, size_t index, size_t other)
{
    struct vertex *ends[] = {&dstar->vertices[index], &dstar->vertices[other]};
    const struct edge *obstruction = NULL;
    if (!contains(&ends[0]->neighbours, other) &&
        route_problem_try_leg(dstar->problem, position_of(dstar, index), position_of(dstar, other),
                              (const struct edge **[]){&ends[0]->screen, &ends[1]->screen},
                              &obstruction) &&
        clears_fences(dstar, &dstar->fences, index, other)) {
        append(&ends[0]->neighbours, other);
        append(&ends[1]->neighbours, index);
        offer_through(dstar, index, other);
        offer_through(dstar, other, index);
    }
}

/* No route from the anchor, by a leg from the point to a linked vertex, is shorter. */
static double bound_m(const struct dstar *dstar, struct vec2 point, size_t index)
{
    return vec2_distance(dstar->anchor, point) + vec2_distance(point, position_of(dstar, index)) +
           dstar->vertices[index].least_m;
}

static bool is_put_off(struct dstar *dstar, double bound_m)
{
    if (bound_m > dstar->horizon_m) {
        dstar->beyond_m = lesser(bound_m, dstar->beyond_m);
    }
    return bound_m > dstar->horizon_m;
}

/* Checks a linked vertex's legs to the groups from `first` on, if their bounds lie between done_m
 * and the horizon. */
static void link_groups(struct dstar *dstar, size_t index, size_t first, double done_m)
{
    const struct mark mark = dstar->marks.items[index];
    for (size_t i = first; i < dstar->group_count; i++) {
        const struct mark_group group = dstar->groups[i];
        const double miss_m = mark_miss_m(&mark, vec2_sub(group.centre, mark.position));
        if (miss_m > (1 + mark.spread) * group.radius_m + MARK_SPARE_M) {
            continue;
        }
        const double central_m = bound_m(dstar, group.centre, index);
        if (central_m + 2 * group.radius_m < done_m - ROUNDING_M ||
            is_put_off(dstar, central_m - 2 * group.radius_m - ROUNDING_M)) {
            continue;
        }
        for (size_t other = group.first; other < group.end; other++) {
            if (is_taut(dstar, index, other)) {
                const double leg_bound_m = bound_m(dstar, position_of(dstar, other), index);
                if (leg_bound_m > done_m && !is_put_off(dstar, leg_bound_m)) {
                    join_if_clear(dstar, index, other);
                }
            }
        }
    }
}

/* The start moves, so its legs are checked whatever the horizon. */
static void link_start(struct dstar *dstar, size_t index)
{
    if (is_taut(dstar, index, MARK_START)) {
        join_if_clear(dstar, index, MARK_START);
    }
}

static void advance_horizon(struct dstar *dstar)
{
    const double done_m = dstar->horizon_m;
    const double detour_m = dstar->beyond_m - bound_m(dstar, dstar->anchor, MARK_GOAL);
    dstar->horizon_m = dstar->beyond_m + HORIZON_STRIDE * greater(detour_m, 0) + dstar->margin_m;
    dstar->beyond_m = INFINITY;
    for (size_t i = 0; i < dstar->linked.count; i++) {
        link_groups(dstar, dstar->linked.items[i], 0, done_m);
    }
}

/* Makes vertices of the marks that have been placed since the last call. */
static void add_vertices(struct dstar *dstar)
{
    dstar->vertices = memory_grow(dstar->vertices, &dstar->vertex_capacity, dstar->marks.count,
                                  sizeof *dstar->vertices);
    while (dstar->vertex_count < dstar->marks.count) {
        dstar->vertices[dstar->vertex_count++] =
            (struct vertex){.settled_m = INFINITY, .offered_m = INFINITY, .least_m = NAN};
    }
}

static void place(struct dstar *dstar, const struct corner_group *stretch)
{
    mark_list_place(&dstar->marks, dstar->problem, stretch);
    if (dstar->vertex_count == dstar->marks.count) {
        return;
    }
    dstar->groups = memory_grow(dstar->groups, &dstar->group_capacity, dstar->group_count + 1,
                                sizeof *dstar->groups);
    dstar->groups[dstar->group_count++] = mark_list_group(&dstar->marks, dstar->vertex_count);
    add_vertices(dstar);
    for (size_t i = 0; i < dstar->linked.count; i++) {
        link_groups(dstar, dstar->linked.items[i], dstar->group_count - 1, 0);
    }
}

static void settle(struct dstar *dstar, size_t index)
{
    struct vertex *vertex = &dstar->vertices[index];
    vertex->settled_m = vertex->offered_m;
    for (size_t i = 0; i < vertex->neighbours.count; i++) {
        offer_through(dstar, vertex->neighbours.items[i], index);
    }
    if (isnan(vertex->least_m)) {
        vertex->least_m = vertex->settled_m;
        append(&dstar->linked, index);
        link_start(dstar, index);
        link_groups(dstar, index, 0, 0);
    }
}

static void unsettle(struct dstar *dstar, size_t index)
{
    struct vertex *vertex = &dstar->vertices[index];
    vertex->settled_m = INFINITY;
    set_offer(dstar, index, vertex->offered_m);
    for (size_t i = 0; i < vertex->neighbours.count; i++) {
        renew_offer(dstar, vertex->neighbours.items[i]);
    }
}

static void expand_next(struct dstar *dstar)
{
    const struct queue_entry entry = queue_pop(&dstar->queue);
    const struct vertex *vertex = &dstar->vertices[entry.to];
    if (entry.key < key_of(dstar, entry.to) - ROUNDING_M) {
        set_offer(dstar, entry.to, vertex->offered_m);
    } else if (vertex->offered_m < vertex->settled_m) {
        settle(dstar, entry.to);
    } else if (vertex->offered_m > vertex->settled_m) {
        unsettle(dstar, entry.to);
    }
}

static void place_next(struct dstar *dstar)
{
    const size_t index = queue_pop(&dstar->waiting).to;
    place(dstar, &dstar->problem->chart_corners->stretches[index]);
    dstar->placed[index] = true;
}

static double least_key(const struct queue *queue)
{
    return queue->count > 0 ? queue->entries[0].key : INFINITY;
}

/* Going on through ties does the work of the paper's second key. */
static void search(struct dstar *dstar)
{
    /* A route from the start is at most this much shorter than one from the anchor. */
    const double drift_m = vec2_distance(dstar->anchor, dstar->problem->from);
    for (;;) {
        const double mark_key = least_key(&dstar->waiting);
        const double leg_key = dstar->beyond_m - drift_m + dstar->moved_m;
        const double key = lesser(lesser(mark_key, leg_key), least_key(&dstar->queue));
        if (key == INFINITY || key > key_of(dstar, MARK_START) + ROUNDING_M) {
            return;
        }
        if (key == mark_key) {
            place_next(dstar);
        } else if (key == leg_key) {
            advance_horizon(dstar);
        } else {
            expand_next(dstar);
        }
    }
}

/* Drops the legs of the start, and those that the added fences block. */
static void drop_legs(struct dstar *dstar, const struct fences *added)
{
    for (size_t index = 0; index < dstar->vertex_count; index++) {
        struct vertex *vertex = &dstar->vertices[index];
        const size_t count = vertex->neighbours.count;
        vertex->neighbours.count = 0;
        for (size_t i = 0; i < count && index != MARK_START; i++) {
            const uint32_t other = vertex->neighbours.items[i];
            if (other != MARK_START && clears_fences(dstar, added, index, other)) {
                vertex->neighbours.items[vertex->neighbours.count++] = other;
            }
        }
        if (vertex->neighbours.count < count) {
            renew_offer(dstar, index);
        }
    }
}

/* A stretch that an added fence crowds gets its marks again, drawn in to fit past it. */
static bool is_crowded(const struct dstar *dstar, const struct corner_group *stretch,
                       const struct fences *added)
{
    const double room_m =
        stretch->radius_m + 2 * (1 + 2 * MARK_BULGE) * dstar->margin_m + MARK_SPARE_M;
    return waters_clearance_m(&(struct waters){.fences = added}, stretch->centre, room_m) < room_m;
}

static void queue_chart_stretches(struct dstar *dstar, const struct fences *added)
{
    const struct route_problem *problem = dstar->problem;
    dstar->waiting.count = 0;
    for (size_t i = 0; i < problem->chart_corners->stretch_count; i++) {
        const struct corner_group *stretch = &problem->chart_corners->stretches[i];
        dstar->placed[i] = dstar->placed[i] && !is_crowded(dstar, stretch, added);
        if (!dstar->placed[i]) {
            const double least_m = mark_least_length_m(problem, stretch);
            queue_push(&dstar->waiting,
                       (struct queue_entry){least_m + dstar->moved_m, 0, (uint32_t)i});
        }
    }
}

static void place_fence_marks(struct dstar *dstar, const struct fences *added)
{
    const struct corners *corners = dstar->problem->fence_corners;
    for (size_t i = 0; i < corners->stretch_count; i++) {
        if (i >= dstar->fence_stretches || is_crowded(dstar, &corners->stretches[i], added)) {
            place(dstar, &corners->stretches[i]);
        }
    }
    dstar->fence_stretches = corners->stretch_count;
}

/* Brings the graph up to date with the route problem, searches, and follows the result. */
static bool repair(struct dstar *dstar, const struct route_problem *problem, struct path *path)
{
    struct fences added = *problem->waters.fences;
    added.count -= dstar->fences.count;
    memmove(added.items, &added.items[dstar->fences.count], added.count * sizeof *added.items);
    dstar->problem = problem;
    dstar->fences = *problem->waters.fences;
    dstar->moved_m += vec2_distance(position_of(dstar, MARK_START), problem->from);
    dstar->marks.items[MARK_START].position = problem->from;

    drop_legs(dstar, &added);
    queue_chart_stretches(dstar, &added);
    place_fence_marks(dstar, &added);
    for (size_t i = 0; i < dstar->linked.count; i++) {
        link_start(dstar, dstar->linked.items[i]);
    }
    search(dstar);
    if (dstar->vertices[MARK_START].offered_m == INFINITY) {
        return false;
    }
    double cost_m;
    for (size_t i = MARK_START; i != MARK_GOAL; i = best_neighbour(dstar, i, &cost_m)) {
        path_add(path, position_of(dstar, i));
    }
    path_add(path, problem->to);
    return true;
}

/* Whether `fences` begins with all of `earlier`. */
static bool extends(const struct fences *fences, const struct fences *earlier)
{
    bool same = fences->count >= earlier->count;
    for (size_t i = 0; same && i < earlier->count; i++) {
        const struct mission_fence *a = &fences->items[i];
        const struct mission_fence *b = &earlier->items[i];
        same = a->inclusion == b->inclusion && a->vertex_count == b->vertex_count &&
               (a->vertex_count > 1 || a->radius_m == b->radius_m);
        for (size_t v = 0; same && v < a->vertex_count; v++) {
            same = vec2_equal(fences->vertices[a->first_vertex + v],
                              earlier->vertices[b->first_vertex + v]);
        }
    }
    return same;
}

static struct dstar *dstar_create(const struct route_problem *problem)
{
    struct dstar *dstar = memory_new(1, sizeof *dstar);
    dstar->margin_m = problem->margin_m;
    dstar->obstacles = *problem->waters.obstacles;
    dstar->marks = mark_list_begin(problem);
    dstar->placed = memory_new(problem->chart_corners->stretch_count, sizeof *dstar->placed);
    dstar->anchor = problem->from;
    dstar->beyond_m = INFINITY;
    add_vertices(dstar);
    set_offer(dstar, MARK_GOAL, 0);
    return dstar;
}

bool dstar_plan(const struct route_problem *problem, struct planner_memory *memory,
                struct path *path)
{
    struct dstar *dstar = memory->dstar;
    if (!dstar || dstar->margin_m != problem->margin_m ||
        !vec2_equal(position_of(dstar, MARK_GOAL), problem->to) ||
        !obstacle_list_equal(problem->waters.obstacles, &dstar->obstacles) ||
        !extends(problem->waters.fences, &dstar->fences)) {
        if (barrier_divides(problem)) {
            return false;
        }
        dstar_destroy(dstar);
        memory->dstar = dstar = dstar_create(problem);
    }
    return repair(dstar, problem, path);
}
