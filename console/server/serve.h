/* Starts and stops the console's threads. */
#pragma once

#include "console/access/keys.h"
#include "daemon/client/boat.h"

struct serve_options {
    char db[PATH_MAX];
    struct boat_address boat;
    struct console_config addresses;
    struct keys keys;
    bool json; /* announce the address as JSON */
    bool tls;
    bool tokens_only;
};

/* Serves until SIGINT or SIGTERM. */
bool serve_run(const struct serve_options *options, struct error *error);
