/* The backward pass: from the gradient of a loss at some layers, to its gradient at the weights or
 * at the action. Nothing is allocated after tape_create. */
#pragma once

#include "learner/network/forward.h"

/* A forward pass on the fastest product, with room for a gradient beside each value. */
struct tape {
    struct pass pass;
    float *gradients;
    bool reached[NETWORK_MAX_LAYERS]; /* whether a layer's gradient has been started */
};

/* The network is borrowed. */
struct tape tape_create(const struct network *network, size_t batch);
void tape_destroy(struct tape *tape);

/* Runs the network with these weights, forgets all gradients and returns the output. */
const float *tape_forward(struct tape *tape, const float *weights, const float *observations,
                          const float *actions);

/* The gradient at a layer's values, for the caller to add to. It starts at zero. */
float *tape_gradient(struct tape *tape, const struct layer *layer);

/* After a forward pass, call one of these, once. The first fills an array like the weights. The
 * second returns one like the actions. */
void tape_to_weights(struct tape *tape, float *weight_gradients);
const float *tape_to_action(struct tape *tape);
