/* The parameters of the decision core: "planner.step_m" is the member planner_step_m.
 * params.def declares them; parsing, validation and the reference page derive from it. */
#pragma once

#include <jansson.h>

#include "common/field.h"

enum param_role {
    PARAM_TUNABLE, /* evolution may change it */
    PARAM_SETTING, /* the operator's choice */
    PARAM_MODEL,   /* describes the hull */
    PARAM_SAFETY,  /* a limit that only a person may change */
};

/* By role. */
extern const char *const params_role_names[];

struct params {
#define NUMBER(section, name, ...) double section##_##name;
#define INTEGER(section, name, ...) int section##_##name;
#define BOOLEAN(section, name, ...) bool section##_##name;
#define NAME(section, name, ...) const char *section##_##name;
#include "common/params.def"
#undef NUMBER
#undef INTEGER
#undef BOOLEAN
#undef NAME
};

extern const struct params params_default;
extern const struct field params_fields[];

/* The role of an entry of params_fields. */
enum param_role params_role(const struct field *field);

/* The parameter that has or had that name; or NULL, and an error that suggests the nearest. */
const struct field *params_find(const char *name, struct error *error);

/* Applies "NAME=VALUE". */
bool params_assign(struct params *params, const char *assignment, struct error *error);

/* The rules that tie one parameter to another. Call it after the last change. */
bool params_check(const struct params *params, struct error *error);

/* The distance to keep from a vessel of this length, centre to centre. */
static inline double params_passing_m(const struct params *params, double length_m)
{
    const double free_length_m = 20;
    return params->safety_passing_distance_m +
           (length_m > free_length_m ? length_m - free_length_m : 0) / 2;
}

bool params_differ(const struct field *field, const struct params *a, const struct params *b);

/* A parameter that differs between two sets, with both values as text. */
struct param_change {
    const struct field *field;
    char before[32];
    char after[32];
};

/* Moves on to the next, starting from a zeroed change. False when there are no more. */
bool params_next_change(const struct params *from, const struct params *to,
                        struct param_change *change);

bool params_equal(const struct params *a, const struct params *b);

/* A set is stored as one flat JSON object of names and values. Reading changes only the parameters
 * that the object names, so a set stored before a parameter existed still opens. */
json_t *params_to_json(const struct params *params);
bool params_from_json(struct params *params, const json_t *object, struct error *error);

/* Reads a set that any release stored. Parameters that have come since take their defaults, and
 * those that this release does not know are left out. */
bool params_from_stored(struct params *params, const json_t *object, struct error *error);

/* The same for a set that no boat will sail: a value that this release refuses gives way to the
 * default. Each way in which the result is not what was stored becomes a key of `notes`. */
bool params_from_history(struct params *params, const json_t *object, json_t *notes,
                         struct error *error);

/* A row of the table in params_renames.c, which ends with {0}. */
struct param_rename {
    const char *name;
    const char *new_name;
    const char *choice;
    const char *new_choice;
};

extern const struct param_rename params_renames[];
