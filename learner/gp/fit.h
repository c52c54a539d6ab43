/* The guesses that fitting and averaging both start from. */
#pragma once

#include "learner/gp/gp.h"

/* The standard deviation is never 0. */
struct gaussian fit_summarise(const double *values, size_t count);

double fit_guess_length(size_t inputs);
