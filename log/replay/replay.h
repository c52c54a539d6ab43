/* Sails a logged run again from its logged inputs, and compares every answer of the pilot with the
 * logged one. On the build that made the log they are the same, bit for bit. */
#pragma once

#include "log/reader.h"

/* What a logged run's pilot was made from. The setup's chart and policy are these, or NULL. */
struct replay_setup {
    struct pilot_setup setup;
    struct chart *chart;
    struct policy *policy;
};

/* Release it whether or not this succeeds. */
bool replay_read_setup(struct log *log, int64_t run, struct replay_setup *logged,
                       struct error *error);
void replay_release_setup(struct replay_setup *logged);

struct replay_result {
    int64_t frames; /* compared */
    int64_t mismatches;
    int64_t unreachable;      /* frames after a gap, where the pilot's state is not known */
    char first_mismatch[256]; /* empty if there is none */
};

/* The log has all that it needs, the chart and the policy too. */
bool replay_run(struct log *log, int64_t run, struct replay_result *result, struct error *error);
