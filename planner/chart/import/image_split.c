/* Otsu's threshold: the one that leaves the most variance between the two classes. */
#include "planner/chart/import/image.h"

#include "common/units.h"

#define BIN_COUNT 1024
#define BATCH_PIXELS 4096

/* Of the variance, the share that a split must explain. One bell curve cut in two gives 0.64. */
#define LEAST_SEPARATION 0.7

/* How much bluer than the land water must be, as a share of the mean brightness, for colour to
 * count. */
#define LEAST_BLUENESS 0.05

struct split {
    enum import_measure measure;
    double threshold;
    double separation;
    double blueness_above; /* of the pixels above the threshold, less that of those below */
};

static inline float brightness_of(const struct image *image, size_t pixel)
{
    const float green = image_colour(image, GREEN, pixel);
    if (!image->coloured) {
        return green;
    }
    /* Rec. 601 luma, written so that a grey keeps its value exactly. */
    return green + 0.299F * (image_colour(image, RED, pixel) - green) +
           0.114F * (image_colour(image, BLUE, pixel) - green);
}

static inline float blueness_of(const struct image *image, size_t pixel)
{
    return image_colour(image, BLUE, pixel) - image_colour(image, RED, pixel);
}

static bool has_data(const struct image *image, size_t pixel)
{
    return image->classes[pixel] != PIXEL_NO_DATA;
}

/* The measures of some pixels: few enough to stay in the cache, and NaN where there is no data. */
struct pixel_batch {
    size_t first;
    size_t count;
    float values[BATCH_PIXELS];
};

/* Moves on from the last batch, or from one of zeros. False at the end of the image. */
static bool next_batch(struct pixel_batch *restrict batch, const struct image *restrict image,
                       enum import_measure measure)
{
    batch->first += batch->count;
    batch->count = MIN(image->pixel_count - batch->first, BATCH_PIXELS);
    for (size_t index = 0; measure == MEASURE_BLUENESS && index < batch->count; index++) {
        batch->values[index] = blueness_of(image, batch->first + index);
    }
    for (size_t index = 0; measure != MEASURE_BLUENESS && index < batch->count; index++) {
        batch->values[index] = brightness_of(image, batch->first + index);
    }
    for (size_t index = 0; index < batch->count; index++) {
        batch->values[index] = has_data(image, batch->first + index) ? batch->values[index] : NAN;
    }
    return batch->count > 0;
}

/* Returns the threshold in bins. Where empty bins lie between the classes, it is their middle. */
static double otsu(const uint32_t counts[BIN_COUNT], double *separation)
{
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        total += counts[bin];
        sum += (double)counts[bin] * bin;
        squares += (double)counts[bin] * bin * bin;
    }
    double best = 0;
    int first_best = 0;
    int last_best = 0;
    double below = 0;
    double sum_below = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        below += counts[bin];
        sum_below += (double)counts[bin] * bin;
        const double above = total - below;
        const double between =
            below > 0 && above > 0 ? square(sum_below * total - sum * below) / (below * above) : 0;
        first_best = between > best ? bin : first_best;
        last_best = between >= best ? bin : last_best;
        best = greater(between, best);
    }
    *separation = best > 0 ? best / (squares * total - square(sum)) : 0;
    return (first_best + last_best) / 2.0 + 1;
}

/* Each place in a batch keeps its own extremes, so the loop can be vectorised. */
static void find_range(const struct image *image, enum import_measure measure, double *low,
                       double *high)
{
    float lows[BATCH_PIXELS];
    float highs[BATCH_PIXELS];
    for (size_t index = 0; index < BATCH_PIXELS; index++) {
        lows[index] = INFINITY;
        highs[index] = -INFINITY;
    }
    for (struct pixel_batch batch = {0}; next_batch(&batch, image, measure);) {
        for (size_t index = 0; index < batch.count; index++) {
            const float value = batch.values[index];
            lows[index] = value < lows[index] ? value : lows[index];
            highs[index] = value > highs[index] ? value : highs[index];
        }
    }
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t index = 0; index < BATCH_PIXELS; index++) {
        *low = lesser(*low, lows[index]);
        *high = greater(*high, highs[index]);
    }
}

static double blueness_above(const struct image *image, const struct split *split)
{
    double blueness[2] = {0};
    double pixels[2] = {0};
    double brightness = 0;
    for (struct pixel_batch batch = {0}; next_batch(&batch, image, split->measure);) {
        for (size_t index = 0; index < batch.count; index++) {
            if (!isnan(batch.values[index])) {
                const bool above = batch.values[index] >= split->threshold;
                blueness[above] += blueness_of(image, batch.first + index);
                brightness += brightness_of(image, batch.first + index);
                pixels[above]++;
            }
        }
    }
    return pixels[0] > 0 && pixels[1] > 0 && brightness > 0
               ? (blueness[1] / pixels[1] - blueness[0] / pixels[0]) * (pixels[0] + pixels[1]) /
                     brightness
               : 0;
}

static struct split find_split(const struct image *image, enum import_measure measure,
                               double threshold)
{
    double low = 0;
    double high = 0;
    find_range(image, measure, &low, &high);
    struct split split = {.measure = measure, .threshold = threshold};
    if (!(high > low && isfinite(high - low))) {
        return split;
    }
    const double bins_per_unit = (BIN_COUNT - 1) / (high - low);
    uint32_t counts[BIN_COUNT] = {0};
    for (struct pixel_batch batch = {0}; next_batch(&batch, image, measure);) {
        for (size_t index = 0; index < batch.count; index++) {
            if (!isnan(batch.values[index])) {
                counts[(int)((batch.values[index] - low) * bins_per_unit)]++;
            }
        }
    }
    const double found = low + otsu(counts, &split.separation) / bins_per_unit;
    split.threshold = isnan(threshold) ? found : threshold;
    split.blueness_above = image->coloured ? blueness_above(image, &split) : 0;
    return split;
}

/* Woods are as dark as the sea, in a photograph and on a map, so colour is tried first. */
static struct split choose_split(const struct image *image, const struct import_options *options)
{
    if (options->measure != MEASURE_AUTOMATIC) {
        return find_split(image, options->measure, options->threshold);
    }
    if (image->coloured) {
        const struct split split = find_split(image, MEASURE_BLUENESS, NAN);
        if (split.separation >= LEAST_SEPARATION && split.blueness_above > LEAST_BLUENESS) {
            return isnan(options->threshold)
                       ? split
                       : find_split(image, MEASURE_BLUENESS, options->threshold);
        }
    }
    return find_split(image, MEASURE_BRIGHTNESS, options->threshold);
}

/* A mask drawn in black and one other tone, rather than a picture. */
static bool is_mask(const struct image *image)
{
    double tone = 0;
    for (size_t pixel = 0; pixel < image->pixel_count; pixel++) {
        const double value = has_data(image, pixel) ? brightness_of(image, pixel) : 0;
        if (value != 0 && tone != 0 && value != tone) {
            return false;
        }
        tone = value != 0 ? value : tone;
    }
    return true;
}

/* Returns how many pixels it newly marked. */
static size_t mark_black_run(struct image *image, size_t pixel, ptrdiff_t step, size_t length)
{
    size_t marked = 0;
    for (; length; length--, pixel += (size_t)step) {
        if (has_data(image, pixel) && brightness_of(image, pixel) != 0) {
            break;
        }
        marked += has_data(image, pixel);
        image->classes[pixel] = PIXEL_NO_DATA;
    }
    return marked;
}

/* A scene that was turned or cut is padded with black, often undeclared, which is not dark water.
 */
static size_t mark_black_border(struct image *image)
{
    const size_t width = image->width;
    size_t marked = 0;
    for (size_t row = 0; row < image->height; row++) {
        marked += mark_black_run(image, row * width, 1, width);
        marked += mark_black_run(image, row * width + width - 1, -1, width);
    }
    for (size_t column = 0; column < width; column++) {
        marked += mark_black_run(image, column, (ptrdiff_t)width, image->height);
        marked += mark_black_run(image, image->pixel_count - 1 - column, -(ptrdiff_t)width,
                                 image->height);
    }
    return marked;
}

/* Returns how many pixels are water. */
static size_t classify(struct image *image, const struct split *split, bool water_above)
{
    const float threshold = (float)split->threshold;
    const uint8_t above = water_above ? PIXEL_WATER : PIXEL_LAND;
    const uint8_t below = water_above ? PIXEL_LAND : PIXEL_WATER;
    uint32_t water = 0;
    for (struct pixel_batch batch = {0}; next_batch(&batch, image, split->measure);) {
        uint8_t *classes = image->classes + batch.first;
        for (size_t index = 0, count = batch.count; index < count; index++) {
            const float value = batch.values[index];
            const uint8_t kind = value >= threshold ? above : below;
            classes[index] = isnan(value) ? PIXEL_NO_DATA : kind;
            water += classes[index] == PIXEL_WATER;
        }
    }
    return water;
}

bool image_split(struct image *image, const struct dataset *source,
                 const struct import_options *options, struct error *error)
{
    if (options->measure == MEASURE_BLUENESS && !image->coloured) {
        return error_input(error, "--by: one band has no blueness");
    }
    const size_t border = is_mask(image) ? 0 : mark_black_border(image);
    if (border) {
        source_note(source, "took %zu black pixels at its edges as having no data", border);
    }
    const struct split split = choose_split(image, options);
    const char *measure = import_measure_names[split.measure];
    if (isnan(options->threshold) && split.separation < LEAST_SEPARATION) {
        return error_input(error,
                           "its %s cannot be split into land and water (separation %.2f, and %.2f "
                           "is needed); try `cox chart import` with --band, --by or --threshold",
                           measure, split.separation, LEAST_SEPARATION);
    }
    const bool bluer_above =
        split.measure == MEASURE_BLUENESS || split.blueness_above > LEAST_BLUENESS;
    const bool water_above = bluer_above != options->invert;
    const size_t water = classify(image, &split, water_above);
    source_note(source,
                "took %s %s %.4g as water: %.0f%% of the image, with separation %.2f; an image "
                "shows no depths%s",
                measure, water_above ? "above" : "below", split.threshold,
                100.0 * (double)water / (double)image->pixel_count, split.separation,
                options->preview[0] ? ""
                                    : "; confirm it with `cox chart import --preview FILE.png`");
    return true;
}
