/* Radar targets packed in TTD (IEC 61162-1). A sentence holds whole records, so each is read on its
 * own, and losing one part of a message loses no other. */
#include <string.h>

#include "drivers/nmea/armour.h"
#include "drivers/nmea/formats.h"

#define PAYLOAD 4

/* A record's first two bits give its kind. We work out closest approaches for ourselves. */
enum record {
    RECORD_TARGET,
    RECORD_APPROACH,
    RECORD_KINDS = 4
};

static const size_t record_symbols[RECORD_KINDS] = {[RECORD_TARGET] = 15, [RECORD_APPROACH] = 7};

struct bit_field {
    unsigned start;
    unsigned width;
};

static const struct {
    struct bit_field kind, number, bearing, speed, course, status, test, range, relative,
        through_water;
} layout = {
    .kind = {0, 2},
    .number = {2, 10},
    .bearing = {12, 12},
    .speed = {24, 12},
    .course = {36, 12},
    .status = {60, 3},
    .test = {63, 1},
    .range = {64, 14},
    .relative = {78, 1},
    .through_water = {79, 1},
};

/* Any other status is a target that is being tracked. */
enum {
    STATUS_NO_TARGET,
    STATUS_ACQUIRING,
    STATUS_LOST
};

static uint32_t read_field(const uint8_t *record, struct bit_field field)
{
    return armour_bits(record, field.start, field.width);
}

/* All ones is "not available". */
static double read_measure(const uint8_t *record, struct bit_field field, double step)
{
    const uint32_t steps = read_field(record, field);
    return steps == (1U << field.width) - 1 ? NAN : steps * step;
}

static double read_direction_rad(const uint8_t *record, struct bit_field field)
{
    const uint32_t tenths_deg = read_field(record, field);
    return tenths_deg <= 3600 ? tenths_deg * 0.1 * DEGREE_RAD : NAN;
}

static enum nmea_outcome read_target(struct nmea *nmea, const uint8_t *record)
{
    const uint32_t status = read_field(record, layout.status);
    if (status == STATUS_NO_TARGET) {
        return NMEA_NO_DATA;
    }
    if (read_field(record, layout.test)) {
        return NMEA_INVALID;
    }
    struct observation observation = observation_of(REPORT_RADAR_TARGET);
    struct radar_report *target = &observation.report.radar;
    *target = (struct radar_report){
        .id = read_field(record, layout.number),
        .lost = status == STATUS_LOST,
        .range_m = read_measure(record, layout.range, 0.01 * NAUTICAL_MILE_M),
        .bearing_rad = read_direction_rad(record, layout.bearing),
        .position = {NAN, NAN},
        .speed_mps = read_measure(record, layout.speed, 0.1 * KNOT_MPS),
        .course_rad = read_direction_rad(record, layout.course),
    };
    observation.acquiring = status == STATUS_ACQUIRING;
    observation.bearing_reference = REFERENCE_TRUE;
    /* Without the current, motion through the water cannot be made motion over the ground. */
    observation.motion_reference = read_field(record, layout.relative)        ? REFERENCE_RELATIVE
                                   : read_field(record, layout.through_water) ? REFERENCE_UNKNOWN
                                                                              : REFERENCE_TRUE;
    return nmea_emit(nmea, &observation,
                     target->lost || !isnan(target->range_m + target->bearing_rad));
}

/* 0 for a kind that we do not know. */
static size_t record_size(const uint8_t *record)
{
    return record_symbols[read_field(record, layout.kind)];
}

static bool is_whole_records(const uint8_t *symbols, size_t count)
{
    size_t at = 0;
    while (at < count && record_size(&symbols[at])) {
        at += record_size(&symbols[at]);
    }
    return at == count;
}

enum nmea_outcome nmea_read_ttd(struct nmea *nmea, struct sentence *sentence)
{
    const char *payload = sentence_text(sentence, PAYLOAD);
    const size_t count = strlen(payload);
    uint8_t symbols[SENTENCE_MAX_LENGTH];
    if (!armour_strip(payload, count, symbols) || !is_whole_records(symbols, count)) {
        struct observation unread = observation_of(REPORT_RADAR_TARGET);
        sentence->malformed = true;
        return nmea_emit(nmea, &unread, false);
    }
    enum nmea_outcome outcome = NMEA_NO_DATA;
    for (size_t at = 0; at < count; at += record_size(&symbols[at])) {
        const enum nmea_outcome own = read_field(&symbols[at], layout.kind) == RECORD_TARGET
                                          ? read_target(nmea, &symbols[at])
                                          : NMEA_UNSUPPORTED;
        outcome = outcome == NMEA_USED ? outcome : own;
    }
    return outcome;
}
