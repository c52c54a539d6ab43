#include "planner/chart/import/options.h"

#include <float.h>

#include "common/units.h"

const struct import_options import_defaults = {.slow_mps = 4 * KNOT_MPS, .threshold = NAN};

const char *const import_measure_names[] = {
    [MEASURE_AUTOMATIC] = "auto",
    [MEASURE_BLUENESS] = "blueness",
    [MEASURE_BRIGHTNESS] = "brightness",
    NULL,
};

#define OPTION(member, type) FIELD_OF(struct import_options, member, type)

const struct field import_fields[] = {
    {"out", OPTION(out, FIELD_PATH), .unit = "FILE", .help = "write here, not to standard output"},
    {"crs", OPTION(crs, FIELD_TEXT), .unit = "EPSG:N",
     .help = "the file's coordinate system, if it lacks one"},
    {"slow", OPTION(slow_mps, FIELD_NUMBER), .min = 0.1, .max = 30, .unit = "M/S",
     .help = "the speed in S-57 no-wake zones (default 4 knots)"},
    {"preview", OPTION(preview, FIELD_PATH), .unit = "FILE.png",
     .help = "draw an image beside its split"},
    {"by", OPTION(measure, FIELD_CHOICE), .choices = import_measure_names, .unit = "MEASURE",
     .help = "split an image by blueness or by brightness"},
    {"band", OPTION(band, FIELD_INTEGER), .min = 0, .max = 1000, .unit = "N",
     .help = "split by this band alone, such as near infrared"},
    {"threshold", OPTION(threshold, FIELD_NUMBER), .min = -FLT_MAX, .max = FLT_MAX, .unit = "VALUE",
     .help = "split here, not at Otsu's threshold"},
    {"invert", OPTION(invert, FIELD_BOOLEAN), .help = "swap an image's land and water"},
    {0},
};
