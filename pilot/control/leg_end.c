#include "pilot/control/leg_end.h"

#include "planner/avoid/handling.h"

#define STOPPING_RADII 1.6 /* of the arrival radius: it stops a little past the waypoint */
#define TURNING_RADII 1.25 /* leaves some helm for corrections */
#define MOST_STREAM_WIDENING 1.5
/* The next leg takes over this much before the turn, so that the helm can be put over in time. */
#define LEAD_REACTIONS 1.3
#define ROUTE_WAIT_S 0.7

struct leg_end leg_end_to_stop(const struct situation *situation)
{
    const struct vessel_limits *limits = &situation->vessel->limits;
    const double radius_m = situation->params->guidance_arrival_radius_m;
    return (struct leg_end){
        .arrival = {greater(STOPPING_RADII * radius_m / limits->stopping_s, limits->least_mps),
                    radius_m}};
}

/* Running with a stream widens a turn over the ground, by the square of the speed that it adds. */
static double stream_widening(const struct situation *situation, struct manoeuvre leg)
{
    const double water_mps =
        handling_through_water(situation->vessel, leg, situation->own.current).speed_mps;
    return clamp(square(leg.speed_mps / water_mps), 1, MOST_STREAM_WIDENING);
}

struct leg_end leg_end_to_turn(const struct situation *situation, struct manoeuvre inward,
                               struct manoeuvre onward)
{
    const struct vessel *vessel = situation->vessel;
    const struct vessel_limits *limits = &vessel->limits;
    const double turn_rad = angle_wrap(onward.course_rad - inward.course_rad);
    /* The widest turn that still passes within the arrival radius sets the speed. */
    const double widest_m =
        situation->params->guidance_arrival_radius_m / greater(1 / cos(turn_rad / 2) - 1, 1e-6);
    const double speed_mps = lesser(lesser(inward.speed_mps, onward.speed_mps),
                                    sqrt(limits->turn_mps2 * greater(widest_m, limits->radius_m)));
    const struct manoeuvre midway = {inward.course_rad + turn_rad / 2, speed_mps};
    const double radius_m =
        greater(TURNING_RADII * limits->tightest_m * stream_widening(situation, midway),
                square(speed_mps) / limits->turn_mps2);
    const double lead_s = LEAD_REACTIONS * limits->reaction_s + vessel->delay_s + ROUTE_WAIT_S;
    const double corner_m = route_line_corner_m(turn_rad, radius_m);
    const double lead_m = speed_mps * lead_s * lesser(2 * sin(fabs(turn_rad) / 2), 1);
    return (struct leg_end){{speed_mps, corner_m}, radius_m, corner_m + lead_m};
}
