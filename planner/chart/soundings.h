/* A chart's shoals and bridges as a ray meets them, whether or not they block the hull. */
#pragma once

#include "planner/chart/grid.h"

struct soundings {
    struct grid grid;
    uint32_t *shapes; /* for each edge, the index of its shape */
};

struct sounding {
    enum chart_kind kind;
    /* The depth or height beyond what the hull needs. It is INFINITY if nothing was met, and
     * -INFINITY if the chart gives no figure. */
    double room_m;
    double range_m;
};

struct soundings soundings_build(const struct chart *chart);
void soundings_free(struct soundings *soundings);

/* Of those whose outlines a run would come within margin_m of, as in waters_run_m, the one that
 * leaves this hull the least room; and of equals, the nearest. */
struct sounding soundings_tightest(const struct chart *chart, struct chart_hull hull,
                                   struct vec2 from, struct vec2 direction, double margin_m,
                                   double limit_m);
