/* What kind of vessel a target is, and the water that its hull covers. */
#pragma once

#include "pilot/track/covariance.h"
#include "pilot/track/transmission.h"

/* By its navigational status, or else by its type of ship. */
enum target_kind outline_kind(const struct transmission *ais);

/* Gives a target its outline, from its motion and from what it has sent, which may be nothing. Its
 * position is the AIS antenna's or the echo's beforehand, and the outline's centre afterwards. */
void outline_draw(struct target *target, const struct transmission *ais);

/* About how many deviations of `error` a point lies outside the outline; 0 if it is inside. */
double outline_surprise(const struct target *target, struct vec2 point,
                        struct plane_covariance error);
