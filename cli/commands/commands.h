/* The commands of `cox`. */
#pragma once

#include "cli/parser/cli.h"

#define TASK(title, commands) commands
#define COMMAND(name) extern const struct command command_##name;
#include "cli/commands/commands.def"
#undef COMMAND
#undef TASK
