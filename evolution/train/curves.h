/* Draws a run's learning curves. */
#pragma once

#include <jansson.h>

#include "common/error.h"

/* `curve` is what training_curve gives, with at least one point. */
bool curves_draw(const json_t *curve, const char *path, struct error *error);
