#include "pilot/control/station.h"

#include "planner/avoid/handling.h"

/* For a boat that turns on the spot. */
#define CLOSING_BANDWIDTHS 14.0
#define SLACK_SHARE 0.2    /* of the radius: within it the boat only stems the drift */
#define APPROACH_SHARE 0.5 /* of the cruising speed */
#define CALM_SHARE 0.04    /* of it too: a push for less is not worth a turn */

void station_restart(struct station *station)
{
    station->planner.plan = (struct station_plan){0};
    station->summary = (struct manoeuvre){0};
}

/* Past the point, the boat keeps its head to the drift, and falls back or backs. */
static double heading_in_drift(const struct foresight *boat, struct vec2 through_water)
{
    const struct vec2 upstream = vec2_unit(vec2_scale(boat->drift, -1));
    const double along_mps = vec2_dot(through_water, upstream);
    const double least_mps = vec2_length(boat->drift) / 2;
    /* Going astern, the stern must point to the side that is wanted. */
    const double across_mps =
        vec2_cross(through_water, upstream) * clamp(along_mps / least_mps, -1, 1);
    return vec2_bearing_rad(upstream) + atan2(across_mps, greater(fabs(along_mps), least_mps));
}

/* Whichever end of the boat is nearer to the way that it must go, once that is worth a turn. */
static double heading_in_calm(const struct foresight *boat, struct vec2 through_water,
                              double calm_mps)
{
    const double needed = vec2_dot(through_water, through_water);
    const double turn_rad = remainder(vec2_bearing_rad(through_water) - boat->heading_rad, M_PI);
    return boat->heading_rad + turn_rad * needed / (needed + square(calm_mps / 2));
}

static struct drive_command point_and_push(struct station *station, struct follower_state *follower,
                                           const struct params *params,
                                           const struct foresight *boat, struct vec2 point,
                                           double step_s)
{
    const struct vessel *vessel = boat->vessel;
    const struct vec2 offset = vec2_sub(point, boat->position);
    const double distance_m = greater(vec2_length(offset), 1e-6);
    const double slack_m = SLACK_SHARE * params->guidance_station_radius_m;
    const double closing_s =
        CLOSING_BANDWIDTHS / steering_bandwidth_radps(vessel, 0) + vessel->limits.gathering_s;
    const double closing_mps = lesser(square(distance_m) / (distance_m + slack_m) / closing_s,
                                      APPROACH_SHARE * vessel->cruise_mps);
    const struct vec2 velocity = vec2_scale(offset, closing_mps / distance_m);
    const struct vec2 through_water = vec2_sub(velocity, boat->drift);

    const double calm_mps = CALM_SHARE * vessel->cruise_mps;
    station->stems = vec2_length(boat->drift) > (station->stems ? calm_mps / 2 : calm_mps);
    const struct heading_demand demand = {
        .heading_rad = distance_m > 2 * vessel->limits.radius_m ? vec2_bearing_rad(through_water)
                       : station->stems ? heading_in_drift(boat, through_water)
                                        : heading_in_calm(boat, through_water, calm_mps)};
    const double speed_mps = vec2_dot(through_water, vec2_polar(boat->heading_rad, 1));

    station->summary = (struct manoeuvre){vec2_bearing_rad(velocity), greater(closing_mps, 1e-3)};
    return follower_hold(follower, params, boat, demand, speed_thrust(boat, speed_mps, 0), step_s);
}

struct drive_command station_step(struct station *station, struct follower_state *follower,
                                  const struct situation *situation, const struct foresight *boat,
                                  struct vec2 point, double step_s)
{
    const struct drive_command command =
        boat->vessel->limits.turns_on_spot
            ? point_and_push(station, follower, situation->params, boat, point, step_s)
            : station_plan_step(&station->planner, situation, boat, point, step_s,
                                &station->summary);
    station->summary.speed_mps =
        greater(station->summary.speed_mps, handling_sternway_mps(situation->vessel));
    return command;
}
