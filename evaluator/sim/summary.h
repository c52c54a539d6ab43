/* Statistics of many voyages, each with its 95% confidence interval. */
#pragma once

#include <stddef.h>

#include "evaluator/sim/outcome.h"

#define SUMMARY_STATISTICS (23 + RULE_COUNT)

enum statistic_kind {
    STATISTIC_SHARE,  /* Wilson's interval */
    STATISTIC_MEAN,   /* Student's interval */
    STATISTIC_SCORE,  /* the same, of values from 0 to 1 */
    STATISTIC_MEDIAN, /* from order statistics */
    STATISTIC_LEAST,  /* no interval */
};

/* Values are NaN where there is too little to go on. */
struct statistic {
    const char *name;
    const char *label;
    enum statistic_kind kind;
    size_t count; /* of the voyages that it applies to */
    double value;
    double low;
    double high;
};

void summary_compute(const struct outcome *outcomes, size_t count,
                     struct statistic statistics[SUMMARY_STATISTICS]);
