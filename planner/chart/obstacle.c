#include "planner/chart/obstacle.h"

#define MOST_EDGES 4
#define JUST_OUTSIDE_M 0.1

static bool is_circle(const struct obstacle_shape *obstacle)
{
    return obstacle->half_length_m <= 0 || obstacle->half_beam_m <= 0;
}

/* Anticlockwise, so that the obstacle lies to port of each. Returns how many. */
static size_t outline(const struct obstacle_shape *obstacle, struct edge edges[MOST_EDGES])
{
    if (is_circle(obstacle)) {
        edges[0] = (struct edge){obstacle->centre, obstacle->centre, obstacle->radius_m};
        return 1;
    }
    const struct vec2 bow = vec2_along(obstacle->centre, obstacle->ahead, obstacle->half_length_m);
    const struct vec2 stern =
        vec2_along(obstacle->centre, obstacle->ahead, -obstacle->half_length_m);
    const struct vec2 side = vec2_scale(vec2_starboard(obstacle->ahead), obstacle->half_beam_m);
    const struct vec2 corners[MOST_EDGES] = {vec2_add(stern, side), vec2_add(bow, side),
                                             vec2_sub(bow, side), vec2_sub(stern, side)};
    for (size_t i = 0; i < MOST_EDGES; i++) {
        edges[i] = (struct edge){corners[i], corners[(i + 1) % MOST_EDGES], obstacle->radius_m};
    }
    return MOST_EDGES;
}

double obstacle_distance_m(const struct obstacle_shape *obstacle, struct vec2 point)
{
    const struct vec2 offset = vec2_sub(point, obstacle->centre);
    if (is_circle(obstacle)) {
        return vec2_length(offset) - obstacle->radius_m;
    }
    const double beyond_m = fabs(vec2_dot(offset, obstacle->ahead)) - obstacle->half_length_m;
    const double abeam_m = fabs(vec2_cross(offset, obstacle->ahead)) - obstacle->half_beam_m;
    return vec2_length((struct vec2){greater(beyond_m, 0), greater(abeam_m, 0)}) +
           lesser(greater(beyond_m, abeam_m), 0) - obstacle->radius_m;
}

double obstacle_leg_distance_m(const struct obstacle_shape *obstacle, struct vec2 from,
                               struct vec2 to)
{
    const struct edge leg = {from, to, obstacle->radius_m};
    struct edge edges[MOST_EDGES];
    const size_t count = outline(obstacle, edges);
    double least_m = lesser(obstacle_distance_m(obstacle, from), obstacle_distance_m(obstacle, to));
    for (size_t i = 0; i < count; i++) {
        const bool crosses = !isnan(edge_crossing_fraction(&leg, &edges[i]));
        least_m = lesser(crosses ? -leg.radius_m : edge_distance_m(&leg, edges[i].a), least_m);
    }
    return least_m;
}

double obstacle_list_clearance_m(const struct obstacle_list *list, struct vec2 point,
                                 double limit_m)
{
    for (const struct obstacle_shape *item = list->items; item < list->items + list->count;
         item++) {
        const struct vec2 offset = vec2_sub(item->centre, point);
        if (vec2_dot(offset, offset) < square(obstacle_reach_m(item) + limit_m)) {
            limit_m = lesser(obstacle_distance_m(item, point), limit_m);
        }
    }
    return limit_m;
}

double obstacle_list_run_m(const struct obstacle_list *list, struct vec2 from,
                           struct vec2 direction, double margin_m, double limit_m)
{
    for (const struct obstacle_shape *item = list->items; item < list->items + list->count;
         item++) {
        const struct vec2 offset = vec2_sub(item->centre, from);
        if (fabs(vec2_cross(direction, offset)) > obstacle_reach_m(item) + margin_m) {
            continue;
        }
        struct edge edges[MOST_EDGES];
        for (size_t i = outline(item, edges); i-- > 0;) {
            limit_m = lesser(edge_run_m(&edges[i], from, direction, margin_m, limit_m), limit_m);
        }
    }
    return limit_m;
}

void obstacle_list_add_edges(const struct obstacle_list *list, struct edge_list *edges)
{
    for (const struct obstacle_shape *item = list->items; item < list->items + list->count;
         item++) {
        struct edge ring[MOST_EDGES];
        const size_t count = outline(item, ring);
        for (size_t i = 0; i < count; i++) {
            edge_list_add(edges, ring[i]);
        }
    }
}

void obstacle_list_exclude(const struct obstacle_list *list, struct vec2 point,
                           struct obstacle_list *shrunk)
{
    shrunk->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct obstacle_shape item = list->items[i];
        const double depth_m = -obstacle_distance_m(&item, point);
        const double inward_m = depth_m < 0 ? 0 : depth_m + JUST_OUTSIDE_M;
        const double into_hull_m = greater(inward_m - item.radius_m, 0);
        item.radius_m = greater(item.radius_m - inward_m, 0);
        item.half_length_m -= into_hull_m;
        item.half_beam_m -= into_hull_m;
        if (into_hull_m == 0 || !is_circle(&item)) {
            shrunk->items[shrunk->count++] = item;
        }
    }
}

bool obstacle_list_equal(const struct obstacle_list *list, const struct obstacle_list *other)
{
    bool same = list->count == other->count;
    for (size_t i = 0; same && i < list->count; i++) {
        const struct obstacle_shape *a = &list->items[i];
        const struct obstacle_shape *b = &other->items[i];
        same = vec2_equal(a->centre, b->centre) && vec2_equal(a->ahead, b->ahead) &&
               a->half_length_m == b->half_length_m && a->half_beam_m == b->half_beam_m &&
               a->radius_m == b->radius_m;
    }
    return same;
}
