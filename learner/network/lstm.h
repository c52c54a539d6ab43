/* Long short-term memory, run over the rows of a layer within one sample. It starts from zero each
 * time, so a network keeps nothing from one decision to the next. */
#pragma once

#include "learner/network/forward.h"

/* A row of gates holds these side by side, each as wide as the layer. */
enum lstm_gate {
    LSTM_INPUT,
    LSTM_FORGET,
    LSTM_OUTPUT,
    LSTM_CANDIDATE,
    LSTM_GATE_COUNT,
};

/* What one step leaves for the backward pass. Each array has a row for each sample. */
struct lstm_step {
    float *gates;
    float *cells;
    float *squashed; /* the tanh of the cells */
    float *hidden;
};

#define LSTM_STEP_WIDTHS (LSTM_GATE_COUNT + 3)

/* `block` is the pass's values, or gradients laid out like them. */
struct lstm_step lstm_step_in(float *block, const struct pass *pass, const struct layer *layer,
                              size_t step);

/* Whether the sample has that row. One that is absent leaves the state as it was. */
bool lstm_has_row(const struct pass *pass, const struct layer *layer, size_t sample, size_t step);

/* The steps up to the last row that any sample has. */
size_t lstm_step_count(const struct pass *pass, const struct layer *layer);

void lstm_forward(const struct pass *pass, const struct layer *layer);
