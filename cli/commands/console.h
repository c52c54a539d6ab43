/* The commands that `cox` hands over to cox-console. Both programs parse the same options. */
#pragma once

#include "console/access/keys.h"
#include "daemon/client/boat.h"

struct serve_options {
    char db[PATH_MAX];
    struct boat_address boat;
    struct console_config addresses;
    struct keys keys;
    bool tls;
    bool tokens_only;
};

struct pull_options {
    char remote[BOAT_URL_SIZE];
};

extern const struct command command_serve;
extern const struct command command_tls;
extern const struct command command_log_pull;
