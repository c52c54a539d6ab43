/* The modes: entering them, and moving from one goal to the next within them. */
#pragma once

#include "pilot/state.h"

/* Each of these leaves the present mode, which ends an open leg and pauses an unfinished mission.
 * An idle mode is one with no goal. */
void modes_idle(struct pilot *pilot, enum mode mode, struct pilot_output *output);
void modes_sail_mission(struct pilot *pilot, struct pilot_output *output);
void modes_go_to(struct pilot *pilot, struct geo_point goal, struct pilot_output *output);
/* If home cannot be reached, the boat goes as near to it as it can. */
void modes_return(struct pilot *pilot, struct pilot_output *output);
void modes_keep_station(struct pilot *pilot, struct pilot_output *output);

/* Takes a mission from its first waypoint, without setting out. */
void modes_load(struct pilot *pilot, const struct mission *mission, struct pilot_output *output);

/* Takes the planner's answer, and says so if it has failed or stops short of home. */
void modes_take_route(struct pilot *pilot, const struct route *route, struct events *events);

/* Begins the open leg again from here, under other parameters. */
void modes_restart_leg(struct pilot *pilot);

/* Whether the boat will wait at its present goal, rather than turn onto another leg. */
bool modes_stops_at_goal(const struct pilot *pilot);

/* Acts on arrivals, on a goal with no route, and on drifting off station. */
void modes_step(struct pilot *pilot, struct pilot_output *output);

/* Tells the navigator how to come to its goal. It is due before each guidance. */
void modes_plan_arrival(struct pilot *pilot);
