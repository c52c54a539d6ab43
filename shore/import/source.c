#include "shore/import/source.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <ogr_srs_api.h>
#include <sys/stat.h>

#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "common/text_file.h"

#define MAX_SOURCES 256
#define MESSAGE_SIZE 512

/* GDAL takes up to eighty times a GeoJSON file's size in memory, so a small archive could take it
 * all. */
#define MAX_SWELLING 50

static const char *const drivers[] = {
    "S57",  "ESRI Shapefile", "GPKG", "GeoJSON", "GTiff", "PNG",
    "JPEG", "JP2OpenJPEG",    "MEM",  "Memory",  NULL,
};
static const char *const gathered_extensions[] = {"000", "shp", "gpkg", "geojson", NULL};
/* Files that may hold hazards too, and so are not passed over in silence. */
static const char *const doubtful_extensions[] = {"json", "kml", "kmz", "gml", "gpx", "zip", NULL};

/* The first of each that GDAL reported. */
static char fault[MESSAGE_SIZE];
static char warning[MESSAGE_SIZE];

static void keep_message(CPLErr level, CPLErrorNum number, const char *message)
{
    char *kept = level == CE_Warning ? warning : fault;
    (void)number;
    if (level >= CE_Warning && !kept[0]) {
        text_format(kept, MESSAGE_SIZE, "%s", message);
        for (char *end = kept; (end = strchr(end, '\n'));) {
            *end = ' ';
        }
    }
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_context, CPLHTTPFetchWriteFunc write,
                                   void *write_context, void *context)
{
    (void)options, (void)progress, (void)progress_context, (void)write, (void)write_context,
        (void)context;
    CPLError(CE_Failure, CPLE_NotSupported, "it refers to %s, and only local files are read", url);
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    return result;
}

void source_start_gdal(void)
{
    CPLSetErrorHandler(keep_message);
    CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    GDALAllRegister();
    for (int index = GDALGetDriverCount() - 1; index >= 0; index--) {
        GDALDriverH driver = GDALGetDriver(index);
        if (CSLFindString((CSLConstList)drivers, GDALGetDriverShortName(driver)) < 0) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
    /* A local file can name a remote one: as its coordinate system, overviews or datum grid. */
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    OSRSetPROJEnableNetwork(FALSE);
}

bool source_check(struct error *error)
{
    return !fault[0] || error_input(error, "%s", fault);
}

bool source_check_strictly(struct error *error)
{
    return source_check(error) && (!warning[0] || error_input(error, "%s", warning));
}

void source_note(const struct source *source, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char note[PATH_MAX + MESSAGE_SIZE];
    text_format(note, sizeof note, "%s: %s", source->name, text);
    quote_plain(note, sizeof note, note);
    fprintf(stderr, "%s\n", note);
}

void source_note_warning(const struct source *source)
{
    if (warning[0]) {
        source_note(source, "%s", warning);
        warning[0] = '\0';
    }
}

/* The number that an S-57 update file's name ends with, and 0 for any other file. */
static long update_number(const char *name)
{
    const char *extension = CPLGetExtension(name);
    return strlen(extension) == 3 && strspn(extension, "0123456789") == 3
               ? strtol(extension, NULL, 10)
               : 0;
}

static long latest_update(const char *cell, char **files)
{
    char stem[PATH_MAX];
    text_format(stem, sizeof stem, "%s", CPLGetBasename(cell));
    long latest = 0;
    for (char **file = files; file && *file; file++) {
        if (EQUAL(CPLGetBasename(*file), stem)) {
            latest = MAX(latest, update_number(*file));
        }
    }
    return latest;
}

bool source_has_format(const struct source *source, const char *driver)
{
    return EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(source->dataset)), driver);
}

/* GDAL does not say why a file is not GeoJSON, so our own reader is asked. */
static bool refuse_unknown(const char *name, bool is_member, struct error *error)
{
    if (!is_member && EQUAL(CPLGetExtension(name), "geojson")) {
        json_t *document = text_file_read_json(name, error);
        if (!document) {
            return false;
        }
        json_decref(document);
    }
    return error_input(error,
                       "%s: not a chart; use GeoJSON, a Shapefile, a GeoPackage, an S-57 cell, "
                       "or a GeoTIFF, PNG, JPEG or JPEG 2000 image",
                       name);
}

/* `member` is a path inside a folder or archive, or NULL. `files` are those that came with it. */
static bool open_one(struct sources *sources, const char *name, const char *path,
                     const char *member, char **files, struct error *error)
{
    /* The @ keeps a driver quiet about an option that is meant for another. */
    static const char *const options[] = {"@UPDATES=APPLY", "@SPLIT_MULTIPOINT=ON",
                                          "@LNAM_REFS=OFF", "@NATIVE_DATA=YES", NULL};
    if (sources->count == MAX_SOURCES) {
        return error_input(error, "%s: holds more than %d charts", name, MAX_SOURCES);
    }
    struct source *source = &sources->items[sources->count];
    text_format(source->name, PATH_MAX, "%s%s%s", name, member ? "/" : "", member ? member : "");
    text_format(source->path, PATH_MAX, "%s%s%s", path, member ? "/" : "", member ? member : "");
    source->dataset =
        GDALOpenEx(source->path, GDAL_OF_VECTOR | GDAL_OF_RASTER, NULL, options, NULL);
    source->latest_update = latest_update(source->path, files);
    sources->count += source->dataset != NULL;
    if (!source_check(error)) {
        return error_context(error, "%s", source->name);
    }
    return source->dataset || refuse_unknown(source->name, member != NULL, error);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool check_swelling(const char *name, const char *folder, char **members, off_t packed_size,
                           struct error *error)
{
    double size = 0;
    for (char **member = members; member && *member; member++) {
        VSIStatBufL status;
        if (EQUAL(CPLGetExtension(*member), "geojson") &&
            VSIStatL(CPLFormFilename(folder, *member, NULL), &status) == 0) {
            size += (double)status.st_size;
        }
    }
    return size <= MAX_SWELLING * (double)packed_size ||
           error_input(error, "%s: its GeoJSON is over %d times its own size; unpack it first",
                       name, MAX_SWELLING);
}

static bool has_extension(const char *member, const char *const *extensions)
{
    const bool hidden = CPLGetFilename(member)[0] == '.';
    return !hidden && CSLFindString((CSLConstList)extensions, CPLGetExtension(member)) >= 0;
}

/* `packed_size` is that of an archive, and 0 for a folder. */
static bool open_members(struct sources *sources, const char *name, const char *folder,
                         off_t packed_size, struct error *error)
{
    char **members = VSIReadDirRecursive(folder);
    const size_t count = (size_t)CSLCount((CSLConstList)members);
    if (count) {
        qsort(members, count, sizeof *members, compare_names);
    }
    bool opened = !packed_size || check_swelling(name, folder, members, packed_size, error);
    const char *left_out = NULL;
    size_t left_out_count = 0;
    for (size_t index = 0; opened && index < count; index++) {
        const char *member = members[index];
        if (has_extension(member, gathered_extensions)) {
            opened = open_one(sources, name, folder, member, members, error);
        } else if (has_extension(member, doubtful_extensions) && left_out_count++ == 0) {
            left_out = member;
        }
    }
    if (opened && left_out) {
        struct source whole = {0};
        text_format(whole.name, sizeof whole.name, "%s", name);
        source_note(&whole,
                    "left out %s (%zu such in all), as only .000, .shp, .gpkg and .geojson files "
                    "are gathered",
                    left_out, left_out_count);
    }
    CSLDestroy(members);
    return opened && (sources->count ||
                      error_input(error, "%s: holds no .000, .shp, .gpkg or .geojson file", name));
}

bool sources_open(struct sources *sources, const char *name, struct error *error)
{
    *sources = (struct sources){.items = memory_new(MAX_SOURCES, sizeof *sources->items)};
    struct stat status;
    if (stat(name, &status) != 0) {
        return error_input(error, "%s: %s", name, strerror(errno));
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        return error_input(error, "%s: a pipe or device cannot be imported; save it as a file",
                           name);
    }
    if (S_ISREG(status.st_mode) && update_number(name)) {
        return error_input(
            error,
            "%s: an update; name the cell's .000 file, and the updates beside it are applied",
            name);
    }
    /* GDAL gives meanings to how a name begins, and none to these beginnings. */
    char path[PATH_MAX];
    const bool archive = EQUAL(CPLGetExtension(name), "zip") && S_ISREG(status.st_mode);
    text_format(path, sizeof path, "%s%s%s", archive ? "/vsizip/" : "",
                name[0] == '/' ? "/." : "./", name);
    if (archive || S_ISDIR(status.st_mode)) {
        return open_members(sources, name, path, archive ? status.st_size : 0, error);
    }
    char **neighbours = VSIReadDir(CPLGetDirname(path));
    const bool opened = open_one(sources, name, path, NULL, neighbours, error);
    CSLDestroy(neighbours);
    return opened;
}

void sources_close(struct sources *sources)
{
    for (size_t index = 0; index < sources->count; index++) {
        GDALClose(sources->items[index].dataset);
    }
    free(sources->items);
}
