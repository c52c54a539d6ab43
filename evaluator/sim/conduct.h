/* Judges the boat's conduct towards one vessel under rules 14, 15 and 17(c), from true motion.
 *
 * An encounter begins when risk of collision has lasted a few seconds, is classified then, and ends
 * when the vessels are opening. In a head-on or crossing encounter, the boat is at fault if:
 *  - the boat turns to port, of both its course when it began and the way to its waypoint, while
 *    there is risk or was a moment ago. Steering for the route again once clear is no fault;
 *  - the boat is to give way, and crosses close ahead of the other. */
#pragma once

#include "evaluator/sim/outcome.h"
#include "evaluator/world/meeting.h"

#define CONDUCT_INTERVAL_S 1.0

/* The boat, with the waves averaged out. */
struct conduct_view {
    struct vessel_truth boat;
    struct vec2 ahead; /* along its heading */
    struct vec2 to_waypoint;
    bool turning;  /* a course that it only swings through opens no encounter */
    bool starting; /* risk that is there from the first moment has lasted long enough */
};

/* It starts zeroed. */
struct conduct_record {
    bool open;
    enum meeting_kind kind;
    struct vec2 first_course;
    struct vec2 first_heading;
    double risk_s;  /* how long risk has lasted */
    double clear_s; /* and how long it has been absent */
    double port_s;  /* how long the boat has been turned to port */
    double abeam_m; /* how far the boat lay to starboard of the other's course line */
    bool turned_to_port;
    bool crossed_ahead;
};

/* Call it every CONDUCT_INTERVAL_S. It counts encounters and faults in the outcome. */
void conduct_watch(struct conduct_record *record, const struct conduct_view *view,
                   const struct vessel_truth *vessel, double passing_m, struct outcome *outcome);
