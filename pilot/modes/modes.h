/* The modes: entering them, and moving from one goal to the next within them. */
#pragma once

#include "pilot/state.h"

/* Each of these leaves the present mode, which ends an open leg and pauses an unfinished mission.
 * An idle mode is one with no goal. */
void passage_idle(struct pilot *pilot, enum mode mode, struct pilot_output *output);
void passage_sail_mission(struct pilot *pilot, struct pilot_output *output);
void passage_go_to(struct pilot *pilot, struct geo_point goal, struct pilot_output *output);
/* If home cannot be reached, the boat goes as near to it as it can. */
void passage_return(struct pilot *pilot, struct pilot_output *output);
void passage_keep_station(struct pilot *pilot, struct pilot_output *output);

/* Takes a mission from its first waypoint, without setting out. */
void passage_load(struct pilot *pilot, const struct mission *mission, struct pilot_output *output);

/* Takes the planner's answer, and says so if it has failed or stops short of home. */
void passage_take_route(struct pilot *pilot, const struct route *route, struct events *events);

/* Begins the open leg again from here, under other parameters. */
void passage_restart_leg(struct pilot *pilot);

/* Whether the boat will wait at her present goal, rather than turn onto another leg. */
bool passage_stops_at_goal(const struct pilot *pilot);

/* Acts on arrivals, on a goal with no route, and on drifting off station. */
void passage_step(struct pilot *pilot, struct pilot_output *output);
