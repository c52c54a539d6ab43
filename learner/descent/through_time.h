/* The backward pass of an LSTM layer. */
#pragma once

#include "learner/descent/backward.h"

/* Spends `at_hidden`, the gradient at the layer. Adds to the gradient at its source, and at the
 * weights unless that array is NULL. */
void through_time(struct tape *tape, const struct layer *layer, float *at_hidden, float *at_source,
                  float *weight_gradients);
