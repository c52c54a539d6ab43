#include "learner/gp/covariance.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "common/vectorised.h"
#include "learner/gp/cholesky.h"

/* Beyond this the correlation is below rounding error, and its products would be denormal. */
#define FARTHEST_EXPONENT 60.0

void covariance_init(struct covariance *covariance, const struct gp_data *data)
{
    assert(data->count > 0 && data->inputs <= GP_MAX_INPUTS);
    const size_t count = data->count;
    const size_t stride = padded(count);
    *covariance = (struct covariance){
        .count = count,
        .stride = stride,
        .inputs = data->inputs,
        .columns = memory_new(stride * data->inputs, sizeof(double)),
        .values = memory_new(count, sizeof(double)),
        .noisiness = memory_new(count, sizeof(double)),
        .factor = memory_new(count * stride, sizeof(double)),
        .weights = memory_new(stride, sizeof(double)),
    };
    memcpy(covariance->values, data->values, count * sizeof(double));
    for (size_t index = 0; index < count; index++) {
        covariance->noisiness[index] = data->noisiness ? data->noisiness[index] : 1;
    }
    if (data->groups) {
        covariance->groups = memory_new(count, sizeof(int));
        memcpy(covariance->groups, data->groups, count * sizeof(int));
    }
    for (size_t input = 0; input < data->inputs; input++) {
        covariance->ceilings[input] = data->categorical && data->categorical[input] ? 1 : INFINITY;
        for (size_t index = 0; index < count; index++) {
            covariance->columns[input * stride + index] =
                data->points[index * data->inputs + input];
        }
    }
}

void covariance_release(struct covariance *covariance)
{
    free(covariance->columns);
    free(covariance->values);
    free(covariance->noisiness);
    free(covariance->groups);
    free(covariance->factor);
    free(covariance->weights);
}

/* e^-x from 0 to FARTHEST_EXPONENT, good to rounding. It vectorises, where exp is a call. */
static inline double decay(double x)
{
    const double log_2_high = 0x1.62e42feep-1; /* short, so that its multiples are exact */
    const double log_2_low = 0x1.a39ef35793c76p-33;
    /* Adding this rounds to a whole number, and leaves an exponent's field in the lowest bits. */
    const double shift = 0x1.8p52 + 1023;
    double scale = shift - x * M_LOG2E;
    const double halvings = shift - scale;
    const double rest = halvings * log_2_high - x + halvings * log_2_low;
    double coefficient = 1 / 479001600.0; /* 1 / 12! */
    double series = coefficient;
#pragma GCC unroll 12
    for (int term = 12; term > 0; term--) {
        coefficient *= term;
        series = series * rest + coefficient;
    }
    uint64_t bits;
    memcpy(&bits, &scale, sizeof bits);
    bits <<= 52;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

/* Turns squared distances into covariances, in place. */
VECTORISED static void apply_kernel(const struct gp_hyper *hyper, size_t count,
                                    double *restrict row, double *restrict slopes)
{
    const double variance = square(hyper->signal_sd);
    const bool matern = hyper->kernel == GP_MATERN;
    for (size_t index = 0; matern && index < count; index++) {
        const double reach = lesser(sqrt(5 * row[index]), FARTHEST_EXPONENT);
        const double decayed = variance * decay(reach);
        row[index] = decayed * (1 + reach + square(reach) * (1.0 / 3));
        if (slopes) {
            slopes[index] = decayed * (1 + reach) * (5.0 / 3);
        }
    }
    for (size_t index = 0; !matern && index < count; index++) {
        row[index] = variance * decay(lesser(row[index] / 2, FARTHEST_EXPONENT));
        if (slopes) {
            slopes[index] = row[index];
        }
    }
}

/* Squared distances from a point, whose inputs lie `step` apart, to the observations in the blocks
 * from `first`. */
VECTORISED static void distances(const struct covariance *covariance, const double *point,
                                 size_t step, size_t first, double *row)
{
    for (size_t block = first; block < covariance->count; block += LANES) {
        double sums[LANES] = {0};
        for (size_t input = 0; input < covariance->inputs; input++) {
            const double *places = covariance->columns + input * covariance->stride + block;
            const double origin = point[input * step];
            const double ceiling = covariance->ceilings[input];
            const double relevance = covariance->relevances[input];
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                sums[lane] += relevance * lesser(square(places[lane] - origin), ceiling);
            }
        }
        memcpy(row + block, sums, sizeof sums);
    }
}

void covariance_rows(const struct covariance *covariance, const double *points, size_t count,
                     double *rows)
{
    for (size_t index = 0; index < count; index++) {
        distances(covariance, points + index * covariance->inputs, 1, 0,
                  rows + index * covariance->stride);
    }
    apply_kernel(&covariance->hyper, count * covariance->stride, rows, NULL);
}

double covariance_between(const struct covariance *covariance, const double *a, const double *b)
{
    double value = 0;
    for (size_t input = 0; input < covariance->inputs; input++) {
        value += covariance->relevances[input] *
                 lesser(square(a[input] - b[input]), covariance->ceilings[input]);
    }
    apply_kernel(&covariance->hyper, 1, &value, NULL);
    return value;
}

bool covariance_factorise(struct covariance *covariance, const struct gp_hyper *hyper,
                          double *slopes)
{
    const size_t count = covariance->count;
    const size_t stride = covariance->stride;
    covariance->hyper = *hyper;
    for (size_t input = 0; input < covariance->inputs; input++) {
        covariance->relevances[input] = 1 / square(hyper->lengths[input]);
    }
    for (size_t column = 0; column < count; column++) {
        double *run = covariance->factor + column * stride;
        const size_t first = block_of(column);
        distances(covariance, covariance->columns + column, stride, first, run);
        apply_kernel(hyper, stride - first, run + first,
                     slopes ? slopes + column * stride + first : NULL);
        for (size_t row = column; covariance->groups && row < count; row++) {
            if (covariance->groups[row] == covariance->groups[column]) {
                run[row] += square(hyper->group_sd);
            }
        }
        run[column] += square(hyper->noise_sd * covariance->noisiness[column]);
    }
    return cholesky_factorise(covariance->factor, count);
}

void covariance_weigh(struct covariance *covariance)
{
    for (size_t index = 0; index < covariance->count; index++) {
        covariance->weights[index] = covariance->values[index] - covariance->hyper.mean;
    }
    cholesky_solve(covariance->factor, covariance->count, covariance->weights);
}
