/* The parameters that the daemon starts with: the set that a person approved last, with whatever
 * has been edited in the vessel file since. */
#pragma once

#include "common/params.h"
#include "daemon/workers/journal.h"
#include "evaluator/log/log.h"

/* The origin of the sets that record what the vessel file said. */
#define BASELINE_FILE_ORIGIN "vessel"

/* Gives the baseline, after making a new one if the file has changed. The journal learns of edits,
 * and of where the baseline departs from the file. Commits. */
bool baseline_settle(struct log *log, const struct params *file, struct journal *journal,
                     struct params *params, uint32_t *version, struct error *error);

/* "planner.step_m 164 -> 120, ...", as much as fits. */
void baseline_describe(char *buffer, size_t size, const struct params *from,
                       const struct params *to);
