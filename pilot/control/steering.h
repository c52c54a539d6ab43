/* Turns a course and speed into helm and throttle. The gains are designed from the vessel model and
 * scheduled by thrust, since an outboard steers only by pushing. */
#pragma once

#include "common/command.h"
#include "planner/avoid/situation.h"

struct steering {
    double helm;
    double trim;                /* PID's integral, as a helm */
    double observed_rate_radps; /* ADRC's extended state */
    double observed_disturbance_radps2;
    double throttle_trim;
};

/* The gains for holding a course that another vessel is judging us by. A quartering sea yaws a
 * small boat enough to look like a turn, so this works the helm harder than is otherwise worth
 * while. */
struct params steering_stiffened(struct params params);

/* `throttle` is what the drive is giving now. The result has yet to pass the throttle's limits. */
struct drive_command steering_step(struct steering *steering, const struct params *params,
                                   const struct own_state *own, struct manoeuvre manoeuvre,
                                   double throttle, double step_s);
