/* Finds narrow water from a chart's bare shapes. It uses none of the planner's lanes, so that a
 * fault there cannot hide itself. */
#pragma once

#include "planner/chart/chart.h"

#define NARROWS_WIDEST_M 400.0

/* A cut across a channel, through a point in it. */
struct narrows {
    bool found;
    struct vec2 along;  /* the channel's direction, whichever way is nearer to the one asked for */
    double starboard_m; /* from the point to each side, looking that way */
    double port_m;
};

/* Whether any of its shapes could be a bank. NULL is open water. */
bool narrows_possible(const struct chart *chart);

/* Water is narrow where two banks face each other within NARROWS_WIDEST_M, and go on for some way.
 * A rock or a buoy is no bank. */
struct narrows narrows_at(const struct chart *chart, struct vec2 point, struct vec2 direction);

/* Whether a unit direction is along the channel, either way, rather than across it. */
static inline bool narrows_followed(const struct narrows *narrows, struct vec2 direction)
{
    return narrows->found && fabs(vec2_dot(narrows->along, direction)) > M_SQRT1_2;
}
