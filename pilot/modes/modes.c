#include "pilot/modes/modes.h"

#include "planner/avoid/handling.h"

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
    if (pilot->meter.running && pilot->meter.leg.start_s < pilot->situation.time_s) {
        pilot->finished_leg = meter_finish(&pilot->meter, arrived, pilot->situation.time_s);
        pilot->finished_leg.number = ++pilot->passage.leg_count;
        output->leg = &pilot->finished_leg;
    }
    pilot->meter.running = false;
}

/* It was for another goal, so a new decision is due at once. */
static void forget_guidance(struct pilot *pilot)
{
    pilot->situation.guidance.clear_m = pilot->situation.guidance.remaining_m = 0;
    pilot->steps_to_decision = 0;
}

static void enter(struct pilot *pilot, enum mode mode, struct pilot_output *output)
{
    struct passage *passage = &pilot->passage;
    end_leg(pilot, false, output);
    navigator_stop(&pilot->navigator);
    health_set_out(&pilot->health, pilot->situation.time_s);
    passage->on_station = passage->held = false;
    passage->by_hand_until_s = -INFINITY;
    passage->person_steers = mode == MODE_MANUAL || (mode == MODE_HALTED && passage->person_steers);
    passage->may_set_out &= mode_is_armed(mode) && !passage->person_steers;
    passage->paused = mode != MODE_MISSION && !passage->complete &&
                      (passage->paused || passage->mode == MODE_MISSION);
    if (mode_is_autonomous(mode) && !mode_is_autonomous(passage->mode)) {
        const struct own_state *own = &pilot->situation.own;
        pilot->situation.previous = (struct manoeuvre){
            own->heading_rad, pilot->command.throttle > 0 ? greater(own->speed_mps, 0) : 0};
        pilot->steering = (struct steering){.helm = pilot->command.steering};
        fences_project(&passage->fences, &passage->mission, &pilot->estimator.plane);
        passage->home = geo_point_valid(passage->home)
                            ? passage->home
                            : geo_unproject(&pilot->estimator.plane, own->position);
    }
    if (!mode_is_armed(mode)) { /* now, since another order may follow in this step */
        throttle_cut(&pilot->throttle, 0);
    }
    if (mode != passage->mode) {
        events_add(&output->events, mode == MODE_STOPPED ? EVENT_ALARM : EVENT_INFO, "mode",
                   "%s, from %s%s", pilot_mode_name(mode), pilot_mode_name(passage->mode),
                   passage->paused ? "; the mission is paused" : "");
    }
    passage->mode = mode;
    forget_guidance(pilot);
}

static void set_out(struct pilot *pilot, struct vec2 from, struct vec2 goal, double speed_mps)
{
    navigator_start(&pilot->navigator, &pilot->situation, &pilot->passage.fences, from, goal,
                    speed_mps);
    health_set_out(&pilot->health, pilot->situation.time_s);
    forget_guidance(pilot);
}

/* A mission gives no speed by any value that is not above zero. */
static double speed_or_cruise_mps(const struct pilot *pilot, double speed_mps)
{
    return speed_mps > 0 ? speed_mps : pilot->params.vessel_cruise_speed_mps;
}

static void start_leg(struct pilot *pilot, struct vec2 from)
{
    const struct passage *passage = &pilot->passage;
    const struct waypoint *waypoint = &passage->mission.waypoints[passage->reached];
    set_out(pilot, from, project(pilot, waypoint->position),
            speed_or_cruise_mps(pilot, waypoint->speed_mps));
    const struct leg leg = {
        .waypoint = (uint32_t)passage->reached + 1,
        .params_version = pilot->params_version,
        .from = geo_unproject(&pilot->estimator.plane, pilot->situation.own.position),
        .to = waypoint->position,
        .ordered_speed_mps = pilot->navigator.speed_mps,
    };
    meter_start(&pilot->meter, &leg, &pilot->situation);
}

static void take_station(struct pilot *pilot, struct vec2 point, bool floats)
{
    navigator_stop(&pilot->navigator);
    pilot->passage.on_station = true;
    pilot->passage.station = point;
    pilot->passage.station_floats = floats;
}

void passage_idle(struct pilot *pilot, enum mode mode, struct pilot_output *output)
{
    enter(pilot, mode, output);
}

void passage_keep_station(struct pilot *pilot, struct pilot_output *output)
{
    enter(pilot, MODE_STATION, output);
    take_station(pilot, pilot->situation.own.position, true);
}

void passage_go_to(struct pilot *pilot, struct geo_point goal, struct pilot_output *output)
{
    enter(pilot, MODE_GOTO, output);
    set_out(pilot, pilot->situation.own.position, project(pilot, goal),
            pilot->params.vessel_cruise_speed_mps);
}

void passage_return(struct pilot *pilot, struct pilot_output *output)
{
    const struct passage *passage = &pilot->passage;
    const bool ends_mission = passage->complete && passage->mission.return_home;
    enter(pilot, MODE_RETURN, output);
    set_out(pilot, pilot->situation.own.position, project(pilot, passage->home),
            speed_or_cruise_mps(pilot, ends_mission ? passage->mission.return_speed_mps : 0));
    pilot->navigator.may_fall_short = true;
}

void passage_take_route(struct pilot *pilot, const struct route *route, struct events *events)
{
    struct navigator *navigator = &pilot->navigator;
    const bool fell_short = navigator->short_m > 0;
    if (route->result == ROUTE_PLANNER_FAILED) {
        events_add(events, EVENT_ALARM, "route", "the route planner has failed%s",
                   navigator->state == NAVIGATOR_FOLLOWING ? "; keeping to the last route" : "");
    }
    if (navigator_take_route(navigator, route, pilot->situation.time_s)) {
        meter_take_route(&pilot->meter, route);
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
    struct passage *passage = &pilot->passage;
    passage->on_station = false;
    if (passage->reached < passage->mission.waypoint_count) {
        start_leg(pilot, from);
        return;
    }
    passage->complete = true;
    events_add(&output->events, EVENT_INFO, "mission", "complete");
    if (passage->mission.return_home) {
        passage_return(pilot, output);
    } else {
        enter(pilot, MODE_STATION, output);
        take_station(pilot, from, false);
    }
}

void passage_sail_mission(struct pilot *pilot, struct pilot_output *output)
{
    enter(pilot, MODE_MISSION, output);
    carry_on(pilot, pilot->situation.own.position, output);
}

void passage_load(struct pilot *pilot, const struct mission *mission, struct pilot_output *output)
{
    struct passage *passage = &pilot->passage;
    end_leg(pilot, false, output);
    passage->mission = *mission;
    passage->has_mission = true;
    passage->complete = false;
    passage->reached = 0;
    pilot->health.was_inside_fence = false;
    if (pilot->estimator.has_plane) {
        fences_project(&passage->fences, mission, &pilot->estimator.plane);
    }
}

void passage_restart_leg(struct pilot *pilot)
{
    const struct vec2 start = pilot->navigator.origin;
    const struct vec2 goal = pilot->navigator.goal;
    /* Abreast of the boat on the line that the operator drew, if she has not had to leave it. */
    const bool straight =
        pilot->navigator.state != NAVIGATOR_FOLLOWING || pilot->navigator.route.point_count == 2;
    const struct vec2 here = pilot->situation.own.position;
    start_leg(pilot, straight ? vec2_along(start, vec2_sub(goal, start),
                                           vec2_segment_fraction(here, start, goal))
                              : here);
}

bool passage_stops_at_goal(const struct pilot *pilot)
{
    const struct passage *passage = &pilot->passage;
    return passage->mode != MODE_MISSION || passage->on_station ||
           passage->reached + 1 >= passage->mission.waypoint_count ||
           passage->mission.waypoints[passage->reached].hold_s > 0;
}

static double reaction_m(const struct pilot *pilot)
{
    return pilot->situation.own.speed_mps * handling_reaction_s(&pilot->params);
}

/* How far short of a waypoint to put the helm over, so that the turn ends on the next leg. */
static double wheel_over_m(const struct pilot *pilot)
{
    const struct passage *passage = &pilot->passage;
    const struct situation *situation = &pilot->situation;
    const double radius_m = handling_steered_radius_m(&pilot->params);
    const struct waypoint *waypoint = &passage->mission.waypoints[passage->reached];
    if (passage_stops_at_goal(pilot)) {
        return 0;
    }
    const struct vec2 onward =
        vec2_sub(project(pilot, waypoint[1].position), pilot->navigator.goal);
    const double turn_rad = angle_wrap(vec2_bearing_rad(onward) - situation->own.heading_rad);
    const double half_rad = fabs(turn_rad) / 2;
    return radius_m * lesser(tan(half_rad), 1) + reaction_m(pilot) * lesser(2 * sin(half_rad), 1);
}

static bool has_arrived(const struct pilot *pilot, double radius_m)
{
    const struct own_state *own = &pilot->situation.own;
    const struct vec2 offset = vec2_sub(pilot->navigator.goal, own->position);
    const double turning_m = pilot->params.vessel_turning_radius_m;
    /* By the route as well as by the crow: the goal may be close, behind a mole. */
    const double distance_m =
        greater(vec2_length(offset), pilot->situation.guidance.remaining_m - turning_m);
    if (distance_m >
        greater(radius_m, handling_steered_radius_m(&pilot->params) + reaction_m(pilot))) {
        return false;
    }
    /* A goal left abeam inside the turning circle would be circled for ever. */
    const bool passed = distance_m < turning_m && vec2_dot(offset, own->velocity) < 0 &&
                        own->speed_mps > AT_REST_SHARE * pilot->params.vessel_cruise_speed_mps;
    return distance_m <= radius_m || (pilot->navigator.state == NAVIGATOR_FOLLOWING &&
                                      (passed || distance_m < wheel_over_m(pilot)));
}

static void hold_station(struct pilot *pilot, struct events *events)
{
    struct passage *passage = &pilot->passage;
    const struct params *params = &pilot->params;
    const struct own_state *own = &pilot->situation.own;
    if (pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        events_add(events, EVENT_WARNING, "route",
                   "no route back to the station: %s; keeping station here",
                   pilot->navigator.failure);
    }
    if (passage->station_floats || pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        take_station(pilot, own->position,
                     own->speed_mps > 2 * AT_REST_SHARE * params->vessel_cruise_speed_mps);
    } else if (pilot->navigator.state != NAVIGATOR_IDLE) {
        if (has_arrived(pilot, params->guidance_station_radius_m / 2)) {
            navigator_stop(&pilot->navigator);
        }
    } else if (vec2_distance(own->position, passage->station) > params->guidance_station_radius_m) {
        set_out(pilot, own->position, passage->station,
                STATION_SPEED_SHARE * params->vessel_cruise_speed_mps);
    }
}

static void arrive(struct pilot *pilot, struct pilot_output *output)
{
    struct passage *passage = &pilot->passage;
    const struct vec2 goal = pilot->navigator.goal;
    if (passage->mode != MODE_MISSION) {
        if (pilot->navigator.short_m > 0) {
            events_add(&output->events, EVENT_WARNING, "mission",
                       "as near to home as the boat can go; keeping station %.0f m from it",
                       pilot->navigator.short_m);
        } else {
            events_add(&output->events, EVENT_INFO, "mission",
                       passage->mode == MODE_RETURN ? "home" : "at the position");
        }
        enter(pilot, MODE_STATION, output);
        take_station(pilot, goal, false);
        return;
    }
    const double hold_s = passage->mission.waypoints[passage->reached++].hold_s;
    end_leg(pilot, true, output);
    events_add(&output->events, EVENT_INFO, "leg", "reached waypoint %zu of %zu", passage->reached,
               passage->mission.waypoint_count);
    if (hold_s > 0) {
        passage->hold_until_s = pilot->situation.time_s + hold_s;
        take_station(pilot, goal, false);
    } else {
        carry_on(pilot, goal, output);
    }
}

static void give_up(struct pilot *pilot, struct pilot_output *output)
{
    const char *why = pilot->navigator.failure;
    if (pilot->passage.mode == MODE_MISSION) {
        events_add(&output->events, EVENT_ALARM, "route",
                   "no route to waypoint %zu: %s; skip it or load another mission",
                   pilot->passage.reached + 1, why);
    } else {
        events_add(&output->events, EVENT_ALARM, "route", "no route %s: %s; keeping station",
                   pilot->passage.mode == MODE_RETURN ? "home" : "to the goal", why);
    }
    passage_keep_station(pilot, output);
}

void passage_step(struct pilot *pilot, struct pilot_output *output)
{
    const struct passage *passage = &pilot->passage;
    if (passage->on_station) {
        if (passage->mode == MODE_MISSION && pilot->situation.time_s >= passage->hold_until_s) {
            carry_on(pilot, pilot->situation.own.position, output);
        } else {
            hold_station(pilot, &output->events);
        }
    } else if (pilot->navigator.state == NAVIGATOR_NO_ROUTE) {
        give_up(pilot, output);
    } else if (has_arrived(pilot, pilot->params.guidance_arrival_radius_m)) {
        arrive(pilot, output);
    }
}
