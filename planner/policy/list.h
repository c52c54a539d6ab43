/* A trained policy for each learned method, so that a pilot can be switched among them under way.
 * A list is its first policy, and policy_free frees it all. */
#pragma once

#include "planner/policy/trained.h"

/* The policy at `path`, and then the shipped one of each other method. NULL if the first cannot be
 * loaded. Another that cannot is left out, which the pilot reports if it is asked for that method.
 */
struct policy *policy_list_load(const char *path, struct error *error);

/* The files of a list, one after another, for the trial log. The caller frees them. For a NULL list
 * the result is NULL and the size 0. */
void *policy_list_pack(const struct policy *list, size_t *size);

/* The same list again, with any that can no longer sail. `name` is for the error. */
struct policy *policy_list_unpack(const void *bytes, size_t size, const char *name,
                                  struct error *error);

/* Those of the list that this release can sail, which may be none. Why each of the others is left
 * out becomes a key of the object `notes`. */
struct policy *policy_list_salvage(const void *bytes, size_t size, const char *name, json_t *notes);
