/* One AIS position report in the plane, with what is known of the vessel that sent it. */
#pragma once

#include "pilot/track/particulars.h"

/* Standard deviations of its position. */
#define TRANSMISSION_ERROR_M 8.0
#define TRANSMISSION_COARSE_ERROR_M 200.0

struct transmission {
    bool heard; /* false if it has only been seen by radar */
    double time_s;
    struct vec2 antenna;
    double error_m;
    struct vec2 velocity; /* NaN if not given */
    struct vec2 ahead;    /* its heading as a unit vector; zero if not given */
    enum ais_status status;
    enum ais_sender sender;
    struct ais_static_report vessel;
};

/* The report has a valid position. */
struct transmission transmission_read(const struct particulars *particulars,
                                      const struct geo_plane *plane, const struct report *report);

/* How far a report lies from the dead reckoning of an earlier one. INFINITY if one vessel cannot
 * have sent both. */
double transmission_strayed_m(const struct transmission *earlier, const struct transmission *later);
