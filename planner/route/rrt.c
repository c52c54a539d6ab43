/* The plain RRT of Lou, Wang, Wang and Yi: fixed steps towards uniform samples, a share of them at
 * the goal, and the best of several runs by length and summed turning. Nothing is tightened. */
#include "common/memory.h"
#include "common/random.h"
#include "planner/route/barrier.h"
#include "planner/route/planners.h"
#include "planner/route/route.h"

#define ITERATIONS 10000
/* Samples fall in the box around the two ends, widened by this share of their distance, or by this
 * many steps if that is more. The border grows as a run goes on, for the long way round. */
#define BOX_SHARE 0.25
#define BOX_STEPS 2
#define BOX_GROWTH 8.0
/* A heading this far off the straight line shows which side the boat has taken. */
#define COMMITTED_RAD (3 * DEGREE_RAD)

/* The nodes also form a k-d tree, split by x at even depths. Child 0 is none: that is the root. */
struct node {
    struct vec2 position;
    uint32_t parent;
    uint32_t children[2];
};

struct nearest {
    struct vec2 target;
    double distance_squared;
    uint32_t index;
};

struct rrt_attempt {
    struct path path; /* empty if it failed */
    double length_m;
    double turning_rad;
    bool changes_side;
};

static double offset_at(const struct node *node, struct vec2 point, bool by_x)
{
    return by_x ? point.x - node->position.x : point.y - node->position.y;
}

static void find_nearest(const struct node *nodes, uint32_t index, bool by_x, struct nearest *best)
{
    const struct node *node = &nodes[index];
    const struct vec2 apart = vec2_sub(node->position, best->target);
    if (vec2_dot(apart, apart) < best->distance_squared) {
        best->distance_squared = vec2_dot(apart, apart);
        best->index = index;
    }
    const double offset = offset_at(node, best->target, by_x);
    if (node->children[offset > 0]) {
        find_nearest(nodes, node->children[offset > 0], !by_x, best);
    }
    if (node->children[offset <= 0] && square(offset) < best->distance_squared) {
        find_nearest(nodes, node->children[offset <= 0], !by_x, best);
    }
}

static void insert(struct node *nodes, uint32_t index, struct vec2 position, uint32_t parent)
{
    nodes[index] = (struct node){.position = position, .parent = parent};
    uint32_t *slot = &(uint32_t){0};
    bool by_x = true;
    do {
        slot = &nodes[*slot].children[offset_at(&nodes[*slot], position, by_x) > 0];
        by_x = !by_x;
    } while (*slot);
    *slot = index;
}

static struct vec2 draw_sample(const struct route_problem *problem, struct random *random,
                               int iteration)
{
    if (random_uniform(random, 0, 1) < problem->params->planner_goal_bias) {
        return problem->to;
    }
    const double border_m = greater(BOX_SHARE * vec2_distance(problem->from, problem->to),
                                    BOX_STEPS * problem->params->planner_step_m) *
                            (1 + (BOX_GROWTH - 1) * square((double)iteration / ITERATIONS));
    const struct chart_box box = edge_box(&(struct edge){problem->from, problem->to, 0}, border_m);
    const double x = random_uniform(random, box.low.x, box.high.x);
    return (struct vec2){x, random_uniform(random, box.low.y, box.high.y)};
}

static bool reaches_goal(const struct route_problem *problem, struct vec2 point)
{
    return vec2_distance(point, problem->to) <= problem->params->planner_step_m &&
           route_problem_is_clear(problem, point, problem->to);
}

static void grow(const struct route_problem *problem, struct random *random, struct node *nodes,
                 struct path *path)
{
    nodes[0] = (struct node){.position = problem->from};
    uint32_t last = 0;
    bool arrived = reaches_goal(problem, problem->from);
    for (int i = 0; i < ITERATIONS && !arrived; i++) {
        struct nearest nearest = {draw_sample(problem, random, i), INFINITY, 0};
        find_nearest(nodes, 0, true, &nearest);
        const struct vec2 from = nodes[nearest.index].position;
        const double share = problem->params->planner_step_m / sqrt(nearest.distance_squared);
        const struct vec2 to = vec2_along(from, vec2_sub(nearest.target, from), lesser(share, 1));
        if (route_problem_is_clear(problem, from, to)) {
            insert(nodes, ++last, to, nearest.index);
            arrived = reaches_goal(problem, to);
        }
    }
    if (arrived) {
        path_add(path, problem->to);
        for (; last > 0; last = nodes[last].parent) {
            path_add(path, nodes[last].position);
        }
        path_add(path, problem->from);
        path_reverse(path);
    }
}

static void measure(const struct route_problem *problem, struct rrt_attempt *run)
{
    const struct vec2 direct = vec2_sub(problem->to, problem->from);
    double starboard_area = 0;
    for (size_t i = 1; i < run->path.count; i++) {
        const struct vec2 a = vec2_sub(run->path.points[i - 1], problem->from);
        const struct vec2 b = vec2_sub(run->path.points[i], problem->from);
        run->length_m += vec2_distance(a, b);
        run->turning_rad += i + 1 < run->path.count ? fabs(path_turn_rad(&run->path, i)) : 0;
        starboard_area += vec2_cross(a, b);
    }
    const double off_rad = angle_wrap(problem->heading_rad - vec2_bearing_rad(direct));
    run->changes_side = fabs(off_rad) > COMMITTED_RAD && off_rad * starboard_area < 0;
}

/* The paper's score: both measures scaled over the runs, with equal weights. */
static const struct rrt_attempt *best_of(const struct rrt_attempt *runs, size_t count)
{
    struct chart_box range = CHART_BOX_EMPTY;
    for (size_t i = 0; i < count; i++) {
        const struct vec2 measures = {runs[i].length_m, runs[i].turning_rad};
        range = chart_box_union(range, (struct chart_box){measures, measures});
    }
    const struct rrt_attempt *best = NULL;
    double least = INFINITY;
    for (const struct rrt_attempt *run = runs; run < runs + count; run++) {
        const double length = (run->length_m - range.low.x) / (range.high.x - range.low.x);
        const double turning = (run->turning_rad - range.low.y) / (range.high.y - range.low.y);
        const double penalty =
            (greater(length, 0) + greater(turning, 0)) / 2 + 2 * run->changes_side;
        if (penalty < least) {
            least = penalty;
            best = run;
        }
    }
    return best;
}

bool rrt_plan(const struct route_problem *problem, struct planner_memory *memory, struct path *path)
{
    (void)memory;
    if (barrier_divides(problem)) {
        return false;
    }
    struct random random = random_stream(problem->seed, "rrt");
    struct node *nodes = memory_new(ITERATIONS + 1, sizeof *nodes);
    struct rrt_attempt *runs = memory_new((size_t)problem->params->planner_runs, sizeof *runs);
    size_t count = 0;
    for (int i = 0; i < problem->params->planner_runs; i++) {
        grow(problem, &random, nodes, &runs[count].path);
        if (runs[count].path.count > 0) {
            measure(problem, &runs[count++]);
        }
    }
    const struct rrt_attempt *best = best_of(runs, count);
    const bool found = best && best->path.count <= ROUTE_MAX_POINTS;
    if (found) {
        path_append(path, &best->path);
    }
    for (size_t i = 0; i < count; i++) {
        free(runs[i].path.points);
    }
    free(runs);
    free(nodes);
    return found;
}
