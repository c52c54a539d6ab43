/* Fuses radar and AIS into one track for each vessel. */
#pragma once

#include "pilot/pilot.h"
#include "pilot/track/contact.h"

/* Several contacts may have one MMSI, and 0 is an MMSI like any other. */
struct tracker {
    uint32_t last_id;
    size_t count;
    struct contact contacts[PILOT_MAX_TARGETS];
    struct particulars particulars;
    struct echo_quality radar;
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
