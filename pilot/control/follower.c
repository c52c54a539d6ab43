#include "pilot/control/follower.h"

#include "planner/avoid/handling.h"

#define CLOSING_BANDWIDTHS 5.0 /* keeps the line's loop well outside the heading's */
#define CLOSING_LOOKAHEADS 0.3
#define PREVIEW_SHARE 0.5 /* of the reaction time */
#define MUST_STEER_RAD (12 * DEGREE_RAD)

/* The helm stays put until it is this far from what is asked, which rests it in a seaway. */
#define HELM_SLACK 0.025

double follower_closing_m(const struct vessel *vessel, const struct params *params,
                          double speed_mps)
{
    const double settling_s = CLOSING_BANDWIDTHS / steering_bandwidth_radps(vessel, speed_mps);
    return greater(greater(speed_mps, vessel->limits.least_mps) * settling_s,
                   CLOSING_LOOKAHEADS * params->guidance_lookahead_m);
}

/* The steering must take up its play before the helm moves at all. */
static double steering_for(const struct foresight *boat, double helm)
{
    const double shift = helm - boat->motion.helm;
    const double slack = boat->vessel->limits.helm_drives ? 0 : HELM_SLACK;
    if (fabs(shift) <= slack) {
        return boat->motion.steering;
    }
    return clamp(helm + copysign(1, shift) * (boat->vessel->helm_play - slack) / 2, -1, 1);
}

struct drive_command follower_hold(struct follower_state *follower, const struct params *params,
                                   const struct foresight *boat, struct heading_demand demand,
                                   double thrust, double step_s)
{
    const struct vessel *vessel = boat->vessel;
    const struct vessel_push push = {
        .ahead = thrust,
        .turn_radps2 = steering_step(&follower->steering, params, boat, demand, step_s)};
    struct drive_command command = vessel->propulsion->allocate(vessel, &boat->motion, push);
    command.steering = steering_for(boat, command.steering);
    return command;
}

/* A boat that turns on the spot does so before it gathers way in the wrong direction. */
static double share_of_speed(const struct foresight *boat, struct manoeuvre steered)
{
    const bool slow = boat->motion.surge_mps < steered.speed_mps / 2;
    return boat->vessel->limits.turns_on_spot && slow
               ? greater(cos(steered.course_rad - boat->heading_rad), 0)
               : 1;
}

static struct drive_command go_ahead(struct follower_state *follower, const struct params *params,
                                     const struct foresight *boat,
                                     const struct trajectory *trajectory, double time_s,
                                     double step_s)
{
    const struct vessel *vessel = boat->vessel;
    const struct trajectory_point due = trajectory_at(trajectory, time_s);
    const double offset_m =
        vec2_cross(vec2_sub(boat->position, due.position), vec2_polar(due.course_rad, 1));
    const double closing_rad = -atan(offset_m / follower_closing_m(vessel, params, due.speed_mps));
    const struct vec2 drift =
        vec2_add(boat->drift, vec2_polar(boat->heading_rad + M_PI / 2, boat->slide_mps));

    /* In a turn the boat slides outwards, so its heading leads its course. */
    const double surge_mps = greater(boat->motion.surge_mps, vessel->limits.least_mps);
    const double lead_s = -vessel_steady_sway_mps(vessel, surge_mps, 1) / surge_mps;
    const double preview_s = PREVIEW_SHARE * vessel->limits.reaction_s;
    struct manoeuvre steered[3];
    for (size_t index = 0; index < COUNT_OF(steered); index++) {
        const struct trajectory_point point =
            trajectory_at(trajectory, time_s + lead_s + (double)index * preview_s);
        if (index > 0 && point.speed_mps <= 0) {
            steered[index] = steered[index - 1];
            continue;
        }
        steered[index] = handling_through_water(
            vessel,
            (struct manoeuvre){point.course_rad + closing_rad,
                               point.speed_mps > 0 ? point.speed_mps : due.speed_mps},
            drift);
    }
    const double turn_rad = angle_wrap(steered[1].course_rad - steered[0].course_rad);
    const double next_rad = angle_wrap(steered[2].course_rad - steered[1].course_rad);
    const struct heading_demand demand = {steered[0].course_rad, turn_rad / preview_s,
                                          (next_rad - turn_rad) / square(preview_s)};

    const bool must_steer =
        fabs(angle_wrap(steered[2].course_rad - boat->heading_rad)) > MUST_STEER_RAD;
    const double thrust =
        speed_ahead(&follower->speed, boat, steered[0].speed_mps * share_of_speed(boat, steered[0]),
                    (steered[1].speed_mps - steered[0].speed_mps) / preview_s, must_steer, step_s);
    return follower_hold(follower, params, boat, demand, thrust, step_s);
}

struct drive_command follower_step(struct follower_state *follower, const struct params *params,
                                   const struct foresight *boat,
                                   const struct trajectory *trajectory, double time_s,
                                   double step_s)
{
    const struct trajectory_point due = trajectory_at(trajectory, time_s + boat->ahead_s);
    const struct vessel *vessel = boat->vessel;
    if (due.speed_mps > 0) {
        return go_ahead(follower, params, boat, trajectory, time_s + boat->ahead_s, step_s);
    }
    const bool backs = due.speed_mps < 0;
    const double thrust =
        backs ? speed_astern(boat, due.speed_mps) : speed_stop(&follower->speed, boat);
    /* A stop is straight: the helm only takes off the swing, and not at all without thrust. */
    const struct heading_demand demand = {
        .heading_rad = backs && vessel->limits.steers_astern ? due.course_rad : boat->heading_rad};
    struct drive_command command = follower_hold(follower, params, boat, demand, thrust, step_s);
    if (!backs && (thrust == 0 || !vessel->limits.helm_drives)) {
        command = (struct drive_command){true, engine_throttle(&vessel->engine, thrust), 0};
    }
    return command;
}
