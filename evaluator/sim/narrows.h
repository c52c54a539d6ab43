/* Finds channels from a chart's bare shapes. It uses none of the planner's lanes, so that a fault
 * there cannot hide itself. */
#pragma once

#include "planner/chart/grid.h"

/* What may be the sides of a channel, from the most telling to the least. */
enum narrows_source {
    NARROWS_FAIRWAY,
    NARROWS_MARKS, /* lines that join lateral marks of one hand */
    NARROWS_BANKS, /* whatever bars the hull's way, but for a rock or a buoy */
    NARROWS_SOURCE_COUNT,
};

struct narrows_finder {
    const struct chart *chart;
    bool has[NARROWS_SOURCE_COUNT];
    struct grid sides[NARROWS_SOURCE_COUNT]; /* that of the banks is the chart's own */
    struct chart_shape *fairways;
    size_t fairway_count;
};

/* A cut across a channel, through a point in it. */
struct narrows {
    bool found;
    struct vec2 along;  /* the channel's direction, whichever way is nearer to the one asked for */
    double starboard_m; /* from the point to each side, looking that way */
    double port_m;
};

/* The chart is borrowed, and NULL is open water. The caller releases the finder. */
struct narrows_finder narrows_prepare(const struct chart *chart);
void narrows_release(struct narrows_finder *finder);

/* There is a channel where two sides face each other, not too far apart, and go on for some way. */
struct narrows narrows_between(const struct narrows_finder *finder, enum narrows_source source,
                               struct vec2 point, struct vec2 direction);

/* The same, from the first source that gives one. */
struct narrows narrows_at(const struct narrows_finder *finder, struct vec2 point,
                          struct vec2 direction);

/* Whether a unit direction is along the channel, either way, rather than across it. */
static inline bool narrows_followed(const struct narrows *narrows, struct vec2 direction)
{
    return narrows->found && fabs(vec2_dot(narrows->along, direction)) > M_SQRT1_2;
}
