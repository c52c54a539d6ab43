#include "evaluator/sim/judge.h"

#include <string.h>

#include "common/memory.h"
#include "evaluator/sim/grounding.h"
#include "evaluator/sim/weaving.h"

#define HELM_DEAD_BAND 0.1
#define AVERAGING_S 4.0               /* of the boat's motion, for judging its conduct */
#define TURNING_RAD (10 * DEGREE_RAD) /* between its heading and its average */
#define CONDUCT_STEPS 10

/* The least swings that another skipper would notice. */
#define WEAVE_RAD (15 * DEGREE_RAD)
#define WEAVE_CRUISE_SHARE 0.25

/* A boat is waiting if it has stayed this long within its turning circle, or within the distance of
 * an arrival if that is more. */
#define WAITING_S 120.0

struct watched {
    struct conduct_record conduct;
    struct engagement engagement;
};

struct judge {
    const struct scenario *scenario;
    const struct truth *truth;
    struct params params;
    struct outcome outcome;
    uint64_t step;
    size_t waypoints_passed;
    struct boat_sweep boat;
    double helm_side;
    int gear;
    struct grounding grounding;
    struct waterway waterway;
    struct conduct_view view;
    struct engagement_view scene;
    double heading_rad; /* of the scene, not wrapped */
    struct weaving turns;
    struct weaving speeds;
    struct vec2 stay; /* where it has been since stay_s */
    double stay_s;
    struct ruling *rulings;
    size_t ruling_count;
    size_t ruling_capacity;
    struct passing *passings; /* for each vessel, as is `watched` */
    struct watched watched[];
};

static void watch_waypoints(struct judge *judge)
{
    const struct scenario *scenario = judge->scenario;
    const struct vec2 waypoint = scenario->waypoints[judge->waypoints_passed].position;
    const struct vec2 position = judge->truth->boat.position;
    judge->view.to_waypoint = vec2_sub(waypoint, position);
    if (vec2_segment_distance(waypoint, judge->boat.from.centre, position) <= JUDGE_ARRIVAL_M) {
        judge->outcome.arrived |= judge->waypoints_passed + 1 == scenario->waypoint_count;
        judge_pass_waypoints(judge, judge->waypoints_passed + 1);
    }
}

static void watch_helm(struct judge *judge)
{
    const struct boat_truth *boat = &judge->truth->boat;
    judge->outcome.turning_rad += fabs(boat->swing_radps) * WORLD_STEP_S;
    if (fabs(boat->helm) > HELM_DEAD_BAND) {
        judge->outcome.helm_reversals += boat->helm * judge->helm_side < 0;
        judge->helm_side = boat->helm;
    }
}

static void watch_harm(struct judge *judge)
{
    const struct boat_truth *boat = &judge->truth->boat;
    struct outcome *outcome = &judge->outcome;
    outcome->sideways_mps2 = greater(outcome->sideways_mps2, fabs(boat->sideways_mps2));
    outcome->reversing_mps = greater(-boat->gear * boat->speed_mps, outcome->reversing_mps);
    outcome->gear_changes += (uint32_t)abs(boat->gear - judge->gear);
    judge->gear = boat->gear;
}

static void watch_weaving(struct judge *judge)
{
    const double time_s = judge->truth->time_s;
    const bool turned = weaving_watch(&judge->turns, judge->heading_rad, time_s);
    const bool surged = weaving_watch(&judge->speeds, judge->scene.speed_mps, time_s);
    judge->outcome.changes_of_mind += turned || surged;
}

static void watch_stay(struct judge *judge)
{
    const struct params *params = &judge->params;
    const double circle_m = 2 * params->vessel_turning_radius_m + params->vessel_length_m;
    if (vec2_distance(judge->boat.to.centre, judge->stay) > greater(circle_m, JUDGE_ARRIVAL_M)) {
        judge->stay = judge->boat.to.centre;
        judge->stay_s = judge->truth->time_s;
    }
}

static void update_views(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    const double weight = CONDUCT_INTERVAL_S / AVERAGING_S;
    struct conduct_view *view = &judge->view;
    view->starting = judge->step == 0;
    view->boat.position = truth->boat.position;
    const struct vec2 swing = vec2_sub(judge->boat.to.ahead, view->ahead);
    view->ahead = vec2_along(view->ahead, swing, weight);
    view->turning = vec2_length(swing) > TURNING_RAD;

    struct engagement_view *scene = &judge->scene;
    judge->heading_rad += angle_wrap(vec2_bearing_rad(view->ahead) - judge->heading_rad);
    scene->ahead = vec2_polar(judge->heading_rad, 1);
    scene->hull = judge->boat.to;
    scene->speed_mps += weight * (truth->boat.speed_mps - scene->speed_mps);
    scene->ordered_mps =
        scenario_leg_speed_mps(judge->scenario, judge->waypoints_passed, &judge->params);
    scene->time_s = truth->time_s;
    memmove(scene->wake + 1, scene->wake, sizeof scene->wake - sizeof *scene->wake);
    scene->wake[0] = truth->boat.position;
    scene->wake_count += scene->wake_count < COUNT_OF(scene->wake);
}

static void add_ruling(struct judge *judge, size_t vessel)
{
    judge->rulings = memory_grow(judge->rulings, &judge->ruling_capacity, judge->ruling_count + 1,
                                 sizeof *judge->rulings);
    struct ruling *ruling = &judge->rulings[judge->ruling_count++];
    *ruling =
        ruling_reach(&judge->watched[vessel].engagement, &judge->scene, &judge->passings[vessel]);
    ruling->vessel = vessel;
    struct outcome *outcome = &judge->outcome;
    outcome->least_score = lesser(outcome->least_score, ruling_least(ruling));
    outcome->least_range_score = lesser(outcome->least_range_score, ruling->parts[RULING_RANGE]);
    outcome->bow_crossings += ruling->parts[RULING_BOW] < 1;
}

static void watch_encounters(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    bool obliged = false;
    for (size_t index = 0; index < truth->vessel_count; index++) {
        struct watched *watched = &judge->watched[index];
        const struct vessel_truth *vessel = &truth->vessels[index];
        const struct passing *passing = &judge->passings[index];
        conduct_watch(&watched->conduct, &judge->view, vessel, passing->passing_m, &judge->outcome);
        if (engagement_watch(&watched->engagement, &judge->scene, vessel, passing)) {
            add_ruling(judge, index);
        }
        obliged |= watched->engagement.obliging;
    }
    judge->scene.obliged = obliged;
}

static void watch_conduct(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    struct conduct_view *view = &judge->view;
    view->boat.velocity =
        vec2_along(view->boat.velocity, vec2_sub(truth->boat.velocity, view->boat.velocity),
                   WORLD_STEP_S / AVERAGING_S);
    if (judge->step % CONDUCT_STEPS != 0) {
        return;
    }
    update_views(judge);
    if (judge->step / CONDUCT_STEPS % WATERWAY_INTERVAL_S == 0) {
        waterway_watch(&judge->waterway, truth, judge->scene.ahead, judge->scene.obliged,
                       &judge->outcome);
    }
    watch_encounters(judge);
    watch_weaving(judge);
    watch_stay(judge);
}

static struct outcome blank_outcome(const struct scenario *scenario, const struct params *params)
{
    const struct straight straight = scenario_straight(scenario, params);
    struct outcome outcome = {
        .straight_m = straight.length_m,
        .straight_s = straight.time_s,
        .min_distance_m = INFINITY,
        .min_gap_m = INFINITY,
        .passing_ratio = INFINITY,
        .clearance_m = INFINITY,
        .least_score = INFINITY,
        .least_range_score = INFINITY,
    };
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        outcome.rules[rule] = INFINITY;
    }
    return outcome;
}

struct judge *judge_create(const struct scenario *scenario, const struct chart *chart,
                           const struct params *params, const struct truth *truth)
{
    const struct boat_truth *boat = &truth->boat;
    const struct silhouette hull = {boat->position, vec2_polar(boat->heading_rad, 1),
                                    params->vessel_length_m / 2, params->vessel_beam_m / 2};
    struct judge *judge =
        memory_new(1, sizeof *judge + truth->vessel_count * sizeof(struct watched));
    *judge = (struct judge){
        .scenario = scenario,
        .truth = truth,
        .params = *params,
        .outcome = blank_outcome(scenario, params),
        .boat = {hull, hull, truth->time_s},
        .gear = boat->gear,
        .grounding = grounding_start(chart, &hull),
        .waterway = waterway_start(chart, params),
        .view = {.boat.velocity = boat->velocity, .ahead = hull.ahead},
        .scene = {&judge->view, &judge->waterway, &judge->params, .speed_mps = boat->speed_mps},
        .heading_rad = boat->heading_rad,
        .turns = weaving_start(boat->heading_rad, WEAVE_RAD),
        .speeds =
            weaving_start(boat->speed_mps, WEAVE_CRUISE_SHARE * params->vessel_cruise_speed_mps),
        .stay = boat->position,
        .passings = memory_new(truth->vessel_count, sizeof *judge->passings),
    };
    for (size_t index = 0; index < truth->vessel_count; index++) {
        judge->passings[index] = passing_start(&truth->vessels[index], &hull, params);
    }
    grounding_watch(&judge->grounding, &judge->boat, &judge->outcome);
    return judge;
}

void judge_destroy(struct judge *judge)
{
    if (judge) {
        waterway_release(&judge->waterway);
        free(judge->rulings);
        free(judge->passings);
        free(judge);
    }
}

void judge_step(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    struct boat_sweep *boat = &judge->boat;
    boat->from = boat->to;
    boat->to.centre = truth->boat.position;
    boat->to.ahead = vec2_polar(truth->boat.heading_rad, 1);
    judge->outcome.time_s = boat->time_s = truth->time_s;
    judge->outcome.track_m += vec2_distance(boat->to.centre, boat->from.centre);
    passing_watch(judge->passings, truth->vessels, truth->vessel_count, boat, &judge->outcome);
    grounding_watch(&judge->grounding, boat, &judge->outcome);
    watch_waypoints(judge);
    watch_helm(judge);
    watch_harm(judge);
    watch_conduct(judge);
    judge->step++;
}

/* `passage` is the score for where the boat sailed, or NaN. It counts as one more encounter. */
static double mean_score(const struct judge *judge, enum road_rule rule, double passage)
{
    double sum = isnan(passage) ? 0 : passage;
    double count = !isnan(passage);
    for (size_t index = 0; index < judge->ruling_count; index++) {
        if (!isnan(judge->rulings[index].rules[rule])) {
            sum += judge->rulings[index].rules[rule];
            count++;
        }
    }
    return count > 0 ? sum / count : INFINITY;
}

static bool is_waiting(const struct judge *judge)
{
    const struct chart *chart = judge->waterway.chart;
    const double room_m = judge->params.safety_clearance_m / 2;
    return !judge->outcome.arrived && judge->outcome.contacts == 0 &&
           judge->truth->time_s - judge->stay_s >= WAITING_S &&
           (!chart || judge->grounding.berthed ||
            chart_hazard_distance_m(chart, judge->boat.to.centre, room_m) >= room_m);
}

void judge_finish(struct judge *judge)
{
    for (size_t index = 0; index < judge->truth->vessel_count; index++) {
        struct engagement *engagement = &judge->watched[index].engagement;
        if (engagement->open) {
            engagement_end(engagement, &judge->scene, &judge->truth->vessels[index],
                           &judge->passings[index]);
            add_ruling(judge, index);
        }
    }
    struct outcome *outcome = &judge->outcome;
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        const double passage = rule == RULE_9    ? outcome_starboard_share(outcome)
                               : rule == RULE_10 ? outcome->scheme_kept_s / outcome->scheme_s
                                                 : NAN;
        outcome->rules[rule] = mean_score(judge, rule, passage);
    }
    outcome->waiting = is_waiting(judge);
}

const struct ruling *judge_rulings(const struct judge *judge, size_t *count)
{
    *count = judge->ruling_count;
    return judge->rulings;
}

const struct silhouette *judge_hull(const struct judge *judge)
{
    return &judge->boat.to;
}

struct outcome *judge_outcome(struct judge *judge)
{
    return &judge->outcome;
}

const struct closest_pass *judge_closest_pass(const struct judge *judge, size_t vessel)
{
    return &judge->passings[vessel].closest;
}

void judge_pass_waypoints(struct judge *judge, size_t count)
{
    if (count > judge->waypoints_passed && count < judge->scenario->waypoint_count) {
        judge->waypoints_passed = count;
    }
}

size_t judge_waypoints_passed(const struct judge *judge)
{
    return judge->waypoints_passed + judge->outcome.arrived;
}
