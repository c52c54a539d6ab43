#include "evaluator/world/traffic.h"

#define TURNING_RADIUS_LENGTHS 2.5
#define LEAST_TURNING_RADIUS_M 20.0
#define LEAST_TURN_RATE_RADPS (0.5 * DEGREE_RAD)
/* A vessel steers for a point on its leg this far ahead. A nearer one would make it overshoot. */
#define AIM_RADII 0.7
#define AIM_LEAST_S 4.0
#define ABSENT_EAST_M (5 * SCENARIO_REACH_M)
#define TURNING_RADPS (0.2 * DEGREE_RAD)

void traffic_start(struct skipper *skipper, struct vessel_truth *vessel,
                   const struct traffic_plan *plan, double time_s)
{
    const double speed_mps = plan->under_way_s > 0 ? 0 : plan->speed_mps;
    *skipper = (struct skipper){
        .plan = plan,
        .course_rad = plan->course_rad,
        .speed_mps = speed_mps,
        .planned_course_rad = plan->course_rad,
        .planned_speed_mps = plan->speed_mps,
        .speed_limit_mps = INFINITY,
        .leg_start = plan->position,
        .steady = true,
    };
    vessel->velocity = vec2_polar(plan->course_rad, speed_mps);
    vessel->position = vec2_along(plan->position, vessel->velocity, time_s);
    vessel->length_m = plan->length_m;
    vessel->beam_m = scenario_beam_m(plan);
    vessel->heading_rad = plan->course_rad;
    vessel->kind = plan->kind;
    if (plan->fixes) {
        traffic_replay(skipper, vessel, time_s);
    }
}

double traffic_turning_radius_m(double length_m)
{
    return greater(LEAST_TURNING_RADIUS_M, TURNING_RADIUS_LENGTHS * length_m);
}

static void plan_speed(struct skipper *skipper, double speed_mps)
{
    if (!isnan(speed_mps)) {
        skipper->planned_speed_mps = speed_mps;
    }
}

static size_t waypoint_after(const struct traffic_plan *plan, size_t index)
{
    return plan->repeats ? (index + 1) % plan->waypoint_count : index + 1;
}

/* A leg ends where the vessel's turning circle meets the next one. A turn of over a right angle
 * begins a radius short, and swings wide. */
static bool leg_is_done(const struct skipper *skipper, const struct vessel_truth *vessel)
{
    const struct traffic_plan *plan = skipper->plan;
    const struct vec2 end = plan->waypoints[skipper->next_waypoint].position;
    const struct vec2 leg = vec2_sub(end, skipper->leg_start);
    const size_t after = waypoint_after(plan, skipper->next_waypoint);
    const double turn_rad =
        after < plan->waypoint_count
            ? fabs(vec2_angle_rad(leg, vec2_sub(plan->waypoints[after].position, end)))
            : 0;
    const double short_m =
        traffic_turning_radius_m(vessel->length_m) * tan(lesser(turn_rad, M_PI / 2) / 2) +
        skipper->speed_mps / 2;
    return vec2_dot(vec2_sub(end, vessel->position), leg) <= short_m * vec2_length(leg);
}

static void take_next_leg(struct skipper *skipper)
{
    const struct vec2 end = skipper->plan->waypoints[skipper->next_waypoint].position;
    skipper->next_waypoint = waypoint_after(skipper->plan, skipper->next_waypoint);
    if (!traffic_on_leg(skipper)) {
        if (!vec2_equal(end, skipper->leg_start)) {
            skipper->planned_course_rad = vec2_bearing_rad(vec2_sub(end, skipper->leg_start));
        }
        skipper->departure = 0;
    }
    skipper->leg_start = end;
}

static void follow_leg(struct skipper *skipper, const struct vessel_truth *vessel)
{
    const struct scenario_waypoint *waypoint = &skipper->plan->waypoints[skipper->next_waypoint];
    const double leg_rad = vec2_bearing_rad(vec2_sub(waypoint->position, skipper->leg_start));
    const double to_port_m =
        vec2_cross(vec2_polar(leg_rad, 1), vec2_sub(vessel->position, skipper->leg_start));
    const double aim_m = greater(AIM_RADII * traffic_turning_radius_m(vessel->length_m),
                                 AIM_LEAST_S * skipper->speed_mps);
    const double most_rad = TRAFFIC_ALTERATION_RAD;
    skipper->planned_course_rad = leg_rad + clamp(atan(to_port_m / aim_m), -most_rad, most_rad);
    skipper->wanted_course_rad =
        leg_rad + clamp(atan((to_port_m + skipper->departure) / aim_m), -most_rad, most_rad);
    plan_speed(skipper, waypoint->speed_mps);
}

void traffic_navigate(struct skipper *skipper, const struct vessel_truth *vessel, double time_s)
{
    const struct traffic_plan *plan = skipper->plan;
    if (time_s < plan->under_way_s) {
        return;
    }
    for (; skipper->next_turn < plan->turn_count && plan->turns[skipper->next_turn].at_s <= time_s;
         skipper->next_turn++) {
        skipper->planned_course_rad = plan->turns[skipper->next_turn].course_rad;
        plan_speed(skipper, plan->turns[skipper->next_turn].speed_mps);
    }
    if (traffic_on_leg(skipper) && leg_is_done(skipper, vessel)) {
        take_next_leg(skipper);
    }
    if (traffic_on_leg(skipper)) {
        follow_leg(skipper, vessel);
    } else {
        skipper->wanted_course_rad = skipper->planned_course_rad + skipper->departure;
    }
    skipper->wanted_speed_mps = lesser(skipper->planned_speed_mps, skipper->speed_limit_mps);
    skipper->steady = skipper->course_rad == skipper->wanted_course_rad &&
                      skipper->speed_mps == skipper->wanted_speed_mps;
}

static void steer(struct skipper *skipper, struct vessel_truth *vessel, double step_s)
{
    const double left_rad = angle_wrap(skipper->wanted_course_rad - skipper->course_rad);
    const double rate_radps = skipper->speed_mps / traffic_turning_radius_m(vessel->length_m);
    const double reach_rad = greater(LEAST_TURN_RATE_RADPS, rate_radps) * step_s;
    skipper->turning = fabs(left_rad) > reach_rad;
    skipper->course_rad = skipper->turning ? skipper->course_rad + copysign(reach_rad, left_rad)
                                           : skipper->wanted_course_rad;
    skipper->speed_mps =
        slew(skipper->speed_mps, skipper->wanted_speed_mps, TRAFFIC_ACCELERATION_MPS2 * step_s);
    skipper->steady = !skipper->turning && skipper->speed_mps == skipper->wanted_speed_mps;
    vessel->velocity = vec2_polar(skipper->course_rad, skipper->speed_mps);
    vessel->heading_rad = skipper->course_rad;
}

void traffic_move(struct skipper *skipper, struct vessel_truth *vessel, double step_s)
{
    if (!skipper->steady) {
        steer(skipper, vessel, step_s);
    }
    vessel->position = vec2_along(vessel->position, vessel->velocity, step_s);
}

/* Between two fixes the velocity is steady, and so is the rate of turn. */
static void take_next_fix(struct skipper *skipper, struct vessel_truth *vessel, double time_s)
{
    const struct traffic_plan *plan = skipper->plan;
    while (skipper->next_fix < plan->fix_count && plan->fixes[skipper->next_fix].time_s <= time_s) {
        skipper->next_fix++;
    }
    vessel->velocity = (struct vec2){0};
    if (skipper->next_fix < plan->fix_count) {
        const struct recorded_fix *to = &plan->fixes[skipper->next_fix];
        const double span_s = to->time_s - to[-1].time_s;
        vessel->velocity = vec2_scale(vec2_sub(to->position, to[-1].position), 1 / span_s);
        skipper->turning =
            fabs(angle_wrap(to->heading_rad - to[-1].heading_rad)) > TURNING_RADPS * span_s;
    }
    skipper->speed_mps = vec2_length(vessel->velocity);
}

void traffic_replay(struct skipper *skipper, struct vessel_truth *vessel, double time_s)
{
    const struct traffic_plan *plan = skipper->plan;
    if (skipper->next_fix < plan->fix_count && plan->fixes[skipper->next_fix].time_s <= time_s) {
        take_next_fix(skipper, vessel, time_s);
    }
    if (skipper->next_fix == 0 || skipper->next_fix == plan->fix_count) {
        vessel->position = (struct vec2){ABSENT_EAST_M, 0};
        return;
    }
    const struct recorded_fix *from = &plan->fixes[skipper->next_fix - 1];
    const double share = (time_s - from->time_s) / (from[1].time_s - from->time_s);
    vessel->position = vec2_along(from->position, vessel->velocity, time_s - from->time_s);
    vessel->heading_rad = skipper->course_rad =
        from->heading_rad + share * angle_wrap(from[1].heading_rad - from->heading_rad);
}
