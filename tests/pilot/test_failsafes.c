/* Faults under way, and the staged response to each. */
#include "tests/support/testing.h"

#include <string.h>

#include "tests/pilot/rig.h"

#define FAULT(fields) RIG_LEG "faults: [{at_s: 60, " fields "}]\n"

static void assert_only(const struct rig *rig, enum failsafe failsafe)
{
    assert_int_equal(rig->outcome->failsafes, 1U << failsafe);
}

/* Sails until the throttle is cut, and returns the scenario's time. */
static double sail_until_halted(struct rig *rig)
{
    while (rig->output->mode != MODE_HALTED && rig->truth->time_s < 600) {
        rig_sail(rig, PILOT_STEP_S);
    }
    assert_near(rig->output->command.throttle, 0, 0);
    return rig->truth->time_s;
}

TEST(a_short_loss_of_fix_is_bridged_and_spoils_only_the_score)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("for_s: 20, kind: gps_loss"));
    rig_sail_mission(rig);
    assert_only(rig, FAILSAFE_POSITION);
    assert_true(rig->legs[0].arrived);
    assert_false(rig->legs[0].clean);
}

TEST(dead_reckoning_ends_within_its_limit_and_nothing_resumes_by_itself)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("for_s: 60, kind: gps_loss"));
    assert_between(sail_until_halted(rig), 85, 90);
    assert_contains(rig->journal, "alarm failsafe: position: no position fix");
    assert_false(rig_order(rig, (struct order){.kind = ORDER_RESUME}).accepted);
    rig_sail(rig, 200);
    assert_int_equal(rig->output->mode, MODE_STATION);
    assert_true(rig_order(rig, (struct order){.kind = ORDER_RESUME}).accepted);
    rig_sail_mission(rig);
}

TEST(a_jump_of_the_fix_is_rejected)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("for_s: 1, kind: gps_jump, size_m: 11"));
    rig_sail(rig, 59);
    for (int step = 0; step < 40; step++) {
        rig_sail(rig, PILOT_STEP_S);
        const struct pilot_status status = rig_status(rig);
        const struct geo_point believed =
            geo_unproject(status.plane, status.situation->own.position);
        assert_near(geo_distance_m(believed, geo_unproject(&rig->plane, rig->truth->boat.position)),
                    0, 4.5);
    }
    assert_contains(rig->journal, "rejected a fix that jumped");
    rig_sail_mission(rig);
    assert_int_equal(rig->outcome->failsafes, 0);
}

/* A second receiver, 20 m off, reports in turn with the first, which fails for a while. */
static bool add_second_receiver(struct rig *rig, struct report *report)
{
    if (report->kind != REPORT_FIX) {
        return true;
    }
    struct report second = *report;
    second.source = report->source + 1;
    second.fix.position.lon_deg += 0.0002;
    rig_add_report(rig, second);
    return rig->truth->time_s < 100 || rig->truth->time_s > 150;
}

TEST(two_receivers_are_used_one_at_a_time)
{
    struct rig *rig = *state;
    rig->tamper = add_second_receiver;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 99);
    assert_null(strstr(rig->journal, "source"));
    assert_near(rig->truth->boat.position.x, 0, 6);
    rig_sail(rig, 50);
    assert_contains(rig->journal, "warning source: the position now comes from");
    rig_sail_mission(rig);
    assert_contains(rig->journal, "info source: the position now comes from");
    assert_int_equal(rig->outcome->failsafes, 0);
}

TEST(a_frozen_compass_stops_the_boat_near_its_route)
{
    struct rig *rig = *state;
    for (rig->seed = 1; rig->seed <= 5; rig->seed++) {
        rig_launch(rig, FAULT("kind: heading_freeze"));
        /* While she happens to hold her course, a frozen compass tells the truth. */
        assert_between(sail_until_halted(rig), 60, 200);
        assert_only(rig, FAILSAFE_HEADING);
        assert_near(rig->truth->boat.position.x, 0, 20);
    }
}

static bool twist_compass(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_HEADING) { /* too slowly for the gyro to object */
        report->heading.heading_rad += lesser(rig->truth->time_s * 1.5, 120) * DEGREE_RAD;
    }
    return true;
}

TEST(a_wrong_compass_is_caught_by_the_course_over_the_ground)
{
    struct rig *rig = *state;
    rig->tamper = twist_compass;
    rig_launch(rig, RIG_LEG);
    assert_between(sail_until_halted(rig), 20, 120);
    rig_sail(rig, 100);
    assert_int_equal(rig->output->mode, MODE_HALTED);
    assert_contains(rig->journal, "not going where the compass points");
}

TEST(reversed_steering_is_caught_in_seconds_and_stays_latched)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("kind: steering_reversed"));
    assert_between(sail_until_halted(rig), 60, 90);
    assert_near(rig->truth->boat.position.x, 0, 25);
    rig_sail(rig, 100);
    assert_int_equal(rig->output->mode, MODE_HALTED);
    assert_only(rig, FAILSAFE_STEERING);
    assert_true(rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = 0.3}).accepted);
    assert_int_equal(rig->output->mode, MODE_MANUAL);
}

TEST(a_silent_drive_is_told_to_stop)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("kind: drive_silent"));
    assert_between(sail_until_halted(rig), 61, 64);
    assert_only(rig, FAILSAFE_DRIVE);
}

TEST(a_silent_radar_is_not_an_empty_sea)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("kind: radar_loss"));
    rig_sail(rig, 85);
    assert_between(rig->truth->boat.speed_mps, 1.5, 2.8);
    rig_sail(rig, 5);
    assert_int_equal(rig->output->mode, MODE_STATION);
    assert_only(rig, FAILSAFE_RADAR);
}

TEST(a_lost_link_brings_the_boat_home_unless_told_otherwise)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("kind: link_loss"));
    rig_sail(rig, 400);
    assert_only(rig, FAILSAFE_LINK);
    assert_near(rig_distance_m(rig, 0, 0), 0, 35);

    rig->params.failsafe_link_action = "continue";
    rig_launch(rig, FAULT("kind: link_loss"));
    rig_sail_mission(rig);
}

TEST(failsafes_still_watch_after_the_mission)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "faults: [{at_s: 900, kind: gps_loss}]\n");
    rig_sail(rig, 899);
    assert_int_equal(rig->output->mode, MODE_STATION);
    assert_near(rig_distance_m(rig, 0, 2000), 0, 35);
    rig_sail(rig, 31);
    assert_int_equal(rig->output->mode, MODE_HALTED);
}

static bool drain_battery(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_DRIVE) {
        report->drive.voltage_v = 50 - rig->truth->time_s / 25;
    }
    return true;
}

TEST(a_low_battery_returns_home_and_an_empty_one_halts)
{
    struct rig *rig = *state;
    rig->params.failsafe_battery_low_v = 46;
    rig->params.failsafe_battery_empty_v = 44;
    rig->tamper = drain_battery;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 115);
    assert_int_equal(rig->output->mode, MODE_RETURN);
    assert_between(sail_until_halted(rig), 160, 162);
}

static bool add_sounder(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX) {
        const double depth_m = rig->truth->boat.position.y > 300 ? 0.5 : 8;
        rig_add_report(rig,
                       (struct report){REPORT_DEPTH, .time_s = report->time_s, .depth_m = depth_m});
    }
    return report->kind != REPORT_DEPTH;
}

TEST(shallow_water_stops_the_passage)
{
    struct rig *rig = *state;
    rig->tamper = add_sounder;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 150);
    assert_int_equal(rig->output->mode, MODE_STATION);
    assert_between(rig->truth->boat.position.y, 280, 350);
    assert_only(rig, FAILSAFE_DEPTH);
}

TEST(thrust_without_way_is_retried_and_then_given_up)
{
    struct rig *rig = *state;
    rig_launch(
        rig, RIG_ORIGIN RIG_START
        "goal: {east_m: 0, north_m: 2000}\nfaults: [{at_s: 60, kind: thrust_loss, share: 0.99}]\n");
    assert_between(sail_until_halted(rig), 70, 220);
    assert_contains(rig->journal, "attempt 3 of 3");
}

static bool lose_log(struct rig *rig, struct report *report)
{
    (void)rig;
    return report->kind != REPORT_LOG;
}

TEST(a_failed_log_is_reported_and_forbids_setting_out_but_not_sailing)
{
    struct rig *rig = *state;
    rig->tamper = lose_log;
    rig_launch(rig, RIG_LEG);
    rig_sail_mission(rig);
    assert_only(rig, FAILSAFE_LOG);
    rig_order(rig, (struct order){.kind = ORDER_DISARM});
    assert_contains(rig_order(rig, (struct order){.kind = ORDER_ARM}).text,
                    "unfit to set out: the trial log is not being written");
}

TEST(a_return_that_a_halt_interrupts_or_forestalls_is_made_afterwards)
{
    static const char *const scenarios[] = {
        RIG_LEG "faults: [{at_s: 60, kind: link_loss}, {at_s: 140, for_s: 50, kind: gps_loss}]\n",
        RIG_LEG "faults: [{at_s: 60, kind: link_loss}, {at_s: 70, for_s: 90, kind: gps_loss}]\n",
    };
    struct rig *rig = *state;
    for (size_t index = 0; index < COUNT_OF(scenarios); index++) {
        rig_launch(rig, scenarios[index]);
        sail_until_halted(rig);
        rig_sail(rig, 300);
        assert_near(rig_distance_m(rig, 0, 0), 0, 35);
    }
}

TEST(a_lost_link_does_not_send_a_blind_boat_home)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG
               "faults: [{at_s: 60, kind: link_loss}, {at_s: 60, for_s: 140, kind: radar_loss}]\n");
    rig_sail(rig, 150);
    assert_int_equal(rig->output->mode, MODE_STATION);
    rig_sail(rig, 60);
    assert_int_equal(rig->output->mode, MODE_RETURN);
}

TEST(an_order_overrules_a_return_that_is_owed)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG
               "faults: [{at_s: 60, kind: link_loss}, {at_s: 60, for_s: 140, kind: radar_loss}]\n");
    rig_sail(rig, 150);
    rig_order(rig, (struct order){.kind = ORDER_STATION});
    rig_sail(rig, 60);
    assert_int_equal(rig->output->mode, MODE_STATION);
}

TEST(a_low_battery_forbids_setting_out_but_not_going_home)
{
    struct rig *rig = *state;
    rig->params.failsafe_battery_low_v = 46;
    rig->tamper = drain_battery;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 105);
    rig_order(rig, (struct order){.kind = ORDER_MANUAL});
    assert_false(rig_order(rig, (struct order){.kind = ORDER_RESUME}).accepted);
    assert_true(rig_order(rig, (struct order){.kind = ORDER_RETURN}).accepted);
}

TEST(a_manual_order_that_cannot_reach_the_drive_is_refused)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULT("for_s: 20, kind: drive_silent"));
    sail_until_halted(rig);
    assert_false(rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = 1}).accepted);
    rig_sail(rig, 30);
    assert_int_equal(rig->output->mode, MODE_HALTED); /* though the drive is back */
    assert_false(rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = 1}).accepted);
    assert_true(rig_order(rig, (struct order){.kind = ORDER_MANUAL}).accepted);
    assert_int_equal(rig->output->mode, MODE_MANUAL);
}

/* In very shallow water a sounder keeps losing the bottom. */
static bool add_faltering_sounder(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX) {
        const double depth_m = fmod(report->time_s, 1) < 0.5 ? 0.5 : 0;
        rig_add_report(rig,
                       (struct report){REPORT_DEPTH, .time_s = report->time_s, .depth_m = depth_m});
    }
    return true;
}

TEST(losing_the_bottom_does_not_end_a_shoal)
{
    struct rig *rig = *state;
    rig->tamper = add_faltering_sounder;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 5);
    assert_int_equal(rig->output->mode, MODE_STATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_short_loss_of_fix_is_bridged_and_spoils_only_the_score),
        RIG_TEST(dead_reckoning_ends_within_its_limit_and_nothing_resumes_by_itself),
        RIG_TEST(a_jump_of_the_fix_is_rejected),
        RIG_TEST(two_receivers_are_used_one_at_a_time),
        RIG_TEST(a_frozen_compass_stops_the_boat_near_its_route),
        RIG_TEST(a_wrong_compass_is_caught_by_the_course_over_the_ground),
        RIG_TEST(reversed_steering_is_caught_in_seconds_and_stays_latched),
        RIG_TEST(a_silent_drive_is_told_to_stop),
        RIG_TEST(a_silent_radar_is_not_an_empty_sea),
        RIG_TEST(a_lost_link_brings_the_boat_home_unless_told_otherwise),
        RIG_TEST(failsafes_still_watch_after_the_mission),
        RIG_TEST(a_low_battery_returns_home_and_an_empty_one_halts),
        RIG_TEST(shallow_water_stops_the_passage),
        RIG_TEST(thrust_without_way_is_retried_and_then_given_up),
        RIG_TEST(a_failed_log_is_reported_and_forbids_setting_out_but_not_sailing),
        RIG_TEST(a_return_that_a_halt_interrupts_or_forestalls_is_made_afterwards),
        RIG_TEST(a_lost_link_does_not_send_a_blind_boat_home),
        RIG_TEST(an_order_overrules_a_return_that_is_owed),
        RIG_TEST(a_low_battery_forbids_setting_out_but_not_going_home),
        RIG_TEST(a_manual_order_that_cannot_reach_the_drive_is_refused),
        RIG_TEST(losing_the_bottom_does_not_end_a_shoal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
