/* Each function here serves both directions, so that reading cannot drift from writing. */
#include "log/codec.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

enum member_type {
    MEMBER_REAL,
    MEMBER_WHOLE, /* unsigned, or an enum */
    MEMBER_FLAG,
    MEMBER_TEXT,
};

struct member {
    enum member_type type;
    size_t offset;
    size_t size; /* 0 ends a list */
};

#define MEMBER(type, owner, name)                                                      \
    {                                                                                  \
        MEMBER_##type, offsetof(struct owner, name), sizeof(((struct owner *)0)->name) \
    }
/* NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes no parentheses round a member */
#define POINT(owner, name) MEMBER(REAL, owner, name.lat_deg), MEMBER(REAL, owner, name.lon_deg)
#define MEMBERS(...) ((const struct member[]){__VA_ARGS__, {0}})
#define REAL(name) MEMBER(REAL, report, name)
#define STAMP REAL(time_s), MEMBER(WHOLE, report, source)

/* These lists are the stored format: add at the end of one, and old logs read the new member as
 * unknown. tests/log/test_records.c fails if a member of a struct is in none of them. */
static const struct member *const report_members[] = {
    [REPORT_FIX] =
        MEMBERS(STAMP, POINT(report, fix.position), REAL(fix.speed_mps), REAL(fix.course_rad),
                REAL(fix.utc_s), REAL(fix.accuracy_m), REAL(fix.delay_s)),
    [REPORT_HEADING] =
        MEMBERS(STAMP, REAL(heading.heading_rad), MEMBER(FLAG, report, heading.magnetic)),
    [REPORT_TURN_RATE] = MEMBERS(STAMP, REAL(turn_rate_radps)),
    [REPORT_ATTITUDE] =
        MEMBERS(STAMP, REAL(attitude.roll_rad), REAL(attitude.pitch_rad), REAL(attitude.heave_m)),
    [REPORT_RADAR_TARGET] =
        MEMBERS(STAMP, MEMBER(WHOLE, report, radar.id), REAL(radar.range_m),
                REAL(radar.bearing_rad), REAL(radar.speed_mps), REAL(radar.course_rad),
                POINT(report, radar.position), MEMBER(FLAG, report, radar.lost)),
    [REPORT_RADAR_HEARTBEAT] = MEMBERS(STAMP),
    [REPORT_AIS_POSITION] = MEMBERS(
        STAMP, MEMBER(WHOLE, report, ais_position.mmsi), POINT(report, ais_position.position),
        REAL(ais_position.speed_mps), REAL(ais_position.course_rad), REAL(ais_position.heading_rad),
        MEMBER(FLAG, report, ais_position.coarse), MEMBER(WHOLE, report, ais_position.status),
        MEMBER(WHOLE, report, ais_position.sender)),
    [REPORT_AIS_STATIC] = MEMBERS(
        STAMP, MEMBER(WHOLE, report, ais_static.mmsi), MEMBER(TEXT, report, ais_static.name),
        REAL(ais_static.length_m), REAL(ais_static.beam_m), REAL(ais_static.antenna_forward_m),
        REAL(ais_static.antenna_starboard_m), MEMBER(WHOLE, report, ais_static.ship_type)),
    [REPORT_WIND] = MEMBERS(STAMP, REAL(wind.speed_mps), REAL(wind.from_rad),
                            MEMBER(FLAG, report, wind.apparent)),
    [REPORT_DEPTH] = MEMBERS(STAMP, REAL(depth_m)),
    [REPORT_DRIVE] = MEMBERS(STAMP, MEMBER(WHOLE, report, drive.faults),
                             MEMBER(FLAG, report, drive.watchdog_off), REAL(drive.voltage_v),
                             REAL(drive.current_a), MEMBER(FLAG, report, drive.power_cycled),
                             REAL(drive.rudder_rad), REAL(drive.engine_rpm)),
    [REPORT_LINK] = MEMBERS(STAMP),
    [REPORT_LOG] = MEMBERS(STAMP),
};
static_assert(COUNT_OF(report_members) == REPORT_KIND_COUNT, "every report is stored");

static const struct member *const order_members =
    MEMBERS(MEMBER(WHOLE, order, kind), POINT(order, position), MEMBER(REAL, order, throttle),
            MEMBER(REAL, order, steering), MEMBER(WHOLE, order, progress.reached),
            MEMBER(FLAG, order, progress.begun), MEMBER(FLAG, order, progress.complete));
static const struct member *const mission_members =
    MEMBERS(MEMBER(TEXT, mission, name), MEMBER(FLAG, mission, return_home),
            MEMBER(REAL, mission, return_speed_mps));
static const struct member *const waypoint_members = MEMBERS(
    POINT(waypoint, position), MEMBER(REAL, waypoint, speed_mps), MEMBER(REAL, waypoint, hold_s));
static const struct member *const fence_members =
    MEMBERS(MEMBER(FLAG, mission_fence, inclusion), MEMBER(WHOLE, mission_fence, first_vertex),
            MEMBER(WHOLE, mission_fence, vertex_count), MEMBER(REAL, mission_fence, radius_m));
static const struct member *const vertex_members =
    MEMBERS(MEMBER(REAL, geo_point, lat_deg), MEMBER(REAL, geo_point, lon_deg));
static const struct member *const route_members =
    MEMBERS(MEMBER(WHOLE, route, id), MEMBER(WHOLE, route, result));
static const struct member *const vec2_members =
    MEMBERS(MEMBER(REAL, vec2, x), MEMBER(REAL, vec2, y));

enum {
    HAS_MISSION = 1 << 0,
    HAS_ROUTE = 1 << 1,
};

/* When writing, nothing is ever stored through a pointer to a value. */
struct stream {
    bool writing;
    bool damaged;
    unsigned char *bytes;
    size_t size;
    size_t place;
};

static void move_bytes(struct stream *stream, void *value, size_t size)
{
    if (stream->damaged || size > stream->size - stream->place) {
        stream->damaged = true;
        return;
    }
    unsigned char *place = stream->bytes + stream->place;
    memcpy(stream->writing ? place : value, stream->writing ? value : place, size);
    stream->place += size;
}

/* Seven bits a byte, the lowest first. Returns what was written or read, up to `limit`. */
static uint64_t move_whole(struct stream *stream, uint64_t value, uint64_t limit)
{
    uint64_t moved = 0;
    unsigned char byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        const uint64_t rest = stream->writing ? value >> shift : 0;
        byte = (unsigned char)(rest > 0x7F ? rest | 0x80 : rest);
        move_bytes(stream, &byte, 1);
        moved |= (uint64_t)(byte & 0x7F) << shift;
    }
    stream->damaged |= moved > limit;
    return stream->damaged ? 0 : moved;
}

static_assert(BYTE_ORDER == LITTLE_ENDIAN, "a member's low bytes come first, as they are stored");

static void move_member(struct stream *stream, const struct member *member, char *value)
{
    uint64_t whole = 0;
    switch (member->type) {
    case MEMBER_REAL:
        move_bytes(stream, value, sizeof(double));
        break;
    case MEMBER_WHOLE:
    case MEMBER_FLAG:
        memcpy(&whole, value, member->size);
        whole = move_whole(stream, whole,
                           member->type == MEMBER_FLAG ? 1 : UINT64_MAX >> (64 - 8 * member->size));
        if (!stream->writing) {
            memcpy(value, &whole, member->size);
        }
        break;
    case MEMBER_TEXT:
        if (!stream->writing) {
            memset(value, 0, member->size);
        }
        move_bytes(stream, value,
                   move_whole(stream, strnlen(value, member->size - 1), member->size - 1));
        break;
    }
}

/* What a member is taken to be unless it is stored: as in the previous record, or else unknown. */
static const void *expected_value(const struct member *member, const char *previous)
{
    static const double unknown = NAN;
    static const char zeros[MISSION_NAME_SIZE];
    if (previous) {
        return previous + member->offset;
    }
    return member->type == MEMBER_REAL ? (const void *)&unknown : zeros;
}

static bool is_same(const struct member *member, const char *a, const char *b)
{
    return (member->type == MEMBER_TEXT ? strncmp(a, b, member->size)
                                        : memcmp(a, b, member->size)) == 0;
}

/* A bit for each member that is not as expected, and then those members. */
static void move_record(struct stream *stream, const struct member *members, const void *record,
                        const void *previous)
{
    uint64_t stored = 0;
    size_t count = 0;
    for (; members[count].size; count++) {
        const struct member *member = &members[count];
        char *value = (char *)record + member->offset;
        if (!stream->writing) {
            memcpy(value, expected_value(member, previous), member->size);
        } else if (!is_same(member, value, expected_value(member, previous))) {
            stored |= (uint64_t)1 << count;
        }
    }
    stored = move_whole(stream, stored, ((uint64_t)1 << count) - 1);
    for (size_t index = 0; index < count; index++) {
        if (stored >> index & 1) {
            move_member(stream, &members[index], (char *)record + members[index].offset);
        }
    }
}

static void move_list(struct stream *stream, const struct member *members, const void *items,
                      size_t item_size, const size_t *count, size_t limit)
{
    const size_t moved = move_whole(stream, *count, limit);
    if (!stream->writing) {
        *(size_t *)count = moved;
    }
    for (size_t index = 0; index < moved; index++) {
        const char *item = (const char *)items + index * item_size;
        move_record(stream, members, item, index ? item - item_size : NULL);
    }
}

#define MOVE_LIST(stream, members, items, count, limit) \
    move_list(stream, members, items, sizeof *(items), &(count), limit)

static size_t move_reports(struct stream *stream, const struct report *reports, size_t count)
{
    const struct report *previous[REPORT_KIND_COUNT] = {0};
    count = move_whole(stream, count, CODEC_MAX_REPORTS);
    for (const struct report *report = reports; report < reports + count; report++) {
        const enum report_kind kind =
            (enum report_kind)move_whole(stream, report->kind, REPORT_KIND_COUNT - 1);
        if (!stream->writing) {
            *(struct report *)report = (struct report){.kind = kind};
        }
        move_record(stream, report_members[kind], report, previous[kind]);
        previous[kind] = report;
    }
    return count;
}

static void move_input(struct stream *stream, struct pilot_input *input)
{
    input->report_count = move_reports(stream, input->reports, input->report_count);
    MOVE_LIST(stream, order_members, input->orders, input->order_count, PILOT_MAX_ORDERS);
    const uint64_t parts =
        move_whole(stream, (input->mission ? HAS_MISSION : 0) | (input->route ? HAS_ROUTE : 0),
                   HAS_MISSION | HAS_ROUTE);
    const struct mission *mission = input->mission = parts & HAS_MISSION ? input->mission : NULL;
    const struct route *route = input->route = parts & HAS_ROUTE ? input->route : NULL;
    if (mission) {
        move_record(stream, mission_members, mission, NULL);
        MOVE_LIST(stream, waypoint_members, mission->waypoints, mission->waypoint_count,
                  MISSION_MAX_WAYPOINTS);
        MOVE_LIST(stream, fence_members, mission->fences, mission->fence_count, MISSION_MAX_FENCES);
        MOVE_LIST(stream, vertex_members, mission->vertices, mission->vertex_count,
                  MISSION_MAX_FENCE_VERTICES);
    }
    if (route) {
        move_record(stream, route_members, route, NULL);
        MOVE_LIST(stream, vec2_members, route->points, route->point_count, ROUTE_MAX_POINTS);
    }
}

size_t codec_encode(const struct pilot_input *input, unsigned char bytes[CODEC_MAX_BYTES])
{
    static const struct report no_reports[1];
    struct stream stream = {.writing = true, .bytes = bytes, .size = CODEC_MAX_BYTES};
    struct pilot_input copy = *input;
    copy.reports = input->reports ? input->reports : no_reports;
    move_input(&stream, &copy);
    assert(!stream.damaged);
    return stream.place;
}

/* What the pilot takes on trust from its host. */
static bool is_consistent(const struct pilot_input *input)
{
    for (size_t index = 0; index < input->order_count; index++) {
        const enum order_kind kind = input->orders[index].kind;
        if (kind >= ORDER_KIND_COUNT || (kind == ORDER_MISSION && !input->mission)) {
            return false;
        }
    }
    for (size_t index = 0; input->mission && index < input->mission->fence_count; index++) {
        const struct mission_fence *fence = &input->mission->fences[index];
        if (fence->vertex_count == 0 || fence->first_vertex > input->mission->vertex_count ||
            fence->vertex_count > input->mission->vertex_count - fence->first_vertex) {
            return false;
        }
    }
    return !input->route || input->route->result < ROUTE_RESULT_COUNT;
}

bool codec_decode(const void *bytes, size_t size, struct codec_room *room,
                  struct pilot_input *input)
{
    struct stream stream = {.bytes = (unsigned char *)bytes, .size = size};
    input->reports = room->reports;
    input->orders = room->orders;
    input->mission = &room->mission;
    input->route = &room->route;
    move_input(&stream, input);
    return !stream.damaged && stream.place == size && is_consistent(input);
}
