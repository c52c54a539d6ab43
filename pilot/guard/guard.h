/* The guard: the only way to the motor in the autonomous modes. */
#pragma once

#include "pilot/guard/room.h"

enum guard_cause {
    GUARD_PASSED,
    GUARD_INVALID, /* not a trajectory that the boat may sail */
    GUARD_LAND,    /* or a fence */
    GUARD_VESSEL,
};

/* An escape, its kind, and the room that it leaves. */
struct guard_option {
    struct escape escape;
    size_t kind;
    struct room room;
};

/* Zeroed, it holds no escape yet. */
struct guard {
    double holds_until_s;   /* all of this is out of date after a pause in the decisions */
    struct trajectory plan; /* the proposal that the escape begins with */
    struct guard_option held;
    bool escaping;
    double least_lack_m; /* since an escape last passed */
    struct sweep_boat boat;
    struct room_gained gained;
    struct trajectory steered;
};

struct verdict {
    const struct trajectory *trajectory; /* always finite; it holds until the next review */
    enum guard_cause cause;
    const struct target *target; /* with GUARD_VESSEL */
    bool cornered;               /* no escape passes the check */
};

/* Once a decision. The proposal starts at the situation's time. One that passes is returned as a
 * copy, whose positions are replaced if they are not where the boat is. */
struct verdict guard_review(struct guard *guard, const struct situation *situation,
                            const struct trajectory *proposal);
