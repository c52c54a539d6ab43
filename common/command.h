/* Orders from the operator to the pilot, and the pilot's command to the drive. */
#pragma once

#include <stdint.h>

#include "common/geodesy.h"

/* Each from -1 to 1. Positive steering turns the bow to starboard when going ahead. A twin's port
 * thruster gets their sum, and its starboard one their difference. With a gearbox, the throttle's
 * sign is the gear. The pilot has already applied the slew limit and the dwell before a reversal.
 */
struct drive_command {
    bool enabled; /* false while disarmed or stopped, and then throttle is 0 */
    double throttle;
    double steering;
};

/* The numbers are stored in trial logs: add at the end. */
enum order_kind {
    ORDER_ARM,        /* starts a mission that has not been started; else keeps station */
    ORDER_ARM_MANUAL, /* arms for the helm alone, without position, heading or radar */
    ORDER_DISARM,
    ORDER_STOP,    /* emergency stop, latched until released */
    ORDER_RELEASE, /* from the emergency stop to disarmed */
    ORDER_MISSION, /* takes the frame's mission, from its first waypoint */
    ORDER_PAUSE,
    ORDER_RESUME,
    ORDER_SKIP,
    ORDER_GOTO,    /* to `position`, then keeps station; a mission waits to be resumed */
    ORDER_STATION, /* keeps station here */
    ORDER_RETURN,  /* home, by a planned route */
    ORDER_HOME,    /* makes `position` home, in place of where the boat was first armed */
    ORDER_MANUAL,  /* `throttle` and `steering`, for one second */
    ORDER_BENCH,   /* the same at low power while disarmed, to check directions ashore */
    /* While disarmed or stopped, and after ORDER_MISSION if there was a mission: takes up
     * `progress`, and makes `position` home if it is valid. */
    ORDER_RESTORE,
    /* Control has stalled or crashed: keeps station, with an alarm. From manual or disarmed it is
     * refused until the checks to shelter pass. It never ends the emergency stop or a halt. */
    ORDER_RECOVER,
    ORDER_ACTIVATE, /* the staged parameters take effect now, even on a leg or in an encounter */
    ORDER_KIND_COUNT,
};

/* By kind, and each ends with NULL. A client may send only the orders in the second: the rest are
 * the host's own. */
extern const char *const order_names[];
extern const char *const order_client_names[];

static inline bool order_is_for_host(enum order_kind kind)
{
    return kind == ORDER_RESTORE || kind == ORDER_RECOVER || kind == ORDER_ACTIVATE;
}

/* How far a mission has got. */
struct mission_progress {
    uint32_t reached; /* waypoints, with those that were skipped */
    bool begun;       /* so that ORDER_ARM keeps station, and it waits for ORDER_RESUME */
    bool complete;
};

struct order {
    enum order_kind kind;
    struct geo_point position;
    double throttle;
    double steering;
    struct mission_progress progress;
};
