/* Bounded strings, strict numbers and spelling suggestions. */
#pragma once

#include <stddef.h>

#include "common/error.h"

/* Both cut the text to fit, and return whether all of it did. */
PRINTF_LIKE(3, 4) bool text_format(char *buffer, size_t size, const char *format, ...);
PRINTF_LIKE(3, 4) bool text_append(char *buffer, size_t size, const char *format, ...);

/* True if the whole text is one finite number. */
bool text_to_number(const char *text, double *number);

#define TEXT_DECIMAL_SIZE 24

/* Writes a JSON number with up to `decimals` places, at most 9, and returns its length. It is
 * several times faster than printf, and adds no NUL. What is too large to be a measurement, or NaN,
 * is null. */
size_t text_put_decimal(char out[TEXT_DECIMAL_SIZE], double value, int decimals);

/* Insertions, deletions and substitutions between two names, ignoring case. */
size_t text_edit_distance(const char *a, const char *b);
