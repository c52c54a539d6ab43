/* Follows the navigator's route. */
#pragma once

#include "pilot/control/navigator.h"
#include "planner/vessel/trajectory.h"

/* `in_encounter` holds the boat out where avoiding has put her, instead of back onto the route. */
struct guidance guidance_make(struct navigator *navigator, const struct situation *situation,
                              bool in_encounter);

/* The trajectory that carries out a manoeuvre: along the route if it is the one that the guidance
 * wanted, and otherwise straight. While a corner waits for its route, the old one stays. */
void guidance_trajectory(const struct navigator *navigator, const struct situation *situation,
                         struct manoeuvre manoeuvre, struct trajectory *trajectory);
