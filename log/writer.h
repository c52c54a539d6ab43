/* Records runs: every input of the pilot, so that a run can be replayed, and what came of it.
 *
 *     log_begin_run(log, &run, error);
 *     ... pilot_step, pilot_status, log_step(log, &input, &output, &status, error) ...
 *     log_end_run(log, "arrived", error); */
#pragma once

#include "log/batch.h"
#include "log/log.h"
#include "pilot/pilot.h"

struct log_run {
    const char *host; /* "coxd", "sim" or "evolve" */
    const char *name; /* of the scenario or the vessel file */
    bool simulated;
    const struct pilot_setup *setup; /* its params_version comes from sets.h */
    struct log_file chart;           /* the chart's serialised form */
    struct log_file policy;          /* the policy files, one after another */
};

/* Commits. Charts and policies are stored once, by their hash. */
bool log_begin_run(struct log *log, const struct log_run *run, struct error *error);

/* Records the run's next step, with its events and any leg that it ended. */
bool log_step(struct log *log, const struct pilot_input *input, const struct pilot_output *output,
              const struct pilot_status *status, struct error *error);

/* Records an event of the host's own, at the last step. */
bool log_event(struct log *log, const struct event *event, struct error *error);

/* `ending` says why in a few words. Commits. */
bool log_end_run(struct log *log, const char *ending, struct error *error);

/* For a host that fills batches itself (recorder.h), in place of the three calls above. */
int64_t log_current_run(const struct log *log);
bool log_write_batch(struct log *log, const struct batch *batch, struct error *error);

/* If the log holds more than keep_bytes, deletes its oldest half minute of steps and marks the gap.
 * Runs, legs, events, orders and parameter sets always stay. */
bool log_trim(struct log *log, double keep_bytes, struct error *error);
