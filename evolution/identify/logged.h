/* Feeds a gatherer from a trial log. */
#pragma once

#include "evolution/identify/stretch.h"

/* A run; or with 0 the latest runs, until there are STRETCHES_MAX. Simulated runs are passed over
 * if the log has real ones. A leg of under a minute counts as no leg. */
bool logged_gather_runs(struct gatherer *gatherer, struct log *log, int64_t run,
                        struct error *error);

/* One leg, by its id, with what came just before it for the model to settle on. */
bool logged_gather_leg(struct gatherer *gatherer, struct log *log, int64_t leg,
                       struct error *error);

/* Some steps of a run, as part of no leg. */
bool logged_gather_steps(struct gatherer *gatherer, struct log *log, int64_t run, int64_t first,
                         int64_t last, struct error *error);
