/* Turns one port's bytes into observations, and counts what it could not use. It has no clock,
 * I/O or allocation. */
#pragma once

#include "drivers/nmea/accuracy.h"
#include "drivers/nmea/ais.h"
#include "drivers/nmea/framer.h"

#define NMEA_MAX_FORMATS 32

/* How many sentences of one format in a row have had a checksum, and from whom. */
struct checksum_habit {
    char talker[2];
    int streak;
};

/* Zero it and set `observer` to begin. */
struct nmea {
    struct observer observer;
    uint64_t counts[NMEA_OUTCOME_COUNT];
    bool fix_denied;            /* the last position sentence said that it was no real fix */
    char other_datum_talker[2]; /* whose last DTM named another datum than WGS 84; or zeros */

    struct framer framer;
    struct ais ais;
    struct accuracies accuracies;
    struct checksum_habit habits[NMEA_MAX_FORMATS];
    uint8_t grade; /* of the sentence being read */
    struct {
        int yyyymmdd; /* 0 until a sentence has given it */
        double midnight_utc_s;
        double time_s; /* of day, when it was given */
    } date;
    struct {
        char talker[2];
        double time_s;
    } denial; /* the last time of day for which a receiver said that it had no fix */
    struct {
        bool heading;
        bool attitude;
        bool heave;
    } seapath_invalid;
};

void nmea_feed(struct nmea *nmea, const char *bytes, size_t size);

/* At the end of a recording: reads a last line that has no line end. */
void nmea_end(struct nmea *nmea);

/* The sentences that were damaged, as opposed to being of no use. */
uint64_t nmea_damaged(const struct nmea *nmea);

/* What to do about a setting that makes good sentences useless; NULL if there is none. */
const char *nmea_problem(const struct nmea *nmea);

/* A word for JSON, and a phrase for people. */
const char *nmea_outcome_name(enum nmea_outcome outcome);
const char *nmea_outcome_meaning(enum nmea_outcome outcome);
