/* The forward pass, the same in training and aboard. */
#pragma once

#include "learner/network/network.h"

/* One run of a network over a batch. */
struct pass {
    const struct network *network;
    const float *weights;
    size_t batch;
    float *values; /* room for batch * value_count */
    matrix_product *product;
};

static inline float *pass_values(const struct pass *pass, const struct layer *layer)
{
    return pass->values + pass->batch * layer->values_at;
}

/* A layer's rows for one sample. */
static inline struct matrix pass_sample(const struct pass *pass, const struct layer *layer,
                                        size_t sample)
{
    return matrix_of(pass_values(pass, layer) + sample * layer->rows * layer->width, layer->rows,
                     layer->width);
}

/* The same for the softmax that it keeps. */
float *pass_shares(const struct pass *pass, const struct layer *layer, size_t sample);

/* A layer of patches is its source's values, rearranged in strips of one line of one patch each.
 * This copies them forward; or, given gradients laid out like the values, adds them back. */
void pass_patches(const struct pass *pass, const struct layer *layer, float *gradients);

enum attention_part {
    ATTENTION_QUERIES,
    ATTENTION_KEYS,
    ATTENTION_VALUES,
};

/* One third of a self-attention layer's input, for one sample. */
struct matrix pass_attention_part(const struct pass *pass, const struct layer *layer, size_t sample,
                                  enum attention_part part);

/* Returns the output layer's values. `actions` is NULL for a network that takes none. */
const float *pass_forward(const struct pass *pass, const float *observations, const float *actions);

/* The same for a network that takes no action, without the layers that only learning needs. */
const float *pass_answer(const struct pass *pass, const float *observations);

/* One sample, on the stack and in portable arithmetic, for a network that takes no action. */
void network_infer(const struct network *network, const float *weights, const float *observation,
                   float *output);
