/* Radar targets and signs of life: TTM, TLL, OSD and RSD. */
#include "drivers/nmea/formats.h"

#define TARGET_NUMBER_LIMIT 1e9
#define RANGE_LIMIT 1000.0

/* Speeds are in the same unit an hour. A radar that names none uses nautical miles. */
static double read_unit_m(struct sentence *sentence, size_t index)
{
    const char unit = sentence_letter(sentence, index, "KNS");
    return unit == 'K' ? 1000 : unit == 'S' ? STATUTE_MILE_M : NAUTICAL_MILE_M;
}

static enum reference read_reference(struct sentence *sentence, size_t index)
{
    switch (sentence_letter(sentence, index, "TRM")) {
    case 'T':
        return REFERENCE_TRUE;
    case 'R':
        return REFERENCE_RELATIVE;
    case 'M':
        return REFERENCE_MAGNETIC;
    default:
        return REFERENCE_UNKNOWN;
    }
}

static struct observation read_target(struct sentence *sentence, size_t status_index)
{
    const double number = sentence_number(sentence, 1, 0, TARGET_NUMBER_LIMIT);
    const char *status = sentence_text(sentence, status_index);
    struct observation observation = observation_of(REPORT_RADAR_TARGET);
    /* A status that we do not know is no reason to ignore a target. */
    observation.acquiring = status[0] == 'Q';
    observation.report.radar = (struct radar_report){
        .id = isnan(number) ? RADAR_UNNUMBERED : (uint32_t)number,
        .lost = status[0] == 'L',
        .range_m = NAN,
        .bearing_rad = NAN,
        .position = {NAN, NAN},
        .speed_mps = NAN,
        .course_rad = NAN,
    };
    return observation;
}

enum nmea_outcome nmea_read_ttm(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        RANGE = 2,
        BEARING,
        BEARING_FLAG,
        SPEED,
        COURSE,
        COURSE_FLAG,
        UNIT = 10,
        STATUS = 12
    };
    struct observation observation = read_target(sentence, STATUS);
    struct radar_report *target = &observation.report.radar;
    const double unit_m = read_unit_m(sentence, UNIT);
    target->range_m = sentence_number(sentence, RANGE, 0, RANGE_LIMIT) * unit_m;
    /* Some radars give a relative bearing to port as negative. */
    target->bearing_rad = sentence_number(sentence, BEARING, -180, 360) * DEGREE_RAD;
    target->speed_mps = sentence_number(sentence, SPEED, 0, SPEED_LIMIT) * unit_m / 3600;
    target->course_rad = sentence_number(sentence, COURSE, -180, 360) * DEGREE_RAD;
    /* OpenCPN's radar plug-in leaves the flag empty for a true bearing. */
    observation.bearing_reference = sentence_text(sentence, BEARING_FLAG)[0]
                                        ? read_reference(sentence, BEARING_FLAG)
                                        : REFERENCE_TRUE;
    observation.motion_reference = read_reference(sentence, COURSE_FLAG);
    return nmea_emit(nmea, &observation,
                     target->lost || !isnan(target->range_m + target->bearing_rad));
}

enum nmea_outcome nmea_read_tll(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        POSITION = 2,
        STATUS = 8
    };
    struct observation observation = read_target(sentence, STATUS);
    struct radar_report *target = &observation.report.radar;
    const struct geo_point position = sentence_position(sentence, POSITION);
    if (geo_point_valid(position)) {
        target->position = position;
    }
    return nmea_emit(nmea, &observation, target->lost || geo_point_valid(position));
}

enum nmea_outcome nmea_read_osd(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        HEADING = 1,
        HEADING_STATUS,
        COURSE,
        SPEED = 5,
        UNIT = 9
    };
    struct observation observation = observation_of(REPORT_RADAR_HEARTBEAT);
    struct own_motion *own = &observation.radar_own;
    if (sentence_letter(sentence, HEADING_STATUS, "AV") == 'A') {
        own->heading_rad = sentence_bearing_rad(sentence, HEADING);
    }
    if (isnan(own->heading_rad)) { /* a radar tracks nothing without a heading */
        observation.kind = OBSERVATION_RADAR_BLIND;
    }
    own->course_rad = sentence_bearing_rad(sentence, COURSE);
    own->speed_mps =
        sentence_number(sentence, SPEED, 0, SPEED_LIMIT) * read_unit_m(sentence, UNIT) / 3600;
    return nmea_emit(nmea, &observation, true);
}

/* Its fields describe the display, and say nothing of the sea. */
enum nmea_outcome nmea_read_rsd(struct nmea *nmea, struct sentence *sentence)
{
    (void)sentence;
    struct observation observation = observation_of(REPORT_RADAR_HEARTBEAT);
    return nmea_emit(nmea, &observation, true);
}
