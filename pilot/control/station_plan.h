/* Keeps station with a boat that steers only under way, and with a gearbox cannot push gently
 * either. It looks most of a minute ahead on the vessel model, for a few spells ahead, astern and
 * in neutral, and tries to improve that plan at every step. */
#pragma once

#include "common/random.h"
#include "pilot/estimate/foresight.h"
#include "planner/avoid/situation.h"

#define STATION_SPELLS 4

struct station_plan {
    struct station_spell {
        double for_s; /* the last goes on for ever */
        double throttle;
        double heading_rad;
    } spells[STATION_SPELLS];
};

struct station_planner {
    struct random random;
    struct station_plan plan;
    double recent_shifts; /* of gear, fading */
};

/* `summary` is what the boat is about to do. */
struct drive_command station_plan_step(struct station_planner *planner,
                                       const struct situation *situation,
                                       const struct foresight *boat, struct vec2 point,
                                       double step_s, struct manoeuvre *summary);
