/* cox sweep: trains with several settings and seeds, and compares the results. */
#include "cli/commands/commands.h"

#include "evolution/train/sweep/sweep.h"

#define MAX_SEEDS 1000
#define MAX_TRAINING_FILES 1000

static const struct field option_fields[] = {
    {"out", FIELD_OF(struct sweep_options, out, FIELD_PATH), .required = true, .unit = "FOLDER",
     .help = "where the policies go"},
    {"seeds", FIELD_OF(struct sweep_options, seeds, FIELD_INTEGER), .min = 1, .max = MAX_SEEDS,
     .unit = "N", .help = "how many to try, from --seed on (default 3)"},
    {"steps", FIELD_OF(struct sweep_options, steps, FIELD_INTEGER), .min = 1, .max = 1e9,
     .unit = "N", .help = "of each run, in place of what its settings say"},
    SHARD_FIELD(struct sweep_options, shard),
    {0},
};

static bool run(const struct invocation *call, struct error *error)
{
    struct sweep_options *options = call->options;
    options->agent = call->operands[0];
    options->training_paths = call->operands + 1;
    options->training_count = call->operand_count - 1;
    options->config = &call->config;
    options->seed = call->seed;
    options->json = call->json;
    return sweep_train(options, error);
}

const struct command command_sweep = {
    .name = "sweep",
    .operands = "AGENT [TRAINING.yaml...]",
    .summary = "Train with several settings and seeds, and compare the policies",
    .details = "Each run is `cox train AGENT --training FILE --seed N`. Given again, the command\n"
               "keeps the runs that have ended, and resumes one that was interrupted.",
    .example = "cox sweep ddpg narrow.yaml wide.yaml --seeds 5 --out widths",
    .min_operands = 1,
    .max_operands = 1 + MAX_TRAINING_FILES,
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = option_fields,
    .defaults = &(const struct sweep_options){.seeds = 3},
    .options_size = sizeof(struct sweep_options),
    .run = run,
};
