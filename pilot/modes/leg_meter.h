/* Takes the raw measures of the leg being sailed. */
#pragma once

#include "pilot/pilot.h"

struct mean {
    double sum;
    double count;
};

struct leg_meter {
    bool running;
    struct leg leg;
    struct vec2 position; /* these three are as of the last step */
    double heading_rad;
    double helm;
    bool diverted; /* by traffic, and not yet back on the route */
    double diverted_s;
    double helm_side; /* the sign of the last firm helm */
    struct mean cross_track_squared, throttle, overridden, avoiding, traffic, current, wind;
    struct mean roll, roll_squared, pitch, pitch_squared;
};

/* `leg` has its identity, ends and ordered speed filled in. */
void leg_meter_start(struct leg_meter *leg_meter, const struct leg *leg,
                     const struct situation *situation);
void leg_meter_take_route(struct leg_meter *leg_meter, const struct route *route);
void leg_meter_take_report(struct leg_meter *leg_meter, const struct report *report,
                           const struct own_state *own);
void leg_meter_take_step(struct leg_meter *leg_meter, const struct own_state *own,
                         struct drive_command command, double step_s);
void leg_meter_take_decision(struct leg_meter *leg_meter, const struct situation *situation,
                             const struct decision *decision);
struct leg leg_meter_finish(struct leg_meter *leg_meter, bool arrived, double time_s);
