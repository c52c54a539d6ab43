/* A picture of the modelled score around the best setting. */
#pragma once

#include "evolution/tune/trials.h"
#include "learner/search/advice.h"

struct tune_plot {
    const struct space *space;
    const struct trials *trials;
    const struct advice_request *request;
    const struct gp *model;
    const double *best;
    const double *next;
};

/* Writes an SVG file: the surface over the two numbers that matter most, with the trials on it,
 * and a section along each number. Whatever is not on an axis is held at its best value. */
bool tune_plot(const struct tune_plot *plot, const char *path, struct error *error);
