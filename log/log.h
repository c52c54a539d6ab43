/* The trial log: one SQLite file that holds runs, their legs and the parameter sets that sailed
 * them. docs/log.md has the schema. writer.h records runs, reader.h reads them back, and sets.h
 * keeps parameter sets, scores and refits. One thread at a time may use a log. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

enum log_access {
    LOG_READ,  /* any number at once, also while it is being written */
    LOG_WRITE, /* one at a time; creates the file, or adds to it */
    LOG_MERGE, /* the same, for a log that only merge.h adds to */
};

/* The bytes of a chart or a policy. A size of 0 means none. */
struct log_file {
    const void *bytes;
    size_t size;
};

struct log;

/* Refuses a file that is not a trial log, or is of a later release. */
struct log *log_open(const char *path, enum log_access access, struct error *error);

/* Whether another program has it open for writing. Only for a caller that does not have it open. */
bool log_has_writer(const char *path);

/* The room on its disk for an ordinary user, or NaN. Any thread may ask. */
double log_free_bytes(const struct log *log);

/* Writes gather in one transaction until this makes them durable. When a write or a commit fails,
 * everything since the last commit is undone, and the log can be used again. */
bool log_commit(struct log *log, struct error *error);

/* Undoes everything since the last commit. */
void log_abandon(struct log *log);

/* Drops what has not been committed. NULL is allowed. */
void log_close(struct log *log);
