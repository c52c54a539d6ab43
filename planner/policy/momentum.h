/* The way that the boat has on: where a turn or a change of speed takes her before it is done, and
 * how near to land that is. Positions are from her present one. */
#pragma once

#include "planner/avoid/situation.h"

/* Half a turning circle is sounded at this many points on each side. */
#define MOMENTUM_SOUNDINGS 6

struct momentum {
    const struct situation *situation;
    double course_rad;
    struct vec2 direction;
    double speed_mps;
    double radius_m;
    struct vec2 reacted; /* where a turn begins */
    double clearance_m;
    double stopping_risk;
    double turning_risks[2]
                        [MOMENTUM_SOUNDINGS + 1]; /* to port and to starboard, up to each point */
};

/* The change from the present course and speed to a manoeuvre's. */
struct transition {
    struct vec2 direction;
    struct vec2 turned; /* where and when she is on the new course */
    double turned_s;
    struct vec2 settled; /* where and when an abrupt change of speed would match the real one */
    double settled_s;
    double land_risk;
    bool doubtful; /* so near to a reversal that the helm might go either way round */
};

/* Land is looked for as far as reach_m. */
void momentum_open(struct momentum *momentum, const struct situation *situation, double reach_m);

struct transition momentum_swing(const struct momentum *momentum, struct manoeuvre manoeuvre);

/* How far she can go on after the turn and keep that share of the clearance; INFINITY if length_m.
 */
double momentum_run_m(const struct momentum *momentum, const struct transition *swing, double share,
                      double length_m);
