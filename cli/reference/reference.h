/* The command tables in other forms, on standard output, so that no option is described twice. */
#pragma once

#include "cli/parser/cli.h"

void reference_print_markdown(const struct cli_task *tasks);

/* The page cox(1). */
void reference_print_man(const struct cli_task *tasks);

/* A script that completes commands, options, their choices, and the names of parameters. */
void reference_print_bash(const struct cli_task *tasks);
