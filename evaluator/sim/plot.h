/* The picture of a voyage: a map, a close look at the closest pass, and speed, helm and range
 * against time. */
#pragma once

#include "evaluator/sim/judge.h"
#include "evaluator/sim/trace.h"

struct simulation_plot {
    const struct scenario *scenario;
    const struct chart *chart; /* may be NULL */
    const struct trace *trace; /* finished */
    const struct judge *judge;
    const struct outcome *outcome;
    double boat_length_m;
};

bool plot_simulation(const struct simulation_plot *plot, const char *path, struct error *error);
