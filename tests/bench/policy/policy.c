/* The time of one decision of each avoider, from situation to manoeuvre, on the same situations:
 * those of the default policy on passages through 50 hazards. The peer is the rollout avoider. */
#include <stdio.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/sort.h"
#include "evolution/train/scenes.h"
#include "planner/avoid/avoider.h"
#include "planner/policy/list.h"

#define DECISIONS 20000

enum {
    APF = METHOD_COUNT,
    ROLLOUT,
    AVOIDERS
};

struct stopwatch {
    struct policy policy;
    const struct policy *timed;
    size_t count;
    double times_s[AVOIDERS][DECISIONS];
};

static struct manoeuvre propose(const struct policy *policy, const struct situation *situation)
{
    struct stopwatch *watch = (struct stopwatch *)policy;
    const struct policy *timed = watch->timed;
    struct manoeuvre proposals[AVOIDERS];
    for (size_t avoider = 0; avoider < AVOIDERS; avoider++) {
        const double start_s = clock_thread_s();
        if (timed) {
            proposals[avoider] = timed->propose(timed, situation);
            timed = timed->next;
        } else {
            proposals[avoider] = (avoider == APF ? apf_propose : rollout_propose)(situation);
        }
        watch->times_s[avoider][watch->count] = clock_thread_s() - start_s;
    }
    watch->count++;
    return proposals[METHOD_DDPG];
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
    static struct stopwatch watch = {.policy = {.method = "ddpg", .propose = propose}};
    watch.timed = list;
    struct random random = random_stream(1, "decisions");
    while (watch.count < DECISIONS) {
        struct scene scene;
        scene_draw(&scene, &(struct scene_settings){1, 50, 50, 0, 0, 0}, &params_default, 1,
                   &random);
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
    policy_free(list);
    return 0;
}
