/* Small additions to Jansson. */
#pragma once

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/memory.h"
#include "common/quote.h"

/* JSON has no NaN or infinity: an unknown number is null. */
static inline json_t *json_measure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* The inverse: NaN for anything but a number. */
static inline double json_measure_value(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* A string of any text: json_string would refuse bytes that are not UTF-8. */
static inline json_t *json_plain(const char *text)
{
    char *plain = memory_require(strdup(text));
    quote_plain(plain, strlen(text) + 1, text);
    json_t *string = json_string(plain);
    free(plain);
    return string;
}

/* Prints the value and releases it. Twelve digits hold a longitude to a tenth of a millimetre. */
static inline void json_print_line(FILE *stream, json_t *value)
{
    json_dumpf(memory_require(value), stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fputc('\n', stream);
    json_decref(value);
}

/* An object's string, or "" if it has none under that key. */
static inline const char *json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* An object's number, or NaN if it has none under that key. */
static inline double json_measure_at(const json_t *object, const char *key)
{
    return json_measure_value(json_object_get(object, key));
}

/* A GeoJSON property in any letter case, since Shapefile tools write names in capitals. NULL if it
 * is absent or null. */
static inline const json_t *json_property(const json_t *properties, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)properties, key, value) {
        if (strcasecmp(key, name) == 0 && !json_is_null(value)) {
            return value;
        }
    }
    return NULL;
}

/* An object's integer, or 0 if it has none under that key. */
static inline json_int_t json_integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
