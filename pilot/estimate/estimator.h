/* The boat's own state, from whichever instruments are alive, in the pilot's plane. */
#pragma once

#include "pilot/estimate/compass_check.h"
#include "pilot/estimate/foresight.h"
#include "pilot/estimate/heading.h"
#include "pilot/estimate/position.h"
#include "planner/avoid/situation.h"

struct estimator {
    bool has_plane;
    struct geo_plane plane;
    double north_rad; /* the bearing of true north in the plane, here */
    struct source_selector receiver;
    struct heading_filter heading;
    struct position_filter position;
    struct compass_check check;

    struct vessel learned; /* the model, as the filters have corrected it */
    struct vessel_motion motion;
    struct vessel_push push;
    struct pending_commands pending;
    struct vec2 wind; /* the way that the air goes, by the anemometer */
    double wind_s;
};

/* Without a plane, it lays one at the first fix. */
void estimator_init(struct estimator *estimator, const struct geo_plane *plane);

/* If the boat is far from where the plane was laid, forgets both, so that the next fix lays
 * another. Returns whether it did. */
bool estimator_leave_distant_plane(struct estimator *estimator);

/* Moves on to the frame's time under the last command, and takes the frame's reports. */
void estimator_step(struct estimator *estimator, const struct params *params,
                    const struct vessel *vessel, struct drive_command command, double step_s,
                    const struct report *reports, size_t report_count, struct events *events);

struct own_state estimator_state(const struct estimator *estimator);

/* It borrows the estimator's model until the next step. */
struct foresight estimator_foresee(const struct estimator *estimator);
