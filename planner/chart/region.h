/* The union of some areas, which may overlap and share edges: is a point in it? */
#pragma once

#include "planner/chart/grid.h"

/* Zeros to begin. A ring that crosses itself winds backwards round part of its area, and would
 * cancel another area there. So each area's windings count with a random weight of its own. */
struct region_outlines {
    struct edge_list edges;
    uint32_t *weights; /* for each edge */
    size_t capacity;
};

struct region {
    struct grid grid;
    uint32_t *weights;
    uint32_t *windings; /* for each empty cell, the weighted sum of the areas that cover it */
};

/* As edge_list_add_shape. */
void region_add_area(struct region_outlines *outlines, const struct chart_shape *area,
                     bool keep_inside);

/* Takes over the outlines. */
struct region region_build(struct region_outlines outlines);
void region_free(struct region *region);

bool region_contains(const struct region *region, struct vec2 point);
