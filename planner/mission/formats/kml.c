/* KML, and the zipped KMZ: paths, tracks, placemarks and polygons. */
#include "planner/mission/formats/readers.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <unzip.h>

#include "common/memory.h"
#include "common/quote.h"
#include "common/text_file.h"
#include "planner/mission/formats/xml.h"

#define BLANKS " \t\r\n"

struct zip_file {
    unzFile zip;
    size_t room; /* for the documents that are yet to be unpacked */
};

struct kml {
    struct draft *draft;
    struct zip_file *archive;     /* that its links may lead into, or NULL */
    bool followed;                /* the current link */
    char name[MISSION_NAME_SIZE]; /* of the current placemark */
    size_t first_route;           /* of the current placemark, or SIZE_MAX */
    size_t polygons_left_out;
};

typedef bool position_sink(struct draft *draft, struct waypoint waypoint, struct error *error);

static bool add_corner(struct draft *draft, struct waypoint waypoint, struct error *error)
{
    return draft_add_vertex(draft, waypoint.position, error);
}

/* Reads "longitude,latitude" and an optional height, which a track separates with spaces instead.
 */
static bool read_tuple(const char **text, bool spaced, struct waypoint *waypoint,
                       struct error *error)
{
    double values[3] = {0};
    size_t count = 0;
    const char *at = *text;
    bool good = true;
    for (bool more = true; good && more; count++) {
        char *end = NULL;
        const double value = strtod(at, &end);
        good = count < COUNT_OF(values) && end != at &&
               (!*end || *end == ',' || isspace((unsigned char)*end));
        values[good ? count : 0] = value;
        at = end + strspn(end, BLANKS);
        more = spaced ? *at != '\0' : *at == ',';
        at += more && !spaced;
    }
    if (!good || count < 2) {
        return error_input(error, "'%.*s' is not a longitude and a latitude, with decimal points",
                           (int)lesser((double)strcspn(*text, "\n"), 40), *text);
    }
    *text = at;
    *waypoint = draft_waypoint_at(values[1], values[0]);
    return true;
}

static bool read_tuples(struct draft *draft, const char *text, bool spaced, position_sink *add,
                        struct error *error)
{
    while (*text) {
        struct waypoint waypoint;
        if (!read_tuple(&text, spaced, &waypoint, error) || !add(draft, waypoint, error)) {
            return false;
        }
    }
    return true;
}

static void begin_route(struct kml *kml, enum draft_kind kind)
{
    draft_begin_route(kml->draft, kind);
    if (kml->first_route == SIZE_MAX) {
        kml->first_route = kml->draft->route_count - 1;
    }
}

static bool read_coordinates(struct kml *kml, const struct xml *xml, const char *text,
                             struct error *error)
{
    struct draft *draft = kml->draft;
    const enum mission_polygons side = draft->options->polygons;
    if (xml_under(xml, 1, "Point")) {
        return read_tuples(draft, text, false, draft_add_loose, error);
    }
    if (xml_under(xml, 3, "Polygon")) {
        const bool hole = xml_under(xml, 2, "innerBoundaryIs");
        kml->polygons_left_out += side == POLYGONS_LEFT_OUT && !hole;
        return side == POLYGONS_LEFT_OUT || (read_tuples(draft, text, false, add_corner, error) &&
                                             draft_end_map_ring(draft, side, hole, error));
    }
    if (xml_under(xml, 1, "LineString") || xml_under(xml, 1, "LinearRing")) {
        begin_route(kml, DRAFT_ROUTE);
        return read_tuples(draft, text, false, draft_add_waypoint, error);
    }
    return true; /* the corners of a picture */
}

static bool on_open(void *context, const struct xml *xml, struct error *error)
{
    struct kml *kml = context;
    (void)error;
    if (xml_is(xml, "Placemark")) {
        kml->name[0] = '\0';
        kml->first_route = SIZE_MAX;
    } else if (xml_is(xml, "MultiTrack")) {
        begin_route(kml, DRAFT_TRACK);
        draft_note(kml->draft, "joined the parts of a MultiTrack");
    } else if (xml_is(xml, "Track") && !xml_under(xml, 1, "MultiTrack")) {
        begin_route(kml, DRAFT_TRACK);
    } else if (xml_is(xml, "NetworkLink")) {
        kml->followed = false;
    }
    return true;
}

static bool read_member(struct draft *draft, struct zip_file *archive, bool follows_links,
                        struct error *error);

/* GDAL, and so QGIS, gives each layer of a KMZ a file of its own. */
static bool follow_link(struct kml *kml, const char *name, struct error *error)
{
    kml->followed = kml->archive && unzLocateFile(kml->archive->zip, name, 0) == UNZ_OK;
    return !kml->followed || read_member(kml->draft, kml->archive, false, error) ||
           error_context(error, "in %s", name);
}

static bool on_close(void *context, const struct xml *xml, const char *text, struct error *error)
{
    struct kml *kml = context;
    if (xml_is(xml, "coordinates")) {
        return read_coordinates(kml, xml, text, error);
    }
    if (xml_is(xml, "coord") && xml_under(xml, 1, "Track")) {
        return read_tuples(kml->draft, text, true, draft_add_waypoint, error);
    }
    if (xml_is(xml, "href") && xml_under(xml, 2, "NetworkLink")) {
        return follow_link(kml, text, error);
    }
    if (xml_is(xml, "name") && xml_under(xml, 1, "Placemark")) {
        quote_plain(kml->name, sizeof kml->name, text);
    } else if (xml_is(xml, "Placemark")) {
        draft_name_routes(kml->draft, kml->first_route, kml->name);
    } else if (xml_is(xml, "NetworkLink") && !kml->followed) {
        draft_note(kml->draft, "left out a NetworkLink, since other files are not followed");
    } else if (xml_is(xml, "kml")) {
        draft_note_polygons(kml->draft, kml->polygons_left_out);
    }
    return true;
}

/* Frees the bytes, which are NULL after a failure to get them. */
static bool read_bytes(struct draft *draft, struct zip_file *archive, char *bytes, size_t size,
                       struct error *error)
{
    static const struct xml_handlers handlers = {"kml", on_open, on_close};
    struct kml kml = {.draft = draft, .archive = archive, .first_route = SIZE_MAX};
    const bool read = bytes && xml_walk(draft->path, bytes, size, &handlers, &kml, error);
    free(bytes);
    return read;
}

bool mission_read_kml(struct draft *draft, struct error *error)
{
    size_t size = 0;
    char *bytes = file_read(draft->path, TEXT_FILE_LIMIT, &size, error);
    return read_bytes(draft, NULL, bytes, size, error);
}

/* Reads the archive's current file. */
static bool read_member(struct draft *draft, struct zip_file *archive, bool follows_links,
                        struct error *error)
{
    unz_file_info64 entry;
    if (unzGetCurrentFileInfo64(archive->zip, &entry, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK &&
        entry.uncompressed_size <= archive->room && unzOpenCurrentFile(archive->zip) == UNZ_OK) {
        const size_t size = entry.uncompressed_size;
        archive->room -= size;
        char *bytes = memory_new(size, 1);
        if (unzReadCurrentFile(archive->zip, bytes, (unsigned)size) == (int)size &&
            unzCloseCurrentFile(archive->zip) == UNZ_OK) {
            return read_bytes(draft, follows_links ? archive : NULL, bytes, size, error);
        }
        free(bytes);
    }
    return error_input(error, "%s: its KML is damaged, or is over %zu MiB", draft->path,
                       TEXT_FILE_LIMIT / MEBIBYTE);
}

/* A KMZ's document is its first .kml file. */
static bool find_document(unzFile zip)
{
    for (int found = unzGoToFirstFile(zip); found == UNZ_OK; found = unzGoToNextFile(zip)) {
        char name[PATH_MAX] = "";
        unzGetCurrentFileInfo64(zip, NULL, name, sizeof name - 1, NULL, 0, NULL, 0);
        const char *extension = strrchr(name, '.');
        if (extension && strcasecmp(extension, ".kml") == 0) {
            return true;
        }
    }
    return false;
}

bool mission_read_kmz(struct draft *draft, struct error *error)
{
    struct zip_file archive = {unzOpen64(draft->path), TEXT_FILE_LIMIT};
    if (!archive.zip) {
        return error_input(error, "%s: cannot be opened as a zip archive", draft->path);
    }
    const bool read = find_document(archive.zip)
                          ? read_member(draft, &archive, true, error)
                          : error_input(error, "%s: holds no .kml file", draft->path);
    unzClose(archive.zip);
    return read;
}
