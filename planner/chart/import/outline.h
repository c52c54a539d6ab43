/* The outlines of a split image. They follow the pixels' edges exactly, so no speck of land is
 * smoothed away. GDALPolygonize gives the same shapes, but takes longer than all the rest of an
 * import. */
#pragma once

#include "planner/chart/import/image.h"

typedef bool outline_visitor(void *context, enum pixel_class kind, OGRGeometryH polygon,
                             struct error *error);

/* Shows the visitor a valid polygon for each patch that is not water, until it fails. A patch is
 * pixels of one class that share edges. `transform` places them, as GDAL's geotransform does. */
bool outline_each(const struct image *image, const double transform[6], outline_visitor *visit,
                  void *context, struct error *error);
