#include "pilot/guard/sweep.h"

/* These describe the controller. tests/pilot/test_model.c holds them to the real one. */
#define FULL_HELM_RAD (20 * DEGREE_RAD)
#define MOST_CRAB 0.8        /* the sine of the angle between heading and course */
#define LEAST_WAY_SHARE 0.2  /* of the cruising speed: it keeps that much in a following stream */
#define COASTING_SHARE 0.12  /* it brakes down to this, and begins only above twice this */
#define CLOSING_LAGS 3.0     /* in which it closes an error of speed */
#define WIDER_TURN 1.1       /* than the hull's tightest */
#define TIMING_REACTIONS 0.3 /* a change of velocity may come this much early or late */

#define STEADY_STEP_S 5.0
#define STEADY_SHARE 0.05 /* of full helm, and of the cruising speed */
#define DRIFTING_S 25.0   /* after a stop: long enough to get under way again */

struct sweep_boat {
    struct vec2 velocity;
    double heading_rad;
    double yaw_radps;
    double helm;
    double speed_mps;
    struct sweep_drive drive;
};

/* The controller begins a plan's turns early, by the time that the boat takes to answer. */
struct manoeuvre sweep_order(const struct situation *situation, const struct trajectory *plan,
                             const struct escape *escape, double time_s)
{
    if (time_s >= escape->leg_from_s) {
        return time_s >= escape->ending_from_s ? escape->ending : escape->leg;
    }
    const struct trajectory_point due = trajectory_at(plan, time_s);
    const struct trajectory_point soon =
        trajectory_at(plan, time_s + situation->vessel->limits.reaction_s);
    return (struct manoeuvre){lesser(due.speed_mps, soon.speed_mps) > 0 ? soon.course_rad
                                                                        : due.course_rad,
                              due.speed_mps};
}

/* An order over the ground, as a heading and a speed through the water. */
static struct manoeuvre through_water(const struct situation *situation, struct manoeuvre order)
{
    if (order.speed_mps <= 0) {
        return order;
    }
    const struct vec2 course = vec2_polar(order.course_rad, 1);
    const double across_mps = vec2_cross(situation->own.current, course);
    const double along_mps =
        greater(order.speed_mps - vec2_dot(situation->own.current, course),
                LEAST_WAY_SHARE * lesser(situation->vessel->cruise_mps, 2 * order.speed_mps));
    const double speed_mps = greater(vec2_length((struct vec2){along_mps, across_mps}), 1e-6);
    return (struct manoeuvre){order.course_rad -
                                  asin(clamp(across_mps / speed_mps, -MOST_CRAB, MOST_CRAB)),
                              lesser(speed_mps, situation->params->vessel_max_speed_mps)};
}

/* The share of the way to its goal that a lag covers in a step. */
static double settled(double step_s, double lag_s)
{
    return step_s / greater(lag_s + step_s / 2, step_s);
}

static void push(struct sweep_drive *drive, const struct situation *situation, double speed_mps,
                 double wanted_mps, double step_s)
{
    const struct vessel *vessel = situation->vessel;
    const struct params *params = situation->params;
    const double lag_s = vessel->engine.lag_s + vessel->delay_s + params->throttle_slew_s / 4;
    drive->braking = wanted_mps == 0 &&
                     speed_mps > (drive->braking ? 1 : 2) * COASTING_SHARE * vessel->cruise_mps;
    double thrust = vessel_drag(vessel, wanted_mps) +
                    (wanted_mps - speed_mps) / (CLOSING_LAGS * lag_s * vessel->acceleration_mps2);
    if (wanted_mps > 0) {
        thrust = clamp(thrust, 0, vessel->engine.full_thrust);
    } else if (drive->braking || wanted_mps < 0) {
        const bool too_fast =
            engine_has_gearbox(&vessel->engine) && speed_mps > params->throttle_reverse_below_mps;
        const double most = too_fast ? 0 : engine_thrust(&vessel->engine, -params->throttle_astern);
        thrust = drive->braking ? most : clamp(thrust, most, 0);
    } else {
        thrust = 0;
    }
    const bool reverses = drive->astern ? thrust > 0 : thrust < 0;
    drive->reversing_s = reverses ? drive->reversing_s + step_s : 0;
    if (drive->reversing_s > vessel->limits.reversing_s) {
        drive->astern = !drive->astern;
    } else if (reverses) {
        thrust = 0;
    }
    drive->thrust += (thrust - drive->thrust) * settled(step_s, lag_s);
}

void sweep_drive_step(struct sweep_drive *drive, const struct situation *situation,
                      struct manoeuvre order, double step_s)
{
    push(drive, situation, situation->own.speed_mps, through_water(situation, order).speed_mps,
         step_s);
}

/* Moves the helm, the heading and the speed on, under an order through the water. */
static void answer(struct sweep_boat *boat, const struct situation *situation,
                   struct manoeuvre order, double step_s)
{
    const struct vessel *vessel = situation->vessel;
    const struct vessel_limits *limits = &vessel->limits;
    const double error_rad = angle_wrap(order.course_rad - boat->heading_rad);
    const bool steers = order.speed_mps > 0 || (order.speed_mps < 0 && limits->steers_astern);
    const double swing_rad = boat->yaw_radps * (limits->reaction_s + step_s / 2);
    const double helm = steers ? clamp((error_rad - swing_rad) / FULL_HELM_RAD, -1, 1) : 0;
    boat->helm = slew(boat->helm, helm, vessel->helm_per_s * step_s);

    double way_mps = fabs(boat->speed_mps);
    if (limits->turns_on_spot) {
        way_mps = greater(way_mps, vessel->cruise_mps);
    } else if (order.speed_mps > 0) {
        /* The controller uses thrust to turn by, so the boat does not slow down in a hard turn. */
        const double turning_mps = clamp(boat->speed_mps, limits->least_mps, vessel->cruise_mps);
        order.speed_mps = greater(order.speed_mps, square(helm) * turning_mps);
    }
    const double most_radps = limits->turn_mps2 / greater(fabs(boat->speed_mps), 1e-3);
    const double yaw_radps =
        boat->helm * lesser(way_mps / (WIDER_TURN * limits->tightest_m), most_radps);
    const double change_radps = (yaw_radps - boat->yaw_radps) * settled(step_s, vessel->yaw_s);
    boat->heading_rad += (boat->yaw_radps + change_radps / 2) * step_s;
    boat->yaw_radps += change_radps;

    push(&boat->drive, situation, boat->speed_mps, order.speed_mps, step_s);
    const double slope = vessel_drag_slope(vessel, boat->speed_mps);
    boat->speed_mps += (boat->drive.thrust - vessel_drag(vessel, boat->speed_mps)) /
                       (1 / (vessel->acceleration_mps2 * step_s) + slope / 2);
}

static bool is_steady(const struct sweep_boat *boat, const struct vessel *vessel,
                      struct manoeuvre order)
{
    const double astray_rad = fabs(angle_wrap(order.course_rad - boat->heading_rad)) +
                              fabs(boat->yaw_radps) * vessel->limits.reaction_s;
    return greater(astray_rad / FULL_HELM_RAD,
                   fabs(order.speed_mps - boat->speed_mps) / vessel->cruise_mps) < STEADY_SHARE;
}

/* Sails one step, which is a long one if nothing changes in it. Returns its length. */
static double sail(struct sweep_boat *boat, const struct situation *situation,
                   const struct trajectory *plan, const struct escape *escape, double time_s)
{
    const struct vessel *vessel = situation->vessel;
    const double change_s =
        time_s < escape->leg_from_s ? escape->leg_from_s : escape->ending_from_s;
    const double left_s = time_s < change_s ? change_s - time_s + 1e-3 : INFINITY;
    const double long_s = lesser(STEADY_STEP_S, left_s);
    const struct manoeuvre now = sweep_order(situation, plan, escape, time_s);
    const struct manoeuvre order = through_water(situation, now);
    if (is_steady(boat, vessel, order)) {
        const struct manoeuvre later = sweep_order(situation, plan, escape, time_s + 0.9 * long_s);
        if (fabs(later.course_rad - now.course_rad) + fabs(later.speed_mps - now.speed_mps) <
            0.01) {
            boat->heading_rad = order.course_rad;
            boat->speed_mps = order.speed_mps;
            boat->yaw_radps = boat->helm = 0;
            return long_s;
        }
    }
    const double shortest_s = SWEEP_HORIZON_S / (SWEEP_MAX_POINTS - 8);
    const double step_s = lesser(clamp(vessel->limits.reaction_s / 3, shortest_s, 1), left_s);
    answer(boat, situation, order, step_s);
    return step_s;
}

void sweep_predict(struct sweep *sweep, const struct situation *situation, struct sweep_drive drive,
                   const struct trajectory *plan, const struct escape *escape)
{
    const struct own_state *own = &situation->own;
    const struct vessel *vessel = situation->vessel;
    struct sweep_boat boat = {own->velocity, own->heading_rad, own->turn_rate_radps,
                              own->helm,     own->speed_mps,   drive};
    const double rests_s = escape->ending_from_s + vessel->limits.stopping_s + DRIFTING_S;
    const double end_s = lesser(
        escape->ending.speed_mps == 0 ? rests_s - situation->time_s : INFINITY, SWEEP_HORIZON_S);
    struct sweep_point at = {0, own->position, vec2_polar(own->heading_rad, 1), 0};
    sweep->points[0] = at;
    sweep->count = 1;
    sweep->fastest_mps = vec2_length(own->velocity);
    while (at.after_s < end_s) {
        const double step_s = sail(&boat, situation, plan, escape, situation->time_s + at.after_s);
        at.ahead = vec2_polar(boat.heading_rad, 1);
        const struct vec2 velocity =
            vec2_along(vec2_along(own->current, at.ahead, boat.speed_mps), vec2_starboard(at.ahead),
                       vessel_steady_sway_mps(vessel, boat.speed_mps, boat.yaw_radps));
        at.after_s += step_s;
        at.position = vec2_along(at.position, vec2_add(boat.velocity, velocity), step_s / 2);
        at.error_m = greater(at.error_m, TIMING_REACTIONS * vessel->limits.reaction_s *
                                             vec2_distance(velocity, own->velocity));
        boat.velocity = velocity;
        sweep->fastest_mps = greater(sweep->fastest_mps, vec2_length(velocity));
        sweep->points[sweep->count++] = at;
    }
    /* A boat that cannot back must be left with room to turn. */
    const double room_m = vessel->limits.brakes ? 0 : vessel->limits.tightest_m;
    at.after_s = greater(at.after_s + room_m / vessel->limits.least_mps + 1, SWEEP_HORIZON_S);
    at.position = vec2_along(at.position, at.ahead, room_m);
    sweep->fastest_mps = greater(sweep->fastest_mps, vessel->limits.least_mps);
    sweep->points[sweep->count++] = at;
}
