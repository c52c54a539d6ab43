/* Who holds the manual helm. Every console and every `cox manual` ends up here, so this is the one
 * place that can keep two people from steering at once. */
#pragma once

#include <pthread.h>

#include "common/json.h"
#include "daemon/workers/journal.h"

#define HELM_NAME_SIZE 64

/* Starts as {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct helm_holder {
    pthread_mutex_t lock;
    char holder[HELM_NAME_SIZE]; /* empty for nobody */
    char author[HELM_NAME_SIZE];
    double heard_s;
};

/* For a `manual` order that came on this socket. False while somebody else is steering, unless the
 * message takes the helm from them. */
bool helm_claim(struct helm_holder *helm, const json_t *message, int socket,
                struct journal *journal, struct error *error);

/* Leaves the helm to whoever wants it next; with `only_if_idle`, unless somebody is steering. */
void helm_free(struct helm_holder *helm, bool only_if_idle);

/* {holder, author} of whoever steered last, or null; for the caller to release. */
json_t *helm_to_json(struct helm_holder *helm);
