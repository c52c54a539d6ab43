/* Missions before they are sent: from a file, against the chart, and to a file. */
#include "console/server/api.h"

#include "common/text.h"
#include "common/text_file.h"
#include "console/server/present.h"
#include "planner/mission/check.h"
#include "planner/mission/formats/read.h"
#include "planner/mission/formats/write.h"

#define PREVIEW_SEED 1

struct notes {
    const struct exchange *exchange;
    json_t *list;
};

static void add_note(void *context, const char *text)
{
    const struct notes *notes = context;
    char *shown = memory_require(strdup(text));
    exchange_hide_folder(notes->exchange, shown);
    json_array_append_new(notes->list, json_plain(shown));
    free(shown);
}

bool missions_read(struct exchange *exchange, struct error *error)
{
    static const struct field fields[] = {
        {"route", FIELD_OF(struct mission_options, route, FIELD_TEXT)},
        {"simplify", FIELD_OF(struct mission_options, simplify_m, FIELD_NUMBER), .max = 1000},
        {"polygons", FIELD_OF(struct mission_options, polygons, FIELD_CHOICE),
         .choices = mission_polygons_names},
        {0},
    };
    struct notes notes = {exchange, json_array()};
    struct mission_options options = {.fences_suffice = true, .note = add_note, .context = &notes};
    struct mission mission;
    const char *path = exchange_arguments(exchange, fields, &options, error)
                           ? exchange_upload(exchange, error)
                           : NULL;
    const bool read = path && mission_read(path, &options, &mission, error) &&
                      exchange_send_json(exchange, json_pack("{s:o, s:O}", "mission",
                                                             protocol_mission_to_json(&mission),
                                                             "notes", notes.list));
    json_decref(notes.list);
    return read;
}

static bool take_mission(struct exchange *exchange, struct mission *mission, struct error *error)
{
    json_t *message = exchange_message(exchange, error);
    json_object_set_new(message, "order", json_string(order_names[ORDER_MISSION]));
    return message && protocol_order_from_json(message, &(struct order){0}, mission, error) &&
           (mission->waypoint_count > 0 || error_input(error, "the mission has no waypoints"));
}

static struct geo_point point_at(const json_t *message, const char *key)
{
    const json_t *point = json_object_get(message, key);
    return (struct geo_point){json_measure_at(point, "lat"), json_measure_at(point, "lon")};
}

/* The check brings the boat back to where it starts, but its home may already be elsewhere. */
static bool end_at_home(struct mission *mission, struct geo_point home)
{
    if (!mission->return_home || !geo_point_valid(home) ||
        mission->waypoint_count == MISSION_MAX_WAYPOINTS) {
        return false;
    }
    mission->return_home = false;
    mission->waypoints[mission->waypoint_count++] = (struct waypoint){
        home, .speed_mps = mission->return_speed_mps > 0 ? mission->return_speed_mps : NAN};
    return true;
}

bool missions_check(struct exchange *exchange, struct error *error)
{
    struct mission mission;
    struct site site;
    struct params params;
    if (!take_mission(exchange, &mission, error)) {
        return false;
    }
    const bool homeward = end_at_home(&mission, point_at(exchange->message, "home"));
    struct chart *chart = NULL;
    if (!present_read(exchange, &chart, &params, error) ||
        !site_open_on(&site, chart, &mission, error)) {
        return false;
    }
    const struct geo_point start = point_at(exchange->message, "from");
    const struct geo_point *from = geo_point_valid(start) ? &start : NULL;
    json_t *reply = NULL;
    if (!from || site_reaches(&site, start, error)) {
        struct mission_check check =
            check_mission(&mission, &site, from, &params, PREVIEW_SEED, CHECK_IN_CHILD);
        if (homeward) {
            check.legs[check.leg_count - 1].waypoint = 0;
        }
        json_t *legs = json_array();
        for (size_t index = 0; index < check.leg_count; index++) {
            json_array_append_new(legs, check_leg_to_json(&check.legs[index], &site.plane));
        }
        reply = json_pack("{s:b, s:o}", "charted", site.chart != NULL, "legs", legs);
        check_release(&check);
    }
    site_close(&site);
    return exchange_send_json(exchange, reply);
}

bool missions_write(struct exchange *exchange, struct error *error)
{
    struct mission mission;
    const char *path = take_mission(exchange, &mission, error)
                           ? exchange_file(exchange, exchange_argument(exchange, "name"), error)
                           : NULL;
    if (!path) {
        return false;
    }
    struct mission_destination destination = {.format = MISSION_BY_NAME};
    text_format(destination.path, sizeof destination.path, "%s", path);
    size_t size = 0;
    char *bytes = mission_write(&mission, &destination, error)
                      ? file_read(path, TEXT_FILE_LIMIT, &size, error)
                      : NULL;
    return exchange_send_download(exchange, bytes, size);
}
