#include "evolution/sets/sets.h"

#include <pwd.h>
#include <strings.h>
#include <unistd.h>

#include "common/text.h"
#include "log/reader.h"

bool sets_open(struct set_store *store, const struct sets_options *options, enum log_access access,
               struct error *error)
{
    const struct passwd *user = getpwuid(getuid());
    *store = (struct set_store){.party = SET_STORE_OPERATOR,
                                .author = user ? user->pw_name : SET_STORE_OPERATOR};
    if (!options->db[0]) {
        return set_store_open_boat(store, &options->address, error);
    }
    /* Reading comes first, since to write would make a new log of a mistyped name. */
    if (!set_store_open_log(store, options->db, LOG_READ, error)) {
        return false;
    }
    if (access == LOG_READ) {
        return true;
    }
    set_store_close(store);
    return set_store_open_log(store, options->db, LOG_WRITE, error);
}

bool sets_resolve(const struct set_store *store, const char *word, uint32_t *version,
                  struct error *error)
{
    const bool baseline = strcasecmp(word, "baseline") == 0;
    if (baseline || strcasecmp(word, "current") == 0) {
        *version = baseline ? store->baseline : store->current;
        return *version || error_input(error, "no set has been approved in this log; name one by "
                                              "its number in `cox params list`");
    }
    double number = 0;
    if (!text_to_number(word, &number) || number < 1 || number > UINT32_MAX ||
        number != floor(number)) {
        return error_input(error, "'%s' is not a set; use its number, baseline or current", word);
    }
    *version = (uint32_t)number;
    struct params exists;
    return log_sets_read(store->log, *version, &exists, error);
}

/* The first column of the first row is called `version`; 0 if there is none. */
static bool query_version(const struct set_store *store, const char *sql, json_t *arguments,
                          uint32_t *version, struct error *error)
{
    json_t *rows = log_query(store->log, sql, arguments, error);
    *version = (uint32_t)json_integer_at(json_array_get(rows, 0), "version");
    json_decref(rows);
    return rows != NULL;
}

bool sets_find_start(const struct set_store *store, uint32_t *version, struct error *error)
{
    return query_version(store,
                         "SELECT coalesce((SELECT version FROM baseline), (SELECT max(version) "
                         "FROM parameter_sets WHERE origin = 'simulation')) AS version",
                         NULL, version, error);
}

bool sets_read_base(const struct set_store *store, struct params *params, struct error *error)
{
    uint32_t version = store->current;
    return (version || sets_find_start(store, &version, error)) &&
           log_sets_read(store->log, version, params, error);
}

/* On a boat, a proof lapses with the baseline or the policy that it was made under. The set would
 * otherwise be offered for approval, and take an earlier vessel model or limit back with it. */
static bool find_incumbent(const struct set_store *store, uint32_t *version, struct error *error)
{
    return query_version(
        store,
        "SELECT iif(host = 'coxd' AND (?1 NOT IN (details ->> 'baseline', details ->> 'incumbent') "
        "OR policy IS NOT (SELECT policy FROM runs WHERE host = 'coxd' ORDER BY run DESC)), "
        "0, details ->> 'incumbent') AS version "
        "FROM refits LEFT JOIN runs USING (run) ORDER BY id DESC LIMIT 1",
        json_pack("[I]", (json_int_t)store->baseline), version, error);
}

json_t *sets_list(const struct set_store *store, uint32_t version, struct error *error)
{
    json_t *sets = log_query(
        store->log,
        "SELECT version, parent, origin, author, made, state, legs, "
        "coalesce(scored, 0) AS scored_legs, mean_score FROM parameter_list LEFT JOIN "
        "(SELECT params_version AS version, count(score) AS scored, avg(score) AS mean_score "
        "FROM legs JOIN leg_scores USING (id) GROUP BY 1) USING (version) "
        "WHERE ?1 IN (0, version) ORDER BY version",
        json_pack("[I]", (json_int_t)version), error);
    uint32_t incumbent = 0;
    if (!sets || !find_incumbent(store, &incumbent, error)) {
        json_decref(sets);
        return NULL;
    }
    for (size_t index = 0; index < json_array_size(sets); index++) {
        json_t *set = json_array_get(sets, index);
        const json_int_t own = json_integer_at(set, "version");
        json_object_update_new(set, json_pack("{s:b, s:b, s:b}", "baseline", own == store->baseline,
                                              "current", own == store->current, "incumbent",
                                              own == incumbent));
    }
    return sets;
}

json_t *sets_describe(const struct set_store *store, uint32_t version, struct error *error)
{
    struct params params;
    json_t *sets = log_sets_read(store->log, version, &params, error)
                       ? sets_list(store, version, error)
                       : NULL;
    json_t *stored =
        !sets ? NULL
              : log_query(store->log, "SELECT evidence FROM parameter_sets WHERE version = ?1",
                          json_pack("[I]", (json_int_t)version), error);
    json_t *history =
        !stored
            ? NULL
            : log_query(store->log,
                        "SELECT strftime('%Y-%m-%dT%H:%M:%SZ', utc_s, 'unixepoch') AS utc, "
                        "state, author, note FROM parameter_history WHERE version = ?1 ORDER BY id",
                        json_pack("[I]", (json_int_t)version), error);
    json_t *set = history ? json_incref(json_array_get(sets, 0)) : NULL;
    if (set) {
        json_t *evidence =
            json_loads(json_text(json_array_get(stored, 0), "evidence"), JSON_DECODE_ANY, NULL);
        json_object_update_new(set, json_pack("{s:o?, s:O, s:o}", "evidence", evidence, "history",
                                              history, "parameters", params_to_json(&params)));
    }
    json_decref(sets);
    json_decref(stored);
    json_decref(history);
    return set;
}

bool sets_previous_baseline(const struct set_store *store, uint32_t *version, struct error *error)
{
    return query_version(
               store,
               "SELECT version FROM parameter_history WHERE version != ?1 AND version IS NOT "
               "(SELECT parent FROM parameter_sets WHERE version = ?1 AND origin = ?2) "
               "GROUP BY version "
               "HAVING max(iif(state = 'approved', id, 0)) > max(iif(state = 'rejected', id, 0)) "
               "ORDER BY max(iif(state = 'approved', id, 0)) DESC LIMIT 1",
               json_pack("[I, s]", (json_int_t)store->baseline, ADOPTION_ORIGIN), version, error) &&
           (*version || error_failed(error, "there is no earlier baseline to go back to"));
}

bool sets_propose_model(struct set_store *store, const struct identification *result,
                        uint32_t *version, struct error *error)
{
    if (result->after.position_m > result->before.position_m) {
        return error_failed(error, "the fitted model predicts the test data worse than the "
                                   "present one; log more turns and changes of speed");
    }
    return (params_check(&result->model, error) || error_context(error, "the fitted model")) &&
           set_store_add(store, &result->model, "identify", identify_to_json(result), false,
                         version, error);
}
