/* cox sim: sails scenarios in the simulator. */
#include "cli/commands/commands.h"

#include "cli/boat/unfitted.h"
#include "common/parallel.h"
#include "evaluator/campaign/campaign.h"

#define OPTION(member, type) FIELD_OF(struct campaign_options, member, type)

static const char *const conduct_names[] = {"holds", "turns", "rules", NULL};

static const struct field options[] = {
    {"db", OPTION(db, FIELD_PATH), .unit = "FILE", .help = "add each run to this trial log"},
    {"track", OPTION(track, FIELD_PATH), .unit = "FILE.csv", .help = "write the true track"},
    {"svg", OPTION(svg, FIELD_PATH), .unit = "FILE.svg", .help = "draw the run"},
    {"export", OPTION(export, FIELD_PATH), .unit = "FILE.yaml",
     .help = "write the scene as sailed"},
    {"events", OPTION(events, FIELD_BOOLEAN), .help = "show what the pilot says as it sails"},
    {"encounters", OPTION(encounters, FIELD_BOOLEAN), .help = "list and score each encounter"},
    {"family", OPTION(family, FIELD_TEXT), .unit = "NAME",
     .help =
         "generate scenes: channel, entrance, moorings, anchorage, separation, harbour, closed, "
         "imazu, or dense-N for N hazards"},
    {"perturb", OPTION(perturb, FIELD_BOOLEAN),
     .help = "sail rotated, perturbed variants of files"},
    {"count", OPTION(count, FIELD_INTEGER), .min = 1, .max = CAMPAIGN_MAX_VOYAGES, .unit = "N",
     .help = "how many scenes, or variants of each file (default 1)"},
    {"first", OPTION(first, FIELD_INTEGER), .max = INT_MAX, .unit = "N",
     .help = "the number of the first of them (default 0)"},
    {"sea-state", OPTION(sea_state, FIELD_INTEGER), .max = SEA_STATE_MAX, .unit = "N",
     .help = "start in this sea, with its usual wind and current"},
    {"traffic", OPTION(conduct, FIELD_CHOICE), .choices = conduct_names, .unit = "turns|rules",
     .help = "traffic turns without warning, or keeps the rules"},
    FLEET_FIELDS(struct campaign_options, fleet),
    {"jobs", OPTION(jobs, FIELD_INTEGER), .min = 1, .max = PARALLEL_MAX_THREADS, .unit = "N",
     .help = "threads to use (default: one for each core)"},
    SHARD_FIELD(struct campaign_options, shard),
    {"summary", OPTION(summary, FIELD_BOOLEAN),
     .help = "end with the statistics, even with --json"},
    {0},
};

static bool run(const struct invocation *call, struct error *error)
{
    struct campaign_options *campaign = call->options;
    campaign->paths = call->operands;
    campaign->path_count = call->operand_count;
    campaign->params = call->config.params;
    campaign->unfitted = unfitted_from_config(&call->config);
    campaign->policy_path = call->config.policy;
    campaign->seed = call->seed;
    campaign->json = call->json;
    return campaign_run(campaign, error);
}

const struct command command_sim = {
    .name = "sim",
    .operands = "SCENARIO...",
    .summary = "Sail scenarios in the simulator, and judge the results",
    .details = "A scenario is a YAML file, or a DNV traffic situation in JSON. With several, each\n"
               "file written has its scenario's name before the extension. A scene called\n"
               "dense-50-s7-123 is sailed again by --family dense-50 --seed 7 --first 123.",
    .example = "cox sim config/scenarios/imazu-05.yaml --svg run.svg\n"
               "  cox sim --family dense-50 --count 1000 --set avoid.method=rollout\n"
               "  cox sim --family dense-20 --count 100 --hull random --instruments ordinary",
    .max_operands = SIZE_MAX,
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = options,
    .defaults = &(const struct campaign_options){.sea_state = FAMILY_OWN_SEA,
                                                 .fleet = FLEET_OPTIONS_DEFAULT},
    .options_size = sizeof(struct campaign_options),
    .run = run,
};
