/* The guard's geometry and margins: how much room a sweep leaves. */
#pragma once

#include "pilot/guard/sweep.h"

enum room_barrier {
    ROOM_CHART,
    ROOM_FENCES,
    ROOM_MOORED,
    ROOM_BARRIER_COUNT
};

/* A boat that starts inside a margin may stay there, but not give back what it gains. So no more is
 * asked of it than the greatest distance that it has had from each kind of barrier. */
struct room_gained {
    double distance_m[ROOM_BARRIER_COUNT];
    size_t fence_count;
};

struct room {
    double lack_m;               /* 0 if every margin is kept; more is worse */
    const struct target *target; /* what it lacks most from; NULL for land or a fence */
};

void room_gain(struct room_gained *gained, const struct situation *situation, bool afresh);

/* Gives up, with a lack no lower, once that is above limit_m. */
struct room room_measure(const struct situation *situation, const struct room_gained *gained,
                         struct sweep sweep, double limit_m);
