#include "evolution/sets/set_store.h"

#include "log/writer.h"

bool registry_open_log(struct registry *registry, const char *path, enum log_access access,
                       struct error *error)
{
    registry->log = log_open(path, access, error);
    if (!registry->log || !ledger_baseline(registry->log, &registry->baseline, error)) {
        registry_close(registry);
        return false;
    }
    registry->current = registry->baseline;
    return true;
}

static uint32_t version_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_at(object, key);
}

void registry_follow(struct registry *registry, const json_t *status)
{
    const json_t *versions = json_object_get(status, "params");
    registry->current = version_at(versions, "current");
    registry->baseline = version_at(versions, "baseline");
}

bool registry_open_boat(struct registry *registry, const struct boat_address *address,
                        struct error *error)
{
    registry->client = boat_connect(address, error);
    json_t *status =
        registry->client ? client_request(registry->client, "status", NULL, error) : NULL;
    if (status) {
        registry_follow(registry, status);
        json_t *log = boat_remote(address)
                          ? client_request(registry->client, BOAT_LEDGER_REQUEST, NULL, error)
                          : json_incref(json_object_get(status, "log"));
        registry->log = log ? log_open(json_text(log, "path"), LOG_READ, error) : NULL;
        json_decref(log);
        json_decref(status);
    }
    if (!registry->log) {
        registry_close(registry);
    }
    return registry->log != NULL;
}

void registry_close(struct registry *registry)
{
    client_close(registry->client);
    log_close(registry->log);
    registry->client = NULL;
    registry->log = NULL;
}

/* A request of coxd. */
static json_t *request_of(struct registry *registry, const char *request, json_t *fields,
                          struct error *error)
{
    json_object_update_new(fields, json_pack("{s:s, s:o, s:I}", "by", registry->party, "author",
                                             json_plain(registry->author), "base",
                                             (json_int_t)registry->current));
    json_t *reply = client_request(registry->client, request, fields, error);
    if (json_object_get(reply, "current")) {
        registry->current = version_at(reply, "current");
    }
    return reply;
}

/* `version`, unless NULL, receives the reply's. */
static bool ask(struct registry *registry, const char *request, json_t *fields, uint32_t *version,
                struct error *error)
{
    json_t *reply = request_of(registry, request, fields, error);
    if (version) {
        *version = version_at(reply, "version");
    }
    json_decref(reply);
    return reply != NULL;
}

/* Ends a write to a log file, and releases the JSON that went into it. */
static bool commit(struct registry *registry, bool written, json_t *used, struct error *error)
{
    json_decref(used);
    return written && log_commit(registry->log, error);
}

bool registry_add(struct registry *registry, const struct params *params, const char *origin,
                  json_t *evidence, bool stage, uint32_t *version, struct error *error)
{
    if (registry->client) {
        return ask(registry, "params.add",
                   json_pack("{s:o, s:s, s:o*, s:b}", "values", params_to_json(params), "origin",
                             origin, "evidence", evidence, "stage", stage),
                   version, error);
    }
    const struct set_source source = {registry->current, origin, registry->author, evidence};
    return commit(registry, ledger_add(registry->log, params, &source, version, error), evidence,
                  error) &&
           (!stage || registry_stage(registry, *version, error));
}

bool registry_stage(struct registry *registry, uint32_t version, struct error *error)
{
    if (registry->client && version != registry->current) {
        return ask(registry, "params.stage", json_pack("{s:I}", "version", (json_int_t)version),
                   NULL, error);
    }
    registry->current = version;
    return true;
}

bool registry_mark(struct registry *registry, uint32_t version, enum set_state state,
                   const char *note, struct error *error)
{
    if (registry->client) {
        return ask(registry, "params.mark",
                   json_pack("{s:I, s:s, s:o*}", "version", (json_int_t)version, "state",
                             ledger_state_names[state], "note", note ? json_plain(note) : NULL),
                   NULL, error);
    }
    return commit(registry,
                  ledger_mark(registry->log, version, state, registry->author, note, error), NULL,
                  error);
}

/* In a log with no baseline there are no limits in force, so the set is taken whole. */
static json_t *approve_in_log(struct registry *registry, const struct adoption_request *request,
                              struct error *error)
{
    struct log *log = registry->log;
    struct adoption adoption;
    struct params left;
    if (!adoption_plan(log, request, &adoption, error) ||
        !ledger_read(log, registry->baseline ? registry->baseline : request->version, &left,
                     error) ||
        !adoption_check(&adoption, &left, error)) {
        return NULL;
    }
    const struct params params = adoption_apply(&adoption, &left);
    uint32_t version = 0;
    if (!adoption_approve(log, &adoption, &params, registry->baseline, &version, error) ||
        !log_commit(log, error)) {
        return NULL;
    }
    json_t *outcome = adoption_to_json(&adoption, &left);
    json_object_set_new(outcome, "version", json_integer(version));
    return outcome;
}

json_t *registry_approve(struct registry *registry, struct adoption_request request,
                         struct error *error)
{
    request.current = registry->current;
    request.author = registry->author;
    if (!registry->client) {
        return approve_in_log(registry, &request, error);
    }
    return request_of(registry, request.rollback ? "params.rollback" : "params.mark",
                      json_pack("{s:I, s:I, s:s, s:O*, s:o*}", "version",
                                (json_int_t)request.version, "baseline",
                                (json_int_t)registry->baseline, "state",
                                ledger_state_names[SET_APPROVED], "confirm", request.confirmed,
                                "note", request.note ? json_plain(request.note) : NULL),
                      error);
}

bool registry_score(struct registry *registry, int64_t leg, double score, json_t *details,
                    struct error *error)
{
    if (registry->client) {
        return ask(registry, "score",
                   json_pack("{s:I, s:f, s:o*}", "leg", (json_int_t)leg, "score", score, "details",
                             details),
                   NULL, error);
    }
    return commit(registry, ledger_add_score(registry->log, leg, score, details, error), details,
                  error);
}

bool registry_refit(struct registry *registry, size_t trials, uint32_t proposed, json_t *details,
                    struct error *error)
{
    if (registry->client) {
        return ask(registry, "refit",
                   json_pack("{s:I, s:I, s:o*}", "trials", (json_int_t)trials, "proposed",
                             (json_int_t)proposed, "details", details),
                   NULL, error);
    }
    return commit(registry, ledger_add_refit(registry->log, trials, proposed, details, error),
                  details, error);
}

bool registry_event(struct registry *registry, const struct event *event, struct error *error)
{
    if (registry->client) {
        return ask(registry, "event",
                   json_pack("{s:s, s:s, s:o}", "level", event_level_name(event->level), "topic",
                             event->topic, "text", json_plain(event->text)),
                   NULL, error);
    }
    return commit(registry, log_event(registry->log, event, error), NULL, error);
}
