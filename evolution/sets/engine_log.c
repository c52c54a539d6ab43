#include "evolution/sets/engine_log.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "log/reader.h"
#include "planner/policy/list.h"

/* Older legs would not be kept by the engine anyway. */
#define LEGS_RECALLED 2000

/* In a set's history, it tells a revert that is permanent from one that is not. */
#define BARRED_NOTE "barred"

bool engine_log_owns(const struct engine_log *engine_log, uint32_t version, bool *owned,
                     struct error *error)
{
    json_t *rows = log_query(engine_log->store->log,
                             "SELECT 1 FROM parameter_sets WHERE version = ?1 AND origin = ?2",
                             json_pack("[I, s]", (json_int_t)version, SET_STORE_EVOLUTION), error);
    *owned = version == engine_log->baseline || json_array_size(rows) > 0;
    json_decref(rows);
    return rows != NULL;
}

/* Empty if the list has no policy for the method. */
static const char *checksum_for(const struct policy *list, const char *method)
{
    const struct policy *policy = policy_for_method(list, method);
    return policy ? policy_checksum(policy) : "";
}

static bool policies_agree(const struct engine_log *engine_log, const struct params *baseline,
                           const struct policy *theirs)
{
    const struct dimension *listed = space_find(&engine_log->settings->space, "avoid.method");
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        const char *name = method_name(method);
        const bool sails = strcmp(baseline->avoid_method, name) == 0 ||
                           (listed && dimension_choice(listed, name) >= 0);
        if (sails &&
            strcmp(checksum_for(theirs, name), checksum_for(engine_log->policy, name)) != 0) {
            return false;
        }
    }
    return true;
}

/* `group` is of runs that had the same policies. Those that no longer load are not the present. */
static bool add_if_alike(const struct engine_log *engine_log, const struct params *baseline,
                         const json_t *group, json_t *runs, struct error *error)
{
    struct logged_start start;
    const bool read =
        log_read_start(engine_log->store->log, json_integer_at(group, "latest"), &start, error);
    struct error ignored;
    struct policy *theirs =
        read && start.policy.size > 0
            ? policy_list_unpack(start.policy.bytes, start.policy.size, "a policy", &ignored)
            : NULL;
    if (read && policies_agree(engine_log, baseline, theirs)) {
        json_t *alike = json_loads(json_text(group, "runs"), 0, NULL);
        json_array_extend(runs, alike);
        json_decref(alike);
    }
    policy_free(theirs);
    log_release_start(&start);
    return read;
}

char *engine_log_runs(const struct engine_log *engine_log, struct error *error)
{
    struct log *log = engine_log->store->log;
    json_t *groups = log_query(log,
                               "SELECT max(run) AS latest, json_group_array(run) AS runs FROM runs "
                               "WHERE host = ?1 AND simulated = ?2 GROUP BY policy",
                               json_pack("[s, i]", engine_log->host, engine_log->simulated), error);
    json_t *runs = json_array();
    struct params baseline;
    bool read = groups && log_sets_read(log, engine_log->baseline, &baseline, error);
    for (size_t index = 0; read && index < json_array_size(groups); index++) {
        read = add_if_alike(engine_log, &baseline, json_array_get(groups, index), runs, error);
    }
    char *text = read ? memory_require(json_dumps(runs, JSON_COMPACT)) : NULL;
    json_decref(runs);
    json_decref(groups);
    return text;
}

static bool restore_state(const struct engine_log *engine_log, const char *runs,
                          struct error *error)
{
    json_t *rows = log_query(
        engine_log->store->log,
        "SELECT details -> 'state' AS state FROM refits "
        "WHERE run IN (SELECT value FROM json_each(?1)) AND json_valid(details) AND "
        "?2 IN (details ->> 'baseline', details ->> 'incumbent') ORDER BY id DESC LIMIT 1",
        json_pack("[s, I]", runs, (json_int_t)engine_log->baseline), error);
    json_t *state = json_loads(json_text(json_array_get(rows, 0), "state"), 0, NULL);
    evolution_restore(engine_log->evolution, state);
    json_decref(state);
    json_decref(rows);
    return rows != NULL;
}

static bool run_is_among(const json_t *runs, int64_t run)
{
    for (size_t index = json_array_size(runs); index-- > 0;) {
        if (json_integer_value(json_array_get(runs, index)) == run) {
            return true;
        }
    }
    return false;
}

static bool recall_legs(const struct engine_log *engine_log, const json_t *runs, int64_t last_leg,
                        struct error *error)
{
    struct log *log = engine_log->store->log;
    size_t count = 0;
    struct logged_leg *legs = log_read_legs(log, last_leg - LEGS_RECALLED, &count, error);
    bool read = legs != NULL;
    for (size_t index = 0; read && index < count && legs[index].id <= last_leg; index++) {
        const struct logged_leg *logged = &legs[index];
        struct params params;
        if (run_is_among(runs, logged->run) &&
            (read = log_sets_read(log, logged->leg.params_version, &params, error))) {
            evolution_recall(engine_log->evolution,
                             &(struct sailed_leg){logged->id, &logged->leg, &params, NULL});
        }
    }
    free(legs);
    return read;
}

bool engine_log_heed_rejections(const struct engine_log *engine_log, struct error *error)
{
    struct log *log = engine_log->store->log;
    json_t *rows =
        log_query(log,
                  "SELECT version FROM parameter_history GROUP BY version HAVING "
                  "max(iif(state = 'rejected' OR state = 'reverted' AND note = ?1, id, 0)) > "
                  "max(iif(state = 'approved', id, 0))",
                  json_pack("[s]", BARRED_NOTE), error);
    bool read = rows != NULL;
    for (size_t index = 0; read && index < json_array_size(rows); index++) {
        struct params params;
        read = log_sets_read(log, (uint32_t)json_integer_at(json_array_get(rows, index), "version"),
                             &params, error);
        if (read) {
            evolution_bar(engine_log->evolution, &params);
        }
    }
    json_decref(rows);
    return read;
}

bool engine_log_resume(const struct engine_log *engine_log, int64_t last_leg, struct error *error)
{
    char *text = engine_log_runs(engine_log, error);
    json_t *runs = text ? json_loads(text, 0, NULL) : NULL;
    const bool resumed = runs && restore_state(engine_log, text, error) &&
                         recall_legs(engine_log, runs, last_leg, error) &&
                         engine_log_heed_rejections(engine_log, error);
    json_decref(runs);
    free(text);
    return resumed;
}

bool engine_log_score(const struct engine_log *engine_log, const struct sailed_leg *sailed,
                      struct error *error)
{
    if (score_exclusion(sailed->leg, sailed->params)) {
        return true;
    }
    const struct conditions conditions = conditions_of(sailed->leg, sailed->params);
    return set_store_score(engine_log->store, sailed->id,
                           score_leg(sailed->leg, &engine_log->settings->weights),
                           json_pack("{s:o, s:o, s:o}", "parts", score_parts_to_json(sailed->leg),
                                     "room", json_measure(score_room(sailed->leg, sailed->params)),
                                     "conditions", conditions_to_json(&conditions)),
                           error);
}

/* The version of a set with these values that evolution may stage, or 0. */
static bool find_version(const struct engine_log *engine_log, const struct params *params,
                         uint32_t *version, struct error *error)
{
    struct log *log = engine_log->store->log;
    struct params baseline;
    bool owned = false;
    if (!log_sets_read(log, engine_log->baseline, &baseline, error) ||
        !log_sets_find(log, params, version, error) ||
        !engine_log_owns(engine_log, *version, &owned, error)) {
        return false;
    }
    *version = params_equal(params, &baseline) ? engine_log->baseline : owned ? *version : 0;
    return true;
}

static json_t *gain_to_json(struct gaussian gain)
{
    return json_pack("{s:o, s:o}", "mean", json_measure(gain.mean), "sd", json_measure(gain.sd));
}

bool engine_log_stage(const struct engine_log *engine_log, const struct params *params,
                      json_t *evidence, struct error *error)
{
    uint32_t version = 0;
    const bool looked = find_version(engine_log, params, &version, error);
    if (looked && !version) {
        return set_store_add(engine_log->store, params, SET_STORE_EVOLUTION, evidence, true,
                             &version, error);
    }
    json_decref(evidence);
    return looked && set_store_stage(engine_log->store, version, error);
}

static bool stage_next(const struct engine_log *engine_log, const struct sailed_leg *sailed,
                       const struct evolution_answer *answer, struct error *error)
{
    uint32_t parent = 0;
    return find_version(engine_log, &answer->parent, &parent, error) &&
           engine_log_stage(engine_log, &answer->next,
                            json_pack("{s:I, s:I, s:I, s:o, s:b}", "after_leg",
                                      (json_int_t)sailed->id, "trials", (json_int_t)answer->trials,
                                      "step_from", (json_int_t)parent, "expected_gain",
                                      gain_to_json(answer->gain), "encounter_suite",
                                      answer->purpose == EVOLUTION_CANDIDATE),
                            error);
}

static bool record_refit(const struct engine_log *engine_log, const struct evolution_answer *answer,
                         struct error *error)
{
    const struct params incumbent = evolution_incumbent(engine_log->evolution);
    uint32_t incumbent_version = 0;
    if (!find_version(engine_log, &incumbent, &incumbent_version, error)) {
        return false;
    }
    const uint32_t next = engine_log->store->current;
    return set_store_refit(
        engine_log->store, answer->trials, answer->purpose == EVOLUTION_INCUMBENT ? 0 : next,
        json_pack("{s:I, s:I, s:I, s:s, s:o, s:o}", "baseline", (json_int_t)engine_log->baseline,
                  "incumbent", (json_int_t)incumbent_version, "next", (json_int_t)next, "purpose",
                  evolution_purpose_names[answer->purpose], "expected_gain",
                  gain_to_json(answer->gain), "state", evolution_save(engine_log->evolution)),
        error);
}

bool engine_log_record(const struct engine_log *engine_log, const struct sailed_leg *sailed,
                       const struct evolution_answer *answer, struct error *error)
{
    const struct events *events = &answer->events;
    for (size_t index = 0; index < events->count; index++) {
        if (!set_store_event(engine_log->store, &events->items[index], error)) {
            return false;
        }
    }
    return stage_next(engine_log, sailed, answer, error) &&
           (!answer->reverted ||
            set_store_mark(engine_log->store, sailed->leg->params_version, SET_REVERTED,
                           answer->barred ? BARRED_NOTE : NULL, error)) &&
           (answer->trials == 0 || record_refit(engine_log, answer, error));
}
