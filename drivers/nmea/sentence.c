#include "drivers/nmea/sentence.h"

#include <ctype.h>
#include <string.h>

#define MAX_DIGITS 18 /* that fit in 64 bits */
#define LATITUDE_DIGITS 4
#define LONGITUDE_DIGITS 5

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

char sentence_letter(struct sentence *sentence, size_t index, const char *allowed)
{
    const char *text = sentence_text(sentence, index);
    const char letter = (char)toupper((unsigned char)text[0]);
    if (letter && (text[1] || !strchr(allowed, letter))) {
        sentence->malformed = true;
        return '\0';
    }
    return letter;
}

/* Plain decimals only. strtod would take "nan", "0x1F" and a damaged "12E4" too, and is most of the
 * cost of a sentence. */
static double read_decimal(struct sentence *sentence, size_t index)
{
    const char *text = sentence_text(sentence, index);
    if (!text[0]) {
        return NAN;
    }
    bool negative = text[0] == '-';
    text += negative || text[0] == '+';
    int64_t whole = 0;
    int digits = 0;
    double divisor = 1;
    for (; is_digit(*text) && digits < MAX_DIGITS; text++, digits++) {
        whole = whole * 10 + (*text - '0');
    }
    if (*text == '.') {
        /* Navico's plotters write -2.5 as "-2.-5", and -0.7 as "0.-7". */
        if (sentence->checked && text[1] == '-' && is_digit(text[2]) && (negative || whole == 0)) {
            negative = true;
            text++;
        }
        for (text++; is_digit(*text); text++) {
            if (digits++ < MAX_DIGITS) {
                whole = whole * 10 + (*text - '0');
                divisor *= 10;
            }
        }
    }
    if (*text || digits == 0) {
        sentence->malformed = true;
        return NAN;
    }
    return (double)(negative ? -whole : whole) / divisor;
}

double sentence_number(struct sentence *sentence, size_t index, double low, double high)
{
    const double number = read_decimal(sentence, index);
    return number >= low && number <= high ? number : NAN;
}

double sentence_bearing_rad(struct sentence *sentence, size_t index)
{
    return sentence_number(sentence, index, 0, 360) * DEGREE_RAD;
}

/* +1 for the first of the two letters, -1 for the second, and NaN for neither. */
static double read_side(struct sentence *sentence, size_t index, const char *letters)
{
    const char letter = sentence_letter(sentence, index, letters);
    return !letter ? NAN : letter == letters[0] ? 1 : -1;
}

double sentence_easterly_rad(struct sentence *sentence, size_t index)
{
    /* Some put a sign on the number as well as sending the letter. */
    return fabs(sentence_number(sentence, index, -180, 180)) * DEGREE_RAD *
           read_side(sentence, index + 1, "EW");
}

static double read_coordinate(struct sentence *sentence, size_t index, const char *sides,
                              size_t digits, double limit_deg)
{
    const double number = read_decimal(sentence, index);
    if (isnan(number)) {
        return NAN;
    }
    const double degrees = floor(number / 100);
    const double minutes = number - 100 * degrees;
    const double angle_deg = degrees + minutes / 60;
    /* With no checksum, the width is all that shows a lost digit. */
    const bool whole = sentence->checked || strcspn(sentence_text(sentence, index), ".") == digits;
    sentence->malformed |= !whole || number < 0 || minutes > 60 || angle_deg > limit_deg;
    return angle_deg * read_side(sentence, index + 1, sides);
}

struct geo_point sentence_position(struct sentence *sentence, size_t index)
{
    return (struct geo_point){read_coordinate(sentence, index, "NS", LATITUDE_DIGITS, 90),
                              read_coordinate(sentence, index + 2, "EW", LONGITUDE_DIGITS, 180)};
}

double sentence_time_s(struct sentence *sentence, size_t index)
{
    const double number = sentence_number(sentence, index, 0, 235961);
    const double hours = floor(number / 10000);
    const double minutes = floor(number / 100) - 100 * hours;
    const double seconds = number - 10000 * hours - 100 * minutes;
    return minutes < 60 && seconds < 61 ? 3600 * hours + 60 * minutes + seconds : NAN;
}
