/* Reads the project's own scenario files. */
#include "evaluator/scenario/formats.h"

#include <string.h>

#include "common/document.h"
#include "common/memory.h"
#include "evaluator/scenario/schema.h"

/* The keys whose values are mappings or lists. */
struct scenario_nodes {
    const yaml_node_t *origin, *sea, *sea_changes, *hull, *start, *goal, *waypoints, *obstacles;
    const yaml_node_t *traffic, *turns, *recording, *faults;
};

#define PART(key) #key, FIELD_OF(struct scenario_nodes, key, FIELD_NODE)

static const struct field scenario_parts[] = {
    {PART(origin), .required = true},
    {PART(sea)},
    {PART(sea_changes)},
    {PART(hull)},
    {PART(start), .required = true},
    {PART(goal)},
    {PART(waypoints)},
    {PART(obstacles)},
    {PART(traffic)},
    {PART(recording)},
    {PART(faults)},
    {0},
};
static const struct field traffic_parts[] = {{PART(waypoints)}, {PART(turns)}, {0}};

struct scenario_reader {
    struct document document;
    struct error *error;
};

#define refuse(reader, node, ...) \
    document_refuse(&(reader)->document, node, (reader)->error, __VA_ARGS__)

static void scale_angles(const struct schema *schema, void *target, double factor)
{
    for (const struct field *field = schema->fields; field->name; field++) {
        if (schema_is_angle(field)) {
            *(double *)field_member(field, target) *= factor;
        }
    }
}

/* Absent keys keep their values. With `part_fields`, nested nodes are left in `parts`. */
static bool read_with_parts(struct scenario_reader *reader, const yaml_node_t *node,
                            const struct schema *schema, void *target,
                            const struct field *part_fields, struct scenario_nodes *parts)
{
    const struct binding bindings[] = {{schema->fields, target}, {part_fields, parts}};
    scale_angles(schema, target, 1 / DEGREE_RAD);
    const bool read = document_read_bindings(&reader->document, node, bindings, part_fields ? 2 : 1,
                                             reader->error);
    scale_angles(schema, target, DEGREE_RAD);
    return read;
}

static bool read_mapping(struct scenario_reader *reader, const yaml_node_t *node,
                         const struct schema *schema, void *target)
{
    return read_with_parts(reader, node, schema, target, NULL, NULL);
}

static bool count_items(struct scenario_reader *reader, const yaml_node_t *list, const char *name,
                        size_t limit, size_t *count)
{
    return document_list(&reader->document, list, name, limit, count, reader->error);
}

static const yaml_node_t *item_of(const struct scenario_reader *reader, const yaml_node_t *list,
                                  size_t index)
{
    return document_item(&reader->document, list, index);
}

static bool read_items(struct scenario_reader *reader, const yaml_node_t *list,
                       const struct schema *schema, void *items, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        void *item = memcpy((char *)items + index * schema->size, schema->blank, schema->size);
        if (!read_mapping(reader, item_of(reader, list, index), schema, item)) {
            return false;
        }
    }
    return true;
}

static bool read_passage(struct scenario_reader *reader, const struct scenario_nodes *parts,
                         struct scenario *scenario)
{
    size_t count = 0;
    if (!count_items(reader, parts->waypoints, "waypoints", MISSION_MAX_WAYPOINTS - 1, &count)) {
        return false;
    }
    if (!count && !parts->goal) {
        return refuse(reader, document_root(&reader->document), "'goal' or 'waypoints' is missing");
    }
    scenario->waypoint_count = count + (parts->goal ? 1 : 0);
    scenario->waypoints = memory_new(count + 1, sizeof *scenario->waypoints);
    scenario->waypoints[count].speed_mps = NAN;
    return read_items(reader, parts->waypoints, &schema_waypoint, scenario->waypoints, count) &&
           (!parts->goal ||
            read_mapping(reader, parts->goal, &schema_waypoint, &scenario->waypoints[count]));
}

static bool read_obstacles(struct scenario_reader *reader, const yaml_node_t *list,
                           struct scenario *scenario)
{
    if (!count_items(reader, list, "obstacles", SCENARIO_MAX_OBSTACLES,
                     &scenario->obstacle_count)) {
        return false;
    }
    scenario->obstacles = memory_new(scenario->obstacle_count, sizeof *scenario->obstacles);
    return read_items(reader, list, &schema_obstacle, scenario->obstacles,
                      scenario->obstacle_count);
}

static bool check_vessel(struct scenario_reader *reader, const yaml_node_t *node,
                         struct traffic_plan *plan)
{
    if (plan->waypoint_count && plan->turn_count) {
        return refuse(reader, node, "a vessel has either 'waypoints' or 'turns', not both");
    }
    if (plan->repeats && plan->waypoint_count < 2) {
        return refuse(reader, node, "'repeats' needs at least two waypoints");
    }
    for (size_t index = 0; index < plan->waypoint_count; index++) {
        if (plan->waypoints[index].hold_s > 0) {
            return refuse(reader, node, "'hold_s' is for the boat's own waypoints");
        }
    }
    for (size_t index = 1; index < plan->turn_count; index++) {
        if (plan->turns[index].at_s <= plan->turns[index - 1].at_s) {
            return refuse(reader, node, "turns: list them in order of time");
        }
    }
    if (!isnan(plan->course_rad)) {
        return true;
    }
    if (!plan->waypoint_count && plan->speed_mps > 0) {
        return refuse(reader, node, "'course_deg' is missing");
    }
    plan->course_rad = vec2_bearing_rad(vec2_sub(plan->waypoints[0].position, plan->position));
    return true;
}

static bool read_vessel(struct scenario_reader *reader, const yaml_node_t *node,
                        struct traffic_plan *plan)
{
    struct scenario_nodes parts = {0};
    memcpy(plan, schema_traffic.blank, sizeof *plan);
    return read_with_parts(reader, node, &schema_traffic, plan, traffic_parts, &parts) &&
           count_items(reader, parts.waypoints, "waypoints", TRAFFIC_MAX_WAYPOINTS,
                       &plan->waypoint_count) &&
           count_items(reader, parts.turns, "turns", TRAFFIC_MAX_TURNS, &plan->turn_count) &&
           read_items(reader, parts.waypoints, &schema_waypoint, plan->waypoints,
                      plan->waypoint_count) &&
           read_items(reader, parts.turns, &schema_turn, plan->turns, plan->turn_count) &&
           check_vessel(reader, node, plan);
}

static bool read_traffic(struct scenario_reader *reader, const yaml_node_t *list,
                         struct scenario *scenario)
{
    if (!count_items(reader, list, "traffic", SCENARIO_MAX_TRAFFIC, &scenario->traffic_count)) {
        return false;
    }
    scenario->traffic = memory_new(scenario->traffic_count, sizeof *scenario->traffic);
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        if (!read_vessel(reader, item_of(reader, list, index), &scenario->traffic[index])) {
            return false;
        }
    }
    return true;
}

static bool read_recording(struct scenario_reader *reader, const yaml_node_t *node,
                           struct scenario *scenario)
{
    if (!node) {
        return true;
    }
    memcpy(&scenario->recording, schema_recording.blank, sizeof scenario->recording);
    if (!read_mapping(reader, node, &schema_recording, &scenario->recording)) {
        return false;
    }
    const bool added = scenario_add_recorded(scenario, reader->error);
    if (!added) {
        document_locate(&reader->document, node, reader->error);
    }
    return added;
}

static bool read_faults(struct scenario_reader *reader, const yaml_node_t *list,
                        struct scenario *scenario)
{
    if (!count_items(reader, list, "faults", SCENARIO_MAX_FAULTS, &scenario->fault_count) ||
        !read_items(reader, list, &schema_fault, scenario->faults, scenario->fault_count)) {
        return false;
    }
    for (size_t index = 0; index < scenario->fault_count; index++) {
        const struct fault *fault = &scenario->faults[index];
        if (fault->kind == FAULT_GPS_JUMP && isnan(fault->size_m)) {
            return refuse(reader, item_of(reader, list, index), "a gps_jump needs 'size_m'");
        }
    }
    return true;
}

static bool read_sea_changes(struct scenario_reader *reader, const yaml_node_t *list,
                             struct scenario *scenario)
{
    if (!count_items(reader, list, "sea_changes", SCENARIO_MAX_SEA_CHANGES,
                     &scenario->sea_change_count)) {
        return false;
    }
    struct sea_change before = {-INFINITY, scenario->weather};
    for (size_t index = 0; index < scenario->sea_change_count; index++) {
        const yaml_node_t *node = item_of(reader, list, index);
        struct sea_change change = before;
        if (!read_mapping(reader, node, &schema_sea_change, &change)) {
            return false;
        }
        if (change.at_s <= before.at_s) {
            return refuse(reader, node, "sea_changes: list them in order of time");
        }
        scenario->sea_changes[index] = before = change;
    }
    return true;
}

bool scenario_read_yaml(struct scenario *scenario, const char *path, struct error *error)
{
    struct scenario_reader reader = {.error = error};
    if (!document_open(&reader.document, path, error)) {
        return false;
    }
    struct scenario_nodes parts = {0};
    const bool read = read_with_parts(&reader, document_root(&reader.document), &schema_heading,
                                      scenario, scenario_parts, &parts) &&
                      read_mapping(&reader, parts.origin, &schema_origin, &scenario->origin) &&
                      read_mapping(&reader, parts.sea, &schema_weather, &scenario->weather) &&
                      read_mapping(&reader, parts.hull, &schema_hull, &scenario->hull) &&
                      read_mapping(&reader, parts.start, &schema_start, scenario) &&
                      read_passage(&reader, &parts, scenario) &&
                      read_obstacles(&reader, parts.obstacles, scenario) &&
                      read_traffic(&reader, parts.traffic, scenario) &&
                      read_recording(&reader, parts.recording, scenario) &&
                      read_faults(&reader, parts.faults, scenario) &&
                      read_sea_changes(&reader, parts.sea_changes, scenario);
    document_close(&reader.document);
    return read;
}
