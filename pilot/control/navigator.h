/* Gets the boat to one point: asks for a route, follows it by line of sight, and asks again when
 * avoiding has left the route behind an obstacle. */
#pragma once

#include "common/random.h"
#include "planner/avoid/situation.h"
#include "planner/route/route.h"

enum navigator_state {
    NAVIGATOR_IDLE,
    NAVIGATOR_WAITING, /* for the first route to this goal */
    NAVIGATOR_FOLLOWING,
    NAVIGATOR_NO_ROUTE,
};

struct navigator {
    enum navigator_state state;
    const char *failure; /* why there is no route */
    struct vec2 origin;
    struct vec2 goal;
    bool may_fall_short; /* set after navigator_start: with no route, the nearest water will do */
    double short_m;      /* how far `goal` has then been moved */
    double speed_mps;
    struct random random;

    struct route_request request;
    size_t fence_count; /* how many of its fences are the mission's */
    bool in_anchorage;
    bool request_unsent;
    bool request_open;
    double clearance_m;
    double roomy_m; /* the length of the route that keeps more than that */
    bool narrow;    /* which was too long, so routes to this goal keep the bare clearance */
    double asked_s;

    struct route route;
    double along_m[ROUTE_MAX_POINTS];
    size_t segment;
};

/* Sets out for a goal, along a route from `from`: the boat's position or the waypoint just passed.
 */
void navigator_start(struct navigator *navigator, const struct situation *situation,
                     const struct fences *fences, struct vec2 from, struct vec2 goal,
                     double speed_mps);
void navigator_stop(struct navigator *navigator);

/* True if she takes it and it covers the whole leg, unlike a replan. An answer to an outdated
 * request is ignored. */
bool navigator_take_route(struct navigator *navigator, const struct route *route, double time_s);

/* `in_encounter` holds the boat out where avoiding has put her, instead of back onto the route. */
struct guidance navigator_guide(struct navigator *navigator, const struct situation *situation,
                                bool in_encounter);

/* The request to hand to the host, once. */
const struct route_request *navigator_request(struct navigator *navigator);
