/* cox evolve: the autonomous and online stages of evolution. */
#include "cli/commands/commands.h"

#include <stdlib.h>

#include "cli/boat/unfitted.h"
#include "common/text.h"
#include "evolution/evolve.h"
#include "planner/avoid/avoider.h"
#include "planner/policy/list.h"

#define NO_TRIALS (-1)
#define MAX_TRIALS 100000
#define MAX_LAPS 1000

static bool check_usage(const struct invocation *call, struct error *error)
{
    const struct evolve_options *options = call->options;
    if (options->online) {
        return (call->operand_count == 0 && options->trials == NO_TRIALS && !options->afloat &&
                !options->db[0]) ||
               error_input(error, "--online takes no course, --trials or --db: coxd has those");
    }
    if (call->operand_count == 0 || options->trials == NO_TRIALS) {
        return error_input(error, "expected SCENARIO and --trials N, or --online");
    }
    return !options->afloat || (!options->db[0] && options->trials > 0) ||
           error_input(error, "--afloat takes one trial or more, and no --db: coxd keeps the log");
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct config *config = &call->config;
    struct evolve_options *options = call->options;
    struct evolve_job job = {call->operands[0], &config->params, unfitted_from_config(config),
                             call->seed,        call->json,      .options = options};
    if (!check_usage(call, error) ||
        !evolution_settings_read(&job.settings, config->path, &config->params, error)) {
        return false;
    }
    if (!getenv("COX_SOCKET")) {
        text_format(options->address.config, PATH_MAX, "%s", config->path);
    }
    if (options->afloat) {
        return evolve_afloat(&job, error);
    }
    if (options->online) {
        return evolve_online(&job, error);
    }
    job.policy = policy_list_load(config->policy, error);
    if (!job.policy && avoider_is_learned(config->params.avoid_method)) {
        fprintf(stderr, "cox evolve: %s; rollout is used instead\n", error->message);
    }
    const bool done = evolve_simulated(&job, error);
    policy_free(job.policy);
    return done;
}

#define OPTION(member, type) FIELD_OF(struct evolve_options, member, type)

const struct command command_evolve = {
    .name = "evolve",
    .operands = "[SCENARIO]",
    .summary = "Improve the parameters leg by leg, in simulation or on the boat",
    .details = "A trial is one leg. With --db, the same command resumes an interrupted campaign,\n"
               "and more --trials extend it. The vessel file's `evolution:` section says what may\n"
               "change, and within what bounds.",
    .example = "cox evolve config/scenarios/tuning-course.yaml --trials 24 --db trials.db\n"
               "  cox evolve course.gpx --afloat --trials 24\n"
               "  cox evolve --online",
    .max_operands = 1,
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options =
        (const struct field[]){
            {"trials", OPTION(trials, FIELD_INTEGER), .max = MAX_TRIALS, .unit = "N",
             .help = "how many legs to sail"},
            {"db", OPTION(db, FIELD_PATH), .unit = "FILE", .help = "keep them in this trial log"},
            {"laps", OPTION(laps, FIELD_INTEGER), .min = 1, .max = MAX_LAPS, .unit = "N",
             .help = "extra laps that measure the first and last score (default 8)"},
            {"afloat", OPTION(afloat, FIELD_BOOLEAN),
             .help = "give the boat a mission file to repeat, in place of a scenario"},
            {"online", OPTION(online, FIELD_BOOLEAN),
             .help = "score and answer the legs of a running coxd"},
            {"socket", OPTION(address.socket, FIELD_PATH), .unit = "PATH",
             .help = "coxd's control socket (default $COX_SOCKET, else the vessel file's)"},
            {0},
        },
    .defaults = &(const struct evolve_options){.trials = NO_TRIALS, .laps = 8},
    .options_size = sizeof(struct evolve_options),
    .run = run,
};
