#include "common/params.h"

#include <string.h>
#include <strings.h>

#include "common/text.h"
#include "common/units.h"

#define FIRST(first, ...) first

/* Beyond these, values describe no boat. */
#define FASTEST_FROUDE 4.0
#define FASTEST_IDLE_SHARE 0.7
#define TIGHTEST_TURN_LENGTHS 0.2

const struct params params_default = {
#define NUMBER(section, name, role, initial, ...) .section##_##name = (initial),
#define INTEGER NUMBER
#define BOOLEAN NUMBER
#define NAME(section, name, role, help, ...) .section##_##name = FIRST(__VA_ARGS__, NULL),
#include "common/params.def"
#undef NUMBER
#undef NAME
};

static const enum param_role roles[] = {
#define NUMBER(section, name, role, ...) role,
#define NAME NUMBER
#include "common/params.def"
#undef NUMBER
#undef INTEGER
#undef BOOLEAN
#undef NAME
};

#define ROW(section, name, type, ...) \
    {#section "." #name, FIELD_OF(struct params, section##_##name, type), __VA_ARGS__},
#define RANGE(low, high, symbol, text) .min = (low), .max = (high), .unit = (symbol), .help = (text)

const struct field params_fields[] = {
#define NUMBER(section, name, role, initial, ...) \
    ROW(section, name, FIELD_NUMBER, RANGE(__VA_ARGS__))
#define INTEGER(section, name, role, initial, ...) \
    ROW(section, name, FIELD_INTEGER, RANGE(__VA_ARGS__))
#define BOOLEAN(section, name, role, initial, text) \
    ROW(section, name, FIELD_BOOLEAN, .unit = "", .help = (text))
#define NAME(section, name, role, text, ...)                                            \
    ROW(section, name, FIELD_NAME, .choices = (const char *const[]){__VA_ARGS__, NULL}, \
        .unit = "", .help = (text))
#include "common/params.def"
    {0},
};

const char *const params_role_names[] = {
    [PARAM_TUNABLE] = "tunable",
    [PARAM_SETTING] = "setting",
    [PARAM_MODEL] = "model",
    [PARAM_SAFETY] = "safety",
};

enum param_role params_role(const struct field *field)
{
    return roles[field - params_fields];
}

/* A parameter's name and its value. */
struct param_text {
    const char *name;
    const char *value;
};

/* In this release's words. The name is NULL for a retired parameter. */
static struct param_text renamed(struct param_text text)
{
    for (const struct param_rename *row = params_renames; row->name && text.name; row++) {
        if (strcasecmp(row->name, text.name) != 0) {
            continue;
        }
        if (!row->choice) {
            text.name = row->new_name;
        } else if (strcasecmp(row->choice, text.value) == 0) {
            text.value = row->new_choice;
        }
    }
    return text;
}

const struct field *params_find(const char *name, struct error *error)
{
    const char *present = renamed((struct param_text){name, ""}).name;
    const struct field *field = present ? field_find(params_fields, present) : NULL;
    if (!field) {
        error_set(error, ERROR_INPUT, "%s parameter '%s'; the nearest is '%s'",
                  present ? "unknown" : "retired", name,
                  field_nearest(params_fields, name, NULL)->name);
    }
    return field;
}

static bool set_value(struct params *params, struct param_text text, struct error *error)
{
    const struct field *field = params_find(text.name, error);
    return field && field_parse(field, renamed(text).value, params, error);
}

bool params_assign(struct params *params, const char *assignment, struct error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return error_input(error, "'%s' is not of the form NAME=VALUE", assignment);
    }
    char name[128];
    text_format(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    return set_value(params, (struct param_text){name, equals + 1}, error);
}

/* `why` says where the limit comes from. */
static bool is_below(const char *name, double value, double most, const char *why,
                     struct error *error)
{
    return value <= most ||
           error_input(error, "vessel.%s (%g) must not be above %.3g, %s", name, value, most, why);
}

static bool check_speeds(const struct params *params, struct error *error)
{
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const double top_mps = params->vessel_max_speed_mps;
    const double idle_mps = params->vessel_idle_speed_mps;
    const bool twin = strcmp(params->vessel_propulsion, "twin") == 0;
    if (cruise_mps > top_mps) {
        return error_input(error, "vessel.cruise_speed_mps (%g) is above vessel.max_speed_mps (%g)",
                           cruise_mps, top_mps);
    }
    return is_below("max_speed_mps", top_mps,
                    FASTEST_FROUDE * sqrt(GRAVITY_MPS2 * params->vessel_length_m),
                    "the most for a boat of this vessel.length_m; is it in knots?", error) &&
           is_below("idle_speed_mps", idle_mps, twin ? 0 : INFINITY,
                    "since a twin steers by small changes of thrust, which gearboxes cannot give",
                    error) &&
           is_below("idle_speed_mps", idle_mps, cruise_mps, "which is vessel.cruise_speed_mps",
                    error) &&
           is_below("idle_speed_mps", idle_mps, FASTEST_IDLE_SHARE * top_mps,
                    "or the throttle could do little beside vessel.max_speed_mps", error) &&
           is_below("hump_speed_mps", params->vessel_hump_speed_mps,
                    params->vessel_hump_drag > 0 ? top_mps : INFINITY,
                    "which is vessel.max_speed_mps; if the boat does not plane, set "
                    "vessel.hump_drag to 0",
                    error);
}

bool params_check(const struct params *params, struct error *error)
{
    const double length_m = params->vessel_length_m;
    const double radius_m = params->vessel_turning_radius_m;
    if (strcmp(params->vessel_propulsion, "twin") != 0 &&
        radius_m < TIGHTEST_TURN_LENGTHS * length_m) {
        return error_input(error,
                           "vessel.turning_radius_m (%g) is too small for vessel.length_m (%g), "
                           "unless vessel.propulsion is twin",
                           radius_m, length_m);
    }
    if (params->safety_clearance_m < length_m / 2) {
        return error_input(error,
                           "safety.clearance_m (%g) is measured from the boat's centre, so it must "
                           "be at least half of vessel.length_m (%g)",
                           params->safety_clearance_m, length_m);
    }
    return check_speeds(params, error);
}

bool params_differ(const struct field *field, const struct params *a, const struct params *b)
{
    const void *first = field_value(field, a);
    const void *second = field_value(field, b);
    return field->type == FIELD_NAME
               ? strcmp(*(const char *const *)first, *(const char *const *)second) != 0
               : memcmp(first, second, field->size) != 0;
}

bool params_next_change(const struct params *from, const struct params *to,
                        struct param_change *change)
{
    const struct field *field = change->field ? change->field + 1 : params_fields;
    for (; field->name; field++) {
        if (params_differ(field, from, to)) {
            change->field = field;
            field_format(field, from, change->before, sizeof change->before);
            field_format(field, to, change->after, sizeof change->after);
            return true;
        }
    }
    return false;
}

bool params_equal(const struct params *a, const struct params *b)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, a, b)) {
            return false;
        }
    }
    return true;
}

static json_t *value_to_json(const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_NUMBER:
        return json_real(*(const double *)value);
    case FIELD_INTEGER:
        return json_integer(*(const int *)value);
    case FIELD_BOOLEAN:
        return json_boolean(*(const bool *)value);
    default:
        return json_string(*(const char *const *)value);
    }
}

json_t *params_to_json(const struct params *params)
{
    json_t *object = json_object();
    for (const struct field *field = params_fields; field->name; field++) {
        json_object_set_new(object, field->name, value_to_json(field, field_value(field, params)));
    }
    return object;
}

static void note(json_t *notes, const char *name, const char *value, const char *replacement)
{
    json_t *text = replacement ? json_sprintf("%s cannot be '%s' in this release; %s is used", name,
                                              value, replacement)
                               : json_sprintf("this release has no parameter %s; its value, %s, is "
                                              "not used",
                                              name, value);
    json_object_set_new(notes, json_string_value(text), json_null());
    json_decref(text);
}

/* `notes` is NULL unless the default may replace a value. */
static bool read_value(struct params *params, struct param_text text, bool stored, json_t *notes,
                       struct error *error)
{
    const struct param_text present = renamed(text);
    const struct field *field = present.name ? field_find(params_fields, present.name) : NULL;
    if (!field && (stored || !present.name)) {
        note(notes, text.name, text.value, NULL);
        return true;
    }
    const bool set = set_value(params, text, error);
    if (notes && (!set || present.value != text.value)) {
        char replacement[32];
        field_format(field, params, replacement, sizeof replacement);
        note(notes, text.name, text.value, replacement);
    }
    return set || notes;
}

static bool read_set(struct params *params, const json_t *object, bool stored, json_t *notes,
                     struct error *error)
{
    if (!json_is_object(object)) {
        return error_input(error, "a parameter set is an object of names and values");
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, name, value) {
        char literal[64] = "";
        json_dumpb(value, literal, sizeof literal - 1, JSON_ENCODE_ANY);
        const char *text = json_is_string(value) ? json_string_value(value) : literal;
        if (!read_value(params, (struct param_text){name, text}, stored, notes, error)) {
            return false;
        }
    }
    return true;
}

bool params_from_json(struct params *params, const json_t *object, struct error *error)
{
    return read_set(params, object, false, NULL, error);
}

bool params_from_history(struct params *params, const json_t *object, json_t *notes,
                         struct error *error)
{
    *params = params_default;
    return read_set(params, object, true, notes, error);
}

bool params_from_stored(struct params *params, const json_t *object, struct error *error)
{
    return params_from_history(params, object, NULL, error);
}
