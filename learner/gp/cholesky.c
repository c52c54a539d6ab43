#include "learner/gp/cholesky.h"

#include <lapacke.h>
#include <math.h>
#include <pthread.h>

#define LOWER LAPACK_COL_MAJOR, 'L'

/* The serial OpenBLAS hands out its work buffers without a lock. */
static pthread_mutex_t lapack_lock = PTHREAD_MUTEX_INITIALIZER;

/* LAPACK refuses 0 here, even for an empty matrix. */
static lapack_int leading(size_t order)
{
    return order ? (lapack_int)padded(order) : 1;
}

bool cholesky_factorise(double *matrix, size_t order)
{
    pthread_mutex_lock(&lapack_lock);
    const lapack_int failure =
        LAPACKE_dpotrf_work(LOWER, (lapack_int)order, matrix, leading(order));
    pthread_mutex_unlock(&lapack_lock);
    return failure == 0;
}

void cholesky_solve(const double *factor, size_t order, double *vector)
{
    pthread_mutex_lock(&lapack_lock);
    LAPACKE_dpotrs_work(LOWER, (lapack_int)order, 1, factor, leading(order), vector,
                        leading(order));
    pthread_mutex_unlock(&lapack_lock);
}

void cholesky_invert(double *factor, size_t order)
{
    pthread_mutex_lock(&lapack_lock);
    LAPACKE_dpotri_work(LOWER, (lapack_int)order, factor, leading(order));
    pthread_mutex_unlock(&lapack_lock);
}

void cholesky_whiten(const double *factor, size_t order, double *vectors, size_t count)
{
    pthread_mutex_lock(&lapack_lock);
    LAPACKE_dtrtrs_work(LOWER, 'N', 'N', (lapack_int)order, (lapack_int)count, factor,
                        leading(order), vectors, leading(order));
    pthread_mutex_unlock(&lapack_lock);
}

double cholesky_log_root(const double *factor, size_t order)
{
    double sum = 0;
    for (size_t index = 0; index < order; index++) {
        sum += log(factor[index * (padded(order) + 1)]);
    }
    return sum;
}
