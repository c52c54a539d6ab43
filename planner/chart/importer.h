/* Runs cox-import, so that GDAL never enters the process that asks for a chart. */
#pragma once

#include <jansson.h>

#include "common/error.h"

/* A member of the GeoJSON that it writes. The first version wrote none, and left hazards out. */
#define IMPORTER_VERSION_KEY "cox_import_version"
#define IMPORTER_VERSION 2

/* The file as our GeoJSON, for the caller to release; or NULL, and the importer's own message. Its
 * notes on a file that it could read go to standard error. */
json_t *importer_convert(const char *path, struct error *error);
