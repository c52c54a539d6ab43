#include "console/server/assets.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"
#include "common/units.h"

#define DEBIAN_SCRIPTS "/usr/share/javascript/"
#define ASSET_LIMIT (4 * MEBIBYTE)

/* NULL for a file that is not for browsers. */
static const char *type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *extension = strrchr(name, '.');
    for (size_t index = 0; extension && index < COUNT_OF(types); index++) {
        if (strcmp(extension, types[index][0]) == 0) {
            return types[index][1];
        }
    }
    return NULL;
}

static bool add(struct assets *assets, const char *file, struct error *error)
{
    struct asset asset = {.type = type_of(file)};
    text_format(asset.path, sizeof asset.path, "%s", strrchr(file, '/'));
    asset.bytes = file_read(file, ASSET_LIMIT, &asset.size, error);
    if (asset.bytes) {
        assets->items =
            memory_grow(assets->items, &assets->capacity, assets->count + 1, sizeof asset);
        assets->items[assets->count++] = asset;
    }
    return asset.bytes != NULL;
}

bool assets_load(struct assets *assets, struct error *error)
{
    static const char *const libraries[] = {DEBIAN_SCRIPTS "leaflet/leaflet.min.js",
                                            DEBIAN_SCRIPTS "leaflet/leaflet.css",
                                            DEBIAN_SCRIPTS "chart.js/chart.min.js"};
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        if (!add(assets, libraries[index], error)) {
            return error_context(error, "install libjs-leaflet and libjs-chart.js");
        }
    }
    char pages[PATH_MAX];
    file_program_path(pages, "../share/coxswain-console/");
    DIR *folder = opendir(pages);
    if (!folder) {
        return error_failed(error, "%s: %s", pages, strerror(errno));
    }
    bool added = true;
    for (const struct dirent *entry = NULL; added && (entry = readdir(folder));) {
        char file[PATH_MAX];
        file_beside(file, pages, entry->d_name);
        added = !type_of(entry->d_name) || add(assets, file, error);
    }
    closedir(folder);
    return added;
}

void assets_release(struct assets *assets)
{
    for (size_t index = 0; index < assets->count; index++) {
        free(assets->items[index].bytes);
    }
    free(assets->items);
}

const struct asset *assets_find(const struct assets *assets, const char *path)
{
    path = strcmp(path, "/") == 0 ? "/index.html" : path;
    for (size_t index = 0; index < assets->count; index++) {
        if (strcmp(assets->items[index].path, path) == 0) {
            return &assets->items[index];
        }
    }
    return NULL;
}
