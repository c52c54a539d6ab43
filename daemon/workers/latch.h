/* Makes the emergency stop outlast the daemon. While it is latched, an empty file lies beside the
 * trial log. It is not in the log, which may be full or behind just when the stop is needed. */
#pragma once

#include "daemon/workers/journal.h"

struct latch;

struct latch *latch_start(const char *log_path, struct journal *journal);

/* Brings the file up to date first. */
void latch_destroy(struct latch *latch);

/* Until the first latch_set, this is how the last run ended. */
bool latch_is_set(struct latch *latch);

/* It never waits for the disk. */
void latch_set(struct latch *latch, bool stopped);

/* Waits a moment for the disk, and returns whether it agrees. */
bool latch_is_durable(struct latch *latch);
