/* The names and sizes that vessels give by AIS. They are kept apart from the tracks: they may come
 * first, and never move one. */
#pragma once

#include <stddef.h>

#include "common/report.h"

#define PARTICULARS_MAX 512

struct particulars_entry {
    struct ais_static_report vessel;
    double sized_s; /* when its size was last given */
};

/* Zero it to begin. */
struct particulars {
    size_t count; /* ever added; the newest are kept */
    struct particulars_entry entries[PARTICULARS_MAX];
};

/* Merges a static report with what is known of its MMSI. Of several vessels that share an MMSI,
 * each is given the size of the longest. */
void particulars_take(struct particulars *particulars, const struct report *report);

/* Without a name or a length above 0, if none has been given. */
struct ais_static_report particulars_of(const struct particulars *particulars, uint32_t mmsi);

/* What kind of distress beacon has this MMSI; NULL for any other. It fits a vessel's name. */
const char *particulars_beacon_name(uint32_t mmsi);
