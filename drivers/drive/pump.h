/* The steering loop of a rudder whose actuator is only a pump. It has no clock or I/O: each call is
 * one command. Private to this folder. */
#pragma once

#include "drivers/drive/config.h"

/* Zero it to begin. Angles are positive for a turn to starboard. */
struct pump {
    bool running;
    int direction;      /* of the present move until the rudder has come to rest; else 0 */
    double coasting_s;  /* since the pump was switched off */
    double angle_deg;   /* at the last command */
    double off_deg;     /* where the pump was switched off */
    double step_deg;    /* learned: how far the rudder moves in one command */
    double overrun_deg; /* learned: how far it goes on after the pump is switched off */
    double pushed_s;    /* these two since the rudder last made clear progress */
    double moved_deg;
    double senseless_s;  /* for which the feedback has been out of range */
    const char *failure; /* it keeps the pump off until pump_forgive */
};

/* The pump's speed, from -1 to 1, for a `steering` from -1 to 1. It is off for a command at least
 * before it reverses, and whenever `steering` or `angle_deg` is NaN. */
double pump_steer(struct pump *pump, const struct rudder_config *config, double steering,
                  double angle_deg);

/* What has gone wrong, or NULL. */
const char *pump_fault(const struct pump *pump);

/* Lets a pump that has failed to move the rudder try again. */
void pump_forgive(struct pump *pump);
