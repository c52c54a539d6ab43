/* The judge's measures and counts, on tracks drawn by hand. */
#include "tests/evaluator/sim/voyage.h"

#include "common/random.h"
#include "evaluator/sim/summary.h"

static struct outcome judge_track(const struct order_at *orders, struct vessel_truth vessel,
                                  const struct chart *chart)
{
    return voyage_meet(orders, vessel, chart).outcome;
}

TEST(a_straight_passage_has_the_measures_of_its_geometry)
{
    const struct outcome outcome = judge_track(STRAIGHT, vessel_at(66, 1200, 180, 4, 40), NULL);
    assert_true(outcome.arrived);
    assert_near(outcome.track_m, 980, 0.41);
    assert_near(outcome.time_s, 245, 0.11);
    assert_near(outcome.min_distance_m, 66, 1e-6);
    assert_near(outcome.min_gap_m, 66 - 4 - 1.2, 1e-6);
    assert_near(outcome.passing_ratio, 66.0 / 60, 1e-6);
    assert_int_equal(outcome.contacts + outcome.encounters + outcome.helm_reversals, 0);
    assert_true(isinf(outcome.clearance_m));
}

TEST(harm_to_the_gearbox_and_hard_turns_are_counted)
{
    struct scenario scenario;
    scene_read(&scenario, SCENE_NORTHWARDS);
    struct truth truth = {.boat = {.gear = 1, .speed_mps = 6}};
    struct judge *judge = judge_create(&scenario, NULL, &params_default, &truth);
    const struct boat_truth steps[] = {
        {.gear = 1, .speed_mps = 6, .sideways_mps2 = -3},
        {.gear = 0, .speed_mps = 5, .sideways_mps2 = 2},
        {.gear = -1, .speed_mps = 4},
        {.gear = 1, .speed_mps = -1},
    };
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        truth.boat = steps[index];
        judge_step(judge);
    }
    assert_int_equal(judge_outcome(judge)->gear_changes, 4);
    assert_near(judge_outcome(judge)->reversing_mps, 4, 0);
    assert_near(judge_outcome(judge)->sideways_mps2, 3, 0);
    judge_destroy(judge);
    scenario_release(&scenario);
}

TEST(a_contact_counts_once_and_is_caught_between_steps)
{
    assert_int_equal(judge_track(STRAIGHT, SLOW_AHEAD, NULL).contacts, 1);
    /* It crosses the boat's 2.4 m at 4 m a step, and is clear at the steps on either side. */
    assert_int_equal(judge_track(STRAIGHT, vessel_at(402, 40, 270, 40, 1), NULL).contacts, 1);
    assert_int_equal(judge_track(STRAIGHT, vessel_at(402, 44, 270, 40, 1), NULL).contacts, 0);
}

TEST(a_ship_is_as_wide_as_its_beam_and_as_long_as_its_length)
{
    const struct outcome alongside = judge_track(STRAIGHT, vessel_at(21.3, 500, 0, 0, 200), NULL);
    assert_int_equal(alongside.contacts, 0);
    assert_near(alongside.min_gap_m, 0.1, 1e-6);
    assert_int_equal(judge_track(STRAIGHT, vessel_at(21.1, 500, 0, 0, 200), NULL).contacts, 1);
    assert_int_equal(judge_track(STRAIGHT, vessel_at(101.1, 500, 90, 0, 200), NULL).contacts, 1);
    assert_int_equal(judge_track(STRAIGHT, vessel_at(101.3, 500, 90, 0, 200), NULL).contacts, 0);
}

TEST(a_vessel_at_rest_is_owed_the_clearance_from_its_hull)
{
    assert_near(judge_track(STRAIGHT, vessel_at(38, 500, 0, 0, 200), NULL).passing_ratio, 18 / 15.0,
                1e-6);
    assert_near(judge_track(STRAIGHT, vessel_at(38, 500, 0, 0.5, 200), NULL).passing_ratio,
                38 / 140.0, 1e-6);
}

static struct silhouette random_hull(struct random *random)
{
    return (struct silhouette){{random_uniform(random, -15, 15), random_uniform(random, -15, 15)},
                               vec2_polar(random_uniform(random, -M_PI, M_PI), 1),
                               random_uniform(random, 0.5, 15),
                               random_uniform(random, 0.1, 4)};
}

/* Each projection brings the two points nearer, until they are the nearest of the two hulls. */
TEST(a_gap_is_the_distance_between_the_nearest_points)
{
    struct random random = random_stream(1, "hulls");
    int overlaps = 0;
    for (int trial = 0; trial < 300; trial++) {
        const struct silhouette one = random_hull(&random);
        const struct silhouette other = random_hull(&random);
        struct vec2 point = one.centre;
        for (int round = 0; round < 5000; round++) {
            point = silhouette_nearest(&one, silhouette_nearest(&other, point));
        }
        const double gap_m = silhouette_gap_m(&one, &other);
        assert_near(greater(gap_m, 0), silhouette_distance_m(&other, point), 0.05);
        overlaps += gap_m < 0;
    }
    assert_in_range(overlaps, 30, 270);
}

TEST(each_rock_that_the_outline_touches_is_a_contact)
{
    struct chart_builder *builder = voyage_chart();
    chart_add_obstacle(builder, (struct vec2){21.15, 200}, 20);
    chart_add_obstacle(builder, (struct vec2){-21.25, 500}, 20);
    chart_add_obstacle(builder, (struct vec2){-1.1, 800}, 0);
    struct chart *chart = chart_build(builder, &params_default);
    const struct outcome outcome = judge_track(STRAIGHT, NO_VESSEL, chart);
    assert_int_equal(outcome.contacts, 2);
    assert_near(outcome.clearance_m, 1.1, 0.01);
    chart_destroy(chart);
}

TEST(a_boat_may_leave_a_berth_inside_the_shoreline_but_not_sail_over_land)
{
    struct chart_builder *builder = voyage_chart();
    voyage_add_box(builder, CHART_LAND, 0, BOX(-2000, -2000, 2000, 5));
    struct chart *chart = chart_build(builder, &params_default);
    assert_int_equal(judge_track(STRAIGHT, NO_VESSEL, chart).contacts, 0);
    assert_int_equal(judge_track(ORDERS(UNTIL(20, 180)), NO_VESSEL, chart).contacts, 1);
    assert_int_equal(judge_track(ORDERS(UNTIL(60, 90)), NO_VESSEL, chart).contacts, 1);
    assert_int_equal(judge_track(ORDERS(UNTIL(10, 0), UNTIL(20, 180)), NO_VESSEL, chart).contacts,
                     1);
    chart_destroy(chart);
}

TEST(a_boat_waits_safely_if_it_keeps_its_place_and_touches_nothing)
{
    const struct order_at *stop = ORDERS(UNTIL(50, 0), {300, 0, -4});
    assert_true(judge_track(stop, NO_VESSEL, NULL).waiting);
    assert_false(judge_track(stop, HEAD_ON, NULL).waiting);
    assert_false(judge_track(ORDERS(UNTIL(50, 0), {300, 0, -3.5}), NO_VESSEL, NULL).waiting);
    assert_false(judge_track(STRAIGHT, NO_VESSEL, NULL).waiting);
}

TEST(a_step_aside_is_no_change_of_mind_but_a_weave_and_a_shuffle_are)
{
    const struct order_at *aside =
        ORDERS(UNTIL(20, 0), UNTIL(40, 40), UNTIL(90, 0), UNTIL(110, -40), UNTIL(200, 0));
    assert_int_equal(judge_track(aside, NO_VESSEL, NULL).changes_of_mind, 0);
    const struct order_at *weave = ORDERS(UNTIL(20, 0), UNTIL(30, 30), UNTIL(40, -30),
                                          UNTIL(50, 30), UNTIL(60, -30), UNTIL(200, -30));
    assert_int_equal(judge_track(weave, NO_VESSEL, NULL).changes_of_mind, 2);
    const struct order_at *shuffle = ORDERS(UNTIL(20, 0), {30, 0, -5}, {40, 0, -2}, {200, 0, -5});
    assert_int_equal(judge_track(shuffle, NO_VESSEL, NULL).changes_of_mind, 1);
}

TEST(a_turn_to_port_is_a_fault_only_where_the_rules_forbid_it)
{
    const struct order_at *to_port = ORDERS(UNTIL(60, 0), UNTIL(100, -30), UNTIL(300, 0));
    assert_int_equal(judge_track(to_port, HEAD_ON, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, FROM_STARBOARD, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, FROM_PORT, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, SLOW_AHEAD, NULL).port_turns, 0);
    const struct vessel_truth no_risk = vessel_at(400, 1200, 180, 4, 20);
    assert_int_equal(judge_track(to_port, no_risk, NULL).port_turns, 0);
    const struct vessel_truth beyond_the_goal = vessel_at(0, 2400, 180, 4, 20);
    assert_int_equal(judge_track(to_port, beyond_the_goal, NULL).port_turns, 0);
}

TEST(a_gentle_turn_to_port_and_one_made_at_once_are_faults_too)
{
    assert_int_equal(
        judge_track(ORDERS(UNTIL(1, 0), UNTIL(150, -13), UNTIL(300, 0)), HEAD_ON, NULL).port_turns,
        1);
    assert_int_equal(judge_track(ORDERS(UNTIL(40, -45), UNTIL(300, 0)), HEAD_ON, NULL).port_turns,
                     1);
}

TEST(swinging_through_a_collision_course_is_no_encounter)
{
    const struct order_at *swing =
        ORDERS(UNTIL(20, 40), UNTIL(21, 20), UNTIL(26, -4), UNTIL(27, -20), UNTIL(200, -40));
    assert_int_equal(judge_track(swing, vessel_at(60, 500, 180, 4, 20), NULL).encounters, 0);
}

TEST(coming_back_is_no_fault_once_clear_but_is_one_before)
{
    const struct outcome clear = judge_track(
        ORDERS(UNTIL(60, 0), UNTIL(100, 30), UNTIL(155, 0), UNTIL(195, -30), UNTIL(300, 0)),
        HEAD_ON, NULL);
    assert_true(clear.arrived);
    assert_int_equal(clear.encounters, 1);
    assert_int_equal(clear.port_turns, 0);
    assert_int_equal(clear.helm_reversals, 1);
    const struct outcome early = judge_track(
        ORDERS(UNTIL(60, 0), UNTIL(100, 30), UNTIL(120, 0), UNTIL(160, -30), UNTIL(300, 0)),
        HEAD_ON, NULL);
    assert_int_equal(early.port_turns, 1);
}

TEST(giving_way_ahead_of_a_vessel_is_a_fault_and_astern_is_not)
{
    const struct vessel_truth late = vessel_at(650, 600, 270, 4, 20);
    assert_int_equal(judge_track(STRAIGHT, late, NULL).crossings_ahead, 1);
    assert_int_equal(
        judge_track(ORDERS(UNTIL(30, 0), UNTIL(90, 45), UNTIL(300, 0)), late, NULL).crossings_ahead,
        0);
    const struct vessel_truth hers_to_avoid = vessel_at(-650, 600, 90, 4, 20);
    assert_int_equal(judge_track(STRAIGHT, hers_to_avoid, NULL).crossings_ahead, 0);
}

TEST(the_summary_has_the_textbook_intervals)
{
    struct outcome outcomes[100];
    for (uint32_t index = 0; index < COUNT_OF(outcomes); index++) {
        outcomes[index] = (struct outcome){.arrived = index < 90,
                                           .min_distance_m = 100 - index,
                                           .clearance_m = INFINITY,
                                           .straight_m = 1020,
                                           .track_m = index % 2 ? 1000 : 1200};
    }
    struct statistic statistics[SUMMARY_STATISTICS];
    summary_compute(outcomes, COUNT_OF(outcomes), statistics);
    assert_string_equal(statistics[0].name, "arrived");
    assert_near(statistics[0].low, 0.8256, 1e-4);
    assert_near(statistics[0].high, 0.9448, 1e-4);
    assert_string_equal(statistics[1].name, "contact");
    assert_near(statistics[1].high, 0.0370, 1e-4);
    assert_string_equal(statistics[7].name, "median_distance_m");
    assert_near(statistics[7].value, 50.5, 0);
    assert_near(statistics[7].low, 40, 0);
    assert_near(statistics[7].high, 61, 0);
    assert_int_equal(statistics[9].count, 0);
    assert_string_equal(statistics[10].name, "track_ratio");
    assert_near(statistics[10].value, 1.1, 1e-9);
    assert_near(statistics[10].high, 1.1211, 1e-4);

    /* By Student's table: 12.706 with one degree of freedom, and 3.182 with three. */
    summary_compute(outcomes, 2, statistics);
    assert_near(statistics[10].high, 1.1 + 12.706 * 0.1, 1e-3);
    summary_compute(outcomes, 4, statistics);
    assert_near(statistics[10].high, 1.1 + 3.182 * 0.1 / sqrt(3), 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_passage_has_the_measures_of_its_geometry),
        cmocka_unit_test(harm_to_the_gearbox_and_hard_turns_are_counted),
        cmocka_unit_test(a_contact_counts_once_and_is_caught_between_steps),
        cmocka_unit_test(a_ship_is_as_wide_as_its_beam_and_as_long_as_its_length),
        cmocka_unit_test(a_vessel_at_rest_is_owed_the_clearance_from_its_hull),
        cmocka_unit_test(a_gap_is_the_distance_between_the_nearest_points),
        cmocka_unit_test(each_rock_that_the_outline_touches_is_a_contact),
        cmocka_unit_test(a_boat_may_leave_a_berth_inside_the_shoreline_but_not_sail_over_land),
        cmocka_unit_test(a_boat_waits_safely_if_it_keeps_its_place_and_touches_nothing),
        cmocka_unit_test(a_step_aside_is_no_change_of_mind_but_a_weave_and_a_shuffle_are),
        cmocka_unit_test(a_turn_to_port_is_a_fault_only_where_the_rules_forbid_it),
        cmocka_unit_test(a_gentle_turn_to_port_and_one_made_at_once_are_faults_too),
        cmocka_unit_test(swinging_through_a_collision_course_is_no_encounter),
        cmocka_unit_test(coming_back_is_no_fault_once_clear_but_is_one_before),
        cmocka_unit_test(giving_way_ahead_of_a_vessel_is_a_fault_and_astern_is_not),
        cmocka_unit_test(the_summary_has_the_textbook_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
