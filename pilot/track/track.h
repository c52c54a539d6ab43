/* One vessel's motion, from one sensor. Three Kalman filters run side by side: for a vessel that
 * holds its course, one that alters gently, and one that alters hard. Each is believed as far as it
 * has predicted the reports, and they are mixed at every step (interacting multiple models, Blom
 * and Bar-Shalom 1988). So a steady vessel's velocity is quiet, and a turn is followed soon. */
#pragma once

#include "pilot/track/covariance.h"

#define TRACK_FASTEST_MPS 52.0 /* a greater speed in a report is an error */

enum track_state {
    TRACK_POSITION = 0, /* east, then north */
    TRACK_VELOCITY = 2,
    TRACK_TURN_RATE = 4,
    TRACK_STATES,
};

enum {
    TRACK_STEADY,
    TRACK_GENTLE,
    TRACK_HARD,
    TRACK_MODELS
};

struct track_model {
    double state[TRACK_STATES];
    double covariance[TRACK_STATES][TRACK_STATES];
};

struct track_estimate {
    struct vec2 position;
    struct vec2 velocity;
    double turn_rate_radps; /* 0 unless a turn is evident */
    struct plane_covariance position_covariance;
    struct plane_covariance velocity_covariance;
};

struct track {
    double time_s;
    double steady_mps2;
    /* What the models say together. */
    struct track_estimate estimate;
    struct plane_covariance spreading; /* the position's, in each second */
    double wander_m2ps3;               /* how fast the velocity's variance grows */

    double chances[TRACK_MODELS];
    struct track_model models[TRACK_MODELS];
};

/* A vessel seen once, whose velocity is not known. `steady_mps2` is the acceleration expected of a
 * vessel that holds its course. */
void track_start(struct track *track, double time_s, struct vec2 position,
                 struct plane_covariance error, double steady_mps2);

/* Moves on to the time of a report, before it is measured. */
void track_advance(struct track *track, double time_s, double steady_mps2);

/* The sensor's picture may have shifted by so much, which is no motion of the vessel. */
void track_doubt_position(struct track *track, struct plane_covariance shift);

/* Takes a measurement of TRACK_POSITION or TRACK_VELOCITY at the track's time. */
void track_measure(struct track *track, enum track_state what, struct vec2 value,
                   struct plane_covariance error);

/* Cheap, and changes nothing. */
struct track_estimate track_at(const struct track *track, double time_s);

/* Cheaper still, for ruling tracks out. */
static inline struct vec2 track_reckon(const struct track *track, double time_s)
{
    return vec2_along(track->estimate.position, track->estimate.velocity, time_s - track->time_s);
}
