/* The mission on which a boat measures itself: turns both ways, speeds from idle to near the top,
 * coasting and stops, all inside a circle. */
#pragma once

#include "common/mission.h"
#include "common/params.h"

#define MANOEUVRES_NAME "cox commission"

struct manoeuvres_area {
    struct geo_point centre;
    double radius_m;
};

/* The smallest circle in which the boat has room for them. */
double manoeuvres_least_radius_m(const struct params *params);

/* Replaces the mission's name and waypoints, and adds the circle to its fences. By the model they
 * end somewhat before `duration_s`, with a stop. Refuses a circle that is too small, a boat that is
 * not well inside it, and a mission that has no room for another fence. */
bool manoeuvres_plan(const struct params *params, struct manoeuvres_area area,
                     struct geo_point boat, double heading_rad, double duration_s,
                     struct mission *mission, struct error *error);
