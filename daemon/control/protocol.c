#include "daemon/control/protocol.h"

#include <string.h>

#include "common/field.h"
#include "common/text.h"
#include "planner/chart/fence.h"

#define MAX_SPEED_MPS 50
#define MAX_HOLD_S 1e7
#define MAX_RADIUS_M 1e7

static bool has_position(enum order_kind kind)
{
    return kind == ORDER_GOTO || kind == ORDER_HOME;
}

static bool has_levers(enum order_kind kind)
{
    return kind == ORDER_MANUAL || kind == ORDER_BENCH;
}

static json_t *point_to_json(struct geo_point point)
{
    return json_pack("{s:o, s:o}", "lat", json_measure(point.lat_deg), "lon",
                     json_measure(point.lon_deg));
}

json_t *protocol_mission_to_json(const struct mission *mission)
{
    json_t *waypoints = json_array();
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct waypoint *waypoint = &mission->waypoints[index];
        json_t *item = point_to_json(waypoint->position);
        json_object_set_new(item, "speed_mps", json_measure(waypoint->speed_mps));
        json_object_set_new(item, "hold_s", json_measure(waypoint->hold_s));
        json_array_append_new(waypoints, item);
    }
    json_t *fences = json_array();
    for (size_t index = 0; index < mission->fence_count; index++) {
        const struct mission_fence *fence = &mission->fences[index];
        json_t *vertices = json_array();
        for (size_t vertex = 0; vertex < fence->vertex_count; vertex++) {
            json_array_append_new(vertices,
                                  point_to_json(mission->vertices[fence->first_vertex + vertex]));
        }
        json_array_append_new(fences, json_pack("{s:b, s:o, s:o}", "inclusion", fence->inclusion,
                                                "radius_m", json_measure(fence->radius_m),
                                                "vertices", vertices));
    }
    return json_pack("{s:o, s:b, s:o*, s:o, s:o}", "name", json_plain(mission->name), "return_home",
                     mission->return_home, "return_speed_mps",
                     mission->return_speed_mps > 0 ? json_measure(mission->return_speed_mps) : NULL,
                     "waypoints", waypoints, "fences", fences);
}

json_t *protocol_order_to_json(const struct order *order, const struct mission *mission)
{
    json_t *fields = has_position(order->kind) ? point_to_json(order->position) : json_object();
    json_object_set_new(fields, "order", json_string(order_names[order->kind]));
    if (has_levers(order->kind)) {
        json_object_set_new(fields, "throttle", json_measure(order->throttle));
        json_object_set_new(fields, "steering", json_measure(order->steering));
    } else if (order->kind == ORDER_MISSION) {
        json_object_set_new(fields, "mission", protocol_mission_to_json(mission));
    }
    return fields;
}

static bool read_number(const json_t *object, const char *key, double low, double high,
                        double *number, struct error *error)
{
    *number = json_measure_at(object, key);
    return (*number >= low && *number <= high) ||
           error_input(error, "%s must be a number from %g to %g", key, low, high);
}

static bool is_given(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

static bool read_point(const json_t *object, struct geo_point *point, struct error *error)
{
    return read_number(object, "lat", -90, 90, &point->lat_deg, error) &&
           read_number(object, "lon", -180, 180, &point->lon_deg, error);
}

static bool read_waypoint(const json_t *object, struct waypoint *waypoint, struct error *error)
{
    *waypoint = (struct waypoint){.speed_mps = NAN};
    return read_point(object, &waypoint->position, error) &&
           (!is_given(object, "speed_mps") ||
            read_number(object, "speed_mps", 0.01, MAX_SPEED_MPS, &waypoint->speed_mps, error)) &&
           (!is_given(object, "hold_s") ||
            read_number(object, "hold_s", 0, MAX_HOLD_S, &waypoint->hold_s, error));
}

static bool read_fence(const json_t *object, struct mission *mission, struct error *error)
{
    const json_t *inclusion = json_object_get(object, "inclusion");
    const json_t *vertices = json_object_get(object, "vertices");
    const size_t count = json_array_size(vertices);
    if (!json_is_boolean(inclusion) || count == 0 || count == 2) {
        return error_input(error, "expected inclusion, and one vertex or at least three");
    }
    if (count > MISSION_MAX_FENCE_VERTICES - mission->vertex_count) {
        return error_input(error, "fences may have %d vertices in all", MISSION_MAX_FENCE_VERTICES);
    }
    struct mission_fence *fence = &mission->fences[mission->fence_count++];
    *fence = (struct mission_fence){json_is_true(inclusion), mission->vertex_count, count, 0};
    for (size_t index = 0; index < count; index++) {
        if (!read_point(json_array_get(vertices, index),
                        &mission->vertices[mission->vertex_count++], error)) {
            return false;
        }
    }
    return count > 1 ? fence_check_polygon(&mission->vertices[fence->first_vertex], count, error)
                     : read_number(object, "radius_m", 0.01, MAX_RADIUS_M, &fence->radius_m, error);
}

bool protocol_mission_from_json(const json_t *object, struct mission *mission, struct error *error)
{
    const char *name = "";
    int return_home = false;
    json_t *return_speed = NULL;
    json_t *waypoints = NULL;
    json_t *fences = NULL;
    json_error_t fault;
    /* Strictly, because a misspelt "fences" must not sail as a mission without any. */
    if (json_unpack_ex((json_t *)object, &fault, JSON_STRICT, "{s?s, s?b, s?o, s:o, s?o}", "name",
                       &name, "return_home", &return_home, "return_speed_mps", &return_speed,
                       "waypoints", &waypoints, "fences", &fences)) {
        return error_input(error, "%s", fault.text);
    }
    if (!json_is_array(waypoints) || json_array_size(waypoints) > MISSION_MAX_WAYPOINTS ||
        (fences && !json_is_array(fences)) || json_array_size(fences) > MISSION_MAX_FENCES) {
        return error_input(error, "expected lists of up to %d waypoints and %d fences",
                           MISSION_MAX_WAYPOINTS, MISSION_MAX_FENCES);
    }
    memset(mission, 0, sizeof *mission);
    if (!text_format(mission->name, sizeof mission->name, "%s", name)) {
        return error_input(error, "the name may have %zu bytes", sizeof mission->name - 1);
    }
    mission->return_home = return_home;
    if (is_given(object, "return_speed_mps") &&
        !read_number(object, "return_speed_mps", 0.01, MAX_SPEED_MPS, &mission->return_speed_mps,
                     error)) {
        return false;
    }
    mission->waypoint_count = json_array_size(waypoints);
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        if (!read_waypoint(json_array_get(waypoints, index), &mission->waypoints[index], error)) {
            return error_context(error, "waypoint %zu", index + 1);
        }
    }
    for (size_t index = 0; index < json_array_size(fences); index++) {
        if (!read_fence(json_array_get(fences, index), mission, error)) {
            return error_context(error, "fence %zu", index + 1);
        }
    }
    return true;
}

bool protocol_order_from_json(const json_t *request, struct order *order, struct mission *mission,
                              struct error *error)
{
    static const struct field kind = {"order", FIELD_OF(struct order, kind, FIELD_CHOICE),
                                      .choices = order_client_names};
    const char *name = json_string_value(json_object_get(request, "order"));
    *order = (struct order){0};
    if (!field_parse(&kind, name ? name : "", order, error)) {
        return false;
    }
    if (has_position(order->kind)) {
        return read_point(request, &order->position, error);
    }
    if (has_levers(order->kind)) {
        return read_number(request, "throttle", -1, 1, &order->throttle, error) &&
               read_number(request, "steering", -1, 1, &order->steering, error);
    }
    return order->kind != ORDER_MISSION ||
           protocol_mission_from_json(json_object_get(request, "mission"), mission, error) ||
           error_context(error, "mission");
}

json_t *protocol_refusal(const char *code, const struct error *error)
{
    const char *usual = error->kind == ERROR_INPUT ? "invalid" : "refused";
    return json_pack("{s:b, s:s, s:o}", "ok", false, "code", code ? code : usual, "error",
                     json_plain(error->message));
}
