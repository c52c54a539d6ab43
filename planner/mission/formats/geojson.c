/* GeoJSON, as map programs and `cox mission export` write it: lines, points and polygons. */
#include "planner/mission/formats/readers.h"

#include <string.h>
#include <strings.h>

#include "common/text_file.h"
#include "planner/chart/meaning.h"

struct feature {
    struct draft *draft;
    const json_t *properties;
    enum mission_polygons side;
    size_t polygons_left_out;
    const char *unread_property; /* the first that looks like a speed or a hold */
};

static struct waypoint waypoint_of(const json_t *position)
{
    return draft_waypoint_at(json_measure_value(json_array_get(position, 1)),
                             json_measure_value(json_array_get(position, 0)));
}

static const char *text_of(const struct feature *feature, const char *key)
{
    const char *text = json_string_value(json_property(feature->properties, key));
    return text ? text : "";
}

/* An absent or null property leaves the value as it is. */
static bool read_number(const struct feature *feature, const char *key, double *value,
                        struct error *error)
{
    const json_t *property = json_property(feature->properties, key);
    if (json_is_number(property)) {
        *value = json_number_value(property);
    } else if (property) {
        return error_input(error, "'%s' is not a number", key);
    }
    return true;
}

static bool read_point(struct feature *feature, const json_t *position, struct error *error)
{
    struct waypoint waypoint = waypoint_of(position);
    double radius_m = NAN;
    if (!read_number(feature, "speed_mps", &waypoint.speed_mps, error) ||
        !read_number(feature, "hold_s", &waypoint.hold_s, error) ||
        !read_number(feature, "radius_m", &radius_m, error)) {
        return false;
    }
    const char *size = meaning_find_size(feature->properties);
    if (isnan(radius_m) && size) {
        return error_input(error,
                           "'%.40s' may make this point a circle; for a fence give radius_m in "
                           "metres, and for a waypoint remove it",
                           size);
    }
    if (isnan(radius_m) && !text_of(feature, "keep")[0]) {
        return draft_add_loose(feature->draft, waypoint, error);
    }
    if (feature->side == POLYGONS_LEFT_OUT) {
        return error_input(error, "a circle needs \"keep\": \"inside\" or \"outside\"");
    }
    return draft_add_circle(feature->draft, feature->side == POLYGONS_KEEP_INSIDE,
                            waypoint.position, radius_m, error);
}

/* Whether the line takes up the latest route where the antimeridian cut it. */
static bool continues_cut(const struct draft *draft, const json_t *line)
{
    struct geo_point start = waypoint_of(json_array_get(line, 0)).position;
    start.lon_deg = -start.lon_deg;
    return fabs(start.lon_deg) == 180 && draft->route_count &&
           draft->routes[draft->route_count - 1].count &&
           draft_same_position(draft->routed.items[draft->routed.count - 1].position, start);
}

static bool read_way_home(const struct feature *feature, struct error *error)
{
    const json_t *wanted = json_property(feature->properties, "return_home");
    if (wanted && !json_is_boolean(wanted)) {
        return error_input(error, "'return_home' is not true or false");
    }
    double speed_mps = NAN;
    return !json_is_true(wanted) || (read_number(feature, "speed_mps", &speed_mps, error) &&
                                     read_number(feature, "return_speed_mps", &speed_mps, error) &&
                                     draft_return_home(feature->draft, speed_mps, error));
}

static bool read_line(struct feature *feature, const json_t *line, struct error *error)
{
    struct draft *draft = feature->draft;
    if (text_of(feature, "keep")[0]) {
        return error_input(error, "a line cannot be a fence; make it a polygon, or remove 'keep'");
    }
    const bool cut = continues_cut(draft, line);
    if (cut) {
        draft_take_back(draft);
    } else {
        draft_begin_route(draft, DRAFT_ROUTE);
        draft_name_routes(draft, draft->route_count - 1, text_of(feature, "name"));
    }
    if (!read_way_home(feature, error)) {
        return false;
    }
    /* A line needs two positions, so a single waypoint is written twice. */
    const bool single =
        json_array_size(line) == 2 && json_equal(json_array_get(line, 0), json_array_get(line, 1));
    for (size_t index = cut || single; index < json_array_size(line); index++) {
        struct waypoint waypoint = waypoint_of(json_array_get(line, index));
        if (!read_number(feature, "speed_mps", &waypoint.speed_mps, error) ||
            !draft_add_waypoint(draft, waypoint, error)) {
            return false;
        }
    }
    return true;
}

static bool read_polygon(struct feature *feature, const json_t *rings, struct error *error)
{
    if (feature->side == POLYGONS_LEFT_OUT) {
        feature->polygons_left_out++;
        return true;
    }
    if (json_measure_value(json_property(feature->properties, "radius_m")) > 0) {
        return error_input(error, "radius_m cannot widen a fence's polygon; draw it at its full "
                                  "size, and remove radius_m");
    }
    for (size_t ring = 0; ring < json_array_size(rings); ring++) {
        const json_t *corners = json_array_get(rings, ring);
        for (size_t index = 0; index < json_array_size(corners); index++) {
            struct geo_point corner = waypoint_of(json_array_get(corners, index)).position;
            if (fabs(corner.lon_deg) > 180 && fabs(corner.lon_deg) < 360) { /* an uncut polygon */
                corner.lon_deg = remainder(corner.lon_deg, 360);
            }
            if (!draft_add_vertex(feature->draft, corner, error)) {
                return false;
            }
        }
        if (!draft_end_map_ring(feature->draft, feature->side, ring > 0, error)) {
            return false;
        }
    }
    return true;
}

static bool read_geometry(struct feature *feature, const json_t *geometry, struct error *error)
{
    static const struct {
        const char *type;
        bool (*read)(struct feature *feature, const json_t *coordinates, struct error *error);
    } shapes[] = {{"Point", read_point}, {"LineString", read_line}, {"Polygon", read_polygon}};
    const char *type = json_text(geometry, "type");
    const bool multiple = strncasecmp(type, "Multi", strlen("Multi")) == 0;
    const json_t *coordinates = json_object_get(geometry, "coordinates");
    for (size_t shape = 0; shape < COUNT_OF(shapes) && json_is_array(coordinates); shape++) {
        if (strcasecmp(multiple ? type + strlen("Multi") : type, shapes[shape].type) != 0) {
            continue;
        }
        for (size_t part = 0; part < (multiple ? json_array_size(coordinates) : 1); part++) {
            if (!shapes[shape].read(
                    feature, multiple ? json_array_get(coordinates, part) : coordinates, error)) {
                return false;
            }
        }
        return true;
    }
    return error_input(error, "expected a point, line or polygon with its 'coordinates'");
}

static void find_unread_property(struct feature *feature)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)feature->properties, key, value) {
        const bool read = strcasecmp(key, "speed_mps") == 0 || strcasecmp(key, "hold_s") == 0 ||
                          strcasecmp(key, "return_speed_mps") == 0;
        const bool alike =
            strcasestr(key, "speed") || strncasecmp(key, "hold", strlen("hold")) == 0;
        if (alike && !read && !json_is_null(value) && !feature->unread_property) {
            feature->unread_property = key;
        }
    }
}

static bool read_feature(struct feature *feature, const json_t *source, struct error *error)
{
    static const struct field keep = {"keep", FIELD_OF(struct feature, side, FIELD_CHOICE),
                                      .choices = mission_polygons_names};
    const json_t *geometry = json_object_get(source, "geometry");
    feature->properties = json_object_get(source, "properties");
    feature->side = feature->draft->options->polygons;
    find_unread_property(feature);
    const json_t *given = json_property(feature->properties, keep.name);
    if (given && !json_is_string(given)) {
        return error_input(error, "'keep' is not \"inside\" or \"outside\"");
    }
    const char *side = text_of(feature, keep.name);
    return (!side[0] || field_parse(&keep, side, feature, error)) &&
           read_geometry(feature, geometry ? geometry : source, error);
}

static bool read_features(struct draft *draft, const json_t *root, struct error *error)
{
    const char *system =
        json_text(json_object_get(json_object_get(root, "crs"), "properties"), "name");
    if (system[0] && !strstr(system, "CRS84") && !strstr(system, ":4326")) {
        return error_input(error, "%s: its positions are in %.60s; export it in WGS 84",
                           draft->path, system);
    }
    const json_t *features = json_object_get(root, "features");
    struct feature feature = {.draft = draft};
    for (size_t index = 0; index < (features ? json_array_size(features) : 1); index++) {
        if (!read_feature(&feature, features ? json_array_get(features, index) : root, error)) {
            return error_context(error, "%s: feature %zu", draft->path, index + 1);
        }
    }
    if (feature.unread_property) {
        draft_note(draft, "left out the property '%.40s'; only speed_mps and hold_s are read",
                   feature.unread_property);
    }
    draft_note_polygons(draft, feature.polygons_left_out);
    return true;
}

bool mission_read_geojson(struct draft *draft, struct error *error)
{
    json_t *root = text_file_read_json(draft->path, error);
    const bool read = root && read_features(draft, root, error);
    json_decref(root);
    return read;
}
