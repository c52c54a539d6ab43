/* GPX 1.0 and 1.1: routes, tracks and loose waypoints. */
#include "planner/mission/formats/readers.h"

#include <stdlib.h>

#include "common/text_file.h"
#include "planner/mission/formats/coordinate.h"
#include "planner/mission/formats/xml.h"

struct gpx {
    struct draft *draft;
    size_t segment_count; /* of the current track */
    bool planned_speed;
};

static bool read_point(const struct xml *xml, struct waypoint *waypoint, struct error *error)
{
    const char *lat = xml_attribute(xml, "lat");
    const char *lon = xml_attribute(xml, "lon");
    if (!lat || !lon) {
        return error_input(error, "the point has no '%s'", lat ? "lon" : "lat");
    }
    *waypoint = draft_waypoint_at(NAN, NAN);
    return coordinate_parse(lat, &coordinate_latitude, &waypoint->position.lat_deg, error) &&
           coordinate_parse(lon, &coordinate_longitude, &waypoint->position.lon_deg, error);
}

static bool on_open(void *context, const struct xml *xml, struct error *error)
{
    struct gpx *gpx = context;
    struct waypoint waypoint;
    if (xml_is(xml, "wpt")) {
        return read_point(xml, &waypoint, error) && draft_add_loose(gpx->draft, waypoint, error);
    }
    /* Garmin keeps the path between two route points in an extension of the first, as <rpt>. */
    if (xml_is(xml, "rtept") || xml_is(xml, "trkpt") || xml_is(xml, "rpt")) {
        if (!xml_under(xml, 1, "rte") && !xml_under(xml, 2, "trk") && !xml_under(xml, 4, "rte")) {
            return error_input(error, "the point is in no <rte>, and in no <trkseg> of a <trk>");
        }
        return read_point(xml, &waypoint, error) && draft_add_waypoint(gpx->draft, waypoint, error);
    }
    if (xml_is(xml, "rte") || xml_is(xml, "trk")) {
        draft_begin_route(gpx->draft, xml_is(xml, "rte") ? DRAFT_ROUTE : DRAFT_TRACK);
        gpx->segment_count = 0;
    }
    gpx->segment_count += xml_is(xml, "trkseg");
    gpx->planned_speed |= xml_is(xml, "planned_speed");
    return true;
}

static bool on_close(void *context, const struct xml *xml, const char *text, struct error *error)
{
    struct gpx *gpx = context;
    struct draft *draft = gpx->draft;
    (void)error;
    if (xml_is(xml, "name") && (xml_under(xml, 1, "rte") || xml_under(xml, 1, "trk"))) {
        draft_name_routes(draft, draft->route_count - 1, text);
    } else if (xml_is(xml, "trk") && gpx->segment_count > 1) {
        draft_note(draft, "joined the %zu segments of track '%s'", gpx->segment_count,
                   draft->routes[draft->route_count - 1].name);
    } else if (xml_is(xml, "gpx") && gpx->planned_speed) {
        draft_note(draft,
                   "left out the planned speed, which a chart plotter uses only to estimate times");
    }
    return true;
}

bool mission_read_gpx(struct draft *draft, struct error *error)
{
    static const struct xml_handlers handlers = {"gpx", on_open, on_close};
    struct gpx gpx = {.draft = draft};
    size_t size = 0;
    char *bytes = file_read(draft->path, TEXT_FILE_LIMIT, &size, error);
    const bool read = bytes && xml_walk(draft->path, bytes, size, &handlers, &gpx, error);
    free(bytes);
    return read;
}
