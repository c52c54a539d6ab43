/* A chart as the pages draw it. */
#pragma once

#include "planner/chart/chart.h"

/* A JSON array, for the caller to free, of only what matters to this hull: water that is deep
 * enough, say, is left out. The chart may be NULL. */
char *shapes_to_json_text(const struct chart *chart);
