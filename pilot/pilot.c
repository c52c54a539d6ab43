/* One step: estimate, track, obey, watch for faults, guide, decide, steer. */
#include "pilot/pilot.h"

#include <assert.h>

#include "common/memory.h"
#include "pilot/control/guidance.h"
#include "pilot/modes/checks.h"
#include "pilot/modes/modes.h"
#include "pilot/modes/orders.h"
#include "pilot/modes/response.h"
#include "planner/chart/chart.h"

/* After a longer gap between frames the filters move on by only this much, and catch up by their
 * measurements. */
#define LONGEST_STEP_S 1.0
#define SHORTEST_STEP_S 1e-3
#define LONGEST_THROTTLE_STEP_S (1.5 * PILOT_STEP_S)
#define FAILSAFE_SPEED_SHARE 0.5

/* Waters are crowded from so many moving vessels that could be met soon, until they fall to the
 * lower number. A charted hazard close by counts as two. */
#define CROWD_TIME_S 200.0
#define CROWD_BEGINS 6
#define CROWD_ENDS 3
#define SEA_ROOM_PASSING_DISTANCES 3.0

/* Only a quartering sea swings the boat this much faster than the helm explains. */
#define HEAVY_YAW_RADPS (4 * DEGREE_RAD)
#define HEAVY_YAW_MEMORY_S 180.0

/* Every distance is kept by a prediction on the vessel model, so the model's error is kept too. */
static void take_params(struct pilot *pilot, const struct params *params)
{
    pilot->params = *params;
    pilot->params.safety_clearance_m += params->vessel_model_error_m;
    pilot->params.safety_passing_distance_m += params->vessel_model_error_m;
    pilot->vessel = vessel_from_params(params);
}

struct pilot *pilot_create(const struct pilot_setup *setup)
{
    struct pilot *pilot = memory_new(1, sizeof *pilot);
    take_params(pilot, &setup->params);
    pilot->helm_params = pilot->params;
    pilot->params_version = setup->params_version;
    pilot->situation = (struct situation){.params = &pilot->params,
                                          .vessel = &pilot->vessel,
                                          .waters.chart = setup->chart,
                                          .targets = pilot->targets};
    pilot->modes.home = (struct geo_point){NAN, NAN};
    pilot->modes.by_hand_until_s = -INFINITY;
    pilot->navigator.random = random_stream(setup->seed, "routes");
    pilot->station.planner.random = random_stream(setup->seed, "station");
    estimator_init(&pilot->estimator, setup->chart ? chart_plane(setup->chart) : NULL);
    health_init(&pilot->health);
    avoidance_init(&pilot->avoidance, setup->policy, setup->seed);
    return pilot;
}

void pilot_destroy(struct pilot *pilot)
{
    free(pilot);
}

static void perceive(struct pilot *pilot, const struct pilot_input *input, double step_s,
                     struct events *events)
{
    struct estimator *estimator = &pilot->estimator;
    /* The first fix may have been false, or taken before a journey by road, and far from its origin
     * the plane stretches every distance. A route under way needs it to stay. */
    const bool navigating = mode_is_armed(pilot->modes.mode) && !pilot->modes.person_steers;
    if (!pilot->situation.waters.chart && !navigating && estimator_leave_distant_plane(estimator)) {
        pilot->tracker.count = pilot->situation.target_count = 0;
    }
    estimator_step(estimator, &pilot->helm_params, &pilot->vessel, pilot->command, step_s,
                   input->reports, input->report_count, events);
    pilot->situation.own = estimator_state(estimator);
    const struct viewpoint viewpoint = {&pilot->params, &estimator->plane, estimator->north_rad,
                                        &pilot->situation.own};
    for (size_t index = 0; index < input->report_count; index++) {
        const struct report *report = &input->reports[index];
        health_take(&pilot->health, report, events);
        leg_meter_take_report(&pilot->leg_meter, report, &pilot->situation.own);
        if (estimator->position.started) {
            tracker_take(&pilot->tracker, &viewpoint, report);
        }
    }
    tracker_announce(&pilot->tracker, &viewpoint, events);
}

static bool any_target(const struct situation *situation, bool (*test)(enum encounter))
{
    for (size_t index = 0; index < situation->target_count; index++) {
        if (test(situation->targets[index].encounter)) {
            return true;
        }
    }
    return false;
}

static bool is_encounter(enum encounter kind)
{
    return kind != ENCOUNTER_NONE && kind != ENCOUNTER_STATIONARY;
}

static void activate_staged(struct pilot *pilot, struct events *events)
{
    const bool on_leg = pilot->leg_meter.running;
    const bool late =
        on_leg && pilot->situation.time_s - pilot->leg_meter.leg.start_s > PILOT_HANDOVER_S;
    const bool busy = late || (mode_is_autonomous(pilot->modes.mode) &&
                               any_target(&pilot->situation, is_encounter));
    if (!pilot->has_staged || (busy && !pilot->staged_is_urgent)) {
        return;
    }
    take_params(pilot, &pilot->staged);
    pilot->params_version = pilot->staged_version;
    pilot->has_staged = pilot->staged_is_urgent = false;
    events_add(events, EVENT_INFO, "parameters", "set %u is in effect", pilot->params_version);
    if (on_leg) {
        modes_restart_leg(pilot);
        pilot->leg_meter.leg.clean &= !busy;
    }
}

/* From the wrong side of a fence the only way is across it, so the guard heeds just the others. */
static void look_at_fences(struct pilot *pilot)
{
    const struct vec2 position = pilot->situation.own.position;
    const struct fences *fences = &pilot->modes.fences;
    struct health *health = &pilot->health;
    health->outside_fence = waters_clearance_m(&(struct waters){.fences = fences}, position, 1) < 0;
    health->was_inside_fence |= !health->outside_fence && mode_is_autonomous(pilot->modes.mode);
    if (health->outside_fence) {
        fences_uncrossed(fences, position, &pilot->uncrossed);
        fences = &pilot->uncrossed;
    }
    pilot->situation.waters.fences = fences->count > 0 ? fences : NULL;
}

static bool is_crowded(const struct situation *situation)
{
    const double speed_mps = situation->guidance.top_speed_mps;
    int count = situation->confined ? 2 : 0;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        count += !encounter_lies_still(target) &&
                 encounter_soonest_s(target, situation->own.position, speed_mps) < CROWD_TIME_S;
    }
    return situation->crowded ? count > CROWD_ENDS : count >= CROWD_BEGINS;
}

static void choose_gains(struct pilot *pilot)
{
    const struct situation *situation = &pilot->situation;
    const struct heading_filter *heading = &pilot->estimator.heading;
    if (fabs(heading->measured_rate_radps - heading->expected_rate_radps) > HEAVY_YAW_RADPS) {
        pilot->yawing_until_s = situation->time_s + HEAVY_YAW_MEMORY_S;
    }
    const bool stiff = situation->time_s < pilot->yawing_until_s && !situation->crowded &&
                       any_target(situation, encounter_forbids_port_turn);
    pilot->helm_params = stiff ? steering_stiffened(pilot->params) : pilot->params;
}

/* Otherwise the boat is still taking its way off, or is sailing back by a route. */
static bool is_keeping_station(const struct pilot *pilot)
{
    return pilot->modes.on_station && !pilot->modes.station_floats &&
           pilot->navigator.state == NAVIGATOR_IDLE;
}

static void appraise(struct pilot *pilot)
{
    struct situation *situation = &pilot->situation;
    struct guidance *guidance = &situation->guidance;
    look_at_fences(pilot);
    modes_plan_arrival(pilot);
    const bool resting =
        situation->time_s < pilot->health.resting_until_s && pilot->health.stuck_attempts > 0;
    const double most_mps =
        pilot->failsafes.slow ? FAILSAFE_SPEED_SHARE * pilot->vessel.cruise_mps : INFINITY;
    guidance_update(situation, &pilot->navigator,
                    (struct guidance_orders){.most_mps = resting ? 0 : most_mps,
                                             .stops_at_goal = modes_stops_at_goal(pilot),
                                             .avoiding = pilot->avoidance.rollout.plan.count > 0});
    if (is_keeping_station(pilot)) {
        guidance->wanted = pilot->station.summary;
        guidance->goal = pilot->modes.station;
    }
    situation->target_count = tracker_targets(&pilot->tracker, situation, pilot->targets);
    const double room_m = SEA_ROOM_PASSING_DISTANCES * pilot->params.safety_passing_distance_m;
    situation->confined =
        waters_clearance_m(&situation->waters, situation->own.position, room_m) < room_m;
    situation->crowded = is_crowded(situation);
    choose_gains(pilot);
}

static void decide(struct pilot *pilot, struct pilot_output *output)
{
    struct situation *situation = &pilot->situation;
    avoidance_decide(&pilot->avoidance, situation, situation->time_s - pilot->health.progressed_s,
                     pilot->estimator.north_rad, &output->events);
    output->decision = &pilot->avoidance.decision;
    leg_meter_take_decision(&pilot->leg_meter, situation, output->decision);
    situation->previous = output->decision->steered;
}

/* The station keeper plans at every step, but steers only while nothing is to be avoided. */
static struct drive_command steer(struct pilot *pilot, const struct foresight *boat, double step_s)
{
    const struct situation *situation = &pilot->situation;
    const bool passed =
        !pilot->avoidance.decision.overridden && pilot->avoidance.rollout.plan.count == 0;
    struct drive_command command = {0};
    if (is_keeping_station(pilot)) {
        struct follower_state spare = pilot->follower;
        command = station_step(&pilot->station, passed ? &pilot->follower : &spare, situation, boat,
                               pilot->modes.station, step_s);
    }
    if (!is_keeping_station(pilot) || !passed) {
        command = follower_step(&pilot->follower, &pilot->helm_params, boat,
                                &pilot->avoidance.trajectory, situation->time_s, step_s);
    }
    command.throttle = greater(command.throttle, -pilot->params.throttle_astern);
    command.steering =
        slew(pilot->command.steering, command.steering, pilot->vessel.helm_per_s * step_s);
    return command;
}

static struct drive_command drive(struct pilot *pilot, double step_s)
{
    const struct modes *modes = &pilot->modes;
    const bool autonomous = mode_is_autonomous(modes->mode);
    if (!autonomous && pilot->situation.time_s >= modes->by_hand_until_s) {
        drive_limits_cut(&pilot->drive_limits, step_s);
        return (struct drive_command){.enabled = mode_is_armed(modes->mode)};
    }
    const struct foresight boat = estimator_foresee(&pilot->estimator);
    /* Whatever the clock did, the drive sees the throttle move by one step's worth. */
    return drive_limits_apply(&pilot->drive_limits, &pilot->params, &boat,
                              autonomous ? steer(pilot, &boat, step_s) : modes->by_hand,
                              lesser(step_s, LONGEST_THROTTLE_STEP_S));
}

static void take_inputs(struct pilot *pilot, const struct pilot_input *input,
                        struct pilot_output *output)
{
    assert(input->order_count <= PILOT_MAX_ORDERS);
    if (input->params) {
        pilot->staged = *input->params;
        pilot->staged_version = input->params_version;
        pilot->has_staged = true;
    }
    if (input->route) {
        modes_take_route(pilot, input->route, &output->events);
    }
    for (size_t index = 0; index < input->order_count; index++) {
        output->replies[index] = orders_obey(pilot, &input->orders[index], input->mission, output);
    }
}

void pilot_step(struct pilot *pilot, const struct pilot_input *input, struct pilot_output *output)
{
    const double step_s = pilot->started ? clamp(input->time_s - pilot->situation.time_s,
                                                 SHORTEST_STEP_S, LONGEST_STEP_S)
                                         : PILOT_STEP_S;
    pilot->started = true;
    pilot->situation.time_s = input->time_s;
    output->events.count = 0;
    output->decision = NULL;
    output->leg = NULL;

    perceive(pilot, input, step_s, &output->events);
    take_inputs(pilot, input, output);
    response_step(pilot, step_s, output);
    if (mode_is_autonomous(pilot->modes.mode)) {
        modes_step(pilot, output);
    }
    activate_staged(pilot, &output->events);
    if (pilot->steps_to_decision == 0) {
        pilot->steps_to_decision = PILOT_STEPS_PER_DECISION;
        appraise(pilot);
        if (mode_is_autonomous(pilot->modes.mode)) {
            decide(pilot, output);
        }
    }
    pilot->steps_to_decision--;
    pilot->command = drive(pilot, step_s);
    leg_meter_take_step(&pilot->leg_meter, &pilot->situation.own, pilot->command, step_s);

    output->command = pilot->command;
    output->mode = pilot->modes.mode;
    output->failsafes = pilot->failsafes.in_force;
    output->params_version = pilot->params_version;
    output->mission_complete = pilot->modes.complete;
    output->route_request = navigator_request(&pilot->navigator);
}

/* Every copy of the last command that the pilot keeps must be set here. */
void pilot_correct_command(struct pilot *pilot, struct drive_command in_force)
{
    pilot->command = in_force;
    pilot->drive_limits.throttle = in_force.throttle;
}

static const char *present_reason(const struct pilot *pilot)
{
    static const char *const plain[] = {
        [MODE_DISARMED] = "disarmed",
        [MODE_MANUAL] = "steered by hand",
        [MODE_MISSION] = "following the route",
        [MODE_STATION] = "keeping station",
        [MODE_RETURN] = "following the route home",
        [MODE_GOTO] = "following the route",
        [MODE_HALTED] = "halted by a failsafe",
        [MODE_STOPPED] = "emergency stop",
    };
    const struct modes *modes = &pilot->modes;
    if (mode_is_autonomous(modes->mode) && pilot->avoidance.reason.text[0]) {
        return pilot->avoidance.reason.text;
    }
    if (modes->awaits_way) {
        return "waiting: vessels at rest or buoys close the way";
    }
    if (modes->mode == MODE_RETURN && pilot->navigator.short_m > 0) {
        return "following the route to the open water nearest home";
    }
    return pilot->failsafes.halt ? pilot->failsafes.halt
                                 : plain[modes->on_station ? MODE_STATION : modes->mode];
}

void pilot_status(const struct pilot *pilot, struct pilot_status *status)
{
    const struct modes *modes = &pilot->modes;
    const struct evidence evidence = pilot_evidence(pilot);
    *status = (struct pilot_status){
        .mode = modes->mode,
        .reason = present_reason(pilot),
        .plane = pilot->estimator.has_plane ? &pilot->estimator.plane : NULL,
        .situation = &pilot->situation,
        .position_known = !fault_no_position(&evidence),
        .heading_known = !fault_no_heading(&evidence),
        .mission = modes->has_mission ? &modes->mission : NULL,
        .waypoints_reached = modes->reached,
        .paused = modes->paused,
        .holding = modes->mode == MODE_MISSION && modes->on_station && !modes->awaits_way,
        .progress = {.reached = (uint32_t)modes->reached,
                     .begun = modes->paused || modes->complete || modes->mode == MODE_MISSION,
                     .complete = modes->complete},
        .home = modes->home,
        .route =
            pilot->navigator.state == NAVIGATOR_FOLLOWING ? &pilot->navigator.line.route : NULL,
        .staged_version = pilot->has_staged ? pilot->staged_version : 0,
    };
    status->failed_check_count = checks_run(&evidence, CHECK_TO_SET_OUT, status->failed_checks);
}
