/* An S-57 cell as a whole: its edition, its updates and what it says of itself. */
#pragma once

#include "planner/chart/import/dataset.h"

/* Closes each cell of which the sources hold a later issue, and applies the updates of the rest.
 * Refuses a cell that is then not whole, up to date, and in metres on WGS 84. */
bool enc_cells_prepare(struct datasets *sources, struct error *error);

/* The N of a cell's 1:N; NaN for any other source. */
double enc_cell_scale(const struct dataset *source);

/* An inland overlay adds marks or depths to other cells, and is no whole chart of its area. */
bool enc_cell_is_overlay(const struct dataset *source);
