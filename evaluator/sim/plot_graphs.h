/* A voyage's range, speed and helm against time. */
#pragma once

#include "evaluator/sim/plot_view.h"

/* One below another, from the top of the box. The first title goes above it. */
void plot_graphs(const struct plot_view *view, struct svg_box side);
