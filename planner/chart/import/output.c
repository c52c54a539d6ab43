#include "planner/chart/import/output.h"

#include <cpl_error.h>
#include <string.h>
#include <strings.h>

#include "common/file.h"
#include "common/geodesy.h"
#include "common/memory.h"
#include "common/text.h"
#include "planner/chart/importer.h"

/* A straight edge in one projection is curved in another, by centimetres at this length. */
#define LONGEST_EDGE_M 1000.0
#define EARTH_RADIUS_M 6371000.0
#define DEGREES_PER_M (1 / (DEGREE_RAD * EARTH_RADIUS_M))
/* Room to pass round the outermost island or mark, of which the file does show the whole. */
#define ASSUMED_MARGIN_M NAUTICAL_MILE_M
#define MAX_VERTICES 10000000
#define DECIMALS 7 /* of a degree: a centimetre, and what S-57 stores */

void output_begin(struct output *output, FILE *stream, const struct import_options *options)
{
    *output = (struct output){.stream = stream, .options = options};
    fprintf(stream, "{\"type\":\"FeatureCollection\",\"%s\":%d,\"features\":[",
            IMPORTER_VERSION_KEY, IMPORTER_VERSION);
}

void output_end(struct output *output)
{
    fprintf(output->stream, "\n]%s}\n", output->bbox);
    OSRDestroySpatialReference(output->system);
    OCTDestroyCoordinateTransformation(output->transformation);
    free(output->x);
    free(output->y);
}

static OGRCoordinateTransformationH transformation_between(OGRSpatialReferenceH from,
                                                           OGRSpatialReferenceH to)
{
    OGRCoordinateTransformationOptionsH options = OCTNewCoordinateTransformationOptions();
    /* A datum on GRS 80's ellipsoid, such as China's CGCS2000, is centred on the Earth as WGS 84
     * is, and so within a few metres of it even where no shift is published. */
    const bool modern = OSRGetSemiMajor(from, NULL) == SRS_WGS84_SEMIMAJOR;
    OCTCoordinateTransformationOptionsSetBallparkAllowed(options, modern);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    OGRCoordinateTransformationH transformation =
        OCTNewCoordinateTransformationEx(from, to, options);
    CPLPopErrorHandler();
    OCTDestroyCoordinateTransformationOptions(options);
    return transformation;
}

static bool transform_from(struct output *output, OGRSpatialReferenceH system, struct error *error)
{
    const bool geographic = OSRIsGeographic(system);
    const double unit_rad = geographic ? OSRGetAngularUnits(system, NULL) : NAN;
    output->turn = geographic ? 2 * M_PI / unit_rad : 0;
    output->units_per_m =
        1 / (geographic ? unit_rad * EARTH_RADIUS_M : OSRGetLinearUnits(system, NULL));
    output->mixed_systems |= output->system && !OSRIsSame(system, output->system);
    OSRDestroySpatialReference(output->system);
    output->system = OSRClone(system);
    OCTDestroyCoordinateTransformation(output->transformation);
    output->transformation = NULL;

    OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
    const bool same = OSRIsSame(system, wgs84);
    if (!same) {
        output->transformation = transformation_between(system, wgs84);
    }
    OSRRelease(wgs84);
    return same || output->transformation ||
           error_input(
               error,
               "no conversion from '%s' to WGS 84 is known, and an old datum can be hundreds of "
               "metres out; name its true system with `cox chart import --crs EPSG:N`",
               OSRGetName(system));
}

bool output_use_system(struct output *output, OGRSpatialReferenceH system, struct error *error)
{
    const char *given = output->options->crs;
    if (given[0]) {
        OGRSpatialReferenceH chosen = OSRNewSpatialReference(NULL);
        OSRSetAxisMappingStrategy(chosen, OAMS_TRADITIONAL_GIS_ORDER);
        const bool used = OSRSetFromUserInput(chosen, given) == OGRERR_NONE
                              ? transform_from(output, chosen, error)
                              : error_input(error, "--crs: '%s' is not a coordinate system", given);
        OSRRelease(chosen);
        return used;
    }
    /* A GeoPackage without a system names one of two "Undefined" ones. */
    if (!system || OSRIsLocal(system) || !OSRGetName(system) ||
        STARTS_WITH_CI(OSRGetName(system), "Undefined")) {
        return error_input(error,
                           "it has no coordinate system; restore its .prj or .aux.xml file, or "
                           "name one with `cox chart import --crs EPSG:N`");
    }
    return transform_from(output, system, error);
}

static void print_degrees(FILE *stream, double degrees)
{
    char text[TEXT_DECIMAL_SIZE];
    fwrite_unlocked(text, 1, text_put_decimal(text, degrees, DECIMALS), stream);
}

static void store(struct output *output, size_t index, struct vec2 point)
{
    size_t capacity = output->capacity;
    output->x = memory_grow(output->x, &capacity, index + 1, sizeof *output->x);
    output->y = memory_grow(output->y, &output->capacity, index + 1, sizeof *output->y);
    output->x[index] = point.x;
    output->y[index] = point.y;
}

/* Copies a line's points, with more along its long edges. */
static bool gather(struct output *output, OGRGeometryH line, size_t *count, struct error *error)
{
    struct vec2 last = {0};
    *count = 0;
    const int point_count = OGR_G_GetPointCount(line);
    for (int index = 0; index < point_count; index++) {
        const struct vec2 point = {OGR_G_GetX(line, index), OGR_G_GetY(line, index)};
        struct vec2 edge = vec2_sub(point, index ? last : point);
        if (output->turn > 0 && fabs(edge.x) > output->turn / 2) { /* across the antimeridian */
            edge.x = remainder(edge.x, output->turn);
        }
        const double pieces = floor(vec2_length(edge) / (LONGEST_EDGE_M * output->units_per_m)) + 1;
        if (!(pieces + (double)output->vertex_count <= MAX_VERTICES)) {
            return error_input(error,
                               "the chart exceeds its limit of %d vertices at %g, %g; check "
                               "its coordinate system, or make it smaller with ogr2ogr -clipsrc",
                               MAX_VERTICES, point.x, point.y);
        }
        for (size_t piece = 1; piece < (size_t)pieces; piece++) {
            store(output, (*count)++, vec2_along(last, edge, (double)piece / pieces));
        }
        store(output, (*count)++, point);
        output->vertex_count += (size_t)pieces;
        if (output->turn == 0) {
            extent_add(&output->grid_extent, point, index > 0, 0, output->units_per_m);
        }
        last = point;
    }
    return true;
}

static bool print_positions(struct output *output, OGRGeometryH line, struct error *error)
{
    size_t count = 0;
    if (!gather(output, line, &count, error)) {
        return false;
    }
    const bool converted =
        !output->transformation || !count ||
        OCTTransform(output->transformation, (int)count, output->x, output->y, NULL);
    for (size_t index = 0; index < count; index++) {
        const struct geo_point point = {output->y[index], remainder(output->x[index], 360)};
        if (!converted || !geo_point_valid(point) || fabs(output->x[index]) > 360) {
            return error_input(error,
                               "the shape at %.10g, %.10g is not on the Earth; check the "
                               "file's coordinate system",
                               OGR_G_GetX(line, 0), OGR_G_GetY(line, 0));
        }
        extent_add(&output->extent, (struct vec2){point.lon_deg, point.lat_deg}, index > 0, 360,
                   DEGREES_PER_M);
        fputs_unlocked(index ? ",[" : "[", output->stream);
        print_degrees(output->stream, point.lon_deg);
        fputc_unlocked(',', output->stream);
        print_degrees(output->stream, point.lat_deg);
        fputc_unlocked(']', output->stream);
    }
    return true;
}

static bool print_coordinates(struct output *output, OGRGeometryH shape, struct error *error)
{
    const int dimension = OGR_G_GetDimension(shape);
    if (dimension == 0) {
        return print_positions(output, shape, error);
    }
    fputc('[', output->stream);
    bool printed = dimension == 2 || print_positions(output, shape, error);
    for (int ring = 0; printed && ring < OGR_G_GetGeometryCount(shape); ring++) {
        fputs(ring ? "," : "", output->stream);
        printed = print_coordinates(output, OGR_G_GetGeometryRef(shape, ring), error);
    }
    fputc(']', output->stream);
    return printed;
}

static bool is_closed(OGRGeometryH line)
{
    const int last = OGR_G_GetPointCount(line) - 1;
    return OGR_G_GetX(line, 0) == OGR_G_GetX(line, last) &&
           OGR_G_GetY(line, 0) == OGR_G_GetY(line, last);
}

/* Each part of a collection becomes a feature of its own. */
static bool print_parts(struct output *output, const json_t *properties, OGRGeometryH geometry,
                        struct error *error)
{
    static const char *const types[] = {"Point", "LineString", "Polygon"};
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (OGR_G_IsEmpty(geometry)) {
        return true;
    }
    if (type != wkbPoint && type != wkbLineString && type != wkbPolygon && type != wkbTriangle) {
        bool printed = true;
        for (int part = 0; printed && part < OGR_G_GetGeometryCount(geometry); part++) {
            printed = print_parts(output, properties, OGR_G_GetGeometryRef(geometry, part), error);
        }
        return printed;
    }
    output->has_open_coast |= type == wkbLineString &&
                              OGR_G_GetPointCount(geometry) >= EXTENT_COASTLINE_VERTICES &&
                              !is_closed(geometry);
    fprintf(output->stream,
            "%s\n{\"type\":\"Feature\",\"properties\":", output->feature_count++ ? "," : "");
    json_dumpf(properties, output->stream, JSON_COMPACT | JSON_REAL_PRECISION(10));
    fprintf(output->stream,
            ",\"geometry\":{\"type\":\"%s\",\"coordinates\":", types[OGR_G_GetDimension(geometry)]);
    const bool printed = print_coordinates(output, geometry, error);
    fputs("}}", output->stream);
    return printed;
}

bool output_feature(struct output *output, json_t *properties, OGRGeometryH geometry,
                    struct error *error)
{
    const char *kind = json_string_value(json_property(properties, "kind"));
    output->coverage_count += kind && strcasecmp(kind, "coverage") == 0;
    OGRGeometryH linear =
        OGR_G_HasCurveGeometry(geometry, FALSE) ? OGR_G_GetLinearGeometry(geometry, 1, NULL) : NULL;
    const bool printed =
        print_parts(output, memory_require(properties), linear ? linear : geometry, error);
    OGR_G_DestroyGeometry(linear);
    json_decref(properties);
    return printed;
}

bool output_coverage(struct output *output, double corners[4][2], struct error *error)
{
    OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
    for (size_t index = 0; index <= 4; index++) {
        OGR_G_AddPoint_2D(ring, corners[index % 4][0], corners[index % 4][1]);
    }
    OGRGeometryH polygon = OGR_G_CreateGeometry(wkbPolygon);
    OGR_G_AddGeometryDirectly(polygon, ring);
    const bool written =
        output_feature(output, json_pack("{ss}", "kind", "coverage"), polygon, error);
    OGR_G_DestroyGeometry(polygon);
    return written;
}

static bool cover_grid_box(struct output *output, double margin_m, struct error *error)
{
    const double margin = margin_m * output->units_per_m;
    double box[4];
    extent_box(&output->grid_extent, (struct vec2){margin, margin}, box);
    return output_coverage(
        output,
        (double[4][2]){{box[0], box[1]}, {box[2], box[1]}, {box[2], box[3]}, {box[0], box[3]}},
        error);
}

bool output_assume_coverage(struct output *output, const struct dataset *source, bool open,
                            struct error *error)
{
    const bool on_grid = output->turn == 0 && !output->mixed_systems;
    const bool cut_on_grid = on_grid && extent_was_cut(&output->grid_extent);
    const bool cut =
        cut_on_grid || extent_was_cut(&output->extent) || (output->has_open_coast && !open);
    if (open && !cut) {
        source_note(source, "it has no bbox, so all water beyond its shapes counts as open");
        return true;
    }
    const double margin_m = cut ? 0 : ASSUMED_MARGIN_M;
    source_note(source,
                "it does not say what it covers, so routes stay within %.0f m of the box around "
                "its shapes; a polygon whose kind is coverage changes that",
                margin_m);
    double box[4];
    extent_box(&output->extent, (struct vec2){0}, box);
    const double margin_deg = margin_m * DEGREES_PER_M;
    const double farthest_deg = fmin(fmax(-box[1], box[3]) + margin_deg, 90);
    extent_box(&output->extent,
               (struct vec2){margin_deg / cos(farthest_deg * DEGREE_RAD), margin_deg}, box);
    const bool polar = box[2] - box[0] >= 180; /* or too wide for any chart */
    if (cut_on_grid || (polar && on_grid)) {
        return cover_grid_box(output, margin_m, error);
    }
    text_format(output->bbox, sizeof output->bbox, ",\"bbox\":[%.8f,%.8f,%.8f,%.8f]",
                remainder(box[0], 360), box[1], remainder(box[2], 360), box[3]);
    return !polar ||
           error_input(error,
                       "%s: its shapes span half the world's longitudes; make it smaller, or "
                       "add a polygon whose kind is coverage",
                       source->name);
}

bool output_save(const char *path, const void *bytes, size_t size, struct error *error)
{
    FILE *stream = path[0] ? file_create(path, error) : stdout;
    if (!stream) {
        return false;
    }
    fwrite(bytes, 1, size, stream);
    return file_finish(stream, path[0] ? path : "the chart", error);
}
