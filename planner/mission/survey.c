#include "planner/mission/survey.h"

#include <string.h>

#include "common/memory.h"
#include "common/sort.h"
#include "planner/mission/formats/draft.h"
#include "planner/mission/site.h"
#include "planner/route/router.h"

#define MAX_LINES (MISSION_MAX_WAYPOINTS / 2)
#define STEP_M 1.0
#define LOOK_M 200.0

struct line {
    struct vec2 ends[2];
};

struct survey_sweep {
    const struct waters *waters;
    struct fences area;
    struct vec2 along;
    struct vec2 across;
    double margin_m;
    double shortest_m;
    double uncut_m;
    struct line lines[MAX_LINES];
    size_t line_count; /* counts on past the limit */
};

static bool is_area(const struct mission_fence *fence)
{
    return fence->inclusion && fence->vertex_count > 1;
}

/* Copies the fences that are, or are not, the area. `to` may be `from`. */
static void select_fences(struct mission *to, const struct mission *from, bool area)
{
    const size_t count = from->fence_count;
    to->fence_count = to->vertex_count = 0;
    for (size_t index = 0; index < count; index++) {
        struct mission_fence fence = from->fences[index];
        if (is_area(&fence) == area) {
            memmove(&to->vertices[to->vertex_count], &from->vertices[fence.first_vertex],
                    fence.vertex_count * sizeof *to->vertices);
            fence.first_vertex = to->vertex_count;
            to->vertex_count += fence.vertex_count;
            to->fences[to->fence_count++] = fence;
        }
    }
}

static bool take_area(struct mission *area, const struct mission *mission, struct error *error)
{
    select_fences(area, mission, true);
    if (area->fence_count) {
        return true;
    }
    struct draft draft = {.mission = area};
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        if (!draft_add_vertex(&draft, mission->waypoints[index].position, error)) {
            return false;
        }
    }
    return draft_end_polygon(&draft, true, error);
}

static size_t corner_count(const struct fences *area)
{
    const struct mission_fence *last = &area->items[area->count - 1];
    return last->first_vertex + last->vertex_count;
}

static double width_m(const struct fences *area, struct vec2 across, double *middle_m)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t index = 0; index < corner_count(area); index++) {
        low = lesser(low, vec2_dot(area->vertices[index], across));
        high = greater(high, vec2_dot(area->vertices[index], across));
    }
    *middle_m = (low + high) / 2;
    return high - low;
}

static struct vec2 corner(const struct fences *area, const struct mission_fence *ring, size_t index)
{
    return area->vertices[ring->first_vertex + index % ring->vertex_count];
}

/* Along the edge that the area is narrowest across, which makes the fewest turns. */
static double best_bearing_rad(const struct fences *area)
{
    double best_rad = 0;
    double least_m = INFINITY;
    for (const struct mission_fence *ring = area->items; ring < area->items + area->count; ring++) {
        for (size_t index = 0; index < ring->vertex_count; index++) {
            const double bearing_rad = vec2_bearing_rad(
                vec2_sub(corner(area, ring, index + 1), corner(area, ring, index)));
            double middle_m = 0;
            const double across_m =
                width_m(area, vec2_starboard(vec2_polar(bearing_rad, 1)), &middle_m);
            if (across_m < least_m - STEP_M) {
                least_m = across_m;
                best_rad = bearing_rad;
            }
        }
    }
    return best_rad;
}

static void add_line(struct survey_sweep *sweep, struct vec2 origin, double from_m, double to_m)
{
    if (to_m - from_m >= sweep->shortest_m && sweep->line_count++ < MAX_LINES) {
        sweep->lines[sweep->line_count - 1] = (struct line){
            {vec2_along(origin, sweep->along, from_m), vec2_along(origin, sweep->along, to_m)}};
    }
}

/* Adds the parts of a stretch that keep the margin. Each step is as long as the clearance shows
 * that nothing can change. */
static void add_clear_parts(struct survey_sweep *sweep, struct vec2 origin, double from_m,
                            double to_m)
{
    sweep->uncut_m += to_m - from_m;
    double opened_m = NAN;
    double last_m = NAN;
    for (double at_m = from_m; last_m != to_m;) {
        const double spare_m =
            waters_clearance_m(sweep->waters, vec2_along(origin, sweep->along, at_m),
                               sweep->margin_m + LOOK_M) -
            sweep->margin_m;
        if (spare_m < 0) {
            add_line(sweep, origin, opened_m, last_m);
            opened_m = NAN;
        } else if (isnan(opened_m)) {
            opened_m = at_m;
        }
        last_m = at_m;
        at_m = lesser(at_m + greater(fabs(spare_m), STEP_M), to_m);
    }
    add_line(sweep, origin, opened_m, to_m);
}

static void cross_ring(struct survey_sweep *sweep, const struct mission_fence *ring,
                       double offset_m)
{
    double crossings[MISSION_MAX_FENCE_VERTICES];
    size_t count = 0;
    for (size_t index = 0; index < ring->vertex_count; index++) {
        const struct vec2 a = corner(&sweep->area, ring, index);
        const struct vec2 b = corner(&sweep->area, ring, index + 1);
        const double side_a = vec2_dot(a, sweep->across) - offset_m;
        const double side_b = vec2_dot(b, sweep->across) - offset_m;
        if ((side_a < 0) != (side_b < 0)) {
            crossings[count++] =
                vec2_dot(vec2_along(a, vec2_sub(b, a), side_a / (side_a - side_b)), sweep->along);
        }
    }
    sort_ascending(crossings, count);
    for (size_t index = 0; index + 1 < count; index += 2) {
        add_clear_parts(sweep, vec2_scale(sweep->across, offset_m), crossings[index],
                        crossings[index + 1]);
    }
}

static double line_length_m(const struct line *line)
{
    return vec2_distance(line->ends[0], line->ends[1]);
}

/* Drops the lines in lakes and basins, which no route joins to the longest line. */
static void drop_unreachable(struct survey_sweep *sweep, const struct params *params)
{
    struct line longest = sweep->lines[0];
    for (size_t index = 0; index < sweep->line_count; index++) {
        longest = line_length_m(&sweep->lines[index]) > line_length_m(&longest)
                      ? sweep->lines[index]
                      : longest;
    }
    struct router *router = router_create(sweep->waters->chart);
    struct route_request request = {.from = longest.ends[0],
                                    .heading_rad = NAN,
                                    .params = *params,
                                    .fences = *sweep->waters->fences};
    struct route route;
    size_t kept = 0;
    for (size_t index = 0; index < sweep->line_count; index++) {
        request.to = sweep->lines[index].ends[0];
        router_plan(router, &request, &route);
        if (route.result == ROUTE_FOUND) {
            sweep->lines[kept++] = sweep->lines[index];
            request.from = request.to;
        }
    }
    sweep->line_count = kept;
    router_destroy(router);
}

/* Always on to the nearest end of a line that is left. That goes back and forth, and finishes one
 * side of a bay or an island before it crosses to the other. */
static void order_lines(struct line *lines, size_t count, struct vec2 position)
{
    for (size_t done = 0; done < count; done++) {
        size_t nearest = done;
        size_t entry = 0;
        for (size_t index = done; index < count; index++) {
            for (size_t end = 0; end < 2; end++) {
                if (vec2_distance(position, lines[index].ends[end]) <
                    vec2_distance(position, lines[nearest].ends[entry])) {
                    nearest = index;
                    entry = end;
                }
            }
        }
        const struct line next = {{lines[nearest].ends[entry], lines[nearest].ends[1 - entry]}};
        lines[nearest] = lines[done];
        lines[done] = next;
        position = next.ends[1];
    }
}

static bool lay_lines(struct survey_sweep *sweep, double spacing_m, const struct params *params,
                      struct error *error)
{
    double middle_m = 0;
    const double across_m = width_m(&sweep->area, sweep->across, &middle_m);
    const size_t row_count = (size_t)greater(ceil(across_m / spacing_m - 0.01), 1);
    for (size_t row = 0; row < row_count && row_count <= MAX_LINES; row++) {
        for (size_t ring = 0; ring < sweep->area.count; ring++) {
            cross_ring(sweep, &sweep->area.items[ring],
                       middle_m + ((double)row - (double)(row_count - 1) / 2) * spacing_m);
        }
    }
    if (row_count > MAX_LINES || sweep->line_count > MAX_LINES) {
        return error_input(error,
                           "a mission holds %d lines at most; widen --spacing or split the area",
                           MAX_LINES);
    }
    drop_unreachable(sweep, params);
    order_lines(sweep->lines, sweep->line_count, sweep->lines[0].ends[0]);
    return sweep->line_count ||
           error_failed(error, "no line fits in the area, clear of hazards and fences");
}

static bool sweep_site(struct mission *mission, const struct mission *area, const struct site *site,
                       const struct survey *survey, const struct params *params,
                       struct survey_summary *summary, struct error *error)
{
    struct survey_sweep sweep = {.waters = &site->waters,
                                 .margin_m = params->safety_clearance_m + STEP_M,
                                 .shortest_m = params->vessel_length_m};
    fences_project(&sweep.area, area, &site->plane);
    const double north_rad = geo_true_north_rad(&site->plane, sweep.area.vertices[0]);
    const double bearing_rad = isnan(survey->bearing_rad) ? best_bearing_rad(&sweep.area)
                                                          : survey->bearing_rad + north_rad;
    sweep.along = vec2_polar(bearing_rad, 1);
    sweep.across = vec2_starboard(sweep.along);
    if (!lay_lines(&sweep, survey->spacing_m, params, error)) {
        return false;
    }
    *summary = (struct survey_summary){sweep.line_count, .bearing_rad = bearing_rad - north_rad};
    mission->waypoint_count = 0;
    for (const struct line *line = sweep.lines; line < sweep.lines + sweep.line_count; line++) {
        summary->length_m += line_length_m(line);
        for (size_t end = 0; end < 2; end++) {
            mission->waypoints[mission->waypoint_count++] = (struct waypoint){
                geo_unproject(&site->plane, line->ends[end]), .speed_mps = survey->speed_mps};
        }
    }
    summary->left_out_m = sweep.uncut_m - summary->length_m;
    return true;
}

bool survey_plan(struct mission *mission, const struct survey *survey, const struct params *params,
                 struct survey_summary *summary, struct error *error)
{
    struct mission area = {0};
    struct site site;
    if (!take_area(&area, mission, error) ||
        !site_open(&site, survey->chart_path, mission, params, error)) {
        return false;
    }
    select_fences(mission, mission, false);
    fences_project(&site.fences, mission, &site.plane);
    const bool planned = sweep_site(mission, &area, &site, survey, params, summary, error);
    site_close(&site);
    return planned;
}
