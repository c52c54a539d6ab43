/* A polyline that grows. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

struct path {
    struct vec2 *points; /* for the owner to free */
    size_t count;
    size_t capacity;
};

/* A point that repeats the last is left out. */
void path_add(struct path *path, struct vec2 point);
void path_append(struct path *path, const struct path *more);
void path_reverse(struct path *path);

/* The change of course at an inner point, positive to starboard. */
double path_turn_rad(const struct path *path, size_t index);

double path_length_m(const struct path *path);

/* Moves a point along the path. `next` is the index of the first vertex that is still ahead. */
struct vec2 path_advance(const struct path *path, struct vec2 point, size_t *next,
                         double distance_m);
