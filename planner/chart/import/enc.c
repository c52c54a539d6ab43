#include "planner/chart/import/enc.h"

#include "common/text.h"
#include "common/units.h"
#include "planner/chart/import/enc_cell.h"
#include "planner/chart/import/vector.h"

#define DIGITS "0123456789"
#define NAME_SIZE 64
#define KILOMETRE_PER_HOUR_MPS (1 / 3.6)
/* A light or a sign this near a bridge hangs on it, and must not close the span that it marks. */
#define ON_BRIDGE_M 5.0

/* Values of attributes, from the S-57 and Inland ENC catalogues, as sets. */
#define VALUE(code) (1ULL << (code))
#define MAX_CODE 63
#define ANY_VALUE (~0ULL)
#define CATCOV_AVAILABLE VALUE(1)
#define CATFRY_CABLE VALUE(2)
/* By hand, whatever their colours. A mark for a preferred channel to starboard is left to port.
 * Inland, the right side of a waterway or channel looks downstream, which is to port from sea. */
#define CATLAM_PORT (VALUE(1) | VALUE(3) | VALUE(5) | VALUE(7))
#define CATLAM_STARBOARD (VALUE(2) | VALUE(4) | VALUE(6) | VALUE(8))
#define CATMPA_SUBMARINE VALUE(3)
#define CATREA_NO_ENTRY (VALUE(1) | VALUE(14) | VALUE(18)) /* safety zone, minefield, swimming */
#define CATREA_NO_WAKE VALUE(24)
/* Reserves and sanctuaries; waiting, no-wake and swinging areas. */
#define CATREA_OPEN                                                                              \
    (VALUE(4) | VALUE(5) | VALUE(6) | VALUE(7) | VALUE(22) | VALUE(23) | VALUE(19) | VALUE(24) | \
     VALUE(25))
#define CATWAT_EDDIES VALUE(2)
#define CATWED_SEA_GRASS VALUE(3)
/* Unknown, doubtful, unreliable; reported and not surveyed, or not confirmed. */
#define QUASOU_DOUBTFUL (VALUE(2) | VALUE(3) | VALUE(4) | VALUE(8) | VALUE(9))
/* Prohibited, restricted, to be avoided. */
#define RESTRN_NO_ENTRY (VALUE(7) | VALUE(8) | VALUE(14))
#define RESTRN_SLOW (VALUE(13) | VALUE(27)) /* no wake, speed restricted */
/* Partly submerged, dry, floating, above a river's mean level. */
#define WATLEV_SHOWING (VALUE(1) | VALUE(2) | VALUE(7) | VALUE(8))
#define WATLEV_DRYING (VALUE(4) | VALUE(5)) /* covers and uncovers, awash */

static const struct {
    int code; /* of CATZOC */
    const char *meaning;
} poor_zones[] = {
    {4, "low (zone of confidence C)"},
    {5, "poor (zone of confidence D)"},
    {6, "not assessed (zone of confidence U)"},
};

struct enc_reading {
    struct enc_merge *merge;
    struct output *output;
    const struct dataset *source;
    OGRLayerH layer;
    enum enc_role role;
    bool cell;
    struct {
        size_t count;
        struct vec2 first;
    } zones[COUNT_OF(poor_zones)];
};

/* Whether an attribute, which may be a list, has any of the values. */
static bool has_any(OGRFeatureH feature, const char *attribute, unsigned long long values)
{
    const int field = vector_field(feature, attribute);
    const char *text = field >= 0 ? OGR_F_GetFieldAsString(feature, field) : "";
    const char *colon = strchr(text, ':'); /* GDAL writes a list as (COUNT:A,B) */
    for (const char *at = colon ? colon : text; (at = strpbrk(at, DIGITS));
         at += strspn(at, DIGITS)) {
        const long code = strtol(at, NULL, 10);
        if (code <= MAX_CODE && (values & VALUE(code))) {
            return true;
        }
    }
    return false;
}

/* Whether it has a value, and all that it has are among these. */
static bool has_only(OGRFeatureH feature, const char *attribute, unsigned long long values)
{
    return has_any(feature, attribute, values) && !has_any(feature, attribute, ~values);
}

static json_t *plain(const char *kind)
{
    return json_pack("{ss}", "kind", kind);
}

static json_t *measured(const char *kind, const char *property, double value)
{
    return json_pack("{ssso}", "kind", kind, property, json_measure(value));
}

static json_t *sunken_hazard(OGRFeatureH feature)
{
    const double depth_m = enc_number(feature, "VALSOU");
    if (isnan(depth_m) || has_any(feature, "WATLEV", WATLEV_SHOWING) ||
        has_any(feature, "QUASOU", QUASOU_DOUBTFUL)) {
        return plain("obstacle");
    }
    return measured("shoal", "depth_m",
                    has_any(feature, "WATLEV", WATLEV_DRYING) ? fmin(depth_m, 0) : depth_m);
}

/* Between surveys, publishers give a new depth only as the note of a caution area: "Shoaling to
 * 2.4 ft / 0.73 meter". */
static json_t *shoaling(OGRFeatureH feature)
{
    const int field = vector_field(feature, "INFORM");
    char *at =
        field >= 0 ? strcasestr(OGR_F_GetFieldAsString(feature, field), "shoaling to") : NULL;
    if (!at) {
        return NULL;
    }
    double depth_m = NAN;
    while ((at = strpbrk(at, DIGITS))) {
        const double number = strtod(at, &at);
        at += strspn(at, " ");
        depth_m = STARTS_WITH_CI(at, "met") ? fmin(depth_m, number) : depth_m;
    }
    return measured("shoal", "depth_m", depth_m);
}

static bool hangs_on_bridge(const struct enc_reading *reading, OGRGeometryH geometry)
{
    return geometry && enc_merge_has_bridge(reading->merge, geometry,
                                            ON_BRIDGE_M * reading->output->units_per_m);
}

/* The properties of the object as a physical thing, or NULL. */
static json_t *hazard_of(const struct enc_reading *reading, OGRFeatureH feature,
                         OGRGeometryH geometry)
{
    switch (reading->role) {
    case ENC_LAND:
        return plain("land");
    case ENC_SHORE_STRUCTURE:
    case ENC_OBSTACLE:
        return plain("obstacle");
    case ENC_LATERAL_MARK:
        return plain(has_any(feature, "CATLAM", CATLAM_PORT)        ? "port_mark"
                     : has_any(feature, "CATLAM", CATLAM_STARBOARD) ? "starboard_mark"
                                                                    : "obstacle");
    case ENC_UNKNOWN: /* without a shape it is a table, or a group of other objects */
        return geometry ? plain("obstacle") : NULL;
    case ENC_MOUNTED:
        return hangs_on_bridge(reading, geometry) ? NULL : plain("obstacle");
    case ENC_ROUGH_WATER:
        return has_only(feature, "CATWAT", CATWAT_EDDIES) ? NULL : plain("obstacle");
    case ENC_WEED:
        return has_only(feature, "CATWED", CATWED_SEA_GRASS) ? NULL : plain("obstacle");
    case ENC_DEPTH_AREA:
        return measured("shoal", "depth_m", enc_number(feature, "DRVAL1"));
    case ENC_SUNKEN:
        return sunken_hazard(feature);
    case ENC_SOUNDING:
        return measured("shoal", "depth_m",
                        OGR_G_Is3D(geometry) ? OGR_G_GetZ(geometry, 0)
                                             : enc_number(feature, "DEPTH"));
    case ENC_OVERHEAD: /* nobody will open a bridge for us, so its open clearance does not count */
        return measured("bridge", "clearance_m",
                        fmin(enc_number(feature, "VERCLR"),
                             fmin(enc_number(feature, "VERCCL"), enc_number(feature, "VERCSA"))));
    case ENC_CAUTION:
        return shoaling(feature);
    case ENC_COVERAGE:
        return has_any(feature, "CATCOV", CATCOV_AVAILABLE) ? plain("coverage") : NULL;
    default:
        return NULL;
    }
}

static bool forbids_entry(enum enc_role role, OGRFeatureH feature)
{
    const bool rule_unknown = role == ENC_RESTRICTED && !has_any(feature, "RESTRN", ANY_VALUE) &&
                              !has_only(feature, "CATREA", CATREA_OPEN);
    const bool firing = role == ENC_MILITARY && !has_only(feature, "CATMPA", CATMPA_SUBMARINE);
    return rule_unknown || firing || has_any(feature, "RESTRN", RESTRN_NO_ENTRY) ||
           has_any(feature, "CATREA", CATREA_NO_ENTRY);
}

/* The properties of the rule that holds in it, or NULL. Many classes of area can carry one. */
static json_t *restriction_of(const struct enc_reading *reading, OGRFeatureH feature)
{
    if (forbids_entry(reading->role, feature)) {
        return plain("restricted");
    }
    if (reading->role == ENC_SPEED_LIMIT || has_any(feature, "RESTRN", RESTRN_SLOW) ||
        has_any(feature, "CATREA", CATREA_NO_WAKE)) {
        const double limit_mps = enc_number(feature, "lg_spd") * KILOMETRE_PER_HOUR_MPS;
        return measured("slow", "speed_mps",
                        limit_mps > 0 ? limit_mps : reading->output->options->slow_mps);
    }
    return NULL;
}

/* The properties of the way for traffic that it is, or NULL. A dredged area is where ships must
 * stay, and a part of a lane has no direction where it is a junction. */
static json_t *way_of(const struct enc_reading *reading, OGRFeatureH feature, OGRGeometryH geometry)
{
    const int dimension = geometry ? OGR_G_GetDimension(geometry) : 0;
    const double direction_deg = enc_number(feature, "ORIENT");
    if (dimension == 2 &&
        (reading->role == ENC_FAIRWAY || EQUAL(OGR_L_GetName(reading->layer), "DRGARE"))) {
        return plain("fairway");
    }
    if (dimension == 2 && reading->role == ENC_TRAFFIC_LANE && direction_deg >= 0 &&
        direction_deg <= 360) {
        return measured("traffic_lane", "direction_deg", direction_deg);
    }
    return dimension > 0 && reading->role == ENC_SEPARATION ? plain("separation_zone") : NULL;
}

static struct vec2 middle_of(OGRGeometryH geometry)
{
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    return (struct vec2){(box.MinX + box.MaxX) / 2, (box.MinY + box.MaxY) / 2};
}

/* Tells the user of what only a person can judge. */
static void report(struct enc_reading *reading, OGRFeatureH feature, const char *name,
                   struct vec2 place)
{
    if (reading->role == ENC_UNKNOWN) {
        source_note(reading->source,
                    "the object near %.5f, %.5f is of a class that is not known (%s), and counts "
                    "as an obstacle",
                    place.y, place.x, name);
    } else if (reading->role == ENC_CAUTION) {
        const int text = vector_field(feature, "INFORM");
        source_note(reading->source, "caution area near %.5f, %.5f: %s", place.y, place.x,
                    text >= 0 ? OGR_F_GetFieldAsString(feature, text)
                              : "read its note on a chart plotter");
    } else if (reading->role == ENC_FERRY && has_any(feature, "CATFRY", CATFRY_CABLE)) {
        source_note(reading->source, "a cable ferry crosses near %.5f, %.5f", place.y, place.x);
    }
    for (size_t zone = 0; reading->role == ENC_QUALITY && zone < COUNT_OF(poor_zones); zone++) {
        if (enc_number(feature, "CATZOC") == poor_zones[zone].code &&
            !reading->zones[zone].count++) {
            reading->zones[zone].first = place;
        }
    }
}

/* NULL properties write nothing. */
static bool write_shape(struct output *output, json_t *properties, const char *name,
                        OGRGeometryH geometry, struct error *error)
{
    if (!properties) {
        return true;
    }
    if (!geometry) {
        json_decref(properties);
        return error_input(error, "it has no shape, so the chart is damaged");
    }
    json_object_set_new(properties, "name", json_plain(name));
    return output_feature(output, properties, geometry, error);
}

static bool import_object(void *context, OGRFeatureH feature, struct error *error)
{
    struct enc_reading *reading = context;
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    geometry = geometry && !OGR_G_IsEmpty(geometry) ? geometry : NULL;
    if (reading->role == ENC_SOUNDING &&
        (!geometry || wkbFlatten(OGR_G_GetGeometryType(geometry)) != wkbPoint)) {
        return error_input(error,
                           "a sounding is not one point; export them with SPLIT_MULTIPOINT=ON");
    }
    char name[NAME_SIZE];
    text_format(name, sizeof name, "%s", OGR_L_GetName(reading->layer));
    if (reading->role == ENC_UNKNOWN) {
        text_format(name, sizeof name, "OBJL %g", enc_number(feature, "OBJL"));
    }
    if (geometry) {
        report(reading, feature, name, middle_of(geometry));
    }
    OGRGeometryH rest =
        geometry ? enc_merge_remainder(reading->merge, reading->source, reading->layer, feature)
                 : NULL;
    const bool written =
        write_shape(reading->output, hazard_of(reading, feature, geometry), name,
                    rest ? rest : geometry, error) &&
        write_shape(reading->output, restriction_of(reading, feature), name, geometry, error) &&
        write_shape(reading->output, way_of(reading, feature, geometry), name, geometry, error);
    OGR_G_DestroyGeometry(rest);
    return written && (!reading->cell || dataset_check_strictly(error));
}

bool enc_import_layer(struct enc_merge *merge, struct output *output, const struct dataset *source,
                      OGRLayerH layer, struct error *error)
{
    struct enc_reading reading = {merge,
                                  output,
                                  source,
                                  layer,
                                  enc_role_of(layer),
                                  .cell = dataset_has_format(source, "S57")};
    if (reading.role == ENC_HARMLESS &&
        OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), "RESTRN") < 0) {
        return true;
    }
    if (!output_use_system(output, OGR_L_GetSpatialRef(layer), error)) {
        return false;
    }
    if (reading.role == ENC_COVERAGE && enc_cell_is_overlay(source)) {
        /* Where it has no depths, it does not say that there is water. */
        OGRGeometryH surveyed = enc_merge_surveyed(merge, source);
        return OGR_G_IsEmpty(surveyed) ||
               write_shape(output, plain("coverage"), OGR_L_GetName(layer), surveyed, error);
    }
    if (!vector_each_feature(layer, import_object, &reading, error)) {
        return false;
    }
    for (size_t zone = 0; zone < COUNT_OF(poor_zones); zone++) {
        if (reading.zones[zone].count) {
            source_note(source,
                        "survey quality is %s near %.5f, %.5f (%zu such areas); expect uncharted "
                        "hazards there",
                        poor_zones[zone].meaning, reading.zones[zone].first.y,
                        reading.zones[zone].first.x, reading.zones[zone].count);
        }
    }
    return true;
}
