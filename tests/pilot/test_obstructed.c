/* What becomes of a mission or an order when vessels at rest keep the boat from its goal. */
#include <string.h>

#include "tests/pilot/rig.h"
#include "tests/support/testing.h"

/* Three islands enclose the goal, but for a gap of 70 m. A vessel lies in it until 600 s. */
#define CLOSED_GAP                                                                          \
    RIG_ORIGIN RIG_START RIG_SEA                                                            \
        "goal: {east_m: 0, north_m: 780}\n"                                                 \
        "obstacles: [{east_m: -335, north_m: 600, radius_m: 300},\n"                        \
        "  {east_m: 335, north_m: 600, radius_m: 300},\n"                                   \
        "  {east_m: 0, north_m: 1400, radius_m: 570}]\n"                                    \
        "traffic: [{east_m: 0, north_m: 600, course_deg: 90, speed_mps: 0, length_m: 50,\n" \
        "  turns: [{at_s: 600, course_deg: 90, speed_mps: 6}]}]\n"

static int count_said(const struct rig *rig, const char *words)
{
    int count = 0;
    for (const char *at = rig->journal; (at = strstr(at, words)); at++) {
        count++;
    }
    return count;
}

static void wait_before_the_gap(struct rig *rig, enum mode mode)
{
    rig_sail(rig, 580 - rig->truth->time_s);
    assert_int_equal(rig->output->mode, mode);
    assert_between(rig_distance_m(rig, 0, 600), 30, 150);
    assert_int_equal(count_said(rig, "alarm route: vessels at rest or buoys leave no passage"), 1);
    assert_int_equal(rig->outcome->failsafes, 0);
}

TEST(a_mission_waits_before_a_closed_way_and_goes_on_when_it_opens)
{
    struct rig *rig = *state;
    rig_launch(rig, CLOSED_GAP);
    wait_before_the_gap(rig, MODE_MISSION);
    assert_int_equal(rig_status(rig).waypoints_reached, 0);
    rig_sail_mission(rig);
    assert_int_equal(count_said(rig, "the way is open again"), 1);
    assert_between(rig_distance_m(rig, 0, 780), 0, 20);
    assert_int_equal(rig->leg_count, 1);
}

TEST(so_does_an_order_to_go_to_a_position)
{
    struct rig *rig = *state;
    rig_launch(rig, CLOSED_GAP);
    rig_sail(rig, 1);
    rig_order(rig, (struct order){.kind = ORDER_GOTO, .position = rig_place(rig, 0, 760)});
    wait_before_the_gap(rig, MODE_GOTO);
    rig_sail(rig, 300);
    assert_contains(rig->journal, "at the position");
    assert_between(rig_distance_m(rig, 0, 760), 0, 30);
}

TEST(a_waypoint_beyond_a_closed_way_can_be_skipped)
{
    struct rig *rig = *state;
    rig_launch(rig, CLOSED_GAP);
    wait_before_the_gap(rig, MODE_MISSION);
    rig_order(rig, (struct order){.kind = ORDER_SKIP});
    assert_contains(rig->journal, "skipped waypoint 1");
    rig_sail(rig, 200);
    assert_int_equal(count_said(rig, "the way is open again"), 0);
}

TEST(a_waypoint_under_a_ship_counts_as_reached_from_beside_it)
{
    struct rig *rig = *state;
    rig_launch(
        rig, RIG_LEG
        "waypoints: [{east_m: 0, north_m: 1000}]\n"
        "traffic: [{east_m: 0, north_m: 1000, course_deg: 90, speed_mps: 0, length_m: 200}]\n");
    while (rig_status(rig).waypoints_reached == 0 && rig->truth->time_s < 600) {
        rig_sail(rig, 1);
    }
    assert_contains(rig->journal, "a vessel or a buoy lies at the goal; the nearest safe place");
    assert_between(rig_distance_m(rig, 0, 1000), 30, 80);
    rig_sail_mission(rig);
    assert_int_equal(count_said(rig, "lies at the goal"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_mission_waits_before_a_closed_way_and_goes_on_when_it_opens),
        RIG_TEST(so_does_an_order_to_go_to_a_position),
        RIG_TEST(a_waypoint_beyond_a_closed_way_can_be_skipped),
        RIG_TEST(a_waypoint_under_a_ship_counts_as_reached_from_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
