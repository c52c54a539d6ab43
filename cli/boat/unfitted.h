/* Which of the simulator's instruments a vessel file leaves out. */
#pragma once

#include "daemon/config/config.h"
#include "evaluator/world/world.h"

/* A file that lists no instruments describes only a hull, and lacks nothing. */
struct unfitted unfitted_from_config(const struct config *config);
