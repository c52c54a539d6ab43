/* Where the boat would go on an escape: the vessel model, under a sketch of the controller. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/vessel/trajectory.h"

#define SWEEP_MAX_POINTS 200
#define SWEEP_HORIZON_S 60.0

/* The courses and speeds of a plan, then a leg, then an ending that is kept up. */
struct escape {
    const struct trajectory *plan;
    double leg_from_s;
    double ending_from_s;
    struct manoeuvre leg;
    struct manoeuvre ending;
};

/* No instrument shows the state of the drive, so the guard carries this from review to review. */
struct sweep_boat {
    double heading_rad;
    struct vessel_motion motion;
    struct drive_command command;
    double rested_s; /* with no throttle */
    bool astern;
    bool braking;
    bool unsure; /* which way it will turn */
};

struct sweep_point {
    double after_s;
    struct vec2 position;
    struct vec2 ahead;
    double error_m; /* by which the real boat may be somewhere else */
};

struct sweep {
    const struct sweep_point *points;
    size_t count;
    double fastest_mps; /* over the ground */
};

struct manoeuvre sweep_order(const struct situation *situation, const struct escape *escape,
                             double time_s);

void sweep_obey(struct sweep_boat *boat, const struct situation *situation, struct manoeuvre order,
                double step_s);

/* Fills up to SWEEP_MAX_POINTS points, from the present to the horizon or a little beyond. */
struct sweep sweep_predict(struct sweep_point *points, const struct situation *situation,
                           struct sweep_boat boat, const struct escape *escape);
