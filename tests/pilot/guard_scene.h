/* A situation for the guard alone: the default boat at the origin, heading north at cruising speed.
 */
#pragma once

#include "pilot/guard/guard.h"
#include "planner/chart/chart.h"

#define CRUISE_MPS 4.1

struct guard_scene {
    struct params params;
    struct vessel vessel;
    struct situation situation;
    struct target targets[4];
    struct chart *chart;
    struct guard guard;
};

/* There is one at a time: each replaces the last. */
struct guard_scene *guard_scene_open(void);

/* After a change of the parameters. */
void guard_scene_refit(struct guard_scene *scene);

void guard_scene_set_way(struct guard_scene *scene, double heading_deg, double speed_mps,
                         struct vec2 current);

/* A perfectly tracked vessel of 20 m by 4 m, which is fixed if its speed is 0. */
struct target *guard_scene_add(struct guard_scene *scene, struct vec2 position, double course_deg,
                               double speed_mps);

/* Replaces the chart by one whose open water is a box. */
void guard_scene_set_basin(struct guard_scene *scene, double west_m, double south_m, double east_m,
                           double north_m);
