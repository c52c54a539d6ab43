/* The pilot's whole state. Only pilot.c, orders.c, modes.c and response.c see it; every other
 * part of the core is handed just what it needs. */
#pragma once

#include "pilot/control/avoidance.h"
#include "pilot/control/drive_limits.h"
#include "pilot/control/leg_end.h"
#include "pilot/control/navigator.h"
#include "pilot/control/station.h"
#include "pilot/modes/failsafe.h"
#include "pilot/modes/leg_meter.h"
#include "pilot/track/tracker.h"

/* What the boat has been told to do, and how far it has got. */
struct modes {
    enum mode mode;

    double armed_s;
    bool may_set_out; /* those checks have passed since the boat was last disarmed or in manual */

    bool has_mission;
    bool paused; /* the mission has been interrupted, and waits for ORDER_RESUME */
    bool complete;
    size_t reached;
    uint32_t leg_count;
    struct mission mission;
    struct fences fences;

    struct leg_end leg_end; /* at the end of the route being followed */
    struct geo_point home;
    bool on_station;
    bool held;           /* it was told to keep this station, so a new mission does not end it */
    bool station_floats; /* the station will be wherever it comes to rest */
    bool awaits_way;     /* obstacles have closed the way */
    struct vec2 station;
    double hold_until_s;
    /* While `awaits_way`, the boat keeps station and tries this again whenever the hold ends. */
    struct vec2 awaited_goal;
    double awaited_speed_mps;

    struct drive_command by_hand; /* a manual or bench order */
    double by_hand_until_s;
    bool person_steers;  /* the mode is manual, or a halt that began there */
    double helm_heard_s; /* when that person last gave an order */
    bool said_adrift;    /* since then */
    bool bench_cut;      /* by ORDER_DISARM, until a bench order has both levers at rest */
};

struct pilot {
    struct params params;
    struct vessel vessel;
    uint32_t params_version;
    struct params helm_params; /* the same, or as steering_stiffened makes them */
    double yawing_until_s;
    struct params staged;
    uint32_t staged_version;
    bool has_staged;
    bool staged_is_urgent; /* by ORDER_ACTIVATE */

    bool started;
    unsigned steps_to_decision;
    struct situation situation;
    struct target targets[PILOT_MAX_TARGETS];
    struct fences uncrossed; /* what the situation has, while the boat is beyond a fence */
    struct drive_command command;
    struct leg finished_leg;

    struct estimator estimator;
    struct tracker tracker;
    struct health health;
    struct failsafes failsafes;
    struct modes modes;
    struct navigator navigator;
    struct avoidance avoidance;
    struct follower_state follower;
    struct station station;
    struct drive_limits drive_limits;
    struct leg_meter leg_meter;
};

static inline bool mode_is_armed(enum mode mode)
{
    return mode != MODE_DISARMED && mode != MODE_STOPPED;
}

static inline struct evidence pilot_evidence(const struct pilot *pilot)
{
    return (struct evidence){&pilot->situation, &pilot->estimator, &pilot->health,
                             pilot->modes.armed_s};
}
