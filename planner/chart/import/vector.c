#include "planner/chart/import/vector.h"

#include "common/quote.h"
#include "common/text.h"
#include "common/units.h"
#include "planner/chart/meaning.h"

#define TEXT_SIZE 256

static const struct {
    const char *field;
    const char *property;
} number_fields[] = {
    {"depth_m", "depth_m"},
    {"clearance_m", "clearance_m"},
    {"clearance_", "clearance_m"}, /* a Shapefile's names have ten letters */
    {"speed_mps", "speed_mps"},
    {"radius_m", "radius_m"},
    {"direction_deg", "direction_deg"},
    {"direction_", "direction_deg"},
};

bool vector_each_feature(OGRLayerH layer, vector_visitor *visit, void *context, struct error *error)
{
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature = NULL; (feature = OGR_L_GetNextFeature(layer));) {
        const long long id = OGR_F_GetFID(feature);
        const bool visited = dataset_check(error) && visit(context, feature, error);
        OGR_F_Destroy(feature);
        if (!visited) {
            return error_context(error, "layer %s, feature %lld", OGR_L_GetName(layer), id);
        }
    }
    return dataset_check(error) || error_context(error, "layer %s", OGR_L_GetName(layer));
}

int vector_field(OGRFeatureH feature, const char *name)
{
    const int field = OGR_F_GetFieldIndex(feature, name);
    return field >= 0 && OGR_F_IsFieldSetAndNotNull(feature, field) &&
                   OGR_F_GetFieldAsString(feature, field)[0]
               ? field
               : -1;
}

static void copy_text(OGRFeatureH feature, const char *name, json_t *properties)
{
    const int field = vector_field(feature, name);
    if (field >= 0) {
        char text[TEXT_SIZE];
        quote_plain(text, sizeof text, OGR_F_GetFieldAsString(feature, field));
        json_object_set_new(properties, name, json_string(text));
    }
}

/* GDAL drops what it does not understand of a GeoJSON feature, so its own text is used. */
static bool import_geojson_feature(struct output *output, const char *text, OGRGeometryH geometry,
                                   struct error *error)
{
    json_t *feature = json_loads(text, 0, NULL);
    json_t *properties = json_object();
    json_object_update(properties, json_object_get(feature, "properties"));
    const bool shapeless = json_is_null(json_object_get(feature, "geometry"));
    const bool parsed = feature != NULL;
    json_decref(feature);
    if (parsed && geometry) {
        return output_feature(output, properties, geometry, error);
    }
    json_decref(properties);
    return shapeless || error_input(error, "it is not a valid GeoJSON feature");
}

static bool import_feature(void *context, OGRFeatureH feature, struct error *error)
{
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (OGR_F_GetNativeData(feature)) {
        return import_geojson_feature(context, OGR_F_GetNativeData(feature), geometry, error);
    }
    if (!geometry) {
        return true;
    }
    json_t *properties = json_object();
    copy_text(feature, "kind", properties);
    copy_text(feature, "name", properties);
    for (int field = 0; field < OGR_F_GetFieldCount(feature); field++) {
        const char *name = OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, field));
        if (meaning_names_size(name)) { /* for the chart's reader to judge */
            copy_text(feature, name, properties);
        }
    }
    for (size_t index = 0; index < COUNT_OF(number_fields); index++) {
        const int field = vector_field(feature, number_fields[index].field);
        if (field < 0) {
            continue;
        }
        const char *text = OGR_F_GetFieldAsString(feature, field);
        double number = 0;
        if (!text_to_number(text, &number)) {
            json_decref(properties);
            return error_input(error, "%s: '%.40s' is not a number", number_fields[index].field,
                               text);
        }
        json_object_set_new(properties, number_fields[index].property, json_real(number));
    }
    return output_feature(context, properties, geometry, error);
}

/* A GeoJSON file's bbox is its coverage, unless one of its own features is. */
static bool import_bbox(struct output *output, OGRLayerH layer, struct error *error)
{
    const char *members = GDALGetMetadataItem(layer, "NATIVE_DATA", "NATIVE_DATA");
    json_t *root = members ? json_loads(members, 0, NULL) : NULL;
    if (members && !root) {
        return error_input(error, "not valid JSON outside its features; is there a NaN?");
    }
    const json_t *bbox = json_object_get(root, "bbox");
    const size_t half = json_array_size(bbox) / 2;
    const double west = json_measure_value(json_array_get(bbox, 0));
    const double south = json_measure_value(json_array_get(bbox, 1));
    const double east = json_measure_value(json_array_get(bbox, half));
    const double north = json_measure_value(json_array_get(bbox, half + 1));
    const bool given = bbox != NULL;
    json_decref(root);
    if (given && (half < 2 || isnan(west + south + east + north))) {
        return error_input(error, "'bbox' is not [west, south, east, north]");
    }
    return !given ||
           output_coverage(
               output, (double[4][2]){{west, south}, {east, south}, {east, north}, {west, north}},
               error);
}

bool vector_import_layer(struct output *output, OGRLayerH layer, struct error *error)
{
    const size_t coverage_count = output->coverage_count;
    return output_use_system(output, OGR_L_GetSpatialRef(layer), error) &&
           vector_each_feature(layer, import_feature, output, error) &&
           (output->coverage_count > coverage_count || import_bbox(output, layer, error));
}
