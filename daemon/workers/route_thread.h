/* The thread that waits for the route planner's process, so that control never does. The control
 * thread is its only caller. */
#pragma once

#include "planner/route/route.h"

struct route_thread;

/* The chart is borrowed, and may be NULL. */
struct route_thread *route_thread_start(const struct chart *chart);
void route_thread_destroy(struct route_thread *route_thread);

/* Replaces any earlier request, whose answer will not come. */
void route_thread_ask(struct route_thread *route_thread, const struct route_request *request);

/* The answer, once, or NULL. It holds until the next call of either function. */
const struct route *route_thread_take_route(struct route_thread *route_thread);

/* Waits until the last request has its answer. */
void route_thread_catch_up(struct route_thread *route_thread);
