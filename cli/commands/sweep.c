/* cox sweep: trains with several settings and seeds, and compares the results. */
#include "cli/commands/commands.h"

#include <errno.h>
#include <sys/stat.h>

#include "evolution/train/sweep/sweep_results.h"
#include "evolution/train/sweep/sweep_run.h"

#define MAX_SEEDS 1000
#define MAX_TRAINING_FILES 1000

struct sweep_options {
    char out[PATH_MAX];
    int seeds;
    int steps;
    char shard[SHARD_OPTION_SIZE];
};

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

static size_t count_settings(const struct invocation *call)
{
    return call->operand_count > 1 ? call->operand_count - 1 : 1;
}

/* Every file comes once before any comes twice, so that a bad one is found early. */
static struct sweep_run sweep_run_for(const struct invocation *call, size_t job)
{
    const struct sweep_options *options = call->options;
    const size_t settings = count_settings(call);
    return (struct sweep_run){
        .agent = call->operands[0],
        .training_path = call->operand_count > 1 ? call->operands[1 + job % settings] : NULL,
        .folder = options->out,
        .config = &call->config,
        .seed = call->seed + job / settings,
        .steps = options->steps,
    };
}

static bool identify(const struct invocation *call, struct shard *shard, struct error *error)
{
    json_t *names = json_object();
    bool known = true;
    for (size_t job = 0; known && job < count_settings(call); job++) {
        const struct sweep_run run = sweep_run_for(call, job);
        char name[NAME_MAX];
        sweep_run_name(&run, name);
        known = (!json_object_get(names, name) ||
                 error_input(error, "two training files are called %s; rename one", name)) &&
                sweep_run_identify(&run, shard->identity, error);
        json_object_set_new(names, name, json_true());
    }
    shard_identify_json(shard->identity, names);
    return known;
}

static bool train_all(const struct invocation *call, const struct shard *shard, json_t *results,
                      struct error *error)
{
    for (size_t place = 0; place < shard_size(shard); place++) {
        const struct sweep_run run = sweep_run_for(call, shard_job(shard, place));
        fprintf(stderr, "Run %zu of %zu\n", place + 1, shard_size(shard));
        json_t *result = sweep_run_train(&run, error);
        if (!result) {
            return false;
        }
        if (shard->given) {
            shard_print(shard, place, result);
        } else {
            json_array_append_new(results, result);
        }
    }
    return true;
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct sweep_options *options = call->options;
    const size_t jobs = count_settings(call) * (size_t)options->seeds;
    struct shard shard;
    if (!shard_open(&shard, "sweep", jobs, options->shard, error) ||
        !identify(call, &shard, error)) {
        return false;
    }
    if (mkdir(options->out, ACCESSPERMS) != 0 && errno != EEXIST) {
        return error_input(error, "%s: %s", options->out, strerror(errno));
    }
    json_t *results = json_array();
    const bool trained = train_all(call, &shard, results, error);
    if (trained && !shard.given) {
        sweep_results_print(results, call->json);
    }
    json_decref(results);
    return trained;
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
