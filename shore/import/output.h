/* Writes shapes, from any coordinate system, as the GeoJSON that planner/chart reads. */
#pragma once

#include <ogr_api.h>
#include <ogr_srs_api.h>

#include "common/json.h"
#include "shore/import/extent.h"
#include "shore/import/options.h"
#include "shore/import/source.h"

struct output {
    FILE *stream;
    const struct import_options *options;
    size_t feature_count;
    size_t coverage_count; /* of those features */
    size_t vertex_count;
    struct extent extent;

    OGRCoordinateTransformationH transformation; /* NULL from WGS 84 itself */
    double turn;         /* 360 degrees in the source's unit; 0 if projected */
    double longest_edge; /* in the source's unit */
    double *x;           /* room for one ring */
    double *y;
    size_t capacity;
};

void output_begin(struct output *output, FILE *stream, const struct import_options *options);
void output_end(struct output *output);

/* Sets the coordinate system of the shapes that follow. `system` is NULL if the file has none. */
bool output_use_system(struct output *output, const struct source *source,
                       OGRSpatialReferenceH system, struct error *error);

/* Releases the properties, and leaves the geometry to the caller. */
bool output_feature(struct output *output, json_t *properties, OGRGeometryH geometry,
                    struct error *error);

/* The quadrilateral with these corners, each an x and a y, as coverage. */
bool output_coverage(struct output *output, double corners[4][2], struct error *error);

/* Writes a finished result; to standard output if the path is empty. */
bool output_save(const char *path, const void *bytes, size_t size, struct error *error);
