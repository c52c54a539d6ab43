#include "planner/avoid/scorer.h"

#include "planner/avoid/meeting_cost.h"
#include "planner/chart/channel.h"

#define CHART_SEARCH_M 600.0
#define LAND_HORIZON_S 125.0
#define USUAL_ERROR_M 2.0 /* of the position, which a route allows for already */

/* After this time a trajectory is too coarse to be held to more than a share of the clearance. */
#define SURE_S 30.0
#define COARSE_SHARE 0.8

/* Within this share of the clearance from the route, the water is known to be open. */
#define ON_ROUTE_SHARE 0.3

#define EXTRA_WAY_PRICE 0.15 /* besides its time: waiting is better than wandering */
#define TURNING_S_PER_RAD 2.0
#define SPEED_CHANGE_S 2.0 /* for a change by the whole ordered speed */
#define HASTE_S_PER_S 0.8  /* for going too fast by the cruising speed */
#define OUTRUNNING_PRICE 1.5
#define ASTERN_S_PER_S 1.0
#define OFF_ROUTE_S_PER_S 0.01 /* at one passing distance */
#define OFF_STATION_S_PER_S 0.05
#define WRONG_SIDE_S_PER_S 0.8    /* for each clearance */
#define WRONG_SIDE_CLEARANCES 4.0 /* beyond which it gets no worse */
#define CHANNEL_LOOKS 3
#define CHANNEL_LOOK_S 25.0 /* apart, along the route */

#define PORT_SLANT 0.12 /* about 7 degrees */
#define PORT_TURN_S 60.0
#define PORT_PATIENCE_S 20.0 /* a later turn may never be made */
#define PORT_TURN_LASTS_S 4.0

/* Rule 9. Half way from the route to the middle of the channel, here or soon ahead. */
static double own_side_m(const struct situation *situation)
{
    const struct guidance *guidance = &situation->guidance;
    const bool applies =
        guidance->line && situation->waters.chart && situation->params->planner_keep_lanes;
    for (int look = 0; applies && look < CHANNEL_LOOKS; look++) {
        struct route_line_cursor cursor = {guidance->line->segment};
        const double along_m =
            guidance->place.along_m + look * CHANNEL_LOOK_S * guidance->top_speed_mps;
        const struct vec2 point = route_line_seek(guidance->line, &cursor, along_m);
        struct channel_cut cut;
        if (channel_cut_at(situation->waters.chart, point,
                           route_line_direction(guidance->line, &cursor), &cut)) {
            return lesser(cut.starboard_m - cut.port_m, 0) / 4;
        }
    }
    return -INFINITY;
}

void scorer_open(struct scorer *scorer, const struct situation *situation)
{
    scorer->situation = situation;
    scorer->open_m =
        waters_clearance_m(&situation->waters, situation->own.position, CHART_SEARCH_M);
    scorer->own_side_m = own_side_m(situation);
    futures_foresee(&scorer->futures, situation, scorer->open_m);
}

static double lost_s(const struct situation *situation, const struct sailed_plan *sailed)
{
    const struct guidance *guidance = &situation->guidance;
    if (!guidance->line) {
        return 0;
    }
    const double to_go_s =
        (sailed->remaining_m - route_line_length_m(guidance->line) + guidance->place.along_m) /
        guidance->top_speed_mps;
    return plan_times_s[sailed->last] + to_go_s +
           EXTRA_WAY_PRICE * (sailed->way_s[sailed->last] + to_go_s);
}

static void price_manners(const struct scorer *scorer, const struct sailed_plan *sailed,
                          struct price *price)
{
    const struct situation *situation = scorer->situation;
    const struct guidance *guidance = &situation->guidance;
    const struct trajectory *trajectory = &sailed->trajectory;
    const double passing_m = situation->params->safety_passing_distance_m;
    double port_s = 0;
    price->comfort_s = TURNING_S_PER_RAD * sailed->turning_rad;
    for (size_t point = 0; point + 1 < trajectory->count; point++) {
        const double step_s = plan_times_s[point + 1] - plan_times_s[point];
        const double speed_mps = trajectory->points[point].speed_mps;
        const double change_mps = fabs(trajectory->points[point + 1].speed_mps - speed_mps);
        const double pace_mps = sailed->pace_mps[point];
        const double haste = greater(speed_mps - pace_mps, 0) / situation->vessel->cruise_mps;
        /* Time that is gained by going too fast is a loss: haste is for getting aside, not ahead.
         */
        const double gain =
            haste > 0 && guidance->line
                ? greater(speed_mps * sqrt(greater(1 - square(sailed->slant[point]), 0)) - pace_mps,
                          0) /
                      guidance->top_speed_mps
                : 0;
        const double astray_s =
            guidance->line ? OFF_ROUTE_S_PER_S * fabs(sailed->offset_m[point])
                           : OFF_STATION_S_PER_S *
                                 vec2_distance(trajectory->points[point].position, guidance->goal);
        price->comfort_s +=
            SPEED_CHANGE_S * change_mps / guidance->top_speed_mps +
            step_s * (astray_s / passing_m + HASTE_S_PER_S * haste + (1 + OUTRUNNING_PRICE) * gain +
                      ASTERN_S_PER_S * (speed_mps < 0));
        const double wrong_m = scorer->own_side_m - sailed->offset_m[point];
        price->rules_s +=
            step_s * WRONG_SIDE_S_PER_S *
            clamp(wrong_m / situation->params->safety_clearance_m, 0, WRONG_SIDE_CLEARANCES);
        if (plan_times_s[point] < scorer->futures.port_forbidden_s &&
            sailed->slant[point] < -PORT_SLANT) {
            port_s += step_s / (1 + square(plan_times_s[point] / PORT_PATIENCE_S));
        }
    }
    price->turns_to_port = port_s > PORT_TURN_LASTS_S;
    price->rules_s += PORT_TURN_S * lesser(port_s / (2 * PORT_TURN_LASTS_S), 1);
}

/* Walks along one step, by as far each time as is known to be open. `known` is a circle of open
 * water round the last place that was looked at. */
struct open_water {
    struct vec2 centre;
    double radius_m;
};

static double step_land_s(const struct scorer *scorer, const struct sailed_plan *sailed,
                          size_t point, bool on_route, struct open_water *known)
{
    const struct situation *situation = scorer->situation;
    const struct vec2 from = sailed->trajectory.points[point].position;
    const struct vec2 to = sailed->trajectory.points[point + 1].position;
    const double time_s = plan_times_s[point];
    const double contact_m =
        situation->params->vessel_length_m / 2 + situation->own.position_error_m;
    const double whole_m = situation->params->safety_clearance_m +
                           greater(situation->own.position_error_m - on_route * USUAL_ERROR_M, 0);
    const double keep_m =
        greater(time_s < SURE_S ? whole_m : COARSE_SHARE * whole_m, contact_m + 1);
    const double length_m = greater(vec2_distance(from, to), 1e-3);
    const double stride_m = greater(keep_m / 2, length_m / 8);
    double cost = 0;
    double done_m = 0;
    while (done_m < length_m) {
        const double span_m = lesser(stride_m, length_m - done_m);
        const struct vec2 place =
            vec2_along(from, vec2_sub(to, from), (done_m + span_m) / length_m);
        double clearance_m = known->radius_m - vec2_distance(place, known->centre);
        if (clearance_m < keep_m) {
            clearance_m = waters_clearance_m(&situation->waters, place, 8 * keep_m);
            *known = (struct open_water){place, clearance_m};
            cost += span_m * meeting_cost_of_clearance(clearance_m, keep_m, contact_m);
        }
        done_m += span_m + greater(clearance_m - keep_m, 0);
    }
    return cost / length_m * meeting_cost_exposure_s(sailed, point);
}

static double land_s(const struct scorer *scorer, const struct sailed_plan *sailed, double limit_s)
{
    const struct situation *situation = scorer->situation;
    const double on_route_m = ON_ROUTE_SHARE * situation->params->safety_clearance_m;
    struct open_water known = {situation->own.position, scorer->open_m};
    double cost_s = 0;
    for (size_t point = 0; point + 1 < sailed->trajectory.count &&
                           sailed->way_s[point] < LAND_HORIZON_S && cost_s <= limit_s;
         point++) {
        const bool on_route = situation->guidance.line &&
                              fabs(sailed->offset_m[point]) < on_route_m &&
                              fabs(sailed->offset_m[point + 1]) < on_route_m;
        if (point > sailed->last && !situation->guidance.stops_at_goal) {
            break;
        }
        cost_s += on_route && plan_times_s[point] > SURE_S
                      ? 0
                      : step_land_s(scorer, sailed, point, on_route, &known);
    }
    return cost_s;
}

struct price scorer_price(const struct scorer *scorer, const struct sailed_plan *sailed,
                          double limit_s)
{
    const struct situation *situation = scorer->situation;
    struct price price = {.time_s = lost_s(situation, sailed)};
    price_manners(scorer, sailed, &price);
    price.total_s = price.time_s + price.comfort_s + price.rules_s;
    double worst_s = 0;
    for (size_t index = 0; index < scorer->futures.count && price.total_s <= limit_s; index++) {
        const struct future *future = &scorer->futures.items[index];
        const struct meeting_cost cost =
            meeting_cost_of(situation, future, scorer->futures.patience_s, sailed);
        price.traffic_s += cost.room_s;
        price.rules_s += cost.rules_s;
        price.total_s += cost.room_s + cost.rules_s;
        price.crossed = cost.breaks_rule ? future->target : price.crossed;
        if (cost.room_s + cost.rules_s > worst_s) {
            worst_s = cost.room_s + cost.rules_s;
            price.worst = future->target;
        }
    }
    if (price.total_s <= limit_s) {
        price.land_s = land_s(scorer, sailed, limit_s - price.total_s);
        price.total_s += price.land_s;
    }
    return price;
}
