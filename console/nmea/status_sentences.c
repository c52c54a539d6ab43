#include "console/nmea/status_sentences.h"

#include "common/units.h"
#include "evaluator/emulator/sentences.h"

#define RADAR_NUMBERS 1000
#define ROUTE_POINTS 100
#define POINTS_PER_SENTENCE 8 /* a sentence has at most 82 characters */

static struct geo_point position_of(const json_t *object)
{
    return (struct geo_point){json_measure_at(object, "lat"), json_measure_at(object, "lon")};
}

static double angle_at(const json_t *object, const char *key)
{
    return json_measure_at(object, key) * DEGREE_RAD;
}

static void write_report(FILE *stream, const struct report *report)
{
    fputs(sentences_of(report).text, stream);
}

/* RMC without its GGA, which would claim satellites that an estimate does not have. */
static void write_fix(FILE *stream, const json_t *own, double utc_s)
{
    const struct sentences fix =
        sentences_of(&(struct report){REPORT_FIX, .fix = {.position = position_of(own),
                                                          json_measure_at(own, "speed_mps"),
                                                          angle_at(own, "course_deg"),
                                                          utc_s}});
    fputs(strstr(fix.text, "$GPRMC"), stream);
}

static void write_vessel(FILE *stream, const json_t *target, uint32_t mmsi, bool with_name)
{
    write_report(stream,
                 &(struct report){REPORT_AIS_POSITION,
                                  .ais_position = {mmsi, false, position_of(target),
                                                   json_measure_at(target, "speed_mps"),
                                                   angle_at(target, "course_deg"), NAN,
                                                   AIS_STATUS_UNKNOWN, AIS_SENDER_UNKNOWN}});
    struct report named = {REPORT_AIS_STATIC, .ais_static.mmsi = mmsi};
    text_format(named.ais_static.name, VESSEL_NAME_SIZE, "%s", json_text(target, "name"));
    if (with_name && named.ais_static.name[0]) {
        write_report(stream, &named);
    }
}

static void write_echo(FILE *stream, const json_t *target, const struct geo_plane *around_boat)
{
    const struct vec2 offset = geo_project(around_boat, position_of(target));
    const json_int_t id = json_integer_at(target, "id");
    write_report(stream, &(struct report){REPORT_RADAR_TARGET,
                                          .radar = {
                                              .id = (uint32_t)(id % RADAR_NUMBERS),
                                              .range_m = vec2_length(offset),
                                              .bearing_rad = vec2_bearing_rad(offset),
                                              .speed_mps = json_measure_at(target, "speed_mps"),
                                              .course_rad = angle_at(target, "course_deg"),
                                          }});
}

static void write_route(FILE *stream, const json_t *points)
{
    const size_t count =
        json_array_size(points) < ROUTE_POINTS ? json_array_size(points) : ROUTE_POINTS;
    for (size_t index = 0; index < count; index++) {
        struct sentences waypoint = {.text = "$INWPL,"};
        sentences_say_position(&waypoint, position_of(json_array_get(points, index)));
        sentences_say(&waypoint, "COX%02zu", index);
        sentences_seal(&waypoint);
        fputs(waypoint.text, stream);
    }
    const size_t parts = (count + POINTS_PER_SENTENCE - 1) / POINTS_PER_SENTENCE;
    for (size_t part = 0, index = 0; part < parts; part++) {
        struct sentences route = {0};
        sentences_say(&route, "$INRTE,%zu,%zu,c,COXSWAIN", parts, part + 1);
        for (; index < count && index < (part + 1) * POINTS_PER_SENTENCE; index++) {
            sentences_say(&route, ",COX%02zu", index);
        }
        sentences_seal(&route);
        fputs(route.text, stream);
    }
}

void status_sentences_write(FILE *stream, const json_t *status, double utc_s, bool with_details)
{
    const json_t *own = json_object_get(status, "own");
    if (!isnan(angle_at(own, "heading_deg"))) {
        write_report(stream, &(struct report){REPORT_HEADING,
                                              .heading.heading_rad = angle_at(own, "heading_deg")});
    }
    if (!geo_point_valid(position_of(own))) {
        return;
    }
    write_fix(stream, own, utc_s);
    const struct geo_plane around_boat = geo_plane_at(position_of(own));
    const json_t *targets = json_object_get(status, "targets");
    for (size_t index = 0; index < json_array_size(targets); index++) {
        const json_t *target = json_array_get(targets, index);
        const uint32_t mmsi = (uint32_t)json_integer_at(target, "mmsi");
        if (mmsi) {
            write_vessel(stream, target, mmsi, with_details);
        } else {
            write_echo(stream, target, &around_boat);
        }
    }
    if (with_details) {
        write_route(stream, json_object_get(json_object_get(status, "route"), "points"));
    }
}
