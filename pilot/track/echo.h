/* One target of a radar, followed from sweep to sweep, and what is known of the radar's errors. */
#pragma once

#include "pilot/track/smoothing.h"
#include "pilot/track/track.h"

/* Radars number their targets independently, so a key is the radar's rank and its number. */
#define ECHO_NO_KEY UINT64_MAX

/* From where, and in what plane, the reports are read. */
struct viewpoint {
    const struct params *params;
    const struct geo_plane *plane;
    double north_rad;
    const struct own_state *own;
};

/* What the reports have shown of the radar. Zero it to begin. */
struct echo_quality {
    double reports;
    double coarse_share;  /* of them, that were in hundredths of a mile */
    double extra_scatter; /* variance, as a multiple of what such a radar should have */
    struct smoothing smoothing;
};

/* One report, in the plane. */
struct echo_plot {
    double time_s;
    uint64_t key;
    struct vec2 position;
    struct vec2 velocity; /* NaN if not given */
    struct plane_covariance scatter;
    struct vec2 sight; /* from the boat */
    double twist_rad;  /* one deviation of the error that all bearings share */
    bool smoothed;     /* by the radar, probably */
};

/* Zeroed, it has never been seen. */
struct echo_track {
    unsigned count; /* of sweeps that have shown it */
    uint64_t key;
    double heading_rad; /* the boat's, as far as the radar's own smoothing has caught up with it */
    /* One deviation of the errors that no averaging removes. */
    struct vec2 twist_m;
    struct vec2 twist_mps;
    struct smoothed_report last;
    struct track track;
};

static inline uint64_t echo_key(const struct report *report)
{
    return (uint64_t)report->source << 32 | report->radar.id;
}

/* Places a report that is not of a lost target, and learns from it. */
struct echo_plot echo_read(struct echo_quality *quality, const struct viewpoint *viewpoint,
                           const struct report *report);

/* How many deviations a plot lies from the echo. It may come from any part of so long a hull. */
double echo_surprise(const struct echo_track *echo, const struct echo_plot *plot, double length_m);

/* Moves a plot that the echo is about to take to where it was before the radar smoothed it. */
void echo_sharpen(struct echo_quality *quality, struct echo_track *echo, struct echo_plot *plot,
                  double sweep_s);

/* Learns how much the plots scatter, from one that a small vessel's echo is about to take. */
void echo_learn_scatter(struct echo_quality *quality, const struct echo_track *echo,
                        const struct echo_plot *plot);

/* Starts the echo, or follows it to a new plot. */
void echo_take(struct echo_track *echo, const struct viewpoint *viewpoint,
               const struct echo_plot *plot);

/* With all of its errors. */
struct track_estimate echo_at(const struct echo_track *echo, double time_s);

/* INFINITY if it has never been seen. */
static inline double echo_unseen_s(const struct echo_track *echo, double time_s)
{
    return echo->count ? time_s - echo->track.time_s : INFINITY;
}
