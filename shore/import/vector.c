#include "shore/import/vector.h"

#include "common/quote.h"
#include "common/text.h"
#include "common/units.h"

#define TEXT_SIZE 256

static const struct {
    const char *field;
    const char *property;
} number_fields[] = {
    {"depth_m", "depth_m"},        {"clearance_m", "clearance_m"},
    {"clearance_", "clearance_m"}, /* a Shapefile's names have ten letters */
    {"speed_mps", "speed_mps"},    {"radius_m", "radius_m"},
};

bool vector_each_feature(OGRLayerH layer, vector_visitor *visit, void *context, struct error *error)
{
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature = NULL; (feature = OGR_L_GetNextFeature(layer));) {
        const long long id = OGR_F_GetFID(feature);
        const bool visited = source_check(error) && visit(context, feature, error);
        OGR_F_Destroy(feature);
        if (!visited) {
            return error_context(error, "layer %s, feature %lld", OGR_L_GetName(layer), id);
        }
    }
    return source_check(error) || error_context(error, "layer %s", OGR_L_GetName(layer));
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

static bool import_feature(void *context, OGRFeatureH feature, struct error *error)
{
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (!geometry) {
        return true;
    }
    json_t *properties = json_object();
    copy_text(feature, "kind", properties);
    copy_text(feature, "name", properties);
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

bool vector_import_layer(struct output *output, const struct source *source, OGRLayerH layer,
                         struct error *error)
{
    return output_use_system(output, source, OGR_L_GetSpatialRef(layer), error) &&
           vector_each_feature(layer, import_feature, output, error);
}
