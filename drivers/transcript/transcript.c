#include "drivers/transcript/transcript.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/json.h"

#define COORDINATE_DECIMALS 9
#define DECIMALS 4
#define READ_SIZE 65536
#define LINE_SIZE 1024 /* several times the longest report */

/* Enough digits for a time to the millisecond, and too few to show a binary rounding error. */
#define LINE_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(15))

static void put(json_t *line, const char *key, json_t *value)
{
    json_object_set_new_nocheck(line, key, value);
}

static void put_number(json_t *line, const char *key, double value, int decimals)
{
    static const double steps[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const double rounded = round(value * steps[decimals]) / steps[decimals];
    put(line, key, json_measure(rounded + 0.0)); /* adding 0 turns -0 into 0 */
}

/* Only for our own words, which need no cleaning. */
static void put_word(json_t *line, const char *key, const char *word)
{
    put(line, key, json_string_nocheck(word));
}

static void put_text(json_t *line, const char *key, const char *text)
{
    put(line, key, text[0] ? json_plain(text) : json_null());
}

static void put_position(json_t *line, struct geo_point position)
{
    put_number(line, "lat", position.lat_deg, COORDINATE_DECIMALS);
    put_number(line, "lon", position.lon_deg, COORDINATE_DECIMALS);
}

/* From 0 up to, but not, 360 once it has been rounded. */
static void put_direction(json_t *line, const char *key, double angle_rad)
{
    const double angle_deg = angle_wrap(angle_rad) / DEGREE_RAD;
    put_number(line, key, angle_deg < -0.5e-4 ? angle_deg + 360 : fabs(angle_deg), DECIMALS);
}

static void put_motion(json_t *line, double speed_mps, double course_rad)
{
    put_number(line, "speed_mps", speed_mps, DECIMALS);
    put_direction(line, "course_deg", course_rad);
}

static void put_fix(json_t *line, struct transcript *transcript, const struct fix_report *fix)
{
    put_word(line, "type", "fix");
    put_position(line, fix->position);
    put_motion(line, fix->speed_mps, fix->course_rad);
    put_number(line, "utc_s", fix->utc_s, 3);
    put_number(line, "accuracy_m", fix->accuracy_m, 3);
    transcript->own_position = fix->position;
}

/* A variation borrowed from another sentence shows only in true_deg, so that heading_deg can be
 * checked against the compass's own display. */
static void put_heading(json_t *line, struct transcript *transcript,
                        const struct observation *observation)
{
    const struct heading_report *heading = &observation->report.heading;
    const bool borrowed = observation->bearing_reference == REFERENCE_MAGNETIC &&
                          !heading->magnetic && isnan(observation->variation_rad) &&
                          isnan(transcript->instrument->variation_deg);
    put_word(line, "type", "heading");
    put_direction(line, "heading_deg",
                  heading->heading_rad - (borrowed ? transcript->resolver.variation_rad : 0));
    put_word(line, "reference", heading->magnetic || borrowed ? "magnetic" : "true");
    put_direction(line, "true_deg", heading->magnetic ? NAN : heading->heading_rad);
}

static void put_attitude(json_t *line, const struct attitude_report *attitude)
{
    put_word(line, "type", "attitude");
    put_number(line, "roll_deg", attitude->roll_rad / DEGREE_RAD, DECIMALS);
    put_number(line, "pitch_deg", attitude->pitch_rad / DEGREE_RAD, DECIMALS);
    put_number(line, "heave_m", attitude->heave_m, DECIMALS);
}

static void put_target(json_t *line, struct transcript *transcript,
                       const struct observation *observation)
{
    struct radar_report target = observation->report.radar;
    if (geo_point_valid(target.position) && geo_point_valid(transcript->own_position)) {
        const struct geo_plane plane = geo_plane_at(transcript->own_position);
        const struct vec2 offset = geo_project(&plane, target.position);
        target.range_m = vec2_length(offset);
        target.bearing_rad = vec2_bearing_rad(offset);
    }
    put_word(line, "type", "radar");
    put(line, "id", target.id == RADAR_UNNUMBERED ? json_null() : json_integer(target.id));
    put_number(line, "range_m", target.range_m, DECIMALS);
    put_direction(line, "bearing_deg", target.bearing_rad);
    put_motion(line, target.speed_mps, target.course_rad);
    put_position(line, target.position);
    put_word(line, "status",
             target.lost              ? "lost"
             : observation->acquiring ? "acquiring"
                                      : "tracking");
}

static void put_ais_position(json_t *line, const struct observation *observation)
{
    const struct ais_position_report *vessel = &observation->report.ais_position;
    if (observation->kind == OBSERVATION_REPORT) {
        put_word(line, "type", "ais");
    } else {
        put_word(line, "type",
                 observation->kind == OBSERVATION_AIS_AID ? "ais_aid" : "ais_station");
    }
    put(line, "mmsi", json_integer(vessel->mmsi));
    put_position(line, vessel->position);
    if (observation->kind == OBSERVATION_REPORT) {
        put_motion(line, vessel->speed_mps, vessel->course_rad);
        put_direction(line, "heading_deg", vessel->heading_rad);
        put(line, "coarse", json_boolean(vessel->coarse));
        put(line, "status", vessel->status ? json_integer(vessel->status - 1) : json_null());
        put_text(line, "class",
                 vessel->sender == AIS_CLASS_A   ? "A"
                 : vessel->sender == AIS_CLASS_B ? "B"
                                                 : "");
    } else if (observation->kind == OBSERVATION_AIS_AID) {
        put(line, "virtual", json_boolean(observation->virtual_aid));
    }
}

static void put_ais_static(json_t *line, const struct ais_static_report *vessel)
{
    put_word(line, "type", "ais_static");
    put(line, "mmsi", json_integer(vessel->mmsi));
    put_text(line, "name", vessel->name);
    put_number(line, "length_m", vessel->length_m, 1);
    put_number(line, "beam_m", vessel->beam_m, 1);
    put_number(line, "antenna_forward_m", vessel->antenna_forward_m, 1);
    put_number(line, "antenna_starboard_m", vessel->antenna_starboard_m, 1);
    put(line, "ship_type", vessel->ship_type ? json_integer(vessel->ship_type) : json_null());
}

static void put_wind(json_t *line, const struct wind_report *wind)
{
    put_word(line, "type", "wind");
    put_number(line, "speed_mps", wind->speed_mps, DECIMALS);
    put_direction(line, "from_deg", wind->from_rad);
    put(line, "apparent", json_boolean(wind->apparent));
}

static void print_report(struct transcript *transcript, const struct observation *observation)
{
    json_t *line = memory_require(json_object());
    const struct report *report = &observation->report;
    switch (report->kind) {
    case REPORT_FIX:
        put_fix(line, transcript, &report->fix);
        break;
    case REPORT_HEADING:
        put_heading(line, transcript, observation);
        break;
    case REPORT_TURN_RATE:
        put_word(line, "type", "turn_rate");
        put_number(line, "deg_per_s", report->turn_rate_radps / DEGREE_RAD, DECIMALS + 2);
        break;
    case REPORT_ATTITUDE:
        put_attitude(line, &report->attitude);
        break;
    case REPORT_RADAR_TARGET:
        put_target(line, transcript, observation);
        break;
    case REPORT_AIS_POSITION:
        put_ais_position(line, observation);
        break;
    case REPORT_AIS_STATIC:
        put_ais_static(line, &report->ais_static);
        break;
    case REPORT_WIND:
        put_wind(line, &report->wind);
        break;
    case REPORT_DEPTH:
        put_word(line, "type", "depth");
        put_number(line, "depth_m", report->depth_m, DECIMALS);
        break;
    default:
        put_word(line, "type", "radar_heartbeat");
        break;
    }
    put_text(line, "talker", observation->talker);
    char text[LINE_SIZE];
    const size_t length = json_dumpb(line, text, sizeof text, LINE_FLAGS);
    assert(length < sizeof text);
    text[length] = '\n';
    fwrite(text, 1, length + 1, transcript->stream);
    json_decref(line);
}

static void take(void *context, struct observation *observation)
{
    struct transcript *transcript = context;
    if (!instrument_takes(transcript->instrument, observation)) {
        return;
    }
    if (!resolver_correct(&transcript->resolver, transcript->instrument, observation)) {
        transcript->own_echoes += !observation->vdo;
        return;
    }
    resolver_learn(&transcript->resolver, observation);
    if (observation->kind == OBSERVATION_REPORT || observation->kind == OBSERVATION_AIS_AID ||
        observation->kind == OBSERVATION_AIS_STATION) {
        transcript->reports++;
        if (transcript->stream) {
            print_report(transcript, observation);
        }
    }
}

void transcript_start(struct transcript *transcript, const struct instrument_config *instrument,
                      uint32_t own_mmsi, FILE *stream)
{
    *transcript = (struct transcript){
        .nmea.observer = {take, transcript},
        .stream = stream,
        .instrument = instrument,
        .own_position = {NAN, NAN},
    };
    resolver_start(&transcript->resolver, own_mmsi);
}

static bool is_packed(const char *bytes, ssize_t count)
{
    return count >= 4 && (memcmp(bytes, "\x1f\x8b\x08", 3) == 0 || memcmp(bytes, "PK\3\4", 4) == 0);
}

/* Not through stdio, which would hold a live stream back until its buffer was full. */
bool transcript_read(struct transcript *transcript, const char *path, struct error *error)
{
    const int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (descriptor < 0) {
        return error_input(error, "%s: %s", path, strerror(errno));
    }
    char bytes[READ_SIZE];
    ssize_t count = 0;
    do {
        const bool first = count == 0;
        count = read(descriptor, bytes, sizeof bytes);
        if (first && is_packed(bytes, count)) {
            error_set(error, ERROR_INPUT, "%s: it is compressed; pipe it through zcat", path);
            count = -1;
        } else if (count > 0) {
            nmea_feed(&transcript->nmea, bytes, (size_t)count);
        } else if (count == 0) {
            nmea_end(&transcript->nmea);
        } else {
            error_set(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
        }
        if (transcript->stream) {
            fflush(transcript->stream);
        }
    } while (count > 0 && !ferror(stdout));
    close(descriptor);
    return count >= 0;
}
