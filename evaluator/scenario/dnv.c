/* Reads a traffic situation in DNV's maritime schema, as their ship traffic generator writes it.
 * Our hull sails the own ship's route at the file's speeds, in a calm. Speeds are in knots. */
#include "evaluator/scenario/formats.h"

#include "common/memory.h"
#include "common/quote.h"
#include "common/text_file.h"

/* A ship's route in the plane; the first waypoint is where it starts. */
struct ship {
    size_t count;
    struct scenario_waypoint waypoints[TRAFFIC_MAX_WAYPOINTS + 1];
};

static const json_t *member(const json_t *object, const char *first, const char *second)
{
    return json_object_get(json_object_get(object, first), second);
}

static struct geo_point position_of(const json_t *waypoint)
{
    return (struct geo_point){json_measure_value(member(waypoint, "position", "lat")),
                              json_measure_value(member(waypoint, "position", "lon"))};
}

/* A leg that names no speed keeps the one before. */
static double speed_of(const json_t *waypoint, double before_mps)
{
    const json_t *knots = member(waypoint, "leg", "sog");
    if (!knots) {
        knots = member(member(waypoint, "leg", "data"), "sog", "value");
    }
    return knots ? json_measure_value(knots) * KNOT_MPS : before_mps;
}

static bool read_waypoint(const json_t *node, const struct geo_plane *plane, double before_mps,
                          struct scenario_waypoint *waypoint, struct error *error)
{
    const struct geo_point point = position_of(node);
    if (!geo_point_valid(point)) {
        return error_input(error, "'position' needs a 'lat' and a 'lon' in degrees");
    }
    *waypoint =
        (struct scenario_waypoint){geo_project(plane, point), speed_of(node, before_mps), 0};
    if (!(vec2_length(waypoint->position) <= SCENARIO_REACH_M)) {
        return error_input(error, "more than %g km from the own ship's start",
                           SCENARIO_REACH_M / 1000);
    }
    return true;
}

static bool read_ship(const json_t *node, const struct geo_plane *plane, struct ship *ship,
                      struct error *error)
{
    const json_t *waypoints = json_object_get(node, "waypoints");
    ship->count = json_array_size(waypoints);
    if (ship->count < 2 || ship->count > COUNT_OF(ship->waypoints)) {
        return error_input(error, "'waypoints' must list from 2 to %zu positions",
                           COUNT_OF(ship->waypoints));
    }
    double speed_mps = json_measure_value(member(node, "initial", "sog")) * KNOT_MPS;
    for (size_t index = 0; index < ship->count; index++) {
        struct scenario_waypoint *waypoint = &ship->waypoints[index];
        if (!read_waypoint(json_array_get(waypoints, index), plane, speed_mps, waypoint, error)) {
            return error_context(error, "waypoint %zu", index + 1);
        }
        speed_mps = waypoint->speed_mps;
        if (index > 0 && !(speed_mps >= 0 && speed_mps <= SCENARIO_MAX_SPEED_MPS)) {
            return error_input(error, "waypoint %zu: 'leg' needs a 'sog' from 0 to %.0f knots",
                               index + 1, floor(SCENARIO_MAX_SPEED_MPS / KNOT_MPS));
        }
    }
    return true;
}

static double first_course_rad(const struct ship *ship)
{
    return vec2_bearing_rad(vec2_sub(ship->waypoints[1].position, ship->waypoints[0].position));
}

static bool read_own_ship(const json_t *node, const struct geo_plane *plane,
                          struct scenario *scenario, struct error *error)
{
    struct ship ship;
    if (!read_ship(node, plane, &ship, error)) {
        return false;
    }
    scenario->start_heading_rad = first_course_rad(&ship);
    scenario->start_speed_mps = scenario->speed_mps = ship.waypoints[1].speed_mps;
    scenario->waypoint_count = ship.count - 1;
    scenario->waypoints = memory_new(scenario->waypoint_count, sizeof *scenario->waypoints);
    for (size_t index = 1; index < ship.count; index++) {
        if (ship.waypoints[index].speed_mps == 0) {
            return error_input(error, "waypoint %zu: a 'sog' of 0 never gets there", index + 1);
        }
        scenario->waypoints[index - 1] = ship.waypoints[index];
    }
    return true;
}

/* Given whole, or as the two distances from the antenna. NaN if it is neither. */
static double size_of(const json_t *node, const char *whole, const char *first, const char *second)
{
    const json_t *size = member(node, "static", "dimensions");
    return json_object_get(size, whole)
               ? json_measure_at(size, whole)
               : json_measure_at(size, first) + json_measure_at(size, second);
}

static bool read_target(const json_t *node, const struct geo_plane *plane,
                        struct traffic_plan *plan, struct error *error)
{
    struct ship ship;
    if (!read_ship(node, plane, &ship, error)) {
        return false;
    }
    const double beam_m = size_of(node, "width", "c", "d");
    *plan = (struct traffic_plan){
        .position = ship.waypoints[0].position,
        .course_rad = first_course_rad(&ship),
        .speed_mps = ship.waypoints[1].speed_mps,
        .length_m = size_of(node, "length", "a", "b"),
        .beam_m = beam_m > 0 && beam_m <= TRAFFIC_MAX_BEAM_M ? beam_m : 0,
        /* It stands on after its last waypoint, so one leg is just a course and speed. */
        .waypoint_count = ship.count > 2 ? ship.count - 1 : 0,
    };
    for (size_t index = 0; index < plan->waypoint_count; index++) {
        plan->waypoints[index] = ship.waypoints[index + 1];
    }
    const char *name = json_string_value(member(node, "static", "name"));
    quote_plain(plan->name, sizeof plan->name, name ? name : "");
    return (plan->length_m > 0 && plan->length_m <= TRAFFIC_MAX_LENGTH_M) ||
           error_input(error, "'static.dimensions' needs a 'length' of up to %d m",
                       TRAFFIC_MAX_LENGTH_M);
}

static bool read_situation(const json_t *root, struct scenario *scenario, struct error *error)
{
    const json_t *own = json_object_get(root, "ownShip");
    const json_t *targets = json_object_get(root, "targetShips");
    if (!own) {
        return error_input(error, "not a DNV traffic situation: it has no 'ownShip'");
    }
    scenario->origin = position_of(json_array_get(json_object_get(own, "waypoints"), 0));
    const struct geo_plane plane = geo_plane_at(scenario->origin);
    if (!read_own_ship(own, &plane, scenario, error)) {
        return error_context(error, "ownShip");
    }
    if ((targets && !json_is_array(targets) && !json_is_null(targets)) ||
        json_array_size(targets) > SCENARIO_MAX_TRAFFIC) {
        return error_input(error, "'targetShips' must list at most %d ships", SCENARIO_MAX_TRAFFIC);
    }
    scenario->traffic_count = json_array_size(targets);
    scenario->traffic = memory_new(scenario->traffic_count, sizeof *scenario->traffic);
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        if (!read_target(json_array_get(targets, index), &plane, &scenario->traffic[index],
                         error)) {
            return error_context(error, "target ship %zu", index + 1);
        }
    }
    return true;
}

bool scenario_read_dnv(struct scenario *scenario, const char *path, struct error *error)
{
    json_t *root = text_file_read_json(path, error);
    if (!root) {
        return false;
    }
    const bool read = read_situation(root, scenario, error) || error_context(error, "%s", path);
    json_decref(root);
    return read;
}
