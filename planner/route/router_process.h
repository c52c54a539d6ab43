/* A router in a child process, for a program that must outlive a fault in a planner. A crash, an
 * endless loop or runaway memory becomes ROUTE_PLANNER_FAILED, and the next request gets a new
 * child.
 *
 * The child is the same program, started again. It has none of its parent's descriptors, threads or
 * priority, and it is killed when the thread that started it ends. So that thread should do all
 * the planning. */
#pragma once

#include "planner/route/router.h"

/* What one plan may take. The slowest on a harbour's chart take some tenths of a second. */
#define ROUTER_PROCESS_PLAN_S 10.0
#define ROUTER_PROCESS_PLAN_BYTES (512UL << 20)

struct router_process;

/* The chart is borrowed, and may be NULL. There is no child until one is needed. */
struct router_process *router_process_create(const struct chart *chart);
void router_process_destroy(struct router_process *process);

/* Starts the child now, so that the first plan need not wait for it to index the chart. */
void router_process_prepare(struct router_process *process);

/* As router_plan. It also fails at the deadline, which is on clock_monotonic_s and may be INFINITY.
 * False, with the cause, exactly when the result is ROUTE_PLANNER_FAILED. */
bool router_process_plan(struct router_process *process, const struct route_request *request,
                         double deadline_s, struct route *route, struct error *error);

/* For any thread: the current plan fails at once, and so does every later one. */
void router_process_cancel(struct router_process *process);
