/* The commands of `cox`. */
#pragma once

#include "shore/cli/cli.h"

#define TASK(title, commands) commands
#define COMMAND(name) extern const struct command command_##name;
#include "shore/commands/commands.def"
#undef COMMAND
#undef TASK
