/* One run on a paper's task, on one thread: train, keep the best weights, and test those on scenes
 * that neither training nor that choice has seen. Figures are printed as scripts/bench reads them.
 */
#pragma once

#include "learner/agent/trainer.h"

struct request {
    const char *task;
    const char *variant;
    uint64_t seed;
    int steps;
};

/* The tasks. Each returns false if it has no such variant. */
bool course_run(const struct request *request);
bool flight_run(const struct request *request);
bool rover_run(const struct request *request);
bool sea_run(const struct request *request);

/* What an environment measures of the episode last played. */
struct trip {
    double length_m;
    double turning_rad;
};

struct study {
    const struct request *request;
    struct trainer *trainer;
    float *best_weights;
};

/* The batch and rates that both of the DDPG papers' tasks are run with. */
struct ddpg_settings study_ddpg(struct shape_settings shape);

/* Evaluates at every `interval` steps. Prints the processor time, and the steps after which 95% of
 * the evaluation's episodes first succeeded. */
struct study study_train(const struct request *request, const struct environment *environment,
                         struct trainer_settings settings, int interval);
void study_close(struct study *study);

/* Prints the shares of successes and failures, the time of a decision, and the means over the
 * successes of steps and of the trip, which the environment fills. */
void study_test(const struct study *study, const char *label, const struct environment *environment,
                const struct trip *trip, size_t episodes);

/* An episode of a test, but for its callbacks. */
struct episode study_test_episode(size_t number);

/* What draws an episode's scene. */
struct random study_scene(const struct episode *episode);

/* A NaN is printed as null. */
void study_print(const struct request *request, const char *label, const char *measure,
                 double value, const char *unit);

bool study_is(const struct request *request, const char *variant);
