#include "pilot/guard/sweep.h"

/* These describe the controller. tests/pilot/test_model.c holds them to the real one. */
#define MOST_CRAB 0.8       /* the sine of the angle between heading and course */
#define LEAST_WAY_SHARE 0.2 /* of the cruising speed, which it keeps in a following stream */
#define COASTING_SHARE 0.12 /* it brakes down to this, and begins only above twice this */
#define ON_COURSE_RAD 0.2   /* beyond this it stays in gear, to steer */

/* A change of velocity may come late by this, and by this share of the time spent manoeuvring. */
#define LATE_S 0.9
#define LATE_SHARE 0.05
#define SET_SHARE 0.4 /* of that time, for which a stream may go on setting the boat */

#define HESITATION_S 0.4   /* the estimate is late, and a long step moves the helm early */
#define EITHER_WAY_RAD 2.8 /* an order to turn so far might be obeyed to either side */

#define DRIFTING_S 25.0 /* after a stop: long enough to get under way again */
#define LONG_STEP_S 5.0
#define STEADY 0.04 /* radians, and shares of the cruising speed */

/* The controller begins a plan's turns early, by the time that the boat takes to answer. */
struct manoeuvre sweep_order(const struct situation *situation, const struct escape *escape,
                             double time_s)
{
    if (time_s >= escape->leg_from_s) {
        return time_s >= escape->ending_from_s ? escape->ending : escape->leg;
    }
    const struct trajectory_point due = trajectory_at(escape->plan, time_s);
    const struct trajectory_point soon =
        trajectory_at(escape->plan, time_s + situation->vessel->limits.reaction_s);
    const bool ahead = lesser(due.speed_mps, soon.speed_mps) > 0;
    return (struct manoeuvre){ahead ? soon.course_rad : due.course_rad, due.speed_mps};
}

static struct manoeuvre through_water(const struct situation *situation, struct manoeuvre order)
{
    if (order.speed_mps <= 0) {
        return order;
    }
    const struct vec2 course = vec2_polar(order.course_rad, 1);
    const double least_mps = lesser(situation->vessel->cruise_mps, 2 * order.speed_mps);
    const struct vec2 way = {vec2_cross(situation->own.current, course),
                             greater(order.speed_mps - vec2_dot(situation->own.current, course),
                                     LEAST_WAY_SHARE * least_mps)};
    const double crab = clamp(way.x / greater(vec2_length(way), 1e-9), -MOST_CRAB, MOST_CRAB);
    return (struct manoeuvre){order.course_rad - asin(crab), vec2_length(way)};
}

static struct drive_command steer(struct sweep_boat *boat, const struct situation *situation,
                                  struct manoeuvre order, double step_s)
{
    const struct vessel *vessel = situation->vessel;
    const struct vessel_motion *motion = &boat->motion;
    const double surge_mps = motion->surge_mps;
    const double error_rad = angle_wrap(order.course_rad - boat->heading_rad);
    const bool stops = order.speed_mps == 0;
    boat->unsure = !stops && fabs(error_rad) > EITHER_WAY_RAD;
    boat->braking = stops && surge_mps > (2 - boat->braking) * COASTING_SHARE * vessel->cruise_mps;
    if (stops) {
        return (struct drive_command){true, -boat->braking, 0};
    }
    const double most_radps = vessel->limits.turn_mps2 / greater(fabs(surge_mps), 0.1);
    const double reaction_s = vessel->limits.reaction_s;
    const double rate_radps = clamp(error_rad / (reaction_s + step_s), -most_radps, most_radps);
    const double closing_s = 2 * (vessel->engine.lag_s + vessel->delay_s) + step_s;
    const double gain_mps2 = lesser((order.speed_mps - surge_mps) / closing_s,
                                    situation->params->safety_acceleration_mps2);
    struct vessel_push push = {
        .ahead = vessel_drag(vessel, surge_mps) + gain_mps2 / vessel->acceleration_mps2,
        .turn_radps2 = vessel_yaw_damping(vessel, surge_mps, rate_radps) * rate_radps -
                       vessel->sway_turn * vessel_sway_turn_radps2(vessel, motion) +
                       (rate_radps - motion->yaw_radps) / (reaction_s / 2 + step_s)};
    const double least = fabs(error_rad) > ON_COURSE_RAD ? 1e-3 : 0;
    push.ahead = order.speed_mps > 0 ? greater(push.ahead, least) : push.ahead;
    return vessel->propulsion->allocate(vessel, motion, push);
}

static void move(struct sweep_boat *boat, const struct vessel *vessel, double step_s)
{
    boat->heading_rad += boat->motion.yaw_radps * step_s / 2;
    vessel_predict(vessel, &boat->motion, boat->command, (struct vessel_disturbance){0}, step_s);
    boat->heading_rad += boat->motion.yaw_radps * step_s / 2;
}

void sweep_obey(struct sweep_boat *boat, const struct situation *situation, struct manoeuvre order,
                double step_s)
{
    const struct vessel *vessel = situation->vessel;
    const struct params *params = situation->params;
    struct drive_command command = steer(boat, situation, through_water(situation, order), step_s);
    const bool too_fast = engine_has_gearbox(&vessel->engine) &&
                          boat->motion.surge_mps > params->throttle_reverse_below_mps;
    command.throttle = greater(command.throttle, too_fast ? 0 : -params->throttle_astern);
    boat->rested_s = boat->command.throttle == 0 ? boat->rested_s + step_s : 0;
    if (vessel->limits.helm_drives || boat->rested_s >= params->throttle_dwell_s) {
        boat->astern = command.throttle < 0;
    }
    command.throttle =
        slew(boat->command.throttle, (command.throttle < 0) == boat->astern ? command.throttle : 0,
             step_s / params->throttle_slew_s);
    boat->command = command;
    move(boat, vessel, step_s);
}

/* Sails one step, which is a long one if nothing changes in it. Returns its length. */
static double sail(struct sweep_boat *boat, const struct situation *situation,
                   const struct escape *escape, double time_s)
{
    const struct vessel *vessel = situation->vessel;
    const double next_s = time_s < escape->leg_from_s ? escape->leg_from_s : escape->ending_from_s;
    const double long_s = lesser(time_s < next_s ? next_s - time_s + 1e-3 : INFINITY, LONG_STEP_S);
    const struct manoeuvre order = sweep_order(situation, escape, time_s);
    if (fabs(boat->motion.yaw_radps) * vessel->limits.reaction_s < STEADY) {
        const struct manoeuvre later = sweep_order(situation, escape, time_s + 0.9 * long_s);
        const struct manoeuvre way = through_water(situation, later);
        const double astray_rad = fabs(angle_wrap(way.course_rad - boat->heading_rad)) +
                                  fabs(angle_wrap(later.course_rad - order.course_rad));
        const double astray_mps =
            fabs(way.speed_mps - boat->motion.surge_mps) + fabs(later.speed_mps - order.speed_mps);
        if (greater(astray_rad, astray_mps / vessel->cruise_mps) < STEADY) {
            boat->heading_rad = way.course_rad;
            boat->motion.yaw_radps = boat->motion.sway_mps = 0;
            return long_s;
        }
    }
    const double shortest_s = SWEEP_HORIZON_S / (SWEEP_MAX_POINTS - 8);
    const double step_s = lesser(clamp(vessel->limits.reaction_s / 3, shortest_s, 1), long_s);
    sweep_obey(boat, situation, order, step_s);
    return step_s;
}

struct sweep sweep_predict(struct sweep_point *points, const struct situation *situation,
                           struct sweep_boat boat, const struct escape *escape)
{
    const struct own_state *own = &situation->own;
    const struct vessel *vessel = situation->vessel;
    const double rests_s = escape->ending_from_s - situation->time_s + vessel->limits.stopping_s;
    const bool stops = escape->ending.speed_mps == 0;
    const double end_s = lesser(stops ? rests_s + DRIFTING_S : INFINITY, SWEEP_HORIZON_S);
    struct sweep_point at = {0, own->position, vec2_polar(own->heading_rad, 1), 0};
    struct vec2 velocity = own->velocity;
    double busy_s = 0;
    struct sweep sweep = {points, 1, greater(vec2_length(velocity), vessel->limits.least_mps)};
    points[0] = at;
    /* The last command goes on acting until a new one has reached the drive. */
    const double delay_s = vessel->delay_s + HESITATION_S;
    move(&boat, vessel, delay_s);
    while (at.after_s < end_s) {
        const double time_s = situation->time_s + (at.after_s - delay_s);
        const double step_s = sweep.count == 1 ? delay_s : sail(&boat, situation, escape, time_s);
        at.after_s += step_s;
        at.ahead = vec2_polar(boat.heading_rad, 1);
        at.position = vec2_along(at.position, velocity, step_s / 2);
        velocity = vec2_along(vec2_along(own->current, at.ahead, boat.motion.surge_mps),
                              vec2_starboard(at.ahead), boat.motion.sway_mps);
        at.position = vec2_along(at.position, velocity, step_s / 2);
        busy_s += boat.motion.yaw_radps == 0 ? 0 : step_s;
        const double changed_mps = vec2_distance(velocity, own->velocity);
        const double set_mps = lesser(vec2_length(own->current), changed_mps);
        at.error_m = greater(at.error_m, (LATE_S + LATE_SHARE * busy_s) * changed_mps +
                                             SET_SHARE * busy_s * set_mps);
        const bool either_way = boat.unsure && time_s >= escape->leg_from_s;
        at.error_m = greater(at.error_m, either_way ? 2 * vessel->limits.radius_m : 0);
        sweep.fastest_mps = greater(sweep.fastest_mps, vec2_length(velocity));
        points[sweep.count++] = at;
    }
    /* There it stays. A boat that cannot back must also be left with room to turn. */
    const double room_m = vessel->limits.brakes ? 0 : vessel->limits.tightest_m;
    at.after_s = greater(at.after_s + room_m / vessel->limits.least_mps + 1, SWEEP_HORIZON_S);
    at.position = vec2_along(at.position, at.ahead, room_m);
    points[sweep.count++] = at;
    return sweep;
}
