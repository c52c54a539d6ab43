#include "daemon/workers/route_thread.h"

#include "common/memory.h"
#include "daemon/workers/monitor.h"
#include "planner/route/router_process.h"

enum stage {
    STAGE_IDLE,
    STAGE_ASKED,
    STAGE_PLANNING,
    STAGE_ANSWERED,
};

struct plotter {
    struct router_process *router;
    pthread_t thread;
    struct route_request taken;
    struct route route; /* the worker's until it has answered, then the caller's until it asks */

    struct monitor monitor;
    enum stage stage;
    struct route_request request;
};

static void *plan_routes(void *argument)
{
    struct plotter *plotter = argument;
    router_process_prepare(plotter->router);
    for (bool open = true; open;) {
        monitor_lock(&plotter->monitor);
        if (plotter->stage == STAGE_PLANNING) {
            plotter->stage = STAGE_ANSWERED;
            monitor_publish(&plotter->monitor);
            continue;
        }
        while (plotter->stage != STAGE_ASKED && monitor_wait(&plotter->monitor, INFINITY)) {
        }
        open = !plotter->monitor.closing;
        plotter->taken = plotter->request;
        plotter->stage = STAGE_PLANNING;
        monitor_unlock(&plotter->monitor);
        if (open) {
            /* The pilot raises the alarm for a failure. */
            router_process_plan(plotter->router, &plotter->taken, INFINITY, &plotter->route,
                                &(struct error){0});
        }
    }
    return NULL;
}

struct plotter *plotter_start(const struct chart *chart)
{
    struct plotter *plotter = memory_new(1, sizeof *plotter);
    plotter->router = router_process_create(chart);
    monitor_init(&plotter->monitor);
    plotter->thread = thread_start("route", plan_routes, plotter);
    return plotter;
}

void plotter_destroy(struct plotter *plotter)
{
    monitor_close(&plotter->monitor);
    router_process_cancel(plotter->router);
    pthread_join(plotter->thread, NULL);
    monitor_destroy(&plotter->monitor);
    router_process_destroy(plotter->router);
    free(plotter);
}

void plotter_ask(struct plotter *plotter, const struct route_request *request)
{
    monitor_lock(&plotter->monitor);
    plotter->request = *request;
    plotter->stage = STAGE_ASKED;
    monitor_publish(&plotter->monitor);
}

const struct route *plotter_take_route(struct plotter *plotter)
{
    monitor_lock(&plotter->monitor);
    const bool answered = plotter->stage == STAGE_ANSWERED;
    if (answered) {
        plotter->stage = STAGE_IDLE;
    }
    monitor_unlock(&plotter->monitor);
    return answered ? &plotter->route : NULL;
}

void plotter_catch_up(struct plotter *plotter)
{
    monitor_lock(&plotter->monitor);
    while ((plotter->stage == STAGE_ASKED || plotter->stage == STAGE_PLANNING) &&
           monitor_wait(&plotter->monitor, INFINITY)) {
    }
    monitor_unlock(&plotter->monitor);
}
