/* The boat as it will be at a later time, by the learned model. A command takes vessel.delay_s to
 * show, so the controller steers the boat as it will be when the next one takes hold. */
#pragma once

#include "planner/vessel/vessel.h"

#define PENDING_MAX_COMMANDS 32 /* twice what the longest delay holds */

/* Commands that have been sent and do not show yet, the oldest first. */
struct pending_commands {
    size_t count;
    struct pending_command {
        struct drive_command command;
        double for_s;
    } items[PENDING_MAX_COMMANDS];
};

/* Adds the command that has been in force for the last step, and returns the mean of those that
 * have shown during it. */
struct drive_command pending_commands_pass(struct pending_commands *pending,
                                           struct drive_command command, double delay_s,
                                           double step_s);

struct foresight {
    const struct vessel *vessel;
    double ahead_s; /* of the present */
    struct vessel_motion motion;
    struct vessel_push push; /* of the last step */
    struct vec2 position;
    double heading_rad;

    /* What acts on the boat besides its drive, which is taken to last. */
    struct vec2 drift;
    double slide_mps;        /* to starboard */
    double shove;            /* ahead, in the model's unit of force */
    struct vec2 wind_radps2; /* it turns the bow by as much as points to starboard */
    double gust_radps2;
};

struct vessel_disturbance foresight_disturbance(const struct foresight *foresight);
struct vec2 foresight_velocity(const struct foresight *foresight);

void foresight_advance(struct foresight *foresight, struct drive_command command, double step_s);
void foresight_catch_up(struct foresight *foresight, const struct pending_commands *pending);
