/* One NMEA 0183 sentence, and strict readers of its fields.
 *
 * Field 0 is the address, such as "GPRMC". A field past the end reads as empty. A reader that meets
 * text of the wrong form marks the whole sentence malformed, so that a parser can read every field
 * and ask once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/geodesy.h"

/* The standard allows 82 characters, and real instruments pay it no heed. */
#define SENTENCE_MAX_LENGTH 512
#define SENTENCE_MAX_FIELDS 96

/* What became of a sentence, or of a line that held none. */
enum nmea_outcome {
    NMEA_USED,
    NMEA_OTHER_TEXT,
    NMEA_UNSUPPORTED,
    NMEA_NO_DATA,
    NMEA_INVALID,
    NMEA_OWN_VESSEL,
    NMEA_OTHER_DATUM,
    NMEA_BAD_CHECKSUM, /* this one and those below are damage */
    NMEA_NO_CHECKSUM,
    NMEA_TRUNCATED,
    NMEA_TOO_LONG,
    NMEA_MALFORMED,
    NMEA_INCOMPLETE_AIS,
    NMEA_OUTCOME_COUNT,
};

struct sentence {
    char text[SENTENCE_MAX_LENGTH + 1]; /* the fields, each ended by NUL and without spaces */
    uint16_t starts[SENTENCE_MAX_FIELDS];
    size_t field_count;
    bool checked; /* it had a checksum, which was right */
    bool malformed;
};

static inline const char *sentence_text(const struct sentence *sentence, size_t index)
{
    return index < sentence->field_count ? &sentence->text[sentence->starts[index]] : "";
}

/* One of `allowed`, in upper case, or NUL if the field is empty. */
char sentence_letter(struct sentence *sentence, size_t index, const char *allowed);

/* NaN if it is empty or out of range: instruments fill a field with nines for "unknown". */
double sentence_number(struct sentence *sentence, size_t index, double low, double high);

/* A direction of 0 to 360 degrees. */
double sentence_bearing_rad(struct sentence *sentence, size_t index);

/* A variation or deviation in this field, with E or W in the next. East is positive. */
double sentence_easterly_rad(struct sentence *sentence, size_t index);

/* Four fields: ddmm.mm, N or S, dddmm.mm, E or W. Not geo_point_valid if they are empty. */
struct geo_point sentence_position(struct sentence *sentence, size_t index);

/* hhmmss.ss, as seconds since midnight. */
double sentence_time_s(struct sentence *sentence, size_t index);
