/* The time of one decision of each avoider, from the futures to a plan, and how often each policy
 * departs from the planner. All have the same situations: those of the default policy among 50
 * hazards and in harbours, on any hull. The peer is the rollout avoider. */
#include <stdio.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/sort.h"
#include "evolution/train/scenes.h"
#include "planner/avoid/avoider.h"
#include "planner/policy/list.h"

#define DECISIONS 50000

enum {
    APF = METHOD_COUNT,
    ROLLOUT,
    AVOIDERS
};

struct stopwatch {
    struct policy policy;
    const struct policy *timed;
    size_t count;
    size_t departures[METHOD_COUNT];
    double times_s[AVOIDERS][DECISIONS];
};

/* Each avoider starts from the same plan. The default policy comes last, so its plan is sailed. */
static bool plan(const struct policy *policy, struct rollout *rollout, const struct scorer *scorer,
                 struct sailed_plan *sailed)
{
    struct stopwatch *watch = (struct stopwatch *)policy;
    const struct rollout before = *rollout;
    double planned_s = NAN;
    for (size_t avoider = AVOIDERS; avoider-- > 0;) {
        *rollout = before;
        const double start_s = clock_thread_s();
        if (avoider == ROLLOUT) {
            rollout_search(rollout, scorer, sailed);
            planned_s = rollout->price.total_s;
        } else if (avoider == APF) {
            apf_propose(scorer->situation);
        } else {
            const struct policy *timed =
                policy_for_method(watch->timed, method_name((enum method)avoider));
            timed->plan(timed, rollout, scorer, sailed);
            watch->departures[avoider] += rollout->price.total_s != planned_s;
        }
        watch->times_s[avoider][watch->count] = clock_thread_s() - start_s;
    }
    watch->count++;
    return true;
}

static void print(const struct stopwatch *watch, const char *name, size_t rank)
{
    for (size_t avoider = 0; avoider < ROLLOUT; avoider++) {
        printf("{\"name\": \"%s-decision-%s\", \"ours\": %.1f, \"peer\": %.1f, \"unit\": \"us\"}\n",
               avoider == APF ? "apf" : method_name((enum method)avoider), name,
               1e6 * watch->times_s[avoider][rank], 1e6 * watch->times_s[ROLLOUT][rank]);
    }
}

int main(void)
{
    char path[PATH_MAX];
    struct error error = {.message = "a shipped policy cannot be loaded"};
    policy_shipped_path(path, METHOD_DDPG);
    struct policy *list = policy_list_load(path, &error);
    if (!list || !list->next || !list->next->next) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    static struct stopwatch watch = {.policy = {.method = "ddpg", .plan = plan}};
    watch.timed = list;
    struct random random = random_stream(1, "decisions");
    while (watch.count < DECISIONS) {
        struct scene scene;
        scene_draw(&scene,
                   &(struct scene_settings){.crowded_share = 1,
                                            .least_hazards = 50,
                                            .most_hazards = 50,
                                            .varied_share = 1,
                                            .fleet_share = 1,
                                            .harbour_share = 0.3},
                   &params_default, 1, &random);
        struct simulation *simulation = scene_embark(&scene, &watch.policy, true);
        while (watch.count < DECISIONS && simulation_step(simulation)) {
        }
        simulation_destroy(simulation);
        scene_release(&scene);
    }
    for (size_t avoider = 0; avoider < AVOIDERS; avoider++) {
        sort_ascending(watch.times_s[avoider], DECISIONS);
    }
    print(&watch, "median", DECISIONS / 2);
    print(&watch, "p99", DECISIONS - DECISIONS / 100);
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        printf("{\"name\": \"%s-departures\", \"ours\": %.3f, \"peer\": null, \"unit\": \"%%\"}\n",
               method_name(method), 100.0 * (double)watch.departures[method] / DECISIONS);
    }
    policy_free(list);
    return 0;
}
