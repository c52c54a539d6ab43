/* The judge, on tracks drawn by hand. */
#include "tests/support/scene.h"

#include "evaluator/sim/judge.h"
#include "evaluator/sim/summary.h"

#define SPEED_MPS 4.0

struct order_at {
    double until_s;
    double heading_deg;
};

/* Sails the headings in turn from the origin, past one vessel and the chart's hazards. */
static struct outcome judge_track(const struct order_at *orders, struct vessel_truth vessel,
                                  const struct chart *chart)
{
    struct scenario scenario;
    scene_read(&scenario, SCENE_NORTHWARDS);
    struct truth truth = {.boat.velocity = {0, SPEED_MPS}, .vessels = &vessel, .vessel_count = 1};
    struct judge *judge = judge_create(&scenario, chart, &params_default, &truth);
    for (int step = 1; orders->until_s > 0 && !judge_outcome(judge)->arrived; step++) {
        truth.time_s = step / 10.0;
        truth.boat.heading_rad = orders->heading_deg * DEGREE_RAD;
        truth.boat.helm = orders->heading_deg / 90;
        truth.boat.velocity = vec2_polar(truth.boat.heading_rad, SPEED_MPS);
        truth.boat.position = vec2_along(truth.boat.position, truth.boat.velocity, WORLD_STEP_S);
        vessel.position = vec2_along(vessel.position, vessel.velocity, WORLD_STEP_S);
        judge_step(judge);
        orders += truth.time_s >= orders->until_s;
    }
    const struct outcome outcome = *judge_outcome(judge);
    judge_destroy(judge);
    scenario_release(&scenario);
    return outcome;
}

#define ORDERS(...) ((const struct order_at[]){__VA_ARGS__, {0, 0}})
#define STRAIGHT ORDERS({300, 0})

/* Each would meet the boat at (0, 600) after 150 s. */
static const struct vessel_truth head_on = {{0, 1200}, {0, -4}, .length_m = 20};
static const struct vessel_truth from_starboard = {{600, 600}, {-4, 0}, .length_m = 20};
static const struct vessel_truth from_port = {{-600, 600}, {4, 0}, .length_m = 20};
static const struct vessel_truth slow_ahead = {{0, 300}, {0, 2}, .length_m = 20};

TEST(a_straight_passage_has_the_measures_of_its_geometry)
{
    const struct outcome outcome =
        judge_track(STRAIGHT, (struct vessel_truth){{66, 1200}, {0, -4}, .length_m = 40}, NULL);
    assert_true(outcome.arrived);
    assert_near(outcome.track_m, 980, 0.41);
    assert_near(outcome.time_s, 245, 0.11);
    assert_near(outcome.min_distance_m, 66, 1e-6);
    assert_near(outcome.min_gap_m, 66 - 23.5, 1e-6);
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
    assert_int_equal(judge_track(STRAIGHT, slow_ahead, NULL).contacts, 1);
    /* It is 4.4 m away at the steps on either side, and 4 m is contact. */
    assert_int_equal(
        judge_track(STRAIGHT, (struct vessel_truth){{3.9, 442}, {0, -36}, .length_m = 1}, NULL)
            .contacts,
        1);
    assert_int_equal(
        judge_track(STRAIGHT, (struct vessel_truth){{4.1, 442}, {0, -36}, .length_m = 1}, NULL)
            .contacts,
        0);
}

TEST(each_rock_within_half_a_length_is_a_contact)
{
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){29.8, 122.6});
    chart_add_obstacle(builder, (struct vec2){23.4, 200}, 20);
    chart_add_obstacle(builder, (struct vec2){-23.6, 500}, 20);
    chart_add_obstacle(builder, (struct vec2){-13, 800}, 10);
    struct chart *chart = chart_build(builder, &params_default);
    const struct outcome outcome =
        judge_track(STRAIGHT, (struct vessel_truth){.position = {900, 0}}, chart);
    assert_int_equal(outcome.contacts, 2);
    assert_near(outcome.clearance_m, 3, 0.01);
    chart_destroy(chart);
}

TEST(a_turn_to_port_is_a_fault_only_where_the_rules_forbid_it)
{
    const struct order_at *to_port = ORDERS({60, 0}, {100, -30}, {300, 0});
    assert_int_equal(judge_track(to_port, head_on, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, from_starboard, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, from_port, NULL).port_turns, 1);
    assert_int_equal(judge_track(to_port, slow_ahead, NULL).port_turns, 0);
    const struct vessel_truth no_risk = {{400, 1200}, {0, -4}, .length_m = 20};
    assert_int_equal(judge_track(to_port, no_risk, NULL).port_turns, 0);
    const struct vessel_truth beyond_the_goal = {{0, 2400}, {0, -4}, .length_m = 20};
    assert_int_equal(judge_track(to_port, beyond_the_goal, NULL).port_turns, 0);
}

TEST(a_gentle_turn_to_port_and_one_made_at_once_are_faults_too)
{
    assert_int_equal(judge_track(ORDERS({1, 0}, {150, -13}, {300, 0}), head_on, NULL).port_turns,
                     1);
    assert_int_equal(judge_track(ORDERS({40, -45}, {300, 0}), head_on, NULL).port_turns, 1);
}

TEST(swinging_through_a_collision_course_is_no_encounter)
{
    const struct order_at *swing = ORDERS({20, 40}, {21, 20}, {26, -4}, {27, -20}, {200, -40});
    assert_int_equal(
        judge_track(swing, (struct vessel_truth){{60, 500}, {0, -4}, .length_m = 20}, NULL)
            .encounters,
        0);
}

TEST(coming_back_is_no_fault_once_clear_but_is_one_before)
{
    const struct outcome clear =
        judge_track(ORDERS({60, 0}, {100, 30}, {155, 0}, {195, -30}, {300, 0}), head_on, NULL);
    assert_true(clear.arrived);
    assert_int_equal(clear.encounters, 1);
    assert_int_equal(clear.port_turns, 0);
    assert_int_equal(clear.helm_reversals, 1);
    const struct outcome early =
        judge_track(ORDERS({60, 0}, {100, 30}, {120, 0}, {160, -30}, {300, 0}), head_on, NULL);
    assert_int_equal(early.port_turns, 1);
}

TEST(giving_way_ahead_of_a_vessel_is_a_fault_and_astern_is_not)
{
    const struct vessel_truth late = {{650, 600}, {-4, 0}, .length_m = 20};
    assert_int_equal(judge_track(STRAIGHT, late, NULL).crossings_ahead, 1);
    assert_int_equal(judge_track(ORDERS({30, 0}, {90, 45}, {300, 0}), late, NULL).crossings_ahead,
                     0);
    const struct vessel_truth hers_to_avoid = {{-650, 600}, {4, 0}, .length_m = 20};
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
        cmocka_unit_test(each_rock_within_half_a_length_is_a_contact),
        cmocka_unit_test(a_turn_to_port_is_a_fault_only_where_the_rules_forbid_it),
        cmocka_unit_test(a_gentle_turn_to_port_and_one_made_at_once_are_faults_too),
        cmocka_unit_test(swinging_through_a_collision_course_is_no_encounter),
        cmocka_unit_test(coming_back_is_no_fault_once_clear_but_is_one_before),
        cmocka_unit_test(giving_way_ahead_of_a_vessel_is_a_fault_and_astern_is_not),
        cmocka_unit_test(the_summary_has_the_textbook_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
