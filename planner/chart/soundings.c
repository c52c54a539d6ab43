#include "planner/chart/soundings.h"

#include "common/memory.h"
#include "planner/chart/parts.h"

#define CELLS_PER_EDGE 1

struct soundings soundings_build(const struct chart *chart)
{
    struct edge_list edges = {0};
    uint32_t *shapes = NULL;
    size_t capacity = 0;
    for (size_t index = 0; index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.kind == CHART_SHOAL || shape.kind == CHART_BRIDGE) {
            size_t edge = edges.count;
            edge_list_add_shape(&edges, &shape, false);
            shapes = memory_grow(shapes, &capacity, edges.count, sizeof *shapes);
            while (edge < edges.count) {
                shapes[edge++] = (uint32_t)index;
            }
        }
    }
    return (struct soundings){grid_build(edges, CELLS_PER_EDGE), shapes};
}

void soundings_free(struct soundings *soundings)
{
    grid_free(&soundings->grid);
    free(soundings->shapes);
}

static double room_m(const struct shape_record *shape, struct chart_hull hull)
{
    const double need_m = shape->kind == CHART_SHOAL ? hull.depth_m : hull.headroom_m;
    return isnan(shape->value) ? -INFINITY : shape->value - need_m;
}

struct sounding soundings_tightest(const struct chart *chart, struct chart_hull hull,
                                   struct vec2 from, struct vec2 direction, double margin_m,
                                   double limit_m)
{
    const struct grid *grid = &chart->soundings.grid;
    const struct edge run = {from, vec2_along(from, direction, limit_m), 0};
    struct grid_scan scan = grid_scan_box(grid, edge_box(&run, margin_m));
    struct sounding tightest = {.room_m = INFINITY};
    for (const struct edge *edge; (edge = grid_scan_next(&scan));) {
        const struct shape_record *shape =
            &chart->source.shapes[chart->soundings.shapes[edge - grid->edges.items]];
        struct sounding met = {shape->kind, room_m(shape, hull), INFINITY};
        if (met.room_m <= tightest.room_m) {
            met.range_m = edge_run_m(edge, from, direction, margin_m, limit_m);
        }
        if (met.range_m < (met.room_m < tightest.room_m ? limit_m : tightest.range_m)) {
            tightest = met;
        }
    }
    return tightest;
}
