#include "evolution/evolve.h"

#include <stdlib.h>

#include "common/print/output.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "evaluator/campaign/scenario_run.h"
#include "evolution/engine/genome.h"
#include "evolution/sets/changes.h"
#include "evolution/sets/engine_log.h"
#include "evolution/simulated/course.h"
#include "evolution/simulated/simulator.h"
#include "log/reader.h"
#include "log/writer.h"

#define HOST "evolve"
#define CAMPAIGN_NAME_SIZE (SCENARIO_NAME_SIZE + 128)

struct evolve_campaign {
    const struct evolve_job *job;
    struct course course;
    struct progress progress;
    int sailed; /* trials of this campaign, those before an interruption too */

    /* With a log. Runs of one campaign share a name. */
    struct set_store store;
    struct engine_log engine_log;
    char name[CAMPAIGN_NAME_SIZE];
    bool logging; /* false once a step has failed, and then `fault` says how */
    struct error fault;
    uint32_t earlier_contacts; /* before this lap */
};

static void observe(void *context, const struct pilot *pilot, const struct pilot_input *input,
                    const struct pilot_output *output)
{
    struct evolve_campaign *session = context;
    struct pilot_status status;
    pilot_status(pilot, &status);
    session->logging =
        session->logging && log_step(session->store.log, input, output, &status, &session->fault);
}

static bool check_logging(const struct evolve_campaign *session, struct error *error)
{
    *error = session->fault;
    return session->logging;
}

static bool begin_run(void *context, struct simulation_setup *setup, struct error *error)
{
    struct evolve_campaign *session = context;
    session->earlier_contacts = session->course.contacts;
    setup->observe = observe;
    setup->context = session;
    setup->pilot.params_version = session->store.current;
    return scenario_run_begin_log(session->store.log, HOST, session->name, &setup->pilot, error);
}

static bool end_run(void *context, struct error *error)
{
    struct evolve_campaign *session = context;
    const uint32_t contacts = session->course.contacts - session->earlier_contacts;
    return check_logging(session, error) &&
           scenario_run_end_run(session->store.log, "lap ended", contacts, error);
}

static bool show_and_record(void *context, const struct sailed_leg *sailed,
                            const struct evolution_answer *answer, uint32_t *version,
                            struct error *error)
{
    struct evolve_campaign *session = context;
    session->sailed++;
    for (size_t index = 0; index < answer->events.count; index++) {
        progress_clear(&session->progress);
        fprintf(stderr, "trial %d: %s\n", session->sailed, answer->events.items[index].text);
    }
    char note[64];
    text_format(note, sizeof note, "trial %d scored %.1f", session->sailed, answer->score);
    progress_update(&session->progress, (double)session->sailed / session->job->options->trials,
                    isnan(answer->score) ? "" : note);
    if (!session->store.log) {
        return true;
    }
    const bool recorded = check_logging(session, error) &&
                          engine_log_score(&session->engine_log, sailed, error) &&
                          engine_log_record(&session->engine_log, sailed, answer, error);
    *version = session->store.current;
    return recorded;
}

static void name_campaign(struct evolve_campaign *session)
{
    const struct scenario *scenario = session->course.simulation.scenario;
    const struct weather *weather = &scenario->weather;
    text_format(session->name, sizeof session->name,
                "%s in sea state %d from set %u, wind %g m/s, current %g m/s", scenario->name,
                weather->state, session->engine_log.baseline, weather->wind_mps,
                weather->current_mps);
}

/* The log may hold other campaigns. All are learned from, but this one's kind is the present. */
static bool find_place(struct evolve_campaign *session, struct error *error)
{
    char *runs = engine_log_runs(&session->engine_log, error);
    if (!runs) {
        return false;
    }
    json_t *rows = log_query(
        session->store.log,
        "WITH own AS (SELECT run FROM runs WHERE name = ?2 AND "
        "run IN (SELECT value FROM json_each(?1))) "
        "SELECT max(id) AS last_leg, max(iif(run IN own, id, 0)) AS last_own, "
        "sum(run IN own) AS sailed, (SELECT details -> 'state' FROM refits WHERE run IN own "
        "ORDER BY id DESC LIMIT 1) AS state FROM legs",
        json_pack("[s, o]", runs, json_plain(session->name)), error);
    free(runs);
    const json_t *row = json_array_get(rows, 0);
    const int64_t last_leg = session->course.last_leg = json_integer_at(row, "last_leg");
    session->sailed = (int)json_integer_at(row, "sailed");
    const bool found = rows && engine_log_resume(&session->engine_log, last_leg, error);
    if (found && json_integer_at(row, "last_own") < last_leg) {
        json_t *state = json_loads(json_text(row, "state"), 0, NULL);
        evolution_go_back(session->course.evolution, state, last_leg);
        json_decref(state);
    }
    json_decref(rows);
    return found;
}

/* A log may hold the same values under several numbers, as coxd adds its own. A campaign keeps the
 * number that it began with. */
static bool find_baseline(struct evolve_campaign *session, struct error *error)
{
    struct log *log = session->store.log;
    uint32_t *baseline = &session->engine_log.baseline;
    const struct params *params = &session->course.simulation.pilot.params;
    json_t *rows = log_query(log,
                             "SELECT name, details ->> 'baseline' AS baseline FROM refits "
                             "JOIN runs USING (run) WHERE host = ?1 AND json_valid(details) "
                             "GROUP BY 1, 2 ORDER BY max(id) DESC",
                             json_pack("[s]", HOST), error);
    bool found = false;
    for (size_t index = 0; !found && index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        struct params stored;
        *baseline = (uint32_t)json_integer_at(row, "baseline");
        name_campaign(session);
        found = strcmp(session->name, json_text(row, "name")) == 0 &&
                log_sets_read(log, *baseline, &stored, error) && params_equal(&stored, params);
    }
    json_decref(rows);
    const struct set_source source = {.origin = "simulation", .author = session->store.author};
    return rows && (found || log_sets_find_or_add(log, params, &source, baseline, error));
}

/* Opens the log, and takes up whatever it holds of this campaign. */
static bool resume(struct evolve_campaign *session, struct error *error)
{
    struct set_store *store = &session->store;
    struct engine_log *engine_log = &session->engine_log;
    struct pilot_setup *pilot = &session->course.simulation.pilot;
    *engine_log =
        (struct engine_log){store,        &session->job->settings, session->course.evolution,
                            .host = HOST, .simulated = true,       .policy = session->job->policy};
    if (!set_store_open_log(store, session->job->options->db, LOG_WRITE, error) ||
        !find_baseline(session, error)) {
        return false;
    }
    name_campaign(session);
    if (!find_place(session, error)) {
        return false;
    }
    if (session->sailed > 0) {
        fprintf(stderr, "resuming after %d trials in %s\n", session->sailed,
                session->job->options->db);
    }
    session->logging = true;
    session->course.hooks.lap_begins = begin_run;
    session->course.hooks.lap_ends = end_run;
    pilot->params = evolution_incumbent(engine_log->evolution);
    store->current = engine_log->baseline;
    return engine_log_stage(engine_log, &pilot->params, NULL, error);
}

static void print_bounds_reached(const struct space *space, const struct params *baseline,
                                 const struct params *best)
{
    const struct genome from = genome_of(space, baseline);
    const struct genome to = genome_of(space, best);
    char names[SEARCH_MAX_AXES * DIMENSION_NAME_SIZE] = "";
    for (size_t index = 0; index < space->count; index++) {
        const struct dimension *dimension = &space->dimensions[index];
        if (dimension->choice_count == 0 && to.genes[index] != from.genes[index] &&
            (to.genes[index] <= 0 || to.genes[index] >= 1)) {
            text_append(names, sizeof names, "%s%s", names[0] ? ", " : "", dimension->name);
        }
    }
    if (names[0]) {
        printf("At a bound, which `evolution.parameters` could widen: %s.\n", names);
    }
}

static void print_text(const struct evolve_campaign *session, const struct params *best,
                       double initial, double final)
{
    const struct params *baseline = session->job->params;
    if (session->sailed == 0) {
        printf("The score is %.1f.\n", initial);
        return;
    }
    if (params_equal(baseline, best)) {
        printf("No set proved better in %d trials. The score stays at %.1f.\n", session->sailed,
               initial);
        return;
    }
    printf("In %d trials the score went from %.1f to %.1f, with:\n", session->sailed, initial,
           final);
    changes_print(baseline, best);
    print_bounds_reached(&session->job->settings.space, baseline, best);
    puts(final > initial
             ? "To take it aboard, save the result with --json, and `cox params import` that."
             : "Fresh laps do not bear out the gain, so keep the present set.");
}

/* The scores are of fresh laps, the same for both sets: a campaign's own would flatter its winner.
 */
static bool report(const struct evolve_campaign *session, struct error *error)
{
    const struct evolve_job *job = session->job;
    const struct course *course = &session->course;
    const struct score_weights *weights = &job->settings.weights;
    const struct params *baseline = job->params;
    const struct params best = evolution_incumbent(course->evolution);
    const double initial = course_measure(course, baseline, weights, job->options->laps);
    const double final = params_equal(baseline, &best)
                             ? initial
                             : course_measure(course, &best, weights, job->options->laps);
    if (isnan(initial)) {
        return error_failed(error,
                            "no leg of %s counts: each is too short, unfinished or has a failsafe",
                            course->simulation.scenario->name);
    }
    if (!job->json) {
        print_text(session, &best, initial, final);
        return true;
    }
    json_t *state = evolution_save(course->evolution);
    output_json(json_pack("{s:o, s:o, s:o, s:i, s:i, s:O}", "initial_score", json_measure(initial),
                          "final_score", json_measure(final), "parameters",
                          genome_to_json(&job->settings.space, &best), "trials", session->sailed,
                          "contacts", (int)course->contacts, "kinds",
                          json_object_get(state, "kinds")));
    json_decref(state);
    return true;
}

static bool campaign(const struct evolve_job *job, const struct scenario *scenario,
                     const struct chart *chart, struct error *error)
{
    const struct params *baseline = job->params;
    const struct simulator simulator = {&job->settings, baseline, job->policy, scenario, chart};
    const struct rehearsal rehearsal = simulator_rehearsal(&simulator);
    const struct evolution_setup setup = {&job->settings, *baseline, &rehearsal, job->seed};
    struct evolve_campaign session = {
        .job = job,
        .course = {.evolution = evolution_create(&setup),
                   .simulation = {scenario, .pilot = {*baseline, 1, job->seed, chart, job->policy},
                                  .unfitted = job->unfitted},
                   .hooks = {.answered = show_and_record, .context = &session}},
        .progress = progress_start("evolving"),
        .store = {.party = SET_STORE_EVOLUTION, .author = "cox evolve"},
    };
    const bool sailed = (!job->options->db[0] || resume(&session, error)) &&
                        course_sail(&session.course, job->options->trials - session.sailed, error);
    progress_clear(&session.progress);
    const bool done = sailed && report(&session, error);
    set_store_close(&session.store);
    evolution_destroy(session.course.evolution);
    return done;
}

bool evolve_simulated(const struct evolve_job *job, struct error *error)
{
    struct scenario scenario;
    if (!scenario_read(&scenario, job->path, error)) {
        return false;
    }
    struct chart *chart = NULL;
    const bool done = simulation_chart(&scenario, job->params, &chart, error) &&
                      campaign(job, &scenario, chart, error);
    chart_destroy(chart);
    scenario_release(&scenario);
    return done;
}
