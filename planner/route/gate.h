/* The gates that a path should pass through, to be on the starboard side of every channel. */
#pragma once

#include "planner/chart/channel.h"
#include "planner/route/problem.h"

/* Offsets along a line across the path, positive to starboard. */
struct gate_span {
    double low_m;
    double high_m;
};

struct gate {
    struct vec2 point; /* on the path */
    struct vec2 starboard;
    double along_m;
    bool in_channel;
    struct channel_cut cut;
    struct gate_span wanted; /* every point of it has the least margin, or is the path's own */
};

struct gates {
    struct gate *items; /* for the owner to free; the first and last are the path's ends */
    size_t count;
    size_t capacity;
};

/* There are none if the path follows no channel. */
struct gates gates_lay(const struct route_problem *problem, const struct path *path);

static inline struct vec2 gate_point(const struct gate *gate, double offset_m)
{
    return vec2_along(gate->point, gate->starboard, offset_m);
}
