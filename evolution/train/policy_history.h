/* The record of which policy a vessel has had when. For the policy file FILE it is the folder
 * FILE.history, with a copy of each policy under its checksum and the list history.json. */
#pragma once

#include "planner/policy/trained.h"

/* The entries, oldest first, for the caller to release: objects with utc_s, action ("activate" or
 * "revert"), user, checksum, replaced (a checksum) and trial. NULL if the list is damaged. */
json_t *policy_history_read(const char *path, struct error *error);

/* Makes `policy` the file at `path`, in place of `replaced`. `trial` is the evidence, or NULL for a
 * reversal. The record is durable before the file changes. */
bool policy_history_install(const char *path, const struct policy *policy,
                            const struct policy *replaced, json_t *trial, struct error *error);

/* The policy that was there before `present` was activated, for the caller to free. */
struct policy *policy_history_predecessor(const char *path, const struct policy *present,
                                          struct error *error);

/* False if a new policy at `path` would be sailed without anybody's having activated it: the file
 * has a record, or is the one that a vessel file names as its own. */
bool policy_history_may_write(const char *path, const char *vessel_policy, struct error *error);
