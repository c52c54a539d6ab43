/* The parameters that the daemon starts with: the set that a person approved last, with whatever
 * has been edited in the vessel file since. The state file remembers that set. The trial log is
 * believed instead only if there is no state file, or if it holds that approval and a later one. */
#pragma once

#include "daemon/config/config.h"
#include "daemon/state/saved.h"
#include "daemon/workers/journal.h"
#include "log/log.h"

/* The origin of the sets that record what the vessel file said. */
#define BASELINE_FILE_ORIGIN "vessel"

struct baseline {
    struct approval approval; /* its version is 0 if nothing had been approved */
    uint32_t parent;          /* in the log; 0 if the log does not know the approval */
    bool is_new;              /* to the log */
};

/* `log` may be NULL, and is only read. The journal learns of edits, and of where the baseline
 * departs from the file. */
struct baseline baseline_choose(struct log *log, const struct approval *saved,
                                const struct config *config, struct journal *journal);

/* Approves in the log a baseline that is new to it. Commits. */
bool baseline_record(struct log *log, struct baseline *baseline, struct error *error);

/* "planner.step_m 164 -> 120, ...", as much as fits. */
void baseline_describe(char *buffer, size_t size, const struct params *from,
                       const struct params *to);
