/* GeoJSON in any coordinate system, one shape at a time. GDAL's reader holds a whole geometry as a
 * tree, and drops what it does not understand. */
#pragma once

#include "shore/import/output.h"

bool geojson_import(struct output *output, const struct source *source, struct error *error);
