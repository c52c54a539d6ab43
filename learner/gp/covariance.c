#include "learner/gp/covariance.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/gp/cholesky.h"

/* Beyond this the correlation is below rounding error, and its products would be denormal. */
#define FARTHEST_EXPONENT 60.0

void covariance_init(struct covariance *covariance, const struct gp_data *data)
{
    assert(data->count > 0 && data->inputs <= GP_MAX_INPUTS);
    const size_t count = data->count;
    *covariance = (struct covariance){
        .count = count,
        .inputs = data->inputs,
        .columns = memory_new(count * data->inputs, sizeof(double)),
        .values = memory_new(count, sizeof(double)),
        .noisiness = memory_new(count, sizeof(double)),
        .factor = memory_new(count * count, sizeof(double)),
        .weights = memory_new(count, sizeof(double)),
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
            covariance->columns[input * count + index] = data->points[index * data->inputs + input];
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

/* Turns squared distances into covariances, in place. */
static void apply_kernel(const struct gp_hyper *hyper, size_t count, double *row, double *slopes)
{
    const double variance = square(hyper->signal_sd);
    for (size_t index = 0; index < count; index++) {
        double slope = 0;
        if (hyper->kernel == GP_MATERN) {
            const double reach = lesser(sqrt(5 * row[index]), FARTHEST_EXPONENT);
            const double decay = variance * exp(-reach);
            row[index] = decay * (1 + reach + square(reach) * (1.0 / 3));
            slope = decay * (1 + reach) * (5.0 / 3);
        } else {
            row[index] = slope = variance * exp(-lesser(row[index] / 2, FARTHEST_EXPONENT));
        }
        if (slopes) {
            slopes[index] = slope;
        }
    }
}

/* Squared distances from a point, whose inputs lie `stride` apart, to observations from `first`. */
static void distances(const struct covariance *covariance, const double *point, size_t stride,
                      size_t first, double *row)
{
    const size_t count = covariance->count - first;
    memset(row, 0, count * sizeof *row);
    for (size_t input = 0; input < covariance->inputs; input++) {
        const double *column = covariance->columns + input * covariance->count + first;
        const double origin = point[input * stride];
        const double ceiling = covariance->ceilings[input];
        const double relevance = covariance->relevances[input];
#pragma omp simd
        for (size_t index = 0; index < count; index++) {
            row[index] += relevance * lesser(square(column[index] - origin), ceiling);
        }
    }
}

void covariance_row(const struct covariance *covariance, const double *point, double *row)
{
    distances(covariance, point, 1, 0, row);
    apply_kernel(&covariance->hyper, covariance->count, row, NULL);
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
    covariance->hyper = *hyper;
    for (size_t input = 0; input < covariance->inputs; input++) {
        covariance->relevances[input] = 1 / square(hyper->lengths[input]);
    }
    for (size_t column = 0; column < count; column++) {
        const size_t diagonal = column * count + column;
        double *below = covariance->factor + diagonal;
        distances(covariance, covariance->columns + column, count, column, below);
        apply_kernel(hyper, count - column, below, slopes ? slopes + diagonal : NULL);
        for (size_t row = column; covariance->groups && row < count; row++) {
            if (covariance->groups[row] == covariance->groups[column]) {
                below[row - column] += square(hyper->group_sd);
            }
        }
        below[0] += square(hyper->noise_sd * covariance->noisiness[column]);
        covariance->weights[column] = covariance->values[column] - hyper->mean;
    }
    return cholesky_solve(covariance->factor, count, covariance->weights);
}
