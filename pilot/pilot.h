/* The decision core. The daemon, the simulator and replay all call pilot_step, so what is tested
 * ashore is what runs aboard. A step has no clock, I/O, allocation, threads or globals: the same
 * setup and inputs give the same outputs, bit for bit, on the same build. */
#pragma once

#include "common/command.h"
#include "common/event.h"
#include "common/leg.h"
#include "planner/avoid/policy.h"
#include "planner/route/route.h"

#define PILOT_STEP_S 0.1
#define PILOT_STEPS_PER_DECISION 5
#define PILOT_MAX_ORDERS 8
#define PILOT_MAX_TARGETS 256
#define PILOT_MAX_CHECKS 16

/* A parameter set given within this time of a leg's start takes over that leg, which then starts
 * afresh. It is the time that evolution has to refit and answer. */
#define PILOT_HANDOVER_S 20.0

/* The numbers are stored in trial logs: add at the end. */
enum mode {
    MODE_DISARMED,
    MODE_MANUAL,
    MODE_MISSION,
    MODE_STATION,
    MODE_RETURN,
    MODE_GOTO,
    MODE_HALTED,  /* a failsafe has cut the throttle; it waits for an order */
    MODE_STOPPED, /* the latched emergency stop */
};

static inline bool mode_is_autonomous(enum mode mode)
{
    return mode == MODE_MISSION || mode == MODE_STATION || mode == MODE_RETURN || mode == MODE_GOTO;
}

/* The numbers are stored in trial logs: add at the end. */
enum failsafe {
    FAILSAFE_POSITION,
    FAILSAFE_HEADING,
    FAILSAFE_RADAR,
    FAILSAFE_DRIVE,
    FAILSAFE_STEERING,
    FAILSAFE_LINK,
    FAILSAFE_BATTERY,
    FAILSAFE_DEPTH,
    FAILSAFE_FENCE,
    FAILSAFE_PROGRESS,
    FAILSAFE_LOG,
    FAILSAFE_COUNT,
};

const char *pilot_mode_name(enum mode mode);
const char *pilot_failsafe_name(enum failsafe failsafe);

/* The chart and policy are borrowed for the pilot's life. */
struct pilot_setup {
    struct params params;
    uint32_t params_version;
    uint64_t seed;
    const struct chart *chart; /* NULL for open water: the plane is then laid at the first fix */
    /* A list. For a method that has none in it, `rollout` stands in, and says so. */
    const struct policy *policy;
};

/* Everything that has arrived since the last step. Hosts send REPORT_DRIVE, REPORT_LOG and
 * REPORT_RADAR_HEARTBEAT at least once a second while those are well, and REPORT_LINK likewise. */
struct pilot_input {
    double time_s; /* monotonic, about PILOT_STEP_S after the last */
    const struct report *reports;
    size_t report_count;
    const struct order *orders;
    size_t order_count;            /* at most PILOT_MAX_ORDERS */
    const struct mission *mission; /* with ORDER_MISSION */
    const struct route *route;     /* the answer to a request, or NULL */
    /* A checked set to stage, or NULL. It takes effect at once unless a leg is being sailed, and
     * then as a leg starts; never during an encounter. */
    const struct params *params;
    uint32_t params_version;
};

struct order_reply {
    bool accepted;
    char text[EVENT_TEXT_SIZE]; /* what was done, or why not and what would help */
};

/* One choice of course and speed. */
struct decision {
    struct manoeuvre proposed;
    struct manoeuvre steered;
    bool overridden; /* the guard changed the proposal */
    bool fallback;   /* the proposal was not the chosen avoider's */
};

/* Pointers are into the pilot and hold until its next step. */
struct pilot_output {
    struct drive_command command;
    enum mode mode;
    uint32_t failsafes;      /* a bit for each that is in force */
    uint32_t params_version; /* of the set in effect */
    bool mission_complete;
    const struct decision *decision;           /* if this step made one */
    const struct route_request *route_request; /* if it wants a route; replaces any earlier wish */
    const struct leg *leg;                     /* if one has just ended */
    struct order_reply replies[PILOT_MAX_ORDERS];
    struct events events;
};

/* A pre-arm check that fails. */
struct failed_check {
    const char *name;
    const char *problem;
    const char *remedy;
};

/* The pilot's state for people to read. Pointers hold until the next step. */
struct pilot_status {
    enum mode mode;
    const char *reason;                /* for the present manoeuvre */
    const struct geo_plane *plane;     /* NULL until there is one */
    const struct situation *situation; /* own state, targets and guidance, as of the last step */
    bool position_known;
    bool heading_known;
    const struct mission *mission; /* NULL if none is loaded */
    size_t waypoints_reached;
    bool paused;
    bool holding;                     /* at a waypoint of the mission, for its hold_s */
    struct mission_progress progress; /* with `mission` and `home`, what ORDER_RESTORE needs */
    struct geo_point home;            /* NaN until it is known */
    const struct route *route;        /* the one being followed, or NULL */
    uint32_t staged_version;          /* of a set that waits to take effect, or 0 */
    size_t failed_check_count;
    struct failed_check failed_checks[PILOT_MAX_CHECKS];
};

struct pilot;

/* It starts disarmed. This is its one allocation. */
struct pilot *pilot_create(const struct pilot_setup *setup);
void pilot_destroy(struct pilot *pilot);

void pilot_step(struct pilot *pilot, const struct pilot_input *input, struct pilot_output *output);

/* Between steps: the drive was given this command, and not the one that the last step returned.
 * The next step goes on from it. The log does not record this call, so it is for replay. */
void pilot_correct_command(struct pilot *pilot, struct drive_command in_force);

void pilot_status(const struct pilot *pilot, struct pilot_status *status);
