#include "planner/mission/check.h"

#include <string.h>

#include "common/memory.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "planner/route/router_process.h"

#define CLEARANCE_LIMIT_M 1000
#define SAMPLE_M 1.0
#define SLOW_ZONE_SAMPLE_M 10.0
#define LONG_DETOUR 1.5 /* times the straight line */
/* A planner that hangs on every leg of a long mission would otherwise take hours to say so. */
#define MAX_FAILURES 3

struct checker {
    const struct site *site;
    struct router *router; /* one of these two is NULL */
    struct router_process *process;
    int failure_count;
    struct route_request request;
    struct route route;
};

/* Of several hazards that the point is on, the one of the earliest kind. False if it is on none. */
static bool explain_hazard(const struct chart *chart, struct vec2 point, char *text, size_t size)
{
    static const char *const places[CHART_KIND_COUNT] = {
        [CHART_LAND] = "on land",
        [CHART_OBSTACLE] = "on an obstacle",
        [CHART_SHOAL] = "where the water is too shallow",
        [CHART_BRIDGE] = "where the height above the water is too low",
        [CHART_RESTRICTED] = "in a restricted area",
        [CHART_PORT_MARK] = "on a mark",
        [CHART_STARBOARD_MARK] = "on a mark",
    };
    struct chart_shape found = {.kind = CHART_KIND_COUNT};
    for (size_t index = 0; index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.kind < found.kind && chart_blocks(chart, &shape) &&
            chart_shape_distance_m(&shape, point) <= 0) {
            found = shape;
        }
    }
    if (found.kind == CHART_KIND_COUNT) {
        return false;
    }
    text_format(text, size, "it is %s", places[found.kind]);
    const bool measured = found.kind == CHART_SHOAL || found.kind == CHART_BRIDGE;
    if (measured && isnan(found.value)) {
        text_append(text, size, " (none is charted)");
    } else if (measured) {
        text_append(text, size, " (%g m)", found.value);
    }
    return true;
}

/* Says why the boat may not be at the point, if it may not. */
static bool explain_blocked(const struct site *site, struct vec2 point, char *text, size_t size)
{
    for (size_t index = 0; index < site->fences.count; index++) {
        if (fences_clearance_m(&site->fences, index, point) < 0) {
            text_format(text, size, "it is %s fence %zu",
                        site->fences.items[index].inclusion ? "outside" : "inside", index + 1);
            return true;
        }
    }
    if (waters_clearance_m(&site->waters, point, 1) >= 0) {
        return false;
    }
    if (!explain_hazard(site->chart, point, text, size)) {
        text_format(text, size, "it is outside the chart's coverage");
    }
    return true;
}

static double least_clearance_m(const struct waters *waters, struct vec2 from, struct vec2 to,
                                double least_m)
{
    const double length_m = vec2_distance(from, to);
    for (double along_m = 0; along_m < length_m;) {
        const struct vec2 point = vec2_along(from, vec2_sub(to, from), along_m / length_m);
        const double clearance_m = waters_clearance_m(
            waters, point, lesser(2 * fabs(least_m) + SAMPLE_M, CLEARANCE_LIMIT_M));
        least_m = lesser(least_m, clearance_m);
        along_m += greater(clearance_m - least_m, greater(SAMPLE_M, least_m / 20));
    }
    return least_m;
}

static double sailing_time_s(const struct waters *waters, struct vec2 from, struct vec2 to,
                             double speed_mps)
{
    const double length_m = vec2_distance(from, to);
    const size_t count = (size_t)ceil(length_m / SLOW_ZONE_SAMPLE_M);
    double time_s = 0;
    for (size_t index = 0; index < count; index++) {
        const struct vec2 point =
            vec2_along(from, vec2_sub(to, from), ((double)index + 0.5) / (double)count);
        time_s +=
            length_m / (double)count / lesser(speed_mps, waters_speed_limit_mps(waters, point, 0));
    }
    return time_s;
}

static void measure(struct checked_leg *leg, const struct checker *checker,
                    const struct waypoint *goal)
{
    const struct params *params = &checker->request.params;
    const struct waters *waters = &checker->site->waters;
    const struct route *route = &checker->route;
    const double ordered_mps =
        goal->speed_mps > 0 ? goal->speed_mps : params->vessel_cruise_speed_mps;
    const double room_m = waters_clearance_m(waters, leg->to, CLEARANCE_LIMIT_M);
    leg->point_count = route->point_count;
    leg->points = memory_new(route->point_count, sizeof *leg->points);
    memcpy(leg->points, route->points, route->point_count * sizeof *leg->points);
    leg->length_m = route_length_m(route);
    leg->time_s = goal->hold_s;
    leg->clearance_m = room_m;
    for (size_t index = 1; index < route->point_count; index++) {
        const struct vec2 from = route->points[index - 1];
        leg->clearance_m = least_clearance_m(waters, from, route->points[index], leg->clearance_m);
        leg->time_s += sailing_time_s(waters, from, route->points[index],
                                      lesser(ordered_mps, params->vessel_max_speed_mps));
    }
    if (room_m < params->safety_clearance_m) {
        text_format(leg->caution, sizeof leg->caution,
                    "it is %.0f m from a hazard or fence, within the clearance of %g m", room_m,
                    params->safety_clearance_m);
    } else if (leg->length_m > LONG_DETOUR * leg->straight_m + params->vessel_turning_radius_m) {
        text_format(leg->caution, sizeof leg->caution, "the route is %.1f times the straight line",
                    leg->length_m / leg->straight_m);
    } else if (ordered_mps > params->vessel_max_speed_mps) {
        text_format(leg->caution, sizeof leg->caution, "%g m/s is more than the boat's %g",
                    ordered_mps, params->vessel_max_speed_mps);
    }
}

/* True if the leg's end is a place that the next can start from. */
static bool plan_leg(struct checked_leg *leg, struct checker *checker, const struct waypoint *goal)
{
    leg->straight_m = vec2_distance(leg->from, leg->to);
    leg->length_m = leg->time_s = leg->clearance_m = NAN;
    if (explain_blocked(checker->site, leg->to, leg->problem, sizeof leg->problem)) {
        return false;
    }
    checker->request.id++;
    checker->request.from = leg->from;
    checker->request.to = leg->to;
    struct error error = {.message = "it was not checked, as the route planner keeps failing"};
    if (checker->router) {
        router_plan(checker->router, &checker->request, &checker->route);
    } else if (checker->failure_count >= MAX_FAILURES ||
               !router_process_plan(checker->process, &checker->request, INFINITY, &checker->route,
                                    &error)) {
        checker->failure_count++;
        text_format(leg->problem, sizeof leg->problem, "%s", error.message);
        return true;
    }
    if (checker->route.result == ROUTE_FOUND) {
        measure(leg, checker, goal);
    } else {
        text_format(leg->problem, sizeof leg->problem, "%s",
                    route_result_text(checker->route.result));
    }
    return checker->route.result != ROUTE_GOAL_BLOCKED;
}

struct mission_check check_mission(const struct mission *mission, const struct site *site,
                                   const struct geo_point *home, const struct params *params,
                                   uint64_t seed, enum check_planner planner)
{
    struct checker *checker = memory_new(1, sizeof *checker);
    checker->site = site;
    checker->router = planner == CHECK_IN_PROCESS ? router_create(site->chart) : NULL;
    checker->process = checker->router ? NULL : router_process_create(site->chart);
    checker->request = (struct route_request){
        .seed = seed, .heading_rad = NAN, .params = *params, .fences = site->fences};
    /* As the pilot does. */
    checker->request.params.safety_clearance_m += params->vessel_model_error_m;

    struct mission_check check = {.leg_count =
                                      mission->waypoint_count + (home && mission->return_home)};
    check.legs = memory_new(check.leg_count, sizeof *check.legs);
    struct progress progress = progress_start("planning");
    bool started = home != NULL;
    struct vec2 start = home ? geo_project(&site->plane, *home) : (struct vec2){0};
    for (size_t index = 0; index < check.leg_count; index++) {
        const bool homeward = index == mission->waypoint_count;
        const struct waypoint goal =
            homeward && home ? (struct waypoint){*home, .speed_mps = mission->return_speed_mps}
                             : mission->waypoints[index];
        struct checked_leg *leg = &check.legs[index];
        leg->waypoint = homeward ? 0 : index + 1;
        leg->to = geo_project(&site->plane, goal.position);
        leg->from = started ? start : leg->to;
        if (plan_leg(leg, checker, &goal)) { /* so that one bad waypoint is one problem */
            started = true;
            start = leg->to;
        }
        check.problem_count += leg->problem[0] != '\0';
        progress_update(&progress, (double)index / (double)check.leg_count, "");
    }
    progress_clear(&progress);
    if (checker->router) {
        router_destroy(checker->router);
    } else {
        router_process_destroy(checker->process);
    }
    free(checker);
    return check;
}

void check_release(struct mission_check *check)
{
    for (size_t index = 0; index < check->leg_count; index++) {
        free(check->legs[index].points);
    }
    free(check->legs);
}

static json_t *text_or_null(const char *text)
{
    return text[0] ? json_string(text) : json_null();
}

json_t *check_leg_to_json(const struct checked_leg *leg, const struct geo_plane *plane)
{
    json_t *points = json_array();
    for (size_t index = 0; index < leg->point_count; index++) {
        const struct geo_point point = geo_unproject(plane, leg->points[index]);
        json_array_append_new(points, json_pack("[ff]", point.lat_deg, point.lon_deg));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "waypoint",
                     leg->waypoint ? json_integer((json_int_t)leg->waypoint) : json_string("home"),
                     "problem", text_or_null(leg->problem), "caution", text_or_null(leg->caution),
                     "straight_m", json_measure(leg->straight_m), "length_m",
                     json_measure(leg->length_m), "time_s", json_measure(leg->time_s),
                     "clearance_m", json_measure(leg->clearance_m), "points", points);
}
