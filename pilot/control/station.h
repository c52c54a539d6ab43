/* Keeps the boat near a point, head to wind and stream as far as its propulsion allows. A boat that
 * turns on the spot simply points where it needs to push; any other needs a plan. */
#pragma once

#include "pilot/control/follower.h"
#include "pilot/control/station_plan.h"

struct station {
    struct station_planner planner;
    bool stems;               /* there is enough drift to head into */
    struct manoeuvre summary; /* what the boat is about to do, for the guard to check */
};

/* Forgets the plan, for when something else has been steering. */
void station_restart(struct station *station);

/* The command has yet to pass the drive's limits. It sets the summary. */
struct drive_command station_step(struct station *station, struct follower_state *follower,
                                  const struct situation *situation, const struct foresight *boat,
                                  struct vec2 point, double step_s);
