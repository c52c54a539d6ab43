/* Decides which fixes to believe, and how far, and hands them to the dead reckoning. */
#pragma once

#include "common/event.h"
#include "pilot/estimate/reckoning.h"

/* A fix in the plane. */
struct plane_fix {
    double time_s;
    double utc_s;
    struct vec2 position;
    struct vec2 velocity; /* NaN if the receiver gave none */
    double accuracy_m;    /* not above 0 if it gave none */
    double delay_s;
    bool switched; /* it comes from another receiver than the last */
};

struct position_filter {
    bool started;
    struct reckoning reckoning;
    struct plane_fix earlier; /* a second or so ago, to measure the scatter from */
    double scatter_m;         /* how much the fixes' error changes in that time */
    double accuracy_m;        /* of the last fix, as the receiver gave it or as is assumed */
    double believed_s;        /* when a fix was last believed */
    double trusted_s;         /* the same, but not while the fixes keep jumping */
    unsigned jumps;           /* how many have been followed in close succession */
    double jumped_s;
    double jump_m; /* the last, whether it was rejected or followed */
    double doubted_until_s;
    double rejected_s; /* when the present run of rejected fixes began, or NaN */
};

void position_init(struct position_filter *filter);

/* A fix that the boat cannot have reached is rejected, until such fixes have gone on too long to
 * be a glitch. */
void position_take(struct position_filter *filter, const struct plane_fix *fix,
                   struct events *events);

/* One standard deviation. */
double position_error_m(const struct position_filter *filter);
