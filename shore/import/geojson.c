#include "shore/import/geojson.h"

#include <cpl_string.h>

#include "common/text.h"
#include "common/text_file.h"
#include "shore/import/scan.h"

#define CRS_NAME_SIZE 256

enum member {
    TYPE,
    FEATURES,
    GEOMETRIES,
    GEOMETRY,
    PROPERTIES,
    COORDINATES,
    BBOX,
    CRS,
    MEMBER_COUNT
};

static const char *const keys[MEMBER_COUNT] = {
    "type", "features", "geometries", "geometry", "properties", "coordinates", "bbox", "crs",
};

static const struct {
    const char *name;
    const char *multiple;
    OGRwkbGeometryType type;
} shape_types[] = {
    {"Point", "MultiPoint", wkbPoint},
    {"LineString", "MultiLineString", wkbLineString},
    {"Polygon", "MultiPolygon", wkbPolygon},
};

struct object {
    const char *start;
    const char *members[MEMBER_COUNT];
};

struct reader {
    struct output *output;
    const char *text;
    struct error *error;
};

static bool blame(const struct reader *reader, const char *value)
{
    return scan_blame(reader->text, value, reader->error);
}

static bool refuse(const struct reader *reader, const char *value, const char *cause)
{
    return error_input(reader->error, "%s", cause) || blame(reader, value);
}

static bool find_members(const struct reader *reader, const char *value, struct object *object)
{
    *object = (struct object){.start = value};
    for (const char *key = *value == '{' ? scan_first(value) : NULL; key;
         key = scan_next(scan_next(key))) {
        for (enum member member = 0; member < MEMBER_COUNT; member++) {
            if (scan_is_word(key, keys[member])) {
                if (object->members[member]) {
                    return error_input(reader->error, "\"%s\" is repeated", keys[member]) ||
                           blame(reader, key);
                }
                object->members[member] = scan_next(key);
            }
        }
    }
    return true;
}

static bool add_position(const struct reader *reader, const char *position, OGRGeometryH shape)
{
    const char *first = scan_is_array(position) ? scan_first(position) : NULL;
    const double x = scan_number(first);
    const double y = scan_number(scan_next(first));
    OGR_G_AddPoint_2D(shape, x, y);
    return isfinite(x + y) || refuse(reader, position, "a position must be two numbers, [x, y]");
}

static bool add_coordinates(const struct reader *reader, const char *coordinates,
                            OGRGeometryH shape)
{
    const int dimension = OGR_G_GetDimension(shape);
    if (!scan_is_array(coordinates)) {
        return refuse(reader, coordinates, "the coordinates are not nested as the type needs");
    }
    if (dimension == 0) {
        return !scan_first(coordinates) || add_position(reader, coordinates, shape);
    }
    bool added = true;
    for (const char *item = scan_first(coordinates); added && item; item = scan_next(item)) {
        if (dimension == 1) {
            added = add_position(reader, item, shape);
        } else {
            OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
            added = add_coordinates(reader, item, ring) &&
                    (!OGR_G_IsEmpty(ring) || refuse(reader, item, "a ring has no positions"));
            OGR_G_CloseRings(ring);
            OGR_G_AddGeometryDirectly(shape, ring);
        }
    }
    return added;
}

static bool import_shape(const struct reader *reader, OGRwkbGeometryType type,
                         const char *coordinates, json_t *properties)
{
    OGRGeometryH shape = OGR_G_CreateGeometry(type);
    const bool imported =
        add_coordinates(reader, coordinates, shape) &&
        (output_feature(reader->output, json_incref(properties), shape, reader->error) ||
         blame(reader, coordinates));
    OGR_G_DestroyGeometry(shape);
    return imported;
}

static bool import_geometry(const struct reader *reader, const struct object *object,
                            json_t *properties)
{
    const char *coordinates = object->members[COORDINATES];
    for (size_t index = 0; index < COUNT_OF(shape_types); index++) {
        const bool multiple = scan_is_word(object->members[TYPE], shape_types[index].multiple);
        if (!multiple && !scan_is_word(object->members[TYPE], shape_types[index].name)) {
            continue;
        }
        bool imported =
            scan_is_array(coordinates) ||
            refuse(reader, object->start, "\"coordinates\" is missing, or is not a list");
        for (const char *part = multiple ? scan_first(coordinates) : coordinates; imported && part;
             part = multiple ? scan_next(part) : NULL) {
            imported = import_shape(reader, shape_types[index].type, part, properties);
        }
        return imported;
    }
    return refuse(reader, object->start,
                  "\"type\" must be FeatureCollection, Feature or a GeoJSON geometry");
}

static bool import_object(const struct reader *reader, const struct object *object,
                          json_t *properties);

static bool import_value(const struct reader *reader, const char *value, json_t *properties)
{
    struct object object;
    return find_members(reader, value, &object) && import_object(reader, &object, properties);
}

static bool import_collection(const struct reader *reader, const struct object *object,
                              enum member list, json_t *properties)
{
    bool imported = scan_is_array(object->members[list]) ||
                    error_input(reader->error, "\"%s\" is missing, or is not a list", keys[list]) ||
                    blame(reader, object->start);
    for (const char *item = scan_first(object->members[list]); imported && item;
         item = scan_next(item)) {
        imported = import_value(reader, item, properties);
    }
    return imported;
}

static bool import_feature(const struct reader *reader, const struct object *feature)
{
    const char *geometry = feature->members[GEOMETRY];
    const char *given = feature->members[PROPERTIES];
    if (!geometry) {
        return refuse(reader, feature->start, "\"geometry\" is missing");
    }
    json_t *properties = scan_load(given && *given == '{' ? given : "{}", reader->error);
    const bool imported = properties
                              ? scan_is_null(geometry) || import_value(reader, geometry, properties)
                              : blame(reader, given);
    json_decref(properties);
    return imported;
}

/* scan_document bounds the depth of the recursion. */
static bool import_object(const struct reader *reader, const struct object *object,
                          json_t *properties)
{
    const char *type = object->members[TYPE];
    if (scan_is_word(type, "FeatureCollection")) {
        return import_collection(reader, object, FEATURES, properties);
    }
    if (scan_is_word(type, "GeometryCollection")) {
        return import_collection(reader, object, GEOMETRIES, properties);
    }
    return scan_is_word(type, "Feature") ? import_feature(reader, object)
                                         : import_geometry(reader, object, properties);
}

static bool import_bbox(const struct reader *reader, const char *bbox)
{
    double numbers[7];
    size_t count = 0;
    bool valid = scan_is_array(bbox);
    for (const char *item = scan_first(bbox); item && count < COUNT_OF(numbers);
         item = scan_next(item)) {
        numbers[count] = scan_number(item);
        valid &= isfinite(numbers[count++]);
    }
    if (!valid || (count != 4 && count != 6)) {
        return refuse(reader, bbox, "\"bbox\" is not [west, south, east, north]");
    }
    const double west = numbers[0];
    const double south = numbers[1];
    const double east = numbers[count / 2];
    const double north = numbers[count / 2 + 1];
    return output_coverage(
               reader->output,
               (double[4][2]){{west, south}, {east, south}, {east, north}, {west, north}},
               reader->error) ||
           blame(reader, bbox);
}

/* GDAL is given only a URN or the OGC's own address, as it would open any other name as a file. */
static void name_system(const json_t *crs, char name[CRS_NAME_SIZE])
{
    const json_t *properties = json_object_get(crs, "properties");
    const char *given = json_text(properties, json_object_get(properties, "urn") ? "urn" : "name");
    const size_t authority = strcspn(given, ":");
    if (!json_is_object(crs)) {
        text_format(name, CRS_NAME_SIZE, "WGS84");
    } else if (EQUAL(json_text(crs, "type"), "EPSG")) {
        text_format(name, CRS_NAME_SIZE, "EPSG:%.0f", json_measure_at(properties, "code"));
    } else if (STARTS_WITH_CI(given, "urn:ogc:def:crs") ||
               STARTS_WITH_CI(given, "http://www.opengis.net/def/crs/")) {
        text_format(name, CRS_NAME_SIZE, "%s", given);
    } else {
        text_format(name, CRS_NAME_SIZE, "urn:ogc:def:crs:%.*s:%s", (int)authority, given,
                    given + authority);
    }
}

static bool use_system(const struct reader *reader, const struct source *source, const char *value)
{
    const bool named = value && !reader->output->options->crs[0];
    json_t *crs = scan_load(named ? value : "null", reader->error);
    if (!crs) {
        return blame(reader, value);
    }
    char name[CRS_NAME_SIZE];
    name_system(crs, name);
    json_decref(crs);
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    const bool used = OSRSetFromUserInput(system, name) == OGRERR_NONE
                          ? output_use_system(reader->output, source, system, reader->error)
                          : refuse(reader, value,
                                   "\"crs\" does not name a coordinate system; name one with "
                                   "`cox chart import --crs EPSG:N`");
    OSRRelease(system);
    return used;
}

/* A file's bbox is its coverage, unless one of its own features is. */
static bool import_text(const struct reader *reader, const struct source *source)
{
    const char *value = scan_document(reader->text, reader->error);
    struct object root;
    if (!value || !find_members(reader, value, &root)) {
        return false;
    }
    const size_t coverage_count = reader->output->coverage_count;
    const char *bbox = root.members[BBOX];
    json_t *no_properties = json_object();
    const bool imported = use_system(reader, source, root.members[CRS]) &&
                          import_object(reader, &root, no_properties);
    json_decref(no_properties);
    return imported &&
           (!bbox || scan_is_null(bbox) || reader->output->coverage_count > coverage_count ||
            import_bbox(reader, bbox));
}

bool geojson_import(struct output *output, const struct source *source, struct error *error)
{
    GByte *bytes = NULL;
    vsi_l_offset size = 0;
    if (!VSIIngestFile(NULL, source->path, &bytes, &size, -1)) {
        return source_check(error) && error_input(error, "cannot be read");
    }
    /* GDAL's memory is malloc's. */
    char *text = text_file_decode((char *)bytes, size, error);
    const bool imported = text && import_text(&(struct reader){output, text, error}, source);
    free(text);
    return imported;
}
