/* cox policy show, check, activate and revert. */
#include "cli/commands/commands.h"

#include <string.h>
#include <time.h>

#include "common/file.h"
#include "common/parallel.h"
#include "common/print/output.h"
#include "common/quote.h"
#include "common/text.h"
#include "common/units.h"
#include "evolution/train/policy_check.h"
#include "evolution/train/policy_history.h"

#define SHORT_CHECKSUM "%.12s"

struct policy_options {
    int scenes;
};

static const struct policy_options defaults = {.scenes = 100};

static const struct field option_fields[] = {
    {"scenes", FIELD_OF(struct policy_options, scenes, FIELD_INTEGER), .min = 1, .max = 100000,
     .unit = "N", .help = "how many to sail (default 100)"},
    {0},
};

static void print_history(const json_t *history)
{
    for (size_t index = 0; index < json_array_size(history); index++) {
        const json_t *entry = json_array_get(history, index);
        const time_t utc = (time_t)greater(json_measure_at(entry, "utc_s"), 0);
        struct tm parts = {0};
        char when[32];
        gmtime_r(&utc, &parts);
        strftime(when, sizeof when, "%F %T UTC", &parts);
        char line[256];
        text_format(line, sizeof line, "%s  %-8s  " SHORT_CHECKSUM " for " SHORT_CHECKSUM "  by %s",
                    when, json_text(entry, "action"), json_text(entry, "checksum"),
                    json_text(entry, "replaced"), json_text(entry, "user"));
        quote_plain(line, sizeof line, line);
        puts(line);
    }
}

static void print_provenance(const struct policy *policy)
{
    const json_t *provenance = policy_provenance(policy);
    const json_t *vessel = json_object_get(provenance, "vessel");
    const json_t *evaluation = json_object_get(provenance, "evaluation");
    printf("Checksum    %s\n", policy_checksum(policy));
    printf("Trained     %s, seed %.0f, %.0f steps and %.0f updates\n", policy->method,
           json_measure_at(provenance, "seed"), json_measure_at(evaluation, "steps"),
           json_measure_at(evaluation, "updates"));
    printf("For         a %g m boat cruising at %g m/s, turning in %g m, passing at %g m\n",
           json_measure_at(vessel, "vessel.length_m"),
           json_measure_at(vessel, "vessel.cruise_speed_mps"),
           json_measure_at(vessel, "vessel.turning_radius_m"),
           json_measure_at(vessel, "safety.passing_distance_m"));
    printf("Evaluation  %.0f%% arrive without contact, guard off\n",
           100 * json_measure_at(evaluation, "arrived_share"));
}

static void warn_if_outdated(const struct policy *policy, const char *path)
{
    struct error error;
    if (!policy_check_sails(policy, path, &error)) {
        fprintf(stderr, "%s. Until then rollout stands in.\n", error.message);
    }
}

static bool show(const struct invocation *call, struct error *error)
{
    const char *path = call->operand_count ? call->operands[0] : call->config.policy;
    struct policy *policy = policy_open(path, error);
    json_t *history = policy ? policy_history_read(path, error) : NULL;
    if (history && call->json) {
        output_json(json_pack("{ss ss sb so? sO}", "method", policy->method, "checksum",
                              policy_checksum(policy), "can_sail", policy_can_sail(policy),
                              "provenance", json_deep_copy(policy_provenance(policy)), "history",
                              history));
    } else if (history) {
        print_provenance(policy);
        print_history(history);
    }
    if (history) {
        warn_if_outdated(policy, path);
    }
    const bool shown = history != NULL;
    json_decref(history);
    policy_free(policy);
    return shown;
}

static void print_score(const char *name, const struct policy_score *score)
{
    printf("%-10s %13d %8d %9d %10.1f%% %6.3f %10.1f\n", name, score->alone_arrivals,
           score->arrivals, score->contacts, 100 * score->guard_share, score->track_ratio,
           score->helm_reversals);
}

/* Sails the trial and prints it. With `activating`, a candidate that passes is installed. */
static bool judge(const struct invocation *call, const struct policy *candidate,
                  const struct policy *incumbent, bool activating, struct error *error)
{
    const struct policy_options *options = call->options;
    const struct policy_check check = policy_check_sail(
        &(struct policy_check_setup){&call->config.params, candidate, incumbent, call->seed,
                                     (size_t)options->scenes, parallel_cores()});
    json_t *evidence = policy_check_to_json(&check);
    if (call->json) {
        output_json(json_incref(evidence));
    } else {
        printf("Of %-7d Arrive, alone   Arrive  Contacts  Overridden  Track  Reversals\n",
               options->scenes);
        print_score("Candidate", &check.candidate);
        print_score("Present", &check.incumbent);
    }
    const char *objection = policy_check_objection(&check);
    const bool done = objection
                          ? error_failed(error, "%s is refused: %s", call->operands[0], objection)
                          : !activating || policy_history_install(call->config.policy, candidate,
                                                                  incumbent, evidence, error);
    json_decref(evidence);
    return done;
}

static void announce(const struct invocation *call, const struct policy *policy)
{
    fprintf(stderr, "%s is now " SHORT_CHECKSUM ". coxd loads it when it next starts.\n",
            call->config.policy, policy_checksum(policy));
    warn_if_outdated(policy, call->config.policy);
    if (strcmp(policy->method, call->config.params.avoid_method) != 0) {
        fprintf(stderr, "It steers only while avoid.method is %s.\n", policy->method);
    }
}

static bool try_candidate(const struct invocation *call, bool activating, struct error *error)
{
    char shipped[PATH_MAX];
    file_shipped_path(shipped, CONFIG_SHIPPED_POLICY);
    if (activating && strcmp(shipped, call->config.policy) == 0) {
        return error_input(error,
                           "the shipped policy is never replaced; give the vessel a file of its "
                           "own, with a line such as `policy: active.policy` in %s",
                           call->config.path);
    }
    struct policy *candidate = policy_load(call->operands[0], error);
    if (!candidate) {
        return false;
    }
    /* Until the vessel has a sound policy of its own, the shipped one is the one to beat. One
     * that cannot sail is still the vessel's: the planner sails for it, and the history keeps it.
     */
    struct policy *incumbent = policy_open(call->config.policy, error);
    incumbent = incumbent ? incumbent : policy_load(shipped, error);
    const bool done = incumbent && judge(call, candidate, incumbent, activating, error);
    if (done && activating) {
        announce(call, candidate);
    }
    policy_free(candidate);
    policy_free(incumbent);
    return done;
}

static bool check(const struct invocation *call, struct error *error)
{
    return try_candidate(call, false, error);
}

static bool activate(const struct invocation *call, struct error *error)
{
    return try_candidate(call, true, error);
}

static bool revert(const struct invocation *call, struct error *error)
{
    const char *path = call->config.policy;
    struct policy *present = policy_open(path, error);
    struct policy *earlier = present ? policy_history_predecessor(path, present, error) : NULL;
    const bool done = earlier && policy_history_install(path, earlier, present, NULL, error);
    if (done) {
        announce(call, earlier);
    }
    policy_free(present);
    policy_free(earlier);
    return done;
}

const struct command command_policy_show = {
    .name = "policy show",
    .operands = "[FILE]",
    .summary = "Say how a policy was trained, and list its activations",
    .details = "Without a file, it is the vessel's policy.",
    .example = "cox policy show --json | jq .provenance.settings",
    .max_operands = 1,
    .shared = CLI_JSON | CLI_CONFIG,
    .run = show,
};

#define TRIAL_COMMAND                                                                              \
    CLI_ONE_OPERAND("FILE"), .shared = CLI_JSON | CLI_CONFIG | CLI_SEED, .options = option_fields, \
                             .defaults = &defaults, .options_size = sizeof defaults

const struct command command_policy_check = {
    .name = "policy check",
    .summary = "Compare a policy with the vessel's present one, in the simulator",
    .details = "The exit code is 1 if `cox policy activate` would refuse it.",
    .example = "cox policy check new.policy --scenes 500",
    .run = check,
    TRIAL_COMMAND,
};

const struct command command_policy_activate = {
    .name = "policy activate",
    .summary = "Check a policy and, if it passes, make it the vessel's",
    .details =
        "It replaces the file that `policy:` names in the vessel file. Both policies and the\n"
        "check's figures are kept beside that file.",
    .example = "cox policy activate new.policy --config /etc/coxswain/vessel.yaml",
    .run = activate,
    TRIAL_COMMAND,
};

const struct command command_policy_revert = {
    .name = "policy revert",
    .summary = "Go back to the policy that the present one replaced",
    .example = "cox policy revert --config /etc/coxswain/vessel.yaml",
    .shared = CLI_CONFIG,
    .run = revert,
};
