/* Where a chart's open water ends, for one hull. */
#pragma once

#include "planner/chart/region.h"

struct boundary {
    struct region hazards; /* the areas among them */
    struct grid lines_and_circles;
    struct region coverage;
    /* All their edges, less the stretches that are buried in an area and the seams between
     * coverages. They stay in order along each ring. */
    struct grid edges;
};

/* Takes over the three lists. */
struct boundary boundary_build(struct region_outlines hazard_areas, struct region_outlines coverage,
                               struct edge_list lines_and_circles);
void boundary_free(struct boundary *boundary);

/* waters_clearance_m for the chart alone. */
double boundary_clearance_m(const struct boundary *boundary, struct vec2 point, double limit_m);
