#include "planner/mission/formats/simplify.h"

#include "common/memory.h"

/* The point strictly between two others that lies farthest from the line joining them. */
static size_t farthest_between(const struct vec2 *points, size_t from, size_t to,
                               double *distance_m)
{
    size_t farthest = from;
    *distance_m = 0;
    for (size_t index = from + 1; index < to; index++) {
        const double away_m = vec2_segment_distance(points[index], points[from], points[to]);
        if (away_m > *distance_m) {
            *distance_m = away_m;
            farthest = index;
        }
    }
    return farthest;
}

size_t simplify_waypoints(struct waypoint *waypoints, size_t count, double tolerance_m)
{
    const struct geo_plane plane = geo_plane_at(waypoints[count / 2].position);
    struct vec2 *points = memory_new(count, sizeof *points);
    bool *kept = memory_new(count, sizeof *kept);
    for (size_t index = 0; index < count; index++) {
        points[index] = geo_project(&plane, waypoints[index].position);
        kept[index] =
            index == count - 1 || waypoints[index].hold_s > 0 ||
            greater(waypoints[index].speed_mps, 0) != greater(waypoints[index + 1].speed_mps, 0);
    }
    size_t used = 1;
    size_t splits = 0;
    for (size_t from = 0; from < count - 1 && splits <= MISSION_MAX_WAYPOINTS;) {
        size_t to = from + 1;
        while (!kept[to]) {
            to++;
        }
        double distance_m = 0;
        const size_t farthest = farthest_between(points, from, to, &distance_m);
        if (distance_m > tolerance_m) {
            kept[farthest] = true;
            splits++;
        } else {
            waypoints[used++] = waypoints[to];
            from = to;
        }
    }
    free(points);
    free(kept);
    return splits <= MISSION_MAX_WAYPOINTS ? used : count;
}
