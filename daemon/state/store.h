/* Keeps the saved state (saved.h) in two files, each written by a thread of its own. The state file
 * outlasts a power cut. Its copy lies beside the control socket, which the service has in memory,
 * so it stays up to date while the disk is full, read-only or stalled. */
#pragma once

#include "daemon/state/saved.h"
#include "daemon/workers/journal.h"

struct store;

/* Reads the later of the two files. One that is damaged is named in an alarm and set aside. */
struct store *store_open(const char *path, const char *socket_path, struct journal *journal);

/* Brings both files up to date first. */
void store_close(struct store *store);

/* How the last run left things. It never changes. */
const struct saved *store_inherited(const struct store *store);

bool store_is_same_boot(const struct store *store);

/* The time since the last run's control was cut short. Infinite if it was told to end, ran in
 * another boot, or left no copy: the state file alone may be behind. */
double store_crash_age_s(const struct store *store);

/* None of these waits for a file. The first is for each control step, and `mission` is NULL unless
 * it has changed. */
void store_note_step(struct store *store, const struct saved_pilot *standing,
                     const struct mission *mission);
void store_note_approval(struct store *store, const struct approval *approval);
void store_note_bench(struct store *store, bool failed);
void store_note_ending(struct store *store);

/* Waits a moment for the files that can be written to have all that has been noted. It does not
 * wait again for a write that has already stalled. */
void store_catch_up(struct store *store);
