#include "evaluator/sim/narrows.h"

#include "planner/chart/grid.h"

#define FACING_COSINE 0.866 /* 30 degrees */
#define LEAST_LENGTH_M 100.0
#define ON_HAZARD_M 0.5

bool narrows_possible(const struct chart *chart)
{
    for (size_t index = 0; chart && index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.form != CHART_CIRCLE && chart_blocks(chart, &shape)) {
            return true;
        }
    }
    return false;
}

struct bank {
    double distance_m;
    struct vec2 direction;
};

/* The nearest within reach that lies in the direction `towards`, or in any if that is zero. The
 * distance is INFINITY if there is none, or if it is only where the chart ends. */
static struct bank nearest_bank(const struct chart *chart, struct vec2 point, double reach_m,
                                struct vec2 towards)
{
    const double least_cosine = FACING_COSINE * vec2_length(towards);
    struct bank bank = {.distance_m = reach_m};
    struct grid_scan scan = grid_scan_box(chart_edges(chart), chart_box_around(point, reach_m));
    for (const struct edge *edge; (edge = grid_scan_next(&scan));) {
        const double distance_m = edge_distance_m(edge, point);
        if (distance_m > 0 && distance_m < bank.distance_m && !vec2_equal(edge->a, edge->b)) {
            const struct vec2 direction = vec2_unit(vec2_sub(edge_nearest(edge, point), point));
            if (vec2_dot(direction, towards) >= least_cosine) {
                bank = (struct bank){distance_m, direction};
            }
        }
    }
    const struct vec2 shore = vec2_along(point, bank.direction, bank.distance_m);
    return bank.distance_m < reach_m && chart_hazard_distance_m(chart, shore, 1) < ON_HAZARD_M
               ? bank
               : (struct bank){.distance_m = INFINITY};
}

static struct narrows cut_across(const struct chart *chart, struct vec2 point,
                                 struct vec2 direction)
{
    if (chart_hazard_distance_m(chart, point, 1) == 0) {
        return (struct narrows){0};
    }
    const struct bank near = nearest_bank(chart, point, NARROWS_WIDEST_M / 2, (struct vec2){0});
    if (isinf(near.distance_m)) {
        return (struct narrows){0};
    }
    const struct bank far = nearest_bank(chart, point, NARROWS_WIDEST_M - near.distance_m,
                                         vec2_scale(near.direction, -1));
    if (isinf(far.distance_m)) {
        return (struct narrows){0};
    }
    const struct vec2 along = vec2_starboard(vec2_unit(vec2_sub(far.direction, near.direction)));
    return vec2_dot(along, direction) >= 0
               ? (struct narrows){true, along, near.distance_m, far.distance_m}
               : (struct narrows){true, vec2_scale(along, -1), far.distance_m, near.distance_m};
}

struct narrows narrows_at(const struct chart *chart, struct vec2 point, struct vec2 direction)
{
    struct narrows here = cut_across(chart, point, direction);
    if (here.found) {
        const struct vec2 middle =
            vec2_along(point, vec2_starboard(here.along), (here.starboard_m - here.port_m) / 2);
        /* Half the length both ways finds it in a bend too. */
        const struct vec2 half = vec2_scale(here.along, LEAST_LENGTH_M / 2);
        const bool ahead = cut_across(chart, vec2_add(middle, half), direction).found;
        const bool astern = cut_across(chart, vec2_sub(middle, half), direction).found;
        here.found = (ahead && astern) ||
                     ((ahead || astern) &&
                      cut_across(chart, vec2_along(middle, half, ahead ? 2 : -2), direction).found);
    }
    return here;
}
