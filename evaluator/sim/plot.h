/* The picture of a voyage: a map, a close look at its worst moment and those around it, graphs
 * against time, and the lowest scores. */
#pragma once

#include "evaluator/sim/judge.h"
#include "evaluator/sim/trace.h"

struct simulation_plot {
    const struct scenario *scenario;
    const struct chart *chart; /* may be NULL */
    const struct trace *trace; /* finished */
    const struct judge *judge;
    const struct outcome *outcome;
};

bool plot_simulation(const struct simulation_plot *plot, const char *path, struct error *error);
