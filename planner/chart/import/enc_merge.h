/* Where cells overlap. Everything in every cell counts, except what another cell draws better:
 *
 * - A depth area gives way where a cell of larger scale has land or a known depth. One of unknown
 *   depth gives way to a cell of the same scale too.
 * - Land, a shore structure or something overhead gives way there as well, but only if that cell
 *   has its own drawing of it. A coarse shoreline would otherwise close every harbour.
 *
 * So a point never gives way, and nor does a wreck, a mark or a restricted area. */
#pragma once

#include "planner/chart/import/dataset.h"
#include "planner/chart/import/enc_catalogue.h"

struct enc_merge;

/* Reads the sources' outlines; or NULL. The sources outlast it. */
struct enc_merge *enc_merge_create(const struct datasets *sources, struct error *error);
void enc_merge_destroy(struct enc_merge *merge);

/* What remains of an object of that source and layer, for the caller to destroy; NULL if it all
 * does. */
OGRGeometryH enc_merge_remainder(struct enc_merge *merge, const struct dataset *source,
                                 OGRLayerH layer, OGRFeatureH feature);

/* Where the source has land or a known depth. It belongs to the merge. */
OGRGeometryH enc_merge_surveyed(struct enc_merge *merge, const struct dataset *source);

/* Whether any source has a bridge this near, in the unit of its coordinates. */
bool enc_merge_has_bridge(const struct enc_merge *merge, OGRGeometryH geometry, double reach);
