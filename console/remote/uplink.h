/* A client of a console's API. Its token is $COX_TOKEN. The console is known by $COX_PIN if that is
 * set, and otherwise by the system's authorities. */
#pragma once

#include "common/error.h"
#include "common/json.h"

struct uplink;

/* Refuses a URL over which the token would travel in the clear. It does not connect yet. */
struct uplink *uplink_open(const char *url, struct error *error);

/* NULL is allowed. */
void uplink_close(struct uplink *link);

struct uplink_reply {
    const char *bytes; /* until the next request */
    size_t size;
    size_t wire_size; /* as it was sent, compressed */
};

/* A GET, or with a message a POST. It gives up once nothing has come for
 * some seconds. */
bool uplink_request(struct uplink *link, const char *path, const json_t *message,
                    struct uplink_reply *reply, struct error *error);

/* The same, for a reply that is JSON. */
json_t *uplink_request_json(struct uplink *link, const char *path, const json_t *message,
                            struct error *error);

/* The API's code for the last failure; "lost" if the console did not answer, and "untrusted" if
 * whoever answered is not known to be it. */
const char *uplink_failure(const struct uplink *link);
