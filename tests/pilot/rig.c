#include "tests/support/testing.h"

#include "common/memory.h"
#include "common/text.h"
#include "planner/chart/chart.h"
#include "tests/pilot/rig.h"

int rig_create(void **state)
{
    struct rig *rig = *state = memory_new(1, sizeof *rig);
    rig->params = params_default;
    rig->params.avoid_method = "rollout";
    rig->seed = 1;
    return 0;
}

static void haul_out(struct rig *rig)
{
    if (rig->simulation) {
        simulation_destroy(rig->simulation);
    }
    chart_destroy(rig->chart);
    scenario_release(&rig->scenario);
    rig->journal[0] = '\0';
    rig->leg_count = 0;
    rig->truth = NULL;
}

int rig_destroy(void **state)
{
    haul_out(*state);
    free(*state);
    return 0;
}

void rig_add_report(struct rig *rig, struct report report)
{
    assert_true(rig->report_count < RIG_MAX_REPORTS);
    rig->reports[rig->report_count++] = report;
}

static void intercept(void *context, struct pilot_input *input)
{
    struct rig *rig = context;
    if (rig->planner_fails && input->route) {
        rig->failed_route.id = input->route->id;
        rig->failed_route.result = ROUTE_PLANNER_FAILED;
        input->route = &rig->failed_route;
    }
    if (!rig->tamper || !rig->truth) {
        return;
    }
    rig->report_count = 0;
    for (size_t index = 0; index < input->report_count; index++) {
        struct report report = input->reports[index];
        if (rig->tamper(rig, &report)) {
            rig_add_report(rig, report);
        }
    }
    input->reports = rig->reports;
    input->report_count = rig->report_count;
}

static void observe(void *context, const struct pilot *pilot, const struct pilot_input *input,
                    const struct pilot_output *output)
{
    struct rig *rig = context;
    (void)pilot;
    for (size_t index = 0; index < output->events.count; index++) {
        const struct event *event = &output->events.items[index];
        text_append(rig->journal, sizeof rig->journal, "%.1f %s %s: %s\n", input->time_s,
                    event_level_name(event->level), event->topic, event->text);
    }
    if (output->leg && rig->leg_count < COUNT_OF(rig->legs)) {
        rig->legs[rig->leg_count++] = *output->leg;
    }
}

void rig_launch(struct rig *rig, const char *scenario)
{
    haul_out(rig);
    struct error error;
    assert_succeeds(
        scenario_read(&rig->scenario, testing_scratch_file("rig.yaml", scenario), &error), error);
    assert_succeeds(simulation_chart(&rig->scenario, &rig->params, &rig->chart, &error), error);
    rig->plane = geo_plane_at(rig->scenario.origin);
    rig->simulation = simulation_create(&(struct simulation_setup){
        .scenario = &rig->scenario,
        .pilot = {rig->params, 1, rig->seed, rig->chart, rig->policy},
        .endless = true,
        .intercept = intercept,
        .observe = observe,
        .context = rig,
    });
    rig->truth = simulation_truth(rig->simulation);
    rig->output = simulation_output(rig->simulation);
    rig->outcome = simulation_outcome(rig->simulation);
    simulation_step(rig->simulation);
}

void rig_sail(struct rig *rig, double duration_s)
{
    for (long step = lround(duration_s / PILOT_STEP_S); step > 0; step--) {
        simulation_step(rig->simulation);
    }
}

void rig_sail_mission(struct rig *rig)
{
    while (!rig->output->mission_complete) {
        simulation_step(rig->simulation);
        if (rig->truth->time_s > rig->scenario.time_limit_s) {
            fail_msg("no arrival with seed %lu:\n%.900s", rig->seed, rig->journal);
        }
    }
}

struct order_reply rig_order(struct rig *rig, struct order order)
{
    simulation_order(rig->simulation, &order, NULL);
    simulation_step(rig->simulation);
    return rig->output->replies[0];
}

struct geo_point rig_place(const struct rig *rig, double east_m, double north_m)
{
    return geo_unproject(&rig->plane, (struct vec2){east_m, north_m});
}

double rig_distance_m(const struct rig *rig, double east_m, double north_m)
{
    return vec2_distance(rig->truth->boat.position, (struct vec2){east_m, north_m});
}

struct pilot_status rig_status(const struct rig *rig)
{
    struct pilot_status status;
    pilot_status(simulation_pilot(rig->simulation), &status);
    return status;
}
