#include "planner/chart/geojson.h"

#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "planner/chart/meaning.h"
#include "planner/chart/parts.h"

#define MAX_VERTICES 2000000
/* A GeoJSON edge is straight in longitude and latitude, and so bends in the plane. It is followed
 * to within this. */
#define BEND_TOLERANCE_M 0.02

struct reader {
    struct chart_builder *builder;
    struct meaning meaning; /* of the feature being read */
    bool has_coverage;
    /* The shape being read. */
    struct vec2 *vertices;
    size_t vertex_count;
    size_t vertex_capacity;
};

struct geometry_type {
    const char *name;
    enum chart_form form;
    bool multiple;
};

static const struct geometry_type geometry_types[] = {
    {"Point", CHART_CIRCLE, false},    {"MultiPoint", CHART_CIRCLE, true},
    {"LineString", CHART_LINE, false}, {"MultiLineString", CHART_LINE, true},
    {"Polygon", CHART_AREA, false},    {"MultiPolygon", CHART_AREA, true},
};

bool geojson_is_wgs84(const json_t *root)
{
    const json_t *crs = json_object_get(root, "crs");
    const char *code = strrchr(json_text(json_object_get(crs, "properties"), "name"), ':');
    return !json_is_object(crs) ||
           (code && (strcasecmp(code, ":CRS84") == 0 || strcmp(code, ":4326") == 0));
}

static bool has_type(const json_t *object, const char *name)
{
    return strcasecmp(json_text(object, "type"), name) == 0;
}

/* Longitudes beyond 180 are how some files cross the antimeridian. */
static bool read_position(const json_t *array, size_t first, struct geo_point *point,
                          struct error *error)
{
    point->lon_deg = json_measure_value(json_array_get(array, first));
    point->lat_deg = json_measure_value(json_array_get(array, first + 1));
    if (isnan(point->lon_deg) || isnan(point->lat_deg)) {
        return error_input(error, "a position must be two numbers, [longitude, latitude]");
    }
    if (fabs(point->lon_deg) > 360 || fabs(point->lat_deg) > 90) {
        return error_input(error,
                           "[%.9g, %.9g] is not [longitude, latitude] in degrees; swap them, or "
                           "name the file's crs",
                           point->lon_deg, point->lat_deg);
    }
    return true;
}

static bool add_vertex(struct reader *reader, struct geo_point point, struct error *error)
{
    const struct geo_plane *plane = &reader->builder->plane;
    const struct vec2 vertex = geo_project(plane, point);
    if (!(vec2_length(vertex) <= CHART_MAX_RANGE_M)) {
        return error_input(error,
                           "latitude %.6g, longitude %.6g is over %g km from %.6g, %.6g; use a "
                           "chart of that area alone",
                           point.lat_deg, point.lon_deg, CHART_MAX_RANGE_M / 1000,
                           plane->origin.lat_deg, plane->origin.lon_deg);
    }
    if (reader->builder->vertex_count + reader->vertex_count >= MAX_VERTICES) {
        return error_input(error, "more than the limit of %d vertices; clip or simplify the chart",
                           MAX_VERTICES);
    }
    reader->vertices = memory_grow(reader->vertices, &reader->vertex_capacity,
                                   reader->vertex_count + 1, sizeof vertex);
    reader->vertices[reader->vertex_count++] = vertex;
    return true;
}

/* Adds the vertices between the two, but neither of them. */
static bool follow_edge(struct reader *reader, struct geo_point from, struct geo_point to,
                        struct error *error)
{
    const size_t pieces = geo_straight_pieces(from, to, BEND_TOLERANCE_M);
    const double north_deg = (to.lat_deg - from.lat_deg) / (double)pieces;
    const double east_deg = remainder(to.lon_deg - from.lon_deg, 360) / (double)pieces;
    for (size_t i = 1; i < pieces; i++) {
        const struct geo_point point = {from.lat_deg + north_deg * (double)i,
                                        from.lon_deg + east_deg * (double)i};
        if (!add_vertex(reader, point, error)) {
            return false;
        }
    }
    return true;
}

/* A closed ring may or may not repeat its first position. */
static bool read_ring(struct reader *reader, const json_t *positions, bool closed,
                      struct error *error)
{
    const size_t count = json_array_size(positions);
    struct geo_point first;
    if (!read_position(json_array_get(positions, 0), 0, &first, error) ||
        !add_vertex(reader, first, error)) {
        return false;
    }
    struct geo_point last = first;
    for (size_t i = 1; i < count; i++) {
        struct geo_point point;
        if (!read_position(json_array_get(positions, i), 0, &point, error) ||
            !follow_edge(reader, last, point, error)) {
            return false;
        }
        if (closed && i + 1 == count && point.lat_deg == first.lat_deg &&
            point.lon_deg == first.lon_deg) {
            return true;
        }
        if (!add_vertex(reader, point, error)) {
            return false;
        }
        last = point;
    }
    return !closed || follow_edge(reader, last, first, error);
}

static bool read_part(struct reader *reader, enum chart_form form, const json_t *coordinates,
                      size_t ring, struct error *error)
{
    if (form == CHART_CIRCLE) {
        struct geo_point point;
        return read_position(coordinates, 0, &point, error) && add_vertex(reader, point, error);
    }
    return form == CHART_AREA ? read_ring(reader, json_array_get(coordinates, ring), true, error)
                              : read_ring(reader, coordinates, false, error);
}

static void add_as_each_kind(struct reader *reader, struct chart_shape shape)
{
    const struct meaning *meaning = &reader->meaning;
    const enum chart_kind plain_kind = shape.form == CHART_AREA ? CHART_LAND : CHART_OBSTACLE;
    for (shape.kind = 0; shape.kind < CHART_KIND_COUNT; shape.kind++) {
        if (meaning->is[shape.kind] || (meaning->plain_hazard && shape.kind == plain_kind)) {
            shape.value = meaning->values[shape.kind];
            if (shape.kind == CHART_TRAFFIC_LANE) {
                shape.value += geo_true_north_rad(&reader->builder->plane, shape.vertices[0]);
            }
            chart_add(reader->builder, &shape);
        }
    }
    reader->has_coverage |= meaning->is[CHART_COVERAGE];
}

/* An area has no radius of its own, so its rings are added again as lines that have. */
static void add_margin(struct reader *reader, const struct chart_shape *area)
{
    const struct vec2 *ring = area->vertices;
    for (size_t index = 0; index < area->ring_count; ring += area->ring_sizes[index++]) {
        uint32_t size = area->ring_sizes[index];
        struct vec2 *closed = memory_new(size + 1, sizeof *closed);
        memcpy(closed, ring, size * sizeof *closed);
        closed[size++] = ring[0];
        add_as_each_kind(reader, (struct chart_shape){.form = CHART_LINE,
                                                      .radius_m = area->radius_m,
                                                      .ring_count = 1,
                                                      .ring_sizes = &size,
                                                      .vertices = closed});
        free(closed);
    }
}

/* Its kind, if that is always an area and takes no margin; otherwise CHART_KIND_COUNT. */
static enum chart_kind bare_area_kind(const struct meaning *meaning)
{
    static const enum chart_kind kinds[] = {CHART_COVERAGE, CHART_FAIRWAY, CHART_TRAFFIC_LANE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (meaning->is[kinds[i]]) {
            return kinds[i];
        }
    }
    return CHART_KIND_COUNT;
}

static bool read_shape(struct reader *reader, enum chart_form form, const json_t *coordinates,
                       struct error *error)
{
    if (!json_is_array(coordinates)) {
        return error_input(error, "the coordinates are missing, or not nested as the type needs");
    }
    if (json_array_size(coordinates) == 0) {
        return true;
    }
    struct chart_shape shape = {
        .form = form,
        .radius_m = reader->meaning.radius_m,
        .ring_count = form == CHART_AREA ? json_array_size(coordinates) : 1,
    };
    const enum chart_kind bare_area = bare_area_kind(&reader->meaning);
    if (bare_area != CHART_KIND_COUNT && form != CHART_AREA) {
        return error_input(error, "%s must be a polygon", chart_kind_name(bare_area));
    }
    if (reader->meaning.unread_size && form != CHART_AREA) {
        return error_input(error,
                           "'%.40s' may give this shape a size, and is not read; put "
                           "radius_m among its properties, in metres from the point or line",
                           reader->meaning.unread_size);
    }
    uint32_t *ring_sizes = memory_new(shape.ring_count, sizeof *ring_sizes);
    bool read = true;
    reader->vertex_count = 0;
    for (size_t ring = 0; read && ring < shape.ring_count; ring++) {
        const size_t first = reader->vertex_count;
        read = read_part(reader, form, coordinates, ring, error);
        ring_sizes[ring] = (uint32_t)(reader->vertex_count - first);
    }
    if (read) {
        shape.ring_sizes = ring_sizes;
        shape.vertices = reader->vertices;
        add_as_each_kind(reader, shape);
        if (form == CHART_AREA && shape.radius_m > 0 && bare_area == CHART_KIND_COUNT) {
            add_margin(reader, &shape);
        }
    }
    free(ring_sizes);
    return read;
}

static bool read_coordinates(struct reader *reader, const struct geometry_type *type,
                             const json_t *coordinates, struct error *error)
{
    if (!type->multiple || !json_is_array(coordinates)) {
        return read_shape(reader, type->form, coordinates, error);
    }
    for (size_t i = 0; i < json_array_size(coordinates); i++) {
        if (!read_shape(reader, type->form, json_array_get(coordinates, i), error)) {
            return false;
        }
    }
    return true;
}

static bool read_object(struct reader *reader, const json_t *object, struct error *error);

static bool read_members(struct reader *reader, const json_t *collection, const char *key,
                         const char *noun, struct error *error)
{
    const json_t *members = json_object_get(collection, key);
    if (!json_is_array(members)) {
        return error_input(error, "\"%s\" is missing, or is not a list", key);
    }
    const struct meaning inherited = reader->meaning;
    for (size_t i = 0; i < json_array_size(members); i++) {
        if (!read_object(reader, json_array_get(members, i), error)) {
            return error_context(error, "%s %zu", noun, i + 1);
        }
        reader->meaning = inherited;
    }
    return true;
}

/* Some programs put a circle's radius beside its coordinates, or beside its properties. */
static void find_stray_size(struct meaning *meaning, const json_t *object)
{
    if (!meaning->unread_size && meaning->radius_m == 0) {
        meaning->unread_size =
            json_property(object, "radius_m") ? "radius_m" : meaning_find_size(object);
    }
}

static bool read_feature(struct reader *reader, const json_t *feature, struct error *error)
{
    const json_t *geometry = json_object_get(feature, "geometry");
    if (!geometry) {
        return error_input(error, "\"geometry\" is missing");
    }
    if (!meaning_read(&reader->meaning, json_object_get(feature, "properties"), error)) {
        return false;
    }
    find_stray_size(&reader->meaning, feature);
    return json_is_null(geometry) || read_object(reader, geometry, error);
}

/* Jansson bounds the depth of the recursion. */
static bool read_object(struct reader *reader, const json_t *object, struct error *error)
{
    if (has_type(object, "FeatureCollection")) {
        return read_members(reader, object, "features", "feature", error);
    }
    if (has_type(object, "GeometryCollection")) {
        return read_members(reader, object, "geometries", "geometry", error);
    }
    if (has_type(object, "Feature")) {
        return read_feature(reader, object, error);
    }
    for (size_t i = 0; i < COUNT_OF(geometry_types); i++) {
        if (has_type(object, geometry_types[i].name)) {
            find_stray_size(&reader->meaning, object);
            return read_coordinates(reader, &geometry_types[i],
                                    json_object_get(object, "coordinates"), error);
        }
    }
    return error_input(error, "\"type\" must be FeatureCollection, Feature or a GeoJSON geometry");
}

static bool read_bbox(struct reader *reader, const json_t *bbox, struct error *error)
{
    const size_t size = json_array_size(bbox);
    struct geo_point low;
    struct geo_point high;
    if ((size != 4 && size != 6) || !read_position(bbox, 0, &low, error) ||
        !read_position(bbox, size / 2, &high, error) || low.lat_deg >= high.lat_deg ||
        remainder(high.lon_deg - low.lon_deg, 360) <= 0) {
        return error_input(error, "bbox must be [west, south, east, north] in degrees, and span "
                                  "less than 180 of longitude");
    }
    json_t *rings = json_pack("[[[ff][ff][ff][ff]]]", low.lon_deg, low.lat_deg, high.lon_deg,
                              low.lat_deg, high.lon_deg, high.lat_deg, low.lon_deg, high.lat_deg);
    reader->meaning = (struct meaning){.is[CHART_COVERAGE] = true};
    const bool read = read_shape(reader, CHART_AREA, rings, error);
    json_decref(rings);
    return read || error_context(error, "bbox");
}

/* x is longitude, continued from the first that was seen, so the antimeridian is no edge. */
static void widen_to_position(struct chart_box *extent, const json_t *array, size_t first)
{
    struct geo_point point;
    struct error ignored;
    if (read_position(array, first, &point, &ignored)) {
        const double west_deg = isfinite(extent->low.x) ? extent->low.x : point.lon_deg;
        const struct vec2 place = {west_deg + remainder(point.lon_deg - west_deg, 360),
                                   point.lat_deg};
        *extent = chart_box_union(*extent, (struct chart_box){place, place});
    }
}

static void widen_to_contents(struct chart_box *extent, const json_t *value)
{
    static const char *const keys[] = {"features", "geometry", "geometries", "coordinates"};
    if (json_is_number(json_array_get(value, 0))) {
        widen_to_position(extent, value, 0);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        widen_to_contents(extent, json_array_get(value, i));
    }
    for (size_t i = 0; json_is_object(value) && i < COUNT_OF(keys); i++) {
        widen_to_contents(extent, json_object_get(value, keys[i]));
    }
}

static void lay_plane(struct chart_builder *builder, const json_t *root, const json_t *bbox)
{
    struct chart_box extent = CHART_BOX_EMPTY;
    if (json_is_array(bbox)) {
        widen_to_position(&extent, bbox, 0);
        widen_to_position(&extent, bbox, json_array_size(bbox) / 2);
    } else {
        widen_to_contents(&extent, root);
    }
    builder->has_plane = isfinite(extent.low.x);
    if (builder->has_plane) {
        const struct vec2 middle = vec2_scale(vec2_add(extent.low, extent.high), 0.5);
        builder->plane = geo_plane_at((struct geo_point){middle.y, remainder(middle.x, 360)});
    }
}

bool geojson_read(struct chart_builder *builder, const json_t *root, struct error *error)
{
    const json_t *bbox = json_object_get(root, "bbox");
    if (!builder->has_plane) {
        lay_plane(builder, root, bbox);
    }
    struct reader reader = {.builder = builder, .meaning.plain_hazard = true};
    const bool read =
        read_object(&reader, root, error) &&
        (!bbox || json_is_null(bbox) || reader.has_coverage || read_bbox(&reader, bbox, error));
    free(reader.vertices);
    return read;
}
