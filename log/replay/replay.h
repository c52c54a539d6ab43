/* Gives a pilot the inputs of a logged run, and compares its answers with the logged ones. On the
 * build that made the log they are the same, bit for bit. A changed pilot goes on from the logged
 * command at every step, since that is the one which the logged reports answer. */
#pragma once

#include "log/reader.h"
#include "log/replay/comparison.h"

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

/* "NAME=VALUE" for each parameter to change, in every set that a run sailed. */
struct replay_changes {
    const char *const *assignments;
    size_t count;
};

/* Adds the run to the comparison. The log has all that it needs, the chart and the policy too.
 * Where this release cannot read a policy or a value, a key of `notes` says what replaces it. */
bool replay_run(struct log *log, int64_t run, struct replay_changes changes,
                struct comparison *comparison, json_t *notes, struct error *error);
