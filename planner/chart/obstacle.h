/* What lies still but is on no chart: buoys, and vessels that are moored or at anchor. */
#pragma once

#include "planner/chart/edge.h"

#define OBSTACLE_LIST_MAX 256

/* A rectangle that is widened all round by a radius. A circle has only its centre and radius. */
struct obstacle_shape {
    struct vec2 centre;
    struct vec2 ahead; /* unit, along its length; zero for a circle */
    double half_length_m;
    double half_beam_m;
    double radius_m;
};

struct obstacle_list {
    size_t count;
    struct obstacle_shape items[OBSTACLE_LIST_MAX];
};

/* No part of it is farther from its centre. */
static inline double obstacle_reach_m(const struct obstacle_shape *obstacle)
{
    return obstacle->half_length_m + obstacle->half_beam_m + obstacle->radius_m;
}

/* Negative inside it. */
double obstacle_distance_m(const struct obstacle_shape *obstacle, struct vec2 point);

/* The least distance from a leg; not positive if the leg touches it. */
double obstacle_leg_distance_m(const struct obstacle_shape *obstacle, struct vec2 from,
                               struct vec2 to);

/* waters_clearance_m and waters_run_m for the obstacles alone. */
double obstacle_list_clearance_m(const struct obstacle_list *list, struct vec2 point,
                                 double limit_m);
double obstacle_list_run_m(const struct obstacle_list *list, struct vec2 from,
                           struct vec2 direction, double margin_m, double limit_m);

/* Appends their outlines, each in order round its ring. */
void obstacle_list_add_edges(const struct obstacle_list *list, struct edge_list *edges);

/* Copies them, with any that holds the point shrunk until the point is just outside it. What is
 * left of it is the part that a boat at that point must still not cross on its way out. */
void obstacle_list_exclude(const struct obstacle_list *list, struct vec2 point,
                           struct obstacle_list *shrunk);

bool obstacle_list_equal(const struct obstacle_list *list, const struct obstacle_list *other);
