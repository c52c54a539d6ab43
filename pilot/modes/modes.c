#include "pilot/modes/modes.h"

#include "planner/route/router.h"

#define STATION_SPEED_SHARE 0.5
#define AT_REST_SHARE 0.15

const char *pilot_mode_name(enum mode mode)
{
    static const char *const names[] = {
        [MODE_DISARMED] = "disarmed", [MODE_MANUAL] = "manual",   [MODE_MISSION] = "mission",
        [MODE_STATION] = "station",   [MODE_RETURN] = "return",   [MODE_GOTO] = "goto",
        [MODE_HALTED] = "halted",     [MODE_STOPPED] = "stopped",
    };
    return names[mode];
}

static struct vec2 project(const struct pilot *pilot, struct geo_point point)
{
    return geo_project(&pilot->estimator.plane, point);
}

static void end_leg(struct pilot *pilot, bool arrived, struct pilot_output *output)
{
    /* A leg that began in this very step has nothing to report. */
    if (pilot->leg_meter.running && pilot->leg_meter.leg.start_s < pilot->situation.time_s) {
        pilot->finished_leg = leg_meter_finish(&pilot->leg_meter, arrived, pilot->situation.time_s);
        pilot->finished_leg.number = ++pilot->modes.leg_count;
        output->leg = &pilot->finished_leg;
    }
    pilot->leg_meter.running = false;
}

/* It was for another goal, so a new decision is due at once. */
static void forget_guidance(struct pilot *pilot)
{
    pilot->situation.guidance.clear_m = pilot->situation.guidance.remaining_m = 0;
    pilot->steps_to_decision = 0;
}

static void enter(struct pilot *pilot, enum mode mode, struct pilot_output *output)
{
    struct modes *modes = &pilot->modes;
    end_leg(pilot, false, output);
    navigator_stop(&pilot->navigator);
    health_set_out(&pilot->health, pilot->situation.time_s);
    modes->on_station = modes->held = modes->awaits_way = false;
    modes->by_hand_until_s = -INFINITY;
    modes->person_steers = mode == MODE_MANUAL || (mode == MODE_HALTED && modes->person_steers);
    modes->may_set_out &= mode_is_armed(mode) && !modes->person_steers;
    modes->paused =
        mode != MODE_MISSION && !modes->complete && (modes->paused || modes->mode == MODE_MISSION);
    if (mode_is_autonomous(mode) && !mode_is_autonomous(modes->mode)) {
        const struct own_state *own = &pilot->situation.own;
        pilot->situation.previous = (struct manoeuvre){
            own->heading_rad, pilot->command.throttle > 0 ? greater(own->speed_mps, 0) : 0};
        pilot->follower = (struct follower_state){0};
        fences_project(&modes->fences, &modes->mission, &pilot->estimator.plane);
        modes->home = geo_point_valid(modes->home)
                          ? modes->home
                          : geo_unproject(&pilot->estimator.plane, own->position);
    }
    if (!mode_is_armed(mode)) { /* now, since another order may follow in this step */
        drive_limits_cut(&pilot->drive_limits, 0);
    }
    if (mode != modes->mode) {
        events_add(&output->events, mode == MODE_STOPPED ? EVENT_ALARM : EVENT_INFO, "mode",
                   "%s, from %s%s", pilot_mode_name(mode), pilot_mode_name(modes->mode),
                   modes->paused ? "; the mission is paused" : "");
    }
    modes->mode = mode;
    forget_guidance(pilot);
}

static void set_out(struct pilot *pilot, struct vec2 from, struct vec2 goal, double speed_mps)
{
    pilot->modes.leg_end = (struct leg_end){0};
    navigator_start(&pilot->navigator, &pilot->situation, &pilot->modes.fences, from, goal,
                    speed_mps);
    health_set_out(&pilot->health, pilot->situation.time_s);
    forget_guidance(pilot);
}

/* A mission gives no speed by any value that is not above zero. */
static double speed_or_cruise_mps(const struct pilot *pilot, double speed_mps)
{
    return speed_mps > 0 ? speed_mps : pilot->params.vessel_cruise_speed_mps;
}

static void start_meter(struct pilot *pilot)
{
    const struct modes *modes = &pilot->modes;
    const struct leg leg = {
        .waypoint = (uint32_t)modes->reached + 1,
        .params_version = pilot->params_version,
        .from = geo_unproject(&pilot->estimator.plane, pilot->situation.own.position),
        .to = modes->mission.waypoints[modes->reached].position,
        .ordered_speed_mps = pilot->navigator.speed_mps,
    };
    leg_meter_start(&pilot->leg_meter, &leg, &pilot->situation);
}

static void start_leg(struct pilot *pilot, struct vec2 from)
{
    const struct waypoint *waypoint = &pilot->modes.mission.waypoints[pilot->modes.reached];
    set_out(pilot, from, project(pilot, waypoint->position),
            speed_or_cruise_mps(pilot, waypoint->speed_mps));
    start_meter(pilot);
}

static void take_station(struct pilot *pilot, struct vec2 point, bool floats)
{
    navigator_stop(&pilot->navigator);
    station_restart(&pilot->station);
    pilot->modes.on_station = true;
    pilot->modes.station = point;
    pilot->modes.station_floats = floats;
}

void modes_idle(struct pilot *pilot, enum mode mode, struct pilot_output *output)
{
    enter(pilot, mode, output);
}

void modes_keep_station(struct pilot *pilot, struct pilot_output *output)
{
    enter(pilot, MODE_STATION, output);
    take_station(pilot, pilot->situation.own.position, true);
}

void modes_go_to(struct pilot *pilot, struct geo_point goal, struct pilot_output *output)
{
    enter(pilot, MODE_GOTO, output);
    set_out(pilot, pilot->situation.own.position, project(pilot, goal),
            pilot->params.vessel_cruise_speed_mps);
}

void modes_return(struct pilot *pilot, struct pilot_output *output)
{
    const struct modes *modes = &pilot->modes;
    const bool ends_mission = modes->complete && modes->mission.return_home;
    enter(pilot, MODE_RETURN, output);
    set_out(pilot, pilot->situation.own.position, project(pilot, modes->home),
            speed_or_cruise_mps(pilot, ends_mission ? modes->mission.return_speed_mps : 0));
    pilot->navigator.may_fall_short = true;
}

void modes_take_route(struct pilot *pilot, const struct route *route, struct events *events)
{
    struct navigator *navigator = &pilot->navigator;
    const bool fell_short = navigator->short_m > 0;
    if (route->result == ROUTE_PLANNER_FAILED) {
        events_add(events, EVENT_ALARM, "route", "the route planner has failed%s",
                   navigator->state == NAVIGATOR_FOLLOWING ? "; keeping to the last route" : "");
    }
    if (navigator_take_route(navigator, route, pilot->situation.time_s)) {
        leg_meter_take_route(&pilot->leg_meter, route);
    }
    if (pilot->modes.awaits_way && !pilot->modes.on_station &&
        navigator->state == NAVIGATOR_FOLLOWING && navigator->outcome != ROUTE_CLOSED) {
        pilot->modes.awaits_way = false;
        events_add(events, EVENT_INFO, "route", "the way is open again");
    }
    if (navigator->short_m > 0 && !fell_short) {
        events_add(events, EVENT_WARNING, "route",
                   "home cannot be reached; going to the nearest open water, %.0f m from it",
                   navigator->short_m);
    }
}

/* Sets out from `from` for the next waypoint, or ends the mission there. */
static void carry_on(struct pilot *pilot, struct vec2 from, struct pilot_output *output)
{
    struct modes *modes = &pilot->modes;
    modes->on_station = modes->awaits_way = false;
    if (modes->reached < modes->mission.waypoint_count) {
        start_leg(pilot, from);
        return;
    }
    modes->complete = true;
    events_add(&output->events, EVENT_INFO, "mission", "complete");
    if (modes->mission.return_home) {
        modes_return(pilot, output);
    } else {
        enter(pilot, MODE_STATION, output);
        take_station(pilot, from, false);
    }
}

void modes_sail_mission(struct pilot *pilot, struct pilot_output *output)
{
    enter(pilot, MODE_MISSION, output);
    carry_on(pilot, pilot->situation.own.position, output);
}

void modes_load(struct pilot *pilot, const struct mission *mission, struct pilot_output *output)
{
    struct modes *modes = &pilot->modes;
    end_leg(pilot, false, output);
    modes->mission = *mission;
    modes->has_mission = true;
    modes->complete = false;
    modes->reached = 0;
    pilot->health.was_inside_fence = false;
    if (pilot->estimator.has_plane) {
        fences_project(&modes->fences, mission, &pilot->estimator.plane);
    }
}

/* The line that the operator drew stays. A route round things is planned again, by the new set. */
void modes_restart_leg(struct pilot *pilot)
{
    const struct navigator *navigator = &pilot->navigator;
    if (navigator->state == NAVIGATOR_FOLLOWING && navigator->winding) {
        start_leg(pilot, pilot->situation.own.position);
        return;
    }
    start_meter(pilot);
    pilot->leg_meter.leg.planned_m = pilot->leg_meter.leg.straight_m;
}

bool modes_stops_at_goal(const struct pilot *pilot)
{
    const struct modes *modes = &pilot->modes;
    return modes->mode != MODE_MISSION || modes->on_station ||
           pilot->navigator.outcome != ROUTE_FOUND ||
           modes->reached + 1 >= modes->mission.waypoint_count ||
           modes->mission.waypoints[modes->reached].hold_s > 0;
}

static struct leg_end next_leg_end(const struct pilot *pilot)
{
    const struct modes *modes = &pilot->modes;
    const struct navigator *navigator = &pilot->navigator;
    if (modes_stops_at_goal(pilot)) {
        return leg_end_to_stop(&pilot->situation);
    }
    const struct waypoint *next = &modes->mission.waypoints[modes->reached + 1];
    const struct manoeuvre inward = {
        route_line_course_rad(&navigator->line, route_line_length_m(&navigator->line), 1),
        navigator->speed_mps};
    const struct manoeuvre onward = {
        vec2_bearing_rad(vec2_sub(project(pilot, next->position), navigator->goal)),
        speed_or_cruise_mps(pilot, next->speed_mps)};
    return leg_end_to_turn(&pilot->situation, inward, onward);
}

void modes_plan_arrival(struct pilot *pilot)
{
    if (pilot->navigator.state == NAVIGATOR_FOLLOWING) {
        pilot->modes.leg_end = next_leg_end(pilot);
        pilot->navigator.arrival = pilot->modes.leg_end.arrival;
    }
}

/* A goal that has been left abaft the beam, inside the turning circle, would be circled for ever.
 */
static bool is_missed(const struct pilot *pilot)
{
    const struct own_state *own = &pilot->situation.own;
    const struct vec2 offset = vec2_sub(pilot->navigator.goal, own->position);
    const double radius_m = vessel_turn_radius_m(&pilot->vessel, own->speed_mps);
    const double abeam_m = fabs(vec2_cross(offset, vec2_polar(own->heading_rad, 1)));
    return pilot->navigator.passed_goal && vec2_dot(offset, own->velocity) < 0 &&
           vec2_dot(offset, offset) < 2 * radius_m * abeam_m;
}

static bool has_arrived(const struct pilot *pilot, double radius_m)
{
    /* By the route as well as in a straight line: the goal may be close, behind a mole. */
    const double distance_m =
        greater(vec2_distance(pilot->navigator.goal, pilot->situation.own.position),
                pilot->situation.guidance.remaining_m - pilot->vessel.limits.tightest_m);
    return distance_m <= radius_m ||
           (pilot->navigator.state == NAVIGATOR_FOLLOWING &&
            (distance_m < pilot->modes.leg_end.wheel_over_m || is_missed(pilot)));
}

/* Whether the way back to the station needs a route. */
static bool is_off_station(const struct pilot *pilot)
{
    const struct situation *situation = &pilot->situation;
    const double beyond_m = vec2_distance(situation->own.position, pilot->modes.station) -
                            pilot->params.guidance_station_radius_m;
    return beyond_m > 2 * pilot->vessel.limits.radius_m ||
           (beyond_m > 0 &&
            !waters_passable(&situation->waters, situation->own.position, pilot->modes.station,
                             pilot->params.safety_clearance_m));
}

/* A station that obstacles keep the boat from moves to where the route has ended. */
static void regain_station(struct pilot *pilot, struct events *events)
{
    const struct navigator *navigator = &pilot->navigator;
    if (navigator->outcome != ROUTE_FOUND) {
        events_add(events, EVENT_WARNING, "route", "%s; the station is moved by %.0f m",
                   route_result_text(navigator->outcome),
                   vec2_distance(navigator->goal, pilot->modes.station));
        take_station(pilot, navigator->goal, false);
    }
    navigator_stop(&pilot->navigator);
}

static void hold_station(struct pilot *pilot, struct events *events)
{
    struct modes *modes = &pilot->modes;
    const struct params *params = &pilot->params;
    const struct own_state *own = &pilot->situation.own;
    if (pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        events_add(events, EVENT_WARNING, "route",
                   "no route back to the station: %s; keeping station here",
                   pilot->navigator.failure);
    }
    if (modes->station_floats || pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        take_station(pilot, own->position,
                     own->speed_mps > 2 * AT_REST_SHARE * params->vessel_cruise_speed_mps);
    } else if (pilot->navigator.state != NAVIGATOR_IDLE) {
        if (has_arrived(pilot,
                        greater(params->guidance_station_radius_m / 2, params->vessel_length_m))) {
            regain_station(pilot, events);
        }
    } else if (is_off_station(pilot)) {
        set_out(pilot, own->position, modes->station,
                STATION_SPEED_SHARE * params->vessel_cruise_speed_mps);
    }
}

static void await_way(struct pilot *pilot, struct events *events)
{
    struct modes *modes = &pilot->modes;
    const struct navigator *navigator = &pilot->navigator;
    /* A try that finds no way on ends where the boat is. If each moved the station there, a current
     * would carry the boat little by little onto what closes the way. */
    const bool stays = modes->awaits_way && vec2_distance(navigator->goal, navigator->origin) <
                                                pilot->params.guidance_arrival_radius_m;
    if (!modes->awaits_way) {
        events_add(events, EVENT_ALARM, "route", "%s; waiting here, and trying again every %.0f s",
                   route_result_text(ROUTE_CLOSED), NAVIGATOR_RETRY_S);
    }
    modes->awaits_way = true;
    modes->awaited_goal = navigator->destination;
    modes->awaited_speed_mps = navigator->speed_mps;
    modes->hold_until_s = pilot->situation.time_s + NAVIGATOR_RETRY_S;
    take_station(pilot, stays ? modes->station : navigator->goal, false);
}

static void try_way_again(struct pilot *pilot)
{
    struct modes *modes = &pilot->modes;
    modes->on_station = false;
    set_out(pilot, pilot->situation.own.position, modes->awaited_goal, modes->awaited_speed_mps);
    pilot->navigator.may_fall_short = modes->mode == MODE_RETURN;
}

static void arrive(struct pilot *pilot, struct pilot_output *output)
{
    struct modes *modes = &pilot->modes;
    const struct vec2 goal = pilot->navigator.goal;
    const bool covered = pilot->navigator.outcome == ROUTE_GOAL_COVERED;
    if (covered) {
        events_add(&output->events, EVENT_WARNING, "route",
                   "%s; the nearest safe place, %.0f m from it, counts as the goal",
                   route_result_text(ROUTE_GOAL_COVERED),
                   vec2_distance(goal, pilot->navigator.destination));
    }
    if (modes->mode != MODE_MISSION) {
        if (pilot->navigator.short_m > 0) {
            events_add(&output->events, EVENT_WARNING, "mission",
                       "as near to home as the boat can go; keeping station %.0f m from it",
                       pilot->navigator.short_m);
        } else {
            events_add(&output->events, EVENT_INFO, "mission",
                       modes->mode == MODE_RETURN ? "home" : "at the position");
        }
        enter(pilot, MODE_STATION, output);
        take_station(pilot, goal, false);
        return;
    }
    const double hold_s = modes->mission.waypoints[modes->reached++].hold_s;
    end_leg(pilot, true, output);
    events_add(&output->events, EVENT_INFO, "leg", "reached waypoint %zu of %zu", modes->reached,
               modes->mission.waypoint_count);
    if (hold_s > 0) {
        modes->hold_until_s = pilot->situation.time_s + hold_s;
        take_station(pilot, goal, false);
    } else {
        const bool rounds = pilot->navigator.state == NAVIGATOR_FOLLOWING;
        const double radius_m = modes->leg_end.radius_m;
        carry_on(pilot, goal, output);
        navigator_round_corner(&pilot->navigator, rounds ? radius_m : 0);
    }
}

static void give_up(struct pilot *pilot, struct pilot_output *output)
{
    const char *why = pilot->navigator.failure;
    if (pilot->modes.mode == MODE_MISSION) {
        events_add(&output->events, EVENT_ALARM, "route",
                   "no route to waypoint %zu: %s; skip it or load another mission",
                   pilot->modes.reached + 1, why);
    } else {
        events_add(&output->events, EVENT_ALARM, "route", "no route %s: %s; keeping station",
                   pilot->modes.mode == MODE_RETURN ? "home" : "to the goal", why);
    }
    modes_keep_station(pilot, output);
}

void modes_step(struct pilot *pilot, struct pilot_output *output)
{
    const struct modes *modes = &pilot->modes;
    if (modes->on_station) {
        const bool due = pilot->situation.time_s >= modes->hold_until_s;
        if (due && modes->awaits_way) {
            try_way_again(pilot);
        } else if (due && modes->mode == MODE_MISSION) {
            carry_on(pilot, pilot->situation.own.position, output);
        } else {
            hold_station(pilot, &output->events);
        }
    } else if (pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        give_up(pilot, output);
    } else if (has_arrived(pilot, pilot->params.guidance_arrival_radius_m)) {
        if (pilot->navigator.outcome == ROUTE_CLOSED) {
            await_way(pilot, &output->events);
        } else {
            arrive(pilot, output);
        }
    }
}
