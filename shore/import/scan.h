/* Finds its way about JSON text without building a tree, which takes tens of times the text's room.
 * A value is a pointer to its first character, and NULL is one that is absent. */
#pragma once

#include "common/error.h"
#include "common/json.h"

/* The text's one value. The other functions rely on the checks that this makes of all within it. */
const char *scan_document(const char *text, struct error *error);

/* Puts the value's line in front of the message, and returns false. */
bool scan_blame(const char *text, const char *value, struct error *error);

static inline bool scan_is_array(const char *value)
{
    return value && *value == '[';
}

static inline bool scan_is_null(const char *value)
{
    return value && *value == 'n';
}

/* An array's items in turn. An object's are its keys and values by turns. */
const char *scan_first(const char *container);
const char *scan_next(const char *item);

/* Whether it is this string, in any letter case. */
bool scan_is_word(const char *value, const char *word);

/* NaN for anything but a number. */
double scan_number(const char *value);

/* The tree of a value that is there, for the caller to release. */
json_t *scan_load(const char *value, struct error *error);
