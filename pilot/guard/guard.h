/* The guard: the only way to the motor in the autonomous modes.
 *
 * It rolls a proposal forward on the vessel model for a few seconds, and passes it if a safe and
 * rule-abiding escape still remains after that. Otherwise it substitutes a near manoeuvre that
 * is itself such an escape or, when there is none, the least harmful. It has no state, and reads no
 * parameter that evolution may change. */
#pragma once

#include "planner/avoid/situation.h"

enum guard_cause {
    GUARD_PASSED,
    GUARD_INVALID, /* not a number, or faster than ordered */
    GUARD_LAND,    /* or a fence */
    GUARD_VESSEL,
    GUARD_RULES,
};

struct verdict {
    struct manoeuvre manoeuvre; /* always finite, and no faster than ordered */
    enum guard_cause cause;
    const struct target *target; /* with GUARD_VESSEL */
    bool cornered;               /* nothing comes near to keeping the distances */
};

struct verdict guard_review(const struct situation *situation, struct manoeuvre proposal);
