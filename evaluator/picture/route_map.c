#include "evaluator/picture/route_map.h"

#include "common/text.h"
#include "evaluator/picture/map.h"

static struct chart_box extent(const struct mission_check *check, const struct fences *fences)
{
    struct chart_box box = MAP_EMPTY_BOX;
    for (const struct checked_leg *leg = check->legs; leg < check->legs + check->leg_count; leg++) {
        map_include(&box, leg->from);
        map_include(&box, leg->to);
        for (size_t index = 0; index < leg->point_count; index++) {
            map_include(&box, leg->points[index]);
        }
    }
    for (const struct mission_fence *fence = fences->items; fence < fences->items + fences->count;
         fence++) {
        const struct vec2 reach = {fence->radius_m, fence->radius_m};
        for (size_t index = 0; fence->inclusion && index < fence->vertex_count; index++) {
            map_include(&box, vec2_add(fences->vertices[fence->first_vertex + index], reach));
            map_include(&box, vec2_sub(fences->vertices[fence->first_vertex + index], reach));
        }
    }
    return box;
}

static void mark_waypoints(struct map *map, const struct mission_check *check, bool problems)
{
    for (const struct checked_leg *leg = check->legs; leg < check->legs + check->leg_count; leg++) {
        if ((leg->problem[0] != '\0') == problems) {
            char number[32];
            text_format(number, sizeof number, "%zu", leg->waypoint);
            map_mark(map, problems ? MAP_PROBLEM : MAP_WAYPOINT, leg->to,
                     leg->waypoint ? number : "home");
        }
    }
}

bool route_map_draw_mission(const struct mission_check *check, const struct site *site,
                            const char *title, const char *subtitle, const char *path,
                            struct error *error)
{
    struct map_page page;
    if (!map_page_open(&page, path, title, subtitle, extent(check, &site->fences), 0, error)) {
        return false;
    }
    map_chart(&page.map, site->chart);
    map_fences(&page.map, &site->fences);
    for (const struct checked_leg *leg = check->legs; leg < check->legs + check->leg_count; leg++) {
        map_line(&page.map, leg->problem[0] ? MAP_PROBLEM : MAP_LEG,
                 (struct vec2[]){leg->from, leg->to}, 2);
        map_line(&page.map, MAP_ROUTE, leg->points, leg->point_count);
    }
    mark_waypoints(&page.map, check, true); /* first, so that their labels are never crowded out */
    mark_waypoints(&page.map, check, false);
    return map_page_close(&page, error);
}

bool route_map_draw(const char *path, const struct chart *chart,
                    const struct route_request *request, const struct route *route,
                    const char *summary, struct error *error)
{
    struct chart_box box = CHART_BOX_EMPTY;
    map_include(&box, request->from);
    map_include(&box, request->to);
    for (size_t i = 0; i < route->point_count; i++) {
        map_include(&box, route->points[i]);
    }
    struct map_page page;
    if (!map_page_open(&page, path, "Route", summary, box, 0, error)) {
        return false;
    }
    const enum map_style ends = route->result == ROUTE_FOUND ? MAP_WAYPOINT : MAP_PROBLEM;
    map_chart(&page.map, chart);
    map_fences(&page.map, &request->fences);
    map_line(&page.map, MAP_ROUTE, route->points, route->point_count);
    map_mark(&page.map, ends, request->from, "start");
    map_mark(&page.map, ends, request->to, "goal");
    return map_page_close(&page, error);
}
