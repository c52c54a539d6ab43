/* Fits the vessel model to the boat's own log. */
#pragma once

#include "evolution/identify/misfit.h"

#define IDENTIFY_LEAST_STRETCHES 3

struct identification {
    struct params model;       /* with vessel.model_error_m from what was held out */
    bool shown[UNKNOWN_COUNT]; /* one that the log does not show keeps its present value */
    bool better;               /* than the present model; otherwise it is not to be proposed */

    /* The test: a model fitted to some stretches, and the present one, predict the others. */
    size_t fitted_count;
    size_t held_out_count;
    size_t held_out_legs;
    const struct stretch *held_out[LEAST_SQUARES_MOST_STRETCHES];
    struct least_squares present_fit;
    struct least_squares tested_fit;
    struct misfit before;
    struct misfit after;
};

/* Uses the liveliest stretches, of which there must be IDENTIFY_LEAST_STRETCHES; the result borrows
 * them. For the test, one leg in three is held out whole, and one in three of the other stretches.
 * With fewer than three legs, all are taken as stretches. The model is then fitted to them all. */
void identify(const struct params *present, const struct stretches *stretches,
              struct identification *result);

/* How the boat answers its helm, as logarithms of ratios to a model. */
struct helm_response {
    double turning_radius;
    double yaw_time;
};

/* Fits only that and the top speed, to a few stretches. False if they do not show the response. The
 * speed stays the present one unless they turn enough to tell it from a current. */
bool identify_response(const struct params *present, const struct stretches *stretches,
                       struct helm_response *response, double *max_speed_mps);
