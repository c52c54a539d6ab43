/* AIS as NMEA sentences. They carry no date, so each takes the time of the last stamp: on its own
 * line or an earlier one, or, in a file without stamps, of the last GPS fix. */
#include "evaluator/recording/sightings.h"

#include <string.h>

#include "common/text.h"
#include "drivers/nmea/nmea.h"

#define STAMP_SIZE 64

struct nmea_recording {
    struct sightings *sightings;
    enum date_order dates;
    double utc_s;
    bool stamped;
};

static void take(void *context, struct observation *observation)
{
    struct nmea_recording *recording = context;
    const struct report *report = &observation->report;
    const bool real_aid = observation->kind == OBSERVATION_AIS_AID && !observation->virtual_aid;
    if (observation->vdo || (observation->kind != OBSERVATION_REPORT && !real_aid)) {
        return;
    }
    if (report->kind == REPORT_FIX && !recording->stamped) {
        recording->utc_s = known_or(report->fix.utc_s, recording->utc_s);
    }
    sightings_add_report(recording->sightings, report, recording->utc_s);
}

/* Without the blanks, brackets and separators round it. */
static double read_stamp(const char *text, size_t length, enum date_order dates)
{
    static const char wrapping[] = " \t,;:[]()\"-";
    const size_t before = strspn(text, wrapping);
    while (length > before && strchr(wrapping, text[length - 1])) {
        length--;
    }
    char stamp[STAMP_SIZE];
    return length > before &&
                   text_format(stamp, sizeof stamp, "%.*s", (int)(length - before), text + before)
               ? time_stamp_utc_s(stamp, dates)
               : NAN;
}

/* \s:station,c:1364272372*57\ */
static double tag_block_s(const char *line, const char *sentence)
{
    for (const char *tag = line; (tag = strstr(tag, "c:")) && tag < sentence; tag++) {
        if (tag > line && strchr("\\,", tag[-1])) {
            return read_stamp(tag + 2, strcspn(tag + 2, ",*\\"), DATES_UNKNOWN);
        }
    }
    return NAN;
}

/* $PGHP,1,2013,3,18,9,19,9,499,... stands before each message in the logs of some shore networks.
 */
static double gatehouse_s(const char *sentence)
{
    static const char start[] = "$PGHP,1,";
    static const char separators[] = "-- ::"; /* in place of its commas */
    char stamp[STAMP_SIZE];
    if (strncmp(sentence, start, strlen(start)) != 0) {
        return NAN;
    }
    text_format(stamp, sizeof stamp, "%s", sentence + strlen(start));
    char *comma = strchr(stamp, ',');
    for (const char *separator = separators; comma && *separator; separator++) {
        *comma = *separator;
        comma = strchr(comma, ',');
    }
    return comma ? read_stamp(stamp, (size_t)(comma - stamp), DATES_UNKNOWN) : NAN;
}

static double line_time_s(const char *line, enum date_order dates)
{
    const char *sentence = line + strcspn(line, "!$");
    const char *checksum = strchr(sentence, '*');
    const char *last = checksum ? strrchr(checksum, ',') : NULL;
    double utc_s = known_or(tag_block_s(line, sentence), gatehouse_s(sentence));
    utc_s = known_or(utc_s, read_stamp(line, (size_t)(sentence - line), dates));
    return known_or(utc_s, last ? read_stamp(last, strlen(last), dates) : NAN);
}

bool sightings_from_nmea(struct sightings *sightings, char *text,
                         const struct recording_choice *choice, struct error *error)
{
    struct nmea_recording recording = {sightings, choice->dates, NAN, false};
    struct nmea nmea = {.observer = {take, &recording}};
    for (const char *line; (line = strsep(&text, "\n"));) {
        const double utc_s = line_time_s(line, choice->dates);
        if (!isnan(utc_s)) {
            recording.utc_s = utc_s;
            recording.stamped = true;
        }
        nmea_feed(&nmea, line, strlen(line));
        nmea_feed(&nmea, "\n", 1);
    }
    return !isnan(recording.utc_s) ||
           error_input(
               error,
               "%s: the sentences have no times; they need a time stamp with a date on each "
               "line, or RMC sentences among them. Dates such as 12/01/2016 also need "
               "`dates: day-first` or `dates: month-first`",
               choice->file);
}
