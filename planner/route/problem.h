/* The problem that a planner solves: between two points that both have the clearance. */
#pragma once

#include "planner/chart/waters.h"
#include "planner/route/corner.h"
#include "planner/route/path.h"

/* Legs keep this much more than safety.clearance_m, so that the clearance still holds when the
 * route has been through another tool's projection. */
#define ROUTE_PROBLEM_SPARE_M 0.03

struct route_problem {
    struct waters waters; /* only its chart may be NULL */
    const struct params *params;
    uint64_t seed;
    struct vec2 from;
    struct vec2 to;
    double heading_rad; /* or NaN */
    double margin_m;    /* what every leg keeps */
    bool keeps_lanes;   /* lanes.h, for which a leg may keep as little as */
    double least_margin_m;
    const struct grid *fence_edges; /* the obstacles' too, which come first */
    const struct corners *chart_corners;
    const struct corners *fence_corners;
};

static inline bool route_problem_has_margin(const struct route_problem *problem, struct vec2 point)
{
    return waters_clearance_m(&problem->waters, point, problem->margin_m) >= problem->margin_m;
}

static inline bool route_problem_is_clear(const struct route_problem *problem, struct vec2 from,
                                          struct vec2 to)
{
    return waters_passable(&problem->waters, from, to, problem->margin_m);
}

/* The same, for a search that tries many legs from the same points. `screens` remember, for each
 * end, the edge of the chart that last barred a leg there, and start NULL. Gives the edge that bars
 * this leg, which is NULL if it is clear or only a fence or an obstacle does. */
bool route_problem_try_leg(const struct route_problem *problem, struct vec2 from, struct vec2 to,
                           const struct edge **screens[2], const struct edge **obstruction);

/* What a first leg to this point costs beyond its length. Charging for the turn makes a replan keep
 * the side that the boat has begun to take, unless the other is clearly better. */
static inline double route_problem_turn_cost_m(const struct route_problem *problem,
                                               struct vec2 point)
{
    const double turning_radii_per_radian = 6;
    if (isnan(problem->heading_rad)) {
        return 0;
    }
    const double turn_rad =
        angle_wrap(vec2_bearing_rad(vec2_sub(point, problem->from)) - problem->heading_rad);
    return fabs(turn_rad) * turning_radii_per_radian * problem->params->vessel_turning_radius_m;
}
