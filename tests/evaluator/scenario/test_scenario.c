/* Reading and writing scenarios, and the families. */
#include "tests/support/scene.h"

#include <stdlib.h>

#include "common/text.h"
#include "evaluator/family/family.h"

#define VESSEL "east_m: 1, north_m: 2, speed_mps: 3, length_m: 4"
#define DNV_LEG(lat, knots) \
    "{\"position\": {\"lat\": " #lat ", \"lon\": 10}, \"leg\": {\"sog\": " #knots "}}"
#define DNV_OWN "\"ownShip\": {\"waypoints\": [" DNV_LEG(58, 10) "," DNV_LEG(58.01, 10) "]}"
#define DNV_TARGET "\"waypoints\": [" DNV_LEG(58.02, 6) "," DNV_LEG(58, 6) "]"

static char *text_of(const struct scenario *scenario)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    scenario_write(scenario, stream);
    fclose(stream);
    return text;
}

TEST(bad_files_are_refused_with_the_place_and_the_cause)
{
    static const char *const cases[][3] = {
        {"a.yaml", "", "a.yaml:1: 'origin' is missing"},
        {"a.yaml", SCENE_ORIGIN "start: {east_m: 0, north_m: 0}",
         "'goal' or 'waypoints' is missing"},
        {"a.yaml", SCENE_NORTHWARDS "sea: {state: 6}", "a.yaml:4: state: 6 is out of range"},
        {"a.yaml", SCENE_NORTHWARDS "trafic: []", "the nearest is 'traffic'"},
        {"a.yaml", SCENE_NORTHWARDS "traffic:\n- {" VESSEL "}", ":5: 'course_deg' is missing"},
        {"a.yaml", SCENE_NORTHWARDS "traffic: [{" VESSEL ", repeats: yes}]", "two waypoints"},
        {"a.yaml", SCENE_NORTHWARDS "obstacles: [{east_m: .nan}]", "not a number"},
        {"a.yaml", SCENE_NORTHWARDS "faults: [{at_s: 1, kind: fire}]", "not one of gps_loss"},
        {"a.yaml", SCENE_NORTHWARDS "faults: [{at_s: 1, kind: gps_jump}]", "needs 'size_m'"},
        {"a.yaml", SCENE_NORTHWARDS "sea_changes: [{at_s: 2}, {at_s: 1}]", "order of time"},
        {"a.json", "{\n\"ownShip\": }", "a.json:2: not valid JSON"},
        {"a.json", "[]", "no 'ownShip'"},
        {"a.json", "{\"ownShip\": {}}", "a.json: ownShip: 'waypoints' must list"},
        {"a.json", "{\"ownShip\": {\"waypoints\": [{}, {}]}}", "waypoint 1: 'position' needs"},
        {"a.json", "{" DNV_OWN ", \"targetShips\": [{" DNV_TARGET "}]}", "target ship 1: 'static"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct scenario scenario;
        struct error error;
        const char *path = testing_scratch_file(cases[index][0], cases[index][1]);
        assert_false(scenario_read(&scenario, path, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[index][2]);
    }
}

TEST(a_dnv_situation_starts_at_the_origin_at_the_files_speed)
{
    struct scenario scenario;
    struct error error;
    const char *path = testing_scratch_file(
        "head-on.JSON",
        "\xef\xbb\xbf{" DNV_OWN ", \"targetShips\": [{" DNV_TARGET
        ", \"static\": {\"name\": \"A\\u001b\", \"dimensions\": {\"length\": 50}}}]}");
    assert_succeeds(scenario_read(&scenario, path, &error), error);
    assert_string_equal(scenario.name, "head-on");
    assert_near(vec2_length(scenario.start), 0, 0);
    assert_near(scenario_leg_speed_mps(&scenario, 0, &params_default), 5.144, 0.001);
    assert_near(scenario.waypoints[0].position.y, 1113.8, 0.1);
    assert_near(fabs(scenario.traffic[0].course_rad), M_PI, 1e-9);
    assert_near(scenario.traffic[0].speed_mps, 3.087, 0.001);
    assert_string_equal(scenario.traffic[0].name, "A?");
    scenario_release(&scenario);
}

TEST(what_is_written_reads_back_the_same)
{
    struct scenario scenario;
    scene_read(&scenario, SCENE_NORTHWARDS
               "name: 'a: \"b\"'\nwaypoints: [{east_m: 5, north_m: 6, speed_mps: 2}]\n"
               "sea: {state: 2, wind_from_deg: 45}\nsea_changes: [{at_s: 9, state: 0}]\n"
               "hull: {yaw_time_s: 2}\nobstacles: [{east_m: 7, north_m: 8, radius_m: 9}]\n"
               "faults: [{at_s: 1, kind: thrust_loss, share: 0.5}]\n"
               "traffic:\n- {" VESSEL ", ais: class-b, waypoints: [{east_m: 11, north_m: 2}]}\n"
               "- {" VESSEL ", course_deg: 0, turns: [{at_s: 5, course_deg: -90}]}");
    char *first = text_of(&scenario);
    scenario_release(&scenario);
    scene_read(&scenario, first);
    char *second = text_of(&scenario);
    assert_string_equal(first, second);
    assert_string_equal(scenario.name, "a: \"b\"");
    assert_int_equal(scenario.waypoint_count, 2);
    assert_int_equal(scenario.sea_changes[0].weather.state, 0);
    assert_near(scenario.sea_changes[0].weather.wind_from_rad, M_PI / 4, 1e-12);
    assert_near(scenario.traffic[0].course_rad, M_PI / 2, 1e-12);
    assert_near(scenario.traffic[1].turns[0].course_rad, 1.5 * M_PI, 1e-12);
    assert_true(isinf(scenario.faults[0].for_s));
    free(first);
    free(second);
    scenario_release(&scenario);
}

/* Means over vessels, as met by a boat that sails straight. */
struct statistics {
    double count;
    double miss_m;
    double time_s;
    double range_m;
};

static void gather(struct statistics *statistics, struct scenario *scenario)
{
    const struct vec2 own = vec2_polar(scenario->start_heading_rad, scenario->speed_mps);
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        const struct traffic_plan *plan = &scenario->traffic[index];
        const struct vec2 offset = vec2_sub(plan->position, scenario->start);
        const struct vec2 motion = vec2_sub(vec2_polar(plan->course_rad, plan->speed_mps), own);
        const double time_s = -vec2_dot(offset, motion) / vec2_dot(motion, motion);
        const double weight = 1 / ++statistics->count;
        statistics->miss_m +=
            weight * (vec2_length(vec2_along(offset, motion, time_s)) - statistics->miss_m);
        statistics->time_s += weight * (time_s - statistics->time_s);
        statistics->range_m += weight * (vec2_length(offset) - statistics->range_m);
    }
    scenario_release(scenario);
}

static void gather_shipped(struct statistics *statistics, const char *stem, int first, int last)
{
    for (int number = first; number <= last; number++) {
        struct scenario scenario;
        struct error error;
        char path[PATH_MAX];
        text_format(path, sizeof path, SOURCE_DIR "/config/scenarios/%s-%02d.yaml", stem, number);
        assert_succeeds(scenario_read(&scenario, path, &error), error);
        gather(statistics, &scenario);
    }
}

static struct statistics gather_family(const char *name, size_t count)
{
    struct statistics statistics = {0};
    struct family family;
    struct error error;
    assert_succeeds(family_parse(&family, name, &error), error);
    for (size_t index = 0; index < count; index++) {
        struct scenario scenario;
        family_generate(&family, 1, index, &scenario);
        gather(&statistics, &scenario);
    }
    return statistics;
}

/* The tolerances are two standard errors of the 500 shipped vessels. */
TEST(dense_passages_are_like_the_shipped_ones)
{
    struct statistics shipped = {0};
    gather_shipped(&shipped, "dense-20", 0, 9);
    gather_shipped(&shipped, "dense-30", 0, 9);
    gather_shipped(&shipped, "dense-50", 0, 9);
    const struct statistics drawn = gather_family("dense-50", 400);
    assert_near(drawn.count, 400 * 25, 0);
    assert_near(drawn.miss_m, shipped.miss_m, 3.8);
    assert_near(drawn.time_s, shipped.time_s, 10);
    assert_near(drawn.range_m, shipped.range_m, 68);
}

TEST(perturbed_imazu_problems_are_still_collision_courses)
{
    struct statistics shipped = {0};
    gather_shipped(&shipped, "imazu", 1, 22);
    const struct statistics drawn = gather_family("imazu", 220);
    assert_near(drawn.count, 10 * shipped.count, 0);
    assert_near(drawn.range_m, shipped.range_m, 10);
    assert_between(drawn.miss_m, 5, 15);
}

TEST(conduct_and_sea_leave_the_scene_as_it_is)
{
    struct scenario plain;
    struct scenario varied;
    family_generate(
        &(struct family){.kind = FAMILY_DENSE, .hazards = 10, .sea_state = FAMILY_OWN_SEA}, 4, 2,
        &plain);
    family_generate(
        &(struct family){
            .kind = FAMILY_DENSE, .hazards = 10, .conduct = CONDUCT_TURNS, .sea_state = 5},
        4, 2, &varied);
    assert_near(vec2_distance(plain.traffic[4].position, varied.traffic[4].position), 0, 0);
    assert_int_equal(plain.traffic[4].turn_count, 0);
    assert_between(
        fabs(angle_wrap(varied.traffic[4].turns[0].course_rad - plain.traffic[4].course_rad)), 0.3,
        1.6);
    assert_int_equal(varied.weather.state, 5);
    scenario_release(&plain);
    scenario_release(&varied);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_files_are_refused_with_the_place_and_the_cause),
        cmocka_unit_test(a_dnv_situation_starts_at_the_origin_at_the_files_speed),
        cmocka_unit_test(what_is_written_reads_back_the_same),
        cmocka_unit_test(dense_passages_are_like_the_shipped_ones),
        cmocka_unit_test(perturbed_imazu_problems_are_still_collision_courses),
        cmocka_unit_test(conduct_and_sea_leave_the_scene_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
