/* A standard course afloat, as the online unit rehearses it. */
#include "tests/support/testing.h"

#include "evolution/online/rehearsal_site.h"

static const struct geo_point origin = {29.8, 122.6};
static struct mission mission;
static struct rehearsal_site site;
static struct evolution_settings settings;
static struct params baseline;
static struct simulator simulator = {.settings = &settings, .baseline = &baseline};

/* Round and round a square, with the origin at its middle. */
static bool lay_out_square(double side_m)
{
    const struct geo_plane plane = geo_plane_at(origin);
    mission.waypoint_count = 11;
    for (size_t index = 0; index < mission.waypoint_count; index++) {
        const struct vec2 corner =
            vec2_polar((double)(index % 4) * M_PI_2 + M_PI_4, side_m * M_SQRT1_2);
        mission.waypoints[index] = (struct waypoint){geo_unproject(&plane, corner), NAN, 0};
    }
    return rehearsal_site_lay_out(&site, &mission, &simulator);
}

static double rehearse(void)
{
    const struct rehearsal rehearsal = simulator_rehearsal(&simulator);
    const struct conditions calm = {
        {[CONDITION_SEA] = 1, [CONDITION_SPEED] = 4.1, [CONDITION_DRIVE] = 1}};
    return rehearsal.score(rehearsal.context, &baseline, &calm, (struct helm_response){0}, 1);
}

TEST(a_lap_is_laid_out_as_far_as_there_is_time_to_rehearse)
{
    assert_true(lay_out_square(300));
    assert_false(lay_out_square(300));
    assert_int_equal(simulator.course->waypoint_count, 4);
    assert_near(scenario_straight(simulator.course, &baseline).length_m, 1200, 1);
    assert_true(lay_out_square(1500));
    assert_int_equal(simulator.course->waypoint_count, 2);
    assert_true(rehearsal_site_lay_out(&site, NULL, &simulator));
    assert_null(simulator.course);
    assert_false(lay_out_square(5000));
}

TEST(the_rehearsal_goes_round_what_is_on_the_chart)
{
    lay_out_square(300);
    const double open = rehearse();
    struct chart_builder *builder = chart_builder_create(&origin);
    chart_add_obstacle(builder, (struct vec2){150, 0}, 70);
    site.logged.chart = chart_build(builder, &baseline);
    lay_out_square(300);
    assert_between(rehearse(), 30, open - 2);
    replay_release_setup(&site.logged);
}

int main(void)
{
    baseline = params_default;
    baseline.avoid_method = "rollout";
    evolution_settings_default(&settings, &baseline);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lap_is_laid_out_as_far_as_there_is_time_to_rehearse),
        cmocka_unit_test(the_rehearsal_goes_round_what_is_on_the_chart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
