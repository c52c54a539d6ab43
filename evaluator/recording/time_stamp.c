#include "evaluator/recording/time_stamp.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/text.h"
#include "common/units.h"

/* 1973 and 2286. A smaller number is something else, such as a spreadsheet's count of days. */
#define EARLIEST_S 1e8
#define LATEST_S 1e10

static const struct {
    const char *format;
    enum date_order order; /* that it needs */
} dates[] = {
    {"%Y-%m-%d", DATES_UNKNOWN},     {"%Y/%m/%d", DATES_UNKNOWN},   {"%d.%m.%Y", DATES_UNKNOWN},
    {"%d-%b-%Y", DATES_UNKNOWN},     {"%d %b %Y", DATES_UNKNOWN},   {"%b %d, %Y", DATES_UNKNOWN},
    {"%d/%m/%Y", DATES_DAY_FIRST},   {"%d-%m-%Y", DATES_DAY_FIRST}, {"%m/%d/%Y", DATES_MONTH_FIRST},
    {"%m-%d-%Y", DATES_MONTH_FIRST},
};

static double if_plausible(double utc_s)
{
    return utc_s >= EARLIEST_S && utc_s < LATEST_S ? utc_s : NAN;
}

static const char *read_date(const char *text, enum date_order order, struct tm *parts)
{
    for (size_t index = 0; index < COUNT_OF(dates); index++) {
        *parts = (struct tm){0};
        const char *rest = strptime(text, dates[index].format, parts);
        if (rest && parts->tm_year >= 70 &&
            (dates[index].order == DATES_UNKNOWN || dates[index].order == order)) {
            return rest;
        }
    }
    return NULL;
}

static const char *read_fraction(const char *text, double *fraction_s)
{
    if (*text == '.' || *text == ',') {
        double digit_s = 1;
        for (text++; isdigit((unsigned char)*text); text++) {
            digit_s /= 10;
            *fraction_s += digit_s * (*text - '0');
        }
    }
    return text + strspn(text, " ");
}

double time_stamp_utc_s(const char *text, enum date_order order)
{
    double number = 0;
    if (text_to_number(text, &number)) {
        return if_plausible(number < LATEST_S ? number : number / 1000);
    }
    struct tm parts;
    const char *rest = read_date(text, order, &parts);
    if (!rest || !(rest = strptime(rest + strspn(rest, "T, "), "%H:%M:%S", &parts))) {
        return NAN;
    }
    double fraction_s = 0;
    rest = read_fraction(rest, &fraction_s);
    if (strcasecmp(rest, "AM") == 0 || strcasecmp(rest, "PM") == 0) {
        parts.tm_hour = parts.tm_hour % 12 + (toupper((unsigned char)*rest) == 'P' ? 12 : 0);
    } else if (*rest && strcasecmp(rest, "UTC") != 0 &&
               (!(rest = strptime(rest, "%z", &parts)) || *rest)) {
        return NAN;
    }
    const struct tm given = parts;
    const time_t whole_s = timegm(&parts);
    return parts.tm_mday == given.tm_mday /* or else the month has no such day */
               ? if_plausible((double)(whole_s - given.tm_gmtoff) + fraction_s)
               : NAN;
}
