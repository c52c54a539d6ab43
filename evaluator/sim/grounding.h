/* Follows the boat past land and obstacles: clearance and contacts. */
#pragma once

#include "evaluator/sim/passing.h"
#include "planner/chart/chart.h"

struct grounding {
    const struct chart *chart; /* NULL for open water */
    double travel_left_m;      /* before the boat could next be near a hazard */
    bool touching;
    /* A chart's shoreline is often too coarse to show a berth. A boat that starts inside it may
     * leave, but not go farther in or along it. */
    bool berthed;
    struct vec2 berth;
    double berth_inland_m;
};

/* The chart is borrowed, and may be NULL. */
struct grounding grounding_start(const struct chart *chart, const struct silhouette *boat);

/* Call it after each step. */
void grounding_watch(struct grounding *grounding, const struct boat_sweep *boat,
                     struct outcome *outcome);
