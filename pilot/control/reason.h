/* Says why the boat is doing what she does, in words that a mariner would use. */
#pragma once

#include "common/event.h"
#include "pilot/guard/guard.h"

/* The summary of a manoeuvre. A reason is logged when this changes, not at every small correction.
 */
struct reason_summary {
    int side; /* of the route's course: -1 port, 1 starboard */
    int pace; /* 0 as ordered, 1 slowed, 2 stopped, 3 astern */
    uint32_t target_id;
    bool guarded;
};

struct reason {
    char text[EVENT_TEXT_SIZE]; /* as of the last decision; empty while only following the route */
    struct reason_summary logged;
    double logged_s;
};

/* `north_rad` is the bearing of true north in the plane. */
void reason_update(struct reason *reason, const struct situation *situation,
                   const struct verdict *verdict, struct manoeuvre steered, double north_rad,
                   struct events *events);
