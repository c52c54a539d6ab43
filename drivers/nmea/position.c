/* Position, its accuracy, motion and the date: RMC, GGA, GNS, GLL, GST, VTG, ZDA and DTM. */
#include "drivers/nmea/formats.h"

#include <string.h>
#include <time.h>

#define DAY_S 86400.0
#define LARGEST_ERROR_M 999.0
#define FIRST_GPS_YEAR 1980
#define SAME_DATUM_MINUTES 0.002 /* under 4 m */

/* The others are estimated, manual, simulated and none. */
#define MEASURED_MODES "ADFPR"
#define MODES MEASURED_MODES "EMSNV"

static void set_date(struct nmea *nmea, double year, double month, double day, double time_s)
{
    if (nmea->framer.sentence.malformed || isnan(time_s) || isnan(year) ||
        !(month >= 1 && month <= 12 && day >= 1 && day <= 31)) {
        return;
    }
    const int yyyymmdd = (int)(year * 10000 + month * 100 + day);
    if (yyyymmdd != nmea->date.yyyymmdd) {
        struct tm date = {
            .tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
        nmea->date.yyyymmdd = yyyymmdd;
        nmea->date.midnight_utc_s = (double)timegm(&date);
    }
    nmea->date.time_s = time_s;
}

/* Midnight may have passed since the date was last given. */
static double utc_s(const struct nmea *nmea, double time_s)
{
    const double days = round((nmea->date.time_s - time_s) / DAY_S);
    return nmea->date.yyyymmdd ? nmea->date.midnight_utc_s + days * DAY_S + time_s : NAN;
}

/* What a sentence says of its own fix. Before NMEA 2.3, RMC and GLL call dead reckoning valid. */
enum claim {
    CLAIM_NONE,
    CLAIM_VALID,
    CLAIM_MEASURED,
};

static enum claim read_claim(struct sentence *sentence, size_t status_index, size_t mode_index)
{
    const char status = sentence_letter(sentence, status_index, "ADV");
    const char mode = sentence_letter(sentence, mode_index, MODES);
    if (!status || status == 'V' || (mode && !strchr(MEASURED_MODES, mode))) {
        return CLAIM_NONE;
    }
    return mode ? CLAIM_MEASURED : CLAIM_VALID;
}

static struct observation read_fix(struct sentence *sentence, size_t position_index)
{
    struct observation observation = observation_of(REPORT_FIX);
    observation.report.fix =
        (struct fix_report){sentence_position(sentence, position_index), NAN, NAN, NAN, NAN, NAN};
    return observation;
}

/* A port may carry several receivers, and only the talker tells them apart. */
#define RECEIVER(sentence) ((const char[]){(sentence)->text[0], (sentence)->text[1], '\0'})

static void note_solution(struct nmea *nmea, double time_s, bool fixed, bool floating)
{
    const struct sentence *sentence = &nmea->framer.sentence;
    if (!sentence->malformed) {
        accuracy_note_solution(&nmea->accuracies, RECEIVER(sentence), time_s,
                               fixed      ? SOLUTION_RTK_FIXED
                               : floating ? SOLUTION_RTK_FLOAT
                                          : SOLUTION_PLAIN);
    }
}

static enum nmea_outcome emit_fix(struct nmea *nmea, struct observation *observation,
                                  enum claim claim, double time_s)
{
    const char *talker = nmea->framer.sentence.text;
    if (memcmp(nmea->other_datum_talker, talker, sizeof nmea->other_datum_talker) == 0) {
        nmea->fix_denied = true;
        return NMEA_OTHER_DATUM;
    }
    if (claim == CLAIM_NONE) {
        memcpy(nmea->denial.talker, talker, sizeof nmea->denial.talker);
        nmea->denial.time_s = time_s;
    }
    nmea->fix_denied = claim == CLAIM_NONE ||
                       (claim == CLAIM_VALID && time_s == nmea->denial.time_s &&
                        memcmp(nmea->denial.talker, talker, sizeof nmea->denial.talker) == 0);
    if (nmea->fix_denied) {
        return NMEA_INVALID;
    }
    struct fix_report *fix = &observation->report.fix;
    fix->utc_s = utc_s(nmea, time_s);
    fix->accuracy_m =
        accuracy_of_fix_m(&nmea->accuracies, RECEIVER(&nmea->framer.sentence), time_s);
    const bool zeros = fix->position.lat_deg == 0 && fix->position.lon_deg == 0;
    return nmea_emit(nmea, observation, geo_point_valid(fix->position) && !zeros);
}

enum nmea_outcome nmea_read_rmc(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        STATUS,
        POSITION,
        SPEED = 7,
        COURSE,
        DATE,
        VARIATION,
        MODE = 12
    };
    struct observation observation = read_fix(sentence, POSITION);
    observation.report.fix.speed_mps = sentence_number(sentence, SPEED, 0, SPEED_LIMIT) * KNOT_MPS;
    observation.report.fix.course_rad = sentence_bearing_rad(sentence, COURSE);
    /* Some receivers leave out an empty field, which moves the mode up to the variation's side. */
    const bool moved = sentence->field_count == MODE && !sentence_text(sentence, VARIATION)[0] &&
                       !strpbrk(sentence_text(sentence, MODE - 1), "EW");
    if (!moved) {
        observation.variation_rad = sentence_easterly_rad(sentence, VARIATION);
    }
    const enum claim claim = read_claim(sentence, STATUS, moved ? MODE - 1 : MODE);
    const double time_s = sentence_time_s(sentence, TIME);
    const double ddmmyy = sentence_number(sentence, DATE, 0, 311299);
    if (claim != CLAIM_NONE) {
        const double year = FIRST_GPS_YEAR + fmod(ddmmyy + 2000 - FIRST_GPS_YEAR, 100);
        set_date(nmea, year, fmod(floor(ddmmyy / 100), 100), floor(ddmmyy / 10000), time_s);
    }
    /* Before NMEA 4, RTK is only "differential" here, and GGA has to say more. */
    const char mode = sentence_letter(sentence, moved ? MODE - 1 : MODE, MODES);
    if (mode && mode != 'D') {
        note_solution(nmea, time_s, mode == 'R', mode == 'F');
    }
    return emit_fix(nmea, &observation, claim, time_s);
}

enum nmea_outcome nmea_read_gga(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        POSITION,
        QUALITY = 6
    };
    enum {
        RTK_FIXED = 4,
        RTK_FLOAT = 5,
        SBAS = 9
    }; /* between the last two: estimated, manual and simulated */
    struct observation observation = read_fix(sentence, POSITION);
    const double quality = sentence_number(sentence, QUALITY, 1, SBAS);
    const double time_s = sentence_time_s(sentence, TIME);
    note_solution(nmea, time_s, quality == RTK_FIXED, quality == RTK_FLOAT);
    return emit_fix(nmea, &observation,
                    quality <= RTK_FLOAT || quality == SBAS ? CLAIM_MEASURED : CLAIM_NONE, time_s);
}

enum nmea_outcome nmea_read_gns(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        POSITION,
        MODE_OF_EACH_SYSTEM = 6
    };
    struct observation observation = read_fix(sentence, POSITION);
    const bool measured = strpbrk(sentence_text(sentence, MODE_OF_EACH_SYSTEM), MEASURED_MODES);
    return emit_fix(nmea, &observation, measured ? CLAIM_MEASURED : CLAIM_NONE,
                    sentence_time_s(sentence, TIME));
}

enum nmea_outcome nmea_read_gll(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        POSITION = 1,
        TIME = 5,
        STATUS,
        MODE
    };
    struct observation observation = read_fix(sentence, POSITION);
    return emit_fix(nmea, &observation, read_claim(sentence, STATUS, MODE),
                    sentence_time_s(sentence, TIME));
}

enum nmea_outcome nmea_read_gst(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        NORTH_ERROR = 6,
        EAST_ERROR
    };
    const double time_s = sentence_time_s(sentence, TIME);
    const double north_m = sentence_number(sentence, NORTH_ERROR, 0, LARGEST_ERROR_M);
    const double east_m = sentence_number(sentence, EAST_ERROR, 0, LARGEST_ERROR_M);
    return !sentence->malformed && accuracy_note_errors(&nmea->accuracies, RECEIVER(sentence),
                                                        time_s, north_m, east_m)
               ? NMEA_USED
               : NMEA_NO_DATA;
}

enum nmea_outcome nmea_read_vtg(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        COURSE = 1,
        KNOTS = 5,
        KILOMETRES_PER_HOUR = 7,
        MODE = 9
    };
    const char mode = sentence_letter(sentence, MODE, MODES);
    if (mode && !strchr(MEASURED_MODES, mode)) {
        return NMEA_INVALID;
    }
    struct observation observation = observation_of(REPORT_FIX);
    observation.kind = OBSERVATION_TRACK;
    struct fix_report *track = &observation.report.fix;
    track->course_rad = sentence_bearing_rad(sentence, COURSE);
    track->speed_mps = known_or(sentence_number(sentence, KNOTS, 0, SPEED_LIMIT) * KNOT_MPS,
                                sentence_number(sentence, KILOMETRES_PER_HOUR, 0, SPEED_LIMIT) *
                                    KILOMETRE_PER_HOUR_MPS);
    return nmea_emit(nmea, &observation, !isnan(track->speed_mps));
}

enum nmea_outcome nmea_read_zda(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        DAY,
        MONTH,
        YEAR
    };
    const double year = sentence_number(sentence, YEAR, FIRST_GPS_YEAR, 9999);
    const double month = sentence_number(sentence, MONTH, 1, 12);
    const double day = sentence_number(sentence, DAY, 1, 31);
    const double time_s = sentence_time_s(sentence, TIME);
    set_date(nmea, year, month, day, time_s);
    return isnan(year + month + day + time_s) ? NMEA_NO_DATA : NMEA_USED;
}

/* A local datum may be hundreds of metres from WGS 84, in which charts and AIS are. */
enum nmea_outcome nmea_read_dtm(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        DATUM = 1,
        NORTH_MINUTES = 3,
        EAST_MINUTES = 5
    };
    const char *datum = sentence_text(sentence, DATUM);
    const double offset_minutes = hypot(sentence_number(sentence, NORTH_MINUTES, -60, 60),
                                        sentence_number(sentence, EAST_MINUTES, -60, 60));
    if (!datum[0] || sentence->malformed) {
        return NMEA_NO_DATA;
    }
    char *talker = nmea->other_datum_talker;
    if (strcmp(datum, "W84") != 0 && !(offset_minutes < SAME_DATUM_MINUTES)) {
        memcpy(talker, sentence->text, sizeof nmea->other_datum_talker);
    } else if (memcmp(talker, sentence->text, sizeof nmea->other_datum_talker) == 0) {
        memset(talker, 0, sizeof nmea->other_datum_talker);
    }
    return NMEA_USED;
}
