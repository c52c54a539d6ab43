/* One run of a sweep. It is `cox train` in a process of its own, so that any policy of a sweep can
 * be made again by that command alone. */
#pragma once

#include "daemon/config/config.h"
#include "evaluator/campaign/shard.h"

struct sweep_run {
    const char *agent;
    const char *training_path; /* or NULL for the agent's own settings */
    const char *folder;
    const struct config *config;
    uint64_t seed;
    int steps; /* or 0 for what the settings say */
};

/* What its settings are called: the training file without folder and extension, or the agent. */
void sweep_run_name(const struct sweep_run *run, char name[NAME_MAX]);

/* Folds all that its result depends on into the identity. */
bool sweep_run_identify(const struct sweep_run *run, char identity[SHARD_IDENTITY_SIZE],
                        struct error *error);

/* Trains FOLDER/NAME-sSEED.policy, and returns the result for the caller to release. A run that was
 * interrupted goes on from its checkpoint, and one that has ended is not done again. */
json_t *sweep_run_train(const struct sweep_run *run, struct error *error);
