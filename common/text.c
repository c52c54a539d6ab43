#include "common/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_MAX_COMPARED 96

PRINTF_LIKE(3, 0)
static bool format_into(char *buffer, size_t size, const char *format, va_list arguments)
{
    const int length = vsnprintf(buffer, size, format, arguments);
    return length >= 0 && (size_t)length < size;
}

bool text_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool fitted = format_into(buffer, size, format, arguments);
    va_end(arguments);
    return fitted;
}

bool text_append(char *buffer, size_t size, const char *format, ...)
{
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    const bool fitted = format_into(buffer + used, size - used, format, arguments);
    va_end(arguments);
    return fitted;
}

bool text_to_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

size_t text_edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, NAME_MAX_COMPARED);
    const size_t columns = strnlen(b, NAME_MAX_COMPARED);
    size_t cost[NAME_MAX_COMPARED + 1] = {0};
    for (size_t column = 0; column <= columns; column++) {
        cost[column] = column;
    }
    for (size_t row = 0; row < rows; row++) {
        size_t diagonal = cost[0]++;
        for (size_t column = 0; column < columns; column++) {
            const bool differ = tolower((unsigned char)a[row]) != tolower((unsigned char)b[column]);
            const size_t substitute = diagonal + differ;
            diagonal = cost[column + 1];
            const size_t skip = 1 + (cost[column] < diagonal ? cost[column] : diagonal);
            cost[column + 1] = substitute < skip ? substitute : skip;
        }
    }
    return cost[columns];
}

size_t text_put_decimal(char out[TEXT_DECIMAL_SIZE], double value, int decimals)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    static const double most_digits = 1e18;
    static const char null[] = {'n', 'u', 'l', 'l'};
    const double scaled = fabs(value) * powers[decimals] + 0.5;
    if (!(scaled < most_digits)) {
        memcpy(out, null, sizeof null);
        return sizeof null;
    }
    uint64_t digits = (uint64_t)scaled;
    const bool negative = value < 0 && digits > 0;
    for (; decimals > 1 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char reversed[TEXT_DECIMAL_SIZE];
    size_t count = 0;
    for (int place = 0; digits > 0 || place <= decimals; place++) {
        if (place == decimals && decimals > 0) {
            reversed[count++] = '.';
        }
        reversed[count++] = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (negative) {
        reversed[count++] = '-';
    }
    for (size_t index = 0; index < count; index++) {
        out[index] = reversed[count - 1 - index];
    }
    return count;
}
