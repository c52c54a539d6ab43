/* How other vessels move. */
#pragma once

#include "evaluator/world/world.h"

/* Whoever steers one vessel. */
struct skipper {
    const struct traffic_plan *plan;
    double course_rad;
    double speed_mps;
    double planned_course_rad;
    double planned_speed_mps;
    double alteration_rad; /* to starboard of the plan, while it gives way */
    size_t next_waypoint;
    size_t next_turn;
    bool turning;
    bool steady; /* nothing is left to change until its next look around */
};

/* Places the vessel where its starting course and speed have it at `time_s`. */
void traffic_start(struct skipper *skipper, struct vessel_truth *vessel,
                   const struct traffic_plan *plan, double time_s);

/* A vessel's look around, once a second: takes the next turn or waypoint, and gives way to the
 * boat. */
void traffic_look(struct skipper *skipper, const struct vessel_truth *vessel,
                  const struct vessel_truth *boat, double time_s);

/* Brings a vessel's velocity a step nearer to what its skipper wants. */
void traffic_steer(struct skipper *skipper, struct vessel_truth *vessel, double step_s);
