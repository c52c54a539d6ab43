/* A person's access to parameter sets, on the running boat or in a log file. */
#pragma once

#include "evolution/sets/set_store.h"

struct sets_options {
    char db[PATH_MAX];
    struct boat_address address;
};

/* Command-line options, for the field table of a struct that has a sets_options `member`. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses round a member */
#define SETS_OPTION_FIELDS(owner, member)                                  \
    {"db", FIELD_OF(owner, member.db, FIELD_PATH), .unit = "FILE",         \
     .help = "a trial log, in place of the running coxd"},                 \
    BOAT_ADDRESS_FIELDS(owner, member.address)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Opens a store whose changes are the operator's, under the user's login name. */
bool sets_open(struct set_store *store, const struct sets_options *options, enum log_access access,
               struct error *error);

/* The version that a word names: a number, "baseline" or "current". */
bool sets_resolve(const struct set_store *store, const char *word, uint32_t *version,
                  struct error *error);

/* The baseline; or, where none has been approved, the set that the latest simulation began with. */
bool sets_find_start(const struct set_store *store, uint32_t *version, struct error *error);

/* What a person's change builds on: the current set. In a log that has no baseline, what was last
 * simulated. */
bool sets_read_base(const struct set_store *store, struct params *params, struct error *error);

/* An array of every set with its state and its legs' mean score; or with a version, of that one. */
json_t *sets_list(const struct set_store *store, uint32_t version, struct error *error);

/* One set with its values, evidence and history. */
json_t *sets_describe(const struct set_store *store, uint32_t version, struct error *error);

/* The baseline before the present one, passing over any that have been rejected since. */
bool sets_previous_baseline(const struct set_store *store, uint32_t *version, struct error *error);
