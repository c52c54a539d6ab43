/* What the pilot knows when it chooses course and speed. Avoiders and the guard see only this. */
#pragma once

#include "common/params.h"
#include "common/report.h"

#include "planner/chart/waters.h"
#include "planner/route/route_line.h"
#include "planner/vessel/vessel.h"

/* A course over the ground and a speed to hold. Speed 0 means stop. A negative speed means backing
 * while the bow swings towards the course, which is how a boat leaves a corner too tight to turn
 * in. */
struct manoeuvre {
    double course_rad;
    double speed_mps;
};

struct own_state {
    struct vec2 position;
    struct vec2 velocity; /* over the ground */
    struct vec2 current;  /* the drift that the hull's own motion does not explain */
    double heading_rad;   /* with the waves filtered out */
    double turn_rate_radps;
    double helm;             /* where the steering has got to; 1 is hard to starboard */
    double speed_mps;        /* ahead, through the water */
    double position_error_m; /* one standard deviation */
};

/* The meeting with one vessel under the rules of the road, held until it is past and clear. */
enum encounter {
    ENCOUNTER_NONE,
    ENCOUNTER_HEAD_ON,    /* rule 14 */
    ENCOUNTER_GIVE_WAY,   /* rule 15: it crosses from starboard */
    ENCOUNTER_STAND_ON,   /* rule 17: it crosses from port */
    ENCOUNTER_OVERTAKING, /* rule 13: we come up on it */
    ENCOUNTER_OVERTAKEN,  /* rules 13 and 17: it comes up on us */
    ENCOUNTER_STATIONARY, /* it is not making way: no rule applies, pass on either side */
    /* Rule 18, or it has crossed our bow already: we keep out of its way, on either side. */
    ENCOUNTER_KEEP_CLEAR,
};

/* Who must keep out of whose way (rule 18), as far as AIS tells. */
enum target_kind {
    TARGET_UNKNOWN,
    TARGET_POWER,
    TARGET_SAILING,
    TARGET_FISHING,
    TARGET_HAMPERED, /* not under command, restricted in manoeuvring, or constrained by draught */
    TARGET_MARK,     /* a buoy or other aid to navigation */
};

struct plane_covariance {
    double east;
    double north;
    double cross;
};

/* One tracked vessel, brought to the situation's time. */
struct target {
    uint32_t id;   /* ours, never reused in a run */
    uint32_t mmsi; /* 0 without AIS */
    char name[VESSEL_NAME_SIZE];
    bool established; /* it has AIS, or has lasted longer than clutter does */
    bool fixed; /* it is known to be at rest: moored, anchored or a mark. Its velocity is then 0 */
    enum target_kind kind;
    enum encounter encounter;

    struct vec2 position; /* of the outline's centre */
    struct vec2 velocity;
    double turn_rate_radps; /* of its course; 0 unless a turn is evident */
    struct plane_covariance position_covariance;
    struct plane_covariance velocity_covariance;
    double position_error_m; /* one standard deviation each, in the worst direction */
    double velocity_error_mps;

    /* The outline is a rectangle along `ahead`, a unit vector. If that is zero the heading is not
     * known, and the outline is a circle whose diameter is the length. */
    struct vec2 ahead;
    double length_m;
    double beam_m;
    bool size_known;  /* otherwise the size is a guess, and it may be a large ship */
    double passing_m; /* the distance to keep from it, centre to centre, while it is under way */
};

/* How the boat is to come to its goal. */
struct arrival {
    double speed_mps; /* at most, */
    double short_m;   /* this far short of it */
};

/* Where the route leads from here. */
struct guidance {
    const struct route_line
        *line; /* NULL while there is none to follow: the boat stays at `goal` */
    struct route_line_place place;
    struct arrival arrival;
    double
        closing_m; /* in which the controller closes a small offset from a line by a factor of e */

    struct manoeuvre wanted; /* line of sight along the route, at the speed that it asks for */

    struct vec2 goal;
    double top_speed_mps; /* the ordered speed, or a safe one if that is less */
    double fastest_mps;   /* at which the boat may go to get clear */
    double clear_m;       /* how far the wanted course can be held before the route bends away */
    double remaining_m;   /* to the goal */
    bool stops_at_goal;
};

struct situation {
    double time_s;
    const struct params *params;
    const struct vessel *vessel; /* as those describe it: nothing that is learned under way */
    struct waters waters;
    struct own_state own;
    struct guidance guidance;
    struct manoeuvre previous; /* what the boat has been steering since the last decision */
    const struct target *targets;
    size_t target_count;
    bool crowded;  /* among many vessels or charted hazards */
    bool confined; /* land or a fence is within a few passing distances */
};
