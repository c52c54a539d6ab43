/* Gathers the logs of several boats, or of a campaign's shards, into one for reading. */
#pragma once

#include "log/log.h"

struct merge_counts {
    int64_t runs;       /* that the source holds */
    int64_t new_runs;   /* of those, the ones not merged before */
    int64_t new_frames; /* in those, and in runs that have grown since */
};

/* Adds to a log opened with LOG_MERGE whatever the source has and it lacks: all of that, durably,
 * or nothing. The source may be in use, and is not changed. */
bool merge_log(struct log *log, const char *source_path, struct merge_counts *counts,
               struct error *error);
