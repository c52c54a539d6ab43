/* Follows one vessel past the boat, between steps too: distances, gaps and contacts. */
#pragma once

#include "evaluator/sim/outcome.h"
#include "evaluator/sim/silhouette.h"

#define PASSING_PARTED_M 5.0 /* a contact is over once the gap has opened this far */

/* Half a knot: the positions that a moored vessel reports wander by less. */
#define PASSING_REST_MPS 0.25

/* The moment at which a vessel had the least share of the room that it is owed. The distance runs
 * from the boat's centre to the centre of a vessel under way, or to the hull of one at rest. */
struct closest_pass {
    double distance_m;
    double required_m;
    double time_s;
    struct vec2 boat;
    struct vec2 vessel; /* its centre */
    bool at_rest;
};

/* The boat during one step. */
struct boat_sweep {
    struct silhouette from;
    struct silhouette to;
    double time_s; /* at its end */
};

struct passing {
    double passing_m;   /* owed while the vessel is under way */
    double clearance_m; /* and while it is at rest */
    struct silhouette hull;
    double heading_rad;
    double radii_m;     /* of both hulls */
    double attention_m; /* farther off than this, nothing about the vessel can change the outcome */
    bool at_rest;
    bool touching;
    uint32_t contacts;
    struct closest_pass closest;
};

static inline bool passing_at_rest(const struct vessel_truth *vessel)
{
    return vessel->kind == TRAFFIC_MARK ||
           vec2_dot(vessel->velocity, vessel->velocity) < square(PASSING_REST_MPS);
}

struct passing passing_start(const struct vessel_truth *vessel, const struct silhouette *boat,
                             const struct params *params);

/* Call it after each step, with `count` of both. */
void passing_watch(struct passing *passings, const struct vessel_truth *vessels, size_t count,
                   const struct boat_sweep *boat, struct outcome *outcome);
