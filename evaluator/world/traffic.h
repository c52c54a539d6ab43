/* How other vessels follow their plans. lookout.h has what makes them leave a plan. */
#pragma once

#include "evaluator/world/world.h"

#define TRAFFIC_ACCELERATION_MPS2 0.15
/* The largest angle between a vessel's course and the leg that it is leaving or regaining. */
#define TRAFFIC_ALTERATION_RAD (40 * DEGREE_RAD)

/* Whoever steers one vessel. */
struct skipper {
    const struct traffic_plan *plan;
    double course_rad;
    double speed_mps;
    double planned_course_rad;
    double planned_speed_mps;
    double wanted_course_rad;
    double wanted_speed_mps;
    /* To starboard of the plan: metres from its leg while it has waypoints, and otherwise radians
     * from its course. */
    double departure;
    double speed_limit_mps;
    struct vec2 leg_start;
    size_t next_waypoint;
    size_t next_turn;
    size_t next_fix;
    bool giving_way;
    bool turning;
    bool steady; /* nothing is left to change until it next navigates */
};

static inline bool traffic_on_leg(const struct skipper *skipper)
{
    return skipper->next_waypoint < skipper->plan->waypoint_count;
}

double traffic_turning_radius_m(double length_m);

/* Places the vessel where its starting course and speed have it at `time_s`. */
void traffic_start(struct skipper *skipper, struct vessel_truth *vessel,
                   const struct traffic_plan *plan, double time_s);

/* Once a second: takes the next turn or waypoint, and chooses a course and speed. */
void traffic_navigate(struct skipper *skipper, const struct vessel_truth *vessel, double time_s);

/* Moves the vessel by a step, turning towards that course and speed. */
void traffic_move(struct skipper *skipper, struct vessel_truth *vessel, double step_s);

/* In place of both, for a recorded vessel: puts it where its fixes have it. Before the first and
 * after the last it is far out of the scene. Time must not go back. */
void traffic_replay(struct skipper *skipper, struct vessel_truth *vessel, double time_s);
