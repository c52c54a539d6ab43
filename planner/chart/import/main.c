/* cox-import: turns any chart into the GeoJSON that planner/chart reads.
 *
 *     cox-import chart FILE [NAME=VALUE...]
 *
 * Other programs run it and show what it says, so its messages carry no prefix. A failure is the
 * last line on standard error, and leaves standard output empty. */
#include <string.h>

#include "common/memory.h"
#include "common/quote.h"
#include "planner/chart/import/enc.h"
#include "planner/chart/import/enc_cell.h"
#include "planner/chart/import/image.h"
#include "planner/chart/import/vector.h"

static bool import_source(struct output *output, struct enc_merge *merge,
                          const struct dataset *source, struct error *error)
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
    for (int index = 0; index < layer_count; index++) {
        OGRLayerH layer = GDALDatasetGetLayer(source->dataset, index);
        if (OGR_L_GetGeomType(layer) != wkbNone &&
            !(enc_is_object_class(layer) ? enc_import_layer(merge, output, source, layer, error)
                                         : vector_import_layer(output, layer, error))) {
            return false;
        }
    }
    return true;
}

/* GeoJSON has a place for its coverage, and means open water by leaving that out. */
static bool assume_coverage(struct output *output, const struct datasets *sources,
                            struct error *error)
{
    bool geojson = true;
    for (size_t index = 0; index < sources->count; index++) {
        const struct dataset *source = &sources->items[index];
        if (enc_cell_is_overlay(source)) {
            return error_input(error,
                               "%s: an overlay, with no depths of its own; put it in a folder with "
                               "the cells that it belongs on, and name the folder",
                               source->name);
        }
        geojson &= dataset_has_format(source, "GeoJSON");
    }
    return output_assume_coverage(output, sources->items, geojson, error);
}

static bool import_sources(struct output *output, struct datasets *sources, struct error *error)
{
    struct enc_merge *merge =
        enc_cells_prepare(sources, error) ? enc_merge_create(sources, error) : NULL;
    if (!merge) {
        return false;
    }
    bool imported = true;
    for (size_t index = 0; imported && index < sources->count; index++) {
        const struct dataset *source = &sources->items[index];
        imported = (import_source(output, merge, source, error) && dataset_check(error)) ||
                   error_context(error, "%s", source->name);
        if (imported) {
            dataset_note_warning(source);
        }
    }
    enc_merge_destroy(merge);
    return imported && (!output->feature_count || output->coverage_count ||
                        assume_coverage(output, sources, error));
}

static bool import(const char *name, const struct import_options *options, struct error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_require(open_memstream(&text, &size));
    struct output output;
    struct datasets sources;
    dataset_start_gdal();
    enc_catalogue_extend();
    output_begin(&output, stream, options);
    bool done = datasets_open(&sources, name, error) && import_sources(&output, &sources, error) &&
                (output.feature_count || error_input(error, "%s: holds no shapes", name));
    output_end(&output);
    datasets_close(&sources);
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
