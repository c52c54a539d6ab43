#include "learner/gp/cholesky.h"

#include <lapacke.h>
#include <math.h>

#define LOWER LAPACK_COL_MAJOR, 'L'

/* LAPACK refuses 0 here, even for an empty matrix. */
static lapack_int leading(size_t order)
{
    return order ? (lapack_int)padded(order) : 1;
}

/* The unblocked routine: the blocked one makes many calls of BLIS that each take microseconds to
 * set up, and on our matrices, of a few hundred points at most, it is no faster. */
bool cholesky_factorise(double *matrix, size_t order)
{
    const lapack_int size = (lapack_int)order;
    const lapack_int stride = leading(order);
    lapack_int failure = 0;
    LAPACK_dpotf2("L", &size, matrix, &stride, &failure);
    return failure == 0;
}

void cholesky_solve(const double *factor, size_t order, double *vector)
{
    LAPACKE_dpotrs_work(LOWER, (lapack_int)order, 1, factor, leading(order), vector,
                        leading(order));
}

void cholesky_invert(double *factor, size_t order)
{
    LAPACKE_dpotri_work(LOWER, (lapack_int)order, factor, leading(order));
}

void cholesky_whiten(const double *factor, size_t order, double *vectors, size_t count)
{
    LAPACKE_dtrtrs_work(LOWER, 'N', 'N', (lapack_int)order, (lapack_int)count, factor,
                        leading(order), vectors, leading(order));
}

double cholesky_log_root(const double *factor, size_t order)
{
    double sum = 0;
    for (size_t index = 0; index < order; index++) {
        sum += log(factor[index * (padded(order) + 1)]);
    }
    return sum;
}
