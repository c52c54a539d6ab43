/* Upright boxes on flat ground. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

struct box {
    struct vec2 centre;
    struct vec2 half_m;
    double height_m;
};

/* 0 inside it. */
double box_distance_m(const struct box *box, struct vec2 point);

struct sighting {
    double range_m;
    const struct box *box; /* NULL if there is none within reach */
};

/* The first box along a unit direction. */
struct sighting box_cast(const struct box *boxes, size_t count, struct vec2 from,
                         struct vec2 direction, double reach_m);

#define BOX_MOST_SEARCHED 8

/* By A* among the boxes' corners, which is exact. INFINITY if there is no way. */
double box_shortest_way_m(const struct box *boxes, size_t count, struct vec2 from, struct vec2 to);
