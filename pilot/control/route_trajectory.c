#include "pilot/control/route_trajectory.h"

#include "pilot/control/follower.h"

#define POINTS 8
#define STEP_REACTIONS 0.33
#define SMOOTHING_REACTIONS                                   \
    0.7 /* a bend begins and ends gradually, as the helm must \
         */
#define STEEPEST_APPROACH_RAD (35 * DEGREE_RAD)

#define FAR_SLOWINGS 4.0
#define BEND_SAMPLES 8

/* The speed from which the boat can coast down to another in time. The follower looks ahead by as
 * much as the drive lags. */
static double in_time_for(const struct route_sailing *sailing, double speed_mps, double distance_m)
{
    return speed_mps >= sailing->speed_mps
               ? sailing->speed_mps
               : vessel_coasting_mps(sailing->vessel, speed_mps, distance_m);
}

/* A bend is taken at the speed whose turns cut it by no more than the route's own rounding does. */
static double bends_mps(const struct route_sailing *sailing, double along_m, double reach_m)
{
    const struct vessel_limits *limits = &sailing->vessel->limits;
    double speed_mps = sailing->speed_mps;
    if (sailing->line->route.point_count == 2 ||
        vessel_turn_radius_m(sailing->vessel, speed_mps) == limits->radius_m) {
        return speed_mps;
    }
    const double span_m = greater(reach_m / BEND_SAMPLES, limits->radius_m);
    for (int sample = 0; sample < BEND_SAMPLES; sample++) {
        const double at_m = along_m + sample * span_m;
        const double turn_rad =
            angle_wrap(route_line_course_rad(sailing->line, at_m + span_m, span_m / 2) -
                       route_line_course_rad(sailing->line, at_m, span_m / 2));
        const double radius_m = greater(span_m / greater(fabs(turn_rad), 1e-6), limits->radius_m);
        speed_mps = lesser(
            speed_mps, in_time_for(sailing, sqrt(limits->turn_mps2 * radius_m), at_m - along_m));
    }
    return speed_mps;
}

double route_trajectory_speed_mps(const struct route_sailing *sailing, double along_m)
{
    const double reach_m = FAR_SLOWINGS * sailing->speed_mps * sailing->vessel->limits.slowing_s;
    const double left_m = route_line_length_m(sailing->line) - sailing->end_m - along_m;
    const double speed_mps = bends_mps(sailing, along_m, reach_m);
    return left_m < reach_m ? lesser(speed_mps, in_time_for(sailing, sailing->end_mps, left_m))
                            : speed_mps;
}

/* The angle at which to close the line: in proportion to a small offset, and for a larger one no
 * steeper than a turn can take off again. */
static double approach_rad(const struct route_sailing *sailing, double offset_m, double speed_mps)
{
    const double radius_m = vessel_turn_radius_m(sailing->vessel, speed_mps);
    const double closing_m = follower_closing_m(sailing->vessel, sailing->params, speed_mps);
    const double distance_m = fabs(offset_m);
    return -copysign(lesser(lesser(atan(distance_m / closing_m), sqrt(distance_m / radius_m)),
                            STEEPEST_APPROACH_RAD),
                     offset_m);
}

void route_trajectory_make(const struct route_sailing *sailing, struct vec2 position,
                           struct route_line_place place, double time_s,
                           struct trajectory *trajectory)
{
    const double reaction_s = sailing->vessel->limits.reaction_s;
    const double step_s = STEP_REACTIONS * (reaction_s + sailing->vessel->delay_s + 1);
    *trajectory = (struct trajectory){.count = POINTS};
    struct trajectory_point *point = trajectory->points;
    for (size_t index = 0; index < POINTS; index++, point++) {
        const double speed_mps = route_trajectory_speed_mps(sailing, place.along_m);
        const double approach = approach_rad(sailing, place.offset_m, speed_mps);
        const double smoothing_m = SMOOTHING_REACTIONS * reaction_s * speed_mps;
        *point = (struct trajectory_point){
            time_s + (double)index * step_s,
            route_line_course_rad(sailing->line, place.along_m, smoothing_m) + approach, speed_mps,
            position};
        if (index > 0) {
            const struct trajectory_point *last = point - 1;
            const double course_rad =
                last->course_rad + angle_wrap(point->course_rad - last->course_rad) / 2;
            point->position =
                vec2_add(last->position, vec2_polar(course_rad, last->speed_mps * step_s));
        }
        place.along_m += speed_mps * step_s * cos(approach);
        place.offset_m += speed_mps * step_s * sin(approach);
    }
}
