#include "evolution/sets/set_store.h"

#include "log/writer.h"

bool set_store_open_log(struct set_store *store, const char *path, enum log_access access,
                        struct error *error)
{
    store->log = log_open(path, access, error);
    if (!store->log || !log_sets_baseline(store->log, &store->baseline, error)) {
        set_store_close(store);
        return false;
    }
    store->current = store->baseline;
    return true;
}

static uint32_t version_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_at(object, key);
}

void set_store_follow(struct set_store *store, const json_t *status)
{
    const json_t *versions = json_object_get(status, "params");
    store->current = version_at(versions, "current");
    store->baseline = version_at(versions, "baseline");
}

bool set_store_open_boat(struct set_store *store, const struct boat_address *address,
                         struct error *error)
{
    store->client = boat_connect(address, error);
    json_t *status = store->client ? client_request(store->client, "status", NULL, error) : NULL;
    if (status) {
        set_store_follow(store, status);
        json_t *log = boat_remote(address)
                          ? client_request(store->client, BOAT_SETS_REQUEST, NULL, error)
                          : json_incref(json_object_get(status, "log"));
        store->log = log ? log_open(json_text(log, "path"), LOG_READ, error) : NULL;
        json_decref(log);
        json_decref(status);
    }
    if (!store->log) {
        set_store_close(store);
    }
    return store->log != NULL;
}

void set_store_close(struct set_store *store)
{
    client_close(store->client);
    log_close(store->log);
    store->client = NULL;
    store->log = NULL;
}

/* A request of coxd. */
static json_t *request_of(struct set_store *store, const char *request, json_t *fields,
                          struct error *error)
{
    json_object_update_new(fields, json_pack("{s:s, s:o, s:I}", "by", store->party, "author",
                                             json_plain(store->author), "base",
                                             (json_int_t)store->current));
    json_t *reply = client_request(store->client, request, fields, error);
    if (json_object_get(reply, "current")) {
        store->current = version_at(reply, "current");
    }
    return reply;
}

/* `version`, unless NULL, receives the reply's. */
static bool ask(struct set_store *store, const char *request, json_t *fields, uint32_t *version,
                struct error *error)
{
    json_t *reply = request_of(store, request, fields, error);
    if (version) {
        *version = version_at(reply, "version");
    }
    json_decref(reply);
    return reply != NULL;
}

/* Ends a write to a log file, and releases the JSON that went into it. */
static bool commit(struct set_store *store, bool written, json_t *used, struct error *error)
{
    json_decref(used);
    return written && log_commit(store->log, error);
}

bool set_store_add(struct set_store *store, const struct params *params, const char *origin,
                   json_t *evidence, bool stage, uint32_t *version, struct error *error)
{
    if (store->client) {
        return ask(store, "params.add",
                   json_pack("{s:o, s:s, s:o*, s:b}", "values", params_to_json(params), "origin",
                             origin, "evidence", evidence, "stage", stage),
                   version, error);
    }
    const struct set_source source = {store->current, origin, store->author, evidence};
    return commit(store, log_sets_add(store->log, params, &source, version, error), evidence,
                  error) &&
           (!stage || set_store_stage(store, *version, error));
}

bool set_store_stage(struct set_store *store, uint32_t version, struct error *error)
{
    if (store->client && version != store->current) {
        return ask(store, "params.stage", json_pack("{s:I}", "version", (json_int_t)version), NULL,
                   error);
    }
    store->current = version;
    return true;
}

bool set_store_mark(struct set_store *store, uint32_t version, enum set_state state,
                    const char *note, struct error *error)
{
    if (store->client) {
        return ask(store, "params.mark",
                   json_pack("{s:I, s:s, s:o*}", "version", (json_int_t)version, "state",
                             log_sets_state_names[state], "note", note ? json_plain(note) : NULL),
                   NULL, error);
    }
    return commit(store, log_sets_mark(store->log, version, state, store->author, note, error),
                  NULL, error);
}

/* In a log with no baseline there are no limits in force, so the set is taken whole. */
static json_t *approve_in_log(struct set_store *store, const struct adoption_request *request,
                              struct error *error)
{
    struct log *log = store->log;
    struct adoption adoption;
    struct params left;
    if (!adoption_plan(log, request, &adoption, error) ||
        !log_sets_read(log, store->baseline ? store->baseline : request->version, &left, error) ||
        !adoption_check(&adoption, &left, error)) {
        return NULL;
    }
    const struct params params = adoption_apply(&adoption, &left);
    uint32_t version = 0;
    if (!adoption_approve(log, &adoption, &params, store->baseline, &version, error) ||
        !log_commit(log, error)) {
        return NULL;
    }
    json_t *outcome = adoption_to_json(&adoption, &left);
    json_object_set_new(outcome, "version", json_integer(version));
    return outcome;
}

json_t *set_store_approve(struct set_store *store, struct adoption_request request,
                          struct error *error)
{
    request.current = store->current;
    request.author = store->author;
    if (!store->client) {
        return approve_in_log(store, &request, error);
    }
    return request_of(store, request.rollback ? "params.rollback" : "params.mark",
                      json_pack("{s:I, s:I, s:s, s:O*, s:o*}", "version",
                                (json_int_t)request.version, "baseline",
                                (json_int_t)store->baseline, "state",
                                log_sets_state_names[SET_APPROVED], "confirm", request.confirmed,
                                "note", request.note ? json_plain(request.note) : NULL),
                      error);
}

bool set_store_score(struct set_store *store, int64_t leg, double score, json_t *details,
                     struct error *error)
{
    if (store->client) {
        return ask(store, "score",
                   json_pack("{s:I, s:f, s:o*}", "leg", (json_int_t)leg, "score", score, "details",
                             details),
                   NULL, error);
    }
    return commit(store, log_add_score(store->log, leg, score, details, error), details, error);
}

bool set_store_refit(struct set_store *store, size_t trials, uint32_t proposed, json_t *details,
                     struct error *error)
{
    if (store->client) {
        return ask(store, "refit",
                   json_pack("{s:I, s:I, s:o*}", "trials", (json_int_t)trials, "proposed",
                             (json_int_t)proposed, "details", details),
                   NULL, error);
    }
    return commit(store, log_add_refit(store->log, trials, proposed, details, error), details,
                  error);
}

bool set_store_event(struct set_store *store, const struct event *event, struct error *error)
{
    if (store->client) {
        return ask(store, "event",
                   json_pack("{s:s, s:s, s:o}", "level", event_level_name(event->level), "topic",
                             event->topic, "text", json_plain(event->text)),
                   NULL, error);
    }
    return commit(store, log_event(store->log, event, error), NULL, error);
}
