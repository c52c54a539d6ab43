/* The thread that waits for the route planner's process, so that control never does. The control
 * thread is its only caller. */
#pragma once

#include "planner/route/route.h"

struct plotter;

/* The chart is borrowed, and may be NULL. */
struct plotter *plotter_start(const struct chart *chart);
void plotter_destroy(struct plotter *plotter);

/* Replaces any earlier request, whose answer will not come. */
void plotter_ask(struct plotter *plotter, const struct route_request *request);

/* The answer, once, or NULL. It holds until the next call of either function. */
const struct route *plotter_take_route(struct plotter *plotter);

/* Waits until the last request has its answer. */
void plotter_catch_up(struct plotter *plotter);
