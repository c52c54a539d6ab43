/* Estimation, steering and route following, against the simulator's truth. */
#include "tests/support/testing.h"

#include "common/text.h"
#include "tests/pilot/rig.h"

#define ROUGH_SEA \
    "sea: {state: 4, wind_mps: 9, wind_from_deg: 60, current_mps: 0.8, current_to_deg: 270}\n"

static const char *const controllers[] = {"pid", "adrc"};

TEST(both_controllers_hold_the_line_and_the_speed_across_wind_and_tide)
{
    struct rig *rig = *state;
    for (size_t index = 0; index < COUNT_OF(controllers); index++) {
        rig->params.steering_controller = controllers[index];
        rig_launch(rig, RIG_ORIGIN RIG_START ROUGH_SEA "goal: {east_m: 0, north_m: 2000}\n");
        rig_sail(rig, 60);
        for (int second = 0; second < 400; second++) {
            rig_sail(rig, 1);
            assert_near(rig->truth->boat.position.x, 0, 10);
        }
        assert_near(rig->truth->boat.position.y / 460, 4.1, 0.15);
        assert_near(rig_status(rig).situation->own.current.x, -0.9, 0.4);
        assert_int_equal(rig->outcome->failsafes, 0);
    }
}

TEST(the_wave_filter_rests_the_helm)
{
    struct rig *rig = *state;
    const double filters_s[] = {0.1, params_default.estimator_wave_filter_s};
    double travel[COUNT_OF(filters_s)];
    for (size_t index = 0; index < COUNT_OF(filters_s); index++) {
        rig->params.estimator_wave_filter_s = filters_s[index];
        rig_launch(rig, RIG_ORIGIN RIG_START ROUGH_SEA "goal: {east_m: 0, north_m: 2000}\n");
        rig_sail_mission(rig);
        travel[index] = rig->legs[0].helm_travel;
    }
    /* The filter learns the size of the waves, so even the shortest setting keeps most of them out.
     */
    assert_between(travel[1] / travel[0], 0, 0.9);
    assert_between(travel[1] / (rig->outcome->time_s / 60), 0, 5);
}

TEST(corners_are_turned_without_overshoot_at_any_speed)
{
    struct rig *rig = *state;
    static const double speeds_mps[] = {1.5, 4.1, 7};
    for (size_t trial = 0; trial < COUNT_OF(controllers) * COUNT_OF(speeds_mps); trial++) {
        rig->params.steering_controller = controllers[trial % COUNT_OF(controllers)];
        const double speed_mps = speeds_mps[trial / COUNT_OF(controllers)];
        char scenario[512];
        text_format(scenario, sizeof scenario,
                    RIG_ORIGIN RIG_START RIG_SEA
                    "waypoints: [{east_m: 0, north_m: 400, speed_mps: %g}, "
                    "{east_m: 400, north_m: 400, speed_mps: %g}]\n",
                    speed_mps, speed_mps);
        rig_launch(rig, scenario);
        while (!rig->output->mission_complete) {
            rig_sail(rig, 0.5);
            assert_between(rig->truth->boat.position.y, -5, 410);
            assert_between(rig->truth->time_s, 0, 600);
        }
    }
}

static bool lose_gyro(struct rig *rig, struct report *report)
{
    (void)rig;
    return report->kind != REPORT_TURN_RATE;
}

TEST(a_compass_alone_and_a_wrong_model_still_steer)
{
    struct rig *rig = *state;
    rig->tamper = lose_gyro;
    rig_launch(rig, RIG_LEG "hull: {turning_radius_m: 26, yaw_time_s: 2.5, max_speed_mps: "
                            "6.5}\nobstacles: [{east_m: 0, north_m: 900, radius_m: 150}]\n");
    rig_sail_mission(rig);
    assert_between(rig->outcome->clearance_m, 13, 30);
    assert_between(rig->outcome->track_m, 1950, 2080);
    assert_int_equal(rig->outcome->failsafes, 0);
}

TEST(a_channel_with_little_more_than_the_clearance_beats_a_long_detour)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "obstacles: [{east_m: -519, north_m: 1000, radius_m: 500}, {east_m: "
                            "519, north_m: 1000, radius_m: 500}]\n");
    rig_sail_mission(rig);
    assert_between(rig->outcome->track_m, 1950, 2050);
    assert_between(rig->outcome->clearance_m, 13, 19);
    assert_near(rig->legs[0].planned_m, 2000, 5);
}

TEST(a_boat_lying_bows_on_to_the_shore_backs_off)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_ORIGIN
               "start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 0}\ngoal: {east_m: 100, "
               "north_m: -600}\nobstacles: [{east_m: 0, north_m: 508, radius_m: 500}]\n");
    rig_sail_mission(rig);
    assert_contains(rig->journal, "going astern");
    assert_between(rig->outcome->clearance_m, 7, 9);
    assert_between(rig->outcome->time_s, 0, 230);
}

TEST(from_rest_the_boat_claws_off_a_lee_shore_on_any_heading)
{
    struct rig *rig = *state;
    for (int heading_deg = 20; heading_deg < 180; heading_deg += 25) {
        for (int current_dmps = 5; current_dmps <= 10; current_dmps += 5) {
            char scenario[1024];
            text_format(scenario, sizeof scenario,
                        RIG_ORIGIN "sea: {state: 3, wind_mps: 6, wind_from_deg: 270, current_mps: "
                                   "%.1f, current_to_deg: 90}\n"
                                   "start: {east_m: 0, north_m: 0, heading_deg: %d, speed_mps: 0}\n"
                                   "goal: {east_m: -10, north_m: 300}\n"
                                   "obstacles: [{east_m: %d, north_m: 0, radius_m: 3000}, {east_m: "
                                   "-3050, north_m: 0, radius_m: 3000}]\n",
                        current_dmps / 10.0, heading_deg, 3012 + current_dmps);
            rig_launch(rig, scenario);
            rig_sail_mission(rig);
            assert_between(rig->outcome->clearance_m, 9, INFINITY);
        }
    }
}

TEST(a_start_inside_a_margin_and_facing_the_rock_finds_the_way_out)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_ORIGIN
               "start: {east_m: 0, north_m: 0, heading_deg: 80, speed_mps: 0}\ngoal: {east_m: 0, "
               "north_m: 600}\nobstacles: [{east_m: 0, north_m: 72, radius_m: 60}]\n");
    rig_sail_mission(rig);
    assert_int_equal(rig->outcome->contacts, 0);
    assert_between(rig->outcome->time_s, 0, 230);
}

TEST(a_vessel_anchored_dead_ahead_is_passed_on_one_side_and_the_leg_rejoined)
{
    struct rig *rig = *state;
    for (rig->seed = 1; rig->seed <= 6; rig->seed++) {
        rig_launch(
            rig, RIG_LEG
            "traffic: [{east_m: 0, north_m: 700, course_deg: 0, speed_mps: 0, length_m: 12}]\n");
        double west_m = 0;
        double east_m = 0;
        while (rig->truth->boat.position.y < 1800 && rig->truth->time_s < 600) {
            rig_sail(rig, 1);
            west_m = greater(-rig->truth->boat.position.x, west_m);
            east_m = greater(rig->truth->boat.position.x, east_m);
        }
        assert_between(lesser(west_m, east_m), 0, 10);
        assert_between(rig->outcome->min_distance_m, 50, 130);
        assert_near(rig_distance_m(rig, 0, 1800), 0, 10);
    }
}

TEST(a_manoeuvre_is_logged_in_a_mariners_words)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "traffic: [{name: HAI YANG, east_m: 1500, north_m: 1500, course_deg: "
                            "270, speed_mps: 4.1, length_m: 30}]\n");
    rig_sail_mission(rig);

    assert_contains(rig->journal, "crossing from starboard, to whom we give way (rule 15)");

    assert_contains(rig->journal, "clear; back to the route");
    assert_near(rig->legs[0].passing_ratio, rig->outcome->passing_ratio, 0.2);
    assert_between(rig->legs[0].cross_track_rms_m, 0, 4);
    assert_near(rig->legs[0].track_m, rig->outcome->track_m, 30);

    rig_launch(rig, RIG_LEG "traffic: [{name: HAI YANG, east_m: 0, north_m: 2000, course_deg: "
                            "180, speed_mps: 4.1, length_m: 30}]\n");
    rig_sail_mission(rig);
    assert_contains(rig->journal, "manoeuvre: altering to starboard to 0");
    assert_contains(rig->journal, "holding off the route for HAI YANG");
}

TEST(a_weak_drive_does_not_lengthen_the_measured_track)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "hull: {max_speed_mps: 4}\n");
    rig_sail_mission(rig);
    assert_near(rig->legs[0].track_m, rig->outcome->track_m, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(both_controllers_hold_the_line_and_the_speed_across_wind_and_tide),
        RIG_TEST(the_wave_filter_rests_the_helm),
        RIG_TEST(corners_are_turned_without_overshoot_at_any_speed),
        RIG_TEST(a_compass_alone_and_a_wrong_model_still_steer),
        RIG_TEST(a_channel_with_little_more_than_the_clearance_beats_a_long_detour),
        RIG_TEST(a_boat_lying_bows_on_to_the_shore_backs_off),
        RIG_TEST(from_rest_the_boat_claws_off_a_lee_shore_on_any_heading),
        RIG_TEST(a_start_inside_a_margin_and_facing_the_rock_finds_the_way_out),
        RIG_TEST(a_vessel_anchored_dead_ahead_is_passed_on_one_side_and_the_leg_rejoined),
        RIG_TEST(a_weak_drive_does_not_lengthen_the_measured_track),
        RIG_TEST(a_manoeuvre_is_logged_in_a_mariners_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
