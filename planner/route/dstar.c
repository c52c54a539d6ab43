/* D* Lite (Koenig and Likhachev) on the marks. It searches from the goal, so what it has learned
 * outlasts a move of the start, and when fences are added it repairs only what they touch. The
 * chart's marks are placed only once a route by them could be as short as those being tried. */
#include <string.h>

#include "planner/route/barrier.h"
#include "planner/route/mark.h"
#include "planner/route/planners.h"
#include "planner/route/queue.h"

#define ROUNDING_M 1e-6

struct indices {
    uint32_t *items;
    size_t count;
    size_t capacity;
};

struct vertex {
    double settled_m; /* the paper's g */
    double offered_m; /* its rhs: the least of each neighbour's g and the leg there */
    bool linked;      /* all its legs are known; the others know only those to linked vertices */
    struct indices neighbours;
    const struct edge *screen; /* see passage_try_leg */
};

struct dstar {
    const struct passage *passage; /* during a plan */
    double margin_m;
    struct fences fences;
    size_t fence_stretches; /* that have their marks */
    bool *placed;           /* for each stretch of the chart, whether it has */
    struct queue waiting;   /* the others, by the least key that their marks could have */
    struct mark_list marks;
    struct vertex *vertices;
    size_t vertex_count;
    size_t vertex_capacity;
    struct indices linked;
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
    return (index == MARK_START ? passage_turn_cost_m(dstar->passage, end) : 0) +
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
    const double slack_m = mark_slack_m(dstar->passage, other < index ? other : index);
    /* A leg of no length would let two vertices each take its cost from the other. */
    return greater(mark_miss_m(&marks[index], leg), mark_miss_m(&marks[other], leg)) <= slack_m &&
           vec2_length(leg) > ROUNDING_M;
}

static void join_if_clear(struct dstar *dstar, size_t index, size_t other)
{
    const struct edge **screens[] = {&dstar->vertices[index].screen,
                                     &dstar->vertices[other].screen};
    const struct edge *obstruction = NULL;
    if (passage_try_leg(dstar->passage, position_of(dstar, index), position_of(dstar, other),
                        screens, &obstruction)) {
        append(&dstar->vertices[index].neighbours, other);
        append(&dstar->vertices[other].neighbours, index);
    }
}

/* Gives a vertex that is new, or has moved, its legs to the linked ones, and its offer. */
static void introduce(struct dstar *dstar, size_t index)
{
    for (size_t i = 0; i < dstar->linked.count; i++) {
        if (is_taut(dstar, index, dstar->linked.items[i])) {
            join_if_clear(dstar, index, dstar->linked.items[i]);
        }
    }
    renew_offer(dstar, index);
}

static void link_up(struct dstar *dstar, size_t index)
{
    for (size_t other = 0; other < dstar->vertex_count; other++) {
        if (is_taut(dstar, index, other) && !dstar->vertices[other].linked) {
            join_if_clear(dstar, index, other);
        }
    }
    dstar->vertices[index].linked = true;
    append(&dstar->linked, index);
}

/* Makes vertices of the marks that have been placed since the last call. */
static void add_vertices(struct dstar *dstar)
{
    dstar->vertices = memory_grow(dstar->vertices, &dstar->vertex_capacity, dstar->marks.count,
                                  sizeof *dstar->vertices);
    while (dstar->vertex_count < dstar->marks.count) {
        dstar->vertices[dstar->vertex_count] = (struct vertex){.settled_m = INFINITY};
        introduce(dstar, dstar->vertex_count++);
    }
}

static void settle(struct dstar *dstar, size_t index)
{
    struct vertex *vertex = &dstar->vertices[index];
    if (!vertex->linked) {
        link_up(dstar, index);
    }
    vertex->settled_m = vertex->offered_m;
    for (size_t i = 0; i < vertex->neighbours.count; i++) {
        const size_t neighbour = vertex->neighbours.items[i];
        const double through_m = cost_through(dstar, neighbour, index);
        if (through_m < dstar->vertices[neighbour].offered_m) {
            set_offer(dstar, neighbour, through_m);
        }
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
    mark_list_place(&dstar->marks, dstar->passage,
                    &dstar->passage->chart_corners->stretches[index]);
    dstar->placed[index] = true;
    add_vertices(dstar);
}

static bool is_due(const struct queue *queue, double limit)
{
    return queue->count > 0 && queue->entries[0].key <= limit;
}

/* Going on through ties does the work of the paper's second key. */
static void search(struct dstar *dstar)
{
    for (;;) {
        const double limit = key_of(dstar, MARK_START) + ROUNDING_M;
        const bool can_expand = is_due(&dstar->queue, limit);
        if (is_due(&dstar->waiting, can_expand ? dstar->queue.entries[0].key : limit)) {
            place_next(dstar);
        } else if (can_expand) {
            expand_next(dstar);
        } else {
            return;
        }
    }
}

/* Drops the legs of the start, and those that the added fences bar. */
static void drop_legs(struct dstar *dstar, const struct fences *added)
{
    const struct waters waters = {NULL, added};
    for (size_t index = 0; index < dstar->vertex_count; index++) {
        struct vertex *vertex = &dstar->vertices[index];
        const struct vec2 here = position_of(dstar, index);
        const size_t count = vertex->neighbours.count;
        vertex->neighbours.count = 0;
        for (size_t i = 0; i < count && index != MARK_START; i++) {
            const struct vec2 there = position_of(dstar, vertex->neighbours.items[i]);
            if (vertex->neighbours.items[i] != MARK_START &&
                waters_passable(&waters, here, there, dstar->margin_m) &&
                waters_passable(&waters, there, here, dstar->margin_m)) {
                vertex->neighbours.items[vertex->neighbours.count++] = vertex->neighbours.items[i];
            }
        }
        if (vertex->neighbours.count < count) {
            renew_offer(dstar, index);
        }
    }
}

/* How far from its centre a stretch's marks may lie. */
static double reach_m(const struct dstar *dstar, const struct stretch *stretch)
{
    return stretch->radius_m + (1 + 2 * MARK_BULGE) * dstar->margin_m + MARK_SPARE_M;
}

/* A stretch that an added fence crowds gets its marks again, drawn in to fit past it. */
static bool is_crowded(const struct dstar *dstar, const struct stretch *stretch,
                       const struct fences *added)
{
    const double room_m = reach_m(dstar, stretch) + (1 + 2 * MARK_BULGE) * dstar->margin_m;
    return waters_clearance_m(&(struct waters){NULL, added}, stretch->centre, room_m) < room_m;
}

static void queue_chart_stretches(struct dstar *dstar, const struct fences *added)
{
    const struct passage *passage = dstar->passage;
    dstar->waiting.count = 0;
    for (size_t i = 0; i < passage->chart_corners->stretch_count; i++) {
        const struct stretch *stretch = &passage->chart_corners->stretches[i];
        dstar->placed[i] = dstar->placed[i] && !is_crowded(dstar, stretch, added);
        if (!dstar->placed[i]) {
            const double least_m = vec2_distance(passage->from, stretch->centre) +
                                   vec2_distance(stretch->centre, passage->to) -
                                   2 * reach_m(dstar, stretch);
            queue_push(&dstar->waiting,
                       (struct queue_entry){least_m + dstar->moved_m, 0, (uint32_t)i});
        }
    }
}

static void place_fence_marks(struct dstar *dstar, const struct fences *added)
{
    const struct corners *corners = dstar->passage->fence_corners;
    for (size_t i = 0; i < corners->stretch_count; i++) {
        if (i >= dstar->fence_stretches || is_crowded(dstar, &corners->stretches[i], added)) {
            mark_list_place(&dstar->marks, dstar->passage, &corners->stretches[i]);
        }
    }
    dstar->fence_stretches = corners->stretch_count;
}

/* Brings the graph up to date with the passage, searches, and follows the result. */
static bool repair(struct dstar *dstar, const struct passage *passage, struct path *path)
{
    struct fences added = *passage->waters.fences;
    added.count -= dstar->fences.count;
    memmove(added.items, &added.items[dstar->fences.count], added.count * sizeof *added.items);
    dstar->passage = passage;
    dstar->fences = *passage->waters.fences;
    dstar->moved_m += vec2_distance(position_of(dstar, MARK_START), passage->from);
    dstar->marks.items[MARK_START].position = passage->from;

    drop_legs(dstar, &added);
    queue_chart_stretches(dstar, &added);
    place_fence_marks(dstar, &added);
    add_vertices(dstar);
    introduce(dstar, MARK_START);
    search(dstar);
    if (dstar->vertices[MARK_START].offered_m == INFINITY) {
        return false;
    }
    double cost_m;
    for (size_t i = MARK_START; i != MARK_GOAL; i = best_neighbour(dstar, i, &cost_m)) {
        path_add(path, position_of(dstar, i));
    }
    path_add(path, passage->to);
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

bool dstar_plan(const struct passage *passage, struct planner_memory *memory, struct path *path)
{
    struct dstar *dstar = memory->dstar;
    if (!dstar || dstar->margin_m != passage->margin_m ||
        !vec2_equal(position_of(dstar, MARK_GOAL), passage->to) ||
        !extends(passage->waters.fences, &dstar->fences)) {
        if (barrier_divides(passage)) {
            return false;
        }
        dstar_destroy(dstar);
        memory->dstar = dstar = memory_new(1, sizeof *dstar);
        dstar->margin_m = passage->margin_m;
        dstar->marks = mark_list_begin(passage);
        dstar->placed = memory_new(passage->chart_corners->stretch_count, sizeof *dstar->placed);
    }
    return repair(dstar, passage, path);
}
