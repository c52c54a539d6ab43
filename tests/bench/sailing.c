#include "tests/bench/sailing.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/file.h"
#include "planner/chart/chart.h"

struct policy *sailing_shipped_policy(void)
{
    char path[PATH_MAX];
    struct error error;
    file_shipped_path(path, "policies/ddpg.policy");
    struct policy *policy = policy_load(path, &error);
    if (!policy) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    return policy;
}

struct pilot_setup sailing_pilot(const struct policy *policy, uint64_t seed)
{
    struct pilot_setup pilot = {.params = params_default, .seed = seed, .policy = policy};
    pilot.params.avoid_method = policy ? policy->method : "rollout";
    return pilot;
}

double sailing_finish(struct simulation_setup setup, struct scenario *scenario)
{
    struct chart *chart = NULL;
    struct error error;
    simulation_chart(scenario, &setup.pilot.params, &chart, &error);
    setup.scenario = scenario;
    setup.pilot.chart = chart;
    struct simulation *simulation = simulation_create(&setup);
    while (simulation_step(simulation)) {
    }
    const double sailed_s = simulation_outcome(simulation)->time_s;
    simulation_destroy(simulation);
    chart_destroy(chart);
    scenario_release(scenario);
    return sailed_s;
}
