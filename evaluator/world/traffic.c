#include "evaluator/world/traffic.h"

#include "evaluator/world/meeting.h"

#define TURNING_RADIUS_LENGTHS 2.5
#define LEAST_TURNING_RADIUS_M 20.0
#define LEAST_TURN_RATE_RADPS (0.5 * DEGREE_RAD)
#define ACCELERATION_MPS2 0.15

/* A skipper who keeps the rules acts this long before passing this close, plus a length. */
#define ACTION_TIME_S 120.0
#define COMFORT_M 60.0
#define ALTERATION_RAD (40 * DEGREE_RAD)
#define MAKING_WAY_MPS 0.3

void traffic_start(struct skipper *skipper, struct vessel_truth *vessel,
                   const struct traffic_plan *plan, double time_s)
{
    *skipper = (struct skipper){
        .plan = plan,
        .course_rad = plan->course_rad,
        .speed_mps = plan->speed_mps,
        .planned_course_rad = plan->course_rad,
        .planned_speed_mps = plan->speed_mps,
        .steady = true,
    };
    vessel->velocity = vec2_polar(plan->course_rad, plan->speed_mps);
    vessel->position = vec2_along(plan->position, vessel->velocity, time_s);
    vessel->length_m = plan->length_m;
    vessel->beam_m = scenario_beam_m(plan);
    vessel->heading_rad = plan->course_rad;
    vessel->kind = plan->kind;
}

static double turning_radius_m(const struct vessel_truth *vessel)
{
    return greater(LEAST_TURNING_RADIUS_M, TURNING_RADIUS_LENGTHS * vessel->length_m);
}

static void plan_speed(struct skipper *skipper, double speed_mps)
{
    if (!isnan(speed_mps)) {
        skipper->planned_speed_mps = speed_mps;
    }
}

/* A vessel leaves a waypoint a turning radius short of it, so it never circles one. */
static void follow_waypoints(struct skipper *skipper, const struct vessel_truth *vessel)
{
    const struct traffic_plan *plan = skipper->plan;
    const struct scenario_waypoint *waypoint = &plan->waypoints[skipper->next_waypoint];
    const struct vec2 offset = vec2_sub(waypoint->position, vessel->position);
    if (vec2_length(offset) > turning_radius_m(vessel) + skipper->speed_mps) {
        skipper->planned_course_rad = vec2_bearing_rad(offset);
        plan_speed(skipper, waypoint->speed_mps);
    } else if (++skipper->next_waypoint == plan->waypoint_count && plan->repeats) {
        skipper->next_waypoint = 0;
    }
}

static bool threatens(const struct vessel_truth *vessel, const struct vessel_truth *boat)
{
    const struct meeting_approach approach = meeting_approach(vessel, boat);
    return approach.time_s > 0 && approach.time_s < ACTION_TIME_S &&
           approach.distance_m < COMFORT_M + vessel->length_m;
}

static bool must_give_way(const struct vessel_truth *vessel, const struct vessel_truth *boat)
{
    if (vec2_length(boat->velocity) < MAKING_WAY_MPS) {
        return true;
    }
    const enum meeting_kind kind = meeting_classify(vessel, boat);
    return kind != MEETING_FROM_PORT && kind != MEETING_OVERTAKEN;
}

/* A vessel keeps its alteration for as long as its planned course would be a threat. */
static void keep_rules(struct skipper *skipper, const struct vessel_truth *vessel,
                       const struct vessel_truth *boat)
{
    struct vessel_truth planned = *vessel;
    planned.velocity = vec2_polar(skipper->planned_course_rad, skipper->speed_mps);
    if (!threatens(&planned, boat)) {
        skipper->alteration_rad = 0;
    } else if (must_give_way(&planned, boat)) {
        skipper->alteration_rad = ALTERATION_RAD;
    }
}

void traffic_look(struct skipper *skipper, const struct vessel_truth *vessel,
                  const struct vessel_truth *boat, double time_s)
{
    const struct traffic_plan *plan = skipper->plan;
    for (; skipper->next_turn < plan->turn_count && plan->turns[skipper->next_turn].at_s <= time_s;
         skipper->next_turn++) {
        skipper->planned_course_rad = plan->turns[skipper->next_turn].course_rad;
        plan_speed(skipper, plan->turns[skipper->next_turn].speed_mps);
    }
    if (skipper->next_waypoint < plan->waypoint_count) {
        follow_waypoints(skipper, vessel);
    }
    if (plan->keeps_rules && skipper->speed_mps > MAKING_WAY_MPS) {
        keep_rules(skipper, vessel, boat);
    }
    skipper->steady =
        skipper->course_rad == skipper->planned_course_rad + skipper->alteration_rad &&
        skipper->speed_mps == skipper->planned_speed_mps;
}

void traffic_steer(struct skipper *skipper, struct vessel_truth *vessel, double step_s)
{
    const double wanted_rad = skipper->planned_course_rad + skipper->alteration_rad;
    const double left_rad = angle_wrap(wanted_rad - skipper->course_rad);
    const double reach_rad =
        greater(LEAST_TURN_RATE_RADPS, skipper->speed_mps / turning_radius_m(vessel)) * step_s;
    skipper->turning = fabs(left_rad) > reach_rad;
    skipper->course_rad =
        skipper->turning ? skipper->course_rad + copysign(reach_rad, left_rad) : wanted_rad;
    skipper->speed_mps =
        slew(skipper->speed_mps, skipper->planned_speed_mps, ACCELERATION_MPS2 * step_s);
    skipper->steady = !skipper->turning && skipper->speed_mps == skipper->planned_speed_mps;
    vessel->velocity = vec2_polar(skipper->course_rad, skipper->speed_mps);
    vessel->heading_rad = skipper->course_rad;
}
