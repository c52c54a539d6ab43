#include "log/replay/logged_routes.h"

#include <string.h>

#include "common/memory.h"

/* Half a minute's sailing. A route that starts farther off answered some other request. */
#define FARTHEST_START_M 150.0

struct open_request {
    uint32_t id;
    struct vec2 from;
    struct vec2 to;
    double to_within_m;
};

void logged_routes_release(struct logged_routes *routes)
{
    free(routes->open);
}

void logged_routes_ask(struct logged_routes *routes, const struct route_request *request)
{
    routes->open = memory_grow(routes->open, &routes->open_capacity, routes->open_count + 1,
                               sizeof *routes->open);
    routes->open[routes->open_count++] = (struct open_request){
        request->id, request->from, request->to,
        request->nearest ? INFINITY : request->params.guidance_arrival_radius_m};
}

/* INFINITY if the route is no answer to the request. A failure has no ends, and fits any. A route
 * that obstacles cut short has only its start to go by. */
static double misfit_m(const struct open_request *request, const struct route *route)
{
    if (!route_result_has_points(route->result) || route->point_count == 0) {
        return 0;
    }
    const double start_m = vec2_distance(route->points[0], request->from);
    const double end_m = vec2_distance(route->points[route->point_count - 1], request->to);
    const double within_m = route->result == ROUTE_FOUND ? request->to_within_m : INFINITY;
    if (start_m > FARTHEST_START_M || end_m > within_m) {
        return INFINITY;
    }
    return isinf(within_m) ? start_m : start_m + end_m;
}

/* Of requests that fit equally well: the one whose turn it is, or else the latest. */
static const struct open_request *find_request(const struct logged_routes *routes)
{
    const struct open_request *best = NULL;
    double least_m = INFINITY;
    for (size_t index = routes->open_count; index-- > 0;) {
        const struct open_request *request = &routes->open[index];
        const double distance_m = misfit_m(request, &routes->last);
        const bool in_turn = request->id == routes->last.id + routes->id_shift;
        if (distance_m < least_m || (best && distance_m == least_m && in_turn)) {
            best = request;
            least_m = distance_m;
        }
    }
    return best;
}

const struct route *logged_routes_answer(struct logged_routes *routes, const struct route *logged)
{
    if (logged) {
        routes->last = *logged;
        routes->last_waits = true;
        routes->unused++;
    }
    const struct open_request *request = routes->last_waits ? find_request(routes) : NULL;
    if (!request) {
        routes->last_waits &= route_result_has_points(routes->last.result);
        return NULL;
    }
    routes->id_shift = request->id - routes->last.id;
    routes->last.id = request->id;
    routes->last_waits = false;
    routes->unused--;
    /* Hosts answer in order, so the requests before this one will get no answer. */
    routes->open_count -= (size_t)(request + 1 - routes->open);
    memmove(routes->open, request + 1, routes->open_count * sizeof *routes->open);
    return &routes->last;
}
