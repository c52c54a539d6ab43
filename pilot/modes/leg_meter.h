/* Takes the raw measures of the leg being sailed. */
#pragma once

#include "pilot/pilot.h"

struct mean {
    double sum;
    double count;
};

struct meter {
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
void meter_start(struct meter *meter, const struct leg *leg, const struct situation *situation);
void meter_take_route(struct meter *meter, const struct route *route);
void meter_take_report(struct meter *meter, const struct report *report,
                       const struct own_state *own);
void meter_take_step(struct meter *meter, const struct own_state *own, struct drive_command command,
                     double step_s);
void meter_take_decision(struct meter *meter, const struct situation *situation,
                         const struct decision *decision);
struct leg meter_finish(struct meter *meter, bool arrived, double time_s);
