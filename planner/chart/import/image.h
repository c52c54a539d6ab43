/* Georeferenced satellite and map images, split into land and water. One may have 40 million
 * pixels. */
#pragma once

#include <stdint.h>

#include "planner/chart/import/output.h"

/* Land and no data are both outlined as hazards; the water is what is left. */
enum pixel_class {
    PIXEL_WATER,
    PIXEL_LAND,
    PIXEL_NO_DATA
};

enum {
    RED,
    GREEN,
    BLUE,
    COLOUR_COUNT
};

/* Pixels run along the rows, from the top. */
struct image {
    size_t width;
    size_t height;
    size_t pixel_count;
    bool coloured;
    bool in_bytes;               /* the colours are; otherwise they are floats */
    void *colours[COLOUR_COUNT]; /* all three are one array unless it is coloured */
    uint8_t *classes;
};

static inline float image_colour(const struct image *image, size_t colour, size_t pixel)
{
    return image->in_bytes ? (float)((const uint8_t *)image->colours[colour])[pixel]
                           : ((const float *)image->colours[colour])[pixel];
}

bool image_import(struct output *output, const struct dataset *source, struct error *error);

/* Turns the pixels that have data into land or water, and says how in a note. */
bool image_split(struct image *image, const struct dataset *source,
                 const struct import_options *options, struct error *error);

/* Writes a PNG of the image and, beside it, the image as it was split. */
bool image_preview(const struct image *image, const char *path, struct error *error);
