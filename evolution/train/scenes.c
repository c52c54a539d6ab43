#include "evolution/train/scenes.h"

#include <assert.h>

#include "common/memory.h"
#include "evaluator/family/family.h"
#include "evaluator/family/harbour.h"
#include "evaluator/world/fleet.h"
#include "evolution/train/shoals.h"

#define MOST_SHIPS 3
#define BIG_SHIP_SHARE 0.3
#define ISLAND_SHARE 0.2 /* of crowded passages, whose rocks are fewer and far larger */
#define COAST_SHARE 0.25 /* of meetings, which take place between islands */
#define COAST_ISLANDS 4
#define TURNING_SHARE 0.1 /* of scenes, whose traffic turns without warning */
#define TIME_ALLOWED 1.7  /* over that of the straight passage */

static bool chance(struct random *random, double share)
{
    return random_uniform(random, 0, 1) < share;
}

/* From 1 / most to most, with the same odds of halving as of doubling. */
static double factor(struct random *random, double most)
{
    return pow(most, random_uniform(random, -1, 1));
}

/* A ship that would meet the boat on its straight passage north, or nearly. */
static struct traffic_plan draw_ship(const struct scenario *scenario, double meeting_s,
                                     struct random *random)
{
    const bool big = chance(random, BIG_SHIP_SHARE);
    struct traffic_plan ship = {.length_m = big ? random_uniform(random, 50, 300)
                                                : random_uniform(random, 8, 40)};
    const struct vec2 meeting =
        vec2_add(scenario->start, vec2_polar(0, scenario->speed_mps * meeting_s));
    do {
        /* One in three is on our course or its reciprocal, where the rules are most particular. */
        ship.course_rad = chance(random, 1.0 / 3)
                              ? M_PI * (double)random_index(random, 2) + 0.1 * random_normal(random)
                              : random_uniform(random, -M_PI, M_PI);
        ship.speed_mps = scenario->speed_mps * factor(random, 2) * (big ? 1.4 : 0.9);
        const double miss_m = (40 + ship.length_m / 2) * square(random_normal(random));
        ship.position =
            vec2_add(vec2_add(meeting, vec2_polar(random_uniform(random, -M_PI, M_PI), miss_m)),
                     vec2_polar(ship.course_rad, -ship.speed_mps * meeting_s));
    } while (vec2_distance(ship.position, scenario->start) < 150 + 1.5 * ship.length_m);
    return ship;
}

static void add_ships(struct scenario *scenario, size_t count, struct random *random)
{
    const double meeting_s = random_uniform(random, 150, 320);
    const double spread_s = chance(random, 0.5) ? 0 : 60;
    free(scenario->traffic);
    scenario->traffic = memory_new(count, sizeof *scenario->traffic);
    scenario->traffic_count = count;
    for (size_t index = 0; index < count; index++) {
        scenario->traffic[index] =
            draw_ship(scenario, meeting_s + random_uniform(random, -spread_s, spread_s), random);
    }
}

/* Two islands on each hand, whose shores come close to the track. */
static void add_coast(struct scenario *scenario, struct random *random)
{
    free(scenario->obstacles);
    scenario->obstacles = memory_new(COAST_ISLANDS, sizeof *scenario->obstacles);
    scenario->obstacle_count = COAST_ISLANDS;
    for (size_t index = 0; index < COAST_ISLANDS; index++) {
        const double radius_m = random_uniform(random, 150, 400);
        const double offing_m = radius_m + random_uniform(random, 25, 200);
        scenario->obstacles[index] = (struct obstacle){
            {index % 2 ? offing_m : -offing_m, random_uniform(random, -500, 500)}, radius_m};
    }
}

static void grow_islands(struct scenario *scenario, struct random *random)
{
    const double sea_room_m = 150; /* around the start and the goal */
    scenario->obstacle_count = (scenario->obstacle_count + 3) / 4;
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        struct obstacle *island = &scenario->obstacles[index];
        const double room_m =
            lesser(vec2_distance(island->centre, scenario->start),
                   vec2_distance(island->centre, scenario->waypoints[0].position));
        island->radius_m = lesser(random_uniform(random, 80, 300), room_m - sea_room_m);
    }
}

/* Stretches a scene made for the default vessel. */
static void rescale(struct scenario *scenario, double length, double speed)
{
    scenario->start = vec2_scale(scenario->start, length);
    scenario->waypoints[0].position = vec2_scale(scenario->waypoints[0].position, length);
    scenario->speed_mps *= speed;
    scenario->start_speed_mps *= speed;
    scenario->weather.current_mps *= speed;
    scenario->weather.wind_mps *= lesser(speed, 1);
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        scenario->obstacles[index].centre = vec2_scale(scenario->obstacles[index].centre, length);
        scenario->obstacles[index].radius_m *= length;
    }
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        struct traffic_plan *plan = &scenario->traffic[index];
        plan->position = vec2_scale(plan->position, length);
        plan->speed_mps *= speed;
        plan->length_m *= lesser(length, 1);
        for (size_t turn = 0; turn < plan->turn_count; turn++) {
            plan->turns[turn].at_s *= length / speed;
        }
    }
}

/* Another boat of the same sort, whose hull is also not quite what its pilot believes. */
static void draw_similar_boat(struct scene *scene, struct random *random)
{
    struct params *params = &scene->params;
    const double speed = factor(random, 1.7);
    params->vessel_cruise_speed_mps *= speed;
    params->vessel_max_speed_mps *= speed;
    params->vessel_idle_speed_mps *= speed;
    params->vessel_hump_speed_mps *= speed;
    params->vessel_turning_radius_m *= factor(random, 1.5);
    params->vessel_surge_time_s *= factor(random, 1.5);
    params->vessel_yaw_time_s *= factor(random, 1.4);
    scene->hull = *params;
    scene->scenario.hull = (struct hull_overrides){
        .turning_radius_m = params->vessel_turning_radius_m * factor(random, 1.2),
        .surge_time_s = params->vessel_surge_time_s * factor(random, 1.2),
        .yaw_time_s = params->vessel_yaw_time_s * factor(random, 1.2),
    };
}

/* Any boat, as its owner describes it. A smaller one is given less room. */
static void draw_any_boat(struct scene *scene)
{
    const struct fleet_boat boat = fleet_draw(FLEET_RANDOM, &scene->params, scene->seed);
    const double room = sqrt(boat.truth.vessel_length_m / scene->params.vessel_length_m);
    scene->hull = boat.truth;
    scene->params = boat.described;
    scene->params.safety_passing_distance_m *= room;
    scene->params.safety_clearance_m =
        greater(room * scene->params.safety_clearance_m, boat.truth.vessel_length_m / 2);
}

static void vary(struct scene *scene, const struct scene_settings *settings, struct random *random)
{
    if (chance(random, settings->fleet_share)) {
        draw_any_boat(scene);
    } else {
        draw_similar_boat(scene, random);
    }
    scene->params.safety_passing_distance_m *= factor(random, 1.8);
    scene->scenario.instruments = (enum instrument_grade)random_index(random, GRADE_COUNT);
    if (scene->scenario.instruments == GRADE_STANDARD) {
        scene->scenario.extra_noise = factor(random, 1.8) - 1;
    }
    family_set_sea_state(&scene->scenario.weather, (int)random_index(random, SEA_STATE_MAX));
}

static void draw_own_chart(struct scene *scene)
{
    struct error error;
    const bool charted = simulation_chart(&scene->scenario, &scene->params, &scene->chart, &error);
    assert(charted); /* only a chart file can be refused, and these scenes have none */
}

static void draw_charts(struct scene *scene, const struct scene_settings *settings, bool unmarked,
                        struct random *random)
{
    const struct scenario *scenario = &scene->scenario;
    const struct params *params = &scene->params;
    scene->seabed = unmarked ? shoals_bar_passage(scenario, params, *random, true) : NULL;
    if (unmarked) {
        scene->chart = shoals_bar_passage(scenario, params, *random, false);
    } else if (chance(random, settings->shoal_share)) {
        scene->chart = shoals_scatter(scenario, params, *random);
    } else {
        draw_own_chart(scene);
    }
}

/* These are made to the boat's measure, and their traffic keeps its real speeds. */
static void draw_harbour(struct scene *scene, const struct scene_settings *settings,
                         struct random *random)
{
    const struct params vessel = scene->params;
    const bool varied = chance(random, settings->varied_share);
    const struct fleet_options fleet = {
        .hull = varied && chance(random, settings->fleet_share) ? FLEET_RANDOM : FLEET_OWN,
        .instruments =
            varied ? (enum instrument_grade)random_index(random, GRADE_COUNT) : GRADE_COUNT};
    const struct family family = {.kind = FAMILY_HARBOUR,
                                  .sea_state = FAMILY_OWN_SEA,
                                  .harbour = harbour_find("harbour"),
                                  .params = &vessel,
                                  .hull = fleet.hull};
    family_generate(&family, scene->seed, 0, &scene->scenario);
    const struct fleet_boat boat = fleet_fit_out(&scene->scenario, fleet, &vessel, scene->seed);
    scene->params = boat.described;
    scene->hull = boat.truth;
    scene->seabed = NULL;
    draw_own_chart(scene);
}

void scene_draw(struct scene *scene, const struct scene_settings *settings,
                const struct params *vessel, double difficulty, struct random *random)
{
    struct scenario *scenario = &scene->scenario;
    scene->params = scene->hull = *vessel;
    scene->seed = random_bits(random);
    if (chance(random, settings->harbour_share)) {
        draw_harbour(scene, settings, random);
        return;
    }
    struct random shoals = random_stream(scene->seed, "shoals");
    const bool unmarked = chance(&shoals, settings->shoal_share);
    const bool crowded = chance(random, settings->crowded_share) && !unmarked;
    const double hazards = random_uniform(random, settings->least_hazards, settings->most_hazards);
    const struct family family = {
        .kind = FAMILY_DENSE,
        .hazards = crowded ? (size_t)round(hazards * (0.2 + 0.8 * difficulty)) : 0,
        .sea_state = FAMILY_OWN_SEA,
    };
    family_generate(&family, scene->seed, 0, scenario);
    if (unmarked) {
        /* These scenes are otherwise quiet, and so teach the boat to come round to the route as
         * well. */
        scenario->start_heading_rad = random_uniform(random, -M_PI, M_PI);
        scenario->start_speed_mps *= random_uniform(random, 0, 1);
    } else if (!crowded) {
        const size_t most = 1 + (size_t)round((MOST_SHIPS - 1) * difficulty);
        add_ships(scenario, 1 + random_index(random, most), random);
        if (chance(random, COAST_SHARE)) {
            add_coast(scenario, random);
        }
    }
    if (chance(random, settings->varied_share)) {
        vary(scene, settings, random);
        if (crowded && chance(random, ISLAND_SHARE)) {
            grow_islands(scenario, random);
        }
        if (chance(random, TURNING_SHARE)) {
            family_set_conduct(scenario, CONDUCT_TURNS, scene->seed);
        }
    }
    const struct params *params = &scene->params;
    rescale(scenario, params->safety_passing_distance_m / params_default.safety_passing_distance_m,
            params->vessel_cruise_speed_mps / scenario->speed_mps);
    scenario->time_limit_s = TIME_ALLOWED *
                             vec2_distance(scenario->start, scenario->waypoints[0].position) /
                             scenario->speed_mps;
    draw_charts(scene, settings, unmarked, &shoals);
}

void scene_release(struct scene *scene)
{
    chart_destroy(scene->chart);
    chart_destroy(scene->seabed);
    scenario_release(&scene->scenario);
}

struct simulation *scene_embark(const struct scene *scene, const struct policy *policy,
                                bool guarded)
{
    struct simulation_setup setup = {
        .scenario = &scene->scenario,
        .pilot = {.params = scene->params,
                  .seed = scene->seed,
                  .chart = scene->chart,
                  .policy = policy},
        .hull = &scene->hull,
        .seabed = scene->seabed,
    };
    setup.pilot.params.guard_enabled = guarded;
    setup.pilot.params.avoid_method = policy->method;
    return simulation_create(&setup);
}
