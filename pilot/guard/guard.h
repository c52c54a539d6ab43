/* The guard: the only way to the motor in the autonomous modes. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/vessel/trajectory.h"

enum guard_cause {
    GUARD_PASSED,
    GUARD_INVALID, /* not a trajectory that the boat may sail */
    GUARD_LAND,    /* or a fence */
    GUARD_VESSEL,
};

/* Zeroed, it holds no escape yet. */
struct guard {
    struct trajectory escape;
};

struct verdict {
    const struct trajectory *trajectory; /* the proposal, or the guard's escape; always finite */
    enum guard_cause cause;
    const struct target *target; /* with GUARD_VESSEL */
    bool cornered;               /* no escape passes the check */
};

/* Once a decision. The proposal starts at the situation's time. */
struct verdict guard_review(struct guard *guard, const struct situation *situation,
                            const struct trajectory *proposal);
