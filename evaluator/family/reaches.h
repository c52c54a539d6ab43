/* The stretches of water from which harbour scenes are put together. Each begins and ends heading
 * north. */
#pragma once

#include "evaluator/family/site.h"

struct reach {
    size_t first; /* of the spine's points */
    size_t last;
    /* What its traffic needs to know of its layout. */
    struct vec2 middle;
    double bearing_rad;
    double width_m;
    double gap_m;
};

struct reach_kind {
    /* Extends the spine, and adds the chart's features and the vessels that stay put. */
    void (*lay)(struct harbour_site *site, struct reach *reach);
    /* Adds the vessels that move, once the whole site is laid. */
    void (*populate)(struct harbour_site *site, const struct reach *reach);
};

extern const struct reach_kind reach_moorings;
extern const struct reach_kind reach_entrance;
extern const struct reach_kind reach_channel;
extern const struct reach_kind reach_blocked_channel;
extern const struct reach_kind reach_anchorage;
extern const struct reach_kind reach_across_scheme;
extern const struct reach_kind reach_along_scheme;
