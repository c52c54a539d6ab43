#include "planner/chart/import/image.h"

#include "common/memory.h"
#include "planner/chart/import/outline.h"

#define MAX_PIXELS 40000000
#define MAX_SHORE_PIXELS 2000000

static bool read_band(GDALRasterBandH band, GDALDataType type, void *pixels, struct error *error)
{
    const int width = GDALGetRasterBandXSize(band);
    const int height = GDALGetRasterBandYSize(band);
    const CPLErr result =
        GDALRasterIO(band, GF_Read, 0, 0, width, height, pixels, width, height, type, 0, 0);
    return dataset_check(error) &&
           (result == CE_None || error_input(error, "its pixels cannot be read"));
}

static GDALRasterBandH band_showing(GDALDatasetH dataset, GDALColorInterp colour)
{
    for (int number = 1; number <= GDALGetRasterCount(dataset); number++) {
        if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, number)) == colour) {
            return GDALGetRasterBand(dataset, number);
        }
    }
    return NULL;
}

/* Three bands, or one and then NULLs. */
static bool choose_bands(GDALDatasetH dataset, int number, GDALRasterBandH bands[COLOUR_COUNT],
                         struct error *error)
{
    const int count = GDALGetRasterCount(dataset);
    if (number > count) {
        return error_input(error, "--band: the image has only %d", count);
    }
    if (number || count - (band_showing(dataset, GCI_AlphaBand) != NULL) <= 1) {
        bands[0] = GDALGetRasterBand(dataset, number ? number : 1);
        return true;
    }
    bands[RED] = band_showing(dataset, GCI_RedBand);
    bands[GREEN] = band_showing(dataset, GCI_GreenBand);
    bands[BLUE] = band_showing(dataset, GCI_BlueBand);
    return (bands[RED] && bands[GREEN] && bands[BLUE]) ||
           error_input(error,
                       "its %d bands are not marked as red, green and blue; choose one, best "
                       "near infrared, with `cox chart import --band N`",
                       count);
}

/* The red array holds the palette's indexes until this replaces them. */
static void apply_palette(struct image *image, GDALColorTableH palette)
{
    float *red = image->colours[RED];
    float *green = image->colours[GREEN];
    float *blue = image->colours[BLUE];
    for (size_t pixel = 0; pixel < image->pixel_count; pixel++) {
        const float index = red[pixel];
        const GDALColorEntry *entry =
            index >= 0 && index <= UINT16_MAX ? GDALGetColorEntry(palette, (int)index) : NULL;
        if (!entry || entry->c4 == 0) {
            image->classes[pixel] = PIXEL_NO_DATA;
            continue;
        }
        red[pixel] = entry->c1;
        green[pixel] = entry->c2;
        blue[pixel] = entry->c3;
    }
}

/* A pixel has no data if every band says so. */
static bool read_masks(struct image *image, GDALRasterBandH const *bands, struct error *error)
{
    for (size_t colour = 0; colour < COLOUR_COUNT && bands[colour]; colour++) {
        if (GDALGetMaskFlags(bands[colour]) == GMF_ALL_VALID) {
            return true;
        }
    }
    uint8_t *mask = memory_new(image->pixel_count, 1);
    memset(image->classes, PIXEL_NO_DATA, image->pixel_count);
    bool read = true;
    for (size_t colour = 0; read && colour < COLOUR_COUNT && bands[colour]; colour++) {
        read = read_band(GDALGetMaskBand(bands[colour]), GDT_Byte, mask, error);
        for (size_t pixel = 0; pixel < image->pixel_count; pixel++) {
            image->classes[pixel] = mask[pixel] == UINT8_MAX ? PIXEL_WATER : image->classes[pixel];
        }
    }
    free(mask);
    return read;
}

static void mark_non_numbers(struct image *image)
{
    for (size_t pixel = 0; pixel < image->pixel_count; pixel++) {
        if (!isfinite(image_colour(image, RED, pixel) + image_colour(image, GREEN, pixel) +
                      image_colour(image, BLUE, pixel))) {
            image->classes[pixel] = PIXEL_NO_DATA;
        }
    }
}

static bool read_colours(struct image *image, GDALRasterBandH const *bands, struct error *error)
{
    const GDALDataType type = image->in_bytes ? GDT_Byte : GDT_Float32;
    const size_t size = image->pixel_count * (size_t)GDALGetDataTypeSizeBytes(type);
    uint8_t *block = memory_new(image->coloured ? COLOUR_COUNT * size : size, 1);
    bool read = true;
    for (size_t colour = 0; colour < COLOUR_COUNT; colour++) {
        image->colours[colour] = block + (image->coloured ? colour * size : 0);
        read = read &&
               (!bands[colour] || read_band(bands[colour], type, image->colours[colour], error));
    }
    return read;
}

static bool read_pixels(struct image *image, GDALDatasetH dataset, int band_number,
                        struct error *error)
{
    GDALRasterBandH bands[COLOUR_COUNT] = {0};
    if (image->pixel_count > MAX_PIXELS) {
        return error_input(error,
                           "%zu pixels; the limit is %d, so make it smaller with gdal_translate",
                           image->pixel_count, MAX_PIXELS);
    }
    if (!choose_bands(dataset, band_number, bands, error)) {
        return false;
    }
    GDALColorTableH palette = GDALGetRasterColorTable(bands[0]);
    image->coloured = palette || bands[BLUE];
    image->in_bytes = !palette && GDALGetRasterDataType(bands[0]) == GDT_Byte;
    image->classes = memory_new(image->pixel_count, 1);
    if (!read_colours(image, bands, error) || !read_masks(image, bands, error)) {
        return false;
    }
    if (!image->in_bytes) {
        mark_non_numbers(image);
    }
    if (palette) {
        apply_palette(image, palette);
    }
    return true;
}

static bool check_shore_length(const struct image *image, struct error *error)
{
    const uint8_t *classes = image->classes;
    uint32_t changes = 0;
    for (size_t pixel = image->width; pixel < image->pixel_count; pixel++) {
        changes += classes[pixel] != classes[pixel - image->width];
    }
    for (size_t start = 0; start < image->pixel_count; start += image->width) {
        for (size_t pixel = start + 1; pixel < start + image->width; pixel++) {
            changes += classes[pixel] != classes[pixel - 1];
        }
    }
    return changes <= MAX_SHORE_PIXELS ||
           error_input(error,
                       "its shore is %u pixels long, and the limit is %d; average out the "
                       "speckle with gdal_translate -outsize 50%% 50%% -r average",
                       changes, MAX_SHORE_PIXELS);
}

static bool write_outline(void *context, enum pixel_class kind, OGRGeometryH polygon,
                          struct error *error)
{
    json_t *properties = kind == PIXEL_LAND
                             ? json_pack("{ss}", "kind", "land")
                             : json_pack("{ssss}", "kind", "shoal", "name", "no data");
    return output_feature(context, properties, polygon, error);
}

static bool place(struct output *output, const struct dataset *source, double transform[6],
                  struct error *error)
{
    GDALDatasetH dataset = source->dataset;
    if (GDALGetGeoTransform(dataset, transform) != CE_None) {
        return error_input(error,
                           "the image is not georeferenced; keep its world file beside it, or "
                           "apply its control points with gdalwarp");
    }
    const double width = GDALGetRasterXSize(dataset);
    const double height = GDALGetRasterYSize(dataset);
    double corners[4][2] = {{0, 0}, {0, height}, {width, height}, {width, 0}};
    for (size_t index = 0; index < 4; index++) {
        double *corner = corners[index];
        GDALApplyGeoTransform(transform, corner[0], corner[1], &corner[0], &corner[1]);
    }
    return output_use_system(output, GDALGetSpatialRef(dataset), error) &&
           output_coverage(output, corners, error);
}

bool image_import(struct output *output, const struct dataset *source, struct error *error)
{
    const struct import_options *options = output->options;
    struct image image = {.width = (size_t)GDALGetRasterXSize(source->dataset),
                          .height = (size_t)GDALGetRasterYSize(source->dataset)};
    image.pixel_count = image.width * image.height;
    double transform[6];
    const bool imported =
        place(output, source, transform, error) &&
        read_pixels(&image, source->dataset, options->band, error) &&
        image_split(&image, source, options, error) &&
        (!options->preview[0] || image_preview(&image, options->preview, error)) &&
        check_shore_length(&image, error) &&
        outline_each(&image, transform, write_outline, output, error);
    free(image.colours[RED]);
    free(image.classes);
    return imported;
}
