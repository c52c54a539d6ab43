#include "planner/route/tree.h"

#include "planner/chart/grid.h"

#define ROUNDING_M 1e-6

/* The legs that can follow a node's own in a taut route: onwards, and bending towards the hazard.
 * It is given by three unit normals that point into it, or is all zeros if any leg may follow. */
struct wedge {
    struct vec2 ahead;
    struct vec2 inner;
    struct vec2 outer;
};

struct tree_node {
    double cost_m; /* from the start; INFINITY until it is in the tree */
    double remaining_m;
    uint32_t parent;
    struct wedge wedge;
    const struct edge *screen; /* the last that barred a leg to or from it, or NULL */
};

static double depth_in_m(const struct wedge *wedge, struct vec2 offset)
{
    return lesser(vec2_dot(offset, wedge->ahead),
                  lesser(vec2_dot(offset, wedge->inner), vec2_dot(offset, wedge->outer)));
}

/* A mark whose bulge covers the start may be reached from any side, and left to either. */
static struct wedge wedge_at(const struct mark *mark, struct vec2 arrival)
{
    const struct vec2 side = vec2_starboard(mark->outward);
    const double onward_m = vec2_dot(side, arrival);
    if (mark_miss_m(mark, arrival) > MARK_SPARE_M || fabs(onward_m) < MARK_SPARE_M) {
        return (struct wedge){0};
    }
    const struct vec2 ahead = vec2_scale(side, copysign(1, onward_m));
    const double slope = vec2_dot(arrival, mark->outward) / fabs(onward_m);
    return (struct wedge){
        ahead,
        vec2_unit(vec2_along(mark->outward, ahead, mark->spread)),
        vec2_unit(vec2_sub(vec2_scale(ahead, slope), mark->outward)),
    };
}

double tree_best_m(const struct tree *tree)
{
    return tree->nodes[MARK_GOAL].cost_m;
}

static double cost_through(const struct tree *tree, size_t from, size_t to)
{
    const struct vec2 end = tree->marks.items[to].position;
    const double before_m = from == MARK_START ? route_problem_turn_cost_m(tree->problem, end)
                                               : tree->nodes[from].cost_m;
    return before_m + vec2_distance(tree->marks.items[from].position, end);
}

static void offer(struct tree *tree, size_t from, size_t to)
{
    const double cost_m = cost_through(tree, from, to);
    const double whole_m = cost_m + tree->nodes[to].remaining_m;
    if (cost_m < tree->nodes[to].cost_m - ROUNDING_M && whole_m < tree_best_m(tree)) {
        queue_push(&tree->legs, (struct queue_entry){whole_m, (uint32_t)from, (uint32_t)to});
    }
}

static void offer_goal(struct tree *tree, size_t from)
{
    const struct mark *origin = &tree->marks.items[from];
    if (mark_miss_m(origin, vec2_sub(tree->problem->to, origin->position)) <=
        mark_slack_m(tree->problem, MARK_GOAL)) {
        offer(tree, from, MARK_GOAL);
    }
}

/* Offers the taut legs from a node of the tree to the groups from `first` on. */
static void offer_groups(struct tree *tree, size_t from, size_t first)
{
    const struct mark *marks = tree->marks.items;
    const struct mark origin = marks[from];
    const struct wedge wedge = tree->nodes[from].wedge;
    const double slack_m = mark_slack_m(tree->problem, from);
    for (size_t i = first; i < tree->group_count; i++) {
        const struct mark_group group = tree->groups[i];
        if (depth_in_m(&wedge, vec2_sub(group.centre, origin.position)) <
            -group.radius_m - slack_m) {
            continue;
        }
        for (size_t to = group.first; to < group.end; to++) {
            const struct vec2 leg = vec2_sub(marks[to].position, origin.position);
            /* A guessed mark gets the benefit of the doubt, or its finer ones would never be
             * placed. */
            const double doubt_m = mark_doubt_m(&marks[to]);
            const double outside_m = -depth_in_m(&wedge, leg) - doubt_m;
            const double miss_m = mark_miss_m(&marks[to], leg) - doubt_m * marks[to].spread;
            if (greater(outside_m, miss_m) <= slack_m &&
                mark_miss_m(&origin, leg) <= 2 * (slack_m + doubt_m)) {
                offer(tree, from, to);
            }
        }
    }
}

static void add_nodes(struct tree *tree)
{
    tree->nodes =
        memory_grow(tree->nodes, &tree->node_capacity, tree->marks.count, sizeof *tree->nodes);
    for (; tree->node_count < tree->marks.count; tree->node_count++) {
        const struct mark *mark = &tree->marks.items[tree->node_count];
        struct tree_node *node = &tree->nodes[tree->node_count];
        node->cost_m = INFINITY;
        node->screen = NULL;
        node->remaining_m = tree->greed * vec2_distance(mark->position, tree->problem->to);
    }
}

void tree_take_marks(struct tree *tree)
{
    if (tree->node_count == tree->marks.count) {
        return;
    }
    const struct mark_group group = mark_list_group(&tree->marks, tree->node_count);
    add_nodes(tree);
    tree->groups =
        memory_grow(tree->groups, &tree->group_capacity, tree->group_count + 1, sizeof group);
    tree->groups[tree->group_count++] = group;
    for (size_t i = 0; i < tree->reached_count; i++) {
        offer_groups(tree, tree->reached[i], tree->group_count - 1);
    }
}

/* Gives a node its first parent, or rewires it. Its branch follows as its legs are tried again. */
static void attach(struct tree *tree, uint32_t index, uint32_t parent, double cost_m)
{
    struct tree_node *node = &tree->nodes[index];
    const bool first_time = node->cost_m == INFINITY;
    node->cost_m = cost_m;
    node->parent = parent;
    if (index == MARK_GOAL) {
        return;
    }
    if (first_time) {
        tree->reached = memory_grow(tree->reached, &tree->reached_capacity, tree->reached_count + 1,
                                    sizeof index);
        tree->reached[tree->reached_count++] = index;
    }
    const struct mark *mark = &tree->marks.items[index];
    node->wedge = wedge_at(mark, vec2_sub(mark->position, tree->marks.items[parent].position));
    offer_goal(tree, index);
    offer_groups(tree, index, 0);
}

struct tree tree_create(const struct route_problem *problem, double greed)
{
    struct tree tree = {.problem = problem, .greed = greed, .marks = mark_list_begin(problem)};
    add_nodes(&tree);
    attach(&tree, MARK_START, MARK_START, 0);
    return tree;
}

void tree_destroy(struct tree *tree)
{
    free(tree->marks.items);
    free(tree->nodes);
    free(tree->groups);
    free(tree->reached);
    free(tree->legs.entries);
}

double tree_next_m(const struct tree *tree)
{
    return tree->legs.count > 0 && tree->legs.entries[0].key < tree_best_m(tree)
               ? tree->legs.entries[0].key
               : INFINITY;
}

const struct edge *tree_try_next(struct tree *tree)
{
    const struct route_problem *problem = tree->problem;
    const struct queue_entry leg = queue_pop(&tree->legs);
    const struct tree_node *node = &tree->nodes[leg.to];
    if (leg.key - node->remaining_m >= node->cost_m - ROUNDING_M) {
        return NULL;
    }
    /* Legs to an unfit mark are tried all the same, since they show what is in the way. */
    if (tree->marks.items[leg.to].guessed_radius_m > 0 &&
        !mark_list_confirm(&tree->marks, problem, leg.to)) {
        tree_take_marks(tree);
    }
    const struct edge *obstruction = NULL;
    if (route_problem_try_leg(
            problem, tree->marks.items[leg.from].position, tree->marks.items[leg.to].position,
            (const struct edge **[]){&tree->nodes[leg.from].screen, &tree->nodes[leg.to].screen},
            &obstruction)) {
        attach(tree, leg.to, leg.from, cost_through(tree, leg.from, leg.to));
    }
    return obstruction;
}

bool tree_trace(const struct tree *tree, struct path *path)
{
    if (tree_best_m(tree) == INFINITY) {
        return false;
    }
    for (size_t i = MARK_GOAL; i != MARK_START; i = tree->nodes[i].parent) {
        path_add(path, tree->marks.items[i].position);
    }
    path_add(path, tree->problem->from);
    path_reverse(path);
    return true;
}
