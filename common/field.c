#include "common/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/text.h"

const struct field *field_find(const struct field *table, const char *name)
{
    for (const struct field *field = table; field->name; field++) {
        if (strcasecmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

/* A right name under the wrong section, or under none, is a near miss too. */
static size_t name_distance(const char *valid, const char *given)
{
    const char *valid_leaf = strrchr(valid, '.');
    const char *given_leaf = strrchr(given, '.');
    const size_t whole = text_edit_distance(valid, given);
    const size_t leaf = 2 + 2 * text_edit_distance(valid_leaf ? valid_leaf + 1 : valid,
                                                   given_leaf ? given_leaf + 1 : given);
    const size_t unit_left_off = strncasecmp(valid, given, strlen(given)) == 0 ? 2 : whole;
    const size_t least = whole < leaf ? whole : leaf;
    return unit_left_off < least ? unit_left_off : least;
}

const struct field *field_nearest(const struct field *table, const char *name,
                                  const struct field *best)
{
    for (const struct field *field = table; field->name; field++) {
        if (!best || name_distance(field->name, name) < name_distance(best->name, name)) {
            best = field;
        }
    }
    return best;
}

bool field_resembles(const struct field *field, const char *name)
{
    return name_distance(field->name, name) <= 2 + strlen(name) / 4;
}

static bool parse_number(const struct field *field, const char *text, void *member,
                         struct error *error)
{
    double number = 0;
    if (!text_to_number(text, &number)) {
        return error_input(error, "%s: '%s' is not a number%s", field->name, text,
                           strchr(text, ',') ? "; use a decimal point and no commas" : "");
    }
    if (number < field->min || number > field->max) {
        return error_input(error, "%s: %s is out of range; use %.10g to %.10g", field->name, text,
                           field->min, field->max);
    }
    if (field->type == FIELD_NUMBER) {
        *(double *)member = number;
    } else if (number == floor(number)) {
        *(int *)member = (int)number;
    } else {
        return error_input(error, "%s: '%s' is not a whole number", field->name, text);
    }
    return true;
}

static int find_choice(const char *const *choices, const char *text)
{
    for (int index = 0; choices[index]; index++) {
        if (strcasecmp(choices[index], text) == 0) {
            return index;
        }
    }
    return -1;
}

static bool parse_boolean(const struct field *field, const char *text, bool *member,
                          struct error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const int index = find_choice(words, text);
    if (index < 0) {
        return error_input(error, "%s: '%s' is neither true nor false", field->name, text);
    }
    *member = index % 2;
    return true;
}

static bool parse_choice(const struct field *field, const char *text, void *member,
                         struct error *error)
{
    const int index = find_choice(field->choices, text);
    if (index < 0) {
        error_set(error, ERROR_INPUT, "%s: '%s' is not one of", field->name, text);
        for (const char *const *choice = field->choices; *choice; choice++) {
            text_append(error->message, sizeof error->message, " %s%s", *choice,
                        choice[1] ? "," : "");
        }
        return false;
    }
    if (field->type == FIELD_CHOICE) {
        *(int *)member = index;
    } else {
        *(const char **)member = field->choices[index];
    }
    return true;
}

bool field_parse(const struct field *field, const char *text, void *target, struct error *error)
{
    void *member = field_member(field, target);
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        return parse_number(field, text, member, error);
    case FIELD_BOOLEAN:
        return parse_boolean(field, text, member, error);
    case FIELD_CHOICE:
    case FIELD_NAME:
        return parse_choice(field, text, member, error);
    case FIELD_TEXT:
    case FIELD_PATH:
        return text_format(member, field->size, "%s", text) ||
               error_input(error, "%s: longer than %zu bytes", field->name, field->size - 1);
    case FIELD_NODE:
        break;
    }
    return error_input(error, "%s: can only be set in a file", field->name);
}

/* The short form, unless it would lose a bit. */
static void format_number(double number, char *buffer, size_t size)
{
    text_format(buffer, size, "%.15g", number);
    if (strtod(buffer, NULL) != number) {
        text_format(buffer, size, "%.17g", number);
    }
}

void field_format(const struct field *field, const void *target, char *buffer, size_t size)
{
    const void *value = field_value(field, target);
    const char *text = "";
    switch (field->type) {
    case FIELD_NUMBER:
        format_number(*(const double *)value, buffer, size);
        return;
    case FIELD_INTEGER:
        format_number(*(const int *)value, buffer, size);
        return;
    case FIELD_BOOLEAN:
        text = *(const bool *)value ? "true" : "false";
        break;
    case FIELD_CHOICE:
        text = field->choices[*(const int *)value];
        break;
    case FIELD_NAME:
        text = *(const char *const *)value;
        break;
    case FIELD_TEXT:
    case FIELD_PATH:
        text = value;
        break;
    case FIELD_NODE:
        break;
    }
    text_format(buffer, size, "%s", text);
}
