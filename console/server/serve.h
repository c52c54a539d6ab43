/* cox serve */
#pragma once

#include "cli/parser/cli.h"

/* Serves until SIGINT or SIGTERM. */
bool serve_run(const struct invocation *call, struct error *error);
