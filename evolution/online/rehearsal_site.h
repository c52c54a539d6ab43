/* What the online unit rehearses with: the chart and the policies that coxd is sailing, and a lap
 * of the standard course if the mission is one. */
#pragma once

#include "evolution/simulated/simulator.h"
#include "log/replay/replay.h"

#define REHEARSAL_SITE_MAX_LEGS 8

struct rehearsal_site {
    struct replay_setup logged;
    struct scenario course; /* with no waypoint if there is none to rehearse */
    struct scenario_waypoint waypoints[REHEARSAL_SITE_MAX_LEGS];
};

/* Lays out the first legs of a mission that goes round a course, or with NULL nothing, and points
 * the simulator at them. Returns whether they differ from what was there. */
bool rehearsal_site_lay_out(struct rehearsal_site *site, const struct mission *mission,
                            struct simulator *simulator);
