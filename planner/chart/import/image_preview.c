#include "planner/chart/import/image.h"

#include "common/memory.h"
#include "common/units.h"

#define PANEL_SIZE 900
#define DRAFT_PATH "/vsimem/preview.png"
#define TINT_SHARE 0.7

static const double tints[][COLOUR_COUNT] = {
    [PIXEL_WATER] = {40, 120, 230},
    [PIXEL_LAND] = {250, 205, 100},
    [PIXEL_NO_DATA] = {200, 30, 160},
};

/* The pixels of the image that one of the preview stands for. */
struct block {
    size_t left;
    size_t top;
    size_t right;
    size_t bottom;
};

/* A block shows as water only if all of it is, so a rock never vanishes from a large image. */
static enum pixel_class worst_class(const struct image *image, struct block block)
{
    enum pixel_class worst = PIXEL_WATER;
    for (size_t row = block.top; row < block.bottom; row++) {
        for (size_t column = block.left; column < block.right; column++) {
            worst = MAX(worst, image->classes[row * image->width + column]);
        }
    }
    return worst;
}

static void value_range(const struct image *image, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t colour = 0; colour < COLOUR_COUNT; colour++) {
        for (size_t pixel = 0; pixel < image->pixel_count; pixel++) {
            if (image->classes[pixel] != PIXEL_NO_DATA) {
                *low = lesser(*low, image_colour(image, colour, pixel));
                *high = greater(*high, image_colour(image, colour, pixel));
            }
        }
    }
}

/* Fills one plane of each colour, each two panels wide. */
static void paint(const struct image *image, size_t width, size_t height, uint8_t *planes)
{
    double low = 0;
    double high = 0;
    value_range(image, &low, &high);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            struct block block = {x * image->width / width, y * image->height / height,
                                  (x + 1) * image->width / width, (y + 1) * image->height / height};
            block.right = MAX(block.right, block.left + 1);
            block.bottom = MAX(block.bottom, block.top + 1);
            const size_t pixel = block.top * image->width + block.left;
            const bool shown = image->classes[pixel] != PIXEL_NO_DATA && high > low;
            const double *tint = tints[worst_class(image, block)];
            for (size_t colour = 0; colour < COLOUR_COUNT; colour++) {
                const double value =
                    shown ? UINT8_MAX * (image_colour(image, colour, pixel) - low) / (high - low)
                          : 0;
                uint8_t *row = planes + (colour * height + y) * 2 * width;
                row[x] = (uint8_t)value;
                row[width + x] = (uint8_t)(value + TINT_SHARE * (tint[colour] - value));
            }
        }
    }
}

bool image_preview(const struct image *image, const char *path, struct error *error)
{
    const size_t longest = MAX(image->width, image->height);
    const size_t width = MAX(image->width * PANEL_SIZE / longest, 1);
    const size_t height = MAX(image->height * PANEL_SIZE / longest, 1);
    uint8_t *planes = memory_new(2 * width * height, COLOUR_COUNT);
    paint(image, width, height, planes);

    const int columns = 2 * (int)width;
    const int rows = (int)height;
    GDALDatasetH picture = memory_require(
        GDALCreate(GDALGetDriverByName("MEM"), "", columns, rows, COLOUR_COUNT, GDT_Byte, NULL));
    if (GDALDatasetRasterIO(picture, GF_Write, 0, 0, columns, rows, planes, columns, rows, GDT_Byte,
                            COLOUR_COUNT, NULL, 0, 0, 0) == CE_None) {
        GDALClose(GDALCreateCopy(GDALGetDriverByName("PNG"), DRAFT_PATH, picture, FALSE, NULL, NULL,
                                 NULL));
    }
    GDALClose(picture);
    free(planes);

    vsi_l_offset size = 0;
    GByte *bytes = memory_require(VSIGetMemFileBuffer(DRAFT_PATH, &size, TRUE));
    const bool written = output_save(path, bytes, size, error);
    VSIFree(bytes);
    return written;
}
