#include "learner/network/forward.h"

#include <assert.h>
#include <math.h>
#include <stdalign.h>
#include <string.h>

#include "learner/network/lstm.h"

float *pass_shares(const struct pass *pass, const struct layer *layer, size_t sample)
{
    const size_t size = pass->network->layers[layer->from].rows * layer->rows;
    return pass->values + pass->batch * layer->shares_at + sample * size;
}

struct matrix pass_attention_part(const struct pass *pass, const struct layer *layer, size_t sample,
                                  enum attention_part part)
{
    struct matrix all = pass_sample(pass, &pass->network->layers[layer->from], sample);
    all.values += part * layer->width;
    all.columns = layer->width;
    return all;
}

static void read_observations(const struct pass *pass, const struct layer *layer,
                              const float *observations)
{
    /* Rows that touch are copied as one. */
    const bool touching = layer->step == layer->width;
    const size_t pieces = touching ? 1 : layer->rows;
    const size_t length = touching ? layer->rows * layer->width : layer->width;
    float *out = pass_values(pass, layer);
    for (size_t sample = 0; sample < pass->batch; sample++) {
        const float *in = observations + sample * pass->network->observation_size + layer->first;
        for (size_t piece = 0; piece < pieces; piece++, out += length) {
            memcpy(out, in + piece * layer->step, length * sizeof *out);
        }
    }
}

VECTORISED static void activate(float *values, size_t count, enum activation activation)
{
    if (activation == ACTIVATION_RELU) {
        for (size_t index = 0; index < count; index++) {
            values[index] = values[index] < 0 ? 0 : values[index];
        }
    } else if (activation == ACTIVATION_TANH) {
        for (size_t index = 0; index < count; index++) {
            values[index] = tanhf(values[index]);
        }
    } else if (activation == ACTIVATION_SIGMOID) {
        for (size_t index = 0; index < count; index++) {
            values[index] = 1 / (1 + expf(-values[index]));
        }
    }
}

/* Adds a row of `terms` to each row of `values`. A step of 0 adds the same one to all. */
VECTORISED static void add_rows(float *restrict values, size_t rows, size_t width,
                                const float *restrict terms, size_t step)
{
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < width; column++) {
            values[row * width + column] += terms[row * step + column];
        }
    }
}

static void dense(const struct pass *pass, const struct layer *layer)
{
    const struct layer *from = &pass->network->layers[layer->from];
    const size_t rows = pass->batch * layer->rows;
    const size_t width = layer->width;
    const float *weights = pass->weights + layer->weights_at;
    float *out = pass_values(pass, layer);
    pass->product(matrix_of(pass_values(pass, from), rows, from->width),
                  matrix_of(weights, from->width, width),
                  (struct matrix_result){out, width, false});
    add_rows(out, rows, width, weights + from->width * width, 0);
    if (layer->with != LAYER_NONE) {
        const struct layer *with = &pass->network->layers[layer->with];
        for (size_t sample = 0; sample < pass->batch; sample++) {
            add_rows(out + sample * layer->rows * width, layer->rows, width,
                     pass_sample(pass, with, sample).values, with->rows == 1 ? 0 : width);
        }
    }
    activate(out, rows * width, layer->activation);
}

/* Turns the layer's scores, a column for each row of output, into shares of `values`. */
static void mix(const struct pass *pass, const struct layer *layer, size_t sample,
                struct matrix values)
{
    float *shares = pass_shares(pass, layer, sample);
    float *out = pass_values(pass, layer) + sample * layer->rows * layer->width;
    matrix_softmax(shares, values.rows, layer->rows, layer->gain);
    matrix_multiply(matrix_transposed(matrix_of(shares, values.rows, layer->rows)), values,
                    (struct matrix_result){out, layer->width, false});
}

static void self_attention(const struct pass *pass, const struct layer *layer)
{
    for (size_t sample = 0; sample < pass->batch; sample++) {
        matrix_multiply(
            pass_attention_part(pass, layer, sample, ATTENTION_KEYS),
            matrix_transposed(pass_attention_part(pass, layer, sample, ATTENTION_QUERIES)),
            (struct matrix_result){pass_shares(pass, layer, sample), layer->rows, false});
        mix(pass, layer, sample, pass_attention_part(pass, layer, sample, ATTENTION_VALUES));
    }
}

static void nearness(const struct pass *pass, const struct layer *layer)
{
    const struct layer *layers = pass->network->layers;
    for (size_t sample = 0; sample < pass->batch; sample++) {
        matrix_nearness(pass_sample(pass, &layers[layer->from], sample),
                        pass_sample(pass, &layers[layer->with], sample).values,
                        pass_values(pass, layer) + sample * layer->rows);
    }
}

static void pool(const struct pass *pass, const struct layer *layer)
{
    const struct layer *layers = pass->network->layers;
    for (size_t sample = 0; sample < pass->batch; sample++) {
        const struct matrix scores = pass_sample(pass, &layers[layer->with], sample);
        memcpy(pass_shares(pass, layer, sample), scores.values, scores.rows * sizeof(float));
        mix(pass, layer, sample, pass_sample(pass, &layers[layer->from], sample));
    }
}

void pass_patches(const struct pass *pass, const struct layer *layer, float *gradients)
{
    const struct layer *from = &pass->network->layers[layer->from];
    const size_t line = (size_t)sqrt((double)from->rows) * from->width;
    const size_t across = (size_t)sqrt((double)layer->rows);
    const size_t length = layer->kernel * from->width;
    size_t strip = pass->batch * layer->values_at;
    for (size_t sample = 0; sample < pass->batch; sample++) {
        const size_t picture = pass->batch * from->values_at + sample * from->rows * from->width;
        for (size_t patch = 0; patch < layer->rows; patch++) {
            size_t source =
                picture + layer->step * (patch / across * line + patch % across * from->width);
            for (size_t down = 0; down < layer->kernel; down++, source += line, strip += length) {
                if (gradients) {
                    matrix_add(gradients + source, gradients + strip, length);
                } else {
                    memcpy(pass->values + strip, pass->values + source, length * sizeof(float));
                }
            }
        }
    }
}

static void run_layer(const struct pass *pass, const struct layer *layer, const float *observations,
                      const float *actions)
{
    switch (layer->kind) {
    case LAYER_OBSERVATION:
        read_observations(pass, layer, observations);
        break;
    case LAYER_ACTION:
        assert(actions);
        memcpy(pass_values(pass, layer), actions, pass->batch * layer->width * sizeof(float));
        break;
    case LAYER_DENSE:
        dense(pass, layer);
        break;
    case LAYER_SELF_ATTENTION:
        self_attention(pass, layer);
        break;
    case LAYER_NEARNESS:
        nearness(pass, layer);
        break;
    case LAYER_LSTM:
        lstm_forward(pass, layer);
        break;
    case LAYER_PATCHES:
        pass_patches(pass, layer, NULL);
        break;
    case LAYER_FLATTEN:
        memcpy(pass_values(pass, layer), pass_values(pass, &pass->network->layers[layer->from]),
               pass->batch * layer->width * sizeof(float));
        break;
    default:
        pool(pass, layer);
        break;
    }
}

const float *pass_forward(const struct pass *pass, const float *observations, const float *actions)
{
    for (int index = 0; index < pass->network->layer_count; index++) {
        run_layer(pass, &pass->network->layers[index], observations, actions);
    }
    return pass_values(pass, network_output(pass->network));
}

const float *pass_answer(const struct pass *pass, const float *observations)
{
    const struct network *network = pass->network;
    const struct layer *output = network_output(network);
    for (int index = 0; index < network->layer_count; index++) {
        if (output->ancestry >> index & 1) {
            run_layer(pass, &network->layers[index], observations, NULL);
        }
    }
    return pass_values(pass, output);
}

void network_infer(const struct network *network, const float *weights, const float *observation,
                   float *output)
{
    assert(network->value_count <= NETWORK_MAX_VALUES);
    alignas(64) float values[NETWORK_MAX_VALUES];
    const struct pass pass = {network, weights, 1, values, matrix_multiply};
    memcpy(output, pass_answer(&pass, observation),
           network_output(network)->width * sizeof *output);
}
