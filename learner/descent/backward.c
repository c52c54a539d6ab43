#include "learner/descent/backward.h"

#include <string.h>

#include "learner/descent/product.h"
#include "learner/descent/through_time.h"
#include "learner/descent/weights.h"

/* One backward pass. Only the layers between the loss and what is asked for get a gradient. */
struct backward_pass {
    struct tape *tape;
    float *weight_gradients; /* NULL when the action's is asked for */
};

struct tape tape_create(const struct network *network, size_t batch)
{
    const size_t count = batch * network->value_count;
    return (struct tape){.pass = {network, NULL, batch, floats_new(count), product_fastest()},
                         .gradients = floats_new(count)};
}

void tape_destroy(struct tape *tape)
{
    free(tape->pass.values);
    free(tape->gradients);
}

const float *tape_forward(struct tape *tape, const float *weights, const float *observations,
                          const float *actions)
{
    memset(tape->reached, 0, sizeof tape->reached);
    tape->pass.weights = weights;
    return pass_forward(&tape->pass, observations, actions);
}

/* The layer's gradient as the result of a product, which need not clear it first. */
static struct matrix_result reach(struct tape *tape, const struct layer *layer)
{
    bool *reached = &tape->reached[layer - tape->pass.network->layers];
    const struct matrix_result result = {tape->gradients + tape->pass.batch * layer->values_at,
                                         layer->width, *reached};
    *reached = true;
    return result;
}

float *tape_gradient(struct tape *tape, const struct layer *layer)
{
    const struct matrix_result gradient = reach(tape, layer);
    if (!gradient.accumulate) {
        memset(gradient.values, 0, tape->pass.batch * layer->rows * layer->width * sizeof(float));
    }
    return gradient.values;
}

static float *sample_gradient(struct tape *tape, const struct layer *layer, size_t sample)
{
    return tape_gradient(tape, layer) + sample * layer->rows * layer->width;
}

static bool wanted(const struct backward_pass *sweep, const struct layer *layer)
{
    return sweep->weight_gradients ? layer->learned : layer->acted;
}

/* Each activation's slope follows from its output. */
VECTORISED static void deactivate(float *restrict gradient, const float *restrict out, size_t count,
                                  enum activation activation)
{
    if (activation == ACTIVATION_RELU) {
        for (size_t index = 0; index < count; index++) {
            gradient[index] = out[index] > 0 ? gradient[index] : 0;
        }
    } else if (activation == ACTIVATION_TANH) {
        for (size_t index = 0; index < count; index++) {
            gradient[index] *= 1 - out[index] * out[index];
        }
    } else if (activation == ACTIVATION_SIGMOID) {
        for (size_t index = 0; index < count; index++) {
            gradient[index] *= out[index] * (1 - out[index]);
        }
    }
}

/* Adds each row of `terms` to a row of `sums`. A step of 0 adds them all to the same one. */
VECTORISED static void gather_rows(float *restrict sums, size_t step, struct matrix terms)
{
    for (size_t row = 0; row < terms.rows; row++) {
        for (size_t column = 0; column < terms.columns; column++) {
            sums[row * step + column] += terms.values[row * terms.row_step + column];
        }
    }
}

static void dense(const struct backward_pass *sweep, const struct layer *layer)
{
    struct tape *tape = sweep->tape;
    const struct pass *pass = &tape->pass;
    const struct layer *from = &pass->network->layers[layer->from];
    const size_t rows = pass->batch * layer->rows;
    const size_t width = layer->width;
    deactivate(tape_gradient(tape, layer), pass_values(pass, layer), rows * width,
               layer->activation);
    const struct matrix gradient = matrix_of(tape_gradient(tape, layer), rows, width);

    if (sweep->weight_gradients) {
        float *weights = sweep->weight_gradients + layer->weights_at;
        pass->product(matrix_transposed(matrix_of(pass_values(pass, from), rows, from->width)),
                      gradient, (struct matrix_result){weights, width, false});
        memset(weights + from->width * width, 0, width * sizeof *weights);
        gather_rows(weights + from->width * width, 0, gradient);
    }
    if (wanted(sweep, from)) {
        const struct matrix weights =
            matrix_of(pass->weights + layer->weights_at, from->width, width);
        pass->product(gradient, matrix_transposed(weights), reach(tape, from));
    }
    if (layer->with != LAYER_NONE && wanted(sweep, &pass->network->layers[layer->with])) {
        const struct layer *with = &pass->network->layers[layer->with];
        for (size_t sample = 0; sample < pass->batch; sample++) {
            gather_rows(sample_gradient(tape, with, sample), with->rows == 1 ? 0 : width,
                        matrix_of(sample_gradient(tape, layer, sample), layer->rows, width));
        }
    }
}

/* Turns the gradient at the shares into the gradient at the scores, in place. */
VECTORISED static void unsoftmax(float *restrict gradient, struct matrix shares, float gain)
{
    float means[MATRIX_MAX_SIDE] = {0};
    for (size_t row = 0; row < shares.rows; row++) {
        for (size_t column = 0; column < shares.columns; column++) {
            const size_t at = row * shares.columns + column;
            means[column] += shares.values[at] * gradient[at];
        }
    }
    for (size_t row = 0; row < shares.rows; row++) {
        for (size_t column = 0; column < shares.columns; column++) {
            const size_t at = row * shares.columns + column;
            gradient[at] = gain * shares.values[at] * (gradient[at] - means[column]);
        }
    }
}

/* Back through a weighted mean of `values`: adds to their gradient, unless its place is NULL, and
 * fills in the gradient at the scores. */
static void unmix(struct tape *tape, const struct layer *layer, size_t sample, struct matrix values,
                  struct matrix_result at_values, float *at_scores)
{
    const struct matrix shares =
        matrix_of(pass_shares(&tape->pass, layer, sample), values.rows, layer->rows);
    const struct matrix gradient =
        matrix_of(sample_gradient(tape, layer, sample), layer->rows, layer->width);
    if (at_values.values) {
        matrix_multiply(shares, gradient, at_values);
    }
    matrix_multiply(values, matrix_transposed(gradient),
                    (struct matrix_result){at_scores, layer->rows, false});
    unsoftmax(at_scores, shares, layer->gain);
}

static void self_attention(struct tape *tape, const struct layer *layer)
{
    const struct pass *pass = &tape->pass;
    const struct layer *from = &pass->network->layers[layer->from];
    for (size_t sample = 0; sample < pass->batch; sample++) {
        struct matrix parts[ATTENTION_VALUES + 1];
        struct matrix_result at_parts[ATTENTION_VALUES + 1];
        for (enum attention_part part = 0; part <= ATTENTION_VALUES; part++) {
            parts[part] = pass_attention_part(pass, layer, sample, part);
            at_parts[part] = (struct matrix_result){
                sample_gradient(tape, from, sample) + part * layer->width, from->width, true};
        }
        float at_scores[MATRIX_MAX_SIDE * MATRIX_MAX_SIDE];
        unmix(tape, layer, sample, parts[ATTENTION_VALUES], at_parts[ATTENTION_VALUES], at_scores);
        const struct matrix by_key = matrix_of(at_scores, layer->rows, layer->rows);
        matrix_multiply(by_key, parts[ATTENTION_QUERIES], at_parts[ATTENTION_KEYS]);
        matrix_multiply(matrix_transposed(by_key), parts[ATTENTION_KEYS],
                        at_parts[ATTENTION_QUERIES]);
    }
}

static void nearness(struct tape *tape, const struct layer *layer)
{
    const struct layer *from = &tape->pass.network->layers[layer->from];
    const struct layer *with = &tape->pass.network->layers[layer->with];
    for (size_t sample = 0; sample < tape->pass.batch; sample++) {
        const float *rows = pass_sample(&tape->pass, from, sample).values;
        const float *point = pass_sample(&tape->pass, with, sample).values;
        const float *gradient = sample_gradient(tape, layer, sample);
        float *at_rows = sample_gradient(tape, from, sample);
        float *at_point = sample_gradient(tape, with, sample);
        for (size_t row = 0; row < from->rows; row++) {
            for (size_t column = 0; column < from->width; column++) {
                const size_t at = row * from->width + column;
                const float slope = 2 * gradient[row] * (rows[at] - point[column]);
                at_point[column] += slope;
                at_rows[at] -= slope;
            }
        }
    }
}

static void pool(const struct backward_pass *sweep, const struct layer *layer)
{
    struct tape *tape = sweep->tape;
    const struct layer *from = &tape->pass.network->layers[layer->from];
    const struct layer *with = &tape->pass.network->layers[layer->with];
    for (size_t sample = 0; sample < tape->pass.batch; sample++) {
        float *at_values = wanted(sweep, from) ? sample_gradient(tape, from, sample) : NULL;
        float at_scores[MATRIX_MAX_SIDE];
        unmix(tape, layer, sample, pass_sample(&tape->pass, from, sample),
              (struct matrix_result){at_values, from->width, true}, at_scores);
        gather_rows(sample_gradient(tape, with, sample), 0, matrix_of(at_scores, 1, with->rows));
    }
}

static void rearrangement(struct tape *tape, const struct layer *layer)
{
    float *at_source = tape_gradient(tape, &tape->pass.network->layers[layer->from]);
    if (layer->kind == LAYER_PATCHES) {
        pass_patches(&tape->pass, layer, tape->gradients);
    } else {
        matrix_add(at_source, tape_gradient(tape, layer), tape->pass.batch * layer->width);
    }
}

static void run(const struct backward_pass *sweep)
{
    const struct network *network = sweep->tape->pass.network;
    for (int index = network->layer_count - 1; index >= 0; index--) {
        const struct layer *layer = &network->layers[index];
        const bool reached = sweep->tape->reached[index];
        /* A dense layer overwrites its gradients, which saves clearing them. */
        if (sweep->weight_gradients && !(reached && layer->kind == LAYER_DENSE)) {
            memset(sweep->weight_gradients + layer->weights_at, 0,
                   layer->weight_count * sizeof(float));
        }
        if (!reached || !wanted(sweep, layer)) {
            continue;
        }
        if (layer->kind == LAYER_DENSE) {
            dense(sweep, layer);
        } else if (layer->kind == LAYER_SELF_ATTENTION) {
            self_attention(sweep->tape, layer);
        } else if (layer->kind == LAYER_NEARNESS) {
            nearness(sweep->tape, layer);
        } else if (layer->kind == LAYER_POOL) {
            pool(sweep, layer);
        } else if (layer->kind == LAYER_LSTM) {
            through_time(
                sweep->tape, layer, tape_gradient(sweep->tape, layer),
                tape_gradient(sweep->tape, &sweep->tape->pass.network->layers[layer->from]),
                sweep->weight_gradients);
        } else if (layer->kind == LAYER_PATCHES || layer->kind == LAYER_FLATTEN) {
            rearrangement(sweep->tape, layer);
        }
    }
}

void tape_to_weights(struct tape *tape, float *weight_gradients)
{
    run(&(struct backward_pass){tape, weight_gradients});
}

const float *tape_to_action(struct tape *tape)
{
    run(&(struct backward_pass){tape, NULL});
    return tape_gradient(tape, network_action_layer(tape->pass.network));
}
