/* Says what the boat is doing and why, in words that a mariner would use. */
#pragma once

#include "common/event.h"
#include "pilot/guard/guard.h"
#include "planner/avoid/rollout.h"

/* A reason is logged when this changes, not at every small correction. */
struct reason_summary {
    int side; /* of the route's direction: -1 port, 1 starboard */
    int pace; /* -1 faster, 0 as ordered, 1 slowed, 2 stopped, 3 astern */
    uint32_t target_id;
    bool holds_off; /* beside the route, and parallel to it */
    bool guarded;
    bool departs_from_rules;
};

struct reason {
    char text[EVENT_TEXT_SIZE]; /* as of the last decision; empty while only following the route */
    struct reason_summary logged;
    double logged_s;
};

/* `north_rad` is the bearing of true north in the plane. */
void reason_update(struct reason *reason, const struct situation *situation,
                   const struct rollout *rollout, const struct verdict *verdict,
                   struct manoeuvre steered, double north_rad, struct events *events);
