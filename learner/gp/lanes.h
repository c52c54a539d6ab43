/* Runs of numbers, one for each observation. They are often short, and a vector loop that ends with
 * a remainder spends most of its time there. So a run is padded to whole blocks, and loops take a
 * block at a time. What they leave in the padding is never used. */
#pragma once

#include <stddef.h>

#define LANES 8

static inline size_t padded(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

/* The start of the block that holds an element. */
static inline size_t block_of(size_t index)
{
    return index / LANES * LANES;
}

static inline double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t index = 0; index < count; index++) {
        sum += a[index] * b[index];
    }
    return sum;
}
