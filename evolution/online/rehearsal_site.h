/* What the online unit rehearses with: the chart and the policies that coxd is sailing, and a lap
 * of the standard course if the mission is one. */
#pragma once

#include "evolution/simulated/simulator.h"
#include "log/replay/replay.h"

#define VENUE_MAX_LEGS 8

struct venue {
    struct replay_outfit outfit;
    struct scenario course; /* with no waypoint if there is none to rehearse */
    struct scenario_waypoint waypoints[VENUE_MAX_LEGS];
};

/* Lays out the first legs of a mission that goes round a course, or with NULL nothing, and points
 * the simulator at them. Returns whether they differ from what was there. */
bool venue_lay_out(struct venue *venue, const struct mission *mission, struct simulator *simulator);
