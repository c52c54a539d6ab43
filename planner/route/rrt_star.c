/* RRT* in the batch-informed manner of Gammell, Srinivasa and Barfoot: samples come in random
 * batches from the ellipse that could hold a better route, and the tree grows through them best
 * first, checking legs lazily and rewiring.
 *
 * A sample in open water is never part of a shortest route, so none is drawn there. A sample is a
 * stretch of corners on a hazard that the tree has run into. There are only so many, and when the
 * ellipse has none left the route is known to be within GREED of the shortest. */
#include "common/random.h"
#include "planner/chart/grid.h"
#include "planner/route/barrier.h"
#include "planner/route/planners.h"
#include "planner/route/tree.h"

#define GREED 1.007
/* Until there is a route, the ellipse allows this detour, which grows whenever it is exhausted. */
#define FIRST_DETOUR 0.002
#define DETOUR_GROWTH 1.5
#define BATCH 8
/* Outlines whose ends are this close are one shore. */
#define JOINT_M 0.5
/* A search that has tried this many legs for each corner stops to ask if there is a route at all.
 */
#define PATIENCE 3

struct rrt_star_sample {
    double least_m; /* no route that turns there is shorter */
    const struct corner_group *stretch;
};

struct rrt_star_search {
    const struct route_problem *problem;
    struct tree tree;
    struct random random;
    bool *is_struck;  /* for each of the chart's outlines */
    uint32_t *struck; /* those that are, in order */
    size_t struck_count;
    struct rrt_star_sample *samples; /* not yet drawn: those in the ellipse, then the others */
    size_t sample_count;
    size_t informed_count;
    double ellipse_m;
    size_t tries;
};

/* Moves the samples that lie in the ellipse to the front. None before `first` is left to move. */
static void inform(struct rrt_star_search *search, size_t first)
{
    assert(search->informed_count <= first);
    for (size_t i = first; i < search->sample_count; i++) {
        const struct rrt_star_sample sample = search->samples[i];
        if (sample.least_m <= search->ellipse_m) {
            search->samples[i] = search->samples[search->informed_count];
            search->samples[search->informed_count++] = sample;
        }
    }
}

static void add_samples(struct rrt_star_search *search, const struct corners *corners,
                        struct outline outline)
{
    const size_t first = search->sample_count;
    for (size_t i = 0; i < outline.stretch_count; i++) {
        const struct corner_group *stretch = &corners->stretches[outline.first_stretch + i];
        search->samples[search->sample_count++] =
            (struct rrt_star_sample){mark_least_length_m(search->problem, stretch), stretch};
    }
    inform(search, first);
}

static void draw_batch(struct rrt_star_search *search)
{
    for (int i = 0; i < BATCH && search->informed_count > 0; i++) {
        struct rrt_star_sample *drawn =
            &search->samples[random_index(&search->random, search->informed_count)];
        mark_list_guess(&search->tree.marks, search->problem, drawn->stretch);
        tree_take_marks(&search->tree);
        *drawn = search->samples[--search->informed_count];
        search->samples[search->informed_count] = search->samples[--search->sample_count];
    }
}

/* False if the edge's outline was struck before. */
static bool strike(struct rrt_star_search *search, const struct edge *edge)
{
    const struct grid *grid = chart_edges(search->problem->waters.chart);
    const uint32_t index =
        search->problem->chart_corners->outline_of_edge[edge - grid->edges.items];
    if (search->is_struck[index]) {
        return false;
    }
    search->is_struck[index] = true;
    search->struck[search->struck_count++] = index;
    return true;
}

/* Adds the samples of the outline just struck, and of those that make one shore with it. */
static void follow_shore(struct rrt_star_search *search)
{
    const struct corners *corners = search->problem->chart_corners;
    for (size_t i = search->struck_count - 1; i < search->struck_count; i++) {
        const struct outline outline = corners->outlines[search->struck[i]];
        add_samples(search, corners, outline);
        struct grid_scan scan = grid_scan_box(chart_edges(search->problem->waters.chart),
                                              chart_box_around(outline.end, JOINT_M));
        for (const struct edge *edge; (edge = grid_scan_next(&scan));) {
            if (vec2_distance(edge->a, outline.end) <= JOINT_M) {
                strike(search, edge);
            }
        }
    }
}

/* Grows the tree within the ellipse, until it runs into a hazard that it has not met before. */
static void grow(struct rrt_star_search *search)
{
    while (tree_next_m(&search->tree) <= GREED * search->ellipse_m) {
        search->tries++;
        const struct edge *edge = tree_try_next(&search->tree);
        if (edge && strike(search, edge)) {
            follow_shore(search);
            return;
        }
    }
}

static void exhaust_ellipse(struct rrt_star_search *search, double ellipse_m)
{
    search->ellipse_m = ellipse_m;
    inform(search, search->informed_count);
    do {
        draw_batch(search);
        grow(search);
    } while (search->informed_count > 0 || tree_next_m(&search->tree) <= GREED * ellipse_m);
}

/* False if it has proof that there is no route. */
static bool widen_until_done(struct rrt_star_search *search)
{
    const struct route_problem *problem = search->problem;
    const double direct_m = vec2_distance(problem->from, problem->to);
    size_t patience = PATIENCE * (problem->chart_corners->count + problem->fence_corners->count);
    double detour_m = FIRST_DETOUR * (direct_m + problem->margin_m);
    while (search->ellipse_m < tree_best_m(&search->tree) / GREED &&
           (search->sample_count > 0 || tree_next_m(&search->tree) < INFINITY)) {
        if (search->tries > patience) {
            patience = SIZE_MAX;
            if (barrier_divides(problem)) {
                return false;
            }
        }
        exhaust_ellipse(search, lesser(direct_m + detour_m, tree_best_m(&search->tree) / GREED));
        detour_m *= DETOUR_GROWTH;
    }
    return true;
}

bool rrt_star_plan(const struct route_problem *problem, struct planner_memory *memory,
                   struct path *path)
{
    const struct corners *fences = problem->fence_corners;
    struct rrt_star_search search = {
        .problem = problem,
        .tree = tree_create(problem, GREED),
        .random = random_stream(problem->seed, "rrt-star"),
        .is_struck = memory_new(problem->chart_corners->outline_count, sizeof *search.is_struck),
        .struck = memory_new(problem->chart_corners->outline_count, sizeof *search.struck),
        .samples = memory_new(problem->chart_corners->stretch_count + fences->stretch_count,
                              sizeof *search.samples),
    };
    add_samples(&search, fences, (struct outline){.stretch_count = fences->stretch_count});
    const bool possible = widen_until_done(&search);
    const bool found = tree_trace(&search.tree, path);
    tree_destroy(&search.tree);
    free(search.is_struck);
    free(search.struck);
    free(search.samples);
    /* Guessed marks could hide a very tight gap, so running out of samples is not proof. */
    return found || (possible && astar_plan(problem, memory, path));
}
