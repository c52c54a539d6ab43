/* The harbour families, the search for a way through them, and traffic near land. */
#include "tests/support/scene.h"

#include <stdlib.h>
#include <string.h>

#include "evaluator/family/family.h"
#include "evaluator/family/way.h"
#include "evaluator/sim/simulation.h"

#define SEED 5

static const char *const open_families[] = {"channel",   "entrance",   "moorings",
                                            "anchorage", "separation", "harbour"};

static struct scenario scenario;
static struct chart *chart;
static struct world *world;
static const struct truth *truth;

static int finish(void **state)
{
    (void)state;
    world_destroy(world);
    chart_destroy(chart);
    scenario_release(&scenario);
    world = NULL;
    chart = NULL;
    return 0;
}

static void launch(void)
{
    struct error error;
    assert_succeeds(simulation_chart(&scenario, &params_default, &chart, &error), error);
    world = world_create(&scenario, &params_default, SEED, 0);
    world_set_chart(world, chart);
    truth = world_truth(world);
}

static void begin(const char *text)
{
    finish(NULL);
    scene_read(&scenario, text);
    launch();
}

static void generate(const char *name, size_t index, enum conduct conduct)
{
    finish(NULL);
    struct family family;
    struct error error;
    assert_succeeds(family_parse(&family, name, &error), error);
    family.hull = index % 2 ? FLEET_RANDOM : FLEET_OWN;
    family.conduct = conduct;
    family_generate(&family, SEED, index, &scenario);
    launch();
}

static size_t members(void)
{
    const char *asked = getenv("COX_HARBOUR_SCENES");
    return asked ? strtoul(asked, NULL, 10) : 3;
}

static void sail_until(double time_s)
{
    const struct drive_command steady = world_steady_command(world);
    while (truth->time_s < time_s) {
        world_step(world, &steady);
    }
}

static void assert_afloat(size_t index)
{
    const struct vessel_truth *vessel = &truth->vessels[index];
    for (int end = -1; end <= 1; end++) {
        const struct vec2 point =
            vec2_add(vessel->position, vec2_polar(vessel->heading_rad, end * vessel->length_m / 2));
        if (chart_hazard_distance_m(chart, point, vessel->beam_m) < vessel->beam_m / 2) {
            fail_msg("%s: vessel %zu is aground at %.0f s", scenario.name, index + 1,
                     truth->time_s);
        }
    }
}

TEST(traffic_stays_afloat_whether_or_not_it_gives_way)
{
    for (size_t draw = 0; draw < COUNT_OF(open_families) * members(); draw++) {
        const size_t index = draw / COUNT_OF(open_families);
        generate(open_families[draw % COUNT_OF(open_families)], index,
                 index % 3 ? CONDUCT_RULES : CONDUCT_HOLDS);
        world_unfit(world, (struct unfitted){true, true});
        assert_true(chart_hazard_distance_m(chart, scenario.start, 100) >= 15);
        assert_true(chart_hazard_distance_m(chart, scenario.waypoints[0].position, 100) >= 15);
        while (truth->time_s < scenario.time_limit_s / 2) {
            sail_until(truth->time_s + 2);
            for (size_t vessel = 0; vessel < truth->vessel_count; vessel++) {
                assert_afloat(vessel);
            }
        }
    }
}

TEST(the_families_hold_every_sort_of_traffic)
{
    size_t kinds[TRAFFIC_MARK + 1] = {0};
    size_t fast = 0;
    size_t silent = 0;
    size_t leaving = 0;
    for (size_t index = 0; index < 6; index++) {
        generate("harbour", index, CONDUCT_HOLDS);
        size_t moving = 0;
        for (size_t vessel = 0; vessel < scenario.traffic_count; vessel++) {
            const struct traffic_plan *plan = &scenario.traffic[vessel];
            kinds[plan->kind]++;
            moving += plan->speed_mps > 0;
            fast += plan->speed_mps > 9 && plan->length_m < 50;
            silent += plan->speed_mps > 0 && plan->transponder == TRANSPONDER_NONE;
            leaving += plan->under_way_s > 0 && plan->length_m < 15;
        }
        assert_between((double)moving, 5, 25);
    }
    assert_true(kinds[TRAFFIC_SAILING] && kinds[TRAFFIC_FISHING] && kinds[TRAFFIC_MARK]);
    assert_true(fast && silent && leaving);
}

/* A passage 60 m wide between two round islands, at the origin. */
#define STRAIT                                                             \
    "origin: {lat: 50, lon: 0}\ntime_limit_s: 600\nspeed_mps: 4\n"         \
    "start: {east_m: 0, north_m: -300}\ngoal: {east_m: 0, north_m: 300}\n" \
    "obstacles: [{east_m: -2030, north_m: 0, radius_m: 2000},\n"           \
    "  {east_m: 2030, north_m: 0, radius_m: 2000}]\n"

TEST(a_way_needs_room_and_time)
{
    static const struct {
        const char *text;
        bool open;
    } cases[] = {
#define SHIP(keys) STRAIT "traffic: [{east_m: 0, length_m: 100, course_deg: 180, " keys "}]\n"
        {STRAIT, true},
        {SHIP("north_m: 0, speed_mps: 0, beam_m: 20"), true},
        {SHIP("north_m: 0, speed_mps: 0, beam_m: 44"), false},
        /* It fills the strait, and the boat waits at the side until it has come through. */
        {SHIP("north_m: 300, speed_mps: 3, beam_m: 50"), true},
        {SHIP("north_m: 0, speed_mps: 3, beam_m: 50, under_way_s: 450"), false},
        /* It is on top of the boat too soon. */
        {SHIP("north_m: -220, speed_mps: 12, beam_m: 30"), false},
    };
    const struct polyline line = {2, {{0, -300}, {0, 300}}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        begin(cases[index].text);
        assert_int_equal(way_exists(&scenario, chart, &line, 0, 2.5), cases[index].open);
    }
}

TEST(a_vessel_waits_and_then_holds_to_its_legs)
{
    begin(SCENE_NORTHWARDS
          "traffic: [{east_m: 1000, north_m: 0, speed_mps: 5, length_m: 40, under_way_s: 50,\n"
          "  waypoints: [{east_m: 1000, north_m: 500}, {east_m: 3000, north_m: 2500}]}]\n");
    const struct vessel_truth *ferry = &truth->vessels[0];
    sail_until(49);
    assert_near(vec2_distance(ferry->position, (struct vec2){1000, 0}), 0, 0);
    sail_until(150);
    assert_near(ferry->position.x, 1000, 0.01);
    assert_near(ferry->position.y, 5 * 100 - 25 / 0.3, 6);
    sail_until(220);
    assert_near(ferry->position.x - 1000, ferry->position.y - 500, 1);
}

TEST(a_vessel_without_room_to_turn_stops_short_of_the_boat)
{
    begin("origin: {lat: 50, lon: 0}\nstart: {east_m: 0, north_m: 0}\n"
          "goal: {east_m: 0, north_m: 300}\n"
          "obstacles: [{east_m: -90015, north_m: 0, radius_m: 90000},\n"
          "  {east_m: 90015, north_m: 0, radius_m: 90000}]\n"
          "traffic: [{east_m: 0, north_m: 500, speed_mps: 5, length_m: 60, keeps_rules: true,\n"
          "  waypoints: [{east_m: 0, north_m: -900}]}]\n");
    for (int second = 1; second < 200; second++) {
        sail_until(second);
        assert_afloat(0);
    }
    assert_between(truth->vessels[0].position.y, 35, 60);
    assert_near(vec2_length(truth->vessels[0].velocity), 0, 0.01);
}

TEST(only_a_vessel_that_keeps_the_rules_goes_round_an_island)
{
    begin(SCENE_NORTHWARDS
          "obstacles: [{east_m: 2000, north_m: 0, radius_m: 150}]\ntraffic:\n"
          "- {east_m: 1000, north_m: 0, course_deg: 90, speed_mps: 5, length_m: 30, keeps_rules: "
          "true}\n"
          "- {east_m: 1000, north_m: 0, course_deg: 90, speed_mps: 5, length_m: 30}\n");
    for (int second = 1; second <= 400; second++) {
        sail_until(second);
        assert_afloat(0);
    }
    assert_true(truth->vessels[0].position.x > 2700);
    assert_near(truth->vessels[1].position.y, 0, 0.01);
}

static int echoes_of_the_hidden(bool shadows)
{
    finish(NULL);
    scene_read(&scenario, "origin: {lat: 0, lon: 0}\nstart: {east_m: 0, north_m: 0}\n"
                          "goal: {east_m: 0, north_m: 300}\n"
                          "traffic: [{east_m: 0, north_m: 1200, speed_mps: 0, length_m: 20}]\n");
    scenario.radar_shadows = shadows;
    scenario.drawn_chart = json_loads(
        "{\"type\": \"Polygon\", \"coordinates\": [[[-0.001, 0.01], [0.001, 0.01], [0, 0.0101]]]}",
        0, NULL);
    launch();
    int echoes = 0;
    while (truth->time_s < 60) {
        const struct sensed sensed = world_step(world, &(struct drive_command){0});
        for (const struct report *report = sensed.reports; report < sensed.reports + sensed.count;
             report++) {
            echoes += report->kind == REPORT_RADAR_TARGET && report->radar.range_m > 1150;
        }
    }
    return echoes;
}

TEST(land_hides_a_vessel_from_the_radar)
{
    assert_true(echoes_of_the_hidden(false) > 15);
    assert_int_equal(echoes_of_the_hidden(true), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traffic_stays_afloat_whether_or_not_it_gives_way),
        cmocka_unit_test(the_families_hold_every_sort_of_traffic),
        cmocka_unit_test(a_way_needs_room_and_time),
        cmocka_unit_test(a_vessel_waits_and_then_holds_to_its_legs),
        cmocka_unit_test(a_vessel_without_room_to_turn_stops_short_of_the_boat),
        cmocka_unit_test(only_a_vessel_that_keeps_the_rules_goes_round_an_island),
        cmocka_unit_test(land_hides_a_vessel_from_the_radar),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
