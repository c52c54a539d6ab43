#include "evolution/sets/engine_log.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "log/reader.h"
#include "planner/policy/list.h"

/* Older legs would not be kept by the engine anyway. */
#define LEGS_RECALLED 2000

/* In a set's history, it tells a revert that is for good from one that is not. */
#define BARRED_NOTE "barred"

bool steward_owns(const struct steward *steward, uint32_t version, bool *owned, struct error *error)
{
    json_t *rows = log_query(steward->registry->log,
                             "SELECT 1 FROM parameter_sets WHERE version = ?1 AND origin = ?2",
                             json_pack("[I, s]", (json_int_t)version, REGISTRY_EVOLUTION), error);
    *owned = version == steward->baseline || json_array_size(rows) > 0;
    json_decref(rows);
    return rows != NULL;
}

/* Empty if the list has no policy for the method. */
static const char *checksum_for(const struct policy *list, const char *method)
{
    const struct policy *policy = policy_for_method(list, method);
    return policy ? policy_checksum(policy) : "";
}

static bool policies_agree(const struct steward *steward, const struct params *baseline,
                           const struct policy *theirs)
{
    const struct dimension *listed = space_find(&steward->settings->space, "avoid.method");
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        const char *name = method_name(method);
        const bool sails = strcmp(baseline->avoid_method, name) == 0 ||
                           (listed && dimension_choice(listed, name) >= 0);
        if (sails && strcmp(checksum_for(theirs, name), checksum_for(steward->policy, name)) != 0) {
            return false;
        }
    }
    return true;
}

/* `group` is of runs that had the same policies. Those that no longer load are not the present. */
static bool add_if_alike(const struct steward *steward, const struct params *baseline,
                         const json_t *group, json_t *runs, struct error *error)
{
    struct logged_start start;
    const bool read =
        log_read_start(steward->registry->log, json_integer_at(group, "latest"), &start, error);
    struct error ignored;
    struct policy *theirs =
        read && start.policy.size > 0
            ? policy_list_unpack(start.policy.bytes, start.policy.size, "a policy", &ignored)
            : NULL;
    if (read && policies_agree(steward, baseline, theirs)) {
        json_t *alike = json_loads(json_text(group, "runs"), 0, NULL);
        json_array_extend(runs, alike);
        json_decref(alike);
    }
    policy_free(theirs);
    log_release_start(&start);
    return read;
}

char *steward_runs(const struct steward *steward, struct error *error)
{
    struct log *log = steward->registry->log;
    json_t *groups = log_query(log,
                               "SELECT max(run) AS latest, json_group_array(run) AS runs FROM runs "
                               "WHERE host = ?1 AND simulated = ?2 GROUP BY policy",
                               json_pack("[s, i]", steward->host, steward->simulated), error);
    json_t *runs = json_array();
    struct params baseline;
    bool read = groups && ledger_read(log, steward->baseline, &baseline, error);
    for (size_t index = 0; read && index < json_array_size(groups); index++) {
        read = add_if_alike(steward, &baseline, json_array_get(groups, index), runs, error);
    }
    char *text = read ? memory_require(json_dumps(runs, JSON_COMPACT)) : NULL;
    json_decref(runs);
    json_decref(groups);
    return text;
}

static bool restore_state(const struct steward *steward, const char *runs, struct error *error)
{
    json_t *rows = log_query(
        steward->registry->log,
        "SELECT details -> 'state' AS state FROM refits "
        "WHERE run IN (SELECT value FROM json_each(?1)) AND json_valid(details) AND "
        "?2 IN (details ->> 'baseline', details ->> 'incumbent') ORDER BY id DESC LIMIT 1",
        json_pack("[s, I]", runs, (json_int_t)steward->baseline), error);
    json_t *state = json_loads(json_text(json_array_get(rows, 0), "state"), 0, NULL);
    evolution_restore(steward->evolution, state);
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

static bool recall_legs(const struct steward *steward, const json_t *runs, int64_t last_leg,
                        struct error *error)
{
    struct log *log = steward->registry->log;
    size_t count = 0;
    struct logged_leg *legs = log_read_legs(log, last_leg - LEGS_RECALLED, &count, error);
    bool read = legs != NULL;
    for (size_t index = 0; read && index < count && legs[index].id <= last_leg; index++) {
        const struct logged_leg *logged = &legs[index];
        struct params params;
        if (run_is_among(runs, logged->run) &&
            (read = ledger_read(log, logged->leg.params_version, &params, error))) {
            evolution_recall(steward->evolution,
                             &(struct sailed_leg){logged->id, &logged->leg, &params, NULL});
        }
    }
    free(legs);
    return read;
}

bool steward_heed_rejections(const struct steward *steward, struct error *error)
{
    struct log *log = steward->registry->log;
    json_t *rows =
        log_query(log,
                  "SELECT version FROM parameter_history GROUP BY version HAVING "
                  "max(iif(state = 'rejected' OR state = 'reverted' AND note = ?1, id, 0)) > "
                  "max(iif(state = 'approved', id, 0))",
                  json_pack("[s]", BARRED_NOTE), error);
    bool read = rows != NULL;
    for (size_t index = 0; read && index < json_array_size(rows); index++) {
        struct params params;
        read = ledger_read(log, (uint32_t)json_integer_at(json_array_get(rows, index), "version"),
                           &params, error);
        if (read) {
            evolution_bar(steward->evolution, &params);
        }
    }
    json_decref(rows);
    return read;
}

bool steward_resume(const struct steward *steward, int64_t last_leg, struct error *error)
{
    char *text = steward_runs(steward, error);
    json_t *runs = text ? json_loads(text, 0, NULL) : NULL;
    const bool resumed = runs && restore_state(steward, text, error) &&
                         recall_legs(steward, runs, last_leg, error) &&
                         steward_heed_rejections(steward, error);
    json_decref(runs);
    free(text);
    return resumed;
}

bool steward_score(const struct steward *steward, const struct sailed_leg *sailed,
                   struct error *error)
{
    if (score_exclusion(sailed->leg, sailed->params)) {
        return true;
    }
    const struct conditions conditions = conditions_of(sailed->leg, sailed->params);
    return registry_score(steward->registry, sailed->id,
                          score_leg(sailed->leg, &steward->settings->weights),
                          json_pack("{s:o, s:o, s:o}", "parts", score_parts_to_json(sailed->leg),
                                    "room", json_measure(score_room(sailed->leg, sailed->params)),
                                    "conditions", conditions_to_json(&conditions)),
                          error);
}

/* The version of a set with these values that evolution may stage, or 0. */
static bool find_version(const struct steward *steward, const struct params *params,
                         uint32_t *version, struct error *error)
{
    struct log *log = steward->registry->log;
    struct params baseline;
    bool owned = false;
    if (!ledger_read(log, steward->baseline, &baseline, error) ||
        !ledger_find(log, params, version, error) ||
        !steward_owns(steward, *version, &owned, error)) {
        return false;
    }
    *version = params_equal(params, &baseline) ? steward->baseline : owned ? *version : 0;
    return true;
}

static json_t *gain_to_json(struct gaussian gain)
{
    return json_pack("{s:o, s:o}", "mean", json_measure(gain.mean), "sd", json_measure(gain.sd));
}

bool steward_stage(const struct steward *steward, const struct params *params, json_t *evidence,
                   struct error *error)
{
    uint32_t version = 0;
    const bool looked = find_version(steward, params, &version, error);
    if (looked && !version) {
        return registry_add(steward->registry, params, REGISTRY_EVOLUTION, evidence, true, &version,
                            error);
    }
    json_decref(evidence);
    return looked && registry_stage(steward->registry, version, error);
}

static bool stage_next(const struct steward *steward, const struct sailed_leg *sailed,
                       const struct evolution_answer *answer, struct error *error)
{
    uint32_t parent = 0;
    return find_version(steward, &answer->parent, &parent, error) &&
           steward_stage(steward, &answer->next,
                         json_pack("{s:I, s:I, s:I, s:o, s:b}", "after_leg", (json_int_t)sailed->id,
                                   "trials", (json_int_t)answer->trials, "step_from",
                                   (json_int_t)parent, "expected_gain", gain_to_json(answer->gain),
                                   "encounter_suite", answer->purpose == EVOLUTION_CANDIDATE),
                         error);
}

static bool record_refit(const struct steward *steward, const struct evolution_answer *answer,
                         struct error *error)
{
    const struct params incumbent = evolution_incumbent(steward->evolution);
    uint32_t incumbent_version = 0;
    if (!find_version(steward, &incumbent, &incumbent_version, error)) {
        return false;
    }
    const uint32_t next = steward->registry->current;
    return registry_refit(
        steward->registry, answer->trials, answer->purpose == EVOLUTION_INCUMBENT ? 0 : next,
        json_pack("{s:I, s:I, s:I, s:s, s:o, s:o}", "baseline", (json_int_t)steward->baseline,
                  "incumbent", (json_int_t)incumbent_version, "next", (json_int_t)next, "purpose",
                  evolution_purpose_names[answer->purpose], "expected_gain",
                  gain_to_json(answer->gain), "state", evolution_save(steward->evolution)),
        error);
}

bool steward_record(const struct steward *steward, const struct sailed_leg *sailed,
                    const struct evolution_answer *answer, struct error *error)
{
    const struct events *events = &answer->events;
    for (size_t index = 0; index < events->count; index++) {
        if (!registry_event(steward->registry, &events->items[index], error)) {
            return false;
        }
    }
    return stage_next(steward, sailed, answer, error) &&
           (!answer->reverted ||
            registry_mark(steward->registry, sailed->leg->params_version, SET_REVERTED,
                          answer->barred ? BARRED_NOTE : NULL, error)) &&
           (answer->trials == 0 || record_refit(steward, answer, error));
}
