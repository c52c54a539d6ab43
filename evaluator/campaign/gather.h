/* Puts the lines that shards printed back into one campaign. */
#pragma once

#include "evaluator/campaign/shard.h"

struct gathering {
    char command[16];
    char identity[SHARD_IDENTITY_SIZE];
    const char *first_path;
    size_t shards;
    size_t jobs;
    char **results; /* as text, which takes a tenth of the room of parsed JSON */
};

/* Reads files in any order. A job that was done twice counts once. It refuses a campaign with jobs
 * missing, and lines of different campaigns. Release it whether or not this succeeds. */
bool gather_read(struct gathering *gathering, char *const *paths, size_t count,
                 struct error *error);

/* What was given to shard_print, for the caller to release. */
json_t *gather_result(const struct gathering *gathering, size_t job);

void gather_release(struct gathering *gathering);
