/* cox replay: proves that a log explains every command in it. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "log/replay/replay.h"

struct replay_options {
    int run; /* 0 for all */
};

static bool add_run(struct log *log, json_t *row, struct replay_result *total, struct error *error)
{
    const json_int_t run = json_integer_value(json_object_get(row, "run"));
    struct replay_result result;
    if (!replay_run(log, run, &result, error)) {
        return false;
    }
    if (result.mismatches) {
        fprintf(stderr, "run %lld, logged by version %s, first differs at %s\n", run,
                json_string_value(json_object_get(row, "software")), result.first_mismatch);
    }
    if (result.unreachable) {
        fprintf(stderr, "run %lld has a gap at step %lld\n", run, (long long)result.frames);
    }
    total->frames += result.frames;
    total->mismatches += result.mismatches;
    total->unreachable += result.unreachable;
    return true;
}

static bool conclude(const struct replay_result *total, size_t runs, bool as_json,
                     struct error *error)
{
    const json_int_t frames = total->frames;
    const json_int_t mismatches = total->mismatches;
    const json_int_t unreachable = total->unreachable;
    if (as_json) {
        output_json(json_pack("{s:I, s:I, s:I, s:I}", "frames", frames, "mismatches", mismatches,
                              "unreachable", unreachable, "runs", (json_int_t)runs));
    } else {
        printf("%lld frames of %zu run%s compared, %lld mismatches\n", frames, runs,
               runs == 1 ? "" : "s", mismatches);
    }
    fflush(stdout);
    if (mismatches) {
        return error_failed(error, "the replay differs; only the build that made a log is exact");
    }
    if (unreachable) {
        return error_failed(error, "%lld frames lie beyond a gap, and were not compared",
                            unreachable);
    }
    return frames > 0 || error_failed(error, "there was nothing to compare");
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct replay_options *options = call->options;
    struct log *log = log_open(call->operands[0], LOG_READ, error);
    json_t *runs = log ? log_query(log, "SELECT run, software FROM runs WHERE ?1 IN (0, run)",
                                   json_pack("[i]", options->run), error)
                       : NULL;
    const size_t count = json_array_size(runs);
    bool done = runs && (count > 0 || !options->run ||
                         error_input(error, "%s has no run %d; `cox log` lists them",
                                     call->operands[0], options->run));
    struct replay_result total = {0};
    for (size_t index = 0; done && index < count; index++) {
        done = add_run(log, json_array_get(runs, index), &total, error);
    }
    json_decref(runs);
    log_close(log);
    return done && conclude(&total, count, call->json, error);
}

const struct command command_replay = {
    .name = "replay",
    CLI_ONE_OPERAND("DB"),
    .summary = "Sail logged runs again from their inputs, and compare every command",
    .details = "It fails if any command differs, or if a frame could not be compared.",
    .example = "cox replay trials.db --run 3",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"run", FIELD_OF(struct replay_options, run, FIELD_INTEGER), .min = 1, .max = INT_MAX,
             .unit = "N", .help = "only this run"},
            {0},
        },
    .options_size = sizeof(struct replay_options),
    .run = run,
};
