#include "planner/mission/formats/coordinate.h"

#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "common/units.h"

#define DIGITS "0123456789"
#define NUMBER_SIZE 64

const struct coordinate_axis coordinate_latitude = {"latitude", "NS", 90, 2};
const struct coordinate_axis coordinate_longitude = {"longitude", "EW", 180, 3};

/* What may follow degrees, minutes and seconds. A lone byte is the sign in Windows-1252. */
static const char *const marks[][9] = {
    {"\u00b0", "\u00ba", "\u02da", "\xb0", "\xba", "deg", "d"},
    {"'", "\u2032", "\u2019", "\u00b4", "\x92"},
    {"\"", "''", "\u2033", "\u201d", "\x94"},
};
static const char *const blanks[] = {" ", "\t", "\u00a0", NULL};
static const char *const minus_signs[] = {"-", "\u2212", "\u2013", NULL};

static bool take(const char **at, const char *const *words)
{
    for (; *words; words++) {
        if (strncmp(*at, *words, strlen(*words)) == 0) {
            *at += strlen(*words);
            return true;
        }
    }
    return false;
}

static void skip_blanks(const char **at)
{
    while (take(at, blanks)) {
    }
}

/* 1 or -1 for a hemisphere's letter, and otherwise 0. */
static int take_hemisphere(const char **at, const struct coordinate_axis *axis)
{
    skip_blanks(at);
    const int letter = toupper((unsigned char)**at);
    const int sign = (letter == axis->letters[0]) - (letter == axis->letters[1]);
    *at += sign != 0;
    skip_blanks(at);
    return sign;
}

/* Digits with a decimal point or comma. */
static bool take_number(const char **at, double *number, bool *fractional)
{
    const size_t whole = strspn(*at, DIGITS);
    *fractional = (*at)[whole] == '.' || (*at)[whole] == ',';
    const size_t length = *fractional ? whole + 1 + strspn(*at + whole + 1, DIGITS) : whole;
    char text[NUMBER_SIZE];
    if (length >= sizeof text) {
        return false;
    }
    text_format(text, sizeof text, "%.*s", (int)length, *at);
    text[whole] = *fractional ? '.' : '\0';
    *at += length;
    return text_to_number(text, number);
}

/* Degrees, then any minutes and seconds. Only the last may have a fraction. */
static bool take_magnitude(const char **at, double *degrees)
{
    *degrees = 0;
    for (size_t part = 0; part < COUNT_OF(marks); part++) {
        double number = 0;
        bool fractional = false;
        if (!take_number(at, &number, &fractional) || (part && number >= 60)) {
            return false;
        }
        *degrees += number / pow(60, (double)part);
        skip_blanks(at);
        take(at, marks[part]);
        *at += (**at == ':' || **at == '-') && isdigit((unsigned char)(*at)[1]);
        skip_blanks(at);
        if (fractional || !isdigit((unsigned char)**at)) {
            return true;
        }
    }
    return false;
}

static bool parse_notation(const char *at, const struct coordinate_axis *axis, double *degrees)
{
    const int leading = take_hemisphere(&at, axis);
    const bool minus = take(&at, minus_signs);
    at += !minus && *at == '+';
    const int digits = (int)strspn(at, DIGITS);
    if (!take_magnitude(&at, degrees)) {
        return false;
    }
    const int hemisphere = leading ? leading : take_hemisphere(&at, axis);
    if (hemisphere && digits == axis->degree_digits + 2 && fmod(*degrees, 100) < 60) {
        *degrees = floor(*degrees / 100) + fmod(*degrees, 100) / 60;
    } else if (digits > 3) {
        return false;
    }
    *degrees *= minus || hemisphere < 0 ? -1 : 1;
    return !*at && !(minus && hemisphere);
}

bool coordinate_parse(const char *text, const struct coordinate_axis *axis, double *degrees,
                      struct error *error)
{
    /* Programs write small numbers with an exponent. */
    const bool scientific =
        strpbrk(text, "eE") && !strpbrk(text, "xX") && text_to_number(text, degrees);
    if (!scientific && !parse_notation(text, axis, degrees)) {
        return error_input(error, "'%.40s' is not a %s; write it as -12.575 or 12 34.5 %c", text,
                           axis->name, axis->letters[1]);
    }
    return fabs(*degrees) <= axis->limit_deg ||
           error_input(error, "%s %.40s is beyond %g degrees", axis->name, text, axis->limit_deg);
}
