/* A connection to coxd's control socket. Every call gives up after a few seconds. */
#pragma once

#include "daemon/control/protocol.h"

struct client;

struct client *client_connect(const char *socket_path, struct error *error);

/* Takes over a connected socket, with whatever time-outs it has. */
struct client *client_adopt(int link);
void client_close(struct client *client);

/* Sends a request with these fields, which the call releases and which may be NULL. Returns the
 * reply for the caller to release; or NULL, if coxd refused or did not answer. */
json_t *client_request(struct client *client, const char *request, json_t *fields,
                       struct error *error);

/* Why the last request failed: coxd's code ("invalid", "refused", "outdated"), or "lost" when the
 * connection is of no more use. */
const char *client_failure(const struct client *client);
