#include "evaluator/sim/simulation.h"

#include <assert.h>

#include "common/memory.h"
#include "planner/chart/geojson.h"
#include "planner/chart/load.h"
#include "planner/route/router.h"

#define ROUTE_DELAY_STEPS 3
#define ARM_RETRY_STEPS 5
#define FINISHING_STEPS 300

struct simulation {
    struct simulation_setup setup;
    struct world *world;
    struct pilot *pilot;
    struct router *router;
    struct judge *judge;
    double time_limit_s;
    uint64_t step; /* from the start of the lead-in */
    uint64_t route_due_step;
    uint64_t arm_due_step;
    bool armed;

    struct pilot_input input; /* being gathered for the next step */
    struct pilot_output output;
    struct order orders[PILOT_MAX_ORDERS];
    struct params staged;
    struct mission mission;
    struct route route;
};

bool simulation_chart(const struct scenario *scenario, const struct params *params,
                      struct chart **chart, struct error *error)
{
    *chart = NULL;
    if (!scenario->chart[0] && !scenario->drawn_chart && !scenario->obstacle_count) {
        return true;
    }
    struct chart_builder *builder = chart_builder_create(&scenario->origin);
    if ((scenario->chart[0] && !chart_read(builder, scenario->chart, error)) ||
        (scenario->drawn_chart && !geojson_read(builder, scenario->drawn_chart, error))) {
        chart_builder_destroy(builder);
        return false;
    }
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        const struct obstacle *obstacle = &scenario->obstacles[index];
        chart_add_obstacle(builder, obstacle->centre, obstacle->radius_m);
    }
    *chart = chart_build(builder, params);
    return true;
}

void simulation_stage(struct simulation *simulation, const struct params *params, uint32_t version)
{
    simulation->staged = *params;
    simulation->input.params = &simulation->staged;
    simulation->input.params_version = version;
}

void simulation_order(struct simulation *simulation, const struct order *order,
                      const struct mission *mission)
{
    assert(simulation->input.order_count < PILOT_MAX_ORDERS);
    simulation->orders[simulation->input.order_count++] = *order;
    if (mission) {
        simulation->mission = *mission;
        simulation->input.mission = &simulation->mission;
    }
}

/* The pilot acts on what has been gathered; then the world moves, and is sensed for the next time.
 */
static void close_loop(struct simulation *simulation)
{
    struct pilot_input *input = &simulation->input;
    struct pilot_output *output = &simulation->output;
    if (++simulation->step == simulation->route_due_step) {
        input->route = &simulation->route;
    }
    if (simulation->setup.intercept) {
        simulation->setup.intercept(simulation->setup.context, input);
    }
    pilot_step(simulation->pilot, input, output);
    if (simulation->setup.observe) {
        simulation->setup.observe(simulation->setup.context, simulation->pilot, input, output);
    }
    if (output->route_request) {
        router_plan(simulation->router, output->route_request, &simulation->route);
        simulation->route_due_step = simulation->step + ROUTE_DELAY_STEPS;
    }
    const struct sensed sensed = world_step(simulation->world, &output->command);
    *input = (struct pilot_input){
        .time_s = sensed.time_s,
        .reports = sensed.reports,
        .report_count = sensed.count,
        .orders = simulation->orders,
    };
}

/* A boat that starts under way has been brought there by hand, with the throttle and the helm that
 * its real hull needs. The pilot would otherwise take its motion for a current. */
static void lead_in(struct simulation *simulation)
{
    const struct scenario *scenario = simulation->setup.scenario;
    const struct drive_command steady = world_steady_command(simulation->world);
    const struct order by_hand = {
        .kind = ORDER_MANUAL,
        .throttle = steady.throttle,
        .steering = steady.steering,
    };
    while (simulation_truth(simulation)->time_s < 0) {
        if (by_hand.throttle > 0 && simulation->step % ARM_RETRY_STEPS == 2) {
            if (simulation->output.mode != MODE_MANUAL) {
                simulation_order(simulation, &(struct order){.kind = ORDER_ARM_MANUAL}, NULL);
            }
            simulation_order(simulation, &by_hand, NULL);
        }
        close_loop(simulation);
    }
    scenario_mission(scenario, &simulation->mission);
    simulation_order(simulation, &(struct order){.kind = ORDER_MISSION}, NULL);
    simulation->input.mission = &simulation->mission;
}

struct simulation *simulation_create(const struct simulation_setup *setup)
{
    const struct params *params = &setup->pilot.params;
    struct simulation *simulation = memory_new(1, sizeof *simulation);
    simulation->setup = *setup;
    simulation->time_limit_s = scenario_time_limit_s(setup->scenario, params);
    simulation->world =
        world_create(setup->scenario, setup->hull ? setup->hull : params,
                     scenario_seed(setup->scenario, setup->pilot.seed), SIMULATION_LEAD_IN_S);
    world_set_chart(simulation->world, setup->seabed ? setup->seabed : setup->pilot.chart);
    world_unfit(simulation->world, setup->unfitted);
    simulation->pilot = pilot_create(&setup->pilot);
    simulation->router = router_create(setup->pilot.chart);
    simulation->input.orders = simulation->orders;
    lead_in(simulation);
    simulation->judge =
        judge_create(setup->scenario, setup->seabed ? setup->seabed : setup->pilot.chart, params,
                     simulation_truth(simulation));
    return simulation;
}

void simulation_destroy(struct simulation *simulation)
{
    if (simulation) {
        judge_destroy(simulation->judge);
        router_destroy(simulation->router);
        pilot_destroy(simulation->pilot);
        world_destroy(simulation->world);
        free(simulation);
    }
}

static void note_pilot(struct simulation *simulation)
{
    const struct pilot_output *output = &simulation->output;
    struct outcome *outcome = judge_outcome(simulation->judge);
    outcome->failsafes |= output->failsafes;
    if (output->decision) {
        outcome->decisions++;
        outcome->overrides += output->decision->overridden;
        outcome->fallbacks += output->decision->fallback;
    }
    if (output->leg && output->leg->arrived) {
        judge_pass_waypoints(simulation->judge, output->leg->waypoint);
    }
}

static bool under_way(const struct simulation *simulation)
{
    const struct outcome *outcome = simulation_outcome(simulation);
    return simulation->setup.endless ||
           (!outcome->arrived && outcome->time_s < simulation->time_limit_s);
}

bool simulation_step(struct simulation *simulation)
{
    const size_t arm_index = simulation->input.order_count;
    const bool arming = !simulation->armed && simulation->step >= simulation->arm_due_step;
    if (arming) {
        simulation_order(simulation, &(struct order){.kind = ORDER_ARM}, NULL);
        simulation->arm_due_step = simulation->step + ARM_RETRY_STEPS;
    }
    close_loop(simulation);
    if (arming) {
        simulation->armed = simulation->output.replies[arm_index].accepted;
    }
    note_pilot(simulation);
    judge_step(simulation->judge);
    if (under_way(simulation)) {
        return true;
    }
    judge_finish(simulation->judge);
    /* A boat that merely drifts slowly is not waiting. */
    judge_outcome(simulation->judge)->waiting &= mode_is_autonomous(simulation->output.mode);
    return false;
}

void simulation_finish_leg(struct simulation *simulation)
{
    for (int step = 0; step < FINISHING_STEPS && !simulation->output.mission_complete; step++) {
        close_loop(simulation);
    }
}

bool simulation_decide(struct simulation *simulation)
{
    for (int step = 0; step < PILOT_STEPS_PER_DECISION; step++) {
        if (!simulation_step(simulation) || simulation->output.decision) {
            break;
        }
    }
    return under_way(simulation);
}

const struct truth *simulation_truth(const struct simulation *simulation)
{
    return world_truth(simulation->world);
}

const struct outcome *simulation_outcome(const struct simulation *simulation)
{
    return judge_outcome(simulation->judge);
}

const struct judge *simulation_judge(const struct simulation *simulation)
{
    return simulation->judge;
}

const struct pilot_output *simulation_output(const struct simulation *simulation)
{
    return &simulation->output;
}

const struct pilot *simulation_pilot(const struct simulation *simulation)
{
    return simulation->pilot;
}
