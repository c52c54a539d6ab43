#include "planner/mission/site.h"

#include "planner/chart/load.h"

/* Here the plane stretches lengths by 0.15%. */
#define MAX_REACH_M 500e3

bool site_reaches(const struct site *site, struct geo_point point, struct error *error)
{
    return vec2_length(geo_project(&site->plane, point)) <= MAX_REACH_M ||
           error_input(error, "%.5f, %.5f is more than %.0f km from %s", point.lat_deg,
                       point.lon_deg, MAX_REACH_M / 1000,
                       site->chart ? "the middle of the chart" : "the start; split the mission");
}

bool site_open(struct site *site, const char *chart_path, const struct mission *mission,
               const struct params *params, struct error *error)
{
    struct chart *chart = chart_path[0] ? chart_load(chart_path, params, error) : NULL;
    return (chart || !chart_path[0]) && site_open_on(site, chart, mission, error);
}

bool site_open_on(struct site *site, struct chart *chart, const struct mission *mission,
                  struct error *error)
{
    site->chart = chart;
    site->plane = site->chart
                      ? *chart_plane(site->chart)
                      : geo_plane_at(mission->waypoint_count ? mission->waypoints[0].position
                                                             : mission->vertices[0]);
    bool near = true;
    for (size_t index = 0; near && index < mission->waypoint_count; index++) {
        near = site_reaches(site, mission->waypoints[index].position, error);
    }
    for (size_t index = 0; near && index < mission->vertex_count; index++) {
        near = site_reaches(site, mission->vertices[index], error);
    }
    if (!near) {
        site_close(site);
        return false;
    }
    fences_project(&site->fences, mission, &site->plane);
    site->waters = (struct waters){.chart = site->chart, .fences = &site->fences};
    return true;
}

void site_close(struct site *site)
{
    chart_destroy(site->chart);
}
