/* The record of parameter sets, wherever it is kept. Aboard, only coxd writes the log, so changes
 * go through its socket and reach the boat; ashore they go straight into a log file. */
#pragma once

#include "common/event.h"
#include "daemon/client/boat.h"
#include "log/adoption.h"

#define REGISTRY_EVOLUTION "evolution"
#define REGISTRY_OPERATOR "operator"

struct registry {
    struct client *client; /* NULL for a log file */
    struct log *log;
    const char *party; /* one of the two above */
    const char *author;
    uint32_t current; /* what the boat sails, or is about to; in a log file, the baseline */
    uint32_t baseline;
};

/* Both need the party and the author to be set. On success the caller closes the registry. */
bool registry_open_log(struct registry *registry, const char *path, enum log_access access,
                       struct error *error);
bool registry_open_boat(struct registry *registry, const struct boat_address *address,
                        struct error *error);
void registry_close(struct registry *registry);

/* Takes the current and baseline versions from a status of coxd's. */
void registry_follow(struct registry *registry, const json_t *status);

/* Every change is durable when it returns true. `evidence` and `details` may be NULL, and are
 * released. A set that is staged becomes the current one. */
bool registry_add(struct registry *registry, const struct params *params, const char *origin,
                  json_t *evidence, bool stage, uint32_t *version, struct error *error);
bool registry_stage(struct registry *registry, uint32_t version, struct error *error);
bool registry_mark(struct registry *registry, uint32_t version, enum set_state state,
                   const char *note, struct error *error);
bool registry_score(struct registry *registry, int64_t leg, double score, json_t *details,
                    struct error *error);
bool registry_refit(struct registry *registry, size_t trials, uint32_t proposed, json_t *details,
                    struct error *error);
bool registry_event(struct registry *registry, const struct event *event, struct error *error);

/* Approves a set or rolls back to it (adoption.h). The request's `current` and `author` are the
 * registry's. Returns the new baseline's `version`, with `changed` and `kept`, for the caller to
 * release. */
json_t *registry_approve(struct registry *registry, struct adoption_request request,
                         struct error *error);
