/* Turns a heading into the push that the helm must give. The gains are designed from the vessel
 * model. To add a controller, add a row in steering.c and its name in params.def. */
#pragma once

#include "pilot/estimate/foresight.h"

/* A heading, and how it is to change. */
struct heading_demand {
    double heading_rad;
    double rate_radps;
    double acceleration_radps2;
};

struct steering {
    double trim_radps2;         /* PID's integral */
    double observed_rate_radps; /* ADRC's extended state */
    double observed_disturbance_radps2;
    double last_steering;
    double last_firm;
    /* Each is the logarithm of how much the bandwidth is lowered, to calm the helm. */
    double hunting;
    double swinging;
};

/* The gains for holding a course that another vessel is judging us by. A quartering sea yaws a
 * small boat enough to look like a turn, so this works the helm harder than is otherwise worth
 * while. */
struct params steering_stiffened(struct params params);

/* How fast the heading loop answers. */
double steering_bandwidth_radps(const struct vessel *vessel, double speed_mps);

/* Returns an angular acceleration to starboard. */
double steering_step(struct steering *steering, const struct params *params,
                     const struct foresight *boat, struct heading_demand demand, double step_s);
