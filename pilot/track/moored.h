/* What a field of moorings says about each radar echo in it. */
#pragma once

#include "planner/avoid/situation.h"

/* Whether the speed of a radar track with so many echoes may be only noise. */
bool moored_is_possible(const struct target *target, unsigned echo_count);

/* Makes a target fixed if it is `possible` and lies among others that are, or that are fixed. Then
 * shortens the guessed length of each fixed echo to what fits between its neighbours. */
void moored_infer(struct target *targets, const bool *possible, size_t count);
