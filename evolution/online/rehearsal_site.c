#include "evolution/online/rehearsal_site.h"

/* In turning radii. A prior sails it hundreds of times, and the boat waits for the answer. */
#define LONGEST_REHEARSAL 200.0

static size_t lap_legs(const struct mission *mission)
{
    size_t legs = 1;
    while (legs < mission->waypoint_count &&
           geo_distance_m(mission->waypoints[legs].position, mission->waypoints[0].position) > 0) {
        legs++;
    }
    return legs;
}

static struct vec2 corner(const struct mission *mission, const struct geo_plane *plane,
                          size_t index)
{
    return geo_project(plane, mission->waypoints[index % lap_legs(mission)].position);
}

/* From the first waypoint, which the boat reaches as at the end of a lap. */
static void lay_out_lap(struct rehearsal_site *site, const struct mission *mission,
                        const struct params *params)
{
    const struct chart *chart = site->logged.chart;
    const struct geo_plane plane =
        chart ? *chart_plane(chart) : geo_plane_at(mission->waypoints[0].position);
    const size_t legs = lap_legs(mission);
    struct vec2 from = corner(mission, &plane, 0);
    struct scenario *course = &site->course;
    *course = (struct scenario){
        .name = "course",
        .origin = plane.origin,
        .time_limit_s = NAN,
        .speed_mps = NAN,
        .weather = SIMULATOR_WEATHER,
        .start = from,
        .start_heading_rad = vec2_bearing_rad(vec2_sub(from, corner(mission, &plane, legs - 1))),
        .start_speed_mps = params->vessel_cruise_speed_mps,
        .waypoints = site->waypoints,
    };
    double left_m = LONGEST_REHEARSAL * params->vessel_turning_radius_m;
    for (size_t leg = 1; leg <= legs && leg <= REHEARSAL_SITE_MAX_LEGS; leg++) {
        const struct vec2 to = corner(mission, &plane, leg);
        left_m -= vec2_distance(from, to);
        if (left_m < 0) {
            break;
        }
        site->waypoints[course->waypoint_count++] =
            (struct scenario_waypoint){to, mission->waypoints[leg % legs].speed_mps, 0};
        from = to;
    }
}

static bool same_lap(const struct rehearsal_site *a, const struct rehearsal_site *b)
{
    bool same = a->course.waypoint_count == b->course.waypoint_count;
    for (size_t index = 0; same && index < a->course.waypoint_count; index++) {
        same = vec2_equal(a->waypoints[index].position, b->waypoints[index].position);
    }
    return same;
}

bool rehearsal_site_lay_out(struct rehearsal_site *site, const struct mission *mission,
                            struct simulator *simulator)
{
    const struct rehearsal_site before = *site;
    site->course.waypoint_count = 0;
    if (mission && lap_legs(mission) > 1) {
        lay_out_lap(site, mission, simulator->baseline);
    }
    simulator->course = site->course.waypoint_count > 0 ? &site->course : NULL;
    simulator->chart = site->logged.chart;
    return !same_lap(site, &before);
}
