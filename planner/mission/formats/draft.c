#include "planner/mission/formats/draft.h"

#include <assert.h>
#include <stdarg.h>

#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "planner/chart/fence.h"

#define NOTE_SIZE 1024

const char *const mission_polygons_names[] = {
    [POLYGONS_LEFT_OUT] = "ignore",
    [POLYGONS_KEEP_INSIDE] = "inside",
    [POLYGONS_KEEP_OUTSIDE] = "outside",
    NULL,
};

static bool check_position(struct geo_point point, struct error *error)
{
    if (isnan(point.lat_deg) || isnan(point.lon_deg)) {
        return error_input(error, "a position's %s is missing or is not a number",
                           isnan(point.lat_deg) ? "latitude" : "longitude");
    }
    if (!geo_point_valid(point)) {
        const struct geo_point swapped = {point.lon_deg, point.lat_deg};
        return error_input(error, "latitude %.10g, longitude %.10g is not on the Earth%s",
                           point.lat_deg, point.lon_deg,
                           geo_point_valid(swapped) ? "; are they swapped?" : "");
    }
    return point.lat_deg != 0 || point.lon_deg != 0 ||
           error_input(error, "latitude 0, longitude 0 marks a position that was never set");
}

static bool check_speed(double speed_mps, struct error *error)
{
    return isnan(speed_mps) ||
           (speed_mps >= DRAFT_MIN_SPEED_MPS && speed_mps <= DRAFT_MAX_SPEED_MPS) ||
           error_input(error, "a speed of %g m/s is out of range; use %g to %d", speed_mps,
                       DRAFT_MIN_SPEED_MPS, DRAFT_MAX_SPEED_MPS);
}

static bool append(struct draft_points *points, struct waypoint waypoint, struct error *error)
{
    if (!check_speed(waypoint.speed_mps, error)) {
        return false;
    }
    if (!(waypoint.hold_s >= 0 && waypoint.hold_s <= DRAFT_MAX_HOLD_S)) {
        return error_input(error, "a hold of %g s is out of range; use 0 to %d", waypoint.hold_s,
                           DRAFT_MAX_HOLD_S);
    }
    if (!check_position(waypoint.position, error)) {
        return false;
    }
    points->items =
        memory_grow(points->items, &points->capacity, points->count + 1, sizeof waypoint);
    points->items[points->count++] = waypoint;
    return true;
}

void draft_begin_route(struct draft *draft, enum draft_kind kind)
{
    if (draft->route_count && draft->routes[draft->route_count - 1].count == 0) {
        draft->route_count--;
    }
    draft->routes = memory_grow(draft->routes, &draft->route_capacity, draft->route_count + 1,
                                sizeof *draft->routes);
    draft->routes[draft->route_count++] = (struct draft_route){kind, .first = draft->routed.count};
}

void draft_name_routes(struct draft *draft, size_t first, const char *name)
{
    for (size_t index = first; index < draft->route_count; index++) {
        quote_plain(draft->routes[index].name, MISSION_NAME_SIZE, name);
    }
}

bool draft_add_waypoint(struct draft *draft, struct waypoint waypoint, struct error *error)
{
    assert(draft->route_count);
    if (!append(&draft->routed, waypoint, error)) {
        return false;
    }
    draft->routes[draft->route_count - 1].count++;
    return true;
}

bool draft_return_home(struct draft *draft, double speed_mps, struct error *error)
{
    assert(draft->route_count);
    struct draft_route *route = &draft->routes[draft->route_count - 1];
    route->return_home = true;
    route->return_speed_mps = isnan(speed_mps) ? 0 : speed_mps;
    return check_speed(speed_mps, error);
}

struct waypoint draft_take_back(struct draft *draft)
{
    assert(draft->route_count && draft->routes[draft->route_count - 1].count);
    draft->routes[draft->route_count - 1].count--;
    return draft->routed.items[--draft->routed.count];
}

bool draft_add_loose(struct draft *draft, struct waypoint waypoint, struct error *error)
{
    return append(&draft->loose, waypoint, error);
}

static size_t open_fence_start(const struct mission *mission)
{
    if (!mission->fence_count) {
        return 0;
    }
    const struct mission_fence *last = &mission->fences[mission->fence_count - 1];
    return last->first_vertex + last->vertex_count;
}

bool draft_add_vertex(struct draft *draft, struct geo_point vertex, struct error *error)
{
    struct mission *mission = draft->mission;
    if (!check_position(vertex, error)) {
        return false;
    }
    if (mission->vertex_count > open_fence_start(mission) &&
        draft_same_position(vertex, mission->vertices[mission->vertex_count - 1])) {
        return true;
    }
    if (mission->vertex_count == MISSION_MAX_FENCE_VERTICES) {
        return error_input(error, "the fences have more than %d corners in all",
                           MISSION_MAX_FENCE_VERTICES);
    }
    mission->vertices[mission->vertex_count++] = vertex;
    return true;
}

static bool end_fence(struct mission *mission, bool inclusion, double radius_m, struct error *error)
{
    if (mission->fence_count == MISSION_MAX_FENCES) {
        return error_input(error, "more than %d fences", MISSION_MAX_FENCES);
    }
    const size_t first = open_fence_start(mission);
    mission->fences[mission->fence_count++] =
        (struct mission_fence){inclusion, first, mission->vertex_count - first, radius_m};
    return true;
}

bool draft_end_polygon(struct draft *draft, bool inclusion, struct error *error)
{
    struct mission *mission = draft->mission;
    const size_t first = open_fence_start(mission);
    const struct geo_point *vertices = &mission->vertices[first];
    size_t count = mission->vertex_count - first;
    if (count > 1 && draft_same_position(vertices[0], vertices[count - 1])) {
        count--;
        mission->vertex_count--;
    }
    if (count < 3) {
        return error_input(error, "a polygon needs 3 corners, and this has %zu", count);
    }
    return fence_check_polygon(vertices, count, error) && end_fence(mission, inclusion, 0, error);
}

bool draft_end_map_ring(struct draft *draft, enum mission_polygons side, bool hole,
                        struct error *error)
{
    if (hole && side == POLYGONS_KEEP_OUTSIDE) {
        draft->mission->vertex_count = open_fence_start(draft->mission);
        draft_note(draft,
                   "filled a hole in a polygon to keep outside, since no route can reach it");
        return true;
    }
    return draft_end_polygon(draft, side == POLYGONS_KEEP_INSIDE && !hole, error);
}

void draft_note_polygons(const struct draft *draft, size_t count)
{
    if (count) {
        draft_note(draft, "left out polygons (%zu); --polygons inside or outside makes them fences",
                   count);
    }
}

bool draft_add_circle(struct draft *draft, bool inclusion, struct geo_point centre, double radius_m,
                      struct error *error)
{
    if (!(radius_m >= 1 && radius_m <= DRAFT_MAX_RADIUS_M)) {
        return error_input(error, "a radius of %g m is out of range; use 1 to %d", radius_m,
                           DRAFT_MAX_RADIUS_M);
    }
    return draft_add_vertex(draft, centre, error) &&
           end_fence(draft->mission, inclusion, radius_m, error);
}

void draft_note(const struct draft *draft, const char *format, ...)
{
    char text[NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char note[NOTE_SIZE];
    text_format(note, sizeof note, "%s: %s", draft->path, text);
    quote_plain(note, sizeof note, note);
    if (draft->options->note) {
        draft->options->note(draft->options->context, note);
    } else {
        fprintf(stderr, "%s\n", note);
    }
}

void draft_release(struct draft *draft)
{
    free(draft->routes);
    free(draft->routed.items);
    free(draft->loose.items);
}
