/* Says where the navigator's route leads from here, and how fast the boat may go. */
#pragma once

#include "pilot/control/navigator.h"

/* What the rest of the pilot knows. */
struct guidance_orders {
    double most_mps; /* of a failsafe; or INFINITY. With 0 the boat lies still */
    bool stops_at_goal;
    bool avoiding; /* a plan is being sailed, which a new route would upset */
};

/* Sets situation->guidance. */
void guidance_update(struct situation *situation, struct navigator *navigator,
                     struct guidance_orders orders);
