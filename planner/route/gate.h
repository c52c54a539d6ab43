/* The gates that a path should pass through, to be on the starboard side of every channel. */
#pragma once

#include "planner/chart/channel.h"
#include "planner/route/scheme.h"

/* Offsets along a line across the path, positive to starboard. */
struct gate_span {
    double low_m;
    double high_m;
};

struct gate {
    struct vec2 point; /* on the path */
    struct vec2 starboard;
    double along_m;
    bool is_corner; /* or an end */
    bool in_channel;
    struct channel_cut cut;
    struct gate_span wanted; /* every point of it has the least margin, or is the path's own */
};

struct gates {
    struct gate *items; /* for the owner to free; the first and last are the path's ends */
    size_t count;
    size_t capacity;
};

/* They have no width as yet. */
struct gates gates_lay(const struct route_problem *problem, const struct path *path);

/* Sets what is wanted at each, and holds the path to the way that it takes through a separation
 * scheme. False if the path follows no channel for long enough to count. */
bool gates_open(const struct route_problem *problem, const struct scheme *scheme,
                struct gates *gates);

static inline struct vec2 gate_point(const struct gate *gate, double offset_m)
{
    return vec2_along(gate->point, gate->starboard, offset_m);
}
