/* Writes where a boat went, for chart plotters, map programs and spreadsheets. */
#pragma once

#include <stdio.h>

#include "common/geodesy.h"
#include "common/json.h"

enum track_format {
    TRACK_GPX,
    TRACK_GEOJSON,
    TRACK_CSV
};

/* "gpx", "geojson", "csv", NULL: the choices of a FIELD_CHOICE option. */
extern const char *const track_format_names[];

struct track_point {
    struct geo_point position;
    double utc_s; /* since 1970. This and the rest are NaN if unknown. */
    double heading_rad;
    double speed_mps;
};

/* Points without a valid position are left out. The name may be any text. A failed write shows in
 * the stream's error flag. */
void track_file_write(FILE *stream, enum track_format format, const char *name,
                      const struct track_point *points, size_t count);

/* A GeoJSON LineString, for the caller to release. A line that crosses the antimeridian is cut
 * there into a MultiLineString, since map programs would draw it round the world. */
json_t *track_file_geometry(const struct geo_point *points, size_t count);

enum gpx_line {
    GPX_TRACK, /* the points have times */
    GPX_ROUTE  /* the points have numbers */
};

/* A whole GPX 1.1 file, on the terms of track_file_write. */
void track_file_write_gpx(FILE *stream, enum gpx_line line, const char *name,
                          const struct track_point *points, size_t count);
