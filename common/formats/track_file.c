#include "common/formats/track_file.h"

#include <time.h>

#include "common/memory.h"
#include "common/quote.h"

#define NAME_SIZE 256
#define YEAR_10000_S 253402300800.0

const char *const track_format_names[] = {
    [TRACK_GPX] = "gpx",
    [TRACK_GEOJSON] = "geojson",
    [TRACK_CSV] = "csv",
    NULL,
};

static bool time_is_known(double utc_s)
{
    return utc_s >= 0 && utc_s < YEAR_10000_S;
}

static void print_time(FILE *stream, double utc_s)
{
    const long long milliseconds = llround(utc_s * 1000);
    const time_t seconds = milliseconds / 1000;
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    fprintf(stream, "%s.%03lldZ", text, milliseconds % 1000);
}

void track_file_write_gpx(FILE *stream, enum gpx_line line, const char *name,
                          const struct track_point *points, size_t count)
{
    const bool route = line == GPX_ROUTE;
    const char *element = route ? "rte" : "trk";
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<gpx version=\"1.1\" "
            "creator=\"Coxswain\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n<%s>\n<name>",
            element);
    quote_markup(stream, name);
    fprintf(stream, "</name>\n%s", route ? "" : "<trkseg>\n");
    for (const struct track_point *point = points; point < points + count; point++) {
        if (!geo_point_valid(point->position)) {
            continue;
        }
        fprintf(stream, "<%spt lat=\"%.8f\" lon=\"%.8f\">", element, point->position.lat_deg,
                point->position.lon_deg);
        if (route) {
            fprintf(stream, "<name>%03td</name>", point - points + 1);
        } else if (time_is_known(point->utc_s)) {
            fputs("<time>", stream);
            print_time(stream, point->utc_s);
            fputs("</time>", stream);
        }
        fprintf(stream, "</%spt>\n", element);
    }
    fprintf(stream, "%s</%s>\n</gpx>\n", route ? "" : "</trkseg>\n", element);
}

static void print_cell(FILE *stream, double value)
{
    fputc(',', stream);
    if (isfinite(value)) {
        fprintf(stream, "%.2f", value);
    }
}

static void write_csv(FILE *stream, const struct track_point *points, size_t count)
{
    fputs("utc,lat,lon,heading_deg,speed_mps\n", stream);
    for (const struct track_point *point = points; point < points + count; point++) {
        if (!geo_point_valid(point->position)) {
            continue;
        }
        if (time_is_known(point->utc_s)) {
            print_time(stream, point->utc_s);
        }
        fprintf(stream, ",%.8f,%.8f", point->position.lat_deg, point->position.lon_deg);
        print_cell(stream, angle_compass_deg(point->heading_rad));
        print_cell(stream, point->speed_mps);
        fputc('\n', stream);
    }
}

static void append_position(json_t *line, double lat_deg, double lon_deg)
{
    json_array_append_new(line, json_pack("[ff]", lon_deg, lat_deg));
}

json_t *track_file_geometry(const struct geo_point *points, size_t count)
{
    json_t *lines = json_pack("[[]]");
    json_t *line = json_array_get(lines, 0);
    for (size_t index = 0; index < count; index++) {
        const struct geo_point from = points[index ? index - 1 : 0];
        const struct geo_point to = points[index];
        if (fabs(to.lon_deg - from.lon_deg) > 180) {
            const double edge_deg = copysign(180, from.lon_deg);
            const double span_deg = to.lon_deg + 2 * edge_deg - from.lon_deg;
            const double fraction = span_deg != 0 ? (edge_deg - from.lon_deg) / span_deg : 0;
            const double lat_deg = from.lat_deg + fraction * (to.lat_deg - from.lat_deg);
            append_position(line, lat_deg, edge_deg);
            line = json_array();
            json_array_append_new(lines, line);
            append_position(line, lat_deg, -edge_deg);
        }
        append_position(line, to.lat_deg, to.lon_deg);
    }
    if (count == 1) { /* a LineString needs two positions */
        append_position(line, points[0].lat_deg, points[0].lon_deg);
    }
    const bool whole = json_array_size(lines) == 1;
    json_t *geometry = json_pack("{sssO}", "type", whole ? "LineString" : "MultiLineString",
                                 "coordinates", whole ? line : lines);
    json_decref(lines);
    return geometry;
}

static void write_geojson(FILE *stream, const char *name, const struct track_point *points,
                          size_t count)
{
    struct geo_point *positions = memory_new(count, sizeof *positions);
    size_t valid = 0;
    for (size_t index = 0; index < count; index++) {
        if (geo_point_valid(points[index].position)) {
            positions[valid++] = points[index].position;
        }
    }
    char plain[NAME_SIZE];
    quote_plain(plain, sizeof plain, name);
    json_print_line(stream, json_pack("{sss[{sss{ss}so}]}", "type", "FeatureCollection", "features",
                                      "type", "Feature", "properties", "name", plain, "geometry",
                                      track_file_geometry(positions, valid)));
    free(positions);
}

void track_file_write(FILE *stream, enum track_format format, const char *name,
                      const struct track_point *points, size_t count)
{
    switch (format) {
    case TRACK_GPX:
        track_file_write_gpx(stream, GPX_TRACK, name, points, count);
        break;
    case TRACK_GEOJSON:
        write_geojson(stream, name, points, count);
        break;
    case TRACK_CSV:
        write_csv(stream, points, count);
        break;
    }
}
