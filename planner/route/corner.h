/* The places where a hazard juts out. A shortest route is straight everywhere else. */
#pragma once

#include "planner/chart/grid.h"

/* An arc of at most an eighth of a turn. It does not depend on the clearance. */
struct corner {
    struct vec2 centre;
    double radius_m;     /* of the hazard there: 0 at a polygon's vertex */
    struct vec2 outward; /* unit, through the middle of the arc */
    struct vec2 half;    /* the cosine and sine of half the arc's angle */
};

/* A few corners in a row, which searches take or skip together. */
struct corner_group {
    const struct corner *corners;
    size_t count;
    struct vec2 centre; /* of a circle that holds their arcs */
    double radius_m;
};

/* An unbroken run of edges, such as an island's shore, and its stretches. */
struct outline {
    size_t first_stretch;
    size_t stretch_count;
    struct vec2 end; /* where others go on, if hazards overlap there */
};

struct corners {
    struct corner *items;
    size_t count;
    struct corner_group *stretches;
    size_t stretch_count;
    struct outline *outlines;
    size_t outline_count;
    uint32_t *outline_of_edge;
};

/* The edges are in order along their rings. More at the end of the list add stretches at the end.
 */
struct corners corners_find(const struct grid *grid);
void corners_free(struct corners *corners);

/* The clockwise half of the arc with a side of -1, and the other with 1. */
struct corner corner_half(const struct corner *corner, double side);

/* Unit, through that end of the arc. */
struct vec2 corner_end(const struct corner *corner, double side);
