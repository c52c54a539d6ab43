/* Sorting of plain numbers, none of which may be NaN. */
#pragma once

#include <stdlib.h>

static inline int sort_compare_numbers(const void *a, const void *b)
{
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static inline void sort_ascending(double *values, size_t count)
{
    qsort(values, count, sizeof *values, sort_compare_numbers);
}
