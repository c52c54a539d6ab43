#include "learner/descent/through_time.h"

#include <string.h>

#include "learner/network/lstm.h"

/* One sample at one step. The gradients at the state go in for this step and come out for the one
 * before, but for what returns through the recurrent weights. */
VECTORISED static void retreat(const float *restrict gates, const float *restrict squashed,
                               const float *restrict cells_before, size_t width,
                               float *restrict at_gates, float *restrict at_cells,
                               float *restrict at_hidden)
{
    for (size_t unit = 0; unit < width; unit++) {
        const float input = gates[LSTM_INPUT * width + unit];
        const float forget = gates[LSTM_FORGET * width + unit];
        const float output = gates[LSTM_OUTPUT * width + unit];
        const float candidate = gates[LSTM_CANDIDATE * width + unit];
        const float at_cell =
            at_cells[unit] + at_hidden[unit] * output * (1 - squashed[unit] * squashed[unit]);
        at_gates[LSTM_INPUT * width + unit] = at_cell * candidate * input * (1 - input);
        at_gates[LSTM_FORGET * width + unit] = at_cell * cells_before[unit] * forget * (1 - forget);
        at_gates[LSTM_OUTPUT * width + unit] =
            at_hidden[unit] * squashed[unit] * output * (1 - output);
        at_gates[LSTM_CANDIDATE * width + unit] = at_cell * input * (1 - candidate * candidate);
        at_cells[unit] = at_cell * forget;
        at_hidden[unit] = 0;
    }
}

void through_time(struct tape *tape, const struct layer *layer, float *at_hidden, float *at_source,
                  float *weight_gradients)
{
    const struct pass *pass = &tape->pass;
    const struct layer *from = &pass->network->layers[layer->from];
    const size_t width = layer->width;
    /* The first step's room among the gradients serves for every step. Its `hidden` stays zero,
     * and stands for the cells before the first row. */
    const struct lstm_step at = lstm_step_in(tape->gradients, pass, layer, 0);
    const struct matrix at_gates = matrix_of(at.gates, pass->batch, from->width);
    memset(at.cells, 0, pass->batch * width * sizeof(float));

    for (size_t step = lstm_step_count(pass, layer); step-- > 0;) {
        const struct lstm_step now = lstm_step_in(pass->values, pass, layer, step);
        const struct lstm_step before = step > 0 ? lstm_step_in(pass->values, pass, layer, step - 1)
                                                 : (struct lstm_step){.cells = at.hidden};
        for (size_t sample = 0, row = 0; sample < pass->batch; sample++, row += width) {
            float *gates = at.gates + LSTM_GATE_COUNT * row;
            if (lstm_has_row(pass, layer, sample, step)) {
                retreat(now.gates + LSTM_GATE_COUNT * row, now.squashed + row, before.cells + row,
                        width, gates, at.cells + row, at_hidden + row);
                matrix_add(at_source + (sample * from->rows + step) * from->width, gates,
                           from->width);
            } else {
                memset(gates, 0, from->width * sizeof(float));
            }
        }
        if (step > 0) {
            const struct matrix weights =
                matrix_of(pass->weights + layer->weights_at, width, from->width);
            pass->product(at_gates, matrix_transposed(weights),
                          (struct matrix_result){at_hidden, width, true});
        }
        if (step > 0 && weight_gradients) {
            pass->product(
                matrix_transposed(matrix_of(before.hidden, pass->batch, width)), at_gates,
                (struct matrix_result){weight_gradients + layer->weights_at, from->width, true});
        }
    }
}
