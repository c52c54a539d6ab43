#include "shore/import/enc.h"

#include "common/text.h"
#include "common/units.h"
#include "shore/import/vector.h"

#define ACRONYM_LENGTH 6
#define DIGITS "0123456789"

/* Values of attributes, from the S-57 object catalogue, as sets. */
#define VALUE(code) (1U << (code))
#define MAX_CODE 31
#define CATCOV_AVAILABLE VALUE(1)
#define CATREA_NO_ENTRY (VALUE(1) | VALUE(14) | VALUE(18)) /* safety zone, minefield, swimming */
#define CATREA_NO_WAKE VALUE(24)
#define QUASOU_DOUBTFUL (VALUE(2) | VALUE(3) | VALUE(4)) /* unknown, doubtful, unreliable */
#define RESTRN_NO_ENTRY \
    (VALUE(7) | VALUE(8) | VALUE(14))                   /* prohibited, restricted, to be avoided */
#define RESTRN_SLOW (VALUE(13) | VALUE(27))             /* no wake, speed restricted */
#define WATLEV_SHOWING (VALUE(1) | VALUE(2) | VALUE(7)) /* partly submerged, dry, floating */
#define WATLEV_DRYING (VALUE(4) | VALUE(5))             /* covers and uncovers, awash */

enum {
    UNIT_METRES = 1,
    DATUM_WGS84 = 2
};

enum role {
    ROLE_NONE,
    ROLE_LAND,
    ROLE_OBSTACLE,
    ROLE_DEPTH_AREA,
    ROLE_SUNKEN,
    ROLE_SOUNDING,
    ROLE_OVERHEAD,
    ROLE_COVERAGE,
    ROLE_CAUTION,
};

static const char *const role_classes[] = {
    [ROLE_LAND] = "LNDARE",
    [ROLE_OBSTACLE] =
        "BCNCAR BCNISD BCNLAT BCNSAW BCNSPP BOYCAR BOYINB BOYISD BOYLAT BOYSAW BOYSPP "
        "BUISGL CAUSWY CRANES DAMCON DAYMAR DRYDOC DYKCON FLODOC FNCLNE FORSTC FSHFAC GATCON "
        "GRIDRN "
        "HULKES ICEARE LITFLT LITVES LNDMRK LOGPON MARCUL MORFAC OFSPLF OILBAR PILPNT "
        "PONTON PYLONS RAPIDS SILTNK SLCONS WATFAL",
    [ROLE_DEPTH_AREA] = "DEPARE DRGARE UNSARE",
    [ROLE_SUNKEN] = "OBSTRN UWTROC WRECKS",
    [ROLE_SOUNDING] = "SOUNDG",
    [ROLE_OVERHEAD] = "BRIDGE CBLOHD CONVYR PIPOHD",
    [ROLE_COVERAGE] = "M_COVR",
    [ROLE_CAUTION] = "CTNARE",
};

struct reading {
    struct enc *enc;
    struct output *output;
    char acronym[ACRONYM_LENGTH + 1];
    enum role role;
    bool cell;
};

static enum role role_of(const char *acronym)
{
    for (enum role role = ROLE_LAND; role < COUNT_OF(role_classes); role++) {
        if (strlen(acronym) == ACRONYM_LENGTH && !strchr(acronym, ' ') &&
            strcasestr(role_classes[role], acronym)) {
            return role;
        }
    }
    return ROLE_NONE;
}

/* NaN if it is not known. */
static double number_of(OGRFeatureH feature, const char *attribute)
{
    const int field = vector_field(feature, attribute);
    double number = NAN;
    return field >= 0 && text_to_number(OGR_F_GetFieldAsString(feature, field), &number) ? number
                                                                                         : NAN;
}

/* Whether an attribute, which may be a list, has any of the values. */
static bool has_any(OGRFeatureH feature, const char *attribute, unsigned values)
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
    const double depth_m = number_of(feature, "VALSOU");
    if (isnan(depth_m) || has_any(feature, "WATLEV", WATLEV_SHOWING) ||
        has_any(feature, "QUASOU", QUASOU_DOUBTFUL)) {
        return plain("obstacle");
    }
    return measured("shoal", "depth_m",
                    has_any(feature, "WATLEV", WATLEV_DRYING) ? fmin(depth_m, 0) : depth_m);
}

/* The properties of the object as a physical thing, or NULL. */
static json_t *hazard_of(enum role role, OGRFeatureH feature, OGRGeometryH geometry)
{
    switch (role) {
    case ROLE_LAND:
        return plain("land");
    case ROLE_OBSTACLE:
        return plain("obstacle");
    case ROLE_DEPTH_AREA:
        return measured("shoal", "depth_m", number_of(feature, "DRVAL1"));
    case ROLE_SUNKEN:
        return sunken_hazard(feature);
    case ROLE_SOUNDING:
        return measured("shoal", "depth_m",
                        OGR_G_Is3D(geometry) ? OGR_G_GetZ(geometry, 0)
                                             : number_of(feature, "DEPTH"));
    case ROLE_OVERHEAD: /* nobody will open a bridge for us, so its open clearance does not count */
        return measured("bridge", "clearance_m",
                        fmin(number_of(feature, "VERCLR"),
                             fmin(number_of(feature, "VERCCL"), number_of(feature, "VERCSA"))));
    case ROLE_COVERAGE:
        return has_any(feature, "CATCOV", CATCOV_AVAILABLE) ? plain("coverage") : NULL;
    case ROLE_CAUTION:
    case ROLE_NONE:
        break;
    }
    return NULL;
}

/* The properties of the rule that holds in it, or NULL. Many classes of area can carry one. */
static json_t *restriction_of(OGRFeatureH feature, double slow_mps)
{
    if (has_any(feature, "RESTRN", RESTRN_NO_ENTRY) ||
        has_any(feature, "CATREA", CATREA_NO_ENTRY)) {
        return plain("restricted");
    }
    if (has_any(feature, "RESTRN", RESTRN_SLOW) || has_any(feature, "CATREA", CATREA_NO_WAKE)) {
        return measured("slow", "speed_mps", slow_mps);
    }
    return NULL;
}

/* Writes the part of the shape that no finer cell covers. NULL properties write nothing. */
static bool write_shape(const struct reading *reading, json_t *properties, OGRGeometryH geometry,
                        struct error *error)
{
    if (!properties) {
        return true;
    }
    if (!geometry || OGR_G_IsEmpty(geometry)) {
        json_decref(properties);
        return error_input(error, "it has no shape, so the chart is damaged");
    }
    json_object_set_new(properties, "name", json_string(reading->acronym));
    OGRGeometryH finer = reading->enc->finer;
    OGRGeometryH rest = NULL;
    if (reading->cell && reading->role != ROLE_COVERAGE && finer &&
        OGR_G_Intersects(geometry, finer)) {
        OGRGeometryH valid = OGR_G_MakeValid(geometry);
        rest = valid ? OGR_G_Difference(valid, finer) : NULL;
        OGR_G_DestroyGeometry(valid);
    }
    const bool written = output_feature(reading->output, properties, rest ? rest : geometry, error);
    OGR_G_DestroyGeometry(rest);
    return written;
}

static void add_coverage(struct enc *enc, OGRGeometryH geometry)
{
    OGRGeometryH before = enc->current;
    enc->current = before ? OGR_G_Union(before, geometry) : OGR_G_Clone(geometry);
    OGR_G_DestroyGeometry(before);
}

static bool import_object(void *context, OGRFeatureH feature, struct error *error)
{
    const struct reading *reading = context;
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (reading->role == ROLE_SOUNDING &&
        (!geometry || wkbFlatten(OGR_G_GetGeometryType(geometry)) != wkbPoint)) {
        return error_input(error,
                           "a sounding is not one point; export them with SPLIT_MULTIPOINT=ON");
    }
    json_t *hazard = hazard_of(reading->role, feature, geometry);
    if (reading->role == ROLE_COVERAGE && reading->cell && hazard && geometry) {
        add_coverage(reading->enc, geometry);
    }
    reading->enc->caution_count += reading->role == ROLE_CAUTION;
    return write_shape(reading, hazard, geometry, error) &&
           write_shape(reading, restriction_of(feature, reading->output->options->slow_mps),
                       geometry, error) &&
           (!reading->cell || source_check_strictly(error));
}

bool enc_is_object_class(const struct source *source, OGRLayerH layer)
{
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
    const char *name = OGR_L_GetName(layer);
    /* GDAL gives every S-57 object an OBJL field. "Bridge" alone may be anyone's layer. */
    return source_has_format(source, "S57") ||
           (strlen(name) == ACRONYM_LENGTH && OGR_FD_GetFieldIndex(definition, "OBJL") >= 0);
}

bool enc_import_layer(struct enc *enc, struct output *output, const struct source *source,
                      OGRLayerH layer, struct error *error)
{
    const char *name = OGR_L_GetName(layer);
    struct reading reading = {enc, output, .role = role_of(name),
                              .cell = source_has_format(source, "S57")};
    text_format(reading.acronym, sizeof reading.acronym, "%s", name);
    if (reading.cell && EQUAL(name, "Generic")) {
        source_note(source, "left out %lld objects of classes that are not in the S-57 catalogue",
                    (long long)OGR_L_GetFeatureCount(layer, TRUE));
    }
    if (reading.role == ROLE_NONE &&
        OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), "RESTRN") < 0) {
        return true;
    }
    return output_use_system(output, source, OGR_L_GetSpatialRef(layer), error) &&
           vector_each_feature(layer, import_object, &reading, error);
}

/* A field of the cell's own description, or NaN. */
static double described(const struct source *source, const char *field)
{
    OGRLayerH layer = GDALDatasetGetLayerByName(source->dataset, "DSID");
    if (!layer || !source_has_format(source, "S57")) {
        return NAN;
    }
    OGR_L_ResetReading(layer);
    OGRFeatureH description = OGR_L_GetNextFeature(layer);
    const double number = description ? number_of(description, field) : NAN;
    OGR_F_Destroy(description);
    return number;
}

int enc_scale(const struct source *source)
{
    const double scale = described(source, "DSPM_CSCL");
    return scale > 0 && scale < INT_MAX ? (int)scale : 0;
}

bool enc_check_cell(const struct source *source, struct error *error)
{
    if (!source_check_strictly(error)) {
        return false;
    }
    const double applied = fmax(described(source, "DSID_UPDN"), 0);
    const long latest = source->latest_update;
    if (applied < (double)latest) { /* GDAL stops without a word at the first that is missing */
        return error_input(error,
                           "update .%03.0f is missing from beside it, or damaged, so the cell "
                           "cannot be brought up to .%03ld",
                           applied + 1, latest);
    }
    if (described(source, "DSID_EDTN") == 0) {
        return error_input(error, "the cell has been cancelled by its publisher");
    }
    if (described(source, "DSPM_DUNI") != UNIT_METRES ||
        described(source, "DSPM_HUNI") != UNIT_METRES ||
        described(source, "DSPM_HDAT") != DATUM_WGS84) {
        return error_input(error, "the cell is not in metres on WGS 84, as an ENC must be");
    }
    return GDALDatasetGetLayerByName(source->dataset, "M_COVR") ||
           error_input(error, "the cell has no M_COVR object to say what it covers");
}

void enc_end_source(struct enc *enc, const struct source *source)
{
    if (enc->caution_count) {
        source_note(source,
                    "the notes of its caution areas (%zu) are not read; look at them on a plotter",
                    enc->caution_count);
    }
    enc->caution_count = 0;
    OGR_G_DestroyGeometry(enc->finer);
    enc->finer = enc->current ? OGR_G_Clone(enc->current) : NULL;
}

void enc_release(struct enc *enc)
{
    OGR_G_DestroyGeometry(enc->finer);
    OGR_G_DestroyGeometry(enc->current);
}
