/* The record of parameter sets, wherever it is kept. Aboard, only coxd writes the log, so changes
 * go through its socket and reach the boat; ashore they go straight into a log file. */
#pragma once

#include "common/event.h"
#include "daemon/client/boat.h"
#include "log/adoption.h"

#define SET_STORE_EVOLUTION "evolution"
#define SET_STORE_OPERATOR "operator"

struct set_store {
    struct client *client; /* NULL for a log file */
    struct log *log;
    const char *party; /* one of the two above */
    const char *author;
    uint32_t current; /* what the boat sails, or is about to; in a log file, the baseline */
    uint32_t baseline;
};

/* Both need the party and the author to be set. On success the caller closes the store. */
bool set_store_open_log(struct set_store *store, const char *path, enum log_access access,
                        struct error *error);
bool set_store_open_boat(struct set_store *store, const struct boat_address *address,
                         struct error *error);
void set_store_close(struct set_store *store);

/* Takes the current and baseline versions from a status of coxd's. */
void set_store_follow(struct set_store *store, const json_t *status);

/* Every change is durable when it returns true. `evidence` and `details` may be NULL, and are
 * released. A set that is staged becomes the current one. */
bool set_store_add(struct set_store *store, const struct params *params, const char *origin,
                   json_t *evidence, bool stage, uint32_t *version, struct error *error);
bool set_store_stage(struct set_store *store, uint32_t version, struct error *error);
bool set_store_mark(struct set_store *store, uint32_t version, enum set_state state,
                    const char *note, struct error *error);
bool set_store_score(struct set_store *store, int64_t leg, double score, json_t *details,
                     struct error *error);
bool set_store_refit(struct set_store *store, size_t trials, uint32_t proposed, json_t *details,
                     struct error *error);
bool set_store_event(struct set_store *store, const struct event *event, struct error *error);

/* Approves a set or rolls back to it (adoption.h). The request's `current` and `author` are the
 * store's. Returns the new baseline's `version`, with `changed` and `kept`, for the caller to
 * release. */
json_t *set_store_approve(struct set_store *store, struct adoption_request request,
                          struct error *error);
