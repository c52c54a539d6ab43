/* A recording as JSON, through the same decoder and corrections as aboard.
 *
 * It differs from what the pilot is given in two ways. Every sentence is shown, where the boat
 * follows one talker at a time; and a recording has no clock, so the last heading and motion before
 * a target are used however old they are. */
#pragma once

#include <stdio.h>

#include "drivers/instruments/resolver.h"
#include "drivers/nmea/nmea.h"

/* Feed `nmea`, and each report goes to `stream`. It must not be moved. */
struct transcript {
    struct nmea nmea;
    FILE *stream;
    struct resolver resolver;
    const struct instrument_config *instrument;
    struct geo_point own_position;
    uint64_t reports;
    uint64_t own_echoes; /* the boat's own AIS, heard back as another's */
};

/* The instrument is borrowed. With a NULL stream, reports are only counted. */
void transcript_start(struct transcript *transcript, const struct instrument_config *instrument,
                      uint32_t own_mmsi, FILE *stream);

/* Decodes a whole file, or standard input if the path is "-". */
bool transcript_read(struct transcript *transcript, const char *path, struct error *error);
