#include "learner/gp/cholesky.h"

#include <lapacke.h>
#include <pthread.h>

#include "learner/gp/kernels.h"

/* LAPACK's blocked routines make many calls of BLIS, each of which costs microseconds to set up. On
 * a small matrix that is most of the time, and the routines for packed triangles avoid it. */
#define LARGEST_PACKED 64
#define PACKED_SIZE (LARGEST_PACKED * (LARGEST_PACKED + 1) / 2)

#define LOWER LAPACK_COL_MAJOR, 'L'

bool cholesky_solve(double *matrix, size_t order, double *vector)
{
    static pthread_once_t kernels_chosen = PTHREAD_ONCE_INIT;
    pthread_once(&kernels_chosen, kernels_choose);
    const lapack_int n = (lapack_int)order;
    if (order > LARGEST_PACKED) {
        return LAPACKE_dposv_work(LOWER, n, 1, matrix, n, vector, n) == 0;
    }
    double packed[PACKED_SIZE];
    LAPACKE_dtrttp_work(LOWER, n, matrix, n, packed);
    const bool solved = LAPACKE_dppsv_work(LOWER, n, 1, packed, vector, n) == 0;
    LAPACKE_dtpttr_work(LOWER, n, packed, matrix, n);
    return solved;
}

void cholesky_invert(double *factor, size_t order)
{
    const lapack_int n = (lapack_int)order;
    if (order > LARGEST_PACKED) {
        LAPACKE_dpotri_work(LOWER, n, factor, n);
        return;
    }
    double packed[PACKED_SIZE];
    LAPACKE_dtrttp_work(LOWER, n, factor, n, packed);
    LAPACKE_dpptri_work(LOWER, n, packed);
    LAPACKE_dtpttr_work(LOWER, n, packed, factor, n);
}

void cholesky_whiten(const double *factor, size_t order, double *vectors, size_t count)
{
    const lapack_int n = (lapack_int)order;
    LAPACKE_dtrtrs_work(LOWER, 'N', 'N', n, (lapack_int)count, factor, n, vectors, n);
}
