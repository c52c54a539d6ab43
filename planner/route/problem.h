/* The problem that a planner solves: between two points that both have the clearance. */
#pragma once

#include "planner/chart/waters.h"
#include "planner/route/corner.h"
#include "planner/route/path.h"

/* Legs keep this much more than safety.clearance_m, so that the clearance still holds when the
 * route has been through another tool's projection. */
#define PASSAGE_SPARE_M 0.03

struct passage {
    struct waters waters;
    const struct params *params;
    uint64_t seed;
    struct vec2 from;
    struct vec2 to;
    double heading_rad; /* or NaN */
    double margin_m;    /* what every leg keeps */
    const struct grid *fence_edges;
    const struct corners *chart_corners;
    const struct corners *fence_corners;
};

static inline bool passage_is_clear(const struct passage *passage, struct vec2 from, struct vec2 to)
{
    return waters_passable(&passage->waters, from, to, passage->margin_m);
}

/* The same, for a search that tries many legs from the same points. `screens` remember, for each
 * end, the edge of the chart that last barred a leg there, and start NULL. Gives the edge that bars
 * this leg, which is NULL if it is clear or only a fence does. */
bool passage_try_leg(const struct passage *passage, struct vec2 from, struct vec2 to,
                     const struct edge **screens[2], const struct edge **obstruction);

/* What a first leg to this point costs beyond its length. Charging for the turn makes a replan keep
 * the side that the boat has begun to take, unless the other is clearly better. */
static inline double passage_turn_cost_m(const struct passage *passage, struct vec2 point)
{
    const double turning_radii_per_radian = 6;
    if (isnan(passage->heading_rad)) {
        return 0;
    }
    const double turn_rad =
        angle_wrap(vec2_bearing_rad(vec2_sub(point, passage->from)) - passage->heading_rad);
    return fabs(turn_rad) * turning_radii_per_radian * passage->params->vessel_turning_radius_m;
}
