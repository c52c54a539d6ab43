#include "learner/gp/cholesky.h"

#include <lapacke.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "common/memory.h"
#include "common/vectorised.h"
#include "learner/gp/kernels.h"

/* LAPACK makes many calls of BLIS, each of which costs microseconds to set up. On a small matrix
 * that is most of the time, and the textbook's loops are quicker. */
#define LARGEST_SMALL 200

#define LOWER LAPACK_COL_MAJOR, 'L'

static lapack_int leading(size_t order)
{
    return (lapack_int)padded(order);
}

/* It leaves zeros above the diagonal in that element's block, for whiten_small. */
VECTORISED static bool factorise_small(double *matrix, size_t order)
{
    const size_t stride = padded(order);
    for (size_t pivot = 0; pivot < order; pivot++) {
        double *column = matrix + pivot * stride;
        double scale = 0;
        for (size_t block = block_of(pivot); block < order; block += LANES) {
            double rest[LANES];
            memcpy(rest, column + block, sizeof rest);
            for (const double *earlier = matrix; earlier < column; earlier += stride) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    rest[lane] -= earlier[pivot] * earlier[block + lane];
                }
            }
            memcpy(column + block, rest, sizeof rest);
            scale = block <= pivot ? 1 / sqrt(column[pivot]) : scale;
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                column[block + lane] *= block + lane >= pivot && block + lane < order ? scale : 0;
            }
        }
        if (!isfinite(scale)) {
            return false;
        }
    }
    return true;
}

VECTORISED static void whiten_small(const double *restrict factor, size_t order,
                                    double *restrict vectors, size_t count)
{
    const size_t stride = padded(order);
    for (size_t pivot = 0; pivot < order; pivot++) {
        const double *column = factor + pivot * stride;
        const double scale = 1 / column[pivot];
        for (double *vector = vectors; vector < vectors + count * stride; vector += stride) {
            const double solved = vector[pivot] * scale;
            for (size_t block = block_of(pivot); block < order; block += LANES) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    const double rest = vector[block + lane] - solved * column[block + lane];
                    vector[block + lane] = block + lane == pivot ? solved : rest;
                }
            }
        }
    }
}

static void invert_small(double *factor, size_t order)
{
    const size_t stride = padded(order);
    double *inverse = memory_new(order * stride, sizeof *inverse); /* of the factor */
    for (size_t index = 0; index < order; index++) {
        inverse[index * (stride + 1)] = 1;
    }
    whiten_small(factor, order, inverse, order);
    for (size_t column = 0; column < order; column++) {
        for (size_t row = column; row < order; row++) {
            factor[column * stride + row] =
                dot(inverse + row * stride + row, inverse + column * stride + row, order - row);
        }
    }
    free(inverse);
}

bool cholesky_factorise(double *matrix, size_t order)
{
    if (order <= LARGEST_SMALL) {
        return factorise_small(matrix, order);
    }
    static pthread_once_t kernels_chosen = PTHREAD_ONCE_INIT;
    pthread_once(&kernels_chosen, kernels_choose);
    return LAPACKE_dpotrf_work(LOWER, (lapack_int)order, matrix, leading(order)) == 0;
}

void cholesky_solve(const double *factor, size_t order, double *vector)
{
    cholesky_whiten(factor, order, vector, 1);
    for (size_t pivot = order; pivot-- > 0;) {
        const double *diagonal = factor + pivot * (padded(order) + 1);
        vector[pivot] -= dot(diagonal + 1, vector + pivot + 1, order - pivot - 1);
        vector[pivot] /= *diagonal;
    }
}

void cholesky_invert(double *factor, size_t order)
{
    if (order <= LARGEST_SMALL) {
        invert_small(factor, order);
    } else {
        LAPACKE_dpotri_work(LOWER, (lapack_int)order, factor, leading(order));
    }
}

void cholesky_whiten(const double *factor, size_t order, double *vectors, size_t count)
{
    if (order <= LARGEST_SMALL) {
        whiten_small(factor, order, vectors, count);
    } else {
        LAPACKE_dtrtrs_work(LOWER, 'N', 'N', (lapack_int)order, (lapack_int)count, factor,
                            leading(order), vectors, leading(order));
    }
}

double cholesky_log_root(const double *factor, size_t order)
{
    double sum = 0;
    for (size_t index = 0; index < order; index++) {
        sum += log(factor[index * (padded(order) + 1)]);
    }
    return sum;
}
