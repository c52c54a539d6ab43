/* A line of straight legs, each of some length, with no turn much sharper than a right angle. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

#define POLYLINE_MAX_POINTS 64

struct polyline {
    size_t count;
    struct vec2 points[POLYLINE_MAX_POINTS];
};

struct polyline_place {
    size_t leg; /* it ends at the point of this number */
    struct vec2 position;
    struct vec2 starboard; /* to a parallel line 1 m off; it turns evenly along each leg */
};

void polyline_add(struct polyline *line, struct vec2 point);

/* Adds a leg to a line that has a point. */
void polyline_extend(struct polyline *line, double bearing_rad, double length_m);

static inline struct vec2 polyline_end(const struct polyline *line)
{
    return line->points[line->count - 1];
}

/* The points from `first` to `last`, which runs backwards if `last` is the lesser. */
struct polyline polyline_part(const struct polyline *line, size_t first, size_t last);

struct polyline polyline_beside(const struct polyline *line, double starboard_m);

/* Distances along the line: to one of its points, and to where it is nearest to any position. */
double polyline_distance_m(const struct polyline *line, size_t point);
double polyline_nearest_m(const struct polyline *line, struct vec2 position);

/* The first and last legs go on beyond the ends. */
struct polyline_place polyline_at(const struct polyline *line, double distance_m);
