#include "planner/route/corner.h"

#include "common/memory.h"

/* A little over 45 degrees, so that rounding does not split a right angle in four. */
#define LEAST_HALF_COSINE 0.92

/* A turn this near to a half turn doubles back, whichever way rounding has tipped it. */
#define REVERSAL_RAD 1e-4
#define STRETCH_CORNERS 16

/* Edges that were cut where they cross meet to within this. */
#define MEETING_M 1e-6

struct finder {
    const struct grid *grid;
    struct corners found;
    size_t capacity;
    size_t stretch_capacity;
    size_t outline_capacity;
};

static struct vec2 turned(struct vec2 v, struct vec2 by, double side)
{
    return vec2_along(vec2_scale(v, by.x), vec2_starboard(v), -side * by.y);
}

struct corner corner_half(const struct corner *corner, double side)
{
    const double cosine = sqrt((1 + corner->half.x) / 2);
    const struct vec2 half = {cosine, corner->half.y / (2 * cosine)};
    return (struct corner){corner->centre, corner->radius_m, turned(corner->outward, half, side),
                           half};
}

struct vec2 corner_end(const struct corner *corner, double side)
{
    return turned(corner->outward, corner->half, side);
}

static void add_arc(struct finder *finder, struct corner arc)
{
    if (arc.half.x < LEAST_HALF_COSINE) {
        add_arc(finder, corner_half(&arc, -1));
        add_arc(finder, corner_half(&arc, 1));
    } else {
        struct corners *found = &finder->found;
        found->items = memory_grow(found->items, &finder->capacity, found->count + 1, sizeof arc);
        found->items[found->count++] = arc;
    }
}

/* The half turn around a loose end. */
static void add_cap(struct finder *finder, struct vec2 end, double radius_m, struct vec2 outward)
{
    add_arc(finder, (struct corner){end, radius_m, outward, {0, 1}});
}

static struct vec2 direction_of(const struct edge *edge)
{
    return vec2_equal(edge->a, edge->b) ? (struct vec2){1, 0}
                                        : vec2_unit(vec2_sub(edge->b, edge->a));
}

/* The hazard is to port, so it juts out where the outline turns to port or doubles back. */
static void add_joint(struct finder *finder, const struct edge *edge, const struct edge *next)
{
    const struct vec2 in = direction_of(edge);
    const struct vec2 out = direction_of(next);
    const double cross = vec2_cross(in, out);
    if (fabs(cross) < REVERSAL_RAD && vec2_dot(in, out) < 0) {
        add_cap(finder, edge->b, edge->radius_m, in);
    } else if (cross > 0) {
        const struct vec2 sum = vec2_add(in, out);
        const struct vec2 difference = vec2_sub(in, out);
        /* The two are parallel; together they are well-conditioned at any angle. */
        const struct vec2 outward = vec2_unit(vec2_add(vec2_starboard(sum), difference));
        const struct vec2 half = {vec2_length(sum) / 2, vec2_length(difference) / 2};
        add_arc(finder, (struct corner){edge->b, edge->radius_m, outward, half});
    }
}

static bool joins(const struct edge *edge, const struct edge *next)
{
    return vec2_distance(edge->b, next->a) <= MEETING_M && edge->radius_m == next->radius_m &&
           !vec2_equal(edge->a, edge->b) && !vec2_equal(next->a, next->b);
}

/* An outline that does not close has usually run into another hazard's. */
static void add_open_end(struct finder *finder, const struct edge *last)
{
    bool joined = false;
    struct grid_scan scan = grid_scan_box(finder->grid, chart_box_around(last->b, 0));
    for (const struct edge *next; (next = grid_scan_next(&scan));) {
        if (joins(last, next)) {
            add_joint(finder, last, next);
            joined = true;
        }
    }
    if (!joined) {
        add_cap(finder, last->b, last->radius_m, direction_of(last));
    }
}

static void add_open_start(struct finder *finder, const struct edge *first)
{
    struct grid_scan scan = grid_scan_box(finder->grid, chart_box_around(first->a, 0));
    for (const struct edge *before; (before = grid_scan_next(&scan));) {
        if (joins(before, first)) {
            return;
        }
    }
    add_cap(finder, first->a, first->radius_m, vec2_scale(direction_of(first), -1));
}

/* Adds the corners of the outline that begins with `first`, and returns the edge after its last. */
static const struct edge *add_corners(struct finder *finder, const struct edge *first)
{
    const struct edge *end = &finder->grid->edges.items[finder->grid->edges.count];
    const struct edge *last = first;
    for (; !joins(last, first) && last + 1 < end && joins(last, last + 1); last++) {
        add_joint(finder, last, last + 1);
    }
    if (joins(last, first)) {
        add_joint(finder, last, first);
    } else {
        add_open_end(finder, last);
        add_open_start(finder, first);
    }
    return last + 1;
}

/* The stretches get only their counts, since the corners may yet move. */
static void add_outline(struct finder *finder, size_t corner_count, struct vec2 end)
{
    struct corners *found = &finder->found;
    const struct outline outline = {found->stretch_count,
                                    (corner_count + STRETCH_CORNERS - 1) / STRETCH_CORNERS, end};
    found->outlines = memory_grow(found->outlines, &finder->outline_capacity,
                                  found->outline_count + 1, sizeof outline);
    found->outlines[found->outline_count++] = outline;
    found->stretches =
        memory_grow(found->stretches, &finder->stretch_capacity,
                    found->stretch_count + outline.stretch_count, sizeof(struct corner_group));
    for (size_t left = outline.stretch_count; left > 0; left--) {
        found->stretches[found->stretch_count++].count = corner_count / left;
        corner_count -= corner_count / left;
    }
}

static void enclose(struct corner_group *stretch)
{
    struct chart_box box = CHART_BOX_EMPTY;
    for (size_t i = 0; i < stretch->count; i++) {
        const struct vec2 centre = stretch->corners[i].centre;
        box = chart_box_union(box, (struct chart_box){centre, centre});
    }
    stretch->centre = vec2_scale(vec2_add(box.low, box.high), 0.5);
    stretch->radius_m = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        const struct corner *corner = &stretch->corners[i];
        stretch->radius_m = greater(
            vec2_distance(corner->centre, stretch->centre) + corner->radius_m, stretch->radius_m);
    }
}

struct corners corners_find(const struct grid *grid)
{
    const struct edge_list *edges = &grid->edges;
    struct finder finder = {
        .grid = grid,
        .found.outline_of_edge = memory_new(edges->count, sizeof(uint32_t)),
    };
    struct corners *found = &finder.found;
    for (size_t i = 0; i < edges->count;) {
        const size_t count_before = found->count;
        const struct edge *next = add_corners(&finder, &edges->items[i]);
        while (&edges->items[i] < next) {
            found->outline_of_edge[i++] = (uint32_t)found->outline_count;
        }
        add_outline(&finder, found->count - count_before, next[-1].b);
    }
    for (size_t i = 0, first = 0; i < found->stretch_count; first += found->stretches[i++].count) {
        found->stretches[i].corners = &found->items[first];
        enclose(&found->stretches[i]);
    }
    return *found;
}

void corners_free(struct corners *corners)
{
    free(corners->items);
    free(corners->stretches);
    free(corners->outlines);
    free(corners->outline_of_edge);
}
