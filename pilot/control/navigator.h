/* Gets the boat to one point: asks for a route, and asks again when the fixed obstacles change or
 * avoiding has left the route behind something. */
#pragma once

#include "common/random.h"
#include "pilot/control/obstacles.h"
#include "planner/avoid/situation.h"
#include "planner/route/route_line.h"

#define NAVIGATOR_RETRY_S 20.0 /* between tries of a way that obstacles close */

enum navigator_state {
    NAVIGATOR_IDLE,
    NAVIGATOR_WAITING, /* for the first route to this goal */
    NAVIGATOR_FOLLOWING,
    NAVIGATOR_NO_ROUTE,
};

/* A route that is closed or is a large detour is asked for again, with less caution each time. */
enum navigator_try {
    NAVIGATOR_TRY_FIRST,
    NAVIGATOR_TRY_NARROW,  /* with the bare clearance */
    NAVIGATOR_TRY_HOPEFUL, /* and among only those obstacles that are certain */
};

struct navigator {
    enum navigator_state state;
    enum route_result outcome; /* of the route that is followed */
    const char *failure;       /* why there is no route */
    struct vec2 origin;
    struct vec2 destination;
    bool may_fall_short; /* set after navigator_start: with no route, the nearest water will do */
    double short_m;      /* how far `destination` has then been moved */
    /* Where the route ends. That is the destination while `outcome` is ROUTE_FOUND, and otherwise
     * as far as the obstacles let the boat go. */
    struct vec2 goal;
    double speed_mps;
    struct random random;

    struct route_request request;
    bool request_unsent;
    bool request_open;
    double clearance_m;
    enum navigator_try attempt;
    bool narrow;      /* a later try was better, so routes to this goal keep the bare clearance */
    double to_beat_m; /* the cost of a route that stays if the answer is no better; or INFINITY */
    double asked_s;

    struct obstacles_leg leg;
    struct obstacle_list considered; /* at the first try of the last request */
    struct obstacle_list certain;    /* for its hopeful try */
    struct obstacle_list planned;    /* those that the route was planned among */
    bool hopeful;                    /* they were only the certain ones */
    double reviewed_s;
    double unreceded_s; /* when the obstacles of the last request were last all in their places */

    struct route_line line;
    struct route_line_place place; /* at the last guidance */
    bool winding;                  /* the route goes round things */
    bool rejoined;    /* it has gone back to the operator's line since the last obstacle */
    bool passed_goal; /* it has come abreast of the route's end */
    struct arrival arrival;
    double corner_radius_m; /* with which the route is to carry on from the last; or 0 */
};

/* Sets out for a goal, along a route from `from`: the boat's position or the waypoint just passed.
 */
void navigator_start(struct navigator *navigator, const struct situation *situation,
                     const struct fences *fences, struct vec2 from, struct vec2 goal,
                     double speed_mps);

/* After navigator_start from the last goal: the new route is joined to the old by a turn. */
void navigator_round_corner(struct navigator *navigator, double radius_m);

void navigator_stop(struct navigator *navigator);

/* True if the boat takes it and it covers the whole leg, unlike a replan. An answer to an outdated
 * request is ignored. */
bool navigator_take_route(struct navigator *navigator, const struct route *route, double time_s);

/* At every decision while following, after `place` is set: asks for a new route if one is due.
 * `seen` is whether the way back to the route is open, and `offset_m` how far off it the boat is.
 */
void navigator_reconsider(struct navigator *navigator, const struct situation *situation, bool seen,
                          double offset_m);

/* At every decision while waiting. */
void navigator_wait(struct navigator *navigator, double time_s);

/* The request to hand to the host, once. */
const struct route_request *navigator_request(struct navigator *navigator);
