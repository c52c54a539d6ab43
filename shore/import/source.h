/* Opens chart files with GDAL, confined to local files and to the formats that we document. */
#pragma once

#include <gdal.h>

#include "common/error.h"

struct source {
    char name[PATH_MAX]; /* as the user knows it */
    char path[PATH_MAX]; /* as GDAL knows it */
    GDALDatasetH dataset;
    long latest_update; /* the highest number among the S-57 updates that came with it, or 0 */
};

struct sources {
    struct source *items;
    size_t count;
};

/* Once, before any other use of GDAL. */
void source_start_gdal(void);

/* Opens a file, or every vector chart in a folder or zip archive, up to
 * 256. The caller closes them, after a failure too. */
bool sources_open(struct sources *sources, const char *name, struct error *error);
void sources_close(struct sources *sources);

bool source_has_format(const struct source *source, const char *driver);

/* False if GDAL has reported a fault. It often carries on after one, with part of a chart. */
bool source_check(struct error *error);

/* The same for its warnings, which are otherwise passed on as notes. */
bool source_check_strictly(struct error *error);

/* Tells the user, on standard error. */
PRINTF_LIKE(2, 3) void source_note(const struct source *source, const char *format, ...);
void source_note_warning(const struct source *source);
