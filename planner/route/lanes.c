#include "planner/route/lanes.h"

#include <string.h>

#include "planner/route/bight.h"
#include "planner/route/planners.h"

/* Gates are laid along the path, so one that has moved far has better ones. */
#define MOST_PASSES 4
#define TOLERANCE_M 0.5 /* by which a leg may miss a gate */
#define SETTLED_M 2.0   /* a path that misses no gate by more is not worth another pass */
#define JOG_RAD (50 * DEGREE_RAD)
#define BACK_RAD (130 * DEGREE_RAD)
#define JOG_TURNING_RADII 2.0
/* A drawn line stays if it is this share of the width to starboard of the middle, or if it is
 * shorter than so many widths. */
#define DRAWN_SHARE 0.05
#define DRAWN_WIDTHS 2.0

/* The point of the gate that is nearest to a leg. */
static struct vec2 nearest_in(const struct gate *gate, const struct edge *leg)
{
    const struct edge bar = {gate_point(gate, gate->wanted.low_m),
                             gate_point(gate, gate->wanted.high_m), 0};
    const double fraction = edge_crossing_fraction(&bar, leg);
    if (!isnan(fraction)) {
        return edge_point(&bar, fraction);
    }
    const struct vec2 offers[] = {bar.b, edge_nearest(&bar, leg->a), edge_nearest(&bar, leg->b)};
    struct vec2 nearest = bar.a;
    for (size_t i = 0; i < COUNT_OF(offers); i++) {
        if (edge_distance_m(leg, offers[i]) < edge_distance_m(leg, nearest)) {
            nearest = offers[i];
        }
    }
    return nearest;
}

/* Appends the corners of a string that is pulled taut through the gates between two. It bends at
 * the gate that a straight leg would miss by the most. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the path has corners, at most */
static void pull_taut(const struct gate *first, const struct gate *last, struct edge leg,
                      struct path *taut)
{
    const struct gate *worst = NULL;
    double worst_m = TOLERANCE_M;
    struct vec2 corner = {0};
    for (const struct gate *gate = first + 1; gate < last; gate++) {
        const struct vec2 point = nearest_in(gate, &leg);
        const double miss_m = edge_distance_m(&leg, point);
        if (miss_m > worst_m) {
            worst = gate;
            worst_m = miss_m;
            corner = point;
        }
    }
    if (worst) {
        pull_taut(first, worst, (struct edge){leg.a, corner, 0}, taut);
        path_add(taut, corner);
        pull_taut(worst, last, (struct edge){corner, leg.b, 0}, taut);
    }
}

/* Appends a way from the path's last point. An end that lacks the margin may be left, and so be
 * come to, by a leg that goes no nearer. */
static bool join(const struct route_problem *problem, struct vec2 point, bool is_end,
                 struct path *path)
{
    struct route_problem leg = *problem;
    leg.from = path->points[path->count - 1];
    leg.to = point;
    leg.heading_rad = NAN;
    if (route_problem_is_clear(&leg, leg.from, leg.to) ||
        (is_end && route_problem_is_clear(&leg, leg.to, leg.from))) {
        path_add(path, point);
        return true;
    }
    struct path round = {0};
    const bool found = route_problem_has_margin(&leg, leg.from) &&
                       route_problem_has_margin(&leg, leg.to) && rrt_star_plan(&leg, NULL, &round);
    if (found) {
        path_append(path, &round);
    }
    free(round.points);
    return found;
}

/* Replaces the path with one by the points, of which the first and last are its ends. Returns
 * whether there is one. */
static bool go_by(const struct route_problem *problem, const struct path *points, struct path *path)
{
    struct route_problem least = *problem;
    least.margin_m = problem->least_margin_m;
    struct path joined = {0};
    path_add(&joined, points->points[0]);
    bool found = true;
    for (size_t i = 1; found && i < points->count; i++) {
        found = join(&least, points->points[i], i + 1 == points->count, &joined);
    }
    if (found) {
        path->count = 0;
        path_append(path, &joined);
    }
    free(joined.points);
    return found;
}

/* Where neighbouring gates disagree, as abreast of a buoy, the string jogs sideways or back. */
static void drop_jogs(const struct route_problem *problem, struct path *path)
{
    const double short_m = JOG_TURNING_RADII * problem->params->vessel_turning_radius_m;
    struct vec2 *points = path->points;
    for (size_t i = 1; i + 1 < path->count;) {
        const double leg_m = lesser(vec2_distance(points[i - 1], points[i]),
                                    vec2_distance(points[i], points[i + 1]));
        const bool is_short = leg_m < greater(short_m, problem->margin_m);
        if (fabs(path_turn_rad(path, i)) > (is_short ? JOG_RAD : BACK_RAD)) {
            memmove(&points[i], &points[i + 1], (--path->count - i) * sizeof *points);
            i -= i > 1;
        } else {
            i++;
        }
    }
}

static bool pass_through(const struct route_problem *problem, const struct gates *gates,
                         struct path *path)
{
    const struct gate *last = &gates->items[gates->count - 1];
    struct path taut = {0};
    path_add(&taut, gates->items[0].point);
    pull_taut(gates->items, last, (struct edge){gates->items[0].point, last->point, 0}, &taut);
    path_add(&taut, last->point);
    drop_jogs(problem, &taut);
    const bool found = go_by(problem, &taut, path);
    free(taut.points);
    return found;
}

static bool is_settled(const struct gates *gates)
{
    for (size_t i = 0; i < gates->count; i++) {
        const struct gate_span wanted = gates->items[i].wanted;
        if (wanted.low_m > SETTLED_M || wanted.high_m < -SETTLED_M) {
            return false;
        }
    }
    return true;
}

/* Whether a line that the operator drew is right as it is. */
static bool may_stay(const struct gates *gates)
{
    for (size_t i = 0; i < gates->count; i++) {
        const struct gate *gate = &gates->items[i];
        const double width_m = channel_width_m(&gate->cut);
        if (gate->in_channel && gate->cut.port_m < (0.5 + DRAWN_SHARE) * width_m &&
            gates->items[gates->count - 1].along_m > DRAWN_WIDTHS * width_m) {
            return false;
        }
    }
    return true;
}

static bool follow_bights(const struct route_problem *problem, const struct gates *gates,
                          struct path *path)
{
    struct path points = {0};
    const bool moved = bight_follow(problem, gates, &points) && go_by(problem, &points, path);
    free(points.points);
    return moved;
}

static bool keep_to_starboard(const struct route_problem *problem, const struct scheme *scheme,
                              bool drawn, struct path *path)
{
    struct gates gates = gates_lay(problem, path);
    const bool stays = drawn && may_stay(&gates);
    const bool rough = !stays && follow_bights(problem, &gates, path);
    bool changed = rough;
    for (int pass = 0; !stays && pass < MOST_PASSES; pass++) {
        if (changed) {
            free(gates.items);
            gates = gates_lay(problem, path);
        }
        if (!gates_open(problem, scheme, &gates) || (is_settled(&gates) && !(rough && pass == 0)) ||
            !pass_through(problem, &gates, path)) {
            break;
        }
        changed = true;
    }
    free(gates.items);
    return changed;
}

bool lanes_keep(const struct route_problem *problem, struct path *path)
{
    if (!problem->waters.chart || path->count < 2) {
        return false;
    }
    const struct scheme scheme = scheme_around(problem, path);
    const bool led = scheme_keep(&scheme, problem, path);
    const bool drawn =
        !led && waters_passable(&problem->waters, path->points[0], path->points[path->count - 1],
                                problem->least_margin_m);
    const bool moved = keep_to_starboard(problem, &scheme, drawn, path);
    free(scheme.areas);
    return moved;
}
