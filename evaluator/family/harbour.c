#include "evaluator/family/harbour.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "evaluator/family/reaches.h"
#include "evaluator/family/rounding.h"
#include "evaluator/family/way.h"
#include "planner/chart/geojson.h"

#define MAX_REACHES 4
#define SPEED_LIMIT_MPS (10 * KNOT_MPS)
#define STREAM_MOST_MPS 1.2
#define STREAM_MOST_SHARE 0.3 /* of the boat's speed */
#define LIMIT_PASSAGES 3.0
#define LIMIT_SPARE_S 300.0
#define END_CLEARANCE_M 18.0 /* of the start and the goal from a bank */
#define COVERAGE_BEYOND_M 700.0
/* After this many draws without a way, the vessels that move are left out. */
#define MOST_DRAWS 50

struct harbour_family {
    const char *name;
    const struct reach_kind *reaches[MAX_REACHES];
    const struct reach_kind *other_last; /* takes the place of the last reach in half the scenes */
    double narrowest_m;
    double widest_m;
    bool closed;
};

static const struct harbour_family families[] = {
    {"channel", {&reach_channel}, .narrowest_m = 50, .widest_m = 300},
    {"entrance", {&reach_entrance}, .narrowest_m = 50, .widest_m = 160},
    {"moorings", {&reach_moorings}, .other_last = NULL},
    {"anchorage", {&reach_anchorage}, .other_last = NULL},
    {"separation", {&reach_across_scheme}, .other_last = &reach_along_scheme},
    {"harbour",
     {&reach_moorings, &reach_entrance, &reach_channel, &reach_anchorage},
     .other_last = &reach_across_scheme,
     .narrowest_m = 60,
     .widest_m = 240},
    {"closed", {&reach_blocked_channel}, .narrowest_m = 50, .widest_m = 150, .closed = true},
};

const struct harbour_family *harbour_find(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(families); index++) {
        if (strcmp(families[index].name, name) == 0) {
            return &families[index];
        }
    }
    return NULL;
}

const char *harbour_name(const struct harbour_family *family)
{
    return family->name;
}

/* The stream runs along the site, one way or the other, and so sets across its bends. */
static void draw_conditions(struct harbour_site *site, const struct harbour_family *family)
{
    struct scenario *scenario = site->scenario;
    site->turn_rad = site_draw(site, -M_PI, M_PI);
    site->inbound = site_chance(site, 0.5);
    site->side = site_either_sign(site);
    if (family->widest_m > 0) { /* as many are narrow as are wide, by ratio */
        site->half_width_m =
            exp(site_draw(site, log(family->narrowest_m), log(family->widest_m))) / 2;
    }
    const double strongest_mps = lesser(STREAM_MOST_MPS, STREAM_MOST_SHARE * scenario->speed_mps);
    const double set_rad = site_chance(site, 0.5) ? 0 : M_PI;
    scenario->weather.wind_from_rad = round_angle(site_draw(site, -M_PI, M_PI));
    scenario->weather.current_mps = hundredths(site_draw(site, 0, strongest_mps));
    scenario->weather.current_to_rad =
        round_angle(site->turn_rad + set_rad + site_draw(site, -0.2, 0.2));
}

/* Through traffic comes from far off, and from one side where another reach is in its way. */
static void lead_fairway_away(struct harbour_site *site)
{
    if (site->fairway.count == 0) {
        return;
    }
    const double veer_rad = site->alone ? 0 : site->side * M_PI / 4;
    polyline_extend(&site->fairway, 0, 2 * site->half_width_m + 100);
    polyline_extend(&site->fairway, veer_rad, SITE_FAR_M);
    struct polyline inwards = polyline_part(&site->fairway, site->fairway.count - 1, 0);
    polyline_extend(&inwards, M_PI - veer_rad, SITE_FAR_M);
    site->fairway = polyline_part(&inwards, inwards.count - 1, 0);
}

/* The spine as the boat sails it, in the scenario's plane. */
static struct polyline lay_passage(struct harbour_site *site)
{
    struct scenario *scenario = site->scenario;
    const size_t last = site->spine.count - 1;
    struct polyline line = site->inbound ? polyline_part(&site->spine, last, 0) : site->spine;
    for (size_t index = 0; index <= last; index++) {
        line.points[index] = site_place(site, line.points[index]);
    }
    site->keep_m =
        site->alone ? clamp(site->half_width_m - END_CLEARANCE_M, 0, site->half_width_m / 2) : 0;
    const struct polyline kept = polyline_beside(&line, site->keep_m);
    scenario->start = round_position(kept.points[0]);
    scenario->start_heading_rad =
        round_angle(vec2_bearing_rad(vec2_sub(line.points[1], line.points[0])));
    scenario->waypoints[0] = (struct scenario_waypoint){
        .position = round_position(kept.points[last]),
        .speed_mps = NAN,
    };
    const double passage_s = polyline_distance_m(&line, last) / scenario->speed_mps;
    scenario->time_limit_s =
        round(lesser(LIMIT_PASSAGES * passage_s + LIMIT_SPARE_S, SCENARIO_MAX_TIME_S));
    return line;
}

/* The coverage ends short of the banks' and moles' outer ends, so there is no way round them. */
static struct chart *finish_chart(struct harbour_site *site, const struct params *boat)
{
    const double length_m = polyline_end(&site->spine).y;
    const struct polyline coverage = site_rectangle(
        (struct vec2){0, length_m / 2}, 0, length_m + 2 * COVERAGE_BEYOND_M, 3 * SITE_SIDE_M);
    site_chart_area(site, &coverage, json_pack("{ss}", "kind", "coverage"));
    json_decref(site->scenario->drawn_chart);
    site->scenario->drawn_chart =
        json_pack("{ss so}", "type", "FeatureCollection", "features", site->features);
    struct chart_builder *builder = chart_builder_create(&site->scenario->origin);
    struct error error;
    const bool read = geojson_read(builder, site->scenario->drawn_chart, &error);
    assert(read);
    (void)read;
    return chart_build(builder, boat);
}

/* False if the scene should have a way through it, and has none. */
static bool draw_scene(const struct harbour_family *family, const struct params *boat,
                       struct random *random, bool with_traffic, struct scenario *scenario)
{
    struct harbour_site site = {
        .scenario = scenario,
        .random = random,
        .features = json_array(),
        .spine.count = 1,
        .alone = !family->reaches[1],
    };
    scenario->traffic_count = 0;
    draw_conditions(&site, family);
    const struct reach_kind *kinds[MAX_REACHES];
    struct reach reaches[MAX_REACHES] = {0};
    size_t count = 0;
    for (; count < MAX_REACHES && family->reaches[count]; count++) {
        const bool last = count + 1 == MAX_REACHES || !family->reaches[count + 1];
        kinds[count] = last && family->other_last && site_chance(&site, 0.5)
                           ? family->other_last
                           : family->reaches[count];
        reaches[count].first = site.spine.count - 1;
        kinds[count]->lay(&site, &reaches[count]);
        reaches[count].last = site.spine.count - 1;
    }
    lead_fairway_away(&site);
    const struct polyline line = lay_passage(&site);
    struct chart *chart = finish_chart(&site, boat);
    site.chart = chart;
    for (size_t index = 0; with_traffic && index < count; index++) {
        kinds[index]->populate(&site, &reaches[index]);
    }
    const bool open = way_exists(scenario, chart, &line, site.keep_m, boat->vessel_beam_m);
    chart_destroy(chart);
    return open != family->closed;
}

void harbour_generate(const struct harbour_family *family, const struct params *boat,
                      struct random *random, struct scenario *scenario)
{
    /* Rounded down, so that the boat can make it. */
    scenario->speed_mps =
        floor(100 * lesser(boat->vessel_cruise_speed_mps, SPEED_LIMIT_MPS) + 1e-9) / 100;
    scenario->start_speed_mps = scenario->speed_mps;
    scenario->radar_shadows = true;
    scenario->waypoint_count = 1;
    scenario->waypoints = memory_new(1, sizeof *scenario->waypoints);
    scenario->traffic = memory_new(SITE_MAX_TRAFFIC, sizeof *scenario->traffic);
    for (int draw = 1;
         !draw_scene(family, boat, random, draw < MOST_DRAWS, scenario) && draw < 2 * MOST_DRAWS;
         draw++) {
    }
}
