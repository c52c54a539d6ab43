/* Position, speed through the water and current, by a Kalman filter. Between fixes, and without
 * them, it runs on heading and throttle: that is the dead reckoning. */
#pragma once

#include "common/event.h"
#include "common/params.h"
#include "common/vec2.h"

enum {
    POSITION_EAST,
    POSITION_NORTH,
    POSITION_CURRENT_EAST,
    POSITION_CURRENT_NORTH,
    POSITION_SPEED,
    POSITION_STATES
};

struct position_filter {
    bool started;
    double state[POSITION_STATES];
    double covariance[POSITION_STATES][POSITION_STATES];
    struct vec2 ahead; /* the unit heading */
    double turning;    /* 0 to 1: in a turn the hull skids, which the model leaves out */
    double believed_s; /* when a fix was last believed */
    double trusted_s;  /* the same, but not while the fixes keep jumping */
    unsigned jumps;    /* how many have been followed in close succession */
    double jumped_s;
    double rejected_s; /* when the present run of rejected fixes began, or NaN */
};

/* A fix in the plane. */
struct plane_fix {
    double time_s;
    struct vec2 position;
    struct vec2 velocity; /* NaN if the receiver gave none */
    bool switched;        /* it comes from another receiver than the last */
};

void position_init(struct position_filter *filter);
void position_predict(struct position_filter *filter, const struct params *params,
                      double heading_rad, double turn_rate_radps, double throttle, double step_s);

/* A fix that the boat cannot have reached is rejected, until such fixes have gone on too long to
 * be a glitch. */
void position_take(struct position_filter *filter, const struct plane_fix *fix,
                   struct events *events);

struct vec2 position_point(const struct position_filter *filter);
struct vec2 position_current(const struct position_filter *filter);
struct vec2 position_velocity(const struct position_filter *filter);
double position_error_m(const struct position_filter *filter);
