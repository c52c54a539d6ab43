/* Our own mission file. */
#include "planner/mission/formats/readers.h"

#include <stdint.h>

#include "common/document.h"

struct heading {
    int version;
    char name[4 * MISSION_NAME_SIZE];
    bool return_home;
    double speed_mps;
    double return_speed_mps;
    const yaml_node_t *waypoints;
    const yaml_node_t *fences;
};

enum side {
    KEEP_OUTSIDE,
    KEEP_INSIDE
};

struct fence_entry {
    enum side keep;
    const yaml_node_t *polygon;
    const yaml_node_t *centre;
    double radius_m;
};

#define SPEED_RANGE .min = DRAFT_MIN_SPEED_MPS, .max = DRAFT_MAX_SPEED_MPS

static const struct field heading_fields[] = {
    {"version", FIELD_OF(struct heading, version, FIELD_INTEGER), .min = 1,
     .max = MISSION_YAML_VERSION},
    {"name", FIELD_OF(struct heading, name, FIELD_TEXT)},
    {"return_home", FIELD_OF(struct heading, return_home, FIELD_BOOLEAN)},
    {"speed_mps", FIELD_OF(struct heading, speed_mps, FIELD_NUMBER), SPEED_RANGE},
    {"return_speed_mps", FIELD_OF(struct heading, return_speed_mps, FIELD_NUMBER), SPEED_RANGE},
    {"waypoints", FIELD_OF(struct heading, waypoints, FIELD_NODE)},
    {"fences", FIELD_OF(struct heading, fences, FIELD_NODE)},
    {0},
};

static const struct field position_fields[] = {
    {"lat", FIELD_OF(struct geo_point, lat_deg, FIELD_NUMBER), .required = true, .min = -90,
     .max = 90},
    {"lon", FIELD_OF(struct geo_point, lon_deg, FIELD_NUMBER), .required = true, .min = -180,
     .max = 180},
    {0},
};

static const struct field waypoint_fields[] = {
    {"speed_mps", FIELD_OF(struct waypoint, speed_mps, FIELD_NUMBER), SPEED_RANGE},
    {"hold_s", FIELD_OF(struct waypoint, hold_s, FIELD_NUMBER), .min = 0, .max = DRAFT_MAX_HOLD_S},
    {0},
};

static const char *const side_names[] = {
    [KEEP_OUTSIDE] = "outside", [KEEP_INSIDE] = "inside", NULL};

static const struct field fence_fields[] = {
    {"keep", FIELD_OF(struct fence_entry, keep, FIELD_CHOICE), .required = true,
     .choices = side_names},
    {"polygon", FIELD_OF(struct fence_entry, polygon, FIELD_NODE)},
    {"centre", FIELD_OF(struct fence_entry, centre, FIELD_NODE)},
    {"radius_m", FIELD_OF(struct fence_entry, radius_m, FIELD_NUMBER), .min = 1,
     .max = DRAFT_MAX_RADIUS_M},
    {0},
};

static bool fault_at(const struct document *document, const yaml_node_t *node, struct error *error)
{
    document_locate(document, node, error);
    return false;
}

static bool read_waypoints(struct draft *draft, const struct document *document,
                           const struct heading *heading, struct error *error)
{
    size_t count = 0;
    if (!document_list(document, heading->waypoints, "waypoints", SIZE_MAX, &count, error)) {
        return false;
    }
    draft_begin_route(draft, DRAFT_ROUTE);
    draft_name_routes(draft, 0, heading->name);
    for (size_t index = 0; index < count; index++) {
        const yaml_node_t *node = document_item(document, heading->waypoints, index);
        struct waypoint waypoint = {.speed_mps = heading->speed_mps};
        const struct binding bindings[] = {{position_fields, &waypoint.position},
                                           {waypoint_fields, &waypoint}};
        if (!document_read_bindings(document, node, bindings, COUNT_OF(bindings), error)) {
            return false;
        }
        if (!draft_add_waypoint(draft, waypoint, error)) {
            return fault_at(document, node, error);
        }
    }
    return true;
}

static bool read_polygon(struct draft *draft, const struct document *document,
                         const struct fence_entry *fence, struct error *error)
{
    size_t count = 0;
    if (!document_list(document, fence->polygon, "polygon", MISSION_MAX_FENCE_VERTICES, &count,
                       error)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        const yaml_node_t *node = document_item(document, fence->polygon, index);
        struct geo_point vertex;
        if (!document_read(document, node, position_fields, &vertex, error)) {
            return false;
        }
        if (!draft_add_vertex(draft, vertex, error)) {
            return fault_at(document, node, error);
        }
    }
    return draft_end_polygon(draft, fence->keep == KEEP_INSIDE, error) ||
           fault_at(document, fence->polygon, error);
}

static bool read_fence(struct draft *draft, const struct document *document,
                       const yaml_node_t *node, struct error *error)
{
    struct fence_entry fence = {.radius_m = NAN};
    if (!document_read(document, node, fence_fields, &fence, error)) {
        return false;
    }
    if (fence.polygon && !fence.centre && isnan(fence.radius_m)) {
        return read_polygon(draft, document, &fence, error);
    }
    if (fence.polygon || !fence.centre || isnan(fence.radius_m)) {
        return document_refuse(document, node, error,
                               "a fence has either 'polygon', or 'centre' and 'radius_m'");
    }
    struct geo_point centre;
    return document_read(document, fence.centre, position_fields, &centre, error) &&
           (draft_add_circle(draft, fence.keep == KEEP_INSIDE, centre, fence.radius_m, error) ||
            fault_at(document, node, error));
}

static bool read_document(struct draft *draft, const struct document *document, struct error *error)
{
    struct heading heading = {.speed_mps = NAN, .return_speed_mps = NAN};
    size_t count = 0;
    if (!document_read(document, document_root(document), heading_fields, &heading, error) ||
        !read_waypoints(draft, document, &heading, error) ||
        !document_list(document, heading.fences, "fences", MISSION_MAX_FENCES, &count, error)) {
        return false;
    }
    const double homeward_mps =
        isnan(heading.return_speed_mps) ? heading.speed_mps : heading.return_speed_mps;
    if (heading.return_home && !draft_return_home(draft, homeward_mps, error)) {
        return fault_at(document, document_root(document), error);
    }
    if (!heading.return_home && !isnan(heading.return_speed_mps)) {
        draft_note(draft, "left out return_speed_mps, since return_home is not true");
    }
    for (size_t index = 0; index < count; index++) {
        if (!read_fence(draft, document, document_item(document, heading.fences, index), error)) {
            return false;
        }
    }
    return true;
}

bool mission_read_yaml(struct draft *draft, struct error *error)
{
    struct document document;
    if (!document_open(&document, draft->path, error)) {
        return false;
    }
    const bool read = read_document(draft, &document, error);
    document_close(&document);
    return read;
}
