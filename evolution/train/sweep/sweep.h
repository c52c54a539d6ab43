/* Trains with several settings and seeds, and prints how they compare. */
#pragma once

#include "evolution/train/sweep/sweep_run.h"

struct sweep_options {
    const char *agent;
    char *const *training_paths;
    size_t training_count; /* 0 for the agent's own settings */
    const struct config *config;
    uint64_t seed;
    bool json;
    char out[PATH_MAX];
    int seeds;
    int steps;
    char shard[SHARD_OPTION_SIZE];
};

bool sweep_train(const struct sweep_options *options, struct error *error);
