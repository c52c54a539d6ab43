/* A hull as the judge sees it from above: a rectangle of its length and beam. */
#pragma once

#include "evaluator/world/world.h"

struct silhouette {
    struct vec2 centre;
    struct vec2 ahead; /* a unit vector */
    double half_length_m;
    double half_beam_m;
};

static inline struct silhouette silhouette_of(const struct vessel_truth *vessel)
{
    return (struct silhouette){vessel->position, vec2_polar(vessel->heading_rad, 1),
                               vessel->length_m / 2, vessel->beam_m / 2};
}

/* From its centre to a corner. */
static inline double silhouette_radius_m(const struct silhouette *hull)
{
    return sqrt(square(hull->half_length_m) + square(hull->half_beam_m));
}

/* How far it reaches from its centre along a unit direction. */
double silhouette_reach_m(const struct silhouette *hull, struct vec2 direction);

/* The point of it that is nearest, which is `point` itself if that is inside. */
struct vec2 silhouette_nearest(const struct silhouette *hull, struct vec2 point);
double silhouette_distance_m(const struct silhouette *hull, struct vec2 point);

/* The least distance between two, and negative by the depth of an overlap. */
double silhouette_gap_m(const struct silhouette *one, const struct silhouette *other);

/* Where it is at a fraction of a step, in which it turns much less than half a circle. */
struct silhouette silhouette_between(const struct silhouette *from, const struct silhouette *to,
                                     double fraction);

/* No point of it moves farther than this in the step. */
double silhouette_travel_m(const struct silhouette *from, const struct silhouette *to);
