#include "evaluator/sim/grounding.h"

#include "planner/chart/waters.h"

#define CLEARANCE_SEARCH_M 2000.0
#define FINEST_M 0.01
#define SWEEP_STEP_M 0.1

/* What a boat may use in leaving a berth, in its own lengths: room to turn, and a slanting way. */
#define BERTH_INLAND_LENGTHS 2.0
#define BERTH_ALONG_LENGTHS 10.0

#define MOST_PIECES 64 /* each halving adds one, and 30 bring any hull down to FINEST_M */

/* Whether a hazard is within the margin of the hull. The chart gives only distances from points, so
 * the hull is halved until each piece is plainly clear or plainly not. */
static bool is_within(const struct chart *chart, const struct silhouette *hull, double margin_m)
{
    struct silhouette pieces[MOST_PIECES];
    pieces[0] = *hull;
    for (size_t count = 1; count > 0;) {
        struct silhouette piece = pieces[--count];
        const double radius_m = silhouette_radius_m(&piece);
        const double distance_m =
            chart_hazard_distance_m(chart, piece.centre, radius_m + margin_m + 1) - margin_m;
        if (distance_m > radius_m) {
            continue;
        }
        if (distance_m <= lesser(piece.half_length_m, piece.half_beam_m) || radius_m < FINEST_M) {
            return true;
        }
        const bool lengthwise = piece.half_length_m > piece.half_beam_m;
        double *half_m = lengthwise ? &piece.half_length_m : &piece.half_beam_m;
        *half_m /= 2;
        const struct vec2 shift =
            vec2_scale(lengthwise ? piece.ahead : vec2_starboard(piece.ahead), *half_m);
        pieces[count] = pieces[count + 1] = piece;
        pieces[count++].centre = vec2_add(piece.centre, shift);
        pieces[count++].centre = vec2_sub(piece.centre, shift);
    }
    return false;
}

static double inland_m(const struct chart *chart, struct vec2 point)
{
    return -waters_clearance_m(&(struct waters){.chart = chart}, point, CLEARANCE_SEARCH_M);
}

static bool is_on_shore(const struct chart *chart, const struct silhouette *boat)
{
    for (size_t index = 0; index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if ((shape.kind == CHART_LAND || shape.kind == CHART_SHOAL) &&
            chart_blocks(chart, &shape) &&
            chart_shape_distance_m(&shape, boat->centre) <= silhouette_radius_m(boat)) {
            return true;
        }
    }
    return false;
}

struct grounding grounding_start(const struct chart *chart, const struct silhouette *boat)
{
    struct grounding grounding = {.chart = chart, .berth = boat->centre};
    if (chart && is_within(chart, boat, 0) && is_on_shore(chart, boat)) {
        grounding.berthed = true;
        grounding.berth_inland_m = greater(0, inland_m(chart, boat->centre));
    }
    return grounding;
}

static bool is_leaving_berth(const struct grounding *grounding, const struct silhouette *boat)
{
    const double length_m = 2 * boat->half_length_m;
    return vec2_distance(boat->centre, grounding->berth) <
               grounding->berth_inland_m + BERTH_ALONG_LENGTHS * length_m &&
           inland_m(grounding->chart, boat->centre) <
               grounding->berth_inland_m + BERTH_INLAND_LENGTHS * length_m &&
           is_within(grounding->chart, boat, PASSING_PARTED_M);
}

static bool strikes(const struct chart *chart, const struct boat_sweep *boat, double travel_m)
{
    const int parts = (int)(travel_m / SWEEP_STEP_M) + 1;
    for (int part = parts; part > 0; part--) {
        const struct silhouette hull =
            silhouette_between(&boat->from, &boat->to, (double)part / parts);
        if (is_within(chart, &hull, 0)) {
            return true;
        }
    }
    return false;
}

void grounding_watch(struct grounding *grounding, const struct boat_sweep *boat,
                     struct outcome *outcome)
{
    const struct chart *chart = grounding->chart;
    if (!chart) {
        return;
    }
    grounding->travel_left_m -= vec2_distance(boat->from.centre, boat->to.centre);
    if (grounding->travel_left_m > 0) {
        return;
    }
    const double clearance_m = chart_hazard_distance_m(chart, boat->to.centre, CLEARANCE_SEARCH_M);
    if (clearance_m < CLEARANCE_SEARCH_M) {
        outcome->clearance_m = lesser(outcome->clearance_m, clearance_m);
    }
    const double radius_m = silhouette_radius_m(&boat->to);
    const double travel_m = silhouette_travel_m(&boat->from, &boat->to);
    grounding->berthed = grounding->berthed && is_leaving_berth(grounding, &boat->to);
    if (grounding->touching) {
        grounding->touching = is_within(chart, &boat->to, PASSING_PARTED_M);
    } else if (!grounding->berthed && clearance_m <= radius_m + travel_m) {
        grounding->touching = strikes(chart, boat, travel_m);
        outcome->contacts += grounding->touching;
    }
    grounding->travel_left_m =
        clearance_m - greater(outcome->clearance_m, radius_m + PASSING_PARTED_M);
}
