#include "planner/avoid/futures.h"

#include "planner/avoid/channel_run.h"
#include "planner/avoid/encounter.h"
#include "planner/chart/channel.h"

#define HORIZON_S (plan_times_s[PLAN_POINTS - 1])
#define FIXED_HORIZON_S 120.0
#define MOST_VESSELS 40
#define REACH_PASSING_DISTANCES 3.3
#define ROOM_PASSING_DISTANCES 2.0
#define LEAST_ROOM_SHARE 0.2

/* The more vessels there are, the less a distant meeting says of what will really happen. */
#define PATIENCE_S 130.0
#define LEAST_PATIENCE_S 33.0
#define BUSY_S 200.0
#define QUIET_COUNT 3
#define PATIENCE_LOST_EACH 0.45

#define CLUTTER_WEIGHT 0.05
#define TURNING_S 25.0
#define MOST_TURN_RAD (70 * DEGREE_RAD)
#define STRAIGHT_WEIGHT 0.5 /* when something else is likelier */
#define SWERVE_RAD (40 * DEGREE_RAD)
#define SWERVE_WEIGHT 0.04
#define SWERVE_WITHIN_S 40.0

#define LARGE_SHIP_M 220.0
#define LARGE_SHIP_WEIGHT 0.3
#define SEA_ROOM_M 250.0

/* The boat stands on until the passing distance would be lost this soon. */
#define LAST_MOMENT_S 80.0
#define YOUNG_TRACK_S 70.0

/* A vessel follows a channel if it is within about 12 degrees of its direction, and not beyond 45.
 */
#define ALONG_COSINE 0.978
#define ACROSS_COSINE 0.7
#define CHANNEL_BEYOND_S 30.0
#define STRAYING_WEIGHT 0.05
#define STRAYING_POINT 13      /* until which it may still hold its course, wherever that leads */
#define CHANNEL_STEADINESS 0.7 /* by which share it is less likely to swerve there */

struct traffic_view {
    const struct situation *situation;
    struct futures *futures;
    double open_m;
    struct vec2 on_route[PLAN_POINTS]; /* where the boat would be */
    double fastest_mps;                /* of the boat */
    double sea_room;                   /* 0 to 1 */
    size_t other_count;                /* vessels under way that the boat does not stand on for */
};

static struct future *add(struct traffic_view *traffic, const struct target *target, double weight,
                          bool is_main)
{
    struct futures *futures = traffic->futures;
    if (futures->count == FUTURES_MAX || weight <= 0) {
        return NULL;
    }
    const bool round = target->ahead.x == 0 && target->ahead.y == 0 && target->fixed;
    struct future *future = &futures->items[futures->count];
    future->target = target;
    future->weight = weight;
    future->is_main = is_main;
    future->is_large = future->follows_channel = false;
    future->passing_m = target->passing_m;
    future->half_length_m = round ? 0 : target->length_m / 2;
    future->half_beam_m = (round ? target->length_m : target->beam_m) / 2;
    const double near_m =
        target->fixed ? 2 * traffic->situation->params->safety_clearance_m : target->passing_m;
    future->reach_m = (is_main ? vec2_length(target->velocity) * FUTURES_BOW_S / 2 : 0) +
                      target->length_m / 2 +
                      near_m * (is_main && !target->fixed ? REACH_PASSING_DISTANCES : 1) +
                      target->position_error_m;
    return future;
}

/* Where the boat would meet the vessel on its route, and how much water lies beside it there. */
static void measure_meeting(const struct traffic_view *traffic, struct future *future)
{
    const struct situation *situation = traffic->situation;
    size_t nearest = future->first;
    double least = INFINITY;
    for (size_t point = future->first; point <= future->end; point++) {
        const struct vec2 offset = vec2_sub(future->positions[point], traffic->on_route[point]);
        if (vec2_dot(offset, offset) < least) {
            least = vec2_dot(offset, offset);
            nearest = point;
        }
    }
    future->meeting_s = plan_times_s[nearest];
    future->room_m = INFINITY;
    const double wanted_m = ROOM_PASSING_DISTANCES * future->passing_m;
    const double clearance_m = situation->params->safety_clearance_m;
    if (future->is_large || future->target->fixed || least > square(future->reach_m) ||
        vec2_distance(future->positions[nearest], situation->own.position) + wanted_m +
                clearance_m <
            traffic->open_m) {
        return;
    }
    const size_t from = nearest - (nearest > 0);
    const struct vec2 run = vec2_sub(future->positions[from + 1], future->positions[from]);
    const struct vec2 abeam = vec2_scale(vec2_starboard(run), 1 / greater(vec2_length(run), 1e-6));
    double room_m = 0;
    for (int side = -1; side <= 1 && room_m < wanted_m; side += 2) {
        room_m = greater(room_m, waters_run_m(&situation->waters, future->positions[nearest],
                                              vec2_scale(abeam, side), clearance_m, wanted_m));
    }
    future->room_m =
        room_m < wanted_m ? greater(room_m, LEAST_ROOM_SHARE * future->passing_m) : INFINITY;
}

/* Keeps the future if the boat could ever come near it. */
static void keep(struct traffic_view *traffic, struct future *future, double horizon_s)
{
    const struct own_state *own = &traffic->situation->own;
    future->first = future->end = 0;
    for (size_t point = 1; point < PLAN_POINTS && plan_times_s[point - 1] < horizon_s; point++) {
        const double step_m = vec2_distance(future->positions[point], future->positions[point - 1]);
        const double near_m = future->reach_m + step_m + traffic->fastest_mps * plan_times_s[point];
        const struct vec2 offset = vec2_sub(future->positions[point], own->position);
        if (vec2_dot(offset, offset) < square(near_m)) {
            future->first = future->end == 0 ? point - 1 : future->first;
            future->end = point;
        }
    }
    if (future->end > 0) {
        measure_meeting(traffic, future);
        traffic->futures->count++;
    }
}

/* It turns at a rate until it has turned so far, and then holds on. */
static void run_turning(struct future *future, double rate_radps, double most_rad)
{
    struct vec2 velocity = future->target->velocity;
    double left_rad = most_rad;
    future->positions[0] = future->target->position;
    for (size_t point = 1; point < PLAN_POINTS; point++) {
        const double step_s = plan_times_s[point] - plan_times_s[point - 1];
        const double turn_rad = lesser(fabs(rate_radps) * step_s, left_rad);
        const struct vec2 before = velocity;
        if (turn_rad > 0) {
            const struct vec2 turn = vec2_polar(copysign(turn_rad, rate_radps), 1);
            velocity = vec2_along(vec2_scale(before, turn.y), vec2_starboard(before), turn.x);
            left_rad -= turn_rad;
        }
        future->positions[point] =
            vec2_along(future->positions[point - 1], vec2_add(before, velocity), step_s / 2);
    }
}

static void add_turning(struct traffic_view *traffic, const struct target *target, double weight,
                        bool is_main, double rate_radps, double most_rad, double horizon_s)
{
    struct future *future = add(traffic, target, weight, is_main);
    if (future) {
        run_turning(future, rate_radps, most_rad);
        keep(traffic, future, horizon_s);
    }
}

/* How plainly a vessel's course leads off the path that it is expected to take, from 0 to 1. What
 * the error of its velocity explains is no evidence. */
static double straying(const struct target *target, const struct vec2 path[PLAN_POINTS])
{
    const double time_s = plan_times_s[STRAYING_POINT];
    const struct vec2 straight = vec2_along(target->position, target->velocity, time_s);
    const double error_m = greater(target->velocity_error_mps * time_s, 1e-3);
    return clamp(vec2_distance(straight, path[STRAYING_POINT]) / error_m - 1, 0, 1);
}

/* Returns how surely the vessel follows a channel, from 0 to 1. */
static double add_following(struct traffic_view *traffic, const struct target *target,
                            double weight, double soonest_s)
{
    struct future *future =
        traffic->open_m < CHANNEL_WIDEST_M ? add(traffic, target, weight, true) : NULL;
    if (!future) {
        return 0;
    }
    const double cosine =
        channel_run(traffic->situation->waters.chart, target,
                    CHANNEL_BEYOND_S + 1.5 * greater(soonest_s, 0), future->positions);
    const double sureness = clamp((cosine - ACROSS_COSINE) / (ALONG_COSINE - ACROSS_COSINE), 0, 1);
    if (sureness > 0) {
        future->weight *= lesser(2 * sureness, 1);
        future->follows_channel = true;
        const double strays = straying(target, future->positions);
        keep(traffic, future, HORIZON_S);
        add_turning(traffic, target, weight * STRAYING_WEIGHT * sureness * strays, false, 0, 0,
                    plan_times_s[STRAYING_POINT]);
    }
    return sureness;
}

/* Rule 17: alone with such a vessel the boat holds on, for as long as it could still get clear by
 * its own action. While it must alter for others anyway, it does not count on being kept clear of.
 */
static double duty_weight(const struct traffic_view *traffic, const struct target *target)
{
    const struct situation *situation = traffic->situation;
    if (!encounter_is_theirs_to_avoid(target->encounter)) {
        return 1;
    }
    const struct manoeuvre wanted = situation->guidance.wanted;
    const struct vec2 offset = vec2_sub(target->position, situation->own.position);
    const struct vec2 motion =
        vec2_sub(target->velocity, vec2_polar(wanted.course_rad, wanted.speed_mps));
    const double time_s = lesser(encounter_time_to_range_s(offset, motion, target->passing_m),
                                 encounter_closest_approach(offset, motion).time_s);
    const double others = (double)traffic->other_count;
    return time_s < LAST_MOMENT_S ? 1 : others / (others + 1);
}

/* A vessel at rest reaches no farther than the land, nor more than half way to its neighbour. */
static double longest_at_rest_m(const struct situation *situation, const struct target *target)
{
    double length_m = 2 * waters_clearance_m(&(struct waters){.chart = situation->waters.chart},
                                             target->position, LARGE_SHIP_M / 2);
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *other = &situation->targets[index];
        if (other != target && other->fixed) {
            length_m = lesser(vec2_distance(other->position, target->position), length_m);
        }
    }
    return length_m;
}

/* An echo says nothing of size. */
static void add_as_large_ship(struct traffic_view *traffic, const struct target *target,
                              double weight)
{
    if (target->size_known || target->mmsi) {
        return;
    }
    const double length_m =
        target->fixed ? longest_at_rest_m(traffic->situation, target) : LARGE_SHIP_M;
    const double likelihood = target->fixed ? length_m > 2 * target->length_m : traffic->sea_room;
    struct future *future = add(traffic, target, weight * LARGE_SHIP_WEIGHT * likelihood, false);
    if (future) {
        future->is_large = true;
        future->half_length_m = target->fixed ? 0 : length_m / 2;
        future->half_beam_m = length_m / (target->fixed ? 2 : 12);
        future->passing_m = params_passing_m(traffic->situation->params, length_m);
        future->reach_m += future->passing_m;
        run_turning(future, 0, 0);
        keep(traffic, future, HORIZON_S);
    }
}

static void add_vessel(struct traffic_view *traffic, const struct target *target, double soonest_s)
{
    const double belief = target->established || encounter_can_judge(target) ? 1 : CLUTTER_WEIGHT;
    /* Until a track is good enough to tell who gives way, the boat acts for it only if it is near.
     */
    const double ripeness =
        encounter_can_judge(target) ? 1 : clamp(2 - 2 * soonest_s / YOUNG_TRACK_S, 0, 1);
    const double weight = belief * ripeness * duty_weight(traffic, target);
    if (target->fixed) {
        add_turning(traffic, target, weight, true, 0, 0, HORIZON_S);
        add_as_large_ship(traffic, target, weight);
        return;
    }
    const double rate_radps = target->turn_rate_radps;
    const double follows = add_following(traffic, target, weight, soonest_s);
    if (rate_radps != 0) {
        add_turning(traffic, target, weight * (1 - (1 - STRAYING_WEIGHT) * follows), true,
                    rate_radps, lesser(fabs(rate_radps) * TURNING_S, MOST_TURN_RAD),
                    traffic->open_m < SEA_ROOM_M / 2 ? 1.5 * TURNING_S : HORIZON_S / 2);
    }

    /* A young track's velocity is little more than a guess, which is worth following only so far.
     */
    const double horizon_s =
        lesser(HORIZON_S, 2 * target->passing_m / greater(target->velocity_error_mps, 1e-3));
    add_turning(traffic, target,
                weight * (rate_radps != 0 ? STRAIGHT_WEIGHT : 1) * square(1 - follows), true, 0, 0,
                horizon_s);

    if (belief == 1) {
        add_as_large_ship(traffic, target, weight);
    }
    /* A vessel turns a radian in about three of its lengths. */
    const double swerve_radps =
        lesser(vec2_length(target->velocity) / (3 * target->length_m), 0.15);
    for (int side = -1; side <= 1 && soonest_s < SWERVE_WITHIN_S && belief == 1; side += 2) {
        add_turning(traffic, target, weight * SWERVE_WEIGHT * (1 - CHANNEL_STEADINESS * follows),
                    false, side * swerve_radps, SWERVE_RAD, 1.5 * SWERVE_WITHIN_S);
    }
}

static void note_duty(struct futures *futures, const struct situation *situation,
                      const struct target *target)
{
    if (encounter_forbids_port_turn(target->encounter)) {
        const struct approach approach =
            encounter_closest_approach(vec2_sub(target->position, situation->own.position),
                                       vec2_sub(target->velocity, situation->own.velocity));
        futures->port_forbidden_s = greater(futures->port_forbidden_s, approach.time_s);
    }
    futures->gives_way |= encounter_is_ours_to_avoid(target->encounter);
    futures->widest_m =
        greater(futures->widest_m, target->fixed ? target->length_m / 2 : target->passing_m);
}

void futures_foresee(struct futures *futures, const struct situation *situation, double open_m)
{
    const struct own_state *own = &situation->own;
    struct traffic_view traffic = {
        .situation = situation,
        .futures = futures,
        .open_m = open_m,
        .fastest_mps = greater(situation->guidance.fastest_mps, vec2_length(own->velocity))};
    futures->count = 0;
    futures->port_forbidden_s = 0;
    futures->gives_way = false;
    futures->widest_m = situation->params->safety_passing_distance_m;
    struct {
        const struct target *target;
        double soonest_s;
    } near[MOST_VESSELS + 1];
    size_t count = 0;
    double busy = 0;
    double fixed = 0;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const double soonest_s =
            encounter_soonest_s(target, own->position, situation->guidance.top_speed_mps);
        if (!(soonest_s < (target->fixed ? FIXED_HORIZON_S : HORIZON_S))) {
            continue;
        }
        busy += !target->fixed && soonest_s < BUSY_S;
        fixed += target->fixed;
        traffic.other_count += !target->fixed && soonest_s < BUSY_S &&
                               !encounter_is_theirs_to_avoid(target->encounter);
        note_duty(futures, situation, target);
        size_t place = count;
        for (; place > 0 && near[place - 1].soonest_s > soonest_s; place--) {
            near[place] = near[place - 1];
        }
        near[place].target = target;
        near[place].soonest_s = soonest_s;
        count += count < MOST_VESSELS;
    }
    const double beyond = greater(busy - QUIET_COUNT, 0);
    futures->patience_s = greater(PATIENCE_S / (1 + PATIENCE_LOST_EACH * beyond), LEAST_PATIENCE_S);
    traffic.sea_room = square(clamp(open_m / SEA_ROOM_M, 0, 1)) *
                       greater(1 - greater(busy + fixed - QUIET_COUNT, 0) / QUIET_COUNT, 0);
    const struct guidance *guidance = &situation->guidance;
    struct route_line_cursor cursor = {guidance->line ? guidance->line->segment : 0};
    for (size_t point = 0; count > 0 && point < PLAN_POINTS; point++) {
        traffic.on_route[point] =
            guidance->line ? route_line_seek(guidance->line, &cursor,
                                             guidance->place.along_m +
                                                 guidance->top_speed_mps * plan_times_s[point])
                           : own->position;
    }
    for (size_t index = 0; index < count; index++) {
        add_vessel(&traffic, near[index].target, near[index].soonest_s);
    }
}
