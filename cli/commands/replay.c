/* cox replay: proves that a log explains every command in it, or shows what a change would do. */
#include "cli/commands/commands.h"

#include "common/json.h"
#include "common/print/output.h"
#include "log/replay/replay.h"

struct replay_options {
    int run;     /* 0 for all */
    char set[1]; /* unused: the parser keeps each --set in the invocation */
};

static bool add_run(const struct invocation *call, struct log *log, const json_t *row,
                    struct comparison *total, json_t *notes, struct error *error)
{
    const json_int_t run = json_integer_at(row, "run");
    const struct comparison before = *total;
    const struct replay_changes changes = {call->assignments, call->assignment_count};
    if (!replay_run(log, run, changes, total, notes, error)) {
        return false;
    }
    if (total->mismatches > before.mismatches) {
        fprintf(stderr, "run %lld, logged by version %s, first differs at step %lld\n", run,
                json_text(row, "software"), (long long)total->first_of_run.step);
    }
    if (total->unreachable > before.unreachable) {
        fprintf(stderr, "run %lld has a gap at step %lld\n", run,
                (long long)(total->frames - before.frames));
    }
    return true;
}

static void print_result(const struct comparison *total, size_t runs, json_t *notes, bool as_json)
{
    json_t *stand_ins = json_array();
    for (void *note = json_object_iter(notes); note; note = json_object_iter_next(notes, note)) {
        char text[1024];
        quote_plain(text, sizeof text, json_object_iter_key(note));
        fprintf(stderr, "%s\n", text);
        json_array_append_new(stand_ins, json_string(text));
    }
    if (total->unused_routes) {
        fprintf(stderr, "the pilot did not ask for %lld of the logged routes\n",
                (long long)total->unused_routes);
    }
    if (as_json) {
        json_t *result = comparison_to_json(total);
        json_object_set_new(result, "runs", json_integer((json_int_t)runs));
        json_object_set(result, "stand_ins", stand_ins);
        output_json(result);
    } else {
        printf("%lld frames of %zu run%s compared, %lld mismatches\n", (long long)total->frames,
               runs, runs == 1 ? "" : "s", (long long)total->mismatches);
        comparison_print(total);
    }
    json_decref(stand_ins);
    fflush(stdout);
}

static bool conclude(const struct comparison *total, bool changed, struct error *error)
{
    if (total->mismatches && !changed) {
        return error_failed(error, "the replay differs; only the build that made a log is exact");
    }
    if (total->unreachable) {
        return error_failed(error, "%lld frames lie beyond a gap, and were not compared",
                            (long long)total->unreachable);
    }
    return total->frames > 0 || error_failed(error, "there was nothing to compare");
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
    struct comparison total = {0};
    json_t *notes = json_object();
    for (size_t index = 0; done && index < count; index++) {
        done = add_run(call, log, json_array_get(runs, index), &total, notes, error);
    }
    if (done) {
        print_result(&total, count, notes, call->json);
    }
    json_decref(notes);
    json_decref(runs);
    log_close(log);
    return done && conclude(&total, call->assignment_count > 0, error);
}

const struct command command_replay = {
    .name = "replay",
    CLI_ONE_OPERAND("DB"),
    .summary = "Sail logged runs again from their inputs, and compare every command",
    .details =
        "It says how large the differences are, and where. Each step goes on from the logged\n"
        "command, and the routes are the logged ones. It fails if a frame could not be\n"
        "compared or, without --set, if any command differs.",
    .example = "cox replay trials.db --run 3 --set steering.proportional=1.5",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"run", FIELD_OF(struct replay_options, run, FIELD_INTEGER), .min = 1, .max = INT_MAX,
             .unit = "N", .help = "only this run"},
            {"set", FIELD_OF(struct replay_options, set, FIELD_TEXT), .unit = "NAME=VALUE",
             .help = "replay with this parameter changed; may be repeated"},
            {0},
        },
    .options_size = sizeof(struct replay_options),
    .run = run,
};
