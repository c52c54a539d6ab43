/* Electronic navigational charts: what S-57's objects mean to a boat. docs/charts.md has the table.
 * The objects may also be layers of a GeoPackage, or Shapefiles, under their S-57 names. */
#pragma once

#include "planner/chart/import/enc_merge.h"
#include "planner/chart/import/output.h"

bool enc_import_layer(struct enc_merge *merge, struct output *output, const struct dataset *source,
                      OGRLayerH layer, struct error *error);
