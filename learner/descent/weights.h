/* Whole blocks of weights: their first values, Adam's steps, and slow copies. */
#pragma once

#include <stdlib.h>

#include "common/random.h"
#include "learner/network/network.h"

/* Zeroed, and starting on a cache line. Release with free. */
float *floats_new(size_t count);

/* Uniform within 1 / sqrt(inputs) of zero. The last dense layer starts ten times smaller, so that
 * the first actions and values are near zero. */
void weights_randomise(const struct network *network, float *weights, struct random *random);

/* Moves `follower` the given share of the way to `leader`. */
void weights_follow(float *follower, const float *leader, size_t count, float share);

/* Adam's running means of the gradient and of its square, each an array like the weights. */
struct moments {
    float *first;
    float *second;
};

/* Takes step number `step`, counted from 1, with Kingma and Ba's constants. The gradient, as one
 * vector, is first shortened to a length of `longest`, which may be INFINITY. */
void weights_descend(float *weights, const float *gradients, struct moments moments, size_t count,
                     double longest, double rate, uint64_t step);
