/* Symmetric positive-definite matrices. A matrix is square and stored by columns, and only its
 * lower triangle is used. Columns and vectors are padded runs. */
#pragma once

#include <stdbool.h>

#include "learner/gp/lanes.h"

/* Replaces the matrix by its factor L. False if rounding has made the matrix singular. */
bool cholesky_factorise(double *matrix, size_t order);

/* Replaces `vector` by the solution of L L' x = vector. */
void cholesky_solve(const double *factor, size_t order, double *vector);

/* Replaces a factor by the inverse of the matrix that it came from. */
void cholesky_invert(double *factor, size_t order);

/* Replaces each of `count` vectors, which lie end to end, by the solution of L x = vector. */
void cholesky_whiten(const double *factor, size_t order, double *vectors, size_t count);

/* The logarithm of the determinant of L. */
double cholesky_log_root(const double *factor, size_t order);
