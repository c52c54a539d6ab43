/* The commands that `cox` hands over to cox-console. Both programs parse the same options. */
#pragma once

#include "cli/parser/cli.h"
#include "console/server/serve.h"

struct pull_options {
    char remote[BOAT_URL_SIZE];
};

extern const struct command command_serve;
extern const struct command command_tls;
extern const struct command command_log_pull;
