#include "pilot/track/smoothing.h"

#define KEPT 0.995          /* of the sums, at each report */
#define SETTLED_REPORTS 12  /* a younger track's shares are still falling */
#define FIRST_DOUBT_M2 0.5  /* of kicks; until they add up to more, less is undone */
#define LONGEST_MEMORY 16.0 /* reports; more is what unsmoothed positions look like */
#define FARTHEST_M 80.0

/* The filter is taken to be a straight line through its last n echoes. Its shares of the miss are
 * then 2(2n - 1) / n(n + 1) and 6 / n(n + 1), and this finds n from their ratio. */
static double memory_reports(const struct smoothing *smoothing)
{
    const double ratio = smoothing->jump_by_kick / (smoothing->kick_by_kick + FIRST_DOUBT_M2);
    const double reports = (3 * ratio + 1) / 2;
    return reports < LONGEST_MEMORY ? reports : 0;
}

struct vec2 smoothing_undo(struct smoothing *smoothing, struct smoothed_report *last,
                           struct smoothed_report report, struct vec2 across, double sweep_s)
{
    const double step_s = report.time_s - last->time_s;
    const struct vec2 jump =
        vec2_sub(report.position, vec2_along(last->position, last->velocity, step_s));
    const struct vec2 kick =
        vec2_scale(vec2_sub(report.velocity, last->velocity), lesser(step_s, sweep_s));
    report.count = last->count + 1;
    *last = report;

    const double reports = clamp(memory_reports(smoothing), 2, greater(report.count, 2));
    const struct vec2 rest_of_miss = vec2_scale(kick, (reports - 1) * (reports - 2) / 6);
    if (!(vec2_length(rest_of_miss) < FARTHEST_M && vec2_length(jump) < FARTHEST_M)) {
        return report.position;
    }
    if (report.count >= SETTLED_REPORTS) {
        const double kick_m = vec2_dot(kick, across);
        smoothing->jump_by_kick = KEPT * smoothing->jump_by_kick + vec2_dot(jump, across) * kick_m;
        smoothing->kick_by_kick = KEPT * smoothing->kick_by_kick + square(kick_m);
    }
    return vec2_add(report.position, rest_of_miss);
}
