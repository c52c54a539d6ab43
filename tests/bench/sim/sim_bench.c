/* Times whole voyages, from generating the scene to the judge's verdict, in processor time. */
#include <stdio.h>

#include "common/clock.h"
#include "evaluator/family/family.h"
#include "tests/bench/sailing.h"

#define SEED 2718
#define VOYAGES 66
#define WORLD_STEPS 5000

static const struct family imazu = {.kind = FAMILY_IMAZU, 0, CONDUCT_HOLDS, FAMILY_OWN_SEA};
static const struct family crowded = {.kind = FAMILY_DENSE, 50, CONDUCT_HOLDS, FAMILY_OWN_SEA};
static const struct family sparse = {.kind = FAMILY_DENSE, 2, CONDUCT_HOLDS, FAMILY_OWN_SEA};

static void print(const char *name, const char *variant, double value, const char *unit)
{
    printf("{\"name\": \"%s-%s\", \"ours\": %.5g, \"peer\": null, \"unit\": \"%s\"}\n", name,
           variant, value, unit);
}

static void time_voyages(const char *name, const struct family *family, const struct policy *policy)
{
    struct simulation_setup setup = {.pilot = sailing_pilot(policy, SEED)};
    const double started_s = clock_thread_s();
    double sailed_s = 0;
    for (size_t index = 0; index < VOYAGES; index++) {
        struct scenario scenario;
        family_generate(family, SEED, index, &scenario);
        sailed_s += sailing_finish(setup, &scenario);
    }
    print(name, setup.pilot.params.avoid_method, sailed_s / (clock_thread_s() - started_s),
          "times real time");
}

static void time_world(const char *variant, const struct family *family)
{
    const struct drive_command command = {.enabled = true, .throttle = 0.53, .steering = 0.01};
    const double started_s = clock_thread_s();
    for (size_t index = 0; index < VOYAGES; index++) {
        struct scenario scenario;
        family_generate(family, SEED, index, &scenario);
        struct world *world = world_create(&scenario, &params_default, SEED, 0);
        struct judge *judge = judge_create(&scenario, NULL, &params_default, world_truth(world));
        for (int step = 0; step < WORLD_STEPS; step++) {
            world_step(world, &command);
            judge_step(judge);
        }
        judge_destroy(judge);
        world_destroy(world);
        scenario_release(&scenario);
    }
    print("sim-world", variant, 1e6 * (clock_thread_s() - started_s) / (VOYAGES * WORLD_STEPS),
          "us a step");
}

int main(void)
{
    time_world("1-vessel", &sparse);
    time_world("25-vessels", &crowded);
    time_voyages("sim-imazu", &imazu, NULL);
    time_voyages("sim-dense-50", &crowded, NULL);

    struct policy *policy = sailing_shipped_policy();
    time_voyages("sim-imazu", &imazu, policy);
    time_voyages("sim-dense-50", &crowded, policy);
    policy_free(policy);
    return 0;
}
