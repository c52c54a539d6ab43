#include "evolution/evolve.h"

#include <string.h>
#include <unistd.h>

#include "common/memory.h"
#include "daemon/control/protocol.h"
#include "evolution/identify/logged.h"
#include "evolution/online/rehearsal_site.h"
#include "evolution/sets/engine_log.h"
#include "planner/policy/trained.h"

/* coxd may have been started a moment ago. */
#define CONNECT_ATTEMPTS 50
#define CONNECT_PAUSE_US 100000

struct online {
    const struct evolve_job *job;
    struct set_store store;
    struct engine_log engine_log;
    struct params baseline;
    struct evolution_settings settings; /* the job's, with respect for the baseline */
    struct rehearsal_site site;
    struct simulator simulator;
    struct rehearsal rehearsal;
    int64_t last_leg; /* that has been dealt with */
};

/* An approval makes a new baseline, and evolution starts again from the log. */
static bool follow_baseline(struct online *online, struct error *error)
{
    struct engine_log *engine_log = &online->engine_log;
    if (engine_log->baseline == online->store.baseline) {
        return engine_log_heed_rejections(engine_log, error);
    }
    engine_log->baseline = online->store.baseline;
    if (!log_sets_read(online->store.log, engine_log->baseline, &online->baseline, error)) {
        return false;
    }
    evolution_destroy(engine_log->evolution);
    online->settings = online->job->settings;
    evolution_settings_respect(&online->settings, &online->baseline);
    engine_log->evolution = evolution_create(&(struct evolution_setup){
        engine_log->settings, online->baseline, &online->rehearsal, online->job->seed});
    return engine_log_resume(engine_log, online->last_leg, error);
}

static bool is_course(const json_t *mission)
{
    return strncmp(json_text(mission, "name"), EVOLVE_COURSE_PREFIX,
                   strlen(EVOLVE_COURSE_PREFIX)) == 0;
}

static int course_legs_left(const json_t *status, const struct leg *leg)
{
    const json_t *mission = json_object_get(status, "mission");
    const json_int_t left = json_integer_at(mission, "waypoints") - (json_int_t)leg->waypoint;
    return is_course(mission) && leg->waypoint > 0 && left >= 0 ? (int)left : EVOLUTION_ON_MISSION;
}

/* Makes the rehearsals follow the mission, if that is a standard course. */
static bool follow_course(struct online *online, struct error *error)
{
    json_t *status =
        client_request(online->store.client, "status", json_pack("{s:b}", "detail", true), error);
    const json_t *loaded = json_object_get(status, "mission");
    struct mission *mission = is_course(loaded) ? memory_new(1, sizeof *mission) : NULL;
    const bool read =
        status &&
        (!mission || protocol_mission_from_json(json_object_get(loaded, "plan"), mission, error));
    if (read && rehearsal_site_lay_out(&online->site, mission, &online->simulator)) {
        evolution_forget_priors(online->engine_log.evolution);
        if (online->simulator.course) {
            fprintf(stderr, "rehearsing %zu legs of the course\n",
                    online->simulator.course->waypoint_count);
        }
    }
    free(mission);
    json_decref(status);
    return read;
}

static bool step(struct online *online, struct sailed_leg sailed, int course_legs,
                 struct evolution_answer *answer, struct error *error)
{
    struct gatherer *gatherer = gatherer_create();
    const bool ready = follow_course(online, error) &&
                       logged_gather_leg(gatherer, online->store.log, sailed.id, error);
    if (ready) {
        sailed.stretches = gatherer_finish(gatherer);
        evolution_step(online->engine_log.evolution, &sailed, course_legs, answer);
    }
    gatherer_destroy(gatherer);
    return ready;
}

static bool answer_leg(struct online *online, const struct sailed_leg *sailed, const json_t *status,
                       struct error *error)
{
    struct evolution_answer answer;
    if (!step(online, *sailed, course_legs_left(status, sailed->leg), &answer, error)) {
        return false;
    }
    if (isnan(answer.score)) {
        fprintf(stderr, "leg %u is not scored: %s\n", sailed->leg->number,
                score_exclusion(sailed->leg, sailed->params));
    } else {
        fprintf(stderr, "leg %u scored %.1f; next, the %s\n", sailed->leg->number, answer.score,
                evolution_purpose_names[answer.purpose]);
    }
    /* If a person changed the set during the refit, theirs stands. */
    return engine_log_record(&online->engine_log, sailed, &answer, error) ||
           strcmp(client_failure(online->store.client), "outdated") == 0;
}

/* Only the latest leg is answered, and not while a person's unapproved set is being sailed. */
static bool take_leg(struct online *online, const struct logged_leg *logged, bool latest,
                     const json_t *status, struct error *error)
{
    const struct engine_log *engine_log = &online->engine_log;
    struct params params;
    const struct sailed_leg sailed = {logged->id, &logged->leg, &params, NULL};
    bool owned = false;
    if (!log_sets_read(online->store.log, logged->leg.params_version, &params, error) ||
        !engine_log_owns(engine_log, online->store.current, &owned, error) ||
        !engine_log_score(engine_log, &sailed, error)) {
        return false;
    }
    online->last_leg = logged->id;
    if (latest && owned && engine_log->settings->enabled) {
        return answer_leg(online, &sailed, status, error);
    }
    evolution_recall(engine_log->evolution, &sailed);
    return true;
}

static bool take_new_legs(struct online *online, const json_t *status, struct error *error)
{
    set_store_follow(&online->store, status);
    if (!follow_baseline(online, error)) {
        return false;
    }
    size_t count = 0;
    struct logged_leg *legs = log_read_legs(online->store.log, online->last_leg, &count, error);
    bool taken = legs != NULL;
    for (size_t index = 0; taken && index < count; index++) {
        taken = take_leg(online, &legs[index], index + 1 == count, status, error);
    }
    free(legs);
    return taken;
}

/* Legs of this run that have no score yet were sailed while nobody was listening. The policy is the
 * run's too: the file may hold a later one, which coxd has not taken up. */
static bool find_place(struct online *online, struct error *error)
{
    json_t *rows =
        log_query(online->store.log,
                  "SELECT run, simulated, (SELECT max(id) FROM legs WHERE legs.run < runs.run OR "
                  "id IN (SELECT leg FROM scores)) AS last_leg FROM runs ORDER BY run DESC LIMIT 1",
                  NULL, error);
    const json_t *row = json_array_get(rows, 0);
    online->engine_log.simulated = json_integer_at(row, "simulated") != 0;
    online->last_leg = json_integer_at(row, "last_leg");
    const bool found = rows && replay_read_setup(online->store.log, json_integer_at(row, "run"),
                                                 &online->site.logged, error);
    online->engine_log.policy = online->simulator.policy = online->site.logged.policy;
    if (online->simulator.policy) {
        fprintf(stderr, "rehearsing with policy %s\n", policy_checksum(online->simulator.policy));
    }
    json_decref(rows);
    return found;
}

/* Returns true when lost the connection to coxd. */
static bool serve(struct online *online, struct error *error)
{
    struct client *client = online->store.client;
    for (bool served = true; served;) {
        json_t *status = client_request(
            client, "wait", json_pack("{s:I}", "legs", (json_int_t)online->last_leg), error);
        served = status && take_new_legs(online, status, error);
        json_decref(status);
    }
    return strcmp(client_failure(client), "lost") == 0;
}

bool evolve_online(const struct evolve_job *job, struct error *error)
{
    struct online online = {
        .job = job,
        .store = {.party = SET_STORE_EVOLUTION, .author = "cox evolve"},
        .engine_log = {&online.store, &online.settings, .host = "coxd"},
        .simulator = {.settings = &online.settings, .baseline = &online.baseline},
    };
    online.rehearsal = simulator_rehearsal(&online.simulator);
    for (int attempt = 1; !set_store_open_boat(&online.store, &job->options->address, error);
         attempt++) {
        if (attempt == CONNECT_ATTEMPTS || error->kind == ERROR_INPUT) {
            return false;
        }
        usleep(CONNECT_PAUSE_US);
    }
    const bool served = find_place(&online, error) && serve(&online, error);
    if (served) {
        fprintf(stderr, "lost the connection to coxd: %s\n", error->message);
    }
    evolution_destroy(online.engine_log.evolution);
    replay_release_setup(&online.site.logged);
    set_store_close(&online.store);
    return served;
}
