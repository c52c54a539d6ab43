#include "planner/mission/formats/write.h"

#include <string.h>
#include <strings.h>

#include "common/document.h"
#include "common/file.h"
#include "common/formats/track_file.h"
#include "planner/mission/formats/readers.h"

const char *const mission_format_names[] = {
    [MISSION_BY_NAME] = "auto",
    [MISSION_YAML] = "yaml",
    [MISSION_GPX] = "gpx",
    [MISSION_GEOJSON] = "geojson",
    NULL,
};

static const char *side_of(const struct mission_fence *fence)
{
    return fence->inclusion ? "inside" : "outside";
}

static bool has_return_speed(const struct mission *mission)
{
    return mission->return_home && mission->return_speed_mps > 0;
}

static void print_position(FILE *stream, const char *before, struct geo_point point,
                           const char *after)
{
    fprintf(stream, "%s{lat: %.8f, lon: %.8f%s", before, point.lat_deg, point.lon_deg, after);
}

static void write_yaml(FILE *stream, const struct mission *mission)
{
    fprintf(stream, "version: %d\nname: ", MISSION_YAML_VERSION);
    document_write_text(stream, mission->name);
    fprintf(stream, "\nreturn_home: %s\n", mission->return_home ? "true" : "false");
    if (has_return_speed(mission)) {
        fprintf(stream, "return_speed_mps: %g\n", mission->return_speed_mps);
    }
    fputs(mission->waypoint_count ? "waypoints:\n" : "", stream);
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct waypoint *waypoint = &mission->waypoints[index];
        print_position(stream, "- ", waypoint->position, "");
        if (!isnan(waypoint->speed_mps)) {
            fprintf(stream, ", speed_mps: %g", waypoint->speed_mps);
        }
        if (waypoint->hold_s > 0) {
            fprintf(stream, ", hold_s: %g", waypoint->hold_s);
        }
        fputs("}\n", stream);
    }
    fputs(mission->fence_count ? "fences:\n" : "", stream);
    for (size_t index = 0; index < mission->fence_count; index++) {
        const struct mission_fence *fence = &mission->fences[index];
        const struct geo_point *vertices = &mission->vertices[fence->first_vertex];
        fprintf(stream, "- keep: %s\n", side_of(fence));
        if (fence->vertex_count == 1) {
            print_position(stream, "  centre: ", vertices[0], "}\n");
            fprintf(stream, "  radius_m: %.10g\n", fence->radius_m);
            continue;
        }
        fputs("  polygon:\n", stream);
        for (size_t vertex = 0; vertex < fence->vertex_count; vertex++) {
            print_position(stream, "  - ", vertices[vertex], "}\n");
        }
    }
}

static void write_gpx(FILE *stream, const struct mission *mission)
{
    bool speeds = false;
    bool holds = false;
    struct track_point points[MISSION_MAX_WAYPOINTS] = {0};
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct waypoint *waypoint = &mission->waypoints[index];
        points[index].position = waypoint->position;
        speeds |= !isnan(waypoint->speed_mps);
        holds |= waypoint->hold_s > 0;
    }
    track_file_write_gpx(stream, GPX_ROUTE, mission->name, points, mission->waypoint_count);
    const char *const lost[] = {mission->fence_count ? "fences" : NULL, speeds ? "speeds" : NULL,
                                holds ? "holds" : NULL,
                                mission->return_home ? "return home" : NULL};
    for (size_t index = 0; index < COUNT_OF(lost); index++) {
        if (lost[index]) {
            fprintf(stderr, "left out the %s, which GPX cannot hold\n", lost[index]);
        }
    }
}

static json_t *point_geometry(struct geo_point point)
{
    return json_pack("{sss[ff]}", "type", "Point", "coordinates", point.lon_deg, point.lat_deg);
}

/* Longitudes run on past 180 rather than jump, which keeps the polygon in one piece on a map. */
static json_t *polygon_geometry(const struct geo_point *vertices, size_t count)
{
    json_t *ring = json_array();
    for (size_t index = 0; index <= count; index++) {
        const struct geo_point vertex = vertices[index < count ? index : 0];
        const double turns = round((vertices[0].lon_deg - vertex.lon_deg) / 360);
        json_array_append_new(ring,
                              json_pack("[ff]", vertex.lon_deg + 360 * turns, vertex.lat_deg));
    }
    return json_pack("{sss[o]}", "type", "Polygon", "coordinates", ring);
}

static void append_feature(json_t *features, json_t *properties, json_t *geometry)
{
    json_array_append_new(features, json_pack("{sssoso}", "type", "Feature", "properties",
                                              properties, "geometry", geometry));
}

static void write_geojson(FILE *stream, const struct mission *mission)
{
    json_t *features = json_array();
    struct geo_point positions[MISSION_MAX_WAYPOINTS];
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        positions[index] = mission->waypoints[index].position;
    }
    if (mission->waypoint_count) {
        append_feature(
            features,
            json_pack("{sssbso*}", "name", mission->name, "return_home", mission->return_home,
                      "return_speed_mps",
                      has_return_speed(mission) ? json_real(mission->return_speed_mps) : NULL),
            track_file_geometry(positions, mission->waypoint_count));
    }
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct waypoint *waypoint = &mission->waypoints[index];
        append_feature(features,
                       json_pack("{sisosf}", "waypoint", (int)index + 1, "speed_mps",
                                 json_measure(waypoint->speed_mps), "hold_s", waypoint->hold_s),
                       point_geometry(waypoint->position));
    }
    for (size_t index = 0; index < mission->fence_count; index++) {
        const struct mission_fence *fence = &mission->fences[index];
        const struct geo_point *vertices = &mission->vertices[fence->first_vertex];
        const bool circle = fence->vertex_count == 1;
        append_feature(features,
                       json_pack("{ssso*}", "keep", side_of(fence), "radius_m",
                                 circle ? json_real(fence->radius_m) : NULL),
                       circle ? point_geometry(vertices[0])
                              : polygon_geometry(vertices, fence->vertex_count));
    }
    json_print_line(stream, json_pack("{ssso}", "type", "FeatureCollection", "features", features));
}

static enum mission_format format_of(const struct mission_destination *destination)
{
    if (destination->format != MISSION_BY_NAME || !destination->path[0]) {
        return destination->format == MISSION_BY_NAME ? MISSION_YAML : destination->format;
    }
    const char *dot = strrchr(destination->path, '.');
    for (enum mission_format format = MISSION_YAML; dot && mission_format_names[format]; format++) {
        if (strcasecmp(dot + 1, mission_format_names[format]) == 0) {
            return format;
        }
    }
    return dot && strcasecmp(dot, ".yml") == 0 ? MISSION_YAML : MISSION_BY_NAME;
}

bool mission_write(const struct mission *mission, const struct mission_destination *destination,
                   struct error *error)
{
    static void (*const writers[])(FILE * stream, const struct mission *mission) = {
        [MISSION_YAML] = write_yaml,
        [MISSION_GPX] = write_gpx,
        [MISSION_GEOJSON] = write_geojson,
    };
    const enum mission_format format = format_of(destination);
    if (format == MISSION_BY_NAME) {
        return error_input(error, "%s: end the name with .yaml, .gpx or .geojson, or give --format",
                           destination->path);
    }
    if (!destination->path[0]) {
        writers[format](stdout, mission);
        return true;
    }
    FILE *stream = file_create(destination->path, error);
    if (!stream) {
        return false;
    }
    writers[format](stream, mission);
    return file_finish(stream, destination->path, error);
}
