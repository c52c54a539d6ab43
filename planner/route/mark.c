#include "planner/route/mark.h"

#include "common/memory.h"

/* An arc is halved until it bulges by less than this, which is how narrowly a gap can be missed. */
#define FINEST_BULGE_M 0.02
#define ROUNDING_M 1e-6

static void add_mark(struct mark_list *list, struct mark mark)
{
    list->items = memory_grow(list->items, &list->capacity, list->count + 1, sizeof mark);
    list->items[list->count++] = mark;
}

struct mark_list mark_list_begin(const struct route_problem *problem)
{
    struct mark_list list = {0};
    add_mark(&list, (struct mark){.position = problem->from});
    add_mark(&list, (struct mark){.position = problem->to});
    return list;
}

static struct mark mark_at(const struct route_problem *problem, const struct corner *corner)
{
    const double radius_m = corner->radius_m + problem->margin_m + MARK_SPARE_M;
    const double secant = 1 / corner->half.x;
    return (struct mark){vec2_along(corner->centre, corner->outward, radius_m * secant),
                         corner->outward, corner->half.y * secant, radius_m};
}

static struct corner corner_of(const struct route_problem *problem, const struct mark *mark)
{
    const double secant = sqrt(1 + square(mark->spread));
    return (struct corner){
        vec2_along(mark->position, mark->outward, -mark->guessed_radius_m * secant),
        mark->guessed_radius_m - problem->margin_m - MARK_SPARE_M,
        mark->outward,
        {1 / secant, mark->spread / secant},
    };
}

static void guess(struct mark_list *list, const struct route_problem *problem,
                  const struct corner *corner)
{
    const double radius_m = corner->radius_m + problem->margin_m;
    if (radius_m <= (radius_m + MARK_BULGE * problem->margin_m) * corner->half.x) {
        add_mark(list, mark_at(problem, corner));
    } else {
        const struct corner halves[] = {corner_half(corner, -1), corner_half(corner, 1)};
        guess(list, problem, &halves[0]);
        guess(list, problem, &halves[1]);
    }
}

void mark_list_guess(struct mark_list *list, const struct route_problem *problem,
                     const struct corner_group *stretch)
{
    for (size_t i = 0; i < stretch->count; i++) {
        guess(list, problem, &stretch->corners[i]);
    }
}

/* Whether the way to both neighbouring marks begins clear. */
static bool has_clear_flanks(const struct route_problem *problem, const struct corner *corner,
                             const struct mark *mark)
{
    const double radius_m = mark->guessed_radius_m;
    return route_problem_is_clear(problem,
                                  vec2_along(corner->centre, corner_end(corner, -1), radius_m),
                                  mark->position) &&
           route_problem_is_clear(problem, mark->position,
                                  vec2_along(corner->centre, corner_end(corner, 1), radius_m));
}

bool mark_list_confirm(struct mark_list *list, const struct route_problem *problem, size_t index)
{
    const struct mark mark = list->items[index];
    const struct corner corner = corner_of(problem, &mark);
    list->items[index].guessed_radius_m = 0;

    /* A mark that is nearest to its own corner cannot overlap another's bulge. */
    const double margin_m = problem->margin_m;
    const double bulge_m = mark.guessed_radius_m * (1 / corner.half.x - 1);
    const double own_m = margin_m + MARK_SPARE_M + bulge_m - ROUNDING_M;
    const double clearance_m = waters_clearance_m(&problem->waters, mark.position, own_m);
    if (bulge_m <= FINEST_BULGE_M) {
        return clearance_m > margin_m;
    }
    if (clearance_m >= own_m && has_clear_flanks(problem, &corner, &mark)) {
        return true;
    }
    const bool buried = clearance_m + mark_doubt_m(&mark) < margin_m;
    for (int side = -1; side <= 1 && !buried; side += 2) {
        const struct corner half = corner_half(&corner, side);
        add_mark(list, mark_at(problem, &half));
    }
    return false;
}

void mark_list_place(struct mark_list *list, const struct route_problem *problem,
                     const struct corner_group *stretch)
{
    const size_t first = list->count;
    size_t kept = first;
    mark_list_guess(list, problem, stretch);
    for (size_t i = first; i < list->count; i++) {
        if (mark_list_confirm(list, problem, i)) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

struct mark_group mark_list_group(const struct mark_list *list, size_t first)
{
    struct chart_box box = CHART_BOX_EMPTY;
    for (const struct mark *mark = &list->items[first]; mark < &list->items[list->count]; mark++) {
        box = chart_box_union(box, chart_box_around(mark->position, mark_doubt_m(mark)));
    }
    const struct vec2 centre = vec2_scale(vec2_add(box.low, box.high), 0.5);
    return (struct mark_group){centre, vec2_distance(centre, box.high), (uint32_t)first,
                               (uint32_t)list->count};
}

/* Length by way of a point is convex, so across the stretch it falls no faster than at its centre.
 */
double mark_least_length_m(const struct route_problem *problem, const struct corner_group *stretch)
{
    const struct vec2 out = vec2_sub(stretch->centre, problem->from);
    const struct vec2 back = vec2_sub(stretch->centre, problem->to);
    const double slope = lesser(vec2_length(vec2_add(vec2_unit(out), vec2_unit(back))), 2);
    return vec2_length(out) + vec2_length(back) -
           slope * (stretch->radius_m + (1 + MARK_BULGE) * problem->margin_m + MARK_SPARE_M);
}
