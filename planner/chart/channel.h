/* Where a chart's water is a channel: in a fairway, between lateral marks, or between two banks
 * that face each other. Queries are pure and allocate nothing. */
#pragma once

#include "planner/chart/boundary.h"

#define CHANNEL_WIDEST_M 450.0 /* between banks or marks */

/* A cut across a channel, through a point in it. */
struct channel_cut {
    struct vec2 starboard; /* unit, straight across */
    double port_m;         /* from the point to each side */
    double starboard_m;
};

static inline double channel_width_m(const struct channel_cut *cut)
{
    return cut->port_m + cut->starboard_m;
}

/* The sides are named for one who goes in the unit direction. False if there is no channel at the
 * point, or the direction is more across it than along it. One cut does not say that the channel
 * goes on: the gap between two islets has one too. A rock or a buoy is no bank. */
bool channel_cut_at(const struct chart *chart, struct vec2 point, struct vec2 direction,
                    struct channel_cut *cut);

/* There is no cut within this distance of the point, which is at most limit_m. */
double channel_none_within_m(const struct chart *chart, struct vec2 point, double limit_m);

/* The chart's index for these queries. */
struct channels {
    bool has_banks;
    struct boundary fairways; /* as its coverage, so that the seams between them are no sides */
    struct grid port_marks;   /* the lines from each mark to its neighbours of the same hand */
    struct grid starboard_marks;
};

struct channels channels_build(const struct chart *chart);
void channels_free(struct channels *channels);
