/* Sails one scenario to its end, and keeps the records that were asked for. */
#pragma once

#include "common/json.h"
#include "evaluator/sim/simulation.h"
#include "log/log.h"

struct scenario_run {
    const struct scenario *scenario;
    struct pilot_setup pilot;
    struct unfitted unfitted;
    /* Each of these may be NULL. */
    const struct params *hull; /* what really sails, if not the pilot's own vessel.* */
    const char *track_path;
    const char *picture_path;
    struct log *log;
    FILE *events;
    json_t **encounters; /* is given a new list of them, for the caller to release */
};

bool scenario_run_sail(const struct scenario_run *run, struct outcome *outcome,
                       struct error *error);

/* Begins a simulated run in a log, with its chart and policy. */
bool scenario_run_begin_log(struct log *log, const char *host, const char *name,
                            const struct pilot_setup *setup, struct error *error);

/* Ends it. The ending names any contacts, of which the pilot's own records know nothing. */
bool scenario_run_end_run(struct log *log, const char *ending, uint32_t contacts,
                          struct error *error);
