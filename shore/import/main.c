/* cox-import: turns any chart into the GeoJSON that planner/chart reads.
 *
 *     cox-import chart FILE [NAME=VALUE...]
 *
 * Other programs run it and show what it says, so its messages carry no prefix. A failure is the
 * last line on standard error, and leaves standard output empty. */
#include <string.h>

#include "common/memory.h"
#include "common/quote.h"
#include "shore/import/enc.h"
#include "shore/import/image.h"
#include "shore/import/vector.h"

static bool import_source(struct output *output, struct enc *enc, const struct source *source,
                          struct error *error)
{
    const int layer_count = GDALDatasetGetLayerCount(source->dataset);
    const bool has_image = GDALGetRasterCount(source->dataset) > 0;
    if (has_image && layer_count == 0) {
        return image_import(output, source, error);
    }
    if (output->options->preview[0]) {
        return error_input(error,
                           "--preview is for images; draw this chart with `cox chart preview`");
    }
    if (has_image) {
        source_note(source, "took its layers, and left out its image");
    }
    if (source_has_format(source, "S57") && !enc_check_cell(source, error)) {
        return false;
    }
    for (int index = 0; index < layer_count; index++) {
        OGRLayerH layer = GDALDatasetGetLayer(source->dataset, index);
        if (OGR_L_GetGeomType(layer) != wkbNone &&
            !(enc_is_object_class(source, layer)
                  ? enc_import_layer(enc, output, source, layer, error)
                  : vector_import_layer(output, source, layer, error))) {
            return false;
        }
    }
    enc_end_source(enc, source);
    return true;
}

static int compare_scales(const void *a, const void *b)
{
    const int difference = enc_scale(a) - enc_scale(b);
    return difference ? difference
                      : strcmp(((const struct source *)a)->name, ((const struct source *)b)->name);
}

static bool import_sources(struct output *output, struct sources *sources, struct error *error)
{
    qsort(sources->items, sources->count, sizeof *sources->items, compare_scales);
    struct enc enc = {0};
    bool imported = true;
    for (size_t index = 0; imported && index < sources->count; index++) {
        const struct source *source = &sources->items[index];
        imported = (import_source(output, &enc, source, error) && source_check(error)) ||
                   error_context(error, "%s", source->name);
        if (imported) {
            source_note_warning(source);
        }
    }
    enc_release(&enc);
    if (imported && output->feature_count && !output->coverage_count) {
        double box[4];
        source_note(&sources->items[0],
                    extent_was_cut(&output->extent, box)
                        ? "its coast is cut off at the box around it, so that box is its coverage"
                        : "it does not say what it covers, so all water beyond its shapes "
                          "counts as open; add a polygon whose kind is coverage");
    }
    return imported;
}

static bool import(const char *name, const struct import_options *options, struct error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_require(open_memstream(&text, &size));
    struct output output;
    struct sources sources;
    source_start_gdal();
    output_begin(&output, stream, options);
    bool done = sources_open(&sources, name, error) && import_sources(&output, &sources, error) &&
                (output.feature_count || error_input(error, "%s: holds no shapes", name));
    output_end(&output);
    sources_close(&sources);
    fclose(stream);
    done = done && output_save(options->out, text, size, error);
    free(text);
    return done;
}

static bool run(int argc, char **argv, struct error *error)
{
    if (argc < 3 || strcmp(argv[1], "chart") != 0) {
        return error_input(
            error, "usage: cox-import chart FILE [NAME=VALUE...]; see `cox chart import --help`");
    }
    struct import_options options = import_defaults;
    for (int index = 3; index < argc; index++) {
        char *value = argv[index];
        const struct field *field = field_find(import_fields, strsep(&value, "="));
        if (!field || !value) {
            return error_input(error, "'%s' is not an option's NAME=VALUE", argv[index]);
        }
        if (!field_parse(field, value, &options, error)) {
            return false;
        }
    }
    return import(argv[2], &options, error);
}

int main(int argc, char **argv)
{
    struct error error;
    if (run(argc, argv, &error)) {
        return 0;
    }
    quote_plain(error.message, sizeof error.message, error.message);
    fprintf(stderr, "%s\n", error.message);
    return (int)error.kind;
}
