#include "planner/avoid/kinematics.h"

#include "planner/avoid/handling.h"

#define TURNING_RADII 1.15
#define TURNING_SPEED_LOSS 0.15 /* at full helm */
#define RATE_LAG_REACTIONS 0.8
#define CLOSING_REACTIONS 1.0

struct kinematics kinematics_start(const struct situation *situation)
{
    const struct own_state *own = &situation->own;
    return (struct kinematics){0, own->position, vec2_polar(own->heading_rad, 1),
                               own->turn_rate_radps, own->speed_mps};
}

/* Exact enough for any turn of one step, and far quicker than a sine and a cosine. */
static struct vec2 turned(struct vec2 ahead, double turn_rad)
{
    const double half = turn_rad / 2 * (1 + square(turn_rad) / 12 * (1 + square(turn_rad) / 8));
    const double scale = 1 / (1 + square(half));
    return vec2_along(vec2_scale(ahead, (1 - square(half)) * scale), vec2_starboard(ahead),
                      2 * half * scale);
}

static double angle_to(struct vec2 ahead, struct vec2 wanted)
{
    const double along = vec2_dot(ahead, wanted);
    const double across = -vec2_cross(ahead, wanted);
    return fabs(across) < 0.3 * along ? across / along * (1 - square(across / along) / 3)
                                      : atan2(across, along);
}

/* The fastest turn. A boat that gathers way turns on its thrust, and one that stops cannot. */
static double most_rate_radps(const struct vessel *vessel, double speed_mps, double wanted_mps)
{
    const struct vessel_limits *limits = &vessel->limits;
    if (wanted_mps == 0 ||
        (wanted_mps < 0 && (!limits->steers_astern || speed_mps > limits->least_mps))) {
        return 0;
    }
    const double turning_mps = greater(
        fabs(speed_mps), (fabs(speed_mps) + greater(fabs(wanted_mps), limits->least_mps)) / 2);
    const double pace_mps = limits->turns_on_spot ? vessel->cruise_mps : turning_mps;
    return lesser(pace_mps / (TURNING_RADII * limits->tightest_m), limits->turn_mps2 / turning_mps);
}

/* Returns the mean speed of the step. */
static double change_speed(struct kinematics *boat, const struct vessel_limits *limits,
                           double wanted_mps, double step_s)
{
    const double excess_mps = boat->speed_mps - wanted_mps;
    const double slowing_s = wanted_mps <= 0 ? limits->stopping_s : limits->slowing_s;
    const double steps = step_s / (excess_mps < 0 ? limits->gathering_s : slowing_s);
    const double left = 1 / (1 + steps * (1 + steps * (0.5 + steps / 6)));
    boat->speed_mps = wanted_mps + excess_mps * left;
    return wanted_mps + excess_mps * (1 - left) / steps;
}

double kinematics_step(struct kinematics *boat, const struct situation *situation,
                       struct kinematics_order order, double bend_rad, double step_s)
{
    const struct vessel *vessel = situation->vessel;
    const struct vec2 current = situation->own.current;
    const struct vec2 water =
        order.speed_mps > 0
            ? handling_water_velocity(vessel, order.direction, order.speed_mps, current)
            : order.direction;
    const double wanted_mps = order.holds_position  ? -vec2_dot(current, boat->ahead)
                              : order.speed_mps > 0 ? vec2_length(water)
                                                    : order.speed_mps;
    const double most_radps =
        order.holds_position ? 0 : most_rate_radps(vessel, boat->speed_mps, wanted_mps);
    const double lag_s = RATE_LAG_REACTIONS * vessel->limits.reaction_s + vessel->delay_s;
    const double bend_radps = clamp(bend_rad / step_s, -most_radps, most_radps);
    const double error_rad = angle_to(boat->ahead, water) - (boat->rate_radps - bend_radps) * lag_s;
    const double goal_radps =
        clamp(bend_radps * greater(1 - step_s / lag_s, 0) +
                  error_rad / greater(step_s, CLOSING_REACTIONS * vessel->limits.reaction_s),
              -most_radps, most_radps);

    /* The rate follows its goal with a lag. What is still to come of the turn stays in the rate. */
    const double rate_radps =
        boat->rate_radps + (goal_radps - boat->rate_radps) * step_s / (step_s + lag_s);
    const double turn_rad = goal_radps * step_s + (boat->rate_radps - rate_radps) * lag_s;
    const double hardness = most_radps > 0 ? lesser(fabs(turn_rad) / (most_radps * step_s), 1) : 0;
    /* Slowing would take the steering away with the thrust, so a hard turn keeps its speed. */
    const double kept_mps =
        wanted_mps > 0
            ? greater(wanted_mps,
                      hardness * lesser(greater(boat->speed_mps, vessel->limits.least_mps),
                                        vessel->cruise_mps))
            : wanted_mps;
    const double speed_mps = change_speed(boat, &vessel->limits, kept_mps, step_s) *
                             (1 - TURNING_SPEED_LOSS * square(hardness));

    /* A turn that is soon over leaves most of a long step on the new heading. */
    const double turning_share = lesser(hardness + 2 * lag_s / step_s, 1);
    const struct vec2 mean = turned(boat->ahead, turn_rad * (1 - turning_share / 2));
    const struct vec2 drift = order.holds_position ? vec2_scale(boat->ahead, -wanted_mps) : current;
    boat->position = vec2_along(boat->position, vec2_along(drift, mean, speed_mps), step_s);
    boat->ahead = turned(boat->ahead, turn_rad);
    boat->rate_radps = rate_radps;
    boat->time_s += step_s;
    return fabs(turn_rad - bend_radps * step_s);
}
