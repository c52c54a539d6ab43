/* Prices a sailed plan, for every avoider. Each cost is in seconds of delay, so that the weights
 * can be read against each other. */
#pragma once

#include "planner/avoid/futures.h"

struct scorer {
    const struct situation *situation;
    double open_m;     /* the boat's distance from land and fences, as far as it matters */
    double own_side_m; /* in a channel, the least offset from the route that is on the right side */
    struct futures futures;
};

struct price {
    double total_s;
    double time_s;    /* lost on the way to the goal */
    double comfort_s; /* turning, changes of speed, and being off the route */
    double rules_s;
    double land_s;                /* and fences */
    double traffic_s;             /* too little room from vessels, moving or not */
    bool turns_to_port;           /* while the rules forbid that */
    const struct target *crossed; /* a vessel that it passes on the wrong side, or close ahead of */
    const struct target *worst;   /* the vessel that costs the most */
};

/* Once a decision. The situation is borrowed. */
void scorer_open(struct scorer *scorer, const struct situation *situation);

/* It gives up as soon as the total is above limit_s, and the parts are then incomplete. */
struct price scorer_price(const struct scorer *scorer, const struct sailed_plan *sailed,
                          double limit_s);
