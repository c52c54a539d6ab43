/* A picture of a fit: held-out sailing beside what each model predicts of it. */
#pragma once

#include "evolution/identify/identify.h"

/* Writes an SVG file. */
bool figure_write(const struct identification *result, const char *path, struct error *error);
