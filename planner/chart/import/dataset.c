#include "planner/chart/import/dataset.h"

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
/* Publishers put updates in folders below the cell's, as deep as ENC_ROOT/CELL/EDITION/NUMBER. */
#define UPDATE_DEPTH 4

/* GDAL takes up to eighty times a GeoJSON file's size in memory, so a small archive could take it
 * all. */
#define MAX_SWELLING 50

static const char *const drivers[] = {
    "S57",  "ESRI Shapefile", "GPKG", "GeoJSON", "GTiff", "PNG",
    "JPEG", "JP2OpenJPEG",    "MEM",  "Memory",  NULL,
};
static const char *const gathered_extensions[] = {"000", "shp", "gpkg", "geojson", NULL};
/* Files that may hold hazards too, and so cannot be ignored. */
static const char *const unread_extensions[] = {"kml", "kmz", "gml", "gpx", "zip", NULL};

/* The first of each that GDAL reported. */
static char fault[MESSAGE_SIZE];
static char warning[MESSAGE_SIZE];

/* Real cells carry attributes that the catalogue lacks, or does not expect of their class. It does
 * expect all that are read here. */
static bool is_about_unread_attribute(const char *message)
{
    return strstr(message, "ignored, not in expected schema") ||
           strstr(message, "Illegal feature attribute id");
}

static void keep_message(CPLErr level, CPLErrorNum number, const char *message)
{
    char *kept = level == CE_Warning ? warning : fault;
    (void)number;
    if (level >= CE_Warning && !kept[0] && !is_about_unread_attribute(message)) {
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

void dataset_start_gdal(void)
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

bool dataset_check(struct error *error)
{
    return !fault[0] || error_input(error, "%s", fault);
}

bool dataset_check_strictly(struct error *error)
{
    return dataset_check(error) && (!warning[0] || error_input(error, "%s", warning));
}

void source_note(const struct dataset *source, const char *format, ...)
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

void dataset_note_warning(const struct dataset *source)
{
    if (warning[0]) {
        source_note(source, "%s", warning);
        warning[0] = '\0';
    }
}

long source_update_number(const char *name)
{
    const char *extension = CPLGetExtension(name);
    return strlen(extension) == 3 && strspn(extension, "0123456789") == 3
               ? strtol(extension, NULL, 10)
               : 0;
}

/* Notes the updates in a folder, and down to `depth` folders below it. */
static void find_updates(struct datasets *sources, const char *folder, int depth)
{
    VSIDIR *listing = VSIOpenDir(folder, depth, NULL);
    for (const VSIDIREntry *entry = NULL; listing && (entry = VSIGetNextDirEntry(listing));) {
        if (source_update_number(entry->pszName)) {
            sources->updates =
                CSLAddString(sources->updates, CPLFormFilename(folder, entry->pszName, NULL));
        }
    }
    if (listing) {
        VSICloseDir(listing);
    }
}

/* A cell in a folder named 0 has its updates in the folders 1, 2... beside that. */
static void find_updates_of_cell(struct datasets *sources, const char *path)
{
    char folder[PATH_MAX];
    text_format(folder, sizeof folder, "%s", CPLGetDirname(path));
    char real[PATH_MAX];
    const char *own = realpath(folder, real) ? CPLGetFilename(real) : "";
    if (own[0] && !own[strspn(own, "0123456789")]) {
        text_append(folder, sizeof folder, "/..");
    }
    find_updates(sources, folder, UPDATE_DEPTH);
}

GDALDatasetH source_open_dataset(const char *path, bool updated)
{
    /* The @ keeps a driver quiet about an option that is meant for another. */
    const char *const options[] = {updated ? "@UPDATES=APPLY" : "@UPDATES=IGNORE",
                                   "@SPLIT_MULTIPOINT=ON", "@LNAM_REFS=OFF", "@NATIVE_DATA=YES",
                                   NULL};
    return GDALOpenEx(path, GDAL_OF_VECTOR | GDAL_OF_RASTER, NULL, options, NULL);
}

bool dataset_has_format(const struct dataset *source, const char *driver)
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

/* `member` is a path inside a folder or archive, or NULL. */
static bool open_one(struct datasets *sources, const char *name, const char *path,
                     const char *member, struct error *error)
{
    if (sources->count == MAX_SOURCES) {
        return error_input(error, "%s: holds more than %d charts", name, MAX_SOURCES);
    }
    struct dataset *source = &sources->items[sources->count];
    text_format(source->name, PATH_MAX, "%s%s%s", name, member ? "/" : "", member ? member : "");
    text_format(source->path, PATH_MAX, "%s%s%s", path, member ? "/" : "", member ? member : "");
    source->dataset = source_open_dataset(source->path, false);
    sources->count += source->dataset != NULL;
    const bool cell = source->dataset && dataset_has_format(source, "S57");
    if (!(cell ? dataset_check_strictly(error) : dataset_check(error))) {
        return error_context(error, "%s", source->name);
    }
    if (source->dataset) {
        dataset_note_warning(source);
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
        if (strcasestr(CPLGetExtension(*member), "json") &&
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

static bool open_members(struct datasets *sources, const char *name, const char *folder,
                         off_t packed_size, struct error *error);

static bool open_member(struct datasets *sources, const char *name, const char *folder,
                        const char *member, bool packed, struct error *error)
{
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, member);
    struct stat status;
    if (source_update_number(member)) {
        sources->updates = CSLAddString(sources->updates, path);
    } else if (has_extension(member, gathered_extensions) ||
               (has_extension(member, (const char *const[]){"json", NULL}) &&
                GDALIdentifyDriver(path, NULL))) {
        return open_one(sources, name, folder, member, error);
    } else if (!packed && has_extension(member, (const char *const[]){"zip", NULL}) &&
               stat(path, &status) == 0) {
        char archive[PATH_MAX];
        text_format(archive, sizeof archive, "/vsizip/%s", path);
        text_format(path, sizeof path, "%s/%s", name, member);
        return open_members(sources, path, archive, status.st_size, error);
    }
    return !has_extension(member, unread_extensions) ||
           error_input(error,
                       "%s: %s may hold hazards, and cannot be read with the rest; unpack it, "
                       "convert it to GeoJSON, or move it out",
                       name, member);
}

/* `packed_size` is that of an archive, and 0 for a folder. */
static bool open_members(struct datasets *sources, const char *name, const char *folder,
                         off_t packed_size, struct error *error)
{
    char **members = VSIReadDirRecursive(folder);
    const size_t count = (size_t)CSLCount((CSLConstList)members);
    if (count == 0) {
        CSLDestroy(members);
        return error_input(error, "%s: is empty, or damaged", name);
    }
    qsort(members, count, sizeof *members, compare_names);
    bool opened = !packed_size || check_swelling(name, folder, members, packed_size, error);
    for (size_t index = 0; opened && index < count; index++) {
        opened = open_member(sources, name, folder, members[index], packed_size > 0, error);
    }
    CSLDestroy(members);
    return opened;
}

bool datasets_open(struct datasets *sources, const char *name, struct error *error)
{
    *sources = (struct datasets){.items = memory_new(MAX_SOURCES, sizeof *sources->items)};
    struct stat status;
    if (stat(name, &status) != 0) {
        return error_input(error, "%s: %s", name, strerror(errno));
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        return error_input(error, "%s: a pipe or device cannot be imported; save it as a file",
                           name);
    }
    if (S_ISREG(status.st_mode) && source_update_number(name)) {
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
        return open_members(sources, name, path, archive ? status.st_size : 0, error) &&
               (sources->count ||
                error_input(error, "%s: holds no .000, .shp, .gpkg or .geojson file", name));
    }
    if (!open_one(sources, name, path, NULL, error)) {
        return false;
    }
    if (dataset_has_format(sources->items, "S57")) {
        find_updates_of_cell(sources, path);
    }
    return true;
}

void sources_remove(struct datasets *sources, size_t index)
{
    GDALClose(sources->items[index].dataset);
    sources->count--;
    memmove(&sources->items[index], &sources->items[index + 1],
            (sources->count - index) * sizeof *sources->items);
}

void datasets_close(struct datasets *sources)
{
    for (size_t index = 0; index < sources->count; index++) {
        GDALClose(sources->items[index].dataset);
    }
    free(sources->items);
    CSLDestroy(sources->updates);
}
