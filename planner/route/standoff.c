#include "planner/route/standoff.h"

#include <stdlib.h>

#include "planner/route/mark.h"

/* The way is looked at every half margin, so it is within this many margins of an obstacle at some
 * look if it ever is within one. */
#define LOOK_MARGINS 0.5
#define TOUCH_MARGINS 1.25
#define MOST_LOOKS 10000 /* on a very long way they are farther apart */

bool standoff_is_covered(const struct route_problem *problem)
{
    const double wanted_m = problem->margin_m + MARK_SPARE_M;
    return obstacle_list_clearance_m(problem->waters.obstacles, problem->to, wanted_m) < wanted_m;
}

static bool accept_any(const void *context, struct vec2 point)
{
    (void)context;
    (void)point;
    return true;
}

static bool is_beside_cover(const struct route_problem *problem, struct vec2 point)
{
    const struct obstacle_list *list = problem->waters.obstacles;
    for (const struct obstacle_shape *item = list->items; item < list->items + list->count;
         item++) {
        if (obstacle_distance_m(item, problem->to) < problem->margin_m + MARK_SPARE_M &&
            obstacle_distance_m(item, point) < 2 * problem->margin_m) {
            return true;
        }
    }
    return false;
}

bool standoff_beside(const struct route_problem *problem, const struct nearest_query *query,
                     struct vec2 *point)
{
    /* Leaning towards the start saves going round a ship whose far side is hardly nearer. */
    struct nearest_query leaning = *query;
    const struct vec2 back = vec2_sub(problem->from, query->target);
    leaning.target = vec2_along(
        query->target, back, problem->margin_m / 2 / greater(vec2_length(back), problem->margin_m));
    if (!nearest_find(problem, &leaning, point)) {
        return false;
    }
    /* Among boats that lie close together, open water begins at the edge of them all. */
    struct vec2 edge;
    return is_beside_cover(problem, *point) ||
           (nearest_find(problem, &(struct nearest_query){query->target, accept_any, NULL},
                         &edge) &&
            vec2_distance(*point, query->target) <=
                vec2_distance(edge, query->target) + 2 * problem->margin_m);
}

struct vec2 standoff_before(const struct route_problem *problem, const struct nearest_query *query,
                            const struct path *way)
{
    const double step_m =
        greater(LOOK_MARGINS * problem->margin_m, path_length_m(way) / MOST_LOOKS);
    struct path looks = {0};
    path_add(&looks, way->points[0]);
    for (size_t next = 1; next < way->count;) {
        path_add(&looks, path_advance(way, looks.points[looks.count - 1], &next, step_m));
    }
    /* Room to turn round in, and for the other vessel to leave by. */
    const size_t back =
        (size_t)ceil((problem->margin_m + 2 * problem->params->vessel_turning_radius_m) / step_m);
    const double touch_m = TOUCH_MARGINS * problem->margin_m;
    struct vec2 place = problem->from;
    size_t clear_count = 0; /* of the looks in a row before this one */
    for (size_t i = 0; i < looks.count; i++) {
        const bool clear = obstacle_list_clearance_m(problem->waters.obstacles, looks.points[i],
                                                     touch_m) >= touch_m;
        if (!clear && clear_count > 0) {
            const struct vec2 before = looks.points[i - (clear_count < back ? clear_count : back)];
            if (!query->accepts(query->context, before)) {
                break;
            }
            place = before;
        }
        clear_count = clear ? clear_count + 1 : 0;
    }
    free(looks.points);
    return place;
}
