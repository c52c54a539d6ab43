/* What the other vessels may do. Each has a few futures: it holds on, goes on turning, follows the
 * channel, swerves, or is larger than it seems. One that should give way may do that, and so weighs
 * less until the boat must act for itself. */
#pragma once

#include "planner/avoid/plan.h"

#define FUTURES_MAX 96
#define FUTURES_BOW_S 60.0 /* of its run: so near ahead of a vessel, crossing its bow is close */

struct future {
    const struct target *target;
    double weight; /* how likely it is */
    bool is_main;  /* the rules and the passing distance are judged by these; the rest only warn of
                      contact */
    bool is_large; /* it is the vessel taken as a large ship, whose passing distance counts too */
    bool follows_channel;
    double passing_m; /* the distance to keep, or as much of it as the water allows */
    double room_m;    /* that the water allows, where that is less than is worth having */
    double meeting_s; /* when the boat would meet it, if it kept to its route */
    double half_length_m;
    double half_beam_m;
    double reach_m; /* beyond this from its centre, nothing is at stake */
    size_t first;   /* the points between which the boat could come within that */
    size_t end;
    struct vec2 positions[PLAN_POINTS];
};

struct futures {
    double patience_s; /* what happens this far ahead counts half, as there is time to mend it */
    double port_forbidden_s; /* for this long the rules forbid a turn to port */
    double widest_m;         /* the largest passing distance that is at stake */
    bool gives_way;          /* to some vessel, which should be able to see that */
    size_t count;
    struct future items[FUTURES_MAX];
};

/* `open_m` is the boat's distance from land, or at least a few hundred metres. */
void futures_foresee(struct futures *futures, const struct situation *situation, double open_m);
