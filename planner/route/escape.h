/* The ways out for an end of a route that lacks the clearance. */
#pragma once

#include "planner/route/problem.h"

#define ESCAPE_MAX_WAYS 3

/* A boat this far inside a hazard or off the chart is taken to be afloat, with the chart or its
 * position at fault. */
#define ESCAPE_MAX_DEPTH_M 25.0

/* Each leads from the point to water with the clearance, and the best is first. There are several
 * where the point lies between two waters, as in a narrow channel. */
struct escapes {
    size_t count;
    struct path ways[ESCAPE_MAX_WAYS];
};

/* A point that has the clearance has one way, of itself alone. */
struct escapes escapes_find(const struct route_problem *problem, struct vec2 point);
void escapes_free(struct escapes *escapes);

/* Cuts the corners of a way out at the head of a path, going no nearer to anything than it was. */
void escape_ease(const struct route_problem *problem, struct path *path);
