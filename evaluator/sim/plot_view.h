/* What each map in the picture of a voyage draws. */
#pragma once

#include "evaluator/picture/map.h"
#include "evaluator/sim/plot.h"

struct plot_view {
    const struct simulation_plot *plot;
    struct map *map;
    struct vec2 *points; /* room for one of each sample */
};

/* The first sample at or after the time, or the last. */
size_t plot_sample_at(const struct trace *trace, double time_s);

/* A vessel's least distance over the one required. */
double plot_pass_ratio(const struct simulation_plot *plot, size_t vessel);

/* The chart, the legs and the routes. */
void plot_plan(const struct plot_view *view);

/* The boat's track up to a sample, and a vessel's between two. */
void plot_track(const struct plot_view *view, size_t last);
void plot_wake(const struct plot_view *view, size_t vessel, size_t first, size_t last);

/* Hulls at a sample. A ghost is not filled. The label may be NULL. */
void plot_boat(const struct plot_view *view, size_t sample, bool ghost, const char *label);
void plot_vessel(const struct plot_view *view, size_t vessel, size_t sample, bool ghost,
                 const char *label);

/* The line of a vessel's closest pass, with its name and the distance. */
void plot_pass(const struct plot_view *view, size_t vessel);
