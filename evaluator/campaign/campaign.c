#include "evaluator/campaign/campaign.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "common/memory.h"
#include "common/parallel.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "evaluator/campaign/result_table.h"
#include "evaluator/campaign/scenario_run.h"
#include "planner/avoid/avoider.h"
#include "planner/policy/list.h"

/* A scenario file. Its chart is kept if that too came from a file, which is slow to read again. */
struct scenario_file {
    struct scenario scenario;
    struct chart *chart;
};

struct campaign {
    const struct campaign_options *options;
    struct family family;
    struct scenario_file *sources;
    size_t variants; /* of each source, or of the family */
    size_t count;
    struct shard shard;
    struct policy *policy;
    struct log *log;
    atomic_bool failed;

    pthread_mutex_t lock;     /* of everything below */
    struct outcome *outcomes; /* by their places in the shard */
    char **names;             /* of the voyages that have ended and are not yet printed */
    json_t **encounters;      /* likewise, if they were asked for */
    size_t ended;
    struct result_table table;
    struct progress progress;
    struct error *error;
};

static bool check_options(struct campaign *campaign, struct error *error)
{
    const struct campaign_options *options = campaign->options;
    const size_t files = options->path_count;
    if ((files > 0) == (options->family[0] != '\0')) {
        return error_input(error, "name either scenario files or a --family; see cox sim --help");
    }
    if (files && !options->perturb && (options->count || options->first)) {
        return error_input(error, "--count and --first need --family or --perturb");
    }
    if (!files && options->perturb) {
        return error_input(error, "--perturb is for files; the scenes of a family already differ");
    }
    campaign->variants = options->count ? (size_t)options->count : 1;
    campaign->count = campaign->variants * (files ? files : 1);
    if (campaign->count > CAMPAIGN_MAX_VOYAGES) {
        return error_input(error, "%zu voyages; the limit is %d", campaign->count,
                           CAMPAIGN_MAX_VOYAGES);
    }
    if (options->shard[0] && options->summary) {
        return error_input(error, "a shard has no --summary; give that to cox merge");
    }
    if (options->shard[0] && options->encounters) {
        return error_input(error, "a shard has no --encounters; sail that scene again by itself");
    }
    if (!files && !family_parse(&campaign->family, options->family, error)) {
        return false;
    }
    campaign->family.params = &options->params;
    campaign->family.hull = options->fleet.hull;
    return shard_open(&campaign->shard, "sim", campaign->count, options->shard, error);
}

/* With several voyages, each one's file has its name before the extension. NULL for no file. */
static const char *file_for(const struct campaign *campaign, const char *option, const char *name,
                            char path[PATH_MAX])
{
    if (!option[0] || campaign->count == 1) {
        return option[0] ? option : NULL;
    }
    const char *dot = strrchr(basename(option), '.');
    const size_t stem = dot ? (size_t)(dot - option) : strlen(option);
    text_format(path, PATH_MAX, "%.*s-%s", (int)stem, option, name);
    for (char *letter = path + stem; *letter; letter++) {
        if (isascii(*letter) && !isalnum(*letter) && *letter != '_') {
            *letter = '-';
        }
    }
    text_append(path, PATH_MAX, "%s", option + stem);
    return path;
}

static bool check_file_names(const struct campaign *campaign, struct error *error)
{
    const struct campaign_options *options = campaign->options;
    if (!options->track[0] && !options->svg[0] && !options->export[0]) {
        return true;
    }
    json_t *owners = json_object();
    bool distinct = true;
    for (size_t index = 0; distinct && index < options->path_count; index++) {
        char path[PATH_MAX];
        const char *file = file_for(campaign, "x", campaign->sources[index].scenario.name, path);
        distinct =
            !json_object_get(owners, file) ||
            error_input(error, "%s and %s would write the same files; give each its own name",
                        json_text(owners, file), options->paths[index]);
        json_object_set_new_nocheck(owners, file, json_plain(options->paths[index]));
    }
    json_decref(owners);
    return distinct;
}

static bool read_sources(struct campaign *campaign, struct error *error)
{
    const struct campaign_options *options = campaign->options;
    for (size_t index = 0; index < options->path_count; index++) {
        struct scenario_file *source = &campaign->sources[index];
        if (!scenario_read(&source->scenario, options->paths[index], error)) {
            return false;
        }
        if (source->scenario.chart[0] &&
            !simulation_chart(&source->scenario, &options->params, &source->chart, error)) {
            return error_context(error, "%s: chart", options->paths[index]);
        }
    }
    return check_file_names(campaign, error);
}

static void load_policy(struct campaign *campaign)
{
    const struct campaign_options *options = campaign->options;
    struct error error;
    if (avoider_is_learned(options->params.avoid_method) &&
        !(campaign->policy = policy_list_load(options->policy_path, &error))) {
        fprintf(stderr, "cox sim: no %s policy: %s%s\n", options->params.avoid_method,
                error.message, options->params.guard_enabled ? "; rollout is used instead" : "");
    }
}

static void tell_unfitted(const struct campaign *campaign)
{
    if (campaign->options->unfitted.radar) {
        fputs("cox sim: the boat has no radar, as no instrument has `use: [radar]`\n", stderr);
    }
    if (campaign->options->unfitted.ais) {
        fputs("cox sim: the boat has no AIS receiver, as no instrument has `use: [ais]`\n", stderr);
    }
}

/* Takes in all that the results depend on, and no path, since machines keep files in different
 * places. */
static bool identify(struct campaign *campaign, struct error *error)
{
    const struct campaign_options *options = campaign->options;
    char *identity = campaign->shard.identity;
    shard_identify_json(
        identity, json_pack("[s I s b i i i i i b b o]", COX_VERSION, (json_int_t)options->seed,
                            options->family, options->perturb, options->first, options->sea_state,
                            (int)options->conduct, (int)options->fleet.hull,
                            (int)options->fleet.instruments, campaign->options->unfitted.radar,
                            campaign->options->unfitted.ais, params_to_json(&options->params)));
    size_t size = 0;
    if (campaign->policy) {
        void *bytes = policy_list_pack(campaign->policy, &size);
        shard_identify(identity, bytes, size);
        free(bytes);
    }
    for (size_t index = 0; index < options->path_count; index++) {
        if (!shard_identify_file(identity, options->paths[index], error)) {
            return false;
        }
        const struct scenario *scenario = &campaign->sources[index].scenario;
        if (scenario->fix_count) {
            shard_identify(identity, scenario->fixes,
                           scenario->fix_count * sizeof *scenario->fixes);
        }
        if (campaign->sources[index].chart) {
            void *bytes = chart_serialise(campaign->sources[index].chart, &size);
            shard_identify(identity, bytes, size);
            free(bytes);
        }
    }
    return true;
}

static void make_scenario(const struct campaign *campaign, size_t index, struct scenario *scenario)
{
    const struct campaign_options *options = campaign->options;
    const uint64_t seed = options->seed;
    const size_t variant = (size_t)options->first + index % campaign->variants;
    if (options->family[0]) {
        family_generate(&campaign->family, seed, variant, scenario);
    } else {
        scenario_copy(scenario, &campaign->sources[index / campaign->variants].scenario);
    }
    if (options->perturb) {
        family_perturb(scenario, seed, variant);
    }
    if (options->sea_state != FAMILY_OWN_SEA) {
        family_set_sea_state(&scenario->weather, options->sea_state);
    }
    family_set_conduct(scenario, options->conduct, seed);
}

static bool sail(struct campaign *campaign, size_t index, struct scenario *scenario, size_t place,
                 struct error *error)
{
    const struct campaign_options *options = campaign->options;
    const struct chart *kept = campaign->sources[index / campaign->variants].chart;
    const struct fleet_boat boat =
        fleet_fit_out(scenario, options->fleet, &options->params, options->seed);
    if (options->family[0] && !campaign->family.harbour) {
        scenario_set_pace(scenario, boat.described.vessel_cruise_speed_mps / scenario->speed_mps);
    }
    if (options->events && options->fleet.hull != FLEET_OWN) {
        fleet_print(&boat, stderr);
    }
    char paths[3][PATH_MAX];
    const char *export_path = file_for(campaign, options->export, scenario->name, paths[0]);
    struct chart *own = NULL;
    if ((export_path && !scenario_save(scenario, export_path, error)) ||
        (!kept && !simulation_chart(scenario, &boat.described, &own, error))) {
        return false;
    }
    const struct scenario_run run = {
        .scenario = scenario,
        .pilot = {.params = boat.described,
                  .params_version = 1,
                  .seed = options->seed,
                  .chart = kept ? kept : own,
                  .policy = campaign->policy},
        .hull = &boat.truth,
        .unfitted = campaign->options->unfitted,
        .track_path = file_for(campaign, options->track, scenario->name, paths[1]),
        .picture_path = file_for(campaign, options->svg, scenario->name, paths[2]),
        .log = campaign->log,
        .events = options->events ? stderr : NULL,
        .encounters = options->encounters ? &campaign->encounters[place] : NULL,
    };
    const bool sailed = scenario_run_sail(&run, &campaign->outcomes[place], error);
    chart_destroy(own);
    return sailed;
}

static void print_ended(struct campaign *campaign)
{
    struct result_table *table = &campaign->table;
    while (table->taken < table->total && campaign->names[table->taken]) {
        const char *name = campaign->names[table->taken];
        const struct outcome *outcome = &campaign->outcomes[table->taken];
        if (result_table_shows(table, outcome)) {
            progress_clear(&campaign->progress);
        }
        if (campaign->shard.given) {
            result_table_take_for_shard(table, &campaign->shard, name, outcome);
        } else {
            json_t **encounters = &campaign->encounters[table->taken];
            result_table_take(table, name, outcome, *encounters);
            json_decref(*encounters);
            *encounters = NULL;
        }
    }
    fflush(stdout);
    char note[96];
    text_format(note, sizeof note, "%zu of %zu; %zu with a contact or not arrived", campaign->ended,
                table->total, table->mishaps);
    progress_update(&campaign->progress, (double)campaign->ended / (double)table->total, note);
}

static void job(void *context, size_t place)
{
    struct campaign *campaign = context;
    if (campaign->failed) {
        return;
    }
    struct scenario scenario;
    struct error error;
    const size_t index = shard_job(&campaign->shard, place);
    make_scenario(campaign, index, &scenario);
    const bool sailed = sail(campaign, index, &scenario, place, &error);
    pthread_mutex_lock(&campaign->lock);
    if (sailed) {
        campaign->names[place] = memory_require(strdup(scenario.name));
        campaign->ended++;
        print_ended(campaign);
    } else if (!atomic_exchange(&campaign->failed, true)) {
        *campaign->error = error;
    }
    pthread_mutex_unlock(&campaign->lock);
    scenario_release(&scenario);
}

static bool sail_all(struct campaign *campaign)
{
    const struct campaign_options *options = campaign->options;
    const bool sharded = campaign->shard.given;
    const size_t count = shard_size(&campaign->shard);
    /* A log takes one run at a time, and the events of two would be interleaved. */
    const size_t threads = campaign->log || options->events ? 1
                           : options->jobs                  ? (size_t)options->jobs
                                                            : parallel_cores();
    campaign->table = (struct result_table){
        .total = count, .json = options->json || sharded, .summary = options->summary};
    campaign->outcomes = memory_new(count, sizeof *campaign->outcomes);
    campaign->names = memory_new(count, sizeof *campaign->names);
    campaign->encounters = memory_new(count, sizeof(json_t *));
    campaign->progress = progress_start("Sailing");
    parallel_run(count, threads, job, campaign);
    progress_clear(&campaign->progress);
    if (!campaign->failed) {
        result_table_finish(&campaign->table, campaign->outcomes);
    }
    for (size_t index = 0; index < count; index++) {
        free(campaign->names[index]);
        json_decref(campaign->encounters[index]);
    }
    free(campaign->encounters);
    free(campaign->names);
    free(campaign->outcomes);
    return !campaign->failed;
}

bool campaign_run(const struct campaign_options *options, struct error *error)
{
    struct campaign campaign = {
        .options = options,
        .sources = memory_new(options->path_count, sizeof *campaign.sources),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .error = error,
    };
    const bool read = check_options(&campaign, error) && read_sources(&campaign, error);
    if (read) {
        load_policy(&campaign);
        tell_unfitted(&campaign);
    }
    const bool done =
        read && (!campaign.shard.given || identify(&campaign, error)) &&
        (!options->db[0] || (campaign.log = log_open(options->db, LOG_WRITE, error))) &&
        sail_all(&campaign);
    log_close(campaign.log);
    policy_free(campaign.policy);
    for (size_t index = 0; index < options->path_count; index++) {
        chart_destroy(campaign.sources[index].chart);
        scenario_release(&campaign.sources[index].scenario);
    }
    free(campaign.sources);
    return done;
}
