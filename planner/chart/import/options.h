/* What `cox chart import` passes on to cox-import, as NAME=VALUE arguments. */
#pragma once

#include "common/field.h"

enum import_measure {
    MEASURE_AUTOMATIC,
    MEASURE_BLUENESS,
    MEASURE_BRIGHTNESS
};

struct import_options {
    char out[PATH_MAX]; /* empty for standard output */
    char crs[256];      /* overrides the file's own */
    double slow_mps;

    /* For images. */
    char preview[PATH_MAX];
    enum import_measure measure;
    int band;         /* from 1; 0 for the image as it looks */
    double threshold; /* NaN for Otsu's */
    bool invert;
};

extern const struct import_options import_defaults;
extern const struct field import_fields[];
extern const char *const import_measure_names[];
