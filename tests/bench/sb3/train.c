/* Plain DDPG, DQN or PPO through the real trainer, on a task that costs nothing: 64 inputs and
 * 3 x 128, with Stable-Baselines3's default settings. Prints steps a processor second. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/clock.h"
#include "common/text.h"
#include "common/units.h"
#include "learner/agent/trainer.h"

#define INPUTS 64
#define CHOICES 11
#define EPISODE_STEPS 128
#define HORIZON 2048
#define WARM_UP_STEPS 256

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    struct random random = random_stream(episode->number, "task");
    for (size_t step = 0; step < environment->max_steps; step++) {
        float observation[INPUTS];
        for (size_t index = 0; index < INPUTS; index++) {
            observation[index] = (float)random_uniform(&random, -1, 1);
        }
        float action[2];
        episode->act(episode, observation, NULL, action);
        episode->reward(episode, spaces_are_discrete(&environment->spaces)
                                     ? observation[(size_t)action[0]]
                                     : action[0] * observation[0] + action[1] * observation[1]);
    }
    return EPISODE_SUCCESS;
}

static struct trainer_settings settings_for(enum agent_kind kind, int batch)
{
    const struct fusion_settings shape = {.width = 128, .depth = 3};
    return (struct trainer_settings){
        .kind = kind,
        .ddpg = {{.width = shape.width, .depth = shape.depth},
                 .batch = batch,
                 .actor_rate = 1e-3,
                 .critic_rate = 1e-3,
                 .target_rate = 0.005,
                 .value_weight = 1,
                 .slope_limit = INFINITY},
        .d3qn = {shape, .batch = batch, .rate = 1e-4, .target_period = 2500, .target_rate = 1},
        .ppo = {shape, .horizon = HORIZON, .epochs = 10, .batch = batch, .rate = 3e-4,
                .discount = 0.99, .trace = 0.95, .clip = 0.2, .value_weight = 0.5},
        .replay = {.capacity = 100000, .return_steps = 1, .discount = 0.99},
        .noise = 0.1,
        .epsilon = {.last = 0.05},
        .steps = 1000000,
        .warm_up_steps = WARM_UP_STEPS,
        .episodes_per_round = kind == AGENT_PPO ? HORIZON / EPISODE_STEPS : 1,
        .updates_per_step = kind == AGENT_DDPG ? 1 : 0.25,
        .final_pace = 1,
    };
}

static bool read_kind(const char *name, enum agent_kind *kind)
{
    static const char *const names[] = {
        [AGENT_DDPG] = "ddpg", [AGENT_D3QN] = "dqn", [AGENT_PPO] = "ppo"};
    for (*kind = 0; *kind < COUNT_OF(names); ++*kind) {
        if (strcmp(name, names[*kind]) == 0) {
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    enum agent_kind kind;
    double batch;
    double duration_s;
    if (argc != 4 || !read_kind(argv[1], &kind) || !text_to_number(argv[2], &batch) ||
        !text_to_number(argv[3], &duration_s)) {
        fputs("Usage: bench_train ddpg|dqn|ppo BATCH SECONDS\n", stderr);
        return 2;
    }
    const struct spaces continuous = {.own_size = INPUTS, .action_size = 2};
    const struct spaces discrete = {
        .own_size = INPUTS, .action_size = 1, .choice_counts = {CHOICES}};
    const struct environment environment = {kind == AGENT_DDPG ? continuous : discrete,
                                            EPISODE_STEPS, play};
    const struct trainer_settings settings = settings_for(kind, (int)batch);
    struct error error;
    struct trainer *trainer = trainer_create(&environment, &settings, 1, 1, &error);
    if (!trainer) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const struct trainer_counts *counts = trainer_counts(trainer);
    while (counts->updates == 0) {
        trainer_round(trainer);
    }
    const uint64_t before = counts->steps;
    const double start_s = clock_thread_s();
    while (clock_thread_s() - start_s < duration_s) {
        trainer_round(trainer);
    }
    printf("%.1f\n", (double)(counts->steps - before) / (clock_thread_s() - start_s));
    trainer_destroy(trainer);
    return 0;
}
