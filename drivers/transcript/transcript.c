#include "drivers/transcript/transcript.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define COORDINATE_DECIMALS 9
#define DECIMALS 4

static void put_position(struct json_writer *lines, struct geo_point position)
{
    json_writer_number(lines, "lat", position.lat_deg, COORDINATE_DECIMALS);
    json_writer_number(lines, "lon", position.lon_deg, COORDINATE_DECIMALS);
}

/* From 0 up to, but not, 360 once it has been rounded. */
static inline void put_direction(struct json_writer *lines, const char *key, double angle_rad)
{
    const double angle_deg = angle_wrap(angle_rad) / DEGREE_RAD;
    json_writer_number(lines, key, angle_deg < -0.5e-4 ? angle_deg + 360 : fabs(angle_deg),
                       DECIMALS);
}

static void put_motion(struct json_writer *lines, double speed_mps, double course_rad)
{
    json_writer_number(lines, "speed_mps", speed_mps, DECIMALS);
    put_direction(lines, "course_deg", course_rad);
}

static void put_fix(struct transcript *transcript, const struct fix_report *fix)
{
    struct json_writer *lines = &transcript->lines;
    json_writer_begin(lines, "fix");
    put_position(lines, fix->position);
    put_motion(lines, fix->speed_mps, fix->course_rad);
    json_writer_number(lines, "utc_s", fix->utc_s, 3);
    json_writer_number(lines, "accuracy_m", fix->accuracy_m, 3);
    transcript->own_position = fix->position;
}

/* A variation borrowed from another sentence shows only in true_deg, so that heading_deg can be
 * checked against the compass's own display. */
static void put_heading(struct transcript *transcript, const struct observation *observation)
{
    struct json_writer *lines = &transcript->lines;
    const struct heading_report *heading = &observation->report.heading;
    const bool borrowed = observation->bearing_reference == REFERENCE_MAGNETIC &&
                          !heading->magnetic && isnan(observation->variation_rad) &&
                          isnan(transcript->instrument->variation_deg);
    json_writer_begin(lines, "heading");
    put_direction(lines, "heading_deg",
                  heading->heading_rad - (borrowed ? transcript->resolver.variation_rad : 0));
    json_writer_text(lines, "reference", heading->magnetic || borrowed ? "magnetic" : "true");
    put_direction(lines, "true_deg", heading->magnetic ? NAN : heading->heading_rad);
}

static void put_attitude(struct json_writer *lines, const struct attitude_report *attitude)
{
    json_writer_begin(lines, "attitude");
    json_writer_number(lines, "roll_deg", attitude->roll_rad / DEGREE_RAD, DECIMALS);
    json_writer_number(lines, "pitch_deg", attitude->pitch_rad / DEGREE_RAD, DECIMALS);
    json_writer_number(lines, "heave_m", attitude->heave_m, DECIMALS);
}

static void put_target(struct transcript *transcript, const struct observation *observation)
{
    struct json_writer *lines = &transcript->lines;
    struct radar_report target = observation->report.radar;
    if (geo_point_valid(target.position) && geo_point_valid(transcript->own_position)) {
        const struct geo_plane plane = geo_plane_at(transcript->own_position);
        const struct vec2 offset = geo_project(&plane, target.position);
        target.range_m = vec2_length(offset);
        target.bearing_rad = vec2_bearing_rad(offset);
    }
    json_writer_begin(lines, "radar");
    json_writer_number(lines, "id", target.id == RADAR_UNNUMBERED ? NAN : (double)target.id, 0);
    json_writer_number(lines, "range_m", target.range_m, DECIMALS);
    put_direction(lines, "bearing_deg", target.bearing_rad);
    put_motion(lines, target.speed_mps, target.course_rad);
    put_position(lines, target.position);
    json_writer_text(lines, "status",
                     target.lost              ? "lost"
                     : observation->acquiring ? "acquiring"
                                              : "tracking");
}

static void put_ais_position(struct json_writer *lines, const struct observation *observation)
{
    const struct ais_position_report *vessel = &observation->report.ais_position;
    if (observation->kind == OBSERVATION_REPORT) {
        json_writer_begin(lines, "ais");
    } else {
        json_writer_begin(lines,
                          observation->kind == OBSERVATION_AIS_AID ? "ais_aid" : "ais_station");
    }
    json_writer_number(lines, "mmsi", vessel->mmsi, 0);
    put_position(lines, vessel->position);
    if (observation->kind == OBSERVATION_REPORT) {
        put_motion(lines, vessel->speed_mps, vessel->course_rad);
        put_direction(lines, "heading_deg", vessel->heading_rad);
        json_writer_flag(lines, "coarse", vessel->coarse);
    } else if (observation->kind == OBSERVATION_AIS_AID) {
        json_writer_flag(lines, "virtual", observation->virtual_aid);
    }
}

static void put_ais_static(struct json_writer *lines, const struct ais_static_report *vessel)
{
    json_writer_begin(lines, "ais_static");
    json_writer_number(lines, "mmsi", vessel->mmsi, 0);
    json_writer_text(lines, "name", vessel->name);
    json_writer_number(lines, "length_m", vessel->length_m, 1);
    json_writer_number(lines, "beam_m", vessel->beam_m, 1);
    json_writer_number(lines, "antenna_forward_m", vessel->antenna_forward_m, 1);
}

static void put_wind(struct json_writer *lines, const struct wind_report *wind)
{
    json_writer_begin(lines, "wind");
    json_writer_number(lines, "speed_mps", wind->speed_mps, DECIMALS);
    put_direction(lines, "from_deg", wind->from_rad);
    json_writer_flag(lines, "apparent", wind->apparent);
}

static void put_report(struct transcript *transcript, const struct observation *observation)
{
    struct json_writer *lines = &transcript->lines;
    const struct report *report = &observation->report;
    switch (report->kind) {
    case REPORT_FIX:
        put_fix(transcript, &report->fix);
        break;
    case REPORT_HEADING:
        put_heading(transcript, observation);
        break;
    case REPORT_TURN_RATE:
        json_writer_begin(lines, "turn_rate");
        json_writer_number(lines, "deg_per_s", report->turn_rate_radps / DEGREE_RAD, DECIMALS + 2);
        break;
    case REPORT_ATTITUDE:
        put_attitude(lines, &report->attitude);
        break;
    case REPORT_RADAR_TARGET:
        put_target(transcript, observation);
        break;
    case REPORT_AIS_POSITION:
        put_ais_position(lines, observation);
        break;
    case REPORT_AIS_STATIC:
        put_ais_static(lines, &report->ais_static);
        break;
    case REPORT_WIND:
        put_wind(lines, &report->wind);
        break;
    case REPORT_DEPTH:
        json_writer_begin(lines, "depth");
        json_writer_number(lines, "depth_m", report->depth_m, DECIMALS);
        break;
    default:
        json_writer_begin(lines, "radar_heartbeat");
        break;
    }
    json_writer_text(lines, "talker", observation->talker);
    json_writer_end(lines);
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
        if (transcript->lines.stream) {
            put_report(transcript, observation);
        }
    }
}

void transcript_start(struct transcript *transcript, const struct instrument_config *instrument,
                      uint32_t own_mmsi, FILE *stream)
{
    *transcript = (struct transcript){
        .nmea.observer = {take, transcript},
        .lines.stream = stream,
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
    char bytes[JSON_WRITER_BUFFER_SIZE];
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
        if (transcript->lines.stream) {
            json_writer_flush(&transcript->lines);
        }
    } while (count > 0 && !ferror(stdout));
    close(descriptor);
    return count >= 0;
}
