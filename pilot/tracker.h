/* Fuses radar and AIS into one track for each vessel. */
#pragma once

#include "pilot/pilot.h"
#include "pilot/track.h"
#include "planner/avoid/encounter.h"

#define TRACKER_MAX_PARTICULARS 512

/* Radars number their targets independently, so a key is the radar's rank and its number. */
#define TRACKER_NO_KEY UINT64_MAX

struct contact {
    uint32_t id;
    uint32_t mmsi;
    uint64_t radar_key;
    unsigned echoes;
    double radar_s; /* when each last reported her */
    double ais_s;
    struct track track;
    struct encounter_memory encounter;
    struct ais_static_report particulars;
};

struct tracker {
    uint32_t last_id;
    size_t count;
    struct contact contacts[PILOT_MAX_TARGETS];
    /* Names and sizes, kept apart from the tracks: they may come first, and never move one. */
    size_t particulars_count;
    struct ais_static_report particulars[TRACKER_MAX_PARTICULARS];
};

/* From where, and in what plane, the reports are read. */
struct vantage {
    const struct params *params;
    const struct geo_plane *plane;
    double north_rad;
    const struct own_state *own;
};

/* Ignores reports of other kinds. When it is full, the least dangerous vessel gives up her place.
 */
void tracker_take(struct tracker *tracker, const struct vantage *vantage,
                  const struct report *report);

/* Forgets vessels that have gone, and lists the rest as of the situation's time, each with her
 * encounter. Returns how many there are. */
size_t tracker_targets(struct tracker *tracker, const struct situation *situation,
                       struct target targets[PILOT_MAX_TARGETS]);
