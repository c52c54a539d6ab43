#include "planner/avoid/channel_run.h"

#include "planner/chart/channel.h"

/* Where it lies across a bend is hard to tell, so it is expected to come out on its own side. */
#define BEND_COSINE 0.97
#define OWN_SIDE_SHARE 0.42

#define MOST_CUTS 10 /* each takes microseconds */
#define SHORTEST_STRIDE_M 30.0
#define STEEPEST_SLANT 0.6 /* at which it moves across, where the channel widens or bends */

static struct vec2 along(const struct channel_cut *cut)
{
    return vec2_scale(vec2_starboard(cut->starboard), -1);
}

static double share_across(const struct channel_cut *cut)
{
    return cut->starboard_m / (cut->port_m + cut->starboard_m);
}

double channel_run(const struct chart *chart, const struct target *target, double until_s,
                   struct vec2 positions[PLAN_POINTS])
{
    const double speed_mps = vec2_length(target->velocity);
    struct channel_cut cut;
    if (!chart || speed_mps == 0 ||
        !channel_cut_at(chart, target->position, vec2_unit(target->velocity), &cut)) {
        return 0;
    }
    struct vec2 direction = along(&cut);
    const double cosine = vec2_dot(direction, target->velocity) / speed_mps;
    double share = share_across(&cut);
    const struct vec2 first = direction;
    const double stride_m = greater(speed_mps * until_s / MOST_CUTS, SHORTEST_STRIDE_M);
    struct vec2 from = target->position;
    double from_s = 0;
    for (size_t point = 0; point < PLAN_POINTS;) {
        struct vec2 to = vec2_along(from, direction, stride_m);
        if (from_s < until_s && channel_cut_at(chart, to, direction, &cut)) {
            if (target->turn_rate_radps != 0 || vec2_dot(along(&cut), first) < BEND_COSINE) {
                share = lesser(share, OWN_SIDE_SHARE);
            }
            const double across_m = (share_across(&cut) - share) * (cut.port_m + cut.starboard_m);
            to = vec2_along(to, cut.starboard,
                            clamp(across_m, -STEEPEST_SLANT * stride_m, STEEPEST_SLANT * stride_m));
            direction = along(&cut);
        }
        const double stride_s = vec2_distance(from, to) / speed_mps;
        for (;
             point < PLAN_POINTS && (plan_times_s[point] <= from_s + stride_s || from_s >= until_s);
             point++) {
            positions[point] =
                vec2_along(from, vec2_sub(to, from), (plan_times_s[point] - from_s) / stride_s);
        }
        from = to;
        from_s += stride_s;
    }
    return cosine;
}
