/* The chart and the parameters that the boat sails by now. Without coxd, those of the log's last
 * run. */
#pragma once

#include "console/server/exchange.h"
#include "planner/chart/chart.h"

/* The chart is the caller's to destroy, and NULL for open water. */
bool present_read(struct exchange *exchange, struct chart **chart, struct params *params,
                  struct error *error);
