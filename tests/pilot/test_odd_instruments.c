/* Instruments that are slow, sparing or wrong in ways that their status does not admit. */
#include "tests/support/testing.h"

#include <string.h>

#include "tests/pilot/rig.h"

#define CORNER                   \
    RIG_ORIGIN RIG_START RIG_SEA \
        "waypoints: [{east_m: 0, north_m: 400}, {east_m: 400, north_m: 400}]\n"

static bool is_due(const struct rig *rig, double interval_s, double window_s)
{
    return fmod(rig->truth->time_s + PILOT_STEP_S / 2, interval_s) < window_s;
}

static double heading_error_deg(const struct rig *rig)
{
    return angle_wrap(rig_status(rig).situation->own.heading_rad - rig->truth->boat.heading_rad) /
           DEGREE_RAD;
}

/* Position and heading once a second, with no velocity and no gyro. */
static bool keep_the_least(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX) {
        report->fix.speed_mps = report->fix.course_rad = NAN;
        return is_due(rig, 1, 2 * PILOT_STEP_S);
    }
    return report->kind == REPORT_HEADING ? is_due(rig, 1, PILOT_STEP_S)
                                          : report->kind != REPORT_TURN_RATE;
}

TEST(a_fix_and_a_heading_once_a_second_are_enough)
{
    struct rig *rig = *state;
    rig->tamper = keep_the_least;
    for (rig->seed = 1; rig->seed <= 5; rig->seed++) {
        rig_launch(rig, CORNER);
        rig_sail_mission(rig);
        assert_int_equal(rig->outcome->failsafes, 0);
        assert_between(rig->legs[1].cross_track_rms_m, 0, 6);
    }
}

static bool glitch(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_HEADING && is_due(rig, 20, PILOT_STEP_S)) {
        report->heading.heading_rad += 2;
    }
    return report->kind != REPORT_TURN_RATE;
}

static bool glitch_slowly(struct rig *rig, struct report *report)
{
    return glitch(rig, report) && keep_the_least(rig, report);
}

TEST(one_wild_heading_is_ignored_without_a_gyro)
{
    struct rig *rig = *state;
    for (int slow = 0; slow <= 1; slow++) {
        rig->tamper = slow ? glitch_slowly : glitch;
        rig_launch(rig, RIG_LEG);
        for (int step = 0; step < 1000; step++) {
            rig_sail(rig, PILOT_STEP_S);
            assert_near(heading_error_deg(rig), 0, 6);
        }
    }
}

static void add_second_compass(struct rig *rig, const struct report *report)
{
    struct report second = *report;
    second.source++;
    rig_add_report(rig, second);
}

static bool freeze_first_compass(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_HEADING) {
        add_second_compass(rig, report);
        report->heading.heading_rad = rig->truth->time_s > 30 ? 0 : report->heading.heading_rad;
    }
    return true;
}

static bool knock_first_compass(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_HEADING) {
        add_second_compass(rig, report);
        report->heading.heading_rad += rig->truth->time_s > 30 ? 1.2 : 0;
    }
    return true;
}

TEST(a_compass_that_has_failed_does_not_take_over_again)
{
    struct rig *rig = *state;
    for (int frozen = 0; frozen <= 1; frozen++) {
        rig->tamper = frozen ? freeze_first_compass : knock_first_compass;
        rig_launch(rig, CORNER);
        rig_sail_mission(rig);
        assert_contains(rig->journal, "warning source: the heading now comes from");
        assert_null(strstr(rig->journal, "info source"));
        assert_between(rig->legs[1].cross_track_rms_m, 0, 6);
    }
}

static bool repeat_one_fix(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX && rig->truth->time_s > 60) {
        report->fix = (struct fix_report){rig_place(rig, 0, 245), 4.1, 0, NAN, NAN, NAN};
    }
    return true;
}

static bool scatter_fixes(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX && rig->truth->time_s > 60) {
        report->fix.position.lon_deg += 0.01 * sin(square(report->time_s));
    }
    return true;
}

TEST(fixes_that_never_settle_count_as_none)
{
    struct rig *rig = *state;
    for (int repeated = 0; repeated <= 1; repeated++) {
        rig->tamper = repeated ? repeat_one_fix : scatter_fixes;
        rig_launch(rig, RIG_LEG);
        rig_sail(rig, 130);
        assert_int_equal(rig->output->mode, MODE_HALTED);
    }
}

TEST(a_receiver_that_steps_aside_and_back_does_not_stop_the_boat)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "faults: [{at_s: 60, for_s: 15, kind: gps_jump, size_m: 30}]\n");
    rig_sail_mission(rig);
}

static bool add_a_radar_that_dies(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_RADAR_HEARTBEAT && rig->truth->time_s < 40) {
        struct report second = *report;
        second.source++;
        rig_add_report(rig, second);
    }
    return true;
}

TEST(the_loss_of_one_radar_of_two_is_told_and_the_boat_carries_on)
{
    struct rig *rig = *state;
    rig->tamper = add_a_radar_that_dies;
    rig_launch(rig, CORNER);
    rig_sail(rig, 44);
    assert_int_equal(rig->output->failsafes, 0);
    rig_sail_mission(rig);
    assert_contains(rig->journal, "one of the radars is silent: carrying on");
    assert_int_equal(rig->output->failsafes, 1U << FAILSAFE_RADAR);
}

TEST(a_false_first_fix_does_not_stretch_the_plane)
{
    const struct geo_point berth = {29.8, 122.6};
    struct pilot *pilot = pilot_create(&(struct pilot_setup){.params = params_default});
    for (int step = 0; step < 200; step++) {
        const struct report fix = {.kind = REPORT_FIX,
                                   .time_s = step * PILOT_STEP_S,
                                   .fix.position = step < 10 ? (struct geo_point){1, 1} : berth};
        struct pilot_output output;
        pilot_step(pilot,
                   &(struct pilot_input){.time_s = fix.time_s, .reports = &fix, .report_count = 1},
                   &output);
    }
    struct pilot_status status;
    pilot_status(pilot, &status);
    assert_true(status.position_known);
    assert_between(geo_distance_m(status.plane->origin, berth), 0, 1);
    pilot_destroy(pilot);
}

static bool slow_the_radar(struct rig *rig, struct report *report)
{
    const bool radar =
        report->kind == REPORT_RADAR_TARGET || report->kind == REPORT_RADAR_HEARTBEAT;
    return radar ? is_due(rig, 10, 2.5) : report->kind != REPORT_AIS_POSITION;
}

TEST(a_radar_that_reports_every_ten_seconds_keeps_its_tracks)
{
    struct rig *rig = *state;
    rig->tamper = slow_the_radar;
    rig->params.tracker_radar_interval_s = 10;
    for (rig->seed = 1; rig->seed <= 5; rig->seed++) {
        rig_launch(rig, RIG_LEG "traffic: [{east_m: 0, north_m: 1600, course_deg: 180, "
                                "speed_mps: 4, length_m: 20}]\n");
        rig_sail_mission(rig);
        assert_int_equal(rig->outcome->failsafes, 0);
        assert_between(rig->outcome->min_distance_m, 50, 300);
    }
}

/* Now and then, one number of a report is beyond all reason. */
static bool poison(struct rig *rig, struct report *report)
{
    static const double poisons[] = {NAN, INFINITY, -INFINITY, 1e300, -1e9};
    const size_t step = (size_t)lround(report->time_s / PILOT_STEP_S);
    double *fix[] = {&report->fix.position.lat_deg, &report->fix.speed_mps,
                     &report->fix.course_rad};
    double *radar[] = {&report->radar.range_m, &report->radar.bearing_rad,
                       &report->radar.speed_mps};
    double *ais[] = {&report->ais_position.position.lon_deg, &report->ais_position.speed_mps,
                     &report->ais_position.course_rad};
    double *numbers[REPORT_KIND_COUNT] = {
        [REPORT_FIX] = fix[step % COUNT_OF(fix)],
        [REPORT_HEADING] = &report->heading.heading_rad,
        [REPORT_TURN_RATE] = &report->turn_rate_radps,
        [REPORT_RADAR_TARGET] = radar[step % COUNT_OF(radar)],
        [REPORT_AIS_POSITION] = ais[step % COUNT_OF(ais)],
    };
    if (numbers[report->kind] && step % 7 == 0) {
        *numbers[report->kind] = poisons[step / 21 % COUNT_OF(poisons)];
    }
    return rig != NULL;
}

TEST(absurd_numbers_poison_no_filter)
{
    struct rig *rig = *state;
    rig->tamper = poison;
    rig_launch(rig, RIG_LEG "traffic: [{east_m: 0, north_m: 1600, course_deg: 180, "
                            "speed_mps: 4, length_m: 20}]\n");
    rig_sail_mission(rig);
    assert_between(rig->outcome->min_distance_m, 50, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_fix_and_a_heading_once_a_second_are_enough),
        RIG_TEST(one_wild_heading_is_ignored_without_a_gyro),
        RIG_TEST(a_compass_that_has_failed_does_not_take_over_again),
        RIG_TEST(fixes_that_never_settle_count_as_none),
        RIG_TEST(a_receiver_that_steps_aside_and_back_does_not_stop_the_boat),
        RIG_TEST(the_loss_of_one_radar_of_two_is_told_and_the_boat_carries_on),
        cmocka_unit_test(a_false_first_fix_does_not_stretch_the_plane),
        RIG_TEST(a_radar_that_reports_every_ten_seconds_keeps_its_tracks),
        RIG_TEST(absurd_numbers_poison_no_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
