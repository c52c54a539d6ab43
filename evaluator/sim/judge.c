#include "evaluator/sim/judge.h"

#include "common/memory.h"
#include "evaluator/sim/conduct.h"
#include "planner/chart/waters.h"

/* Half of any length over this adds to the passing distance. The judge does not ask
 * params_passing_m, so that a mistake there would show. */
#define PASSING_FREE_LENGTH_M 20.0

#define PARTED_M 5.0 /* a contact is over once the gap has opened this far */
#define CLEARANCE_SEARCH_M 2000.0
#define HELM_DEAD_BAND 0.1
#define AVERAGING_S 4.0               /* of the boat's motion, for judging its conduct */
#define TURNING_RAD (10 * DEGREE_RAD) /* between its heading and its average */
#define CONDUCT_STEPS 10

struct watched {
    struct vec2 offset; /* from the boat, at the last step */
    double contact_m;
    double attention_m; /* farther off than this, nothing about the vessel can change the outcome */
    bool touching;
    struct closest_pass pass;
    struct conduct_record conduct;
};

struct judge {
    const struct scenario *scenario;
    const struct chart *chart;
    const struct truth *truth;
    struct outcome outcome;
    double half_length_m;
    uint64_t step;
    size_t waypoints_passed;
    struct vec2 position; /* at the last step */
    double helm_side;
    int gear;
    double sound_at_m; /* the track's length at which the boat could next be near a hazard */
    bool aground;
    struct conduct_view view;
    struct watched watched[];
};

static void note_pass(struct judge *judge, struct watched *watched, struct vec2 offset,
                      double fraction)
{
    const struct truth *truth = judge->truth;
    const struct vec2 nearest =
        vec2_along(watched->offset, vec2_sub(offset, watched->offset), fraction);
    const double distance_m = vec2_length(nearest);
    struct outcome *outcome = &judge->outcome;
    struct closest_pass *pass = &watched->pass;
    if (distance_m < pass->distance_m) {
        pass->distance_m = distance_m;
        pass->time_s = truth->time_s - (1 - fraction) * WORLD_STEP_S;
        pass->boat =
            vec2_along(judge->position, vec2_sub(truth->boat.position, judge->position), fraction);
        pass->vessel = vec2_add(pass->boat, nearest);
        outcome->min_distance_m = lesser(outcome->min_distance_m, distance_m);
        outcome->min_gap_m = lesser(outcome->min_gap_m, distance_m - watched->contact_m);
        outcome->passing_ratio = lesser(outcome->passing_ratio, distance_m / pass->required_m);
    }
    const bool touching = distance_m < watched->contact_m + (watched->touching ? PARTED_M : 0);
    outcome->contacts += touching && !watched->touching;
    watched->touching = touching;
    /* Two steps at the greatest closing speed there can be. */
    watched->attention_m = greater(pass->distance_m, watched->contact_m + PARTED_M) +
                           4 * SCENARIO_MAX_SPEED_MPS * WORLD_STEP_S;
}

static void watch_vessels(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    for (size_t index = 0; index < truth->vessel_count; index++) {
        struct watched *watched = &judge->watched[index];
        const struct vec2 offset = vec2_sub(truth->vessels[index].position, truth->boat.position);
        if (vec2_dot(offset, offset) < square(watched->attention_m)) {
            note_pass(judge, watched, offset,
                      vec2_segment_fraction((struct vec2){0}, watched->offset, offset));
        }
        watched->offset = offset;
    }
}

static void watch_hazards(struct judge *judge)
{
    struct outcome *outcome = &judge->outcome;
    if (!judge->chart || outcome->track_m < judge->sound_at_m) {
        return;
    }
    const double clearance_m =
        chart_hazard_distance_m(judge->chart, judge->truth->boat.position, CLEARANCE_SEARCH_M);
    const bool aground = clearance_m < judge->half_length_m + (judge->aground ? PARTED_M : 0);
    outcome->contacts += aground && !judge->aground;
    judge->aground = aground;
    if (clearance_m < CLEARANCE_SEARCH_M) {
        outcome->clearance_m = lesser(outcome->clearance_m, clearance_m);
    }
    judge->sound_at_m = outcome->track_m + clearance_m -
                        greater(outcome->clearance_m, judge->half_length_m + PARTED_M);
}

static void watch_waypoints(struct judge *judge)
{
    const struct scenario *scenario = judge->scenario;
    const struct vec2 waypoint = scenario->waypoints[judge->waypoints_passed].position;
    const struct vec2 position = judge->truth->boat.position;
    judge->view.to_waypoint = vec2_sub(waypoint, position);
    if (vec2_segment_distance(waypoint, judge->position, position) <= JUDGE_ARRIVAL_M) {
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
    view->starting = judge->step == 0;
    view->boat.position = truth->boat.position;
    const struct vec2 swing = vec2_sub(vec2_polar(truth->boat.heading_rad, 1), view->ahead);
    view->ahead = vec2_along(view->ahead, swing, CONDUCT_INTERVAL_S / AVERAGING_S);
    view->turning = vec2_length(swing) > TURNING_RAD;
    for (size_t index = 0; index < truth->vessel_count; index++) {
        struct watched *watched = &judge->watched[index];
        conduct_watch(&watched->conduct, view, &truth->vessels[index], watched->pass.required_m,
                      &judge->outcome);
    }
}

struct judge *judge_create(const struct scenario *scenario, const struct chart *chart,
                           const struct params *params, const struct truth *truth)
{
    const struct straight straight = scenario_straight(scenario, params);
    struct judge *judge =
        memory_new(1, sizeof *judge + truth->vessel_count * sizeof(struct watched));
    judge->scenario = scenario;
    judge->chart = chart;
    judge->truth = truth;
    judge->half_length_m = params->vessel_length_m / 2;
    judge->position = truth->boat.position;
    judge->gear = truth->boat.gear;
    judge->view.boat.velocity = truth->boat.velocity;
    judge->view.ahead = vec2_polar(truth->boat.heading_rad, 1);
    judge->outcome = (struct outcome){
        .straight_m = straight.length_m,
        .straight_s = straight.time_s,
        .min_distance_m = INFINITY,
        .min_gap_m = INFINITY,
        .passing_ratio = INFINITY,
        .clearance_m = INFINITY,
    };
    for (size_t index = 0; index < truth->vessel_count; index++) {
        const struct vessel_truth *vessel = &truth->vessels[index];
        judge->watched[index] = (struct watched){
            .offset = vec2_sub(vessel->position, truth->boat.position),
            .contact_m = judge->half_length_m + vessel->length_m / 2,
            .attention_m = INFINITY,
            .pass.distance_m = INFINITY,
            .pass.required_m = params->safety_passing_distance_m +
                               greater(0, vessel->length_m - PASSING_FREE_LENGTH_M) / 2,
        };
    }
    watch_hazards(judge);
    return judge;
}

void judge_destroy(struct judge *judge)
{
    free(judge);
}

void judge_step(struct judge *judge)
{
    const struct truth *truth = judge->truth;
    judge->outcome.time_s = truth->time_s;
    judge->outcome.track_m += vec2_distance(truth->boat.position, judge->position);
    watch_vessels(judge);
    watch_hazards(judge);
    watch_waypoints(judge);
    watch_helm(judge);
    watch_harm(judge);
    watch_conduct(judge);
    judge->position = truth->boat.position;
    judge->step++;
}

struct outcome *judge_outcome(struct judge *judge)
{
    return &judge->outcome;
}

const struct closest_pass *judge_closest_pass(const struct judge *judge, size_t vessel)
{
    return &judge->watched[vessel].pass;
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
