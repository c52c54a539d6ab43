/* Fuses radar and AIS into one track for each vessel. */
#pragma once

#include "pilot/pilot.h"
#include "pilot/track/particulars.h"
#include "pilot/track/track.h"
#include "pilot/track/transmission.h"
#include "planner/avoid/encounter.h"

/* Radars number their targets independently, so a key is the radar's rank and its number. */
#define TRACKER_NO_KEY UINT64_MAX

struct contact {
    uint32_t id;
    uint64_t radar_key;
    unsigned echoes;
    double radar_s;          /* when a radar last reported it */
    struct transmission ais; /* the last */
    bool announced;          /* as a distress beacon */
    struct track track;
    struct encounter_memory encounter;
};

/* Several contacts may have one MMSI, and 0 is an MMSI like any other. */
struct tracker {
    uint32_t last_id;
    size_t count;
    struct contact contacts[PILOT_MAX_TARGETS];
    struct particulars particulars;
};

/* From where, and in what plane, the reports are read. */
struct viewpoint {
    const struct params *params;
    const struct geo_plane *plane;
    double north_rad;
    const struct own_state *own;
};

/* Ignores reports of other kinds. The drivers have already left out the boat's own AIS. When it is
 * full, the least dangerous vessel gives up its place. */
void tracker_take(struct tracker *tracker, const struct viewpoint *viewpoint,
                  const struct report *report);

/* Raises an alarm, once, for each distress beacon that is being tracked. */
void tracker_announce(struct tracker *tracker, const struct viewpoint *viewpoint,
                      struct events *events);

/* Forgets vessels that have gone, and lists the rest as of the situation's time, each with its
 * encounter. Returns how many there are. */
size_t tracker_targets(struct tracker *tracker, const struct situation *situation,
                       struct target targets[PILOT_MAX_TARGETS]);
