/* How the boat comes to the end of a leg: to stop there, or to turn onto the next. */
#pragma once

#include "pilot/control/navigator.h"

struct leg_end {
    struct arrival arrival;
    double radius_m;     /* of the turn */
    double wheel_over_m; /* how far short of the waypoint the next leg takes over */
};

/* The boat can stop within the arrival radius. */
struct leg_end leg_end_to_stop(const struct situation *situation);

/* The courses and speeds are those of the two legs. */
struct leg_end leg_end_to_turn(const struct situation *situation, struct manoeuvre inward,
                               struct manoeuvre onward);
