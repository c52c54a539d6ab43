/* Rule 10. A path runs along a traffic separation scheme in the lane that goes its way, and crosses
 * at right angles. It breaks the rule only where hazards or its own ends leave no other way. */
#pragma once

#include "planner/route/problem.h"

struct scheme_area;

/* The lanes and zones that are near a path. They point into the chart. */
struct scheme {
    struct scheme_area *areas; /* for the owner to free */
    size_t count;
    double standoff_m; /* a crossing is square from this far outside */
};

struct scheme scheme_around(const struct route_problem *problem, const struct path *path);

/* Whether a point is in the scheme, or no farther outside than a crossing begins. */
bool scheme_holds(const struct scheme *scheme, struct vec2 point);

/* Changes a path that breaks the rule, and keeps its ends. Returns whether it did. */
bool scheme_keep(const struct scheme *scheme, const struct route_problem *problem,
                 struct path *path);
