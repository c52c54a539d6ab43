#include "console/server/picture.h"

#include "common/units.h"

#define KEPT_EVENTS 20
#define KEPT_ALARMS 50

void picture_forget(struct picture *picture)
{
    json_decref(picture->events);
    json_decref(picture->alarms);
    *picture = (struct picture){0};
}

bool picture_is_outlived(const struct picture *picture, const json_t *status)
{
    return picture->events && (json_integer_at(status, "run") != picture->run ||
                               json_integer_at(status, "steps") < picture->steps);
}

json_t *picture_question(const struct picture *picture)
{
    return json_pack("{s:b, s:I}", "detail", true, "events_after", picture->last_event);
}

static void append_within(json_t *list, json_t *item, size_t limit)
{
    json_array_append(list, item);
    if (json_array_size(list) > limit) {
        json_array_remove(list, 0);
    }
}

/* The mode shows the stop for as long as it is latched, which an alarm would not. */
static bool announces_stop(const json_t *event)
{
    static const char stopped[] = "stopped";
    return strcmp(json_text(event, "topic"), "mode") == 0 &&
           strncmp(json_text(event, "text"), stopped, strlen(stopped)) == 0;
}

/* An alarm stays until it is acknowledged, or is raised again. */
static void take_event(struct picture *picture, json_t *event)
{
    const char *text = json_text(event, "text");
    const bool alarm = strcmp(json_text(event, "level"), "alarm") == 0 && !announces_stop(event);
    const json_int_t acknowledged =
        strcmp(json_text(event, "topic"), PICTURE_ACKNOWLEDGED_TOPIC) == 0
            ? strtoll(text + strcspn(text, " "), NULL, 10)
            : 0;
    for (size_t index = json_array_size(picture->alarms); index-- > 0;) {
        const json_t *earlier = json_array_get(picture->alarms, index);
        if (json_integer_at(earlier, "number") == acknowledged ||
            (alarm && strcmp(json_text(earlier, "text"), text) == 0)) {
            json_array_remove(picture->alarms, index);
        }
    }
    if (alarm) {
        append_within(picture->alarms, event, KEPT_ALARMS);
    }
    append_within(picture->events, event, KEPT_EVENTS);
    picture->last_event = json_integer_at(event, "number");
}

json_t *picture_of_boat(struct picture *picture, json_t *status, double clock_s)
{
    if (!picture->events) {
        picture->events = json_array();
        picture->alarms = json_array();
        picture->met_s = clock_s;
    }
    const json_t *events = json_object_get(status, "events");
    for (size_t index = 0; index < json_array_size(events); index++) {
        take_event(picture, json_array_get(events, index));
    }
    /* A daemon that answers while its control loop stands still has nothing new to tell. */
    const json_int_t steps = json_integer_at(status, "steps");
    picture->seen_s = steps != picture->steps ? clock_s : picture->seen_s;
    picture->steps = steps;
    picture->run = json_integer_at(status, "run");
    json_object_update_new(status, json_pack("{s:b, s:s, s:f, s:f, s:o, s:o}", "connected", true,
                                             "problem", "", "seen_s", picture->seen_s, "met_s",
                                             picture->met_s, "events", json_copy(picture->events),
                                             "alarms", json_copy(picture->alarms)));
    return status;
}

json_t *picture_of_absence(const char *problem)
{
    return json_pack("{s:b, s:b, s:o}", "ok", true, "connected", false, "problem",
                     json_plain(problem));
}

/* A member's name ends with its unit. */
static double steps_per_unit(const char *name)
{
    static const struct {
        const char *ending;
        double steps;
    } units[] = {{"lat", 1e6},     {"lon", 1e6}, {"_m", 1},    {"_deg", 1},
                 {"closest_s", 1}, {"_hz", 1},   {"age_s", 1}, {"_mps", 10}};
    const double usual = 100;
    const size_t length = strlen(name);
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        const size_t ending = strlen(units[index].ending);
        if (length >= ending && strcmp(name + length - ending, units[index].ending) == 0) {
            return units[index].steps;
        }
    }
    return usual;
}

/* A mission's plan can be edited and sent back, so it keeps every digit. */
static json_t *rounded(const char *name, json_t *value)
{
    if (json_is_real(value)) {
        const double steps = steps_per_unit(name);
        const double number = round(json_real_value(value) * steps) / steps;
        return steps == 1 ? json_integer(llround(number)) : json_measure(number);
    }
    if (json_is_object(value) && strcmp(name, "plan") != 0) {
        return picture_changes(NULL, value);
    }
    if (!json_is_array(value)) {
        return json_incref(value);
    }
    json_t *items = json_array();
    for (size_t index = 0; index < json_array_size(value); index++) {
        json_array_append_new(items, rounded(name, json_array_get(value, index)));
    }
    return items;
}

json_t *picture_changes(json_t *before, json_t *now)
{
    json_t *changes = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (now, name, value) {
        json_t *earlier = json_object_get(before, name);
        if (!json_equal(earlier, value)) {
            const bool partial =
                json_is_object(earlier) && json_is_object(value) && strcmp(name, "plan") != 0;
            json_object_set_new(changes, name,
                                partial ? picture_changes(earlier, value) : rounded(name, value));
        }
    }
    return changes;
}
