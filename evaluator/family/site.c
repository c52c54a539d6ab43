#include "evaluator/family/site.h"

#include "evaluator/family/rounding.h"
#include "evaluator/world/lookout.h"

#define COORDINATE_STEPS 1e7 /* in a degree: about a centimetre each */
#define PASSING_MARGIN_M 4.0
#define FORECAST_STEP_S 1.0
/* The boat has this long to see the traffic and gather way before any comes this close. */
#define SETTLING_S 40.0
#define SETTLING_ROOM_M 30.0

struct vec2 site_place(const struct harbour_site *site, struct vec2 position)
{
    const struct vec2 ahead = vec2_polar(site->turn_rad, 1);
    return round_position(
        vec2_along(vec2_scale(ahead, position.y), vec2_starboard(ahead), position.x));
}

static json_t *coordinates_of(const struct harbour_site *site, struct vec2 position)
{
    const struct geo_plane plane = geo_plane_at(site->scenario->origin);
    const struct geo_point point = geo_unproject(&plane, site_place(site, position));
    return json_pack("[ff]", round(point.lon_deg * COORDINATE_STEPS) / COORDINATE_STEPS,
                     round(point.lat_deg * COORDINATE_STEPS) / COORDINATE_STEPS);
}

static void add_feature(struct harbour_site *site, const char *type, json_t *coordinates,
                        json_t *properties)
{
    json_array_append_new(site->features,
                          json_pack("{ss so s{ss so}}", "type", "Feature", "properties", properties,
                                    "geometry", "type", type, "coordinates", coordinates));
}

void site_chart_area(struct harbour_site *site, const struct polyline *outline, json_t *properties)
{
    json_t *ring = json_array();
    for (size_t index = 0; index <= outline->count; index++) {
        json_array_append_new(ring, coordinates_of(site, outline->points[index % outline->count]));
    }
    add_feature(site, "Polygon", json_pack("[o]", ring), properties);
}

void site_chart_point(struct harbour_site *site, struct vec2 position, json_t *properties)
{
    add_feature(site, "Point", coordinates_of(site, position), properties);
}

struct polyline site_rectangle(struct vec2 middle, double bearing_rad, double length_m,
                               double width_m)
{
    const struct vec2 ahead = vec2_polar(bearing_rad, 1);
    struct polyline outline = {0};
    polyline_add(&outline, vec2_along(vec2_along(middle, ahead, -length_m / 2),
                                      vec2_starboard(ahead), width_m / 2));
    polyline_extend(&outline, bearing_rad, length_m);
    polyline_extend(&outline, bearing_rad - M_PI / 2, width_m);
    polyline_extend(&outline, bearing_rad + M_PI, length_m);
    return outline;
}

double site_boat_time_s(const struct harbour_site *site, double distance_m)
{
    const double whole_m = polyline_distance_m(&site->spine, site->spine.count - 1);
    return (site->inbound ? whole_m - distance_m : distance_m) / site->scenario->speed_mps;
}

static void place_vessel(const struct harbour_site *site, struct traffic_plan *plan,
                         struct vec2 position, double heading_rad)
{
    plan->position = site_place(site, position);
    plan->course_rad = round_angle(heading_rad + site->turn_rad);
    plan->speed_mps = hundredths(plan->speed_mps);
    plan->length_m = hundredths(plan->length_m);
    plan->beam_m = hundredths(plan->beam_m);
}

static bool add_vessel(struct harbour_site *site, const struct traffic_plan *plan)
{
    struct scenario *scenario = site->scenario;
    if (scenario->traffic_count == SITE_MAX_TRAFFIC) {
        return false;
    }
    scenario->traffic[scenario->traffic_count++] = *plan;
    return true;
}

void site_moor(struct harbour_site *site, struct traffic_plan plan, struct vec2 position,
               double heading_rad)
{
    place_vessel(site, &plan, position, heading_rad);
    add_vessel(site, &plan);
}

static double distance_to_hull_m(const struct vessel_truth *vessel, struct vec2 point)
{
    const struct vec2 half = vec2_polar(vessel->heading_rad, vessel->length_m / 2);
    return vec2_segment_distance(point, vec2_sub(vessel->position, half),
                                 vec2_add(vessel->position, half)) -
           vessel->beam_m / 2;
}

/* A moored vessel counts as the circle round its ends. */
static bool fouls_moored(const struct scenario *scenario, const struct vessel_truth *vessel)
{
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        const struct traffic_plan *other = &scenario->traffic[index];
        const double reach_m = other->length_m / 2 + PASSING_MARGIN_M;
        if (other->speed_mps == 0 &&
            vec2_distance(other->position, vessel->position) < reach_m + vessel->length_m &&
            distance_to_hull_m(vessel, other->position) < reach_m) {
            return true;
        }
    }
    return false;
}

/* Whether the boat holds on or stays where it is. */
static bool rushes_boat(const struct scenario *scenario, const struct vessel_truth *vessel,
                        double time_s)
{
    const struct vec2 holding_on = vec2_add(
        scenario->start, vec2_polar(scenario->start_heading_rad, scenario->speed_mps * time_s));
    return time_s < SETTLING_S && lesser(distance_to_hull_m(vessel, scenario->start),
                                         distance_to_hull_m(vessel, holding_on)) < SETTLING_ROOM_M;
}

static bool has_left(const struct skipper *skipper, const struct vessel_truth *vessel)
{
    return !traffic_on_leg(skipper) && vec2_length(vessel->position) > SITE_FAR_M / 2 &&
           vec2_dot(vessel->position, vessel->velocity) > 0;
}

static bool is_seamanlike(const struct harbour_site *site, const struct traffic_plan *plan)
{
    const struct scenario *scenario = site->scenario;
    struct skipper skipper;
    struct vessel_truth vessel;
    traffic_start(&skipper, &vessel, plan, 0);
    for (int step = 0; step * FORECAST_STEP_S < scenario->time_limit_s; step++) {
        const double time_s = step * FORECAST_STEP_S;
        if (rushes_boat(scenario, &vessel, time_s) || fouls_moored(scenario, &vessel) ||
            lookout_near_hazard(site->chart, &vessel, PASSING_MARGIN_M)) {
            return false;
        }
        if (has_left(&skipper, &vessel)) {
            break;
        }
        traffic_navigate(&skipper, &vessel, time_s);
        traffic_move(&skipper, &vessel, FORECAST_STEP_S);
    }
    return true;
}

bool site_send(struct harbour_site *site, struct traffic_plan plan, const struct polyline *path,
               struct vec2 place, double time_s)
{
    const double start_m = polyline_nearest_m(path, place) - plan.speed_mps * time_s;
    const struct polyline_place start = polyline_at(path, greater(start_m, 0));
    const double gathering_way_s = plan.speed_mps / (2 * TRAFFIC_ACCELERATION_MPS2);
    plan.under_way_s =
        start_m < 0 ? greater(1, round(-start_m / plan.speed_mps - gathering_way_s)) : 0;
    place_vessel(site, &plan, start.position,
                 vec2_bearing_rad(vec2_sub(path->points[start.leg], path->points[start.leg - 1])));
    for (size_t index = start.leg; index < path->count; index++) {
        if (plan.waypoint_count == TRAFFIC_MAX_WAYPOINTS) {
            return false;
        }
        plan.waypoints[plan.waypoint_count++] = (struct scenario_waypoint){
            .position = site_place(site, path->points[index]),
            .speed_mps = NAN,
        };
    }
    return is_seamanlike(site, &plan) && add_vessel(site, &plan);
}
