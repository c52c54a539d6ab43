/* Undoes a radar's own smoothing, which makes its tracks lag in a turn.
 *
 * Such a radar moves a track's position and its velocity by fixed shares of the miss between the
 * echo and its prediction (an alpha-beta filter). So each change of velocity shows the miss, and
 * with it where the echo really was. The shares are learned by comparing the two changes. If they
 * do not agree as such a filter's would, nothing is undone. */
#pragma once

#include "common/vec2.h"

/* What is learned of the radar. Zero it to begin. */
struct smoothing {
    double jump_by_kick; /* fading sums of products, in square metres */
    double kick_by_kick;
};

/* The radar's last report under one number. Zero it for a new number. */
struct smoothed_report {
    unsigned count;
    double time_s;
    struct vec2 position;
    struct vec2 velocity;
};

/* Returns where the echo was, and makes `report` the last. `across` is a unit vector across the
 * bearing, the direction that rounded ranges do not blur. */
struct vec2 smoothing_undo(struct smoothing *smoothing, struct smoothed_report *last,
                           struct smoothed_report report, struct vec2 across, double sweep_s);
