/* Whether a vessel is at rest, and where it then lies. It takes more to end a rest than to begin
 * one, so that noise and swinging at anchor do not make it come and go. */
#pragma once

#include "pilot/track/track.h"
#include "pilot/track/transmission.h"

/* Zeroed, the vessel is not known to be at rest. */
struct rest {
    bool fixed;
    double time_s;    /* of the last report */
    double doubted_s; /* for how long the motion has spoken against `fixed` as it stands */

    /* While it is fixed. */
    struct vec2 origin;   /* where it came to rest */
    struct vec2 position; /* an average */
    double averaged;      /* of how many reports */
    struct plane_covariance error;
    double creep_mps; /* how fast it may be swinging */
};

/* By the speed and status that the vessel gives. The velocity is known. */
void rest_take_transmission(struct rest *rest, const struct transmission *ais);

/* By a track's estimate, just after a report. */
void rest_take_estimate(struct rest *rest, const struct track_estimate *estimate, double time_s);

/* Of a vessel that is fixed. */
struct track_estimate rest_at(const struct rest *rest, double time_s);
