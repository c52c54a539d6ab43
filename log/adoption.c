#include "log/adoption.h"

#include "common/json.h"
#include "common/text.h"
#include "log/database.h"

/* The MMSI is the boat's identity, which an old set must not take back either. */
bool adoption_guards(const struct field *field)
{
    return params_role(field) == PARAM_SAFETY || params_role(field) == PARAM_MODEL ||
           field->offset == offsetof(struct params, vessel_mmsi);
}

static bool differ_where(bool guarded, const struct params *a, const struct params *b)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (adoption_guards(field) == guarded && params_differ(field, a, b)) {
            return true;
        }
    }
    return false;
}

/* The set that a person made this one from, and the baseline of that time. Both are 0 if a program
 * made it, or if it has been approved before. */
static bool find_sources(struct log *log, uint32_t version, int64_t *parent, int64_t *baseline,
                         struct error *error)
{
    return database_integer(
               log,
               "SELECT parent FROM parameter_sets WHERE version = ?1 AND origin NOT IN "
               "('vessel', 'merge', 'evolution', 'simulation') AND version NOT IN "
               "(SELECT version FROM parameter_history WHERE state = 'approved')",
               CELLS(cell_integer(version)), parent, error) &&
           database_integer(log,
                            "SELECT coalesce((SELECT version FROM parameter_history WHERE state = "
                            "'approved' AND id < (SELECT min(id) FROM parameter_history WHERE "
                            "version = ?1) ORDER BY id DESC), ?2) WHERE ?2",
                            CELLS(cell_integer(version), cell_integer(*parent)), baseline, error);
}

/* A change of guarded values by itself brings along those that the person had changed just before
 * it. It brings its tuning only if that is what the boat is sailing. */
static bool plan_change_by_itself(struct log *log, struct adoption *adoption, struct error *error)
{
    const struct adoption_request *request = &adoption->request;
    int64_t versions[2] = {0};
    if (!find_sources(log, request->version, &versions[0], &versions[1], error)) {
        return false;
    }
    if (!versions[0]) {
        return true;
    }
    struct params parent;
    struct params baseline;
    if (!log_sets_read(log, (uint32_t)versions[0], &parent, error) ||
        !log_sets_read(log, (uint32_t)versions[1], &baseline, error)) {
        return false;
    }
    const struct params *set = &adoption->set;
    if (differ_where(false, &parent, set) || !differ_where(true, &parent, set)) {
        return true;
    }
    for (const struct field *field = params_fields; field->name; field++) {
        adoption->takes[field->offset] =
            adoption_guards(field)
                ? params_differ(field, &parent, set) || params_differ(field, &baseline, set)
                : request->version == request->current;
    }
    return true;
}

static bool plan_confirmed(struct adoption *adoption, struct error *error)
{
    const json_t *names = adoption->request.confirmed;
    if (names && !json_is_array(names)) {
        return error_input(error, "confirm is a list of parameters' names");
    }
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        const struct field *field = params_find(name ? name : "", error);
        if (!field) {
            return false;
        }
        adoption->takes[field->offset] = true;
    }
    return true;
}

bool adoption_plan(struct log *log, const struct adoption_request *request,
                   struct adoption *adoption, struct error *error)
{
    adoption->request = *request;
    for (const struct field *field = params_fields; field->name; field++) {
        adoption->takes[field->offset] = !adoption_guards(field);
    }
    return log_sets_read(log, request->version, &adoption->set, error) &&
           (request->rollback || plan_change_by_itself(log, adoption, error)) &&
           plan_confirmed(adoption, error);
}

struct params adoption_apply(const struct adoption *adoption, const struct params *onto)
{
    struct params params = *onto;
    for (const struct field *field = params_fields; field->name; field++) {
        if (adoption->takes[field->offset]) {
            memcpy(field_member(field, &params), field_value(field, &adoption->set), field->size);
        }
    }
    return params;
}

json_t *adoption_to_json(const struct adoption *adoption, const struct params *onto)
{
    json_t *changed = json_array();
    json_t *kept = json_array();
    for (struct param_change change = {0}; params_next_change(onto, &adoption->set, &change);) {
        if (adoption_guards(change.field)) {
            json_array_append_new(adoption->takes[change.field->offset] ? changed : kept,
                                  json_pack("{s:s, s:s, s:s}", "name", change.field->name, "from",
                                            change.before, "to", change.after));
        }
    }
    return json_pack("{s:o, s:o}", "changed", changed, "kept", kept);
}

bool adoption_check(const struct adoption *adoption, const struct params *onto, struct error *error)
{
    const struct params params = adoption_apply(adoption, onto);
    if (!params_equal(&params, onto) || !differ_where(true, onto, &adoption->set)) {
        return true;
    }
    error_set(error, ERROR_FAILED, "set %u would change only safety limits or the vessel model",
              adoption->request.version);
    for (struct param_change change = {0}; params_next_change(onto, &adoption->set, &change);) {
        if (adoption_guards(change.field)) {
            text_append(error->message, sizeof error->message, ", %s %s -> %s", change.field->name,
                        change.before, change.after);
        }
    }
    text_append(error->message, sizeof error->message, "; name those you want with --confirm");
    return false;
}

bool adoption_store(struct log *log, const struct adoption *adoption, const struct params *params,
                    uint32_t *version, struct error *error)
{
    const struct adoption_request *request = &adoption->request;
    const struct set_source source = {request->version, ADOPTION_ORIGIN, request->author, NULL};
    *version = request->version;
    return params_equal(params, &adoption->set) ||
           log_sets_add(log, params, &source, version, error);
}

bool adoption_approve(struct log *log, const struct adoption *adoption, const struct params *params,
                      uint32_t left, uint32_t *version, struct error *error)
{
    const struct adoption_request *request = &adoption->request;
    return params_check(params, error) && adoption_store(log, adoption, params, version, error) &&
           log_sets_mark(log, *version, SET_APPROVED, request->author, request->note, error) &&
           (!request->rollback || !left || left == *version ||
            log_sets_mark(log, left, SET_REJECTED, request->author, "rolled back", error));
}
