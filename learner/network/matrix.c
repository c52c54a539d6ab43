#include "learner/network/matrix.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define TILE_LANES 8
#define TILE_ROWS 4
#include "learner/network/tiles.h"

/* A softmax stops falling here, which keeps slow subnormal numbers out of later products. */
#define LEAST_EXPONENT (-30.0F)

VECTORISED void matrix_multiply(struct matrix a, struct matrix b, struct matrix_result result)
{
    tiles_multiply(a, b, result);
}

/* e^x from LEAST_EXPONENT to 0, good to a part in a million. It vectorises, where expf is a call.
 */
static inline float exponential(float x)
{
    const float log_2 = 0.693147181F;
    const int32_t power = (int32_t)(x * (1 / log_2) - 0.5F);
    const float rest = x - (float)power * log_2;
    float series = 1;
#pragma GCC unroll 6
    for (int term = 6; term > 0; term--) {
        series = 1 + series * rest * (1 / (float)term);
    }
    const int32_t bits = (power + 127) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

TILE_INLINE void softmax(float *values, size_t rows, size_t columns, float gain)
{
    float *const end = values + rows * columns;
    float peaks[MATRIX_MAX_SIDE];
    float sums[MATRIX_MAX_SIDE];
    memset(sums, 0, columns * sizeof *sums);
    memcpy(peaks, values, columns * sizeof *peaks);
    for (const float *row = values; row < end; row += columns) {
        for (size_t column = 0; column < columns; column++) {
            peaks[column] = row[column] > peaks[column] ? row[column] : peaks[column];
        }
    }
    for (float *row = values; row < end; row += columns) {
        for (size_t column = 0; column < columns; column++) {
            const float exponent = gain * (row[column] - peaks[column]);
            row[column] = exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent;
        }
    }
    for (size_t index = 0; index < rows * columns; index++) {
        values[index] = exponential(values[index]);
    }
    for (const float *row = values; row < end; row += columns) {
        for (size_t column = 0; column < columns; column++) {
            sums[column] += row[column];
        }
    }
    for (float *row = values; row < end; row += columns) {
        for (size_t column = 0; column < columns; column++) {
            row[column] /= sums[column];
        }
    }
}

VECTORISED void matrix_softmax(float *values, size_t rows, size_t columns, float gain)
{
    assert(columns <= MATRIX_MAX_SIDE);
    /* The commonest case is compiled apart, without the loops over columns. */
    if (columns == 1) {
        softmax(values, rows, 1, gain);
    } else {
        softmax(values, rows, columns, gain);
    }
}

static inline float logistic(float x)
{
    const float fall = -fabsf(x);
    const float odds = exponential(fall > LEAST_EXPONENT ? fall : LEAST_EXPONENT);
    return (x < 0 ? odds : 1) / (1 + odds);
}

VECTORISED void matrix_logistic(float *values, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        values[index] = logistic(values[index]);
    }
}

VECTORISED void matrix_tanh(float *values, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        values[index] = 2 * logistic(2 * values[index]) - 1;
    }
}

VECTORISED void matrix_add(float *restrict sums, const float *restrict terms, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        sums[index] += terms[index];
    }
}

void matrix_nearness(struct matrix rows, const float *point, float *nearness)
{
    for (size_t row = 0; row < rows.rows; row++) {
        nearness[row] = 0;
        for (size_t column = 0; column < rows.columns; column++) {
            const float gap =
                rows.values[row * rows.row_step + column * rows.column_step] - point[column];
            nearness[row] -= gap * gap;
        }
    }
}
