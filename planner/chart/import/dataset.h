/* Opens chart files with GDAL, confined to local files and to the formats that we document. */
#pragma once

#include <gdal.h>

#include "common/error.h"

struct dataset {
    char name[PATH_MAX]; /* as the user knows it */
    char path[PATH_MAX]; /* as GDAL knows it */
    GDALDatasetH dataset;
};

struct datasets {
    struct dataset *items;
    size_t count;
    char **updates; /* the paths of the S-57 updates that came with them, not yet applied */
};

/* Once, before any other use of GDAL. */
void dataset_start_gdal(void);

/* Opens a file, or every vector chart in a folder or zip archive, up to
 * 256. The caller closes them, after a failure too. */
bool datasets_open(struct datasets *sources, const char *name, struct error *error);
void sources_remove(struct datasets *sources, size_t index);
void datasets_close(struct datasets *sources);

/* Opens one file, as GDAL names it; or NULL. `updated` applies the updates beside an S-57 cell. */
GDALDatasetH source_open_dataset(const char *path, bool updated);

/* The number that an S-57 update file's name ends with, and 0 for any other file. */
long source_update_number(const char *name);

bool dataset_has_format(const struct dataset *source, const char *driver);

/* False if GDAL has reported a fault. It often carries on after one, with part of a chart. */
bool dataset_check(struct error *error);

/* The same for its warnings, which are otherwise passed on as notes. */
bool dataset_check_strictly(struct error *error);

/* Tells the user, on standard error. */
PRINTF_LIKE(2, 3) void source_note(const struct dataset *source, const char *format, ...);
void dataset_note_warning(const struct dataset *source);
