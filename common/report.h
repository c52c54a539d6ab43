/* What sensors and the host tell the decision core. Drivers and the simulator make the same
 * reports. Bearings are true, and a value that the sensor did not give is NaN. */
#pragma once

#include <stdint.h>

#include "common/geodesy.h"

#define VESSEL_NAME_SIZE 21

/* The numbers are stored in trial logs: add at the end. */
enum report_kind {
    REPORT_FIX,
    REPORT_HEADING,
    REPORT_TURN_RATE,
    REPORT_ATTITUDE,
    REPORT_RADAR_TARGET,
    REPORT_RADAR_HEARTBEAT, /* the radar is alive, with or without targets */
    REPORT_AIS_POSITION,
    REPORT_AIS_STATIC,
    REPORT_WIND,
    REPORT_DEPTH,
    REPORT_DRIVE, /* every device of the drive has answered */
    REPORT_LINK,  /* somebody ashore was heard from */
    REPORT_LOG,   /* the trial log has made a durable write */
    REPORT_KIND_COUNT,
};

/* Sent only for a real fix: never for stale or dead-reckoned coordinates. */
struct fix_report {
    struct geo_point position;
    double speed_mps; /* over the ground */
    double course_rad;
    double utc_s;
    double accuracy_m; /* one standard deviation, east or north; not above 0 if unknown */
    double delay_s;    /* from the measurement until it arrives; likewise */
};

struct heading_report {
    double heading_rad;
    bool magnetic; /* the variation was unknown; the pilot will not steer by it */
};

struct attitude_report {
    double roll_rad;  /* starboard side down */
    double pitch_rad; /* bow up */
    double heave_m;
};

/* A radar gives either range and bearing, or a position. Motion is true, over the ground. */
struct radar_report {
    uint32_t id; /* the radar's own number, which it may reuse */
    bool lost;   /* the radar has given the target up; the other values are not a measurement */
    double range_m;
    double bearing_rad;
    struct geo_point position;
    double speed_mps;
    double course_rad;
};

/* Navigational status. Each is one more than its number in a message, so that 0 is unknown. */
enum ais_status {
    AIS_STATUS_UNKNOWN,
    AIS_UNDER_ENGINE,
    AIS_AT_ANCHOR,
    AIS_NOT_UNDER_COMMAND,
    AIS_RESTRICTED,  /* in its ability to manoeuvre */
    AIS_CONSTRAINED, /* by its draught */
    AIS_MOORED,
    AIS_AGROUND,
    AIS_FISHING,
    AIS_SAILING,
    AIS_TOWING = 12,
    AIS_STATUS_COUNT = 16,
};

/* The numbers are stored in trial logs: add at the end. */
enum ais_sender {
    AIS_SENDER_UNKNOWN,
    AIS_CLASS_A, /* which ships must carry */
    AIS_CLASS_B, /* for small craft */
    AIS_AID,     /* to navigation */
};

struct ais_position_report {
    uint32_t mmsi;
    bool coarse; /* a long-range report, good to about 200 m */
    struct geo_point position;
    double speed_mps;
    double course_rad;
    double heading_rad;
    enum ais_status status;
    enum ais_sender sender;
};

struct ais_static_report {
    uint32_t mmsi;
    char name[VESSEL_NAME_SIZE]; /* empty if the message had none; a stranger's text */
    double length_m;
    double beam_m;
    double antenna_forward_m; /* how far ahead of the hull's centre its positions are taken */
    double antenna_starboard_m;
    uint8_t ship_type; /* as AIS numbers it; 0 if not given */
};

struct wind_report {
    double speed_mps;
    double from_rad; /* from the bow if apparent, else from north */
    bool apparent;
};

struct drive_report {
    uint32_t faults;   /* the drive's own fault bits; 0 when healthy */
    bool watchdog_off; /* it says that it would run on for over 2 s without commands */
    bool power_cycled; /* in the first reports after a silence: a sign that its power was cut */
    double voltage_v;
    double current_a;
    double rudder_rad; /* positive for a turn to starboard */
    double engine_rpm;
};

struct report {
    enum report_kind kind;
    uint8_t source; /* the instrument's rank; of several that give one quantity, the lowest wins */
    double time_s;  /* when it arrived, on the frame's clock */
    union {
        struct fix_report fix;
        struct heading_report heading;
        double turn_rate_radps;
        struct attitude_report attitude;
        struct radar_report radar;
        struct ais_position_report ais_position;
        struct ais_static_report ais_static;
        struct wind_report wind;
        double depth_m; /* below the transducer */
        struct drive_report drive;
    };
};
