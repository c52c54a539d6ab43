/* The route planners. Each fills an empty path with clear legs from the route problem's start to
 * its goal, or returns false. Only `rrt` may fail when there is a route. */
#pragma once

#include "planner/route/problem.h"

/* What D* Lite keeps from one plan to the next. */
struct dstar;

struct planner_memory {
    struct dstar *dstar; /* NULL until it has planned */
};

bool rrt_star_plan(const struct route_problem *problem, struct planner_memory *memory,
                   struct path *path);
bool rrt_plan(const struct route_problem *problem, struct planner_memory *memory,
              struct path *path);
bool astar_plan(const struct route_problem *problem, struct planner_memory *memory,
                struct path *path);
bool dstar_plan(const struct route_problem *problem, struct planner_memory *memory,
                struct path *path);

/* NULL is allowed. */
void dstar_destroy(struct dstar *dstar);
