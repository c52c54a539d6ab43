/* Whether a scene can be sailed at all. The search is over a lattice of places and times beside a
 * line, and knows how every vessel will move if the boat is not there. It shares nothing with the
 * pilot. */
#pragma once

#include "evaluator/family/polyline.h"
#include "evaluator/scenario/scenario.h"
#include "planner/chart/chart.h"

/* True if the boat can get from abreast of the line's start to abreast of its end, `starboard_m`
 * off it at both. It may go ahead, edge sideways as it does so, or wait. It keeps 5 m between its
 * side and every hull and hazard, stays under the ordered speed even against the stream, and
 * arrives with a fifth of the time limit to spare. */
bool way_exists(const struct scenario *scenario, const struct chart *chart,
                const struct polyline *line, double starboard_m, double beam_m);
