#include "planner/route/path.h"

#include "common/memory.h"

#define SAME_PLACE_M 1e-6

void path_add(struct path *path, struct vec2 point)
{
    if (path->count == 0 || vec2_distance(point, path->points[path->count - 1]) > SAME_PLACE_M) {
        path->points = memory_grow(path->points, &path->capacity, path->count + 1, sizeof point);
        path->points[path->count++] = point;
    }
}

void path_append(struct path *path, const struct path *more)
{
    for (size_t i = 0; i < more->count; i++) {
        path_add(path, more->points[i]);
    }
}

void path_reverse(struct path *path)
{
    for (size_t i = 0; i < path->count / 2; i++) {
        const struct vec2 point = path->points[i];
        path->points[i] = path->points[path->count - 1 - i];
        path->points[path->count - 1 - i] = point;
    }
}

double path_turn_rad(const struct path *path, size_t index)
{
    return vec2_angle_rad(vec2_sub(path->points[index], path->points[index - 1]),
                          vec2_sub(path->points[index + 1], path->points[index]));
}

double path_length_m(const struct path *path)
{
    double length_m = 0;
    for (size_t i = 1; i < path->count; i++) {
        length_m += vec2_distance(path->points[i - 1], path->points[i]);
    }
    return length_m;
}

struct vec2 path_advance(const struct path *path, struct vec2 point, size_t *next,
                         double distance_m)
{
    for (; *next < path->count; ++*next) {
        const double leg_m = vec2_distance(point, path->points[*next]);
        if (leg_m > distance_m) {
            return vec2_along(point, vec2_sub(path->points[*next], point), distance_m / leg_m);
        }
        distance_m -= leg_m;
        point = path->points[*next];
    }
    return point;
}
