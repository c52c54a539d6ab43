/* Scores a voyage on the world's truth. It never sees what the pilot believes, so it serves the
 * in-process simulator and the emulated boat alike. */
#pragma once

#include "evaluator/sim/ruling.h"

#define JUDGE_ARRIVAL_M 20.0

struct judge;

/* `params` give the boat's size and the room that it owes, and `truth` is where the voyage starts.
 * The scenario, the chart (which may be NULL) and the truth are borrowed for the judge's life. */
struct judge *judge_create(const struct scenario *scenario, const struct chart *chart,
                           const struct params *params, const struct truth *truth);
void judge_destroy(struct judge *judge);

/* Call it after each step of the world. Distances are followed between steps too. */
void judge_step(struct judge *judge);

/* Call it when the voyage ends. It scores the encounters that are still open, and fills in the
 * outcome's scores and whether the boat is waiting. */
void judge_finish(struct judge *judge);

/* The encounters that have ended, in the order of their ends. They hold until the next step. */
const struct ruling *judge_rulings(const struct judge *judge, size_t *count);

/* The boat's outline, as it lies now. */
const struct silhouette *judge_hull(const struct judge *judge);

/* The caller adds what only the pilot knows: decisions and failsafes. */
struct outcome *judge_outcome(struct judge *judge);

/* For each of the scenario's vessels. */
const struct closest_pass *judge_closest_pass(const struct judge *judge, size_t vessel);

/* A waypoint before the goal is passed within JUDGE_ARRIVAL_M, or when the pilot says so: it may
 * have been told to turn earlier. */
void judge_pass_waypoints(struct judge *judge, size_t count);
size_t judge_waypoints_passed(const struct judge *judge);
