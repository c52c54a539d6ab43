#include "evolution/simulated/simulator.h"

#include "common/units.h"
#include "evaluator/family/family.h"
#include "evolution/simulated/lap.h"

#define STAND_IN_LEG_RADII 30.0
/* From the start to where two vessels would meet, in passing distances. */
#define MEETING_DISTANCES 9.0
#define OTHER_LENGTH_M 15.0
#define ROCKS 3
#define ROCK_TURNING_RADII 3.0
#define ROCK_PITCH 2.5 /* in radii, with the clearance */

/* If the baseline itself is short of room, a candidate may be shorter by this much, for chance. */
#define ROOM_SLACK 0.03

/* Another vessel that would meet the boat, were both to stand on. */
struct meeting_plan {
    double course_deg; /* the boat heads north */
    double speed_share;
};

enum {
    HEAD_ON,
    FROM_STARBOARD,
    FROM_PORT,
    OVERTAKEN,
    ENCOUNTER_COUNT
};

static const struct meeting_plan encounters[ENCOUNTER_COUNT] = {
    [HEAD_ON] = {180, 1},
    [FROM_STARBOARD] = {270, 1},
    [FROM_PORT] = {90, 1},
    [OVERTAKEN] = {0, 0.4},
};

/* A scenario, with room for its parts. */
struct rehearsal_scene {
    struct scenario scenario;
    struct scenario_waypoint waypoints[2];
    struct traffic_plan other;
    struct obstacle rocks[ROCKS];
};

static void set_conditions(struct scenario *scenario, const struct params *params,
                           const struct conditions *conditions)
{
    const double *of = conditions->of;
    const double sea = conditions_or_usual(conditions, CONDITION_SEA);
    struct weather *weather = &scenario->weather;
    family_set_sea_state(weather, (int)clamp(round(sea), 0, SEA_STATE_MAX));
    weather->wind_mps = isnan(of[CONDITION_WIND]) ? weather->wind_mps : of[CONDITION_WIND];
    /* The drive stands for the part of the current that lay along the track. */
    const double drive = conditions_or_usual(conditions, CONDITION_DRIVE);
    const double along_mps = of[CONDITION_SPEED] * (1 / drive - 1);
    weather->current_mps = sqrt(fmax(square(of[CONDITION_CURRENT]) - square(along_mps), 0));
    scenario->hull = (struct hull_overrides){.max_speed_mps = drive * params->vessel_max_speed_mps};
    scenario->fault_count = scenario->sea_change_count = 0;
}

/* Northwards to a goal, with the weather on the bow. */
static void lay_out_passage(struct rehearsal_scene *scene, const struct params *params,
                            double length_m)
{
    scene->waypoints[0] = (struct scenario_waypoint){{0, length_m}, NAN, 0};
    scene->scenario = (struct scenario){
        .name = "rehearsal",
        .time_limit_s = NAN,
        .speed_mps = NAN,
        .weather = SIMULATOR_WEATHER,
        .start_speed_mps = params->vessel_cruise_speed_mps,
        .waypoint_count = 1,
        .waypoints = scene->waypoints,
        .traffic = &scene->other,
    };
}

static double meeting_distance_m(const struct params *params)
{
    return MEETING_DISTANCES *
           greater(params->safety_passing_distance_m, 3 * params->vessel_turning_radius_m);
}

static void lay_out_encounter(struct rehearsal_scene *scene, const struct params *params,
                              const struct meeting_plan *plan)
{
    const double distance_m = meeting_distance_m(params);
    const double course_rad = plan->course_deg * DEGREE_RAD;
    lay_out_passage(scene, params, 2 * distance_m);
    scene->other = (struct traffic_plan){
        .position = vec2_sub((struct vec2){0, distance_m},
                             vec2_polar(course_rad, plan->speed_share * distance_m)),
        .course_rad = course_rad,
        .speed_mps = plan->speed_share * params->vessel_cruise_speed_mps,
        .length_m = OTHER_LENGTH_M,
    };
    scene->scenario.traffic_count = 1;
}

/* Rocks on alternate sides reach across the straight line. Sluggish steering scores well in open
 * water, and this is where it shows. */
static void lay_out_slalom(struct rehearsal_scene *scene, const struct params *params)
{
    const double radius_m = ROCK_TURNING_RADII * params->vessel_turning_radius_m;
    const double pitch_m = ROCK_PITCH * (radius_m + params->safety_clearance_m);
    lay_out_passage(scene, params, (ROCKS + 1) * pitch_m);
    for (int rock = 0; rock < ROCKS; rock++) {
        const double side_m = (rock % 2 ? 0.5 : -0.5) * radius_m;
        scene->rocks[rock] = (struct obstacle){{side_m, (rock + 1) * pitch_m}, radius_m};
    }
    scene->scenario.obstacles = scene->rocks;
    scene->scenario.obstacle_count = ROCKS;
}

/* A leg, with a crossing vessel if the boat has been meeting any; a right angle; another leg. */
static void lay_out_stand_in(struct rehearsal_scene *scene, const struct params *params,
                             const struct conditions *conditions)
{
    const double leg_m = STAND_IN_LEG_RADII * params->vessel_turning_radius_m;
    if (conditions_have_traffic(conditions)) {
        lay_out_encounter(scene, params, &encounters[FROM_STARBOARD]);
    } else {
        lay_out_passage(scene, params, leg_m);
    }
    scene->waypoints[1] =
        (struct scenario_waypoint){{leg_m, scene->waypoints[0].position.y}, NAN, 0};
    scene->scenario.waypoint_count = 2;
    scene->scenario.speed_mps = scene->scenario.start_speed_mps = conditions->of[CONDITION_SPEED];
    scene->other.speed_mps = conditions->of[CONDITION_SPEED];
}

static struct lap_result sail(const struct simulator *simulator, const struct scenario *scenario,
                              const struct chart *chart, const struct params *params, uint64_t seed)
{
    const struct simulation_setup setup = {
        .scenario = scenario,
        .pilot = {*params, 1, seed, chart, simulator->policy},
    };
    return lap_sail(&setup, &simulator->settings->weights);
}

static double rehearse_course(void *context, const struct params *params,
                              const struct conditions *conditions, struct helm_response response,
                              uint64_t seed)
{
    const struct simulator *simulator = context;
    struct rehearsal_scene scene;
    const struct scenario *course = simulator->course;
    const struct chart *chart = NULL;
    if (course && (course->traffic_count > 0 || !conditions_have_traffic(conditions))) {
        scene.scenario = *course;
        chart = simulator->chart;
    } else {
        lay_out_stand_in(&scene, params, conditions);
    }
    set_conditions(&scene.scenario, params, conditions);
    struct hull_overrides *hull = &scene.scenario.hull;
    hull->turning_radius_m = params->vessel_turning_radius_m * exp(response.turning_radius);
    hull->yaw_time_s = params->vessel_yaw_time_s * exp(response.yaw_time);
    const struct lap_result lap = sail(simulator, &scene.scenario, chart, params, seed);
    return lap.arrived && lap.room >= simulator->settings->least_room ? lap.score : NAN;
}

/* A candidate is not blamed for what the baseline does as badly, but a contact always fails it. */
static bool handles(const struct simulator *simulator, struct scenario *scenario,
                    const struct params *params, const struct conditions *conditions)
{
    set_conditions(scenario, params, conditions);
    struct chart *chart = NULL;
    struct error impossible; /* there is no file to read */
    simulation_chart(scenario, params, &chart, &impossible);
    const struct lap_result lap = sail(simulator, scenario, chart, params, 1);
    bool handled = lap.arrived && lap.room >= 1;
    if (!handled) {
        const struct lap_result usual = sail(simulator, scenario, chart, simulator->baseline, 1);
        handled = lap.room > 0 && lap.arrived >= usual.arrived &&
                  lap.room >= lesser(usual.room - ROOM_SLACK, 1);
    }
    chart_destroy(chart);
    return handled;
}

static bool rehearse_encounters(void *context, const struct params *params,
                                const struct conditions *conditions)
{
    struct rehearsal_scene scene;
    lay_out_slalom(&scene, params);
    bool handled = handles(context, &scene.scenario, params, conditions);
    for (size_t index = 0; handled && index < ENCOUNTER_COUNT; index++) {
        lay_out_encounter(&scene, params, &encounters[index]);
        handled = handles(context, &scene.scenario, params, conditions);
    }
    return handled;
}

struct rehearsal simulator_rehearsal(const struct simulator *simulator)
{
    return (struct rehearsal){rehearse_course, rehearse_encounters, (void *)simulator};
}
