#include "planner/chart/import/enc_merge.h"

#include "common/memory.h"
#include "planner/chart/import/enc_cell.h"
#include "planner/chart/import/vector.h"

/* Two drawings of one thing lie within a millimetre on the coarser chart. */
#define DRAWING_ERROR_M 1e-3
#define METRES_PER_DEGREE 111e3

struct merged_outline {
    const char *acronym;
    OGRGeometryH geometry;
    OGREnvelope box;
    bool surveyed; /* an area of land or of known depth */
};

struct merged_cell {
    double scale;
    struct merged_outline *outlines;
    size_t count;
    size_t capacity;
    OGRGeometryH surveyed; /* made when it is first needed */
};

struct enc_merge {
    const struct datasets *sources;
    struct merged_cell *cells; /* one for each source */
};

struct shape_gathering {
    struct merged_cell *cell;
    const char *acronym;
    enum enc_role role;
};

static bool can_give_way(enum enc_role role)
{
    return role == ENC_DEPTH_AREA || role == ENC_LAND || role == ENC_SHORE_STRUCTURE ||
           role == ENC_OVERHEAD;
}

static bool has_depth(enum enc_role role, OGRFeatureH feature)
{
    return role == ENC_DEPTH_AREA && !isnan(enc_number(feature, "DRVAL1"));
}

static bool keep_outline(void *context, OGRFeatureH feature, struct error *error)
{
    const struct shape_gathering *gathering = context;
    struct merged_cell *cell = gathering->cell;
    struct merged_outline outline = {gathering->acronym, .geometry = OGR_F_StealGeometry(feature)};
    if (outline.geometry) {
        OGR_G_GetEnvelope(outline.geometry, &outline.box);
        outline.surveyed = OGR_G_GetDimension(outline.geometry) == 2 &&
                           (gathering->role == ENC_LAND || has_depth(gathering->role, feature));
        cell->outlines =
            memory_grow(cell->outlines, &cell->capacity, cell->count + 1, sizeof outline);
        cell->outlines[cell->count++] = outline;
    }
    return isnan(cell->scale) || dataset_check_strictly(error);
}

static bool gather(struct merged_cell *cell, const struct dataset *source, bool alone,
                   struct error *error)
{
    cell->scale = enc_cell_scale(source);
    const bool overlaps = (!alone && !isnan(cell->scale)) || enc_cell_is_overlay(source);
    for (int index = 0; index < GDALDatasetGetLayerCount(source->dataset); index++) {
        OGRLayerH layer = GDALDatasetGetLayer(source->dataset, index);
        struct shape_gathering gathering = {cell, OGR_L_GetName(layer), enc_role_of(layer)};
        const bool needed =
            overlaps ? can_give_way(gathering.role) : gathering.role == ENC_OVERHEAD;
        if (needed && enc_is_object_class(layer) &&
            !vector_each_feature(layer, keep_outline, &gathering, error)) {
            return error_context(error, "%s", source->name);
        }
    }
    return true;
}

struct enc_merge *enc_merge_create(const struct datasets *sources, struct error *error)
{
    struct enc_merge *merge = memory_new(1, sizeof *merge);
    *merge = (struct enc_merge){sources, memory_new(sources->count, sizeof *merge->cells)};
    for (size_t index = 0; index < sources->count; index++) {
        if (!gather(&merge->cells[index], &sources->items[index], sources->count == 1, error)) {
            enc_merge_destroy(merge);
            return NULL;
        }
    }
    return merge;
}

void enc_merge_destroy(struct enc_merge *merge)
{
    for (size_t index = 0; index < merge->sources->count; index++) {
        const struct merged_cell *cell = &merge->cells[index];
        for (size_t outline = 0; outline < cell->count; outline++) {
            OGR_G_DestroyGeometry(cell->outlines[outline].geometry);
        }
        OGR_G_DestroyGeometry(cell->surveyed);
        free(cell->outlines);
    }
    free(merge->cells);
    free(merge);
}

/* The caller destroys it. GEOS reports each ring that touches itself, as S-57's may. */
static OGRGeometryH valid_copy(OGRGeometryH geometry)
{
    CPLPushErrorHandler(CPLQuietErrorHandler);
    OGRGeometryH valid = OGR_G_MakeValid(geometry);
    CPLPopErrorHandler();
    return valid ? valid : OGR_G_Clone(geometry);
}

static void add_polygons(OGRGeometryH polygons, OGRGeometryH geometry)
{
    if (wkbFlatten(OGR_G_GetGeometryType(geometry)) == wkbPolygon) {
        OGR_G_AddGeometry(polygons, geometry);
        return;
    }
    for (int part = 0; part < OGR_G_GetGeometryCount(geometry); part++) {
        add_polygons(polygons, OGR_G_GetGeometryRef(geometry, part));
    }
}

static OGRGeometryH surveyed_by(struct merged_cell *cell)
{
    if (cell->surveyed) {
        return cell->surveyed;
    }
    OGRGeometryH polygons = OGR_G_CreateGeometry(wkbMultiPolygon);
    for (size_t index = 0; index < cell->count; index++) {
        if (cell->outlines[index].surveyed) {
            OGRGeometryH valid = valid_copy(cell->outlines[index].geometry);
            add_polygons(polygons, valid);
            OGR_G_DestroyGeometry(valid);
        }
    }
    cell->surveyed = OGR_G_IsEmpty(polygons) ? NULL : OGR_G_UnionCascaded(polygons);
    OGR_G_DestroyGeometry(polygons);
    cell->surveyed = cell->surveyed ? cell->surveyed : OGR_G_CreateGeometry(wkbMultiPolygon);
    return cell->surveyed;
}

OGRGeometryH enc_merge_surveyed(struct enc_merge *merge, const struct dataset *source)
{
    return surveyed_by(&merge->cells[source - merge->sources->items]);
}

static bool boxes_meet(const OGREnvelope *a, const OGREnvelope *b, double reach)
{
    return a->MinX <= b->MaxX + reach && b->MinX <= a->MaxX + reach && a->MinY <= b->MaxY + reach &&
           b->MinY <= a->MaxY + reach;
}

static bool may_have_surveyed(const struct merged_cell *cell, const OGREnvelope *box)
{
    for (size_t index = 0; index < cell->count; index++) {
        if (cell->outlines[index].surveyed && boxes_meet(&cell->outlines[index].box, box, 0)) {
            return true;
        }
    }
    return false;
}

static bool draws(const struct merged_cell *cell, const char *acronym, OGRGeometryH geometry,
                  double reach)
{
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    for (size_t index = 0; index < cell->count; index++) {
        const struct merged_outline *outline = &cell->outlines[index];
        if (boxes_meet(&outline->box, &box, reach) && EQUAL(outline->acronym, acronym)) {
            const double distance = OGR_G_Distance(outline->geometry, geometry);
            if (distance >= 0 && distance <= reach) {
                return true;
            }
        }
    }
    return false;
}

OGRGeometryH enc_merge_remainder(struct enc_merge *merge, const struct dataset *source,
                                 OGRLayerH layer, OGRFeatureH feature)
{
    const struct merged_cell *own = &merge->cells[source - merge->sources->items];
    const enum enc_role role = enc_role_of(layer);
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    if (!can_give_way(role) || !geometry || OGR_G_GetDimension(geometry) == 0) {
        return NULL;
    }
    const bool unknown = role == ENC_DEPTH_AREA && !has_depth(role, feature);
    const double reach_deg = DRAWING_ERROR_M * own->scale / METRES_PER_DEGREE;
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    OGRGeometryH rest = NULL;
    for (struct merged_cell *other = merge->cells; other < merge->cells + merge->sources->count;
         other++) {
        const bool better =
            other->scale < own->scale || (unknown && other != own && other->scale == own->scale);
        if (!better || !may_have_surveyed(other, &box) ||
            (role != ENC_DEPTH_AREA && !draws(other, OGR_L_GetName(layer), geometry, reach_deg))) {
            continue;
        }
        rest = rest ? rest : valid_copy(geometry);
        OGRGeometryH less = OGR_G_Difference(rest, surveyed_by(other));
        if (less) {
            OGR_G_DestroyGeometry(rest);
            rest = less;
        }
    }
    return rest;
}

bool enc_merge_has_bridge(const struct enc_merge *merge, OGRGeometryH geometry, double reach)
{
    for (size_t index = 0; index < merge->sources->count; index++) {
        if (draws(&merge->cells[index], "BRIDGE", geometry, reach)) {
            return true;
        }
    }
    return false;
}
