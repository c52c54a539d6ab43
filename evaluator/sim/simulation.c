#include "evaluator/sim/simulation.h"

#include <assert.h>

#include "common/memory.h"
#include "planner/chart/load.h"
#include "planner/route/router.h"

#define ROUTE_DELAY_STEPS 3
#define ARM_RETRY_STEPS 5
#define FINISHING_STEPS 300

struct voyage {
    struct voyage_setup setup;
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

bool voyage_chart(const struct scenario *scenario, const struct params *params,
                  struct chart **chart, struct error *error)
{
    *chart = NULL;
    if (!scenario->chart[0] && !scenario->obstacle_count) {
        return true;
    }
    struct chart_builder *builder = chart_builder_create(&scenario->origin);
    if (scenario->chart[0] && !chart_read(builder, scenario->chart, error)) {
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

void voyage_stage(struct voyage *voyage, const struct params *params, uint32_t version)
{
    voyage->staged = *params;
    voyage->input.params = &voyage->staged;
    voyage->input.params_version = version;
}

void voyage_order(struct voyage *voyage, const struct order *order, const struct mission *mission)
{
    assert(voyage->input.order_count < PILOT_MAX_ORDERS);
    voyage->orders[voyage->input.order_count++] = *order;
    if (mission) {
        voyage->mission = *mission;
        voyage->input.mission = &voyage->mission;
    }
}

/* The pilot acts on what has been gathered; then the world moves, and is sensed for the next time.
 */
static void close_loop(struct voyage *voyage)
{
    struct pilot_input *input = &voyage->input;
    struct pilot_output *output = &voyage->output;
    if (++voyage->step == voyage->route_due_step) {
        input->route = &voyage->route;
    }
    if (voyage->setup.intercept) {
        voyage->setup.intercept(voyage->setup.context, input);
    }
    pilot_step(voyage->pilot, input, output);
    if (voyage->setup.observe) {
        voyage->setup.observe(voyage->setup.context, voyage->pilot, input, output);
    }
    if (output->route_request) {
        router_plan(voyage->router, output->route_request, &voyage->route);
        voyage->route_due_step = voyage->step + ROUTE_DELAY_STEPS;
    }
    const struct sensed sensed = world_step(voyage->world, &output->command);
    *input = (struct pilot_input){
        .time_s = sensed.time_s,
        .reports = sensed.reports,
        .report_count = sensed.count,
        .orders = voyage->orders,
    };
}

/* A boat that starts under way has been brought there by hand: the pilot, whose only measure of
 * speed through the water is the throttle, would otherwise take her motion for a current. */
static void lead_in(struct voyage *voyage)
{
    const struct scenario *scenario = voyage->setup.scenario;
    const struct order by_hand = {
        .kind = ORDER_MANUAL,
        .throttle =
            lesser(1, scenario->start_speed_mps / voyage->setup.pilot.params.vessel_max_speed_mps),
    };
    while (voyage_truth(voyage)->time_s < 0) {
        if (by_hand.throttle > 0 && voyage->step % ARM_RETRY_STEPS == 2) {
            if (voyage->output.mode != MODE_MANUAL) {
                voyage_order(voyage, &(struct order){.kind = ORDER_ARM_MANUAL}, NULL);
            }
            voyage_order(voyage, &by_hand, NULL);
        }
        close_loop(voyage);
    }
    scenario_mission(scenario, &voyage->mission);
    voyage_order(voyage, &(struct order){.kind = ORDER_MISSION}, NULL);
    voyage->input.mission = &voyage->mission;
}

struct voyage *voyage_create(const struct voyage_setup *setup)
{
    const struct params *params = &setup->pilot.params;
    struct voyage *voyage = memory_new(1, sizeof *voyage);
    voyage->setup = *setup;
    voyage->time_limit_s = scenario_time_limit_s(setup->scenario, params);
    voyage->world =
        world_create(setup->scenario, setup->hull ? setup->hull : params,
                     scenario_seed(setup->scenario, setup->pilot.seed), VOYAGE_LEAD_IN_S);
    world_unfit(voyage->world, setup->unfitted);
    voyage->pilot = pilot_create(&setup->pilot);
    voyage->router = router_create(setup->pilot.chart);
    voyage->input.orders = voyage->orders;
    lead_in(voyage);
    voyage->judge =
        judge_create(setup->scenario, setup->seabed ? setup->seabed : setup->pilot.chart, params,
                     voyage_truth(voyage));
    return voyage;
}

void voyage_destroy(struct voyage *voyage)
{
    if (voyage) {
        judge_destroy(voyage->judge);
        router_destroy(voyage->router);
        pilot_destroy(voyage->pilot);
        world_destroy(voyage->world);
        free(voyage);
    }
}

static void note_pilot(struct voyage *voyage)
{
    const struct pilot_output *output = &voyage->output;
    struct outcome *outcome = judge_outcome(voyage->judge);
    outcome->failsafes |= output->failsafes;
    if (output->decision) {
        outcome->decisions++;
        outcome->overrides += output->decision->overridden;
        outcome->fallbacks += output->decision->fallback;
    }
    if (output->leg && output->leg->arrived) {
        judge_pass_waypoints(voyage->judge, output->leg->waypoint);
    }
}

static bool under_way(const struct voyage *voyage)
{
    const struct outcome *outcome = voyage_outcome(voyage);
    return voyage->setup.endless || (!outcome->arrived && outcome->time_s < voyage->time_limit_s);
}

bool voyage_step(struct voyage *voyage)
{
    const size_t arm_index = voyage->input.order_count;
    const bool arming = !voyage->armed && voyage->step >= voyage->arm_due_step;
    if (arming) {
        voyage_order(voyage, &(struct order){.kind = ORDER_ARM}, NULL);
        voyage->arm_due_step = voyage->step + ARM_RETRY_STEPS;
    }
    close_loop(voyage);
    if (arming) {
        voyage->armed = voyage->output.replies[arm_index].accepted;
    }
    note_pilot(voyage);
    judge_step(voyage->judge);
    return under_way(voyage);
}

void voyage_finish_leg(struct voyage *voyage)
{
    for (int step = 0; step < FINISHING_STEPS && !voyage->output.mission_complete; step++) {
        close_loop(voyage);
    }
}

bool voyage_decide(struct voyage *voyage)
{
    for (int step = 0; step < PILOT_STEPS_PER_DECISION; step++) {
        if (!voyage_step(voyage) || voyage->output.decision) {
            break;
        }
    }
    return under_way(voyage);
}

const struct truth *voyage_truth(const struct voyage *voyage)
{
    return world_truth(voyage->world);
}

const struct outcome *voyage_outcome(const struct voyage *voyage)
{
    return judge_outcome(voyage->judge);
}

const struct judge *voyage_judge(const struct voyage *voyage)
{
    return voyage->judge;
}

const struct pilot_output *voyage_output(const struct voyage *voyage)
{
    return &voyage->output;
}

const struct pilot *voyage_pilot(const struct voyage *voyage)
{
    return voyage->pilot;
}
