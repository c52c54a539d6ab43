/* The log's record of parameter sets, scores and refits. A set never changes once it has a version;
 * what becomes of it is an append-only history. Writes last once log_commit has returned.
 * Aboard, only coxd writes: others ask it through the control socket. */
#pragma once

#include "common/params.h"
#include "log/log.h"

enum set_state {
    SET_PROPOSED, /* every set starts so */
    SET_TRIED,    /* written by the log itself, when a set other than the baseline takes effect */
    SET_APPROVED, /* the set approved last is the baseline; to roll back, approve an older one */
    SET_REJECTED, /* by a person */
    SET_REVERTED, /* by evolution, after a regression */
};

/* By state, and ends with NULL. */
extern const char *const log_sets_state_names[];

/* Where a set came from. */
struct set_source {
    uint32_t parent;        /* 0 for none */
    const char *origin;     /* "vessel", "merge", "evolution", "operator", "simulation"... */
    const char *author;     /* a person or a program */
    const json_t *evidence; /* any JSON, or NULL */
};

/* Adds a set as the next version, counting from 1. */
bool log_sets_add(struct log *log, const struct params *params, const struct set_source *source,
                  uint32_t *version, struct error *error);

/* The newest set with these values, or 0. */
bool log_sets_find(struct log *log, const struct params *params, uint32_t *version,
                   struct error *error);

/* As log_sets_add, unless a set with these values exists: then it gives that one's version. */
bool log_sets_find_or_add(struct log *log, const struct params *params,
                          const struct set_source *source, uint32_t *version, struct error *error);

/* A parameter that is newer than the stored set takes its default. */
bool log_sets_read(struct log *log, uint32_t version, struct params *params, struct error *error);

/* Appends to a set's history. `note` may be NULL. */
bool log_sets_mark(struct log *log, uint32_t version, enum set_state state, const char *author,
                   const char *note, struct error *error);

/* 0 if no set has been approved. */
bool log_sets_baseline(struct log *log, uint32_t *version, struct error *error);

/* The id in the history of the approval that made the baseline, or 0; and the set that the entry
 * with an id approved, or 0. */
bool log_sets_last_approval(struct log *log, int64_t *entry, struct error *error);
bool log_sets_approved_by(struct log *log, int64_t entry, uint32_t *version, struct error *error);

/* The newest set of that origin, or 0. */
bool log_sets_latest_of(struct log *log, const char *origin, uint32_t *version,
                        struct error *error);

/* Scores a leg by its id (reader.h). A later score supersedes it. `details` may be NULL. */
bool log_add_score(struct log *log, int64_t leg, double score, const json_t *details,
                   struct error *error);

/* Records a fit of the surrogate to `trials` legs, and the set that it proposed, or 0. */
bool log_add_refit(struct log *log, size_t trials, uint32_t proposed, const json_t *details,
                   struct error *error);
