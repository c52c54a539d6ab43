/* Latitudes and longitudes as people write them: -122.41, 122,41 W, W122 24.6, 122°24'36"W,
 * 122-24.6W, and NMEA's 12224.6W. */
#pragma once

#include "common/error.h"

struct coordinate_axis {
    const char *name;
    char letters[3]; /* of the positive hemisphere, then the negative */
    double limit_deg;
    int degree_digits;
};

extern const struct coordinate_axis coordinate_latitude;
extern const struct coordinate_axis coordinate_longitude;

bool coordinate_parse(const char *text, const struct coordinate_axis *axis, double *degrees,
                      struct error *error);
