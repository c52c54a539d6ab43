/* Turns the world's reports into the NMEA 0183 that real instruments would send. It shares no code
 * with the drivers that read it. */
#pragma once

#include <stddef.h>

#include "common/report.h"
#include "common/text.h"

#define SENTENCES_SIZE 320

enum talker {
    TALKER_RECEIVER, /* GGA and RMC; and GST with RTK */
    TALKER_COMPASS,  /* HDT, ROT, XDR and MWV */
    TALKER_RADAR,    /* TTM, and RSD as its heartbeat */
    TALKER_AIS,      /* VDM, with messages 1 and 5 */
    TALKER_COUNT,
};

/* The text is empty for a report that no instrument sends. */
struct sentences {
    enum talker talker;
    char text[SENTENCES_SIZE];
};

struct sentences sentences_of(const struct report *report);

/* Any other sentence is said piece by piece, and then sealed with its checksum. A position is four
 * fields, each followed by a comma. */
#define sentences_say(sentences, ...) text_append((sentences)->text, SENTENCES_SIZE, __VA_ARGS__)
void sentences_say_position(struct sentences *sentences, struct geo_point position);
void sentences_seal(struct sentences *sentences);
