/* Follows a trajectory over the ground, with its turns and changes of speed fed forward. */
#pragma once

#include "pilot/control/speed.h"
#include "pilot/control/steering.h"
#include "planner/vessel/trajectory.h"

struct follower_state {
    struct steering steering;
    struct speed_control speed;
};

/* The distance in which the boat closes a small offset from a line by a factor of e. */
double follower_closing_m(const struct vessel *vessel, const struct params *params,
                          double speed_mps);

/* A trajectory whose first speed is 0 is a stop. With a negative one, the boat backs while its bow
 * swings towards the course. The result has yet to pass the drive's limits. */
struct drive_command follower_step(struct follower_state *follower, const struct params *params,
                                   const struct foresight *boat,
                                   const struct trajectory *trajectory, double time_s,
                                   double step_s);

/* The command that holds a heading and gives a thrust. */
struct drive_command follower_hold(struct follower_state *follower, const struct params *params,
                                   const struct foresight *boat, struct heading_demand demand,
                                   double thrust, double step_s);
