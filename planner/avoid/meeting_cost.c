#include "planner/avoid/meeting_cost.h"

#include "planner/avoid/encounter.h"

/* Standard deviations of a track's error that are added to every distance, up to a share of it. */
#define DOUBTS 1.3
#define MOST_DOUBT_SHARE 0.35

/* The passing distance: losing any of it costs the first, and all of it the second as well. */
#define SHORT_PASS_S 150.0
#define NO_PASS_S 70.0
#define SHORT_PASS_SHARE 0.1
#define COMFORT_SHARE 0.9 /* room beyond it that is still worth having */
#define COMFORT_S 12.0
#define LINGERING_S_PER_S 0.3

/* The gap between hulls. */
#define GAP_LENGTHS 1.0 /* of the boat */
#define LEAST_GAP_LENGTHS 1.0
#define GAP_OTHER_LENGTHS 0.1
#define GAP_CLOSING_S 1.2
#define MOST_GAP_SHARE 0.7 /* of the passing distance */
#define CONTACT_S 1800.0
#define DANGER_PATIENCE_SHARE 0.6

#define DELAY_CREDIT 0.3 /* of the time by which a plan puts a meeting off */

/* Lost clearance: the three terms rule at its edge, well inside it, and at contact. */
#define EDGE_S_PER_S 16.0
#define DEEP_S_PER_S 100.0
#define AGROUND_S_PER_S 400.0

#define FIXED_PATIENCE_S 45.0
#define LARGE_AT_REST_S_PER_S 4.0
#define LINGERING_SHARE 0.15
#define FIXED_COMFORT_SHARE 0.6
#define FIXED_COMFORT_S 2.0

/* Crossing ahead of a vessel is close within so many passing distances, or within its run. */
#define BOW_PASSING_DISTANCES 3.3

#define BOW_CROSSING_S 15.0
#define DUTY_BOW_CROSSING_S 45.0 /* when the boat gives way, or is being overtaken */
/* Where there is little room each keeps its side, and the other counts on that. */
#define NARROW_BOW_CROSSING_S 300.0
#define NARROW_GREEN_S 300.0
#define GREEN_TO_GREEN_S 50.0
#define GREEN_PASSING_DISTANCES 2.5

double meeting_cost_of_clearance(double distance_m, double keep_m, double contact_m)
{
    const double depth = greater(keep_m - distance_m, 0) / (keep_m - contact_m);
    const double within = lesser(depth, 1);
    return depth *
           (EDGE_S_PER_S + within * (DEEP_S_PER_S + AGROUND_S_PER_S * square(square(within))));
}

/* One step, as the other vessel sees it: the boat runs from `from` by `run`. */
struct relative_step {
    struct vec2 from;
    struct vec2 run;
    struct vec2 axis; /* the vessel's unit heading */
    double time_s;    /* of the closest approach */
    double step_s;
    double distance_m;
    struct vec2 nearest;
    size_t point;
};

/* From the boat's centre to the vessel's outline, which is taken as a rod with round ends. It is
 * negative by how far the boat would have to move to pass an end. */
static double hull_distance_m(const struct future *future, const struct relative_step *step)
{
    const struct vec2 bow = vec2_scale(step->axis, future->half_length_m);
    const struct vec2 stern = vec2_scale(bow, -1);
    const struct vec2 to = vec2_add(step->from, step->run);
    const double side = vec2_cross(step->from, step->axis);
    const double change = vec2_cross(step->run, step->axis);
    if (side * (side + change) < 0) {
        const double along_m =
            fabs(vec2_dot(vec2_along(step->from, step->run, -side / change), step->axis));
        if (along_m < future->half_length_m) {
            return -future->half_beam_m - (future->half_length_m - along_m) / 4;
        }
    }
    return lesser(lesser(vec2_segment_distance(step->from, stern, bow),
                         vec2_segment_distance(to, stern, bow)),
                  lesser(vec2_segment_distance(bow, step->from, to),
                         vec2_segment_distance(stern, step->from, to))) -
           future->half_beam_m;
}

static double doubt_m(const struct situation *situation, const struct target *target, double time_s)
{
    /* An echo is placed from the boat, so the boat's own error does not move it. */
    const double own_m = target->mmsi ? situation->own.position_error_m : 0;
    return lesser(DOUBTS * (target->position_error_m + own_m + target->velocity_error_mps * time_s),
                  MOST_DOUBT_SHARE * target->passing_m + target->position_error_m / 2);
}

static double passing_s(const struct situation *situation, const struct future *future,
                        const struct relative_step *step)
{
    const struct target *target = future->target;
    const double whole_m = future->passing_m + doubt_m(situation, target, step->time_s);
    const double keep_m = lesser(whole_m, future->room_m);
    const double comfort_m =
        future->is_large ? 0 : lesser(whole_m * (1 + COMFORT_SHARE), future->room_m);
    const double lost = 1 - step->distance_m / keep_m;
    const double discomfort =
        clamp((comfort_m - step->distance_m) / (whole_m * COMFORT_SHARE), 0, 1);
    return situation->params->avoid_comfort_weight * COMFORT_S * square(discomfort) *
               encounter_can_judge(target) +
           (SHORT_PASS_S * clamp(lost / SHORT_PASS_SHARE, 0, 1) + NO_PASS_S * greater(lost, 0)) *
               keep_m / whole_m;
}

static double danger_s(const struct situation *situation, const struct future *future,
                       const struct relative_step *step)
{
    const struct target *target = future->target;
    const double length_m = situation->params->vessel_length_m;
    const double wanted_m = GAP_LENGTHS * length_m + GAP_OTHER_LENGTHS * 2 * future->half_length_m +
                            GAP_CLOSING_S * vec2_length(step->run) / step->step_s;
    /* Where the water allows less, all that is asked is to use what there is. */
    const double room_m =
        greater(future->room_m - future->half_beam_m - length_m / 2, LEAST_GAP_LENGTHS * length_m);
    const double gap_m = lesser(lesser(wanted_m, MOST_GAP_SHARE * target->passing_m) +
                                    doubt_m(situation, target, step->time_s) / 2,
                                room_m);
    if (step->distance_m > gap_m + future->half_length_m + future->half_beam_m + length_m / 2) {
        return 0;
    }
    const double depth = greater(1 - (hull_distance_m(future, step) - length_m / 2) / gap_m, 0);
    const double within = square(lesser(depth, 1));
    return CONTACT_S * within * (0.2 + 0.8 * within) * (1 + 0.3 * lesser(greater(depth - 1, 0), 3));
}

static double fixed_s(const struct situation *situation, const struct future *future,
                      const struct relative_step *step)
{
    const struct params *params = situation->params;
    const double doubt = lesser(future->target->position_error_m, params->safety_clearance_m / 2);
    const double contact_m = params->vessel_length_m / 2 + doubt;
    const double keep_m = greater(params->safety_clearance_m + doubt, contact_m + 1);
    const double distance_m = hull_distance_m(future, step);
    const double near_share =
        lesser((keep_m + future->half_beam_m) / greater(vec2_length(step->run), 1e-3), 1);
    if (!future->is_main) {
        return near_share * LARGE_AT_REST_S_PER_S * greater(1 - distance_m / keep_m, 0);
    }
    const double discomfort = clamp(1 + (1 - distance_m / keep_m) / FIXED_COMFORT_SHARE, 0, 1);
    return near_share * (meeting_cost_of_clearance(distance_m, keep_m, contact_m) +
                         FIXED_COMFORT_S * square(discomfort) / 10);
}

static double bow_crossing_s(const struct future *future, const struct relative_step *step)
{
    const struct target *target = future->target;
    const double side = vec2_cross(step->from, step->axis);
    const double change = vec2_cross(step->run, step->axis);
    if (side * (side + change) >= 0) {
        return 0;
    }
    const double ahead_m = vec2_dot(vec2_along(step->from, step->run, -side / change), step->axis);
    const double close_m = greater(BOW_PASSING_DISTANCES * target->passing_m,
                                   FUTURES_BOW_S * vec2_length(target->velocity));
    const bool has_duty = target->encounter != ENCOUNTER_HEAD_ON &&
                          target->encounter != ENCOUNTER_STAND_ON &&
                          target->encounter != ENCOUNTER_NONE;
    const double nearness = ahead_m > 0 ? clamp(3 * (1 - ahead_m / close_m), 0, 1) : 0;

    if (future->follows_channel && isfinite(future->room_m) &&
        target->encounter == ENCOUNTER_OVERTAKEN && side > 0) {
        return nearness * NARROW_BOW_CROSSING_S;
    }
    return nearness * (has_duty ? DUTY_BOW_CROSSING_S : BOW_CROSSING_S * (1 - ahead_m / close_m));
}

/* Rules 9 and 14: vessels that meet pass port to port. In a bend they may seem to be crossing. */
static double green_to_green_s(const struct future *future, const struct relative_step *closest,
                               const struct trajectory *trajectory)
{
    if (vec2_cross(closest->nearest, closest->axis) <= 0) {
        return 0;
    }
    const struct target *target = future->target;
    const struct vec2 course = vec2_polar(trajectory->points[closest->point].course_rad, 1);
    const bool meets_in_channel = future->follows_channel && isfinite(future->room_m) &&
                                  vec2_dot(course, closest->axis) < 0 &&
                                  target->encounter != ENCOUNTER_OVERTAKEN &&
                                  target->encounter != ENCOUNTER_OVERTAKING;
    const double nearness =
        clamp(3 * (1 - closest->distance_m / (GREEN_PASSING_DISTANCES * target->passing_m)), 0, 1);
    return nearness * (meets_in_channel                         ? NARROW_GREEN_S
                       : target->encounter == ENCOUNTER_HEAD_ON ? GREEN_TO_GREEN_S
                                                                : 0);
}

static struct relative_step relative_step_of(const struct future *future,
                                             const struct trajectory *trajectory, size_t point)
{
    struct relative_step step = {
        .from = vec2_sub(trajectory->points[point].position, future->positions[point]),
        .step_s = plan_times_s[point + 1] - plan_times_s[point],
        .point = point,
    };
    step.run = vec2_sub(
        vec2_sub(trajectory->points[point + 1].position, future->positions[point + 1]), step.from);
    const double share =
        clamp(-vec2_dot(step.from, step.run) / (vec2_dot(step.run, step.run) + 1e-9), 0, 1);
    step.nearest = vec2_along(step.from, step.run, share);
    step.time_s = plan_times_s[point] + share * step.step_s;
    return step;
}

static struct vec2 axis_of(const struct future *future, size_t point)
{
    const struct vec2 run = vec2_sub(future->positions[point + 1], future->positions[point]);
    return future->target->fixed || vec2_dot(run, run) == 0 ? future->target->ahead
                                                            : vec2_unit(run);
}

static double urgency(double time_s, double patience_s)
{
    return 1 / (1 + square(time_s / patience_s));
}

double meeting_cost_exposure_s(const struct sailed_plan *sailed, size_t point)
{
    const double step_s = plan_times_s[point + 1] - plan_times_s[point];
    return (1 - LINGERING_SHARE) * (sailed->way_s[point + 1] - sailed->way_s[point]) *
               urgency(sailed->way_s[point], FIXED_PATIENCE_S) +
           LINGERING_SHARE * step_s * urgency(plan_times_s[point], FIXED_PATIENCE_S);
}

struct meeting_cost meeting_cost_of(const struct situation *situation, const struct future *future,
                                    double patience_s, const struct sailed_plan *sailed)
{
    const struct trajectory *trajectory = &sailed->trajectory;
    const struct target *target = future->target;
    double worst_s = 0;
    double summed_s = 0;
    double bow_s = 0;
    struct relative_step closest = {.distance_m = INFINITY};
    for (size_t point = future->first; point < future->end && point + 1 < trajectory->count;
         point++) {
        struct relative_step step = relative_step_of(future, trajectory, point);
        if (vec2_dot(step.nearest, step.nearest) > square(future->reach_m)) {
            continue;
        }
        step.distance_m = vec2_length(step.nearest);
        step.axis = axis_of(future, point);
        if (target->fixed) {
            summed_s += fixed_s(situation, future, &step) * meeting_cost_exposure_s(sailed, point);
            continue;
        }
        /* Putting a meeting off is not avoiding it. */
        const double felt_s = lesser(
            step.time_s, future->meeting_s + DELAY_CREDIT * (step.time_s - future->meeting_s));
        const double soon = urgency(felt_s, patience_s);
        const double pass_s =
            future->is_main || future->is_large ? soon * passing_s(situation, future, &step) : 0;
        const double harm_s = danger_s(situation, future, &step) *
                              urgency(felt_s, DANGER_PATIENCE_SHARE * patience_s);
        worst_s = greater(pass_s + harm_s, worst_s);
        summed_s += (pass_s + harm_s) * step.step_s * LINGERING_S_PER_S / NO_PASS_S;
        if (future->is_main) {
            bow_s = greater(soon * bow_crossing_s(future, &step), bow_s);
            closest = step.distance_m < closest.distance_m ? step : closest;
        }
    }
    const double green_s =
        urgency(closest.time_s, patience_s) * green_to_green_s(future, &closest, trajectory);
    return (struct meeting_cost){
        future->weight * (worst_s + summed_s), future->weight * (bow_s + green_s),
        green_s > GREEN_TO_GREEN_S / 2 ||
            (target->encounter == ENCOUNTER_GIVE_WAY && bow_s > DUTY_BOW_CROSSING_S / 2)};
}
