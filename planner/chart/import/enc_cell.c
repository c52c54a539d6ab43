#include "planner/chart/import/enc_cell.h"

#include <cpl_conv.h>
#include <cpl_string.h>

#include "common/text.h"
#include "common/units.h"
#include "planner/chart/import/enc_catalogue.h"

enum {
    UNIT_METRES = 1,
    DATUM_WGS84 = 2,
    LAST_USAGE_BAND = 9, /* overlays are numbered beyond it */
    EDITION_CANCELLED = 0,
};

/* The description of a cell or an update, for the caller to destroy; or NULL. */
static OGRFeatureH description_of(GDALDatasetH dataset)
{
    OGRLayerH layer = dataset ? GDALDatasetGetLayerByName(dataset, "DSID") : NULL;
    if (!layer || !EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "S57")) {
        return NULL;
    }
    OGR_L_ResetReading(layer);
    return OGR_L_GetNextFeature(layer);
}

/* A field of that description, or NaN. */
static double described(GDALDatasetH dataset, const char *field)
{
    OGRFeatureH description = description_of(dataset);
    const double number = description ? enc_number(description, field) : NAN;
    OGR_F_Destroy(description);
    return number;
}

double enc_cell_scale(const struct dataset *source)
{
    const double scale = described(source->dataset, "DSPM_CSCL");
    return scale > 0 ? scale : NAN;
}

bool enc_cell_is_overlay(const struct dataset *source)
{
    return described(source->dataset, "DSID_INTU") > LAST_USAGE_BAND;
}

static bool same_cell(const char *one_path, const char *other_path)
{
    char stem[PATH_MAX];
    text_format(stem, sizeof stem, "%s", CPLGetBasename(one_path));
    return EQUAL(stem, CPLGetBasename(other_path));
}

/* Of two copies that claim the same issue neither is later, so the hazards of both count. */
static bool is_later_issue(const struct dataset *one, const struct dataset *other)
{
    static const char *const fields[] = {"DSID_EDTN", "DSID_UPDN", "DSID_ISDT"};
    double lead = 0;
    for (size_t index = 0; index < COUNT_OF(fields) && lead == 0; index++) {
        lead = described(one->dataset, fields[index]) - described(other->dataset, fields[index]);
    }
    return lead > 0;
}

static bool is_superseded(const struct datasets *sources, const struct dataset *source)
{
    for (size_t index = 0; index < sources->count; index++) {
        const struct dataset *other = &sources->items[index];
        if (same_cell(source->path, other->path) && is_later_issue(other, source)) {
            source_note(source, "left out, since %s is a later issue of it", other->name);
            return true;
        }
    }
    return false;
}

/* NaN if it cannot be read. */
static double edition_of_update(const char *path)
{
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALDatasetH update = source_open_dataset(path, false);
    const double edition = described(update, "DSID_EDTN");
    GDALClose(update);
    CPLPopErrorHandler();
    return edition;
}

static bool stage(const char *path, const char *staged_cell, long number)
{
    return CPLCopyFile(CPLResetExtension(staged_cell, CPLSPrintf("%03ld", number)), path) == 0;
}

/* GDAL looks only beside the cell, and only from .001, though a re-issue already holds its first
 * updates. So those that it lacks are copied under the numbers that GDAL expects. */
static bool stage_updates(const struct dataset *source, char **updates, const char *staged_cell,
                          long *latest, struct error *error)
{
    const double edition = described(source->dataset, "DSID_EDTN");
    const long held = *latest;
    for (char **path = updates; path && *path; path++) {
        if (!same_cell(source->path, *path)) {
            continue;
        }
        const long number = source_update_number(*path);
        const double its_edition = edition_of_update(*path);
        if (its_edition > edition) {
            return error_input(error,
                               "update .%03ld is for edition %g, and this is edition %g; get the "
                               "new edition's .000 file",
                               number, its_edition, edition);
        }
        if (number <= held || (its_edition < edition && its_edition != EDITION_CANCELLED)) {
            continue;
        }
        *latest = MAX(*latest, number);
        if (!isnan(its_edition) && !stage(*path, staged_cell, number - held)) {
            return error_input(error, "update .%03ld cannot be read", number);
        }
    }
    return true;
}

static bool apply_updates(struct dataset *source, size_t index, char **updates, struct error *error)
{
    char staged_cell[PATH_MAX];
    text_format(staged_cell, sizeof staged_cell, "/vsimem/cell-%zu/updated/cell.000", index);
    const long held = (long)clamp(fmax(described(source->dataset, "DSID_UPDN"), 0), 0, INT_MAX);
    long latest = held;
    if (!stage_updates(source, updates, staged_cell, &latest, error)) {
        return false;
    }
    if (latest == held) {
        return true;
    }
    GDALDatasetH updated =
        stage(source->path, staged_cell, 0) ? source_open_dataset(staged_cell, true) : NULL;
    if (!updated) {
        return dataset_check(error) && error_input(error, "its updates cannot be applied");
    }
    GDALClose(source->dataset);
    source->dataset = updated;
    /* GDAL stops without a word at the first that is missing. */
    const double applied = fmax(described(updated, "DSID_UPDN"), 0);
    return applied >= (double)latest ||
           error_input(error,
                       "update .%03.0f is missing or damaged, so the cell cannot be brought up to "
                       ".%03ld",
                       applied + 1, latest);
}

static bool check_cell(GDALDatasetH cell, struct error *error)
{
    if (!dataset_check_strictly(error)) {
        return false;
    }
    if (described(cell, "DSID_EDTN") == EDITION_CANCELLED) {
        return error_input(error, "the cell has been cancelled by its publisher");
    }
    if (described(cell, "DSPM_DUNI") != UNIT_METRES ||
        described(cell, "DSPM_HUNI") != UNIT_METRES ||
        described(cell, "DSPM_HDAT") != DATUM_WGS84) {
        return error_input(error, "the cell is not in metres on WGS 84, as an ENC must be");
    }
    return GDALDatasetGetLayerByName(cell, "M_COVR") ||
           error_input(error, "the cell has no M_COVR object to say what it covers");
}

bool enc_cells_prepare(struct datasets *sources, struct error *error)
{
    for (size_t index = sources->count; index-- > 0;) {
        if (is_superseded(sources, &sources->items[index])) {
            sources_remove(sources, index);
        }
    }
    for (size_t index = 0; index < sources->count; index++) {
        struct dataset *source = &sources->items[index];
        if (dataset_has_format(source, "S57") &&
            !(apply_updates(source, index, sources->updates, error) &&
              check_cell(source->dataset, error))) {
            return error_context(error, "%s", source->name);
        }
    }
    return true;
}
