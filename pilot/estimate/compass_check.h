/* Checks the compass against the course over the ground. A stream also sets the boat off its
 * heading, so the compass is blamed only for what no likely stream explains. */
#pragma once

#include "planner/vessel/vessel.h"

struct compass_check {
    double driven_mps; /* through the water, by the throttle alone */
    double stream_mps; /* the stream has lately been at least this strong, whatever the heading */
    double belied_s;   /* how long the course has belied the compass */
};

/* `ahead` is the unit heading by the compass, and `velocity` is over the ground. */
void compass_check_step(struct compass_check *check, const struct vessel *vessel, struct vec2 ahead,
                        struct vec2 velocity, double throttle, double step_s);

bool compass_check_fails(const struct compass_check *check);
