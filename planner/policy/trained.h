/* A trained policy, read from the file that `cox train` writes. The file is the same on every
 * machine, and carries its format's version, the layout of the observation that the network was
 * trained on, how it was trained, and a checksum. */
#pragma once

#include <jansson.h>
#include <limits.h>

#include "learner/network/network.h"
#include "planner/avoid/policy.h"
#include "planner/policy/method.h"

/* Both return a policy for the caller to free with policy_free; or NULL, for a file that is
 * missing, corrupt or over 16 MiB. One that was made for another observation opens, but cannot
 * sail. The error names `path` or `name`. The bytes are copied. A policy never changes, so pilots
 * on several threads may share one. */
struct policy *policy_open(const char *path, struct error *error);
struct policy *policy_from_bytes(const void *bytes, size_t size, const char *name,
                                 struct error *error);

/* If it cannot sail, the error gives the command that retrains the file at `path`. */
bool policy_check_sails(const struct policy *policy, const char *path, struct error *error);

/* Opens a policy, and refuses one that cannot sail. */
struct policy *policy_load(const char *path, struct error *error);

void policy_shipped_path(char path[PATH_MAX], enum method method);

/* Frees those that follow it in its list too. Takes NULL. */
void policy_free(struct policy *policy);

/* These are for policies made by the functions above, and their results last as long as it does. */

/* The whole file, for the trial log to keep. */
const void *policy_bytes(const struct policy *policy, size_t *size);

/* The checksum in hexadecimal. It tells one policy from another. */
const char *policy_checksum(const struct policy *policy);

/* How it was trained: an object with the seed, the settings and the last evaluation. */
const json_t *policy_provenance(const struct policy *policy);

/* An actor, as a trainer has it. */
struct policy_actor {
    enum method method;
    const struct network *network;
    const float *weights;
    bool boat_frame; /* of its observation */
    json_t *provenance;
};

/* Whether the network is small enough for a policy file, and for the stack aboard. */
bool policy_can_hold(const struct network *network);

/* Writes the file, replacing any other durably. */
bool policy_save(const struct policy_actor *actor, const char *path, struct error *error);
