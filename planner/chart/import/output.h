/* Writes shapes, from any coordinate system, as the GeoJSON that planner/chart reads. */
#pragma once

#include <ogr_api.h>
#include <ogr_srs_api.h>

#include "common/json.h"
#include "planner/chart/import/dataset.h"
#include "planner/chart/import/extent.h"
#include "planner/chart/import/options.h"

struct output {
    FILE *stream;
    const struct import_options *options;
    size_t feature_count;
    size_t coverage_count; /* of those features */
    size_t vertex_count;
    struct extent extent;      /* in degrees on WGS 84 */
    struct extent grid_extent; /* in the sources' own coordinates */
    bool mixed_systems;        /* which makes the last meaningless */
    bool has_open_coast;       /* a long line, which may go on beyond the file */
    char bbox[128];            /* the member that ends the file, if any */

    OGRSpatialReferenceH system;
    OGRCoordinateTransformationH transformation; /* NULL from WGS 84 itself */
    double turn;        /* 360 degrees in the source's unit; 0 if projected */
    double units_per_m; /* of the source's; along a meridian, if they are angles */
    double *x;          /* room for one ring */
    double *y;
    size_t capacity;
};

void output_begin(struct output *output, FILE *stream, const struct import_options *options);
void output_end(struct output *output);

/* Sets the coordinate system of the shapes that follow. `system` is NULL if the file has none. */
bool output_use_system(struct output *output, OGRSpatialReferenceH system, struct error *error);

/* Releases the properties, and leaves the geometry to the caller. */
bool output_feature(struct output *output, json_t *properties, OGRGeometryH geometry,
                    struct error *error);

/* Gives shapes that came without coverage the box around them, and tells the user. With `open`, the
 * water beyond is open instead, unless the coast ends at the box. */
bool output_assume_coverage(struct output *output, const struct dataset *source, bool open,
                            struct error *error);

/* The quadrilateral with these corners, each an x and a y, as coverage. */
bool output_coverage(struct output *output, double corners[4][2], struct error *error);

/* Writes a finished result; to standard output if the path is empty. */
bool output_save(const char *path, const void *bytes, size_t size, struct error *error);
