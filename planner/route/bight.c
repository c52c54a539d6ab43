#include "planner/route/bight.h"

#define MOST_DETOUR 1.6 /* times the short cut; a channel that is longer goes somewhere else */
#define STEP_WIDTHS 0.25
#define LEAST_STEP_M 10.0
#define MOST_BLIND_STEPS 4
#define JOINING_WIDTHS 1.5 /* the distance in which the way comes over to the starboard side */

/* A walk along the middle of a channel. */
struct bight_walk {
    struct vec2 point;
    struct channel_cut cut;
    double done_m;
};

static double step_m(const struct bight_walk *walk)
{
    return greater(STEP_WIDTHS * channel_width_m(&walk->cut), LEAST_STEP_M);
}

static struct vec2 ahead_of(const struct channel_cut *cut)
{
    return vec2_scale(vec2_starboard(cut->starboard), -1);
}

/* The point on the walk's cut that is this share of the width from the port side. */
static struct vec2 across(const struct bight_walk *walk, double share)
{
    return vec2_along(walk->point, walk->cut.starboard,
                      share * channel_width_m(&walk->cut) - walk->cut.port_m);
}

/* False where the channel ends. It goes straight on past a short gap in the sides. */
static bool walk_on(const struct chart *chart, struct bight_walk *walk)
{
    const struct vec2 ahead = ahead_of(&walk->cut);
    struct vec2 point = across(walk, 0.5);
    for (int step = 0; step < MOST_BLIND_STEPS; step++) {
        struct channel_cut cut;
        walk->done_m += step_m(walk);
        point = vec2_along(point, ahead, step_m(walk));
        if (channel_cut_at(chart, point, ahead, &cut)) {
            walk->point = point;
            walk->cut = cut;
            return true;
        }
    }
    return false;
}

/* The last gate from `first` on at which the path goes the walk's way, abreast of it; or NULL. */
static const struct gate *gate_abreast(const struct bight_walk *walk, const struct gate *first,
                                       const struct gate *end)
{
    const struct vec2 middle = across(walk, 0.5);
    const struct gate *found = NULL;
    for (const struct gate *gate = first; gate < end; gate++) {
        const struct vec2 offset = vec2_sub(gate->point, middle);
        if (vec2_dot(gate->starboard, walk->cut.starboard) > 0 &&
            fabs(vec2_cross(walk->cut.starboard, offset)) <= step_m(walk) &&
            fabs(vec2_dot(walk->cut.starboard, offset)) <= channel_width_m(&walk->cut) / 2) {
            found = gate;
        }
    }
    return found;
}

/* Appends the way by the channel from a gate to the last one at which the path is back in it, after
 * `left`. Returns that gate; or NULL, having appended nothing. */
static const struct gate *walk_round(const struct route_problem *problem, const struct gate *from,
                                     const struct gate *left, const struct gate *end,
                                     struct path *points)
{
    struct bight_walk walk = {.point = from->point, .cut = from->cut};
    struct path way = {0};
    const struct gate *back = NULL;
    size_t way_count = 0;
    while (walk.done_m < MOST_DETOUR * (end[-1].along_m - from->along_m) &&
           walk_on(problem->waters.chart, &walk)) {
        path_add(&way, across(&walk, 0.75));
        const struct gate *gate = gate_abreast(&walk, left, end);
        if (gate && walk.done_m < MOST_DETOUR * (gate->along_m - from->along_m)) {
            back = gate;
            way_count = way.count;
        }
    }
    const double joining_m = JOINING_WIDTHS * channel_width_m(&from->cut);
    for (size_t i = 0; i < way_count; i++) {
        const struct vec2 point = way.points[i];
        if (vec2_distance(point, from->point) > joining_m &&
            vec2_distance(point, back->point) > joining_m &&
            route_problem_has_margin(problem, point)) {
            path_add(points, point);
        }
    }
    free(way.points);
    return back;
}

bool bight_follow(const struct route_problem *problem, const struct gates *gates,
                  struct path *points)
{
    const struct gate *end = &gates->items[gates->count];
    bool found = false;
    for (const struct gate *gate = gates->items; gate < end; gate++) {
        const bool enters = gate->in_channel && (gate == gates->items || !gate[-1].in_channel);
        if (gate->is_corner || enters) {
            path_add(points, gate->point);
        }
        const struct gate *left = gate;
        while (enters && left < end && left->in_channel) {
            left++;
        }
        const struct gate *back =
            enters && left < end ? walk_round(problem, gate, left, end, points) : NULL;
        if (back) {
            path_add(points, back->point);
            gate = back;
            found = true;
        }
    }
    return found;
}
