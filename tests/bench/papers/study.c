#include "tests/bench/papers/study.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/clock.h"
#include "learner/descent/weights.h"
#include "learner/network/forward.h"

#define LEARNT_SHARE 0.95
#define TEST_SEED 0x7E57 /* the same scenes for every variant and seed */

struct ddpg_settings study_ddpg(struct shape_settings shape)
{
    return (struct ddpg_settings){.shape = shape,
                                  .batch = 64,
                                  .actor_rate = 1e-4,
                                  .critic_rate = 1e-3,
                                  .target_rate = 0.01,
                                  .value_weight = 1,
                                  .slope_limit = INFINITY};
}

bool study_is(const struct request *request, const char *variant)
{
    return strcmp(request->variant, variant) == 0;
}

void study_print(const struct request *request, const char *label, const char *measure,
                 double value, const char *unit)
{
    printf("{\"name\": \"%s-%s-%llu%s-%s\", \"ours\": ", request->task, request->variant,
           (unsigned long long)request->seed, label, measure);
    if (isfinite(value)) {
        printf("%.6g", value);
    } else {
        printf("null");
    }
    printf(", \"peer\": null, \"unit\": \"%s\"}\n", unit);
}

struct random study_scene(const struct episode *episode)
{
    return random_stream(episode->seed ^ (episode->number << 32),
                         episode->evaluation ? "evaluation" : "training");
}

struct episode study_test_episode(size_t number)
{
    return (struct episode){
        .seed = TEST_SEED, .number = number, .evaluation = true, .difficulty = 1};
}

struct study study_train(const struct request *request, const struct environment *environment,
                         struct trainer_settings settings, int interval)
{
    settings.steps = request->steps;
    struct error error;
    struct trainer *trainer = trainer_create(environment, &settings, request->seed, 1, &error);
    if (!trainer) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    const struct agent *agent = trainer_agent(trainer);
    const struct trainer_counts *counts = trainer_counts(trainer);
    const struct study study = {request, trainer, floats_new(agent->network->weight_count)};
    const double start_s = clock_thread_s();
    struct episode_summary best = {.success_share = -1};
    double learnt_steps = NAN;
    while (counts->steps < (uint64_t)request->steps) {
        const uint64_t due = counts->steps + (uint64_t)interval;
        while (counts->steps < due && counts->steps < (uint64_t)request->steps) {
            trainer_round(trainer);
        }
        const struct episode_summary summary = trainer_evaluate(trainer);
        fprintf(stderr, "%9.0f steps: %3.0f%% succeed, return %.3f\n", (double)counts->steps,
                100 * summary.success_share, summary.mean_return);
        if (summary.success_share >= best.success_share) {
            best = summary;
            memcpy(study.best_weights, agent->settled_weights,
                   agent->network->weight_count * sizeof(float));
        }
        if (isnan(learnt_steps) && summary.success_share >= LEARNT_SHARE) {
            learnt_steps = (double)counts->steps;
        }
    }
    study_print(request, "", "training", clock_thread_s() - start_s, "s");
    study_print(request, "", "updates", (double)counts->updates, "updates");
    study_print(request, "", "learnt-after", learnt_steps, "steps");
    return study;
}

void study_close(struct study *study)
{
    trainer_destroy(study->trainer);
    free(study->best_weights);
}

struct examiner {
    struct episode episode;
    const struct spaces *spaces;
    struct pass pass;
    double decisions;
    double deciding_s;
};

static void act(struct episode *episode, const float *observation, const float *demonstration,
                float *action)
{
    (void)demonstration;
    struct examiner *examiner = (struct examiner *)episode;
    const double start_s = clock_thread_s();
    spaces_best_action(examiner->spaces, pass_answer(&examiner->pass, observation), action);
    examiner->deciding_s += clock_thread_s() - start_s;
    examiner->decisions++;
}

static void ignore_reward(struct episode *episode, double reward)
{
    (void)episode;
    (void)reward;
}

void study_test(const struct study *study, const char *label, const struct environment *environment,
                const struct trip *trip, size_t episodes)
{
    const struct network *network = trainer_agent(study->trainer)->network;
    struct examiner examiner = {.spaces = &environment->spaces,
                                .pass = {network, study->best_weights, 1,
                                         floats_new(network->value_count), matrix_multiply}};
    double ends[EPISODE_TIME_OUT + 1] = {0};
    double steps = 0;
    struct trip sum = {0};
    for (size_t number = 0; number < episodes; number++) {
        const double before = examiner.decisions;
        examiner.episode = study_test_episode(number);
        examiner.episode.act = act;
        examiner.episode.reward = ignore_reward;
        const enum episode_end end = environment->play(environment, &examiner.episode);
        ends[end]++;
        if (end == EPISODE_SUCCESS) {
            steps += examiner.decisions - before;
            sum.length_m += trip->length_m;
            sum.turning_rad += trip->turning_rad;
        }
    }
    free(examiner.pass.values);
    const struct request *request = study->request;
    const double successes = ends[EPISODE_SUCCESS];
    study_print(request, label, "arrived", 100 * successes / (double)episodes, "%");
    study_print(request, label, "failed", 100 * ends[EPISODE_FAILURE] / (double)episodes, "%");
    study_print(request, label, "steps", steps / successes, "steps");
    study_print(request, label, "length", sum.length_m / successes, "m");
    study_print(request, label, "turning", sum.turning_rad / successes * 180 / M_PI, "deg");
    study_print(request, label, "decision", 1e6 * examiner.deciding_s / examiner.decisions, "us");
}
