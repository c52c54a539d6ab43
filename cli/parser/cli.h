/* The command line of `cox`: each command is a table entry, and its options are a field table. */
#pragma once

#include <stdint.h>

#include "daemon/config/config.h"

#define CLI_MAX_ASSIGNMENTS 128
#define CLI_MAX_OPTIONS 48

/* A word with more wrong letters than this is not taken for a slip. */
#define CLI_MAX_SLIPS 2

/* The shared options that a command takes. */
enum {
    CLI_JSON = 1 << 0,
    CLI_CONFIG = 1 << 1, /* --config, --params and --set */
    CLI_SEED = 1 << 2,
};

/* The commands that serve one task. A list of tasks ends with {0}. */
struct cli_task {
    const char *title;
    const struct command *const *commands; /* ends with NULL */
};

struct invocation {
    const struct cli_task *tasks; /* all of them */
    char *const *arguments;       /* the whole command line, for handing over to another program */
    char **operands;
    size_t operand_count;
    void *options;                                /* the command's own struct */
    const char *assignments[CLI_MAX_ASSIGNMENTS]; /* of each --set */
    size_t assignment_count;
    bool json;
    uint64_t seed;        /* 1 unless given */
    struct config config; /* loaded, with CLI_CONFIG */
};

struct command {
    const char *name;     /* one word, or two: "mission show" */
    const char *operands; /* as the help shows them: "SCENARIO..." */
    const char *summary;
    const char *details; /* more for --help, or NULL */
    const char *example;
    const char *const *known_as; /* its names elsewhere, to point users to it; see CLI_KNOWN_AS */
    size_t min_operands;
    size_t max_operands;
    unsigned shared;
    const struct field *options; /* or NULL; a boolean is a flag without a value */
    const void *defaults;        /* the options struct before parsing, or NULL for zeros */
    size_t options_size;
    /* On false, the error is printed and its kind is the exit code. */
    bool (*run)(const struct invocation *call, struct error *error);
};

#define CLI_ONE_OPERAND(word) .operands = (word), .min_operands = 1, .max_operands = 1
#define CLI_KNOWN_AS(...)             \
    .known_as = (const char *const[]) \
    {                                 \
        __VA_ARGS__, NULL             \
    }

/* A command's own options and then the shared ones that it takes, as a table. Returns how many are
 * its own. */
size_t cli_options(const struct command *command, struct field fields[CLI_MAX_OPTIONS + 1]);

/* What --help prints. */
void cli_print_help(const struct command *command);

/* Runs the command, whose name is the first `words` arguments, and returns the exit code. */
int cli_run(const struct cli_task *tasks, const struct command *command, int words, int argc,
            char **argv);
