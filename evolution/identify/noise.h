/* The errors of a predictor, and what waves, gusts and instruments make of them. Such errors run on
 * from one moment to the next. Only the part of each that the earlier ones do not foretell is
 * evidence about the model. */
#pragma once

#include "evolution/identify/predictor.h"

#define NOISE_BIN_SAMPLES 5
#define NOISE_MOST_BINS (STRETCH_MOST_SAMPLES / NOISE_BIN_SAMPLES)
#define NOISE_ORDER 6 /* bins: half the period of a long wave */

enum {
    NOISE_HEADING,
    NOISE_AHEAD, /* these two are of the velocity */
    NOISE_ABEAM,
    NOISE_CHANNELS,
};

/* The mean errors in each bin of a stretch, past its settling. */
struct residuals {
    size_t count;
    double of[NOISE_CHANNELS][NOISE_MOST_BINS];
};

/* An autoregression for each channel. */
struct noise_model {
    double memory[NOISE_CHANNELS][NOISE_ORDER];
    double size[NOISE_CHANNELS]; /* of what it does not foretell */
};

void noise_find_residuals(struct predictor predictor, struct residuals *residuals);

/* From the residuals of `count` stretches. */
struct noise_model noise_learn(const struct residuals *residuals, size_t count);

/* Leaves what was not foretold, in units of its size. */
void noise_whiten(const struct noise_model *noise, struct residuals *residuals);
