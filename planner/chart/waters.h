/* Where the boat may go: the chart's hazards and coverage, the mission's fences, and obstacles, as
 * one set of distance queries in the chart's plane. Queries are pure and allocate nothing. */
#pragma once

#include "common/mission.h"
#include "planner/chart/obstacle.h"

/* A mission's fences, in the plane. */
struct fences {
    size_t count;
    struct mission_fence items[MISSION_MAX_FENCES];
    struct vec2 vertices[MISSION_MAX_FENCE_VERTICES];
};

/* Any may be NULL: with none, all water is open. */
struct waters {
    const struct chart *chart;
    const struct fences *fences;
    const struct obstacle_list *obstacles;
};

void fences_project(struct fences *fences, const struct mission *mission,
                    const struct geo_plane *plane);

/* Distance to one fence, negative on its wrong side. */
double fences_clearance_m(const struct fences *fences, size_t index, struct vec2 point);

/* Copies the fences that the point is on the right side of. */
void fences_uncrossed(const struct fences *fences, struct vec2 point, struct fences *uncrossed);

/* Appends the fences' outlines, but for a circle to stay inside, which edges cannot express. */
void fences_add_edges(const struct fences *fences, struct edge_list *edges);

/* One fence as an area or a circle, which borrows the fences and `size`. */
struct chart_shape fences_shape(const struct fences *fences, size_t index, uint32_t *size);

/* Distance to the nearest place where the boat may not be, and negative by the distance to open
 * water when the point is such a place. Searches no farther than limit_m, and returns +-limit_m.
 * Where a circle, line or fence overlaps another hazard, open water may be farther than it says. */
double waters_clearance_m(const struct waters *waters, struct vec2 point, double limit_m);

/* How far a point can move along a unit direction before it comes within margin_m of a boundary,
 * up to limit_m. A boundary that is already within the margin stops it, at 0, only if the move
 * would bring it closer. Each edge is a boundary of its own, from whichever side it is met. */
double waters_run_m(const struct waters *waters, struct vec2 from, struct vec2 direction,
                    double margin_m, double limit_m);

/* Whether that run reaches `to`. */
bool waters_passable(const struct waters *waters, struct vec2 from, struct vec2 to,
                     double margin_m);

/* The lowest limit among the slow zones within reach_m of the point; INFINITY if there is none. */
double waters_speed_limit_mps(const struct waters *waters, struct vec2 point, double reach_m);
