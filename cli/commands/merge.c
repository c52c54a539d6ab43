/* cox merge and cox log merge: what several machines made, as one. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "evaluator/campaign/result_table.h"
#include "evolution/train/sweep/sweep_results.h"
#include "log/merge.h"

struct merge_options {
    bool summary;
    char out[PATH_MAX];
};

static bool print_gathered(const struct invocation *call, const struct gathering *gathering,
                           struct error *error)
{
    const struct merge_options *options = call->options;
    if (strcmp(gathering->command, "sim") == 0) {
        return result_table_merge(gathering, call->json, options->summary, error);
    }
    if (strcmp(gathering->command, "sweep") == 0) {
        sweep_results_merge(gathering, call->json);
        return true;
    }
    return error_input(error, "%s: shards of an unknown command, '%s'", gathering->first_path,
                       gathering->command);
}

static bool merge_shards(const struct invocation *call, struct error *error)
{
    struct gathering gathering;
    const bool merged = gather_read(&gathering, call->operands, call->operand_count, error) &&
                        print_gathered(call, &gathering, error);
    gather_release(&gathering);
    return merged;
}

const struct command command_merge = {
    .name = "merge",
    .operands = "FILE...",
    .summary = "Join the results of shards, as if one machine had done the work",
    .details = "The files hold what `cox sim --shard` or `cox sweep --shard` printed. Work that\n"
               "was done twice counts once. If any is missing, it names the shards to run again.",
    .example = "cox merge results/*.jsonl",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .shared = CLI_JSON,
    .options =
        (const struct field[]){{"summary", FIELD_OF(struct merge_options, summary, FIELD_BOOLEAN),
                                .help = "end voyages with the statistics, even with --json"},
                               {0}},
    .options_size = sizeof(struct merge_options),
    .run = merge_shards,
};

static void print_counts(const char *path, const struct merge_counts *counts, bool json)
{
    json_t *line = json_pack("{so sI sI sI}", "log", json_plain(path), "runs",
                             (json_int_t)counts->runs, "new_runs", (json_int_t)counts->new_runs,
                             "new_frames", (json_int_t)counts->new_frames);
    if (json) {
        output_json(line);
        return;
    }
    printf("%s: %lld new of %lld runs, %lld new frames\n", json_text(line, "log"),
           (long long)counts->new_runs, (long long)counts->runs, (long long)counts->new_frames);
    json_decref(line);
}

static bool merge_logs(const struct invocation *call, struct error *error)
{
    const struct merge_options *options = call->options;
    struct log *log = log_open(options->out, LOG_MERGE, error);
    bool merged = log != NULL;
    for (size_t index = 0; merged && index < call->operand_count; index++) {
        struct merge_counts counts;
        merged = merge_log(log, call->operands[index], &counts, error);
        if (merged) {
            print_counts(call->operands[index], &counts, call->json);
        }
    }
    log_close(log);
    return merged;
}

const struct command command_log_merge = {
    .name = "log merge",
    .operands = "DB...",
    .summary = "Gather the trial logs of several boats or shards into one",
    .details = "Nothing is added twice, so a later copy of a log adds only what is new. Runs and\n"
               "parameter sets get new numbers; the table `origins` says where each came from.",
    .example = "cox log merge tern.db skua.db --out fleet.db",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .shared = CLI_JSON,
    .options = (const struct field[]){{"out", FIELD_OF(struct merge_options, out, FIELD_PATH),
                                       .required = true, .unit = "FILE",
                                       .help = "a new log, or one that this command made"},
                                      {0}},
    .options_size = sizeof(struct merge_options),
    .run = merge_logs,
};
