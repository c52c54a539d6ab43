#include "planner/avoid/plan.h"

#include <assert.h>
#include <string.h>

#include "planner/avoid/handling.h"
#include "planner/avoid/kinematics.h"
#include "planner/avoid/pace.h"

const double plan_times_s[PLAN_POINTS] = {0,   0.6, 1.3, 2.2, 3.3, 4.6, 6.2, 8,   10, 12.5, 15.5,
                                          19,  23,  28,  33,  39,  46,  54,  63,  73, 85,   99,
                                          114, 131, 150, 171, 194, 219, 245, 272, 300};
static_assert(PLAN_POINTS <= TRAJECTORY_MAX_POINTS, "a sailed plan is a trajectory");

#define REJOINING_RAD (20 * DEGREE_RAD)
#define SMOOTHING_REACTIONS 0.7 /* a bend begins and ends gradually, as the helm must */
#define PACED_POINTS 9          /* later ones are too far off for the slowing to matter */
#define PAST_GOAL_S 40.0 /* nothing is known of the next leg, so it is taken to go straight on */
#define ANTICIPATED_REACTIONS 1.2
#define STEMMING_COSINE 0.8
#define STATION_RETURN_SHARE 0.5

/* The boat on its way through a plan. */
struct plan_progress {
    const struct situation *situation;
    struct kinematics boat;
    struct route_line_place place;
    struct route_line_cursor cursor;
    struct vec2 tangent; /* of the route, as a unit vector */
    double pace_mps;
    double step_s;
};

struct plan plan_of_manoeuvre(const struct situation *situation, struct manoeuvre manoeuvre,
                              double for_s)
{
    const struct guidance *guidance = &situation->guidance;
    const bool on_route = manoeuvre.course_rad == guidance->wanted.course_rad;
    const bool at_pace = manoeuvre.speed_mps == guidance->wanted.speed_mps;
    const struct plan_stage stage = {
        .until_s = situation->time_s + for_s,
        .in_lane = on_route && guidance->line && manoeuvre.speed_mps > 0,
        .slant_rad = REJOINING_RAD,
        .course_rad = manoeuvre.course_rad,
        .speed_mps = manoeuvre.speed_mps,
    };
    return (struct plan){!(on_route && at_pace), {stage}};
}

void plan_pass_time(struct plan *plan, double time_s)
{
    while (plan->count > 0 && plan->stages[0].until_s <= time_s) {
        memmove(plan->stages, plan->stages + 1, --plan->count * sizeof plan->stages[0]);
    }
}

struct manoeuvre plan_manoeuvre(const struct situation *situation, const struct plan *plan,
                                const struct sailed_plan *sailed)
{
    const struct trajectory_point *first = &sailed->trajectory.points[0];
    return plan->count == 0 ? situation->guidance.wanted
                            : (struct manoeuvre){first->course_rad, first->speed_mps};
}

/* Finds the boat beside the route, and the route's direction over the coming step. Returns how far
 * that direction has turned. */
static double follow_route(struct plan_progress *progress, bool paced)
{
    const struct situation *situation = progress->situation;
    const struct route_line *line = situation->guidance.line;
    struct route_line_place *place = &progress->place;
    const struct vec2 from =
        vec2_sub(progress->boat.position, route_line_seek(line, &progress->cursor, place->along_m));
    const struct vec2 edge = route_line_direction(line, &progress->cursor);
    place->along_m += vec2_dot(from, edge);
    place->offset_m = vec2_cross(from, edge);
    if (paced) {
        const double way_m =
            greater(route_line_length_m(line) - place->along_m, fabs(place->offset_m));
        progress->pace_mps = pace_speed_mps(situation, route_line_length_m(line) - way_m);
    }
    const double speed_mps = greater(progress->boat.speed_mps, progress->pace_mps / 2);
    const double lead_m = speed_mps * greater(progress->step_s / 2 - 1, 0);
    const double reach_m = greater(
        greater(SMOOTHING_REACTIONS * situation->vessel->limits.reaction_s * speed_mps, lead_m),
        fabs(place->offset_m) / 2);
    struct route_line_cursor cursor = progress->cursor;
    const struct vec2 behind = route_line_seek(line, &cursor, place->along_m + lead_m - reach_m);
    const struct vec2 chord =
        vec2_sub(route_line_seek(line, &cursor, place->along_m + lead_m + reach_m), behind);
    const struct vec2 before = progress->tangent;
    progress->tangent = vec2_length(chord) > 0 ? vec2_unit(chord) : edge;
    return -vec2_cross(before, progress->tangent);
}

/* The slant is in proportion to a small offset, and for a larger one no steeper than a turn can
 * take off again. */
static struct vec2 lane_direction(const struct plan_progress *progress,
                                  const struct plan_stage *stage, double speed_mps)
{
    const struct situation *situation = progress->situation;
    const double across_m = stage->offset_m - progress->place.offset_m;
    const double closing_m = greater(situation->guidance.closing_m, speed_mps * progress->step_s);
    const double radius_m = vessel_turn_radius_m(situation->vessel, speed_mps);
    const double slant_rad = stage->slant_rad;
    const double steepest = slant_rad * (1 - square(slant_rad) / 6);
    const double sine = lesser(lesser(fabs(across_m) / sqrt(square(across_m) + square(closing_m)),
                                      sqrt(fabs(across_m) / radius_m)),
                               steepest);
    return vec2_along(vec2_scale(progress->tangent, sqrt(1 - square(sine))),
                      vec2_starboard(progress->tangent), copysign(sine, across_m));
}

static struct kinematics_order rejoin(const struct plan_progress *progress)
{
    const struct guidance *guidance = &progress->situation->guidance;
    const double left_m = route_line_length_m(guidance->line) - progress->place.along_m;
    const double offset_m = fabs(progress->place.offset_m);
    const struct vec2 to_goal = vec2_sub(route_line_end(guidance->line), progress->boat.position);
    const bool misses_goal =
        offset_m > guidance->closing_m / 4 && offset_m > left_m * REJOINING_RAD;
    const bool overshot = left_m < 0 && progress->boat.time_s == 0;
    const struct plan_stage route = {.slant_rad = REJOINING_RAD};
    return (struct kinematics_order){.direction =
                                         (misses_goal || overshot) && vec2_length(to_goal) > 0
                                             ? vec2_unit(to_goal)
                                             : lane_direction(progress, &route, progress->pace_mps),
                                     progress->pace_mps};
}

/* In a stream that it cannot back against, the boat must first turn to head it. */
static struct kinematics_order stay(const struct plan_progress *progress)
{
    const struct situation *situation = progress->situation;
    const struct vec2 current = situation->own.current;
    const double stream_mps = vec2_length(current);
    const bool must_turn = stream_mps > -handling_sternway_mps(situation->vessel) / 2 &&
                           stream_mps > 0 &&
                           -vec2_dot(current, progress->boat.ahead) < STEMMING_COSINE * stream_mps;
    return must_turn ? (struct kinematics_order){.direction = vec2_scale(current, -1 / stream_mps),
                                                 situation->vessel->limits.least_mps / 4}
                     : (struct kinematics_order){progress->boat.ahead, .holds_position = true};
}

static struct kinematics_order order_of(const struct plan_progress *progress,
                                        const struct plan_stage *stage)
{
    const struct situation *situation = progress->situation;
    const struct guidance *guidance = &situation->guidance;
    if (stage) {
        const double speed_mps =
            stage->speed_mps == PLAN_ROUTE_SPEED ? progress->pace_mps : stage->speed_mps;
        return (struct kinematics_order){.direction =
                                             stage->in_lane && guidance->line
                                                 ? lane_direction(progress, stage, speed_mps)
                                                 : vec2_polar(stage->course_rad, 1),
                                         speed_mps};
    }
    if (guidance->line) {
        return rejoin(progress);
    }
    const struct vec2 to_station = vec2_sub(guidance->goal, progress->boat.position);
    return vec2_length(to_station) >
                   situation->params->guidance_station_radius_m + situation->vessel->limits.radius_m
               ? (struct kinematics_order){.direction = vec2_unit(to_station),
                                           STATION_RETURN_SHARE * progress->pace_mps}
               : stay(progress);
}

/* A step in which one stage gives way to the next has some of each, or a plan's cost would jump as
 * its times slide past those of the points. */
static struct kinematics_order order_for_step(const struct plan_progress *progress,
                                              const struct plan *plan)
{
    const double time_s = progress->situation->time_s + progress->boat.time_s;
    size_t index = 0;
    while (index < plan->count && plan->stages[index].until_s <= time_s) {
        index++;
    }
    const struct plan_stage *stage = index < plan->count ? &plan->stages[index] : NULL;
    const struct kinematics_order order = order_of(progress, stage);
    const double share = stage ? (stage->until_s - time_s) / progress->step_s : 1;
    if (share >= 1 || progress->boat.time_s == 0) {
        return order;
    }
    const struct kinematics_order next =
        order_of(progress, index + 1 < plan->count ? stage + 1 : NULL);
    const struct vec2 mean = vec2_along(vec2_scale(order.direction, share * order.speed_mps),
                                        next.direction, (1 - share) * next.speed_mps);
    if (order.speed_mps < 0 || next.speed_mps < 0 || vec2_length(mean) < 1e-3) {
        return share > 0.5 ? order : next;
    }
    return (struct kinematics_order){.direction = vec2_unit(mean), vec2_length(mean)};
}

/* The controller begins a turn before it is due, which suits the bends of a route. The end of a
 * stage is the time to put the helm over, so its course is given for that much longer. Otherwise a
 * short stage would never be steered at all. */
static struct vec2 course_to_give(const struct plan_progress *progress, const struct plan *plan,
                                  struct kinematics_order order)
{
    const struct situation *situation = progress->situation;
    const double time_s = situation->time_s + progress->boat.time_s;
    const double early_s =
        ANTICIPATED_REACTIONS * situation->vessel->limits.reaction_s + situation->vessel->delay_s;
    for (const struct plan_stage *stage = plan->stages;
         stage < plan->stages + plan->count && stage->until_s < time_s + progress->step_s;
         stage++) {
        if (time_s < stage->until_s + early_s && progress->step_s < 2 * early_s &&
            stage->speed_mps > 0 && order.speed_mps > 0) {
            return order_of(progress, stage).direction;
        }
    }
    return order.direction;
}

static double remaining_m(const struct plan_progress *progress)
{
    const struct guidance *guidance = &progress->situation->guidance;
    if (!guidance->line) {
        return vec2_distance(guidance->goal, progress->boat.position);
    }
    const double left_m = route_line_length_m(guidance->line) - progress->place.along_m;
    const double offset_m = fabs(progress->place.offset_m);
    const double slant_m = lesser(fabs(left_m), offset_m / REJOINING_RAD);
    return fabs(left_m) - slant_m + sqrt(square(slant_m) + square(offset_m));
}

void plan_sail(const struct situation *situation, const struct plan *plan,
               struct sailed_plan *sailed)
{
    const struct guidance *guidance = &situation->guidance;
    struct plan_progress progress = {.situation = situation,
                                     .boat = kinematics_start(situation),
                                     .place = guidance->place,
                                     .pace_mps = guidance->top_speed_mps};
    progress.cursor.segment = guidance->line ? guidance->line->segment : 0;
    sailed->turning_rad = 0;
    double arrived_s = INFINITY;
    size_t count = 0;
    for (; count < PLAN_POINTS && progress.boat.time_s <= arrived_s + PAST_GOAL_S; count++) {
        progress.step_s = plan_times_s[count + (count + 1 < PLAN_POINTS)] - plan_times_s[count];
        const double bend_rad = guidance->line ? follow_route(&progress, count < PACED_POINTS) : 0;
        const double left_m = remaining_m(&progress);
        const bool arrives = guidance->line && isinf(arrived_s) && count > 0 &&
                             left_m < situation->params->guidance_arrival_radius_m +
                                          progress.boat.speed_mps * progress.step_s;
        if (isinf(arrived_s)) {
            sailed->remaining_m = left_m;
            sailed->last = count;
        }
        const struct kinematics_order order =
            isinf(arrived_s) ? order_for_step(&progress, plan)
            : guidance->stops_at_goal
                ? stay(&progress)
                : (struct kinematics_order){.direction = progress.tangent, progress.pace_mps};
        arrived_s = arrives ? progress.boat.time_s + progress.step_s : arrived_s;
        sailed->trajectory.points[count] =
            (struct trajectory_point){situation->time_s + progress.boat.time_s,
                                      vec2_bearing_rad(course_to_give(&progress, plan, order)),
                                      order.speed_mps, progress.boat.position};
        sailed->offset_m[count] = progress.place.offset_m;
        sailed->slant[count] =
            order.speed_mps > 0 ? vec2_cross(order.direction, progress.tangent) : 0;
        sailed->pace_mps[count] = progress.pace_mps;
        sailed->way_s[count] =
            count == 0 ? 0
                       : sailed->way_s[count - 1] +
                             vec2_distance(progress.boat.position,
                                           sailed->trajectory.points[count - 1].position) /
                                 guidance->top_speed_mps;
        if (progress.step_s > 0) {
            const struct vec2 before = progress.boat.position;
            const bool holds_course =
                plan->count > 0 && !plan->stages[0].in_lane &&
                plan->stages[0].until_s > situation->time_s + progress.boat.time_s;
            sailed->turning_rad += kinematics_step(&progress.boat, situation, order,
                                                   holds_course ? 0 : bend_rad, progress.step_s);
            progress.place.along_m +=
                vec2_dot(vec2_sub(progress.boat.position, before), progress.tangent);
        }
    }
    sailed->trajectory.count = count;
}
