/* Answers a replayed pilot's requests with the routes in the log. A changed pilot may ask sooner,
 * later or more often than the logged one did, so a route is known by its ends, not its number. */
#pragma once

#include "planner/route/route.h"

/* Starts as zeros. */
struct logged_routes {
    struct open_request *open; /* oldest first */
    size_t open_count;
    size_t open_capacity;
    uint32_t id_shift; /* from the log's numbers to the pilot's, at the last match */
    struct route last; /* the latest from the log */
    bool last_waits;   /* for its request */
    int64_t unused;    /* routes that no request was found for */
};

void logged_routes_release(struct logged_routes *routes);

void logged_routes_ask(struct logged_routes *routes, const struct route_request *request);

/* The route to give the pilot in this step, or NULL. `logged` is the frame's, or NULL. */
const struct route *logged_routes_answer(struct logged_routes *routes, const struct route *logged);
