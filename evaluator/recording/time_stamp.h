/* Times as AIS archives, loggers and spreadsheets write them. */
#pragma once

enum date_order {
    DATES_UNKNOWN, /* 12/01/2016 is not read */
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST,
};

/* Seconds since 1970, or NaN. The whole text is a date with a time of day to the second, which is
 * UTC unless it has an offset; or it is a count of seconds or milliseconds since 1970. */
double time_stamp_utc_s(const char *text, enum date_order order);
