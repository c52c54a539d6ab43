/* Parameter sets: to read, and to carry as files. Changing one is a command. */
#include "common/formats/params_file.h"
#include "console/server/api.h"

#include "console/review/run.h"
#include "evolution/sets/changes.h"
#include "evolution/sets/sets.h"
#include "log/adoption.h"

#define LISTED_HISTORY 200

/* A store that only reads, and lasts as long as the exchange's log. */
static bool open_store(struct exchange *exchange, struct set_store *store, struct error *error)
{
    exchange->exact = true;
    *store = (struct set_store){.log = exchange_log(exchange, error)};
    if (!store->log || !log_sets_baseline(store->log, &store->baseline, error)) {
        return false;
    }
    store->current = store->baseline;
    json_t *status = feed_fresh(exchange->console->feed);
    if (json_object_get(status, "params")) {
        set_store_follow(store, status);
    }
    json_decref(status);
    return true;
}

static json_t *describe_field(const struct field *field)
{
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:s}", "name", field->name, "help", field->help, "unit",
                  field->unit ? field->unit : "", "role", params_role_names[params_role(field)]);
    json_object_set_new(object, "guarded", json_boolean(adoption_guards(field)));
    if (field->type == FIELD_NAME) {
        json_t *choices = json_array();
        for (const char *const *choice = field->choices; *choice; choice++) {
            json_array_append_new(choices, json_string(*choice));
        }
        json_object_set_new(object, "choices", choices);
    } else if (field->type != FIELD_BOOLEAN) {
        json_object_update_new(object,
                               json_pack("{s:f, s:f, s:b}", "min", field->min, "max", field->max,
                                         "integer", field->type == FIELD_INTEGER));
    }
    return object;
}

static json_t *describe_fields(void)
{
    json_t *fields = json_array();
    for (const struct field *field = params_fields; field->name; field++) {
        json_array_append_new(fields, describe_field(field));
    }
    return fields;
}

bool parameters_list(struct exchange *exchange, struct error *error)
{
    static const char changes[] =
        "SELECT version, state, author, utc_s, note FROM parameter_history WHERE state != 'tried' "
        "AND (state != 'proposed' OR version NOT IN (SELECT version FROM parameter_sets "
        "WHERE origin = 'evolution')) ORDER BY id DESC LIMIT ?";
    struct set_store store;
    json_t *sets = open_store(exchange, &store, error) ? sets_list(&store, 0, error) : NULL;
    json_t *scores = sets ? run_scores(store.log, error) : NULL;
    json_t *history =
        scores ? log_query(store.log, changes, json_pack("[i]", LISTED_HISTORY), error) : NULL;
    /* A log may have no set to build on, and no baseline to go back to. */
    struct error none;
    struct params base = exchange->console->config.params;
    uint32_t previous = 0;
    if (history) {
        sets_read_base(&store, &base, &none);
        sets_previous_baseline(&store, &previous, &none);
        exchange_send_json(exchange,
                           json_pack("{s:I, s:I, s:I, s:o, s:o, s:O, s:O, s:O}", "current",
                                     (json_int_t)store.current, "baseline",
                                     (json_int_t)store.baseline, "previous", (json_int_t)previous,
                                     "fields", describe_fields(), "values", params_to_json(&base),
                                     "sets", sets, "scores", scores, "history", history));
    }
    json_decref(sets);
    json_decref(scores);
    json_decref(history);
    return history != NULL;
}

/* A set is shown against the baseline, and the baseline against the one before it. Without either,
 * against the set that it was made from. */
static bool add_changes(json_t *set, const struct set_store *store, uint32_t version,
                        struct error *error)
{
    const uint32_t parent = (uint32_t)json_integer_at(set, "parent");
    uint32_t from = store->baseline;
    if (from == version || from == 0) {
        struct error none;
        from = from && sets_previous_baseline(store, &from, &none) ? from : parent;
    }
    struct params before = params_default;
    struct params after;
    return (!from || log_sets_read(store->log, from, &before, error)) &&
           log_sets_read(store->log, version, &after, error) &&
           json_object_update_new(set, json_pack("{s:I, s:o, s:o}", "from", (json_int_t)from,
                                                 "changes", changes_to_json(&before, &after),
                                                 "file", params_file_to_json(&after, version))) ==
               0;
}

bool parameters_show(struct exchange *exchange, struct error *error)
{
    struct set_store store;
    uint32_t version = 0;
    json_t *set =
        open_store(exchange, &store, error) &&
                sets_resolve(&store, exchange_argument(exchange, "version"), &version, error)
            ? sets_describe(&store, version, error)
            : NULL;
    const bool sent = set && add_changes(set, &store, version, error) &&
                      exchange_send_json(exchange, json_incref(set));
    json_decref(set);
    return sent;
}

bool parameters_read(struct exchange *exchange, struct error *error)
{
    struct set_store store;
    struct params params = exchange->console->config.params;
    const char *path =
        open_store(exchange, &store, error) ? exchange_upload(exchange, error) : NULL;
    if (path) {
        sets_read_base(&store, &params, &(struct error){0});
    }
    return path && params_file_read(path, &params, error) && params_check(&params, error) &&
           exchange_send_json(exchange, params_to_json(&params));
}

bool parameters_write(struct exchange *exchange, struct error *error)
{
    const json_t *values = exchange_message(exchange, error);
    struct params params = params_default;
    exchange->exact = true;
    return values && params_from_json(&params, values, error) && params_check(&params, error) &&
           exchange_send_json(exchange, params_file_to_json(&params, 0));
}
