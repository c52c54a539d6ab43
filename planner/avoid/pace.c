#include "planner/avoid/pace.h"

#define FAR_SLOWINGS 4.0
#define BEND_SAMPLES 8

/* The speed from which the boat can coast down to another in time. The follower looks ahead by as
 * much as the drive lags. */
static double in_time_for(const struct situation *situation, double speed_mps, double distance_m)
{
    return speed_mps >= situation->guidance.top_speed_mps
               ? INFINITY
               : vessel_coasting_mps(situation->vessel, speed_mps, distance_m);
}

/* A bend is taken at the speed whose turns are no wider than it is. */
static double bends_mps(const struct situation *situation, double along_m, double reach_m)
{
    const struct vessel_limits *limits = &situation->vessel->limits;
    const struct route_line *line = situation->guidance.line;
    double speed_mps = situation->guidance.top_speed_mps;
    if (line->route.point_count == 2 ||
        vessel_turn_radius_m(situation->vessel, speed_mps) == limits->radius_m) {
        return speed_mps;
    }
    const double span_m = greater(reach_m / BEND_SAMPLES, limits->radius_m);
    double course_rad = route_line_course_rad(line, along_m, span_m / 2);
    for (int sample = 0; sample < BEND_SAMPLES; sample++) {
        const double next_rad =
            route_line_course_rad(line, along_m + (sample + 1) * span_m, span_m / 2);
        const double turn_rad = greater(fabs(angle_wrap(next_rad - course_rad)), 1e-6);
        const double radius_m = greater(span_m / turn_rad, limits->radius_m);
        speed_mps = lesser(
            speed_mps, in_time_for(situation, sqrt(limits->turn_mps2 * radius_m), sample * span_m));
        course_rad = next_rad;
    }
    return speed_mps;
}

double pace_speed_mps(const struct situation *situation, double along_m)
{
    const struct guidance *guidance = &situation->guidance;
    const double reach_m =
        FAR_SLOWINGS * guidance->top_speed_mps * situation->vessel->limits.slowing_s;
    const double left_m = route_line_length_m(guidance->line) - guidance->arrival.short_m - along_m;
    const double speed_mps = bends_mps(situation, along_m, reach_m);
    return left_m < reach_m
               ? lesser(speed_mps, in_time_for(situation, guidance->arrival.speed_mps, left_m))
               : speed_mps;
}
