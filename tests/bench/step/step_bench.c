/* Times every pilot_step of some very crowded voyages, in processor time. */
#include <stdio.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/sort.h"
#include "evaluator/family/family.h"
#include "tests/bench/sailing.h"

#define SEED 1414
#define TARGETS 200
#define VOYAGES 12

struct stopwatch {
    double started_s;
    double *laps_s;
    size_t count;
    size_t capacity;
};

static void start(void *context, struct pilot_input *input)
{
    (void)input;
    ((struct stopwatch *)context)->started_s = clock_thread_s();
}

/* Only the steps with all the vessels tracked count. */
static void stop(void *context, const struct pilot *pilot, const struct pilot_input *input,
                 const struct pilot_output *output)
{
    struct stopwatch *watch = context;
    const double lap_s = clock_thread_s() - watch->started_s;
    struct pilot_status status;
    (void)input;
    pilot_status(pilot, &status);
    if (output->mode == MODE_MISSION && status.situation->target_count >= TARGETS) {
        watch->laps_s =
            memory_grow(watch->laps_s, &watch->capacity, watch->count + 1, sizeof lap_s);
        watch->laps_s[watch->count++] = lap_s;
    }
}

static void time_steps(const struct policy *policy)
{
    static const struct family family = {
        .kind = FAMILY_DENSE, 2 * (size_t)TARGETS, CONDUCT_HOLDS, FAMILY_OWN_SEA};
    struct stopwatch watch = {0};
    struct simulation_setup setup = {.pilot = sailing_pilot(policy, SEED),
                                     .intercept = start,
                                     .observe = stop,
                                     .context = &watch};
    for (size_t index = 0; index < VOYAGES; index++) {
        struct scenario scenario;
        family_generate(&family, SEED, index, &scenario);
        for (size_t vessel = 0; vessel < scenario.traffic_count; vessel++) {
            scenario.traffic[vessel].transponder = TRANSPONDER_CLASS_A; /* so that all are seen */
        }
        sailing_finish(setup, &scenario);
    }
    sort_ascending(memory_require(watch.laps_s), watch.count);
    printf("{\"name\": \"step-200-targets-%s\", \"ours\": %.4g, \"peer\": null, \"unit\": \"ms at "
           "99.9%%\", "
           "\"median_ms\": %.2g, \"worst_ms\": %.3g, \"steps\": %zu}\n",
           setup.pilot.params.avoid_method, 1e3 * watch.laps_s[watch.count * 999 / 1000],
           1e3 * watch.laps_s[watch.count / 2], 1e3 * watch.laps_s[watch.count - 1], watch.count);
    free(watch.laps_s);
}

int main(void)
{
    struct policy *policy = sailing_shipped_policy();
    time_steps(NULL);
    time_steps(policy);
    policy_free(policy);
    return 0;
}
