/* Finds the command that was typed, or helps the user to find it. */
#pragma once

#include "cli/parser/cli.h"

/* Runs the command among the tasks, and returns the exit code. */
int menu_main(const struct cli_task *tasks, int argc, char **argv);
