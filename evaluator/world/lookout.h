/* The skipper of a vessel that keeps the rules: gives way to the boat, and keeps off the land. */
#pragma once

#include "evaluator/world/traffic.h"
#include "planner/chart/chart.h"

/* Once a second, before traffic_navigate: sets the skipper's departure and speed limit. The chart
 * may be NULL. */
void lookout_keep(struct skipper *skipper, const struct vessel_truth *vessel,
                  const struct vessel_truth *boat, const struct chart *chart, double time_s);

/* Whether any part of the vessel is within margin_m of one of the chart's hazards. */
bool lookout_near_hazard(const struct chart *chart, const struct vessel_truth *vessel,
                         double margin_m);
