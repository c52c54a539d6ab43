#include "evolution/commission/manoeuvres.h"

#include "common/text.h"
#include "planner/vessel/vessel.h"

/* In radii of the boat's turns. The waypoints keep in from the fence, since the model may be wrong.
 */
#define EDGE_RADII 1.5
#define LEAST_ROOM_RADII 3.5
#define SHORTEST_LEG_RADII 2.5

#define PLANNED_SHARE 0.9 /* of the time */
#define HOLD_S 20.0

#define FAST_SHARE 0.9  /* of the top speed */
#define FAST_LEG_S 18.0 /* a speed is ordered only if a leg can last this long at it */
#define SLOW_SHARE 0.25 /* of the cruising speed, for a boat with no known idle speed */

#define TURN_STEP_DEG 10
#define WIDEST_TURN_DEG 170
#define SHORTENING 0.9

/* Speeds that are not shares of the cruising speed. */
#define IDLE 0.0
#define FAST INFINITY

/* Each kind of manoeuvre comes early, in case the time is short, and again, so that the fit has it
 * even when a part is held out. A leg at idle after a fast one is a coast. */
static const struct manoeuvre_step {
    double turn_deg; /* at its start, to starboard */
    double speed_share;
    double duration_s;
    bool stops;
} steps[] = {
    {0, 1, 20, false},      {110, 1, 15, false},   {-110, 1, 15, false},   {-150, FAST, 45, false},
    {20, IDLE, 30, false},  {100, 0.6, 20, false}, {-60, 1, 15, true},     {-40, 1.25, 20, false},
    {50, 1, 12, false},     {-50, 1, 12, false},   {160, FAST, 45, false}, {-20, IDLE, 30, false},
    {-120, 0.6, 20, false}, {140, 1.25, 20, true},
};

struct manoeuvres_pen {
    struct vec2 position; /* from the centre */
    double heading_rad;
    double room_m; /* the farthest that a waypoint may be from the centre */
    double shortest_m;
};

static double edge_m(const struct params *params, const struct vessel *vessel)
{
    return params->safety_clearance_m + params->vessel_model_error_m +
           EDGE_RADII * vessel_turn_radius_m(vessel, vessel->cruise_mps);
}

static double shortest_leg_m(const struct params *params, const struct vessel *vessel)
{
    return greater(SHORTEST_LEG_RADII * vessel_turn_radius_m(vessel, vessel->cruise_mps),
                   2 * params->guidance_arrival_radius_m);
}

double manoeuvres_least_radius_m(const struct params *params)
{
    const struct vessel vessel = vessel_from_params(params);
    return ceil(edge_m(params, &vessel) +
                shortest_leg_m(params, &vessel) * LEAST_ROOM_RADII / SHORTEST_LEG_RADII);
}

/* Takes the turn nearest to the wanted one for which a leg of this length ends within the room. */
static bool try_leg(struct manoeuvres_pen *pen, double turn_deg, double length_m)
{
    double best_deg = INFINITY;
    for (int degrees = -WIDEST_TURN_DEG; degrees <= 180; degrees += TURN_STEP_DEG) {
        const struct vec2 end =
            vec2_add(pen->position, vec2_polar(pen->heading_rad + degrees * DEGREE_RAD, length_m));
        if (vec2_length(end) <= pen->room_m &&
            fabs(degrees - turn_deg) < fabs(best_deg - turn_deg)) {
            best_deg = degrees;
        }
    }
    if (isinf(best_deg)) {
        return false;
    }
    pen->heading_rad += best_deg * DEGREE_RAD;
    pen->position = vec2_add(pen->position, vec2_polar(pen->heading_rad, length_m));
    return true;
}

/* Returns the leg's length. One as long as the room is wide always fits, through the centre. */
static double draw_leg(struct manoeuvres_pen *pen, double turn_deg, double length_m)
{
    length_m = greater(length_m, pen->shortest_m);
    while (!try_leg(pen, turn_deg, length_m)) {
        length_m = length_m > pen->room_m ? length_m * SHORTENING : pen->room_m;
    }
    return length_m;
}

static double speed_of(const struct manoeuvre_step *step, const struct params *params)
{
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const double idle_mps = params->vessel_idle_speed_mps;
    return clamp(step->speed_share * cruise_mps, idle_mps > 0 ? idle_mps : SLOW_SHARE * cruise_mps,
                 greater(FAST_SHARE * params->vessel_max_speed_mps, cruise_mps));
}

static void add_waypoints(const struct params *params, const struct geo_plane *plane,
                          struct manoeuvres_pen pen, double duration_s, struct mission *mission)
{
    double planned_s = 0;
    mission->waypoint_count = 0;
    while (mission->waypoint_count < MISSION_MAX_WAYPOINTS) {
        const struct manoeuvre_step *step = &steps[mission->waypoint_count % COUNT_OF(steps)];
        const double wanted_mps = speed_of(step, params);
        const double length_m = draw_leg(&pen, step->turn_deg, wanted_mps * step->duration_s);
        const double speed_mps =
            lesser(wanted_mps, greater(length_m / FAST_LEG_S, params->vessel_cruise_speed_mps));
        const double hold_s = step->stops ? HOLD_S : 0;
        planned_s += length_m / speed_mps + hold_s;
        if (planned_s > PLANNED_SHARE * duration_s && mission->waypoint_count > 0) {
            return;
        }
        mission->waypoints[mission->waypoint_count++] =
            (struct waypoint){geo_unproject(plane, pen.position), speed_mps, hold_s};
    }
}

bool manoeuvres_plan(const struct params *params, struct manoeuvres_area area,
                     struct geo_point boat, double heading_rad, double duration_s,
                     struct mission *mission, struct error *error)
{
    const struct vessel vessel = vessel_from_params(params);
    const struct geo_plane plane = geo_plane_at(area.centre);
    const struct manoeuvres_pen pen = {geo_project(&plane, boat), heading_rad,
                                       area.radius_m - edge_m(params, &vessel),
                                       shortest_leg_m(params, &vessel)};
    if (area.radius_m < manoeuvres_least_radius_m(params)) {
        return error_input(error, "this boat needs a circle with a radius of at least %.0f m",
                           manoeuvres_least_radius_m(params));
    }
    if (!(vec2_length(pen.position) <= pen.room_m)) {
        return error_failed(error,
                            "the boat is %.0f m from the centre of the circle; bring it within "
                            "%.0f m first, for example with `cox goto`",
                            geo_distance_m(boat, area.centre), floor(pen.room_m));
    }
    if (mission->fence_count == MISSION_MAX_FENCES ||
        mission->vertex_count == MISSION_MAX_FENCE_VERTICES) {
        return error_failed(error, "the present mission has no room for one more fence");
    }
    text_format(mission->name, sizeof mission->name, MANOEUVRES_NAME);
    mission->return_home = false;
    mission->fences[mission->fence_count++] =
        (struct mission_fence){true, mission->vertex_count, 1, area.radius_m};
    mission->vertices[mission->vertex_count++] = area.centre;
    add_waypoints(params, &plane, pen, duration_s, mission);
    return true;
}
