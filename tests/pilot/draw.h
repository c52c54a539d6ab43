/* Random but valid input for the pilot. Most of it is ordinary, and some is at the limits. */
#pragma once

#include "common/random.h"
#include "pilot/pilot.h"

/* Everything happens near the plane's origin, but for a few places anywhere on Earth. */
struct draw {
    struct random random;
    struct geo_plane plane;
};

bool draw_chance(struct draw *draw, double probability);
struct vec2 draw_point(struct draw *draw);

/* Fit for sea: the guard is on. */
struct params draw_params(struct draw *draw);

/* For the caller to destroy. */
struct chart *draw_chart(struct draw *draw, const struct params *params);

void draw_mission(struct draw *draw, struct mission *mission);
struct order draw_order(struct draw *draw);
struct report draw_report(struct draw *draw, double time_s);

/* Makes the answer to a request a failure, or gives it other corners between the same ends. */
void draw_route(struct draw *draw, struct route *route);
