/* What the subcommands of `cox params` share. */
#pragma once

#include "cli/commands/commands.h"
#include "evolution/sets/sets.h"

struct params_options {
    struct sets_options sets;
    char note[EVENT_TEXT_SIZE];
    char confirm[1024]; /* names, with commas between them */
};

/* Defines `cox params VERB`, which calls `with_store(call, verb, error)`. The other arguments
 * are members of its struct command. */
#define PARAMS_COMMAND(with_store, verb, ...)                                  \
    static bool run_##verb(const struct invocation *call, struct error *error) \
    {                                                                          \
        return with_store(call, verb, error);                                  \
    }                                                                          \
    const struct command command_params_##verb = {                             \
        "params " #verb, __VA_ARGS__, .shared = CLI_JSON,                      \
        .options_size = sizeof(struct params_options), .run = run_##verb}
