/* The arithmetic under the networks, in portable C. Each sum is made in one fixed order, without
 * fused multiplication, so every processor gives the same bits whatever its vector width. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/vectorised.h"

/* The most columns of a softmax. */
#define MATRIX_MAX_SIDE 64

/* A view: element (r, c) is values[r * row_step + c * column_step]. */
struct matrix {
    const float *values;
    size_t rows;
    size_t columns;
    size_t row_step;
    size_t column_step;
};

/* Where a product goes. Its rows are contiguous. */
struct matrix_result {
    float *values;
    size_t row_step;
    bool accumulate; /* add to what is there */
};

typedef void matrix_product(struct matrix a, struct matrix b, struct matrix_result result);

static inline struct matrix matrix_of(const float *values, size_t rows, size_t columns)
{
    return (struct matrix){values, rows, columns, columns, 1};
}

static inline struct matrix matrix_transposed(struct matrix m)
{
    return (struct matrix){m.values, m.columns, m.rows, m.column_step, m.row_step};
}

matrix_product matrix_multiply;

/* Replaces each column x by softmax(gain * x), for a positive gain. */
void matrix_softmax(float *values, size_t rows, size_t columns, float gain);

/* These replace each value by its function, good to a part in a million of the whole range. */
void matrix_logistic(float *values, size_t count);
void matrix_tanh(float *values, size_t count);

void matrix_add(float *restrict sums, const float *restrict terms, size_t count);

/* For each row, minus its squared distance from the point. */
void matrix_nearness(struct matrix rows, const float *point, float *nearness);
