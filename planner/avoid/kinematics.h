/* A quick sketch of how the boat, with the controller at the helm, answers a course and a speed. It
 * keeps within the limits of the vessel model, and takes steps of any length. */
#pragma once

#include "planner/avoid/situation.h"

struct kinematics {
    double time_s; /* from now */
    struct vec2 position;
    struct vec2 ahead;
    double rate_radps;
    double speed_mps; /* through the water */
};

/* Over the ground. A speed of 0 is a stop, and less is backing, as in a trajectory. */
struct kinematics_order {
    struct vec2 direction; /* a unit vector */
    double speed_mps;
    bool holds_position; /* the station keeper does whatever that takes */
};

struct kinematics kinematics_start(const struct situation *situation);

/* `bend_rad` is a turn that the controller has seen coming, and makes without lag. Returns how far
 * the boat has turned besides. */
double kinematics_step(struct kinematics *boat, const struct situation *situation,
                       struct kinematics_order order, double bend_rad, double step_s);
