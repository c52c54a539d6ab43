#include "evaluator/sim/narrows.h"

#include "common/memory.h"

#define FACING_COSINE 0.866 /* 30 degrees */
#define LEAST_LENGTH_M 100.0
#define MARK_SPACING_M 1000.0 /* marks farther apart than this show no line to a small boat */
#define SEAM_M 0.5

/* The rules give no width. A charted fairway is one at any usual size. */
static const double widest_m[NARROWS_SOURCE_COUNT] = {
    [NARROWS_FAIRWAY] = 2000,
    [NARROWS_MARKS] = 400,
    [NARROWS_BANKS] = 400,
};

/* Joins a mark to the nearest of its hand, and to the nearest the other way. */
static void join_mark(struct edge_list *lines, const struct edge_list *marks, struct vec2 mark)
{
    struct vec2 taken = {0};
    for (int way = 0; way < 2; way++) {
        struct vec2 nearest = {MARK_SPACING_M, 0};
        for (size_t index = 0; index < marks->count; index++) {
            const struct vec2 offset = vec2_sub(marks->items[index].a, mark);
            const double squared = vec2_dot(offset, offset);
            if (squared > 0 && squared < vec2_dot(nearest, nearest) &&
                vec2_dot(offset, taken) <= 0) {
                nearest = offset;
            }
        }
        if (vec2_length(nearest) < MARK_SPACING_M) {
            edge_list_add(lines, (struct edge){mark, vec2_add(mark, nearest), 0});
            taken = nearest;
        }
    }
}

static void keep_sides(struct narrows_finder *finder, enum narrows_source source,
                       struct edge_list sides)
{
    finder->has[source] = sides.count > 0;
    if (sides.count > 0) {
        finder->sides[source] = grid_build(sides, 1);
    }
}

struct narrows_finder narrows_prepare(const struct chart *chart)
{
    struct narrows_finder finder = {.chart = chart};
    struct edge_list fairway_sides = {0};
    struct edge_list marks[2] = {{0}, {0}};
    size_t capacity = 0;
    for (size_t index = 0; chart && index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.kind == CHART_FAIRWAY && shape.form == CHART_AREA) {
            finder.fairways = memory_grow(finder.fairways, &capacity, finder.fairway_count + 1,
                                          sizeof *finder.fairways);
            finder.fairways[finder.fairway_count++] = shape;
            edge_list_add_shape(&fairway_sides, &shape, true);
        } else if (shape.kind == CHART_PORT_MARK || shape.kind == CHART_STARBOARD_MARK) {
            edge_list_add(&marks[shape.kind == CHART_PORT_MARK],
                          (struct edge){shape.vertices[0], shape.vertices[0], 0});
        } else if (shape.form != CHART_CIRCLE && chart_blocks(chart, &shape)) {
            finder.has[NARROWS_BANKS] = true;
            finder.sides[NARROWS_BANKS] = *chart_edges(chart);
        }
    }
    struct edge_list lines = {0};
    for (size_t hand = 0; hand < COUNT_OF(marks); hand++) {
        for (size_t index = 0; index < marks[hand].count; index++) {
            join_mark(&lines, &marks[hand], marks[hand].items[index].a);
        }
        free(marks[hand].items);
    }
    keep_sides(&finder, NARROWS_FAIRWAY, fairway_sides);
    keep_sides(&finder, NARROWS_MARKS, lines);
    return finder;
}

void narrows_release(struct narrows_finder *finder)
{
    grid_free(&finder->sides[NARROWS_FAIRWAY]);
    grid_free(&finder->sides[NARROWS_MARKS]);
    free(finder->fairways);
}

static bool in_fairway(const struct narrows_finder *finder, struct vec2 point)
{
    for (size_t index = 0; index < finder->fairway_count; index++) {
        if (chart_shape_distance_m(&finder->fairways[index], point) <= 0) {
            return true;
        }
    }
    return false;
}

/* Whether the point is beyond the water that the source's sides bound. */
static bool is_beyond(const struct narrows_finder *finder, enum narrows_source source,
                      struct vec2 point)
{
    return source == NARROWS_FAIRWAY ? !in_fairway(finder, point)
                                     : chart_hazard_distance_m(finder->chart, point, 1) == 0;
}

/* A seam between two parts of a fairway is no side, and nor is the edge of the chart. */
static bool is_side(const struct narrows_finder *finder, enum narrows_source source,
                    struct vec2 place, struct vec2 outwards)
{
    switch (source) {
    case NARROWS_FAIRWAY:
        return !in_fairway(finder, vec2_along(place, outwards, SEAM_M));
    case NARROWS_BANKS:
        return chart_hazard_distance_m(finder->chart, place, 1) < SEAM_M;
    default:
        return true;
    }
}

struct channel_side {
    double distance_m;
    struct vec2 direction;
};

/* The nearest within reach that lies in the direction `towards`, or in any if that is zero. The
 * distance is INFINITY if there is none. */
static struct channel_side nearest_side(const struct narrows_finder *finder,
                                        enum narrows_source source, struct vec2 point,
                                        double reach_m, struct vec2 towards)
{
    const double least_cosine = FACING_COSINE * vec2_length(towards);
    struct channel_side side = {.distance_m = INFINITY};
    struct grid_scan scan = grid_scan_box(&finder->sides[source], chart_box_around(point, reach_m));
    for (const struct edge *edge; (edge = grid_scan_next(&scan));) {
        const double distance_m = edge_distance_m(edge, point);
        if (distance_m > 0 && distance_m < reach_m && !vec2_equal(edge->a, edge->b)) {
            const struct vec2 direction = vec2_unit(vec2_sub(edge_nearest(edge, point), point));
            if (vec2_dot(direction, towards) >= least_cosine &&
                is_side(finder, source, vec2_along(point, direction, distance_m), direction)) {
                side = (struct channel_side){distance_m, direction};
                reach_m = distance_m;
            }
        }
    }
    return side;
}

static struct narrows cut_across(const struct narrows_finder *finder, enum narrows_source source,
                                 struct vec2 point, struct vec2 direction)
{
    const double most_m = widest_m[source];
    const double nearest_m = grid_distance_m(&finder->sides[source], point, most_m / 2);
    if (nearest_m >= most_m / 2 || is_beyond(finder, source, point)) {
        return (struct narrows){0};
    }
    const struct channel_side near =
        nearest_side(finder, source, point, most_m / 2, (struct vec2){0});
    if (isinf(near.distance_m)) {
        return (struct narrows){0};
    }
    const struct channel_side far = nearest_side(finder, source, point, most_m - near.distance_m,
                                                 vec2_scale(near.direction, -1));
    if (isinf(far.distance_m)) {
        return (struct narrows){0};
    }
    const struct vec2 along = vec2_starboard(vec2_unit(vec2_sub(far.direction, near.direction)));
    return vec2_dot(along, direction) >= 0
               ? (struct narrows){true, along, near.distance_m, far.distance_m}
               : (struct narrows){true, vec2_scale(along, -1), far.distance_m, near.distance_m};
}

/* It is followed half the length each way, and then the other half at whichever end goes on. */
static bool goes_on(const struct narrows_finder *finder, enum narrows_source source,
                    struct vec2 middle, struct vec2 along)
{
    const struct vec2 half = vec2_scale(along, LEAST_LENGTH_M / 2);
    const bool ahead = cut_across(finder, source, vec2_add(middle, half), along).found;
    const bool astern = cut_across(finder, source, vec2_sub(middle, half), along).found;
    return ahead == astern
               ? ahead
               : cut_across(finder, source, vec2_along(middle, half, ahead ? 2 : -2), along).found;
}

struct narrows narrows_between(const struct narrows_finder *finder, enum narrows_source source,
                               struct vec2 point, struct vec2 direction)
{
    if (!finder->has[source]) {
        return (struct narrows){0};
    }
    struct narrows here = cut_across(finder, source, point, direction);
    const struct vec2 middle =
        vec2_along(point, vec2_starboard(here.along), (here.starboard_m - here.port_m) / 2);
    here.found = here.found && goes_on(finder, source, middle, here.along);
    return here;
}

struct narrows narrows_at(const struct narrows_finder *finder, struct vec2 point,
                          struct vec2 direction)
{
    struct narrows narrows = {0};
    for (enum narrows_source source = 0; source < NARROWS_SOURCE_COUNT && !narrows.found;
         source++) {
        narrows = narrows_between(finder, source, point, direction);
    }
    return narrows;
}
