/* A situation made by hand: the boat at the origin, heading north at cruising speed. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/chart/chart.h"

#define SCENE_MAX_TARGETS 64
#define SCENE_SPEED_MPS 4.1

struct scene {
    struct params params;
    struct vessel vessel;
    struct route_line line;
    struct situation situation;
    struct target targets[SCENE_MAX_TARGETS];
    struct chart *chart;
};

void scene_init(struct scene *scene);
void scene_release(struct scene *scene);

/* A well-tracked 20 m vessel, with her encounter classified. */
struct target *scene_add_vessel(struct scene *scene, struct vec2 position, double course_deg,
                                double speed_mps);

/* Replaces the chart by one of round obstacles. */
void scene_set_obstacles(struct scene *scene, const struct vec2 *centres, size_t count,
                         double radius_m);
