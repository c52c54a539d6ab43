#include "daemon/server/sets.h"

#include "daemon/server/baseline.h"
#include "log/adoption.h"

/* One request's work, done while it has the log to itself. */
struct change {
    struct request *request;
    struct log *log;
    bool by_evolution;
    const char *author;
    bool preview; /* nothing is stored or staged */
    uint32_t current_version;
    struct params current;

    uint32_t version;  /* for the reply */
    uint32_t approved; /* these two are 0 for none */
    uint32_t staged;
    uint32_t refuge; /* staged even if nothing can be recorded; 0 for none */
    int64_t approval_entry;
    struct params baseline; /* of the approved set */
    struct params params;   /* of the staged set */
    bool urgent;            /* a bad set must not finish its leg */
};

typedef bool change_maker(struct change *change, struct error *error);

static bool read_version(const struct request *request, const char *key, uint32_t *version,
                         struct error *error)
{
    const json_int_t value = json_integer_value(json_object_get(request->message, key));
    *version = (uint32_t)value;
    return (value > 0 && value <= UINT32_MAX) ||
           error_input(error, "%s must be the version of a parameter set", key);
}

/* Two parties that each reasoned from the same set must not undo each other's change unawares. */
static bool check_base(struct change *change, struct error *error)
{
    uint32_t base = 0;
    if (!read_version(change->request, "base", &base, error)) {
        return false;
    }
    if (base != change->current_version) {
        change->request->code = "outdated";
        return error_failed(error, "this is based on parameter set %u, but the current one is %u",
                            base, change->current_version);
    }
    return true;
}

/* The chart and the instruments took these when the daemon started. */
static bool needs_restart(const struct field *field)
{
    return field->offset == offsetof(struct params, vessel_draught_m) ||
           field->offset == offsetof(struct params, vessel_air_draught_m) ||
           field->offset == offsetof(struct params, safety_under_keel_m) ||
           field->offset == offsetof(struct params, vessel_propulsion) ||
           field->offset == offsetof(struct params, vessel_mmsi);
}

static bool check_allowed(const struct change *change, bool by_evolution, struct error *error)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (!params_differ(field, &change->params, &change->current)) {
            continue;
        }
        if (by_evolution && params_role(field) != PARAM_TUNABLE) {
            return error_failed(error, "evolution may not change %s", field->name);
        }
        if (needs_restart(field)) {
            return error_failed(error, "%s cannot change while coxd runs: edit %s and restart it",
                                field->name, change->request->service->parts.config->path);
        }
    }
    struct drive_config drive = change->request->service->parts.config->drive;
    return config_fit_for_sea(&change->params, error) &&
           drive_config_fit(&drive, &change->params, error);
}

static bool stage_stored(struct change *change, uint32_t version, bool by_evolution,
                         struct error *error)
{
    change->staged = version == change->current_version ? 0 : version;
    return log_sets_read(change->log, version, &change->params, error) &&
           check_allowed(change, by_evolution, error);
}

static bool make_addition(struct change *change, struct error *error)
{
    struct set_source source = {change->current_version,
                                change->by_evolution ? "evolution" : "operator", change->author, 0};
    json_t *values = NULL;
    int stage = true;
    change->params = change->current;
    if (!request_unpack(change->request, error, "{s:o, s?s, s?o, s?b}", "values", &values, "origin",
                        &source.origin, "evidence", &source.evidence, "stage", &stage)) {
        return false;
    }
    if (strcmp(source.origin, BASELINE_FILE_ORIGIN) == 0) {
        return error_input(error, "the origin '%s' is reserved for the vessel file", source.origin);
    }
    if (!check_base(change, error) || !params_from_json(&change->params, values, error) ||
        !check_allowed(change, change->by_evolution, error) ||
        !log_sets_add(change->log, &change->params, &source, &change->version, error)) {
        return false;
    }
    change->staged = stage ? change->version : 0;
    return true;
}

/* Tells the client which guarded values change and which do not. */
static bool plan(struct change *change, bool rollback, const struct params *onto,
                 struct adoption *adoption, struct error *error)
{
    struct request *request = change->request;
    struct adoption_request wish = {
        .current = change->current_version, .rollback = rollback, .author = change->author};
    int preview = false;
    if (!request_unpack(request, error, "{s?s, s?o, s?b}", "note", &wish.note, "confirm",
                        &wish.confirmed, "preview", &preview) ||
        !read_version(request, "version", &wish.version, error) ||
        !adoption_plan(change->log, &wish, adoption, error)) {
        return false;
    }
    json_object_update_new(request->reply, adoption_to_json(adoption, onto));
    change->preview = preview;
    change->version = wish.version;
    change->params = adoption_apply(adoption, &change->current);
    if (!preview && !adoption_check(adoption, onto, error)) {
        request->code = "unconfirmed";
        return false;
    }
    return check_allowed(change, false, error);
}

static bool make_staging(struct change *change, struct error *error)
{
    if (!check_base(change, error)) {
        return false;
    }
    if (change->by_evolution) {
        return read_version(change->request, "version", &change->version, error) &&
               stage_stored(change, change->version, true, error);
    }
    struct adoption adoption;
    if (!plan(change, false, &change->current, &adoption, error)) {
        return false;
    }
    if (change->preview) {
        return true;
    }
    const bool stored =
        adoption_store(change->log, &adoption, &change->params, &change->version, error);
    change->staged = change->version == change->current_version ? 0 : change->version;
    return stored;
}

/* A limit that is being tried, and has not been approved, goes on being tried: the boat then sails
 * another set than the new baseline. */
static bool approve(struct change *change, bool rollback, struct error *error)
{
    const struct service *service = change->request->service;
    struct adoption adoption;
    if (change->by_evolution) {
        return error_failed(error, "only a person may approve a set");
    }
    if (!plan(change, rollback, &service->baseline, &adoption, error)) {
        return false;
    }
    if (change->preview) {
        return true;
    }
    change->urgent = rollback;
    change->refuge = rollback && params_equal(&change->params, &adoption.set) ? change->version : 0;
    change->baseline = adoption_apply(&adoption, &service->baseline);
    if (!adoption_approve(change->log, &adoption, &change->baseline, service->baseline_version,
                          &change->approved, error) ||
        !log_sets_last_approval(change->log, &change->approval_entry, error)) {
        return false;
    }
    change->version = change->staged = change->approved;
    const bool stored =
        params_equal(&change->params, &change->baseline) ||
        adoption_store(change->log, &adoption, &change->params, &change->staged, error);
    change->staged = change->staged == change->current_version ? 0 : change->staged;
    return stored;
}

static bool make_rollback(struct change *change, struct error *error)
{
    struct request *request = change->request;
    const uint32_t baseline = request->service->baseline_version;
    uint32_t shown = baseline;
    if (json_object_get(request->message, "baseline") &&
        !read_version(request, "baseline", &shown, error)) {
        return false;
    }
    if (shown != baseline) {
        request->code = "outdated";
        return error_failed(error, "the baseline is now set %u, not set %u", baseline, shown);
    }
    return approve(change, true, error);
}

/* Giving up the current set leads back to the baseline. Evolution may not undo a person's change
 * that way. */
static bool make_mark(struct change *change, struct error *error)
{
    static const struct field state_field = {"state", .type = FIELD_CHOICE,
                                             .choices = log_sets_state_names};
    const struct service *service = change->request->service;
    const uint32_t baseline = service->baseline_version;
    const char *state_name = NULL;
    const char *note = NULL;
    enum set_state state = SET_PROPOSED;
    if (!request_unpack(change->request, error, "{s:s, s?s}", "state", &state_name, "note",
                        &note) ||
        !field_parse(&state_field, state_name, &state, error) ||
        !read_version(change->request, "version", &change->version, error)) {
        return false;
    }
    if (state == SET_PROPOSED || state == SET_TRIED) {
        return error_input(error, "the state is approved, rejected or reverted");
    }
    if (state == SET_APPROVED) {
        return approve(change, false, error);
    }
    if (change->version == baseline) {
        return error_failed(error, "set %u is the baseline: approve another instead", baseline);
    }
    const bool current = change->version == change->current_version;
    change->params = service->baseline;
    if (current && !check_allowed(change, change->by_evolution, error)) {
        return false;
    }
    change->staged = current ? baseline : 0;
    change->urgent = !change->by_evolution &&
                     (current || change->version == mailbox_params_version(service->parts.mailbox));
    change->refuge = change->urgent ? change->staged : 0;
    return log_sets_mark(change->log, change->version, state, change->author, note, error);
}

static void put_into_effect(const struct change *change)
{
    struct service *service = change->request->service;
    char changes[EVENT_TEXT_SIZE];
    if (change->approved) {
        baseline_describe(changes, sizeof changes, &service->baseline, &change->baseline);
        journal_add(service->parts.journal, EVENT_INFO, "parameters",
                    "%s approved set %u as the baseline%s%s", change->author, change->approved,
                    changes[0] ? ": " : "", changes);
        service->baseline = change->baseline;
        service->baseline_version = change->approved;
        store_note_approval(service->parts.store,
                            &(struct approval){change->approved, change->approval_entry,
                                               change->baseline, service->parts.config->params});
    }
    if (change->staged) {
        baseline_describe(changes, sizeof changes, &change->current, &change->params);
        journal_add(service->parts.journal, EVENT_INFO, "parameters", "%s staged set %u: %s",
                    change->author, change->staged, changes);
        service->current = change->params;
        service->current_version = change->staged;
        mailbox_stage(service->parts.mailbox, &change->params, change->staged);
    }
    if (change->urgent) {
        mailbox_activate(service->parts.mailbox);
    }
    json_object_update_new(change->request->reply,
                           json_pack("{s:I, s:I}", "version", (json_int_t)change->version,
                                     "current", (json_int_t)service->current_version));
}

/* With the log borrowed, which it gives back. */
static bool record_and_apply(struct change *change, change_maker *make, struct error *error)
{
    struct service *service = change->request->service;
    pthread_mutex_lock(&service->sets_lock);
    change->current_version = service->current_version;
    change->current = service->current;
    const bool made = make(change, error) && log_commit(change->log, error);
    const bool unrecorded = !made && change->refuge;
    if (unrecorded) {
        change->approved = 0;
        change->staged = change->refuge;
        error_prefix(error, "the boat is back on set %u, but that is not recorded", change->refuge);
    }
    if (made || unrecorded) {
        put_into_effect(change);
    }
    pthread_mutex_unlock(&service->sets_lock);
    const bool kept = log_thread_give_back(service->parts.log_thread, made, error);
    store_catch_up(service->parts.store);
    return kept;
}

static bool make_change(struct request *request, change_maker *make, struct error *error)
{
    struct change change = {.request = request};
    const char *party = NULL;
    if (!request_unpack(request, error, "{s:s, s?s}", "by", &party, "author", &change.author)) {
        return false;
    }
    change.by_evolution = strcmp(party, "evolution") == 0;
    if (!change.by_evolution && strcmp(party, "operator") != 0) {
        return error_input(error, "by is evolution or operator");
    }
    change.author = change.author ? change.author : party;
    change.log = log_thread_borrow(request->service->parts.log_thread, error);
    return change.log && record_and_apply(&change, make, error);
}

bool sets_add(struct request *request, struct error *error)
{
    return make_change(request, make_addition, error);
}

bool sets_stage(struct request *request, struct error *error)
{
    return make_change(request, make_staging, error);
}

bool sets_mark(struct request *request, struct error *error)
{
    return make_change(request, make_mark, error);
}

bool sets_rollback(struct request *request, struct error *error)
{
    return make_change(request, make_rollback, error);
}

/* The current set needs no log. */
bool sets_get(struct request *request, struct error *error)
{
    struct service *service = request->service;
    struct log_thread *log_thread = service->parts.log_thread;
    pthread_mutex_lock(&service->sets_lock);
    uint32_t version = service->current_version;
    struct params params = service->current;
    pthread_mutex_unlock(&service->sets_lock);
    if (json_object_get(request->message, "version")) {
        struct log *log = read_version(request, "version", &version, error)
                              ? log_thread_borrow(log_thread, error)
                              : NULL;
        if (!log ||
            !log_thread_give_back(log_thread, log_sets_read(log, version, &params, error), error)) {
            return false;
        }
    }
    json_object_update_new(request->reply, json_pack("{s:I, s:o}", "version", (json_int_t)version,
                                                     "values", params_to_json(&params)));
    return true;
}
