#include "evaluator/scenario/schema.h"

#include <string.h>

#define NUMBER(owner, key, member, low, high) \
    key, FIELD_OF(struct owner, member, FIELD_NUMBER), .min = (low), .max = (high)
#define ANGLE(owner, key, member) NUMBER(owner, key, member, -360, 360)
#define TIME(owner, key, member) NUMBER(owner, key, member, 0, SCENARIO_MAX_TIME_S)
#define SPEED(owner, member, low) NUMBER(owner, "speed_mps", member, low, SCENARIO_MAX_SPEED_MPS)
#define AXIS(owner, key, member) \
    NUMBER(owner, key, member, -SCENARIO_REACH_M, SCENARIO_REACH_M), .required = true

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be bracketed */
#define POSITION(owner, member)          \
    {AXIS(owner, "east_m", member.x)},   \
    {                                    \
        AXIS(owner, "north_m", member.y) \
    }
#define WEATHER(owner, path)                                                            \
    {"state", FIELD_OF(struct owner, path state, FIELD_INTEGER), .max = SEA_STATE_MAX}, \
        {NUMBER(owner, "wind_mps", path wind_mps, 0, 40)},                              \
        {ANGLE(owner, "wind_from_deg", path wind_from_rad)},                            \
        {NUMBER(owner, "current_mps", path current_mps, 0, 10)},                        \
    {                                                                                   \
        ANGLE(owner, "current_to_deg", path current_to_rad)                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define SCHEMA(name, type, ...)                            \
    static const struct type name##_blank = {__VA_ARGS__}; \
    const struct schema schema_##name = {name##_fields, &name##_blank, sizeof(struct type)}

#define SLOWEST_ORDER_MPS 0.1
#define LONGEST_HOLD_S 86400

const char *const scenario_grade_names[GRADE_COUNT + 1] = {
    [GRADE_STANDARD] = "standard",
    [GRADE_GOOD] = "good",
    [GRADE_ORDINARY] = "ordinary",
};

static const struct field heading_fields[] = {
    {"name", FIELD_OF(struct scenario, name, FIELD_TEXT)},
    {"seed", FIELD_OF(struct scenario, seed, FIELD_INTEGER), .max = INT_MAX},
    {"chart", FIELD_OF(struct scenario, chart, FIELD_PATH)},
    {NUMBER(scenario, "time_limit_s", time_limit_s, 1, SCENARIO_MAX_TIME_S)},
    {SPEED(scenario, speed_mps, SLOWEST_ORDER_MPS)},
    {NUMBER(scenario, "extra_noise", extra_noise, -1, 10)},
    {"radar_shadows", FIELD_OF(struct scenario, radar_shadows, FIELD_BOOLEAN)},
    {"instruments", FIELD_OF(struct scenario, instruments, FIELD_CHOICE),
     .choices = scenario_grade_names},
    {0},
};
SCHEMA(heading, scenario, .time_limit_s = NAN, .speed_mps = NAN);

static const struct field start_fields[] = {
    POSITION(scenario, start),
    {ANGLE(scenario, "heading_deg", start_heading_rad)},
    {SPEED(scenario, start_speed_mps, 0)},
    {0},
};
const struct schema schema_start = {start_fields, &heading_blank, sizeof(struct scenario)};

static const struct field origin_fields[] = {
    {NUMBER(geo_point, "lat", lat_deg, -90, 90), .required = true},
    {NUMBER(geo_point, "lon", lon_deg, -180, 180), .required = true},
    {0},
};
SCHEMA(origin, geo_point, 0);

static const struct field weather_fields[] = {WEATHER(weather, ), {0}};
SCHEMA(weather, weather, 0);

static const struct field sea_change_fields[] = {
    {TIME(sea_change, "at_s", at_s), .required = true},
    WEATHER(sea_change, weather.),
    {0},
};
/* A change is read over the weather before it, so no value can be left unwritten. */
SCHEMA(sea_change, sea_change, .weather = {-1, NAN, NAN, NAN, NAN});

static const struct field hull_fields[] = {
    {NUMBER(hull_overrides, "max_speed_mps", max_speed_mps, 0.3, 30)},
    {NUMBER(hull_overrides, "turning_radius_m", turning_radius_m, 1, 300)},
    {NUMBER(hull_overrides, "surge_time_s", surge_time_s, 0.5, 60)},
    {NUMBER(hull_overrides, "yaw_time_s", yaw_time_s, 0.1, 20)},
    {NUMBER(hull_overrides, "helm_time_s", helm_time_s, 0.1, 15)},
    {0},
};
SCHEMA(hull, hull_overrides, 0);

static const struct field waypoint_fields[] = {
    POSITION(scenario_waypoint, position),
    {SPEED(scenario_waypoint, speed_mps, SLOWEST_ORDER_MPS)},
    {NUMBER(scenario_waypoint, "hold_s", hold_s, 0, LONGEST_HOLD_S)},
    {0},
};
SCHEMA(waypoint, scenario_waypoint, .speed_mps = NAN);

static const struct field obstacle_fields[] = {
    POSITION(obstacle, centre),
    {NUMBER(obstacle, "radius_m", radius_m, 0, SCENARIO_REACH_M), .required = true},
    {0},
};
SCHEMA(obstacle, obstacle, .radius_m = 0);

static const char *const transponder_names[] = {"by-length", "none", "class-a", "class-b", NULL};

static const char *const kind_names[] = {"power", "sailing", "fishing", "hampered", "mark", NULL};
static const char *const status_names[] = {
    "by-kind", "under-engine", "at-anchor", "not-under-command", "restricted", "constrained",
    "moored",  "aground",      "fishing",   "sailing",           NULL,
};

static const struct field traffic_fields[] = {
    {"name", FIELD_OF(struct traffic_plan, name, FIELD_TEXT)},
    POSITION(traffic_plan, position),
    {ANGLE(traffic_plan, "course_deg", course_rad)},
    {SPEED(traffic_plan, speed_mps, 0), .required = true},
    {TIME(traffic_plan, "under_way_s", under_way_s)},
    {NUMBER(traffic_plan, "length_m", length_m, 0.1, TRAFFIC_MAX_LENGTH_M), .required = true},
    {NUMBER(traffic_plan, "beam_m", beam_m, 0.1, TRAFFIC_MAX_BEAM_M)},
    {"kind", FIELD_OF(struct traffic_plan, kind, FIELD_CHOICE), .choices = kind_names},
    {"status", FIELD_OF(struct traffic_plan, status, FIELD_CHOICE), .choices = status_names},
    {"ais", FIELD_OF(struct traffic_plan, transponder, FIELD_CHOICE), .choices = transponder_names},
    {"keeps_rules", FIELD_OF(struct traffic_plan, keeps_rules, FIELD_BOOLEAN)},
    {"repeats", FIELD_OF(struct traffic_plan, repeats, FIELD_BOOLEAN)},
    {0},
};
SCHEMA(traffic, traffic_plan, .course_rad = NAN);

static const struct field turn_fields[] = {
    {TIME(traffic_turn, "at_s", at_s), .required = true},
    {ANGLE(traffic_turn, "course_deg", course_rad), .required = true},
    {SPEED(traffic_turn, speed_mps, 0)},
    {0},
};
SCHEMA(turn, traffic_turn, .speed_mps = NAN);

static const char *const seen_by_names[] = {"both", "ais", "radar", NULL};
static const char *const date_order_names[] = {"by-file", "day-first", "month-first", NULL};

#define CHOICE_OF(key, type) #key, FIELD_OF(struct scenario_recording, choice.key, type)

static const struct field recording_fields[] = {
    {CHOICE_OF(file, FIELD_PATH), .required = true},
    {CHOICE_OF(from, FIELD_TEXT)},
    {CHOICE_OF(from_s, FIELD_NUMBER), .max = 1e8},
    {CHOICE_OF(for_s, FIELD_NUMBER), .min = 1, .max = SCENARIO_MAX_TIME_S},
    {CHOICE_OF(within_m, FIELD_NUMBER), .max = SCENARIO_REACH_M},
    {CHOICE_OF(dates, FIELD_CHOICE), .choices = date_order_names},
    {CHOICE_OF(run, FIELD_INTEGER), .min = 1, .max = INT_MAX},
    {CHOICE_OF(leave_out_mmsi, FIELD_INTEGER), .min = 1, .max = 999999999},
    {"seen_by", FIELD_OF(struct scenario_recording, seen_by, FIELD_CHOICE),
     .choices = seen_by_names},
    {NUMBER(scenario_recording, "length_m", length_m, 0.1, TRAFFIC_MAX_LENGTH_M)},
    {0},
};
SCHEMA(recording, scenario_recording, .choice = {.for_s = NAN, .within_m = 5000}, .length_m = 20);

static const char *const fault_names[FAULT_KIND_COUNT + 1] = {
    [FAULT_GPS_LOSS] = "gps_loss",
    [FAULT_GPS_JUMP] = "gps_jump",
    [FAULT_RADAR_LOSS] = "radar_loss",
    [FAULT_LINK_LOSS] = "link_loss",
    [FAULT_HEADING_FREEZE] = "heading_freeze",
    [FAULT_DRIVE_SILENT] = "drive_silent",
    [FAULT_STEERING_REVERSED] = "steering_reversed",
    [FAULT_THRUST_LOSS] = "thrust_loss",
};

static const struct field fault_fields[] = {
    {TIME(fault, "at_s", at_s), .required = true},
    {TIME(fault, "for_s", for_s)},
    {"kind", FIELD_OF(struct fault, kind, FIELD_CHOICE), .choices = fault_names, .required = true},
    {NUMBER(fault, "size_m", size_m, 0, SCENARIO_REACH_M)},
    {NUMBER(fault, "share", share, 0, 1)},
    {0},
};
SCHEMA(fault, fault, .for_s = INFINITY, .size_m = NAN, .share = 1);

bool schema_is_angle(const struct field *field)
{
    return strstr(field->name, "_deg");
}
