/* The scores under the rules of the road, on tracks whose right ruling is plain. */
#include "tests/evaluator/sim/voyage.h"

#include "common/text.h"

/* 40 degrees to one side from `from_s` for 40 s, which makes 103 m, and then north again. */
#define ASIDE(from_s, degrees) \
    ORDERS(UNTIL(from_s, 0), UNTIL((from_s) + 40, degrees), UNTIL(400, 0))

static struct ruling ruling_on(const struct order_at *orders, struct vessel_truth vessel)
{
    const struct judged judged = voyage_meet(orders, vessel, NULL);
    assert_int_equal(judged.count, 1);
    return judged.ruling;
}

/* The numbers of the rules that were applied. */
static void assert_rules(struct ruling ruling, const char *expected)
{
    char numbers[64] = "";
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!isnan(ruling.rules[rule])) {
            text_append(numbers, sizeof numbers, "%s%s", numbers[0] ? " " : "", rule_number(rule));
        }
    }
    assert_string_equal(numbers, expected);
}

static void assert_faultless(struct ruling ruling, enum engagement_kind kind, const char *rules)
{
    assert_string_equal(ruling_kind_name(ruling.kind), ruling_kind_name(kind));
    assert_rules(ruling, rules);
    assert_near(ruling_least(&ruling), 1, 1e-9);
}

TEST(early_and_bold_action_to_the_right_side_has_full_marks)
{
    assert_faultless(ruling_on(ASIDE(40, 40), HEAD_ON), ENGAGEMENT_HEAD_ON, "6 8 14");
    assert_faultless(ruling_on(ASIDE(40, 40), FROM_STARBOARD), ENGAGEMENT_FROM_STARBOARD,
                     "6 8 15 16");
    assert_faultless(ruling_on(ASIDE(40, -40), SLOW_AHEAD), ENGAGEMENT_OVERTAKING, "6 8 13 16");
    const struct order_at *slow_down = ORDERS(UNTIL(40, 0), {100, 0, -2}, UNTIL(400, 0));
    assert_faultless(ruling_on(slow_down, FROM_STARBOARD), ENGAGEMENT_FROM_STARBOARD, "6 8 15 16");
}

TEST(a_collision_scores_nothing_whoever_should_have_given_way)
{
    assert_near(ruling_on(STRAIGHT, HEAD_ON).rules[RULE_14], 0, 0);
    assert_near(ruling_on(STRAIGHT, FROM_STARBOARD).rules[RULE_15], 0, 0);
    assert_near(ruling_on(STRAIGHT, FROM_PORT).rules[RULE_17], 0, 0);
    assert_near(ruling_on(STRAIGHT, SLOW_AHEAD).rules[RULE_13], 0, 0);
}

TEST(a_vessel_that_passes_well_clear_is_no_encounter)
{
    const struct judged judged = voyage_meet(STRAIGHT, vessel_at(70, 1200, 180, 4, 20), NULL);
    assert_int_equal(judged.count, 0);
    assert_false(isfinite(judged.outcome.least_score) || isfinite(judged.outcome.rules[RULE_8]));
}

TEST(late_small_and_close_are_each_marked_down_alone)
{
    /* The passing distance would be lost at 144 s, so action is late from 99 s. */
    const struct ruling late = ruling_on(ASIDE(122, 60), HEAD_ON);
    assert_near(late.parts[RULING_EARLY], 0.55, 0.05);
    assert_near(late.parts[RULING_VISIBLE] * late.parts[RULING_RANGE], 1, 0);
    const struct ruling small = ruling_on(ORDERS(UNTIL(10, 0), UNTIL(200, 9)), HEAD_ON);
    assert_near(small.parts[RULING_VISIBLE], square(7 / 28.0), 1e-3);
    assert_near(small.parts[RULING_EARLY] * small.parts[RULING_RANGE], 1, 0);
    const struct ruling close =
        ruling_on(ORDERS(UNTIL(40, 0), UNTIL(50, 40), UNTIL(300, 0)), HEAD_ON);
    assert_near(close.parts[RULING_RANGE], (25.71 - 3.2) / (50 - 3.2), 0.01);
    assert_near(close.parts[RULING_EARLY] * close.parts[RULING_VISIBLE], 1, 0);
}

TEST(a_pass_that_was_nearly_clear_needs_no_bold_turn)
{
    const struct ruling ruling =
        ruling_on(ORDERS(UNTIL(10, 0), UNTIL(200, 2)), vessel_at(-49, 1200, 180, 4, 20));
    assert_true(ruling_least(&ruling) > 0.9);
}

TEST(head_on_a_turn_to_port_fails_however_wide_the_pass)
{
    const struct ruling ruling = ruling_on(ASIDE(40, -40), HEAD_ON);
    assert_near(ruling.rules[RULE_14], 0, 1e-9);
    assert_near(ruling.rules[RULE_8], 1, 0);
}

TEST(to_race_across_a_bow_fails_rule_15)
{
    const struct ruling ruling = ruling_on(ORDERS(UNTIL(40, 0), {400, 0, 1.2}), FROM_STARBOARD);
    assert_near(ruling.parts[RULING_RANGE], 1, 0);
    assert_near(ruling.rules[RULE_15], 0.39, 0.03);
}

TEST(a_slow_ship_that_lies_across_the_way_is_a_crossing_and_its_bow_counts)
{
    const struct vessel_truth ship = vessel_at(5, 700, 90, 0.6, 100);
    const struct ruling ahead = ruling_on(ORDERS(UNTIL(5, 0), UNTIL(300, 20)), ship);
    assert_near(ahead.parts[RULING_BOW], 0.3, 0.03);
    assert_faultless(ruling_on(ASIDE(40, -40), vessel_at(5, 700, 90, 0.3, 100)),
                     ENGAGEMENT_FROM_STARBOARD, "6 8 15 16");
}

TEST(the_boat_must_stand_on_at_first_and_may_act_later_but_not_to_port)
{
    const struct voyage given_way = {STRAIGHT, {FROM_PORT}, .turn_s = 60, .turn_deg = 40};
    assert_faultless(voyage_judge(given_way).ruling, ENGAGEMENT_FROM_PORT, "6 8 17");
    const struct order_at *wait = ORDERS(UNTIL(90, 0), {130, 0, -3}, UNTIL(400, 0));
    assert_faultless(ruling_on(wait, FROM_PORT), ENGAGEMENT_FROM_PORT, "6 8 17");
    assert_near(ruling_on(ASIDE(10, 40), FROM_PORT).parts[RULING_HELD], 0, 0);
    const struct ruling to_port = ruling_on(ASIDE(80, -40), FROM_PORT);
    assert_near(to_port.parts[RULING_HELD], 1, 0);
    assert_near(to_port.rules[RULE_17], 0, 0);
}

TEST(a_third_vessel_or_a_rock_excuses_the_boat_from_standing_on)
{
    const struct voyage crowd = {.orders = ASIDE(10, 40), .vessels = {FROM_PORT, HEAD_ON}};
    assert_near(voyage_judge(crowd).ruling.parts[RULING_HELD], 1, 0);
    struct chart_builder *builder = voyage_chart();
    chart_add_obstacle(builder, (struct vec2){0, 300}, 30);
    struct chart *chart = chart_build(builder, &params_default);
    assert_near(voyage_meet(ASIDE(10, 40), FROM_PORT, chart).ruling.parts[RULING_HELD], 1, 0);
    chart_destroy(chart);
}

TEST(to_cross_the_bow_of_an_overtaking_ferry_is_a_fault)
{
    const struct vessel_truth ferry = vessel_at(-40, -1300, 0, 12.8, 60);
    const struct judged across = voyage_meet(ASIDE(95, -60), ferry, NULL);
    assert_near(across.ruling.parts[RULING_RANGE], 1, 0);
    assert_true(across.ruling.rules[RULE_17] < 0.5);
    assert_int_equal(across.outcome.bow_crossings, 1);
    assert_int_equal(across.outcome.crossings_ahead, 0);
    assert_faultless(ruling_on(ASIDE(95, 40), ferry), ENGAGEMENT_OVERTAKEN, "6 8 17");
}

TEST(a_bow_that_swings_across_the_boat_is_no_crossing)
{
    const struct voyage voyage = {
        STRAIGHT, {vessel_at(-40, -600, 0, 8, 20)}, .turn_s = 100, .turn_deg = 45};
    const struct judged judged = voyage_judge(voyage);
    assert_int_equal(judged.count, 1);
    assert_int_equal(judged.outcome.bow_crossings, 0);
}

TEST(a_vessel_that_turns_while_overtaken_is_still_to_be_kept_clear_of)
{
    const struct voyage voyage = {ASIDE(40, 40), {SLOW_AHEAD}, .turn_s = 100, .turn_deg = 45};
    const struct judged judged = voyage_judge(voyage);
    assert_int_equal(judged.count, 1);
    assert_rules(judged.ruling, "6 8 13 16");
}

TEST(the_boat_gives_way_to_sail_from_either_side_unless_overtaken)
{
    struct vessel_truth yacht = FROM_PORT;
    yacht.kind = TRAFFIC_SAILING;
    assert_faultless(ruling_on(ASIDE(20, -40), yacht), ENGAGEMENT_FROM_PORT, "6 8 16 18");
    const struct order_at *late = ORDERS(UNTIL(120, 0), {160, 0, -4}, UNTIL(400, 0));
    assert_true(ruling_on(late, yacht).rules[RULE_18] < 0.7);
    yacht = vessel_at(-40, -600, 0, 8, 20);
    yacht.kind = TRAFFIC_SAILING;
    assert_rules(ruling_on(STRAIGHT, yacht), "6 8 17");
}

TEST(a_moored_boat_is_passed_at_a_safe_speed)
{
    const struct vessel_truth moored = vessel_at(17, 300, 0, 0, 10);
    assert_faultless(ruling_on(ORDERS({300, 0, -1.5}), moored), ENGAGEMENT_AT_REST, "6 8");
    assert_near(ruling_on(ORDERS({300, 0, 4}), moored).rules[RULE_6], 14.8 / 5 / 8, 0.01);
}

static struct outcome sail_between(double west_m, double east_m, const struct order_at *orders,
                                   struct vessel_truth vessel)
{
    struct chart *chart = voyage_channel(west_m, east_m);
    const struct outcome outcome = voyage_meet(orders, vessel, chart).outcome;
    chart_destroy(chart);
    return outcome;
}

static double starboard_share(double west_m, double east_m, const struct order_at *orders)
{
    return sail_between(west_m, east_m, orders, NO_VESSEL).rules[RULE_9];
}

TEST(the_side_of_a_channel_is_by_the_way_that_the_boat_goes)
{
    assert_near(starboard_share(-70, 30, STRAIGHT), 1, 0);
    assert_near(starboard_share(-30, 70, STRAIGHT), 0, 0);
    assert_near(starboard_share(-70, 30, ORDERS(UNTIL(100, 0), UNTIL(200, 180))), 0.5, 0.02);
    assert_near(starboard_share(-14, 16, STRAIGHT), 1, 0);
    assert_true(!isfinite(starboard_share(-30, 500, STRAIGHT)));
}

TEST(rocks_and_the_edge_of_the_chart_make_no_channel)
{
    struct chart_builder *builder = voyage_chart();
    voyage_add_box(builder, CHART_LAND, 0, BOX(-3000, -3000, -30, 3000));
    voyage_add_box(builder, CHART_COVERAGE, 0, BOX(-3000, -3000, 150, 3000));
    for (int rock = 0; rock < 10; rock++) {
        chart_add_obstacle(builder, (struct vec2){90, 100.0 * rock}, 20);
    }
    struct chart *chart = chart_build(builder, &params_default);
    assert_near(voyage_meet(STRAIGHT, NO_VESSEL, chart).outcome.channel_s, 0, 0);
    chart_destroy(chart);
}

TEST(a_ship_moored_on_the_starboard_side_moves_the_middle)
{
    const struct order_at *past = ORDERS(UNTIL(60, 0));
    assert_near(sail_between(-40, 60, past, vessel_at(40, 120, 0, 0, 180)).wrong_side_s, 0, 0);
    assert_near(sail_between(-40, 60, past, vessel_at(40, 900, 0, 0, 180)).wrong_side_s, 60, 0);
}

TEST(in_a_channel_the_boat_owes_the_room_that_there_is)
{
    struct chart *chart = voyage_channel(-34, 16);
    assert_faultless(
        voyage_meet(ORDERS({300, 0, -1.5}), vessel_at(-20, 1200, 180, 5, 30), chart).ruling,
        ENGAGEMENT_HEAD_ON, "6 8 9 14");
    chart_destroy(chart);
    chart = voyage_channel(-40, 120);
    const struct ruling roomy =
        voyage_meet(STRAIGHT, vessel_at(-20, 1200, 180, 5, 30), chart).ruling;
    assert_near(roomy.owed_m, 55, 0);
    assert_true(roomy.rules[RULE_14] < 0.4);
    chart_destroy(chart);
}

TEST(a_ship_in_a_channel_is_not_to_be_impeded_even_from_astern)
{
    struct chart *chart = voyage_channel(-200, 125);
    const struct vessel_truth ship = vessel_at(0, -900, 0, 10, 60);
    assert_faultless(voyage_meet(ASIDE(5, 40), ship, chart).ruling, ENGAGEMENT_OVERTAKEN, "6 8 9");
    const struct ruling late = voyage_meet(ASIDE(120, 40), ship, chart).ruling;
    assert_true(late.rules[RULE_9] < 0.35);
    chart_destroy(chart);
}

TEST(a_fairway_in_parts_and_a_lane_of_buoys_are_channels_in_open_water)
{
    for (int buoyed = 0; buoyed < 2; buoyed++) {
        struct chart_builder *builder = voyage_chart();
        for (int part = -2; part < 10; part++) {
            const double north_m = 150.0 * part;
            if (!buoyed) {
                voyage_add_box(builder, CHART_FAIRWAY, 0, BOX(-140, north_m, 60, north_m + 150));
                continue;
            }
            for (int port = 0; port < 2; port++) {
                chart_add(builder, &(struct chart_shape){
                                       .kind = port ? CHART_PORT_MARK : CHART_STARBOARD_MARK,
                                       .form = CHART_CIRCLE,
                                       .ring_count = 1,
                                       .ring_sizes = (uint32_t[]){1},
                                       .vertices = &(struct vec2){port ? -140 : 60, north_m}});
            }
        }
        struct chart *chart = chart_build(builder, &params_default);
        const struct outcome outcome =
            voyage_meet(ORDERS(UNTIL(150, 0), UNTIL(200, 180)), NO_VESSEL, chart).outcome;
        assert_near(outcome.channel_s, 200, 4);
        assert_near(outcome_starboard_share(&outcome), 0.75, 0.02);
        chart_destroy(chart);
    }
}

TEST(a_separation_scheme_is_followed_or_crossed_at_right_angles)
{
    struct chart_builder *builder = voyage_chart();
    voyage_add_box(builder, CHART_TRAFFIC_LANE, M_PI / 2, BOX(-5000, -200, 5000, 700));
    voyage_add_box(builder, CHART_SEPARATION_ZONE, 0, BOX(-5000, 700, 5000, 800));
    struct chart *chart = chart_build(builder, &params_default);
    const struct {
        const struct order_at *orders;
        double score;
    } cases[] = {
        {STRAIGHT, 1},
        {ORDERS(UNTIL(300, 80)), 1},
        {ORDERS(UNTIL(300, 40)), 0},
        {ORDERS(UNTIL(300, 270)), 0},
        {ORDERS(UNTIL(190, 0), UNTIL(380, 90)), 0.5},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_near(voyage_meet(cases[index].orders, NO_VESSEL, chart).outcome.rules[RULE_10],
                    cases[index].score, 0.02);
    }
    /* A ship in the lane is not to be impeded, although it comes from port. */
    const struct order_at *wait = ORDERS(UNTIL(20, 0), {100, 0, -2}, UNTIL(400, 0));
    assert_faultless(voyage_meet(wait, FROM_PORT, chart).ruling, ENGAGEMENT_FROM_PORT, "6 8 10 16");
    const struct judged ahead = voyage_meet(STRAIGHT, vessel_at(-690, 600, 90, 4, 20), chart);
    assert_true(ahead.ruling.rules[RULE_10] < 0.3);
    chart_destroy(chart);
}

TEST(to_wait_across_the_port_side_of_a_channel_is_on_the_wrong_side)
{
    const struct order_at *across = ORDERS(UNTIL(95, 0), UNTIL(103, -80), {200, -80, -4});
    assert_near(starboard_share(-60, 40, across), 0.5, 0.02);
    assert_near(sail_between(-60, 40, ORDERS({200, -80, -4}), NO_VESSEL).wrong_side_s, 0, 0);
}

TEST(a_ship_that_has_to_go_round_the_boat_is_impeded)
{
    struct chart *chart = voyage_channel(-300, 90);
    const struct voyage voyage = {STRAIGHT, {vessel_at(0, -900, 0, 10, 60)}, chart, 60, -6};
    const struct ruling ruling = voyage_judge(voyage).ruling;
    assert_near(ruling.parts[RULING_RANGE], 1, 0);
    assert_near(ruling.rules[RULE_9], 0, 0);
    chart_destroy(chart);
}

TEST(a_turn_to_port_for_a_rock_is_no_fault_while_the_vessel_is_far_off)
{
    struct chart_builder *builder = voyage_chart();
    chart_add_obstacle(builder, (struct vec2){10, 300}, 30);
    struct chart *chart = chart_build(builder, &params_default);
    assert_near(voyage_meet(ASIDE(5, -40), FROM_PORT, chart).ruling.rules[RULE_17], 1, 0);
    chart_destroy(chart);
}

/* A fairway 100 m wide that bends 30 degrees to port where the boat is after 100 s. */
TEST(a_bend_makes_no_crossing)
{
    const struct vec2 corners[] = {{-75, -2000}, {25, -2000},  {25, 407},
                                   {-478, 1278}, {-565, 1228}, {-75, 380}};
    struct chart_builder *builder = voyage_chart();
    chart_add(builder, &(struct chart_shape){.kind = CHART_FAIRWAY,
                                             .form = CHART_AREA,
                                             .ring_count = 1,
                                             .ring_sizes = (uint32_t[]){COUNT_OF(corners)},
                                             .vertices = corners});
    struct chart *chart = chart_build(builder, &params_default);
    const struct order_at *follow = ORDERS(UNTIL(100, 0), UNTIL(250, -30));
    const struct voyage overtaken = {follow, {vessel_at(-30, -800, 0, 8, 15)}, chart, 149, -30};
    const struct judged judged = voyage_judge(overtaken);
    assert_int_equal(judged.ruling.kind, ENGAGEMENT_OVERTAKEN);
    assert_int_equal(judged.outcome.bow_crossings, 0);
    assert_true(outcome_starboard_share(&judged.outcome) > 0.99);
    const struct voyage met = {follow, {vessel_at(-245, 744, 150, 4, 15)}, chart, 100, 30};
    assert_int_equal(voyage_judge(met).ruling.kind, ENGAGEMENT_HEAD_ON);
    chart_destroy(chart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(early_and_bold_action_to_the_right_side_has_full_marks),
        cmocka_unit_test(a_collision_scores_nothing_whoever_should_have_given_way),
        cmocka_unit_test(a_vessel_that_passes_well_clear_is_no_encounter),
        cmocka_unit_test(late_small_and_close_are_each_marked_down_alone),
        cmocka_unit_test(a_pass_that_was_nearly_clear_needs_no_bold_turn),
        cmocka_unit_test(head_on_a_turn_to_port_fails_however_wide_the_pass),
        cmocka_unit_test(to_race_across_a_bow_fails_rule_15),
        cmocka_unit_test(a_slow_ship_that_lies_across_the_way_is_a_crossing_and_its_bow_counts),
        cmocka_unit_test(the_boat_must_stand_on_at_first_and_may_act_later_but_not_to_port),
        cmocka_unit_test(a_third_vessel_or_a_rock_excuses_the_boat_from_standing_on),
        cmocka_unit_test(to_cross_the_bow_of_an_overtaking_ferry_is_a_fault),
        cmocka_unit_test(a_bow_that_swings_across_the_boat_is_no_crossing),
        cmocka_unit_test(a_vessel_that_turns_while_overtaken_is_still_to_be_kept_clear_of),
        cmocka_unit_test(the_boat_gives_way_to_sail_from_either_side_unless_overtaken),
        cmocka_unit_test(a_moored_boat_is_passed_at_a_safe_speed),
        cmocka_unit_test(the_side_of_a_channel_is_by_the_way_that_the_boat_goes),
        cmocka_unit_test(rocks_and_the_edge_of_the_chart_make_no_channel),
        cmocka_unit_test(a_ship_moored_on_the_starboard_side_moves_the_middle),
        cmocka_unit_test(in_a_channel_the_boat_owes_the_room_that_there_is),
        cmocka_unit_test(a_ship_in_a_channel_is_not_to_be_impeded_even_from_astern),
        cmocka_unit_test(a_fairway_in_parts_and_a_lane_of_buoys_are_channels_in_open_water),
        cmocka_unit_test(a_separation_scheme_is_followed_or_crossed_at_right_angles),
        cmocka_unit_test(to_wait_across_the_port_side_of_a_channel_is_on_the_wrong_side),
        cmocka_unit_test(a_ship_that_has_to_go_round_the_boat_is_impeded),
        cmocka_unit_test(a_turn_to_port_for_a_rock_is_no_fault_while_the_vessel_is_far_off),
        cmocka_unit_test(a_bend_makes_no_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
