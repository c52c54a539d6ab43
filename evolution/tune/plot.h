/* A picture of the modelled score around the best setting. */
#pragma once

#include "evolution/tune/answer.h"

/* Writes an SVG file: the surface over the two numbers that matter most, with the trials on it,
 * and a section along each number. Whatever is not on an axis is held at its best value. */
bool tune_plot(const struct tune_answer *answer, const char *path, struct error *error);
