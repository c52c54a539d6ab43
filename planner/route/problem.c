#include "planner/route/problem.h"

/* Legs that share an end are often barred by the same edge, so those are asked first. */
static const struct edge *chart_obstruction(const struct route_problem *problem, struct vec2 from,
                                            struct vec2 to, const struct edge **screens[2])
{
    const struct vec2 line = vec2_sub(to, from);
    const double length_m = vec2_length(line);
    if (!problem->waters.chart || length_m == 0) {
        return NULL;
    }
    const struct vec2 direction = vec2_scale(line, 1 / length_m);
    for (size_t end = 0; end < 2; end++) {
        if (*screens[end] &&
            edge_run_m(*screens[end], from, direction, problem->margin_m, length_m) < length_m) {
            return *screens[end];
        }
    }
    const struct grid_hit hit =
        grid_run(chart_edges(problem->waters.chart), from, direction, problem->margin_m, length_m);
    if (hit.edge) {
        *screens[0] = *screens[1] = hit.edge;
    }
    return hit.edge;
}

bool route_problem_try_leg(const struct route_problem *problem, struct vec2 from, struct vec2 to,
                           const struct edge **screens[2], const struct edge **obstruction)
{
    const struct waters uncharted = {NULL, problem->waters.fences, problem->waters.obstacles};
    *obstruction = chart_obstruction(problem, from, to, screens);
    return !*obstruction && waters_passable(&uncharted, from, to, problem->margin_m);
}
