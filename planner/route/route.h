/* The question that the pilot asks of a route planner, and the answer. Both are flat, so that they
 * can cross threads and be logged. Positions are in the pilot's plane. */
#pragma once

#include <stdint.h>

#include "common/params.h"
#include "planner/chart/waters.h"

#define ROUTE_MAX_POINTS 2048
#define ROUTE_ROOMY_CLEARANCE \
    1.4 /* what the boat's routes keep where there is room, in clearances */

struct route_request {
    uint32_t id;
    uint64_t seed;
    struct vec2 from;
    struct vec2 to;
    double heading_rad; /* the way the boat is going, which a replan prefers to keep; NaN at rest */
    bool nearest;       /* if `to` cannot be reached, end at the nearest open water that can */
    bool as_drawn;      /* a survey line: it keeps to no side of a channel, and to no lane */
    /* The part of safety.clearance_m in `params` that is only room for steering. The route gives
     * it up to be on the starboard side of a narrow channel. */
    double spare_m;
    struct params params;
    struct fences fences;
    struct obstacle_list obstacles;
};

/* The numbers are stored in trial logs: add at the end. */
enum route_result {
    ROUTE_FOUND,
    ROUTE_GOAL_BLOCKED, /* the goal is on a hazard, beyond a fence or off the chart */
    ROUTE_NO_PASSAGE,
    ROUTE_START_BLOCKED,  /* the start is far inside a hazard, or off the chart */
    ROUTE_TOO_INTRICATE,  /* it would need more than ROUTE_MAX_POINTS */
    ROUTE_PLANNER_FAILED, /* it crashed, or ran out of time or memory; the next request may work */
    ROUTE_GOAL_COVERED,   /* by an obstacle: the route ends beside it */
    ROUTE_CLOSED,         /* by obstacles alone: the route ends at a place to wait before them */
    ROUTE_RESULT_COUNT,
};

/* A found route runs from `from` to `to`, with its corners rounded to the turning circle. With
 * `nearest`, its last point is exactly `to` only if that can be reached. Two more results
 * have points, which end short of `to`; the rest have none. */
struct route {
    uint32_t id; /* of the request */
    enum route_result result;
    size_t point_count;
    struct vec2 points[ROUTE_MAX_POINTS];
};

static inline bool route_result_has_points(enum route_result result)
{
    return result == ROUTE_FOUND || result == ROUTE_GOAL_COVERED || result == ROUTE_CLOSED;
}
