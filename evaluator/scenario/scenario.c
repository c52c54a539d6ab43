#include "evaluator/scenario/scenario.h"

#include <string.h>
#include <strings.h>

#include "common/memory.h"
#include "common/quote.h"
#include "common/random.h"
#include "common/text.h"
#include "evaluator/scenario/formats.h"

/* A scenario with no limit of its own gets this many times the straight passage, and a bit. */
#define LIMIT_PASSAGES 2.5
#define LIMIT_SPARE_S 300.0

static void name_after_file(struct scenario *scenario, const char *path)
{
    const char *file = basename(path);
    const char *suffix = strrchr(file, '.');
    char stem[SCENARIO_NAME_SIZE];
    text_format(stem, sizeof stem, "%.*s", suffix ? (int)(suffix - file) : INT_MAX, file);
    quote_plain(scenario->name, sizeof scenario->name, stem);
}

bool scenario_read(struct scenario *scenario, const char *path, struct error *error)
{
    *scenario = (struct scenario){.time_limit_s = NAN, .speed_mps = NAN};
    const char *suffix = strrchr(path, '.');
    const bool dnv = suffix && strcasecmp(suffix, ".json") == 0;
    if (!(dnv ? scenario_read_dnv : scenario_read_yaml)(scenario, path, error)) {
        scenario_release(scenario);
        return false;
    }
    if (!scenario->name[0]) {
        name_after_file(scenario, path);
    }
    return true;
}

void scenario_release(struct scenario *scenario)
{
    free(scenario->waypoints);
    free(scenario->obstacles);
    free(scenario->traffic);
    free(scenario->fixes);
    json_decref(scenario->drawn_chart);
    *scenario = (struct scenario){0};
}

static void *duplicate(const void *items, size_t count, size_t size)
{
    void *copy = memory_new(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void scenario_copy(struct scenario *copy, const struct scenario *scenario)
{
    *copy = *scenario;
    json_incref(copy->drawn_chart);
    copy->waypoints = duplicate(copy->waypoints, copy->waypoint_count, sizeof *copy->waypoints);
    copy->obstacles = duplicate(copy->obstacles, copy->obstacle_count, sizeof *copy->obstacles);
    copy->traffic = duplicate(copy->traffic, copy->traffic_count, sizeof *copy->traffic);
    copy->fixes = duplicate(copy->fixes, copy->fix_count, sizeof *copy->fixes);
    for (struct traffic_plan *plan = copy->traffic; plan < copy->traffic + copy->traffic_count;
         plan++) {
        plan->fixes = plan->fixes ? copy->fixes + (plan->fixes - scenario->fixes) : NULL;
    }
}

static double ordered_speed_mps(const struct scenario *scenario, size_t waypoint)
{
    const double speed_mps = scenario->waypoints[waypoint].speed_mps;
    return isnan(speed_mps) ? scenario->speed_mps : speed_mps;
}

static void pace_traffic(struct traffic_plan *plan, double pace)
{
    plan->speed_mps = lesser(plan->speed_mps * pace, SCENARIO_MAX_SPEED_MPS);
    plan->under_way_s /= pace;
    for (size_t index = 0; index < plan->waypoint_count; index++) {
        plan->waypoints[index].speed_mps *= pace;
    }
    for (size_t index = 0; index < plan->turn_count; index++) {
        plan->turns[index].at_s /= pace;
        plan->turns[index].speed_mps *= pace;
    }
}

void scenario_set_pace(struct scenario *scenario, double pace)
{
    scenario->speed_mps *= pace;
    scenario->start_speed_mps *= pace;
    scenario->time_limit_s = lesser(SCENARIO_MAX_TIME_S, scenario->time_limit_s / pace);
    scenario->weather.current_mps *= lesser(pace, 1);
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        scenario->waypoints[index].speed_mps *= pace;
    }
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        pace_traffic(&scenario->traffic[index], pace);
    }
    for (size_t index = 0; index < scenario->sea_change_count; index++) {
        scenario->sea_changes[index].at_s /= pace;
        scenario->sea_changes[index].weather.current_mps *= lesser(pace, 1);
    }
    for (size_t index = 0; index < scenario->fault_count; index++) {
        scenario->faults[index].at_s /= pace;
    }
}

void scenario_slow_to(struct scenario *scenario, double most_mps)
{
    double fastest_mps = most_mps;
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        fastest_mps = fmax(fastest_mps, ordered_speed_mps(scenario, index));
    }
    scenario_set_pace(scenario, most_mps / fastest_mps);
    scenario->start_speed_mps = lesser(scenario->start_speed_mps, most_mps);
}

double scenario_leg_speed_mps(const struct scenario *scenario, size_t waypoint,
                              const struct params *params)
{
    const double speed_mps = ordered_speed_mps(scenario, waypoint);
    return isnan(speed_mps) ? params->vessel_cruise_speed_mps : speed_mps;
}

struct straight scenario_straight(const struct scenario *scenario, const struct params *params)
{
    struct straight straight = {0};
    struct vec2 from = scenario->start;
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        const double length_m = vec2_distance(from, scenario->waypoints[index].position);
        straight.length_m += length_m;
        straight.time_s += length_m / scenario_leg_speed_mps(scenario, index, params) +
                           scenario->waypoints[index].hold_s;
        from = scenario->waypoints[index].position;
    }
    return straight;
}

double scenario_time_limit_s(const struct scenario *scenario, const struct params *params)
{
    if (!isnan(scenario->time_limit_s)) {
        return scenario->time_limit_s;
    }
    const double straight_s = scenario_straight(scenario, params).time_s;
    return lesser(LIMIT_PASSAGES * straight_s + LIMIT_SPARE_S, SCENARIO_MAX_TIME_S);
}

uint64_t scenario_seed(const struct scenario *scenario, uint64_t run_seed)
{
    return random_stream(run_seed, "scenario").state + (uint64_t)scenario->seed;
}

void scenario_mission(const struct scenario *scenario, struct mission *mission)
{
    const struct geo_plane plane = geo_plane_at(scenario->origin);
    memset(mission, 0, sizeof *mission);
    quote_plain(mission->name, sizeof mission->name, scenario->name);
    mission->waypoint_count = scenario->waypoint_count;
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        mission->waypoints[index] = (struct waypoint){
            .position = geo_unproject(&plane, scenario->waypoints[index].position),
            .speed_mps = ordered_speed_mps(scenario, index),
            .hold_s = scenario->waypoints[index].hold_s,
        };
    }
}
