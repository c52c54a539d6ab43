/* Layers of Shapefiles, GeoPackages and GeoJSON, whose fields are our own properties. */
#pragma once

#include "planner/chart/import/output.h"

typedef bool vector_visitor(void *context, OGRFeatureH feature, struct error *error);

/* Visits each feature in turn. An error names the layer and the feature. */
bool vector_each_feature(OGRLayerH layer, vector_visitor *visit, void *context,
                         struct error *error);

/* The index of a field that the feature has a value for, or -1. Names match in any letter case. */
int vector_field(OGRFeatureH feature, const char *name);

bool vector_import_layer(struct output *output, OGRLayerH layer, struct error *error);
