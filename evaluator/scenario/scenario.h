/* A scene to sail: the sea, the passage, and what is in the way. Positions are in the plane laid at
 * `origin`, and times count from the start. docs/simulation.md describes the file. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "common/mission.h"
#include "common/params.h"
#include "evaluator/recording/recording.h"

#define SCENARIO_NAME_SIZE 128
#define SCENARIO_MAX_OBSTACLES 5000
#define SCENARIO_MAX_TRAFFIC 1000
#define SCENARIO_MAX_FAULTS 64
#define SCENARIO_MAX_SEA_CHANGES 64
#define SCENARIO_MAX_TIME_S 1e6
#define SCENARIO_REACH_M 200e3 /* from the origin, east or north */
#define SCENARIO_MAX_SPEED_MPS 40
#define TRAFFIC_MAX_LENGTH_M 500
#define TRAFFIC_MAX_BEAM_M 150
#define TRAFFIC_MAX_WAYPOINTS 32
#define TRAFFIC_MAX_TURNS 8
#define SEA_STATE_MAX 5

/* Waves run with the wind. */
struct weather {
    int state; /* 0 to SEA_STATE_MAX, on the WMO scale */
    double wind_mps;
    double wind_from_rad;
    double current_mps;
    double current_to_rad;
};

struct sea_change {
    double at_s;
    struct weather weather;
};

struct scenario_waypoint {
    struct vec2 position;
    double speed_mps; /* on the leg that leads here; NaN to leave it to the scenario or vessel */
    double hold_s;    /* how long the boat keeps station here */
};

struct obstacle {
    struct vec2 centre;
    double radius_m;
};

enum transponder {
    TRANSPONDER_BY_LENGTH, /* class A from 20 m, and none below */
    TRANSPONDER_NONE,
    TRANSPONDER_CLASS_A,
    TRANSPONDER_CLASS_B,
};

/* What a vessel is, for the duties of rule 18. */
enum traffic_kind {
    TRAFFIC_POWER,
    TRAFFIC_SAILING,
    TRAFFIC_FISHING,
    TRAFFIC_HAMPERED, /* not under command, restricted, or constrained by its draught */
    TRAFFIC_MARK,     /* a buoy or beacon */
};

/* The navigational status that its transponder sends, which need not be true. After the first, each
 * is one more than its number in a message. */
enum traffic_status {
    TRAFFIC_STATUS_BY_KIND,
    TRAFFIC_STATUS_UNDER_ENGINE,
    TRAFFIC_STATUS_AT_ANCHOR,
    TRAFFIC_STATUS_NOT_UNDER_COMMAND,
    TRAFFIC_STATUS_RESTRICTED,
    TRAFFIC_STATUS_CONSTRAINED,
    TRAFFIC_STATUS_MOORED,
    TRAFFIC_STATUS_AGROUND,
    TRAFFIC_STATUS_FISHING,
    TRAFFIC_STATUS_SAILING,
};

struct traffic_turn {
    double at_s;
    double course_rad;
    double speed_mps; /* NaN to keep its speed */
};

/* Another vessel. It holds course and speed over the ground, except as told here. */
struct traffic_plan {
    char name[VESSEL_NAME_SIZE]; /* may be empty */
    struct vec2 position;
    double course_rad;
    double speed_mps;
    double under_way_s; /* it lies at rest until then, and then gathers way */
    double length_m;
    double beam_m; /* 0 if not given: see scenario_beam_m */
    enum traffic_kind kind;
    enum traffic_status status;
    enum transponder transponder;
    bool keeps_rules; /* it gives way to the boat when it must, and keeps off the land */
    bool repeats;     /* after its last waypoint it makes for the first, instead of standing on */
    bool no_echo;     /* the radar does not see it */
    /* A recorded vessel follows these fixes and nothing else. They are among the scenario's. */
    const struct recorded_fix *fixes;
    size_t fix_count;
    size_t waypoint_count;
    size_t turn_count;
    struct scenario_waypoint waypoints[TRAFFIC_MAX_WAYPOINTS];
    struct traffic_turn turns[TRAFFIC_MAX_TURNS]; /* in order of time */
};

static inline double scenario_beam_m(const struct traffic_plan *plan)
{
    return plan->beam_m > 0 ? plan->beam_m : 1.5 + plan->length_m / 6;
}

enum seen_by {
    SEEN_BY_BOTH,
    SEEN_BY_AIS,
    SEEN_BY_RADAR,
};

struct scenario_recording {
    struct recording_choice choice; /* its file is empty if there is none */
    enum seen_by seen_by;
    double length_m; /* of a vessel whose size the file lacks */
};

enum fault_kind {
    FAULT_GPS_LOSS,
    FAULT_GPS_JUMP,
    FAULT_RADAR_LOSS,
    FAULT_LINK_LOSS,
    FAULT_HEADING_FREEZE,
    FAULT_DRIVE_SILENT,
    FAULT_STEERING_REVERSED,
    FAULT_THRUST_LOSS,
    FAULT_KIND_COUNT,
};

struct fault {
    enum fault_kind kind;
    double at_s;
    double for_s;  /* INFINITY if it lasts */
    double size_m; /* of a jump */
    double share;  /* of the thrust that is lost */
};

/* How the hull that sails differs from the pilot's model of it. Each member means what the vessel
 * parameter of its name means, and is 0 where they agree. */
struct hull_overrides {
    double max_speed_mps;
    double turning_radius_m;
    double surge_time_s;
    double yaw_time_s;
    double helm_time_s;
};

enum instrument_grade {
    GRADE_STANDARD,
    GRADE_GOOD,
    GRADE_ORDINARY,
    GRADE_COUNT,
};

/* By grade, and ending with NULL. */
extern const char *const scenario_grade_names[];

/* It owns its arrays, and a reference to its drawn chart. */
struct scenario {
    char name[SCENARIO_NAME_SIZE];
    int seed; /* with the run's own, it chooses the waves and the noise */
    struct geo_point origin;
    char chart[PATH_MAX]; /* empty for open water */
    json_t *drawn_chart;  /* GeoJSON that a family made, in place of a file; or NULL */
    bool radar_shadows;   /* land hides vessels from the radar */
    double time_limit_s;  /* NaN for a generous one: see scenario_time_limit_s */
    double speed_mps;     /* ordered; NaN for the vessel's cruising speed */
    double extra_noise;   /* of every instrument: 0 for none, 1 to double it, -1 to remove it */
    enum instrument_grade instruments;
    struct weather weather;
    struct hull_overrides hull;
    struct scenario_recording recording;
    struct vec2 start;
    double start_heading_rad;
    double start_speed_mps; /* through the water */

    size_t waypoint_count; /* at least 1; the last is the goal */
    size_t obstacle_count;
    size_t traffic_count;
    size_t fix_count;
    size_t fault_count;
    size_t sea_change_count;
    struct scenario_waypoint *waypoints;
    struct obstacle *obstacles;
    struct traffic_plan *traffic; /* the recorded vessels come last */
    struct recorded_fix *fixes;
    struct fault faults[SCENARIO_MAX_FAULTS];
    struct sea_change sea_changes[SCENARIO_MAX_SEA_CHANGES]; /* in order of time */
};

/* Reads a scenario file, or a DNV traffic situation if the name ends in .json. On success the
 * caller releases it. */
bool scenario_read(struct scenario *scenario, const char *path, struct error *error);

/* Frees the arrays. A zeroed scenario may be released. */
void scenario_release(struct scenario *scenario);

/* A copy with arrays of its own, for the caller to release. */
void scenario_copy(struct scenario *copy, const struct scenario *scenario);

/* Multiplies every speed, and divides every time of an event, so that the same vessels meet the
 * boat in the same places. The current is only ever slowed, and a recording keeps its own pace. */
void scenario_set_pace(struct scenario *scenario, double pace);

/* Slows the scene until no leg is ordered faster than `most_mps`. */
void scenario_slow_to(struct scenario *scenario, double most_mps);

/* Writes a scenario file that scenario_read reads back. */
void scenario_write(const struct scenario *scenario, FILE *stream);

/* The same to a path. A drawn chart goes beside it, with .geojson added to the name. */
bool scenario_save(const struct scenario *scenario, const char *path, struct error *error);

/* The passage as a mission for the pilot. */
void scenario_mission(const struct scenario *scenario, struct mission *mission);

/* The ordered speed on the leg that leads to a waypoint. */
double scenario_leg_speed_mps(const struct scenario *scenario, size_t waypoint,
                              const struct params *params);

struct straight {
    double length_m;
    double time_s;
};

/* Straight from the start through the waypoints, at the ordered speeds and with the holds. */
struct straight scenario_straight(const struct scenario *scenario, const struct params *params);

/* One seed from the run's and the scenario's. */
uint64_t scenario_seed(const struct scenario *scenario, uint64_t run_seed);

double scenario_time_limit_s(const struct scenario *scenario, const struct params *params);
