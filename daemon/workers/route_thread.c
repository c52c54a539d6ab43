#include "daemon/workers/route_thread.h"

#include "common/memory.h"
#include "common/monitor.h"
#include "planner/route/router_process.h"

enum route_thread_stage {
    STAGE_IDLE,
    STAGE_ASKED,
    STAGE_PLANNING,
    STAGE_ANSWERED,
};

struct route_thread {
    struct router_process *router;
    pthread_t thread;
    struct route_request taken;
    struct route route; /* the worker's until it has answered, then the caller's until it asks */

    struct monitor monitor;
    enum route_thread_stage stage;
    struct route_request request;
};

static void *plan_routes(void *argument)
{
    struct route_thread *route_thread = argument;
    router_process_prepare(route_thread->router);
    for (bool open = true; open;) {
        monitor_lock(&route_thread->monitor);
        if (route_thread->stage == STAGE_PLANNING) {
            route_thread->stage = STAGE_ANSWERED;
            monitor_publish(&route_thread->monitor);
            continue;
        }
        while (route_thread->stage != STAGE_ASKED &&
               monitor_wait(&route_thread->monitor, INFINITY)) {
        }
        open = !route_thread->monitor.closing;
        route_thread->taken = route_thread->request;
        route_thread->stage = STAGE_PLANNING;
        monitor_unlock(&route_thread->monitor);
        if (open) {
            /* The pilot raises the alarm for a failure. */
            router_process_plan(route_thread->router, &route_thread->taken, INFINITY,
                                &route_thread->route, &(struct error){0});
        }
    }
    return NULL;
}

struct route_thread *route_thread_start(const struct chart *chart)
{
    struct route_thread *route_thread = memory_new(1, sizeof *route_thread);
    route_thread->router = router_process_create(chart);
    monitor_init(&route_thread->monitor);
    route_thread->thread = thread_start("route", plan_routes, route_thread);
    return route_thread;
}

void route_thread_destroy(struct route_thread *route_thread)
{
    monitor_close(&route_thread->monitor);
    router_process_cancel(route_thread->router);
    pthread_join(route_thread->thread, NULL);
    monitor_destroy(&route_thread->monitor);
    router_process_destroy(route_thread->router);
    free(route_thread);
}

void route_thread_ask(struct route_thread *route_thread, const struct route_request *request)
{
    monitor_lock(&route_thread->monitor);
    route_thread->request = *request;
    route_thread->stage = STAGE_ASKED;
    monitor_publish(&route_thread->monitor);
}

const struct route *route_thread_take_route(struct route_thread *route_thread)
{
    monitor_lock(&route_thread->monitor);
    const bool answered = route_thread->stage == STAGE_ANSWERED;
    if (answered) {
        route_thread->stage = STAGE_IDLE;
    }
    monitor_unlock(&route_thread->monitor);
    return answered ? &route_thread->route : NULL;
}

void route_thread_catch_up(struct route_thread *route_thread)
{
    monitor_lock(&route_thread->monitor);
    while ((route_thread->stage == STAGE_ASKED || route_thread->stage == STAGE_PLANNING) &&
           monitor_wait(&route_thread->monitor, INFINITY)) {
    }
    monitor_unlock(&route_thread->monitor);
}
