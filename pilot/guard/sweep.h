/* Where the boat would go on an escape: the guard's own model of the hull and its controller. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/vessel/trajectory.h"

#define SWEEP_MAX_POINTS 200
#define SWEEP_HORIZON_S 60.0

/* The courses and speeds of a plan, then a leg, then an ending that is kept up. */
struct escape {
    double leg_from_s;
    double ending_from_s;
    struct manoeuvre leg;
    struct manoeuvre ending;
};

/* What the orders so far have done to the drive. No instrument shows it. */
struct sweep_drive {
    double thrust;
    double reversing_s; /* how long it has waited to push the other way */
    bool astern;
    bool braking;
};

struct sweep_point {
    double after_s;
    struct vec2 position;
    struct vec2 ahead;
    double error_m; /* by which the real boat may be somewhere else */
};

/* At least two points, from the present to the horizon. */
struct sweep {
    size_t count;
    double fastest_mps; /* over the ground */
    struct sweep_point points[SWEEP_MAX_POINTS];
};

struct manoeuvre sweep_order(const struct situation *situation, const struct trajectory *plan,
                             const struct escape *escape, double time_s);

void sweep_drive_step(struct sweep_drive *drive, const struct situation *situation,
                      struct manoeuvre order, double step_s);

void sweep_predict(struct sweep *sweep, const struct situation *situation, struct sweep_drive drive,
                   const struct trajectory *plan, const struct escape *escape);
