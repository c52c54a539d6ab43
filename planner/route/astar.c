/* Any-angle A*: the tree, given every mark at once, never has to rewire and finds the shortest. */
#include "planner/route/barrier.h"
#include "planner/route/planners.h"
#include "planner/route/tree.h"

bool astar_plan(const struct route_problem *problem, struct planner_memory *memory,
                struct path *path)
{
    (void)memory;
    if (barrier_divides(problem)) {
        return false;
    }
    struct tree tree = tree_create(problem, 1);
    const struct corners *both[] = {problem->chart_corners, problem->fence_corners};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        for (size_t stretch = 0; stretch < both[i]->stretch_count; stretch++) {
            mark_list_place(&tree.marks, problem, &both[i]->stretches[stretch]);
            tree_take_marks(&tree);
        }
    }
    while (tree_next_m(&tree) < INFINITY) {
        tree_try_next(&tree);
    }
    const bool found = tree_trace(&tree, path);
    tree_destroy(&tree);
    return found;
}
