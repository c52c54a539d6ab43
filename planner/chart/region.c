#include "planner/chart/region.h"

#include "common/memory.h"
#include "common/random.h"

#define CELLS_PER_EDGE 3

/* Counts the crossings of a ray that goes east as far as the first empty cell. */
static uint32_t winding_from(const struct region *region, size_t row, size_t column,
                             struct vec2 point)
{
    const struct grid *grid = &region->grid;
    uint32_t winding = 0;
    for (size_t cell = row * grid->columns + column; column < grid->columns; column++, cell++) {
        if (grid->starts[cell] == grid->starts[cell + 1]) {
            return winding + region->windings[cell];
        }
        for (uint32_t i = grid->starts[cell]; i < grid->starts[cell + 1]; i++) {
            const struct edge *edge = &grid->edges.items[grid->members[i]];
            const double x = edge_crossing_x(edge, point.y);
            if (x > point.x && grid_column(grid, x) == column) {
                const uint32_t weight = region->weights[grid->members[i]];
                winding += edge->b.y > edge->a.y ? weight : -weight;
            }
        }
    }
    return winding;
}

void region_add_area(struct region_outlines *outlines, const struct chart_shape *area,
                     bool keep_inside)
{
    size_t edge = outlines->edges.count;
    struct random random = random_stream(edge, "area");
    const uint32_t weight = (uint32_t)random_bits(&random) | 1;
    edge_list_add_shape(&outlines->edges, area, keep_inside);
    outlines->weights =
        memory_grow(outlines->weights, &outlines->capacity, outlines->edges.count, sizeof weight);
    while (edge < outlines->edges.count) {
        outlines->weights[edge++] = weight;
    }
}

struct region region_build(struct region_outlines outlines)
{
    struct region region = {grid_build(outlines.edges, CELLS_PER_EDGE),
                            .weights = outlines.weights};
    const struct grid *grid = &region.grid;
    region.windings = memory_new(grid->columns * grid->rows, sizeof *region.windings);
    for (size_t row = 0; row < grid->rows; row++) {
        const struct vec2 west = {-INFINITY, grid->box.low.y + ((double)row + 0.5) * grid->cell_m};
        for (size_t column = grid->columns; column-- > 0;) {
            const size_t cell = row * grid->columns + column;
            if (grid->starts[cell] == grid->starts[cell + 1]) {
                region.windings[cell] = winding_from(&region, row, column + 1, west);
            }
        }
    }
    return region;
}

void region_free(struct region *region)
{
    grid_free(&region->grid);
    free(region->weights);
    free(region->windings);
}

bool region_contains(const struct region *region, struct vec2 point)
{
    const struct grid *grid = &region->grid;
    return chart_box_outside_m(grid->box, point) < 0 &&
           winding_from(region, grid_row(grid, point.y), grid_column(grid, point.x), point) != 0;
}
