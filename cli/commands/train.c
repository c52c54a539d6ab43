/* cox train: from nothing to a policy file. */
#include "cli/commands/commands.h"

#include <unistd.h>

#include "common/parallel.h"
#include "common/print/output.h"
#include "common/text.h"
#include "evolution/train/policy_history.h"
#include "evolution/train/training.h"

struct train_options {
    char out[PATH_MAX];
    char training[PATH_MAX];
    char like[PATH_MAX];
    int steps;
    int threads;
    bool resume;
};

static const struct field option_fields[] = {
    {"out", FIELD_OF(struct train_options, out, FIELD_PATH), .unit = "FILE",
     .help = "the policy to write (default AGENT.policy)"},
    {"steps", FIELD_OF(struct train_options, steps, FIELD_INTEGER), .min = 1, .max = 1e9,
     .unit = "N", .help = "train for this many, and to the end of the episodes then under way"},
    {"training", FIELD_OF(struct train_options, training, FIELD_PATH), .unit = "FILE",
     .help = "settings that differ from config/training/AGENT.yaml"},
    {"like", FIELD_OF(struct train_options, like, FIELD_PATH), .unit = "FILE",
     .help = "take the settings, seed and vessel from this policy, of any release"},
    {"threads", FIELD_OF(struct train_options, threads, FIELD_INTEGER), .min = 1,
     .max = PARALLEL_MAX_THREADS, .unit = "N", .help = "default: one for each core"},
    {"resume", FIELD_OF(struct train_options, resume, FIELD_BOOLEAN),
     .help = "continue from the checkpoint that an interrupted run left"},
    {0},
};

static void report(const struct invocation *call, const struct training *training,
                   const char *curves_path)
{
    const char *path = ((const struct train_options *)call->options)->out;
    const struct trainer_counts *counts = training_counts(training);
    const double seconds = training_elapsed_s(training);
    const double rate = (double)counts->updates / seconds;
    const json_t *best = training_best(training);
    if (call->json) {
        output_json(json_pack("{sI sI sf sf so so so}", "steps", (json_int_t)counts->steps,
                              "updates", (json_int_t)counts->updates, "updates_per_s", rate,
                              "seconds", seconds, "policy", json_plain(path), "best",
                              json_deep_copy(best), "curve",
                              json_deep_copy(training_curve(training))));
        return;
    }
    printf("Trained for %.0f steps and %.0f updates in %.0f s, %.0f updates a second.\n"
           "The best policy is from step %.0f. On test scenes, with the guard off,\n"
           "%.0f%% of its voyages arrive without contact.\nPolicy: %s\nCurves: %s\n",
           (double)counts->steps, (double)counts->updates, seconds, rate,
           json_measure_at(best, "steps"), 100 * json_measure_at(best, "arrived_share"), path,
           curves_path);
}

/* What decides the result of a run. */
struct train_order {
    struct recipe recipe;
    struct params vessel;
    uint64_t seed;
};

static bool read_model(struct train_order *order, const struct policy *model, enum method method,
                       struct error *error)
{
    const json_t *provenance = policy_provenance(model);
    const json_t *seed = json_object_get(provenance, "seed");
    if (method_find(model->method) != method) {
        return error_input(error, "it is a %s policy; use `cox train %s`", model->method,
                           model->method);
    }
    if (!json_is_integer(seed) || !json_is_object(json_object_get(provenance, "settings"))) {
        return error_input(error, "it does not say how it was trained");
    }
    order->seed = (uint64_t)json_integer_value(seed);
    return params_from_stored(&order->vessel, json_object_get(provenance, "vessel"), error);
}

static bool read_order(struct train_order *order, const struct invocation *call, enum method method,
                       struct error *error)
{
    const struct train_options *options = call->options;
    order->vessel = call->config.params;
    order->seed = call->seed;
    struct policy *model = NULL;
    if (options->like[0] && !(model = policy_open(options->like, error))) {
        return false;
    }
    const bool read =
        (!model || read_model(order, model, method, error) ||
         error_context(error, "%s", options->like)) &&
        recipe_load(&order->recipe, method,
                    model ? json_object_get(policy_provenance(model), "settings") : NULL,
                    options->training[0] ? options->training : NULL, error);
    policy_free(model);
    if (read && options->steps) {
        recipe_set_steps(&order->recipe, options->steps);
    }
    return read;
}

static bool run(const struct invocation *call, struct error *error)
{
    struct train_options *options = call->options;
    const enum method method = method_find(call->operands[0]);
    if (method == METHOD_COUNT) {
        return error_input(error, "no agent is called '%s'; there are ddpg, d3qn and ppo",
                           call->operands[0]);
    }
    if (!options->out[0]) {
        text_format(options->out, PATH_MAX, "%s.policy", method_name(method));
    }
    if (!policy_history_may_write(options->out, call->config.policy, error)) {
        return false;
    }
    struct train_order order;
    if (!read_order(&order, call, method, error)) {
        return false;
    }
    char checkpoint_path[PATH_MAX];
    char curves_path[PATH_MAX];
    if (!text_format(checkpoint_path, PATH_MAX, "%s.checkpoint", options->out) ||
        !text_format(curves_path, PATH_MAX, "%s.svg", options->out)) {
        return error_input(error, "--out is too long");
    }
    const struct training_setup setup = {
        .recipe = &order.recipe,
        .vessel = &order.vessel,
        .seed = order.seed,
        .threads = options->threads ? (size_t)options->threads : parallel_cores(),
        .policy_path = options->out,
        .checkpoint_path = checkpoint_path,
    };
    struct training *training = training_create(&setup, error);
    if (!training) {
        return false;
    }
    const bool trained =
        (options->resume ? training_resume(training, error) : training_begin(training, error)) &&
        training_run(training, order.recipe.trainer.steps, curves_path, error);
    if (trained) {
        unlink(checkpoint_path);
        report(call, training, curves_path);
    }
    training_destroy(training);
    return trained;
}

const struct command command_train = {
    .name = "train",
    CLI_ONE_OPERAND("AGENT"),
    .summary = "Train an avoidance policy for the vessel, in the simulator",
    .details = "The agent is ddpg, d3qn or ppo. The learning curves go beside the policy, as\n"
               "FILE.svg. A checkpoint, FILE.checkpoint, is kept until the run ends. The number\n"
               "of threads never changes the result. With --like, --seed and the vessel file's\n"
               "parameters are not used, but --training and --steps still apply.",
    .example = "cox train ddpg --config survey-boat.yaml --out survey-boat.policy",
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = option_fields,
    .defaults = &(const struct train_options){.steps = 0},
    .options_size = sizeof(struct train_options),
    .run = run,
};
