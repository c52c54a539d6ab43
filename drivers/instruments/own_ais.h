/* Tells the boat's own AIS reports from those of other vessels.
 *
 * Neither an MMSI nor a VDO sentence proves whose a report is: transponders share numbers, and a
 * network may carry another vessel's VDO. So a report is the boat's own only if it claims to be,
 * and also lies where the boat has just been. */
#pragma once

#include "drivers/nmea/observation.h"

#define OWN_AIS_TRAIL_POINTS 128

struct trail_point {
    struct geo_point position;
    double time_s; /* when the boat was last there */
};

struct own_ais {
    uint32_t configured_mmsi;
    uint32_t transponder_mmsi; /* of the last VDO that was sent from where the boat is */
    uint32_t shared_mmsi;      /* the last that claimed to be the boat's from somewhere else */
    bool has_fix;              /* until then the trail is made of VDO positions */
    size_t trail_count;        /* ever added; the newest are kept */
    struct trail_point trail[OWN_AIS_TRAIL_POINTS];
};

/* `mmsi` is 0 if none is configured. */
void own_ais_start(struct own_ais *own, uint32_t mmsi);

void own_ais_take_fix(struct own_ais *own, struct geo_point position, double time_s);

/* Learns from an AIS position or static report. True if it is the boat's own. */
bool own_ais_recognise(struct own_ais *own, const struct observation *observation);
