#include "planner/chart/load.h"

#include <malloc.h>
#include <string.h>
#include <sys/stat.h>

#include "common/json.h"
#include "common/text_file.h"
#include "planner/chart/geojson.h"
#include "planner/chart/importer.h"
#include "planner/chart/parts.h"

/* Whether the file begins with something other than a brace, in UTF-8 or UTF-16, or is a folder.
 * A pipe cannot be looked into, and the importer could not read it either. */
static bool needs_importer(const char *path)
{
    static const char preamble[] = "\xEF\xBB\xBF\xFF\xFE \t\r\n"; /* and its NUL */
    struct stat status;
    const bool seekable =
        stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
    FILE *stream = seekable ? fopen(path, "rbe") : NULL;
    if (!stream) {
        return false;
    }
    int next;
    do {
        next = getc(stream);
    } while (next != EOF && memchr(preamble, next, sizeof preamble));
    fclose(stream);
    return next != '{';
}

/* The importer names each shape after its S-57 class, and every cell has a coverage. */
static bool is_outdated_import(const json_t *root)
{
    const json_t *features = json_object_get(root, "features");
    bool from_cell = false;
    for (size_t index = 0; index < json_array_size(features) && !from_cell; index++) {
        const json_t *properties = json_object_get(json_array_get(features, index), "properties");
        from_cell = strcmp(json_text(properties, "name"), "M_COVR") == 0;
    }
    return from_cell && !(json_measure_at(root, IMPORTER_VERSION_KEY) >= IMPORTER_VERSION);
}

static json_t *read_as_geojson(const char *path, struct error *error)
{
    if (!needs_importer(path)) {
        json_t *root = text_file_read_json(path, error);
        if (!root || geojson_is_wgs84(root)) {
            return root;
        }
        json_decref(root);
    }
    return importer_convert(path, error);
}

bool chart_read(struct chart_builder *builder, const char *path, struct error *error)
{
    json_t *root = read_as_geojson(path, error);
    if (!root) {
        return false;
    }
    if (is_outdated_import(root)) {
        fprintf(stderr,
                "%s: an earlier release may have imported this, and left hazards out; run `cox "
                "chart import` on its cells again\n",
                path);
    }
    const bool read = geojson_read(builder, root, error);
    json_decref(root);
    /* The parsed document is many times the chart's size, and would otherwise stay resident. */
    malloc_trim(0);
    return read || error_context(error, "%s", path);
}

struct chart *chart_load(const char *path, const struct params *params, struct error *error)
{
    struct chart_builder *builder = chart_builder_create(NULL);
    if (chart_read(builder, path, error)) {
        if (builder->has_plane) {
            return chart_build(builder, params);
        }
        error_set(error, ERROR_INPUT, "%s: has no shapes and no bbox, so it covers no area", path);
    }
    chart_builder_destroy(builder);
    return NULL;
}
