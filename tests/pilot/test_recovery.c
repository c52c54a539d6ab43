/* No boat is left adrift: short faults, restarts, a failed log and a home that cannot be reached.
 */
#include "tests/support/testing.h"

#include <string.h>

#include "common/memory.h"
#include "common/text.h"
#include "tests/pilot/rig.h"

#define FAULTS(list) RIG_LEG "faults: [" list "]\n"
#define LINK_LOST "{at_s: 60, kind: link_loss}"

static struct order_reply give(struct rig *rig, enum order_kind kind)
{
    return rig_order(rig, (struct order){.kind = kind});
}

static void assert_mode(const struct rig *rig, enum mode mode)
{
    assert_string_equal(pilot_mode_name(rig->output->mode), pilot_mode_name(mode));
}

/* A copy of the boat's mission, for `reload`. */
static struct mission *copy_mission(const struct rig *rig)
{
    struct mission *mission = memory_new(1, sizeof *mission);
    *mission = *rig_status(rig).mission;
    return mission;
}

static void reload(struct rig *rig, struct mission *mission)
{
    simulation_order(rig->simulation, &(struct order){.kind = ORDER_MISSION}, mission);
    rig_sail(rig, PILOT_STEP_S);
    free(mission);
}

TEST(a_silent_drive_latches_the_halt_only_after_ten_seconds)
{
    struct rig *rig = *state;
    static const double silences_s[] = {3.2, 6, 9.9, 10.3, 40};
    for (size_t index = 0; index < COUNT_OF(silences_s); index++) {
        char scenario[512];
        text_format(scenario, sizeof scenario, FAULTS("{at_s: 60, for_s: %g, kind: drive_silent}"),
                    silences_s[index]);
        rig_launch(rig, scenario);
        rig_sail(rig, 120);
        const bool brief = silences_s[index] <= 10;
        assert_mode(rig, brief ? MODE_STATION : MODE_HALTED);
        assert_contains(rig->journal, brief ? "alarm failsafe: the halt is over: keeping station"
                                            : "silent for over 10 s");
    }
}

/* Each sign is in one report only, and a healthy one follows it in the same frame. */
static bool show_sign(struct rig *rig, struct report *report, struct drive_report sign)
{
    if (report->kind == REPORT_DRIVE && fabs(rig->truth->time_s - 65) < PILOT_STEP_S / 2) {
        rig_add_report(rig, (struct report){REPORT_DRIVE, .time_s = report->time_s, .drive = sign});
    }
    return true;
}

static bool cycle_power(struct rig *rig, struct report *report)
{
    return show_sign(rig, report, (struct drive_report){.power_cycled = true, .voltage_v = 50});
}

static bool pull_kill_switch(struct rig *rig, struct report *report)
{
    return show_sign(rig, report, (struct drive_report){.faults = 2, .voltage_v = 50});
}

TEST(a_power_cut_or_a_fault_latches_however_short)
{
    struct rig *rig = *state;
    for (int variant = 0; variant < 4; variant++) {
        rig->tamper = variant & 1 ? cycle_power : pull_kill_switch;
        rig_launch(rig, variant & 2
                            ? FAULTS("{at_s: 60, for_s: 4.5, kind: drive_silent}," LINK_LOST)
                            : FAULTS(LINK_LOST));
        rig_sail(rig, 200);
        assert_false(give(rig, ORDER_RECOVER).accepted);
        assert_mode(rig, MODE_HALTED);
        assert_true(give(rig, ORDER_STATION).accepted);
        rig_sail(rig, 5);
        assert_mode(rig, MODE_STATION);
    }
}

TEST(a_kill_switch_seen_while_disarmed_forbids_recovery)
{
    struct rig *rig = *state;
    rig->tamper = pull_kill_switch;
    rig_launch(rig, RIG_LEG);
    give(rig, ORDER_DISARM);
    rig_sail(rig, 70);
    assert_false(give(rig, ORDER_RECOVER).accepted);
    assert_true(give(rig, ORDER_ARM).accepted);
    rig_sail(rig, 5);
    assert_mode(rig, MODE_STATION);
}

TEST(a_short_silence_at_the_manual_helm_gives_the_helm_back)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULTS("{at_s: 5, for_s: 5, kind: drive_silent}"));
    give(rig, ORDER_MANUAL);
    rig_sail(rig, 9);
    assert_mode(rig, MODE_HALTED);
    rig_sail(rig, 5);
    assert_mode(rig, MODE_MANUAL);
}

TEST(a_failsafes_return_outlasts_its_cause_a_halt_and_a_stall)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULTS("{at_s: 60, for_s: 70, kind: link_loss},"
                           "{at_s: 140, for_s: 5, kind: drive_silent},"
                           "{at_s: 400, for_s: 5, kind: drive_silent}"));
    rig_sail(rig, 160);
    assert_mode(rig, MODE_RETURN);
    assert_true(give(rig, ORDER_RECOVER).accepted);
    rig_sail(rig, 200);
    assert_near(rig_distance_m(rig, 0, 0), 0, 35);
    rig->journal[0] = '\0';
    rig_sail(rig, 60);
    assert_null(strstr(rig->journal, "mode: return"));
}

TEST(recovery_keeps_station_when_that_is_safe)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULTS("{at_s: 30, for_s: 10, kind: gps_loss}"));
    rig_sail(rig, 10);
    assert_true(give(rig, ORDER_RECOVER).accepted);
    assert_mode(rig, MODE_STATION);
    assert_contains(rig->journal, "alarm failsafe: control was interrupted");
    assert_true(rig_status(rig).paused);
    give(rig, ORDER_STOP);
    assert_false(give(rig, ORDER_RECOVER).accepted);
    give(rig, ORDER_RELEASE);
    rig_sail(rig, 25);
    assert_contains(give(rig, ORDER_RECOVER).text, "no position");
    rig_sail(rig, 10);
    assert_true(give(rig, ORDER_RECOVER).accepted);
    assert_mode(rig, MODE_STATION);
}

TEST(progress_and_home_are_restored)
{
    struct rig *rig = *state;
    static const char scenario[] =
        RIG_ORIGIN RIG_START "waypoints: [{east_m: 0, north_m: 100}, {east_m: 300, north_m: 0}]\n";
    rig_launch(rig, scenario);
    rig_sail(rig, 40);
    const struct order restore = {.kind = ORDER_RESTORE,
                                  .position = rig_place(rig, 50, 50),
                                  .progress = rig_status(rig).progress};
    assert_false(rig_order(rig, restore).accepted);

    rig_launch(rig, scenario);
    give(rig, ORDER_DISARM);
    reload(rig, copy_mission(rig));
    assert_false(
        rig_order(rig, (struct order){.kind = ORDER_RESTORE, .progress.reached = 3}).accepted);
    assert_true(rig_order(rig, restore).accepted);
    assert_near(geo_distance_m(rig_status(rig).home, restore.position), 0, 1e-6);
    assert_contains(give(rig, ORDER_ARM).text, "`cox resume`");
    assert_contains(give(rig, ORDER_RESUME).text, "waypoint 2 of 2");
}

TEST(activation_does_not_wait_for_the_end_of_a_leg)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 60);
    simulation_stage(rig->simulation, &rig->params, 2);
    rig_sail(rig, 5);
    assert_int_equal(rig->output->params_version, 1);
    give(rig, ORDER_ACTIVATE);
    assert_int_equal(rig->output->params_version, 2);
    rig_sail_mission(rig);
    assert_false(rig->legs[rig->leg_count - 1].clean);
}

static bool lose_log(struct rig *rig, struct report *report)
{
    return report->kind != REPORT_LOG || rig->truth->time_s < 20;
}

static bool lower_battery(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_DRIVE && rig->truth->time_s > 58) {
        report->drive.voltage_v = 40;
    }
    return true;
}

TEST(a_failed_log_or_low_battery_leaves_the_helm_station_and_return)
{
    struct rig *rig = *state;
    rig->params.failsafe_battery_low_v = 46;
    for (int variant = 0; variant < 4; variant++) {
        rig->tamper = variant & 1 ? lose_log : lower_battery;
        rig_launch(rig, RIG_LEG);
        rig_sail(rig, 60);
        give(rig, ORDER_STOP);
        give(rig, ORDER_RELEASE);
        if (variant & 2) {
            reload(rig, copy_mission(rig));
            assert_contains(give(rig, ORDER_ARM).text, "After `cox arm --manual`, `cox station`");
        }
        assert_true(give(rig, variant & 2 ? ORDER_ARM_MANUAL : ORDER_ARM).accepted);
        assert_true(give(rig, ORDER_MANUAL).accepted);
        assert_true(give(rig, ORDER_STATION).accepted);
        assert_false(give(rig, ORDER_RESUME).accepted);
        assert_true(give(rig, ORDER_RETURN).accepted);
        rig_sail(rig, 150);
        assert_near(rig_distance_m(rig, 0, 0), 0, 35);
    }
}

TEST(a_link_lost_at_the_manual_helm_ends_in_station_keeping)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULTS(LINK_LOST));
    rig_sail(rig, 55);
    give(rig, ORDER_MANUAL);
    rig_sail(rig, 63);
    assert_mode(rig, MODE_MANUAL);
    rig_sail(rig, 3);
    assert_contains(rig->journal, "alarm failsafe: link: nobody is at the manual helm: keeping");
    const struct vec2 station = rig->truth->boat.position;
    rig_sail(rig, 600);
    assert_mode(rig, MODE_STATION);
    assert_int_equal(rig->output->failsafes, 1U << FAILSAFE_LINK);
    assert_near(rig_distance_m(rig, station.x, station.y), 0, 50);
}

TEST(the_helm_is_not_taken_from_a_person_aboard_nor_without_a_fix)
{
    struct rig *rig = *state;
    rig_launch(rig, FAULTS(LINK_LOST ", {at_s: 200, for_s: 100, kind: gps_loss}"));
    while (rig->truth->time_s < 200) {
        give(rig, ORDER_MANUAL);
        rig_sail(rig, 10);
        assert_mode(rig, MODE_MANUAL);
    }
    rig_sail(rig, 80);
    assert_mode(rig, MODE_MANUAL);
    assert_contains(rig->journal, "there is no position fix: drifting");
    rig_sail(rig, 30);
    assert_mode(rig, MODE_STATION);
}

TEST(a_home_beyond_the_fence_is_approached_and_said_to_be_so)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    struct mission *mission = copy_mission(rig);
    mission->fences[mission->fence_count++] = (struct mission_fence){true, 0, 1, 1000};
    mission->vertices[mission->vertex_count++] = rig_place(rig, 0, 1200);
    reload(rig, mission);
    rig_sail(rig, 150);
    assert_contains(give(rig, ORDER_RETURN).text, "going as near as the boat can");
    rig_sail(rig, 30);
    assert_contains(rig->journal, "home cannot be reached");
    rig_sail(rig, 200);
    assert_mode(rig, MODE_STATION);
    assert_contains(rig->journal, "as near to home as the boat can go");
    assert_near(rig_distance_m(rig, 0, 215), 0, 40);
    assert_int_equal(rig->outcome->failsafes, 0);
}

TEST(a_failed_planner_raises_an_alarm_and_leaves_the_last_route_standing)
{
    struct rig *rig = *state;
    rig_launch(rig,
               RIG_LEG "traffic: [{east_m: 20, north_m: 900, course_deg: 0, speed_mps: 0, "
                       "length_m: 9}, {east_m: -20, north_m: 950, course_deg: 0, speed_mps: 0, "
                       "length_m: 9}]\n");
    rig_sail(rig, 5);
    rig->planner_fails = true;
    rig_sail(rig, 150);
    assert_contains(rig->journal, "alarm route: the route planner has failed; keeping to the last");
    assert_mode(rig, MODE_MISSION);
    give(rig, ORDER_RETURN);
    rig_sail(rig, 5);
    assert_contains(rig->journal, "alarm route: no route home");
    assert_mode(rig, MODE_STATION);
}

TEST(a_mission_sets_the_speed_of_its_own_way_home)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_ORIGIN RIG_START "goal: {east_m: 0, north_m: 500}\n");
    struct mission *mission = copy_mission(rig);
    mission->return_home = true;
    mission->return_speed_mps = 2;
    reload(rig, mission);
    rig_sail_mission(rig);
    rig_sail(rig, 100);
    assert_mode(rig, MODE_RETURN);
    assert_near(rig->truth->boat.speed_mps, 2, 0.2);
}

static bool turn_compass_about(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_HEADING) { /* too slowly for the gyro to object */
        report->heading.heading_rad += lesser(rig->truth->time_s * 1.5, 180) * DEGREE_RAD;
    }
    return true;
}

TEST(a_stream_neither_passes_for_a_false_compass_nor_hides_one)
{
    struct rig *rig = *state;
    for (int towards_deg = 0; towards_deg < 360; towards_deg += 45) {
        for (int falsified = 0; falsified < 2; falsified++) {
            char scenario[512];
            text_format(scenario, sizeof scenario,
                        RIG_ORIGIN RIG_START
                        "sea: {state: 2, current_mps: %g, current_to_deg: %d}\n"
                        "waypoints: [{east_m: 0, north_m: 700, speed_mps: 2.7}, "
                        "{east_m: 700, north_m: 0}]\n",
                        falsified ? 1.5 : 4, towards_deg);
            rig->tamper = falsified ? turn_compass_about : NULL;
            rig_launch(rig, scenario);
            rig_sail(rig, falsified ? 200 : 500);
            assert_int_equal(strstr(rig->journal, "where the compass points") != NULL, falsified);
        }
    }
}

TEST(the_reason_gives_the_present_range_and_the_true_side)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "traffic: [{name: ANNA, east_m: 0, north_m: 2000, course_deg: 180, "
                            "speed_mps: 4.1, length_m: 30}]\n"
                            "obstacles: [{east_m: 130, north_m: 800, radius_m: 60}]\n");
    int ranges = 0;
    int turns = 0;
    while (rig->truth->time_s < 400) {
        rig_sail(rig, PILOT_STEP_S);
        const char *reason = rig_status(rig).reason;
        const char *named = strstr(reason, "ANNA, ");
        const struct vec2 other = rig->truth->vessels[0].position;
        if (named) {
            ranges++;
            assert_near(strtod(named + strlen("ANNA, "), NULL),
                        rig_distance_m(rig, other.x, other.y), 20);
        }
        const int side = !!strstr(reason, "to starboard to") - !!strstr(reason, "to port to");
        turns += side != 0;
        assert_between(side * rig->truth->boat.turn_rate_radps, -4 * DEGREE_RAD, INFINITY);
    }
    assert_true(ranges > 100 && turns > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_silent_drive_latches_the_halt_only_after_ten_seconds),
        RIG_TEST(a_power_cut_or_a_fault_latches_however_short),
        RIG_TEST(a_kill_switch_seen_while_disarmed_forbids_recovery),
        RIG_TEST(a_short_silence_at_the_manual_helm_gives_the_helm_back),
        RIG_TEST(a_failsafes_return_outlasts_its_cause_a_halt_and_a_stall),
        RIG_TEST(recovery_keeps_station_when_that_is_safe),
        RIG_TEST(progress_and_home_are_restored),
        RIG_TEST(activation_does_not_wait_for_the_end_of_a_leg),
        RIG_TEST(a_failed_log_or_low_battery_leaves_the_helm_station_and_return),
        RIG_TEST(a_link_lost_at_the_manual_helm_ends_in_station_keeping),
        RIG_TEST(the_helm_is_not_taken_from_a_person_aboard_nor_without_a_fix),
        RIG_TEST(a_home_beyond_the_fence_is_approached_and_said_to_be_so),
        RIG_TEST(a_failed_planner_raises_an_alarm_and_leaves_the_last_route_standing),
        RIG_TEST(a_mission_sets_the_speed_of_its_own_way_home),
        RIG_TEST(a_stream_neither_passes_for_a_false_compass_nor_hides_one),
        RIG_TEST(the_reason_gives_the_present_range_and_the_true_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
