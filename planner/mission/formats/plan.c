/* QGroundControl's .plan: items, the surveys nested among them, and fences. */
#include "planner/mission/formats/readers.h"

#include <string.h>

#include "common/text_file.h"
#include "planner/mission/formats/mavlink.h"

#define PLAN_VERSION 1
#define FENCE_VERSION 2

/* [latitude, longitude] */
static struct geo_point position_of(const json_t *pair)
{
    return (struct geo_point){json_measure_value(json_array_get(pair, 0)),
                              json_measure_value(json_array_get(pair, 1))};
}

/* An absent list is empty. */
static bool list_of(const json_t *object, const char *key, const json_t **list, struct error *error)
{
    *list = json_object_get(object, key);
    return !*list || json_is_array(*list) || error_input(error, "'%s' is not a list", key);
}

static bool read_simple_item(struct mavlink_reader *reader, const json_t *source, size_t number,
                             struct error *error)
{
    struct mavlink_item item = {number, json_measure_at(source, "command"),
                                json_measure_at(source, "frame"),
                                .waits = json_is_false(json_object_get(source, "autoContinue"))};
    const json_t *parameters = json_object_get(source, "params");
    const json_t *coordinate = json_object_get(source, "coordinate"); /* in older plans */
    const size_t listed = json_array_size(parameters);
    if (isnan(item.command) || listed + json_array_size(coordinate) != MAVLINK_PARAMETERS) {
        return error_input(error, "item %zu needs a 'command' and %d 'params'", number,
                           MAVLINK_PARAMETERS);
    }
    for (size_t index = 0; index < MAVLINK_PARAMETERS; index++) {
        const json_t *value = index < listed ? json_array_get(parameters, index)
                                             : json_array_get(coordinate, index - listed);
        if (!json_is_number(value) && !json_is_null(value)) {
            return error_input(error, "item %zu: parameter %zu is not a number", number, index + 1);
        }
        item.parameters[index] = json_measure_value(value);
    }
    return mavlink_add(reader, &item, error);
}

/* Surveys and corridor scans carry the items that they stand for. Other patterns do not. */
static bool read_pattern(struct mavlink_reader *reader, const json_t *source, size_t *number,
                         struct error *error)
{
    const char *type = json_text(source, "complexItemType");
    const json_t *transects = json_object_get(source, "TransectStyleComplexItem");
    const json_t *items = json_object_get(transects, "Items");
    if (!transects) {
        return error_input(error,
                           "item %zu, %.40s: the boat cannot follow this pattern; replace it with "
                           "plain waypoints or a survey",
                           *number, type);
    }
    if (json_array_size(items) == 0) {
        return error_input(error,
                           "item %zu, %.40s: its waypoints, 'Items', are missing; open the plan in "
                           "QGroundControl and save it again",
                           *number, type);
    }
    for (size_t index = 0; index < json_array_size(items); index++) {
        if (!read_simple_item(reader, json_array_get(items, index), (*number)++, error)) {
            return error_context(error, "%.40s", type);
        }
    }
    return true;
}

static bool read_items(struct draft *draft, const json_t *items, struct error *error)
{
    struct mavlink_reader reader;
    mavlink_start(&reader, draft);
    size_t number = 1;
    for (size_t index = 0; index < json_array_size(items); index++) {
        const json_t *item = json_array_get(items, index);
        const bool pattern = strcmp(json_text(item, "type"), "ComplexItem") == 0;
        if (!(pattern ? read_pattern(&reader, item, &number, error)
                      : read_simple_item(&reader, item, number++, error))) {
            return false;
        }
    }
    return mavlink_finish(&reader, error);
}

static bool read_polygon(struct draft *draft, const json_t *corners, bool inclusion,
                         struct error *error)
{
    for (size_t index = 0; index < json_array_size(corners); index++) {
        if (!draft_add_vertex(draft, position_of(json_array_get(corners, index)), error)) {
            return false;
        }
    }
    return draft_end_polygon(draft, inclusion, error);
}

static bool read_fence(struct draft *draft, const json_t *fence, struct error *error)
{
    const json_t *inclusion = json_object_get(fence, "inclusion");
    const json_t *circle = json_object_get(fence, "circle");
    if (!json_is_boolean(inclusion)) {
        return error_input(error, "'inclusion' is neither true nor false");
    }
    return circle ? draft_add_circle(draft, json_is_true(inclusion),
                                     position_of(json_object_get(circle, "center")),
                                     json_measure_at(circle, "radius"), error)
                  : read_polygon(draft, json_object_get(fence, "polygon"), json_is_true(inclusion),
                                 error);
}

static bool read_fences(struct draft *draft, const json_t *section, struct error *error)
{
    static const char *const keys[] = {"polygons", "circles"};
    if (section &&
        (!json_is_object(section) || json_measure_at(section, "version") > FENCE_VERSION)) {
        return error_input(error, "'geoFence' is not of version %d or earlier", FENCE_VERSION);
    }
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        const json_t *fences = NULL;
        if (!list_of(section, keys[key], &fences, error)) {
            return false;
        }
        for (size_t index = 0; index < json_array_size(fences); index++) {
            if (!read_fence(draft, json_array_get(fences, index), error)) {
                return error_context(error, "geoFence %s, number %zu", keys[key], index + 1);
            }
        }
    }
    const json_t *boundary = json_object_get(section, "polygon"); /* all that version 1 has */
    return json_array_size(boundary) == 0 || read_polygon(draft, boundary, true, error) ||
           error_context(error, "geoFence polygon");
}

static bool read_plan(struct draft *draft, const json_t *root, struct error *error)
{
    if (strcmp(json_text(root, "fileType"), "Plan") != 0) {
        return error_input(error, "not a QGroundControl plan: its 'fileType' is not \"Plan\"");
    }
    if (json_measure_at(root, "version") != PLAN_VERSION) {
        return error_input(error, "plan version %g is not supported; only version %d is",
                           json_measure_at(root, "version"), PLAN_VERSION);
    }
    const json_t *items = json_object_get(json_object_get(root, "mission"), "items");
    if (!json_is_array(items)) {
        return error_input(error, "the plan has no 'mission' with a list of 'items'");
    }
    if (!read_items(draft, items, error) ||
        !read_fences(draft, json_object_get(root, "geoFence"), error)) {
        return false;
    }
    const size_t rally_count =
        json_array_size(json_object_get(json_object_get(root, "rallyPoints"), "points"));
    if (rally_count) {
        draft_note(draft, "left out the rally points (%zu)", rally_count);
    }
    return true;
}

bool mission_read_plan(struct draft *draft, struct error *error)
{
    json_t *root = text_file_read_json(draft->path, error);
    const bool read =
        root && (read_plan(draft, root, error) || error_context(error, "%s", draft->path));
    json_decref(root);
    return read;
}
