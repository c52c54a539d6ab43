/* Describes the members of a struct, so that one table drives a YAML file, the command line and
 * their error messages. A table ends with {0}. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "common/error.h"

enum field_type {
    FIELD_NUMBER,  /* double, from min to max */
    FIELD_INTEGER, /* int, from min to max */
    FIELD_BOOLEAN, /* bool */
    FIELD_CHOICE,  /* int or enum: an index into choices */
    FIELD_NAME,    /* const char *: one of choices */
    FIELD_TEXT,    /* char[size] */
    FIELD_PATH,    /* char[PATH_MAX]; in a file, relative to that file */
    FIELD_NODE,    /* const yaml_node_t *: a part of a document that its owner reads */
};

struct field {
    const char *name; /* in a document, "a.b" is key b of the mapping a */
    size_t offset;
    size_t size;
    enum field_type type;
    bool required;
    double min;
    double max;
    const char *const *choices; /* ends with NULL */
    const char *unit;           /* for an option, the word for its value in the help */
    const char *help;
};

/* {"speed_mps", FIELD_OF(struct leg, speed_mps, FIELD_NUMBER), .min = 0, .max = 30} */
/* NOLINTBEGIN(bugprone-sizeof-expression): a member may be a pointer, and then its size is meant */
#define FIELD_OF(owner, member, kind) \
    .offset = offsetof(owner, member), .size = sizeof(((owner *)0)->member), .type = (kind)
/* NOLINTEND(bugprone-sizeof-expression) */

/* Names and choices match in any letter case. NULL if there is no such field. */
const struct field *field_find(const struct field *table, const char *name);

/* The field whose name is most like this one, among the table's and `best`, which may be NULL. */
const struct field *field_nearest(const struct field *table, const char *name,
                                  const struct field *best);

/* Whether the name could be a slip for the field's. */
bool field_resembles(const struct field *field, const char *name);

/* Checks the text and stores its value in the field's member of `target`. */
bool field_parse(const struct field *field, const char *text, void *target, struct error *error);

/* The member's value as text that field_parse reads back exactly. */
void field_format(const struct field *field, const void *target, char *buffer, size_t size);

static inline void *field_member(const struct field *field, void *target)
{
    return (char *)target + field->offset;
}

static inline const void *field_value(const struct field *field, const void *target)
{
    return (const char *)target + field->offset;
}
