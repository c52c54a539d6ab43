/* A tree of legs from the start through marks. It grows best first, checks a leg only when that leg
 * would improve it, and rewires a branch whenever it finds a shorter way there. */
#pragma once

#include "planner/route/mark.h"
#include "planner/route/queue.h"

struct tree_node;

struct tree {
    const struct route_problem *problem;
    double greed;
    struct mark_list marks;  /* the owner adds to these, then calls tree_take_marks */
    struct tree_node *nodes; /* one for each mark */
    size_t node_count;
    size_t node_capacity;
    struct mark_group *groups; /* most lie wholly outside a wedge */
    size_t group_count;
    size_t group_capacity;
    uint32_t *reached; /* the nodes that are in the tree, but for the goal */
    size_t reached_count;
    size_t reached_capacity;
    struct queue legs; /* not yet checked */
};

/* The distance to go counts `greed` times, which is at least 1. The tree then heads for the goal
 * sooner, and ends with a route at most that many times the shortest. */
struct tree tree_create(const struct route_problem *problem, double greed);
void tree_destroy(struct tree *tree);

/* Queues the legs to the marks just added. It is quickest if they lie close together. */
void tree_take_marks(struct tree *tree);

/* The estimate for a route along the most promising leg; INFINITY if none can beat the best. */
double tree_next_m(const struct tree *tree);

/* Tries that leg. Returns the edge of the chart that was in its way, if one was. */
const struct edge *tree_try_next(struct tree *tree);

/* The cost of the best route yet, or INFINITY. */
double tree_best_m(const struct tree *tree);

/* Fills an empty path with that route; false if there is none. */
bool tree_trace(const struct tree *tree, struct path *path);
