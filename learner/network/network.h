/* A neural network: a list of layers, each computed from earlier ones, and the last its output.
 *
 * For each sample a layer holds `rows` rows of `width` values. A plain vector is one row; a set of
 * like things, such as the beams of a sensor, has a row for each. The struct is only the shape:
 * weights lie in one flat block of the caller's, so copying, averaging and saving are one loop. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "common/error.h"
#include "learner/network/matrix.h"

#define NETWORK_MAX_LAYERS 48 /* each has a bit in a 64-bit word */
#define NETWORK_MAX_ROWS 8192
#define NETWORK_MAX_WIDTH 4096
#define NETWORK_MAX_VALUES 32768 /* of one sample in all layers: network_infer's stack */
#define LAYER_NONE (-1)

enum layer_kind {
    LAYER_OBSERVATION, /* row r is the observation from first + r * step on */
    LAYER_ACTION,      /* the action that a critic judges */
    LAYER_DENSE,       /* activation(from * weights + bias + with); `with` may be one row or none */
    LAYER_SELF_ATTENTION, /* each row of `from` is a query, a key and a value, side by side */
    LAYER_NEARNESS,       /* minus the squared distance of each row of `from` from the row `with` */
    LAYER_POOL,           /* the mean of the rows of `from`, weighted by softmax(gain * with) */
    LAYER_LSTM, /* the state after the rows of `from`, but for those whose `with` is not over 0 */
    LAYER_PATCHES, /* a row for each square of `kernel` pixels a side in `from`, `step` apart */
    LAYER_FLATTEN, /* the rows of `from` end to end */
    LAYER_KIND_COUNT,
};

enum activation {
    ACTIVATION_LINEAR,
    ACTIVATION_RELU,
    ACTIVATION_TANH,
    ACTIVATION_SIGMOID,
    ACTIVATION_COUNT,
};

struct layer {
    enum layer_kind kind;
    enum activation activation;
    int from;
    int with;
    size_t rows;
    size_t width;
    size_t first;
    size_t step;
    size_t kernel;
    float gain;

    /* Worked out as the layer is added. */
    size_t weights_at; /* a dense layer's matrix, inputs by outputs, and then its biases */
    size_t weight_count;
    size_t values_at;  /* both for a batch of one */
    size_t shares_at;  /* a softmax, or an LSTM's steps, kept for the backward pass */
    uint64_t ancestry; /* a bit for itself, and for each layer that it depends on */
    bool learned;      /* it depends on some weight */
    bool acted;        /* it depends on the action */
};

struct network {
    size_t observation_size;
    size_t weight_count;
    size_t value_count; /* for one sample */
    bool ashore;        /* it may exceed NETWORK_MAX_VALUES, and is not for network_infer */
    bool invalid;       /* some layer did not fit its sources or the limits, and was left out */
    int layer_count;
    struct layer layers[NETWORK_MAX_LAYERS];
};

/* Start from a struct that is zero but for observation_size. Each of these adds a layer and returns
 * its index. Look at `invalid` once, after the last. */
int network_observation(struct network *network, size_t first, size_t rows, size_t width,
                        size_t step);
int network_action(struct network *network, size_t width);
int network_dense(struct network *network, int from, int with, size_t width,
                  enum activation activation);
int network_self_attention(struct network *network, int from);
int network_nearness(struct network *network, int from, int point);
int network_pool(struct network *network, int from, int scores, float gain);
int network_flatten(struct network *network, int from);

/* These two add a pair of layers. `present` has one value for each row of `from`, or is LAYER_NONE.
 * A picture is square, with a row for each pixel and a value in it for each channel. */
int network_lstm(struct network *network, int from, int present, size_t width);
int network_convolution(struct network *network, int picture, size_t kernel, size_t stride,
                        size_t channels, enum activation activation);

json_t *network_to_json(const struct network *network);
bool network_from_json(struct network *network, const json_t *json, struct error *error);

static inline const struct layer *network_output(const struct network *network)
{
    return &network->layers[network->layer_count - 1];
}

/* The layer that takes the action; NULL if there is none. */
const struct layer *network_action_layer(const struct network *network);
