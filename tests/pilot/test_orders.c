/* Modes and the operator's orders. */
#include "tests/support/testing.h"

#include "common/memory.h"
#include "common/random.h"
#include "tests/pilot/rig.h"

static struct order_reply give(struct rig *rig, enum order_kind kind)
{
    return rig_order(rig, (struct order){.kind = kind});
}

/* A mission to one point, inside an inclusion circle and outside an exclusion one, if given. */
static void load(struct rig *rig, struct vec2 goal, const struct obstacle *inside,
                 const struct obstacle *outside)
{
    struct mission *mission = memory_new(1, sizeof *mission);
    mission->waypoints[mission->waypoint_count++] =
        (struct waypoint){rig_place(rig, goal.x, goal.y), NAN, 0};
    const struct obstacle *circles[] = {inside, outside};
    for (size_t index = 0; index < COUNT_OF(circles); index++) {
        if (circles[index]) {
            mission->fences[mission->fence_count++] = (struct mission_fence){
                index == 0, mission->vertex_count, 1, circles[index]->radius_m};
            mission->vertices[mission->vertex_count++] =
                geo_unproject(&rig->plane, circles[index]->centre);
        }
    }
    simulation_order(rig->simulation, &(struct order){.kind = ORDER_MISSION}, mission);
    rig_sail(rig, PILOT_STEP_S);
    free(mission);
}

TEST(a_new_pilot_is_disarmed_and_names_everything_that_is_missing)
{
    struct pilot *pilot = pilot_create(&(struct pilot_setup){.params = params_default});
    const struct order orders[] = {{.kind = ORDER_ARM},
                                   {.kind = ORDER_MANUAL, .throttle = 1},
                                   {.kind = ORDER_BENCH, .throttle = 1}};
    struct pilot_output output;
    pilot_step(pilot, &(struct pilot_input){.orders = orders, .order_count = COUNT_OF(orders)},
               &output);
    assert_contains(output.replies[0].text, "position, heading, radar, drive");
    assert_false(output.replies[0].accepted || output.replies[1].accepted ||
                 output.replies[2].accepted);
    assert_int_equal(output.mode, MODE_DISARMED);
    assert_false(output.command.enabled);
    assert_near(output.command.throttle, 0, 0);
    pilot_destroy(pilot);
}

TEST(the_emergency_stop_is_instant_and_latched)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 30);
    give(rig, ORDER_STOP);
    for (enum order_kind kind = 0; kind < ORDER_KIND_COUNT; kind++) {
        if (kind != ORDER_RELEASE && kind != ORDER_RESTORE) {
            rig_order(rig, (struct order){
                               .kind = kind, .position = rig_place(rig, 0, 500), .throttle = 1});
        }
        assert_int_equal(rig->output->mode, MODE_STOPPED);
        assert_false(rig->output->command.enabled);
        assert_near(rig->output->command.throttle, 0, 0);
    }
    give(rig, ORDER_RELEASE);
    assert_int_equal(rig->output->mode, MODE_DISARMED);
    assert_contains(give(rig, ORDER_ARM).text, "keeping station; `cox resume`");
}

TEST(the_manual_helm_wins_at_once_needs_no_fix_and_expires)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "faults: [{at_s: 20, kind: gps_loss}]\n");
    rig_sail(rig, 15);
    for (int step = 0; step < 600; step++) {
        rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = 0.4, .steering = -0.5});
        assert_near(rig->output->command.steering, -0.5, 0);
    }
    rig_sail(rig, 0.8);
    assert_near(rig->output->command.throttle, 0.4, 0);
    rig_sail(rig, 0.2);
    assert_near(rig->output->command.throttle, 0, 0);
    assert_int_equal(rig->output->mode, MODE_MANUAL);
    assert_false(rig->legs[0].clean);
    assert_false(rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = NAN}).accepted);
}

TEST(the_throttle_slews_and_rests_before_a_reversal)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    double last = rig->output->command.throttle;
    int steps_at_zero = 0;
    for (int step = 0; step < 100; step++) {
        rig_order(rig, (struct order){.kind = ORDER_MANUAL, .throttle = step < 30 ? 1 : -1});
        assert_near(rig->output->command.throttle, last, 0.0501);
        last = rig->output->command.throttle;
        steps_at_zero += last == 0;
    }
    assert_between(steps_at_zero, 10, 13);
    assert_near(last, -1, 0);
}

TEST(a_bench_test_is_gentle_and_only_while_disarmed)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    const struct order bench = {.kind = ORDER_BENCH, .throttle = 1, .steering = 1};
    assert_false(rig_order(rig, bench).accepted);
    give(rig, ORDER_DISARM);
    for (int step = 0; step < 30; step++) {
        rig_order(rig, bench);
    }
    assert_near(rig->output->command.throttle, rig->params.throttle_bench, 0);
    rig_sail(rig, 1);
    assert_false(rig->output->command.enabled);
}

TEST(disarming_ends_a_bench_test_until_its_levers_are_at_rest)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    const struct order bench = {.kind = ORDER_BENCH, .throttle = 1};
    give(rig, ORDER_DISARM);
    assert_true(rig_order(rig, bench).accepted);
    give(rig, ORDER_DISARM);
    for (int step = 0; step < 30; step++) {
        assert_contains(rig_order(rig, bench).text, "ended the bench test");
        assert_false(rig->output->command.enabled);
    }
    give(rig, ORDER_BENCH);
    assert_true(rig_order(rig, bench).accepted);
}

TEST(a_pause_lasts_until_resumed_even_through_a_new_mission)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 50);
    give(rig, ORDER_PAUSE);
    rig_sail(rig, 30);
    const struct vec2 station = rig->truth->boat.position;
    load(rig, (struct vec2){600, 0}, NULL, NULL);
    for (int minute = 0; minute < 10; minute++) {
        rig_sail(rig, 60);
        assert_near(rig_distance_m(rig, station.x, station.y), 0, 50);
    }
    give(rig, ORDER_RESUME);
    rig_sail_mission(rig);
    assert_near(rig_distance_m(rig, 600, 0), 0, 20);
}

TEST(a_new_mission_under_way_starts_from_its_own_first_waypoint)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_ORIGIN RIG_START
               "waypoints: [{east_m: 0, north_m: 200}, {east_m: 0, north_m: 2000}]\n");
    rig_sail(rig, 80);
    load(rig, (struct vec2){-500, 300}, NULL, NULL);
    rig_sail_mission(rig);
    assert_near(rig_distance_m(rig, -500, 300), 0, 20);
    assert_int_equal(rig->leg_count, 3);
    assert_true(rig->legs[0].clean && !rig->legs[1].arrived && rig->legs[2].waypoint == 1);
}

TEST(a_waypoint_with_no_route_raises_an_alarm_and_can_be_skipped)
{
    struct rig *rig = *state;
    rig_launch(rig,
               RIG_ORIGIN RIG_START "waypoints: [{east_m: 0, north_m: 500}, {east_m: 400, north_m: "
                                    "0}]\nobstacles: [{east_m: 0, north_m: 500, radius_m: 100}]\n");
    rig_sail(rig, 10);
    assert_contains(rig->journal, "alarm route: no route to waypoint 1");
    assert_int_equal(rig->output->mode, MODE_STATION);
    give(rig, ORDER_SKIP);
    give(rig, ORDER_RESUME);
    rig_sail_mission(rig);
    assert_near(rig_distance_m(rig, 400, 0), 0, 20);
}

TEST(go_to_and_return_take_planned_routes)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG "obstacles: [{east_m: 300, north_m: 0, radius_m: 120}]\n");
    rig_order(rig, (struct order){.kind = ORDER_GOTO, .position = rig_place(rig, 600, 0)});
    rig_sail(rig, 250);
    assert_near(rig_distance_m(rig, 600, 0), 0, 35);
    give(rig, ORDER_RETURN);
    rig_sail(rig, 250);
    assert_near(rig_distance_m(rig, 0, 0), 0, 35);
    assert_between(rig->outcome->clearance_m, 14, 40);
    assert_true(rig_status(rig).paused);
}

TEST(she_sails_into_the_fence_from_outside_and_round_an_exclusion)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    load(rig, (struct vec2){0, 1200}, &(struct obstacle){{0, 900}, 600},
         &(struct obstacle){{0, 800}, 100});
    double nearest_m = INFINITY;
    while (!rig->output->mission_complete && rig->truth->time_s < 500) {
        rig_sail(rig, 1);
        nearest_m = lesser(rig_distance_m(rig, 0, 800), nearest_m);
    }
    assert_true(rig->output->mission_complete);
    assert_between(nearest_m, 113, 140);
    assert_int_equal(rig->outcome->failsafes, 0);
}

static struct manoeuvre hold_north(const struct policy *policy, const struct situation *situation)
{
    (void)policy;
    return (struct manoeuvre){0, situation->guidance.top_speed_mps};
}

TEST(outside_one_fence_the_guard_still_heeds_another)
{
    struct rig *rig = *state;
    rig->policy = &(struct policy){.method = "ddpg", .propose = hold_north};
    rig->params.avoid_method = "ddpg";
    rig_launch(rig, RIG_LEG);
    load(rig, (struct vec2){0, 1200}, &(struct obstacle){{0, 1200}, 300},
         &(struct obstacle){{0, 300}, 100});
    while (rig->truth->time_s < 150) {
        rig_sail(rig, 1);
        assert_between(rig_distance_m(rig, 0, 300), 108, INFINITY);
    }
}

TEST(a_slip_in_a_position_shows_in_the_reply)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    const struct order order = {.kind = ORDER_GOTO, .position = {29.8, 121.6}};
    const struct order_reply reply = rig_order(rig, order);
    assert_string_equal(reply.text, "going there; it is 97 km away");
}

static bool shift_east(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX) {
        report->fix.position.lon_deg += 0.002;
    }
    return rig != NULL;
}

TEST(a_breach_of_the_fence_slows_the_boat_until_it_is_back)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    load(rig, (struct vec2){0, 400}, &(struct obstacle){{-2880, 200}, 3000}, NULL);
    rig_sail(rig, 20);
    rig->tamper = shift_east;
    rig_sail_mission(rig);
    assert_contains(rig->journal, "fence: the boat has crossed a fence: slowing down");
    assert_int_equal(rig->output->failsafes, 0);
}

TEST(parameters_change_between_legs_and_never_in_an_encounter)
{
    struct rig *rig = *state;
    rig_launch(
        rig, RIG_ORIGIN RIG_START
        "waypoints: [{east_m: 0, north_m: 400}, {east_m: 0, north_m: 1600}, {east_m: 0, north_m: "
        "2000}]\n"
        "traffic: [{east_m: 0, north_m: 1800, course_deg: 180, speed_mps: 4, length_m: 20}]\n");
    rig_sail(rig, 40);
    struct params next = rig->params;
    next.guidance_lookahead_m = 55;
    simulation_stage(rig->simulation, &next, 2);
    rig_sail_mission(rig);
    assert_int_equal(rig->leg_count, 3);
    assert_int_equal(rig->legs[0].params_version, 1);
    assert_int_equal(rig->legs[1].params_version, 1);
    assert_int_equal(rig->legs[2].params_version, 2);
}

TEST(a_new_mission_does_not_end_a_pause_or_a_failsafe_after_the_last)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_ORIGIN RIG_START "goal: {east_m: 0, north_m: 100}\n"
                                         "faults: [{at_s: 150, kind: radar_loss}]\n");
    rig_sail_mission(rig);
    give(rig, ORDER_PAUSE);
    load(rig, (struct vec2){0, 200}, NULL, NULL);
    assert_int_equal(rig->output->mode, MODE_STATION);
    give(rig, ORDER_RESUME);
    rig_sail_mission(rig);
    rig_sail(rig, 150);
    load(rig, (struct vec2){0, 900}, NULL, NULL);
    assert_int_equal(rig->output->mode, MODE_STATION);
}

TEST(a_bench_test_does_not_inherit_the_throttle)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    rig_sail(rig, 10);
    simulation_order(rig->simulation, &(struct order){.kind = ORDER_DISARM}, NULL);
    rig_order(rig, (struct order){.kind = ORDER_BENCH, .throttle = 1});
    assert_between(rig->output->command.throttle, 0, rig->params.throttle_bench);
}

static bool shift_far_east(struct rig *rig, struct report *report)
{
    if (report->kind == REPORT_FIX) {
        report->fix.position.lon_deg += 0.005;
    }
    return rig != NULL;
}

TEST(a_boat_halted_outside_the_fence_can_be_ordered_back)
{
    struct rig *rig = *state;
    rig_launch(rig, RIG_LEG);
    load(rig, (struct vec2){0, 400}, &(struct obstacle){{-2880, 200}, 3000}, NULL);
    rig_sail(rig, 20);
    rig->tamper = shift_far_east;
    rig_sail(rig, 135);
    assert_int_equal(rig->output->mode, MODE_HALTED);
    give(rig, ORDER_RESUME);
    rig_sail_mission(rig);
}

static void assert_sane(const struct rig *rig, double last_throttle)
{
    const struct drive_command *command = &rig->output->command;
    const enum mode mode = rig->output->mode;
    assert_between(command->steering, -1, 1);
    assert_between(fabs(command->throttle), 0, lesser(fabs(last_throttle) + 0.051, 1));
    assert_true(command->throttle * last_throttle >= 0);
    if (mode == MODE_STOPPED || mode == MODE_HALTED || !command->enabled) {
        assert_near(command->throttle, 0, 0);
    } else if (mode == MODE_DISARMED) {
        assert_near(command->throttle, 0, rig->params.throttle_bench);
    }
}

TEST(random_orders_among_faults_never_abuse_the_drive_or_resume_the_mission)
{
    struct rig *rig = *state;
    for (rig->seed = 1; rig->seed <= 4; rig->seed++) {
        rig_launch(rig, RIG_ORIGIN RIG_START RIG_SEA
                   "waypoints: [{east_m: 0, north_m: 60}, {east_m: 60, north_m: 60}]\n"
                   "faults: [{at_s: 50, for_s: 60, kind: gps_loss}, {at_s: 150, kind: link_loss}, "
                   "{at_s: 250, for_s: 40, kind: drive_silent}, {at_s: 350, for_s: 60, kind: "
                   "radar_loss}]\n");
        struct random random = random_stream(rig->seed, "orders");
        for (int step = 0; step < 5000; step++) {
            const struct pilot_output before = *rig->output;
            bool may_set_out = false;
            while (random_uniform(&random, 0, 1) < 0.1) {
                const struct order order = {
                    .kind = (enum order_kind)(random_bits(&random) % ORDER_KIND_COUNT),
                    .position = rig_place(rig, random_uniform(&random, -200, 200), 0),
                    .throttle = random_uniform(&random, -1, 1),
                    .steering = random_uniform(&random, -1, 1)};
                simulation_order(rig->simulation, &order, rig_status(rig).mission);
                may_set_out |= order.kind == ORDER_ARM || order.kind == ORDER_RESUME ||
                               order.kind == ORDER_MISSION;
            }
            rig_sail(rig, PILOT_STEP_S);
            assert_sane(rig, before.command.throttle);
            assert_true(rig->output->mode != MODE_MISSION || before.mode == MODE_MISSION ||
                        may_set_out);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_pilot_is_disarmed_and_names_everything_that_is_missing),
        RIG_TEST(the_emergency_stop_is_instant_and_latched),
        RIG_TEST(the_manual_helm_wins_at_once_needs_no_fix_and_expires),
        RIG_TEST(the_throttle_slews_and_rests_before_a_reversal),
        RIG_TEST(a_bench_test_is_gentle_and_only_while_disarmed),
        RIG_TEST(disarming_ends_a_bench_test_until_its_levers_are_at_rest),
        RIG_TEST(a_pause_lasts_until_resumed_even_through_a_new_mission),
        RIG_TEST(a_new_mission_under_way_starts_from_its_own_first_waypoint),
        RIG_TEST(a_waypoint_with_no_route_raises_an_alarm_and_can_be_skipped),
        RIG_TEST(go_to_and_return_take_planned_routes),
        RIG_TEST(she_sails_into_the_fence_from_outside_and_round_an_exclusion),
        RIG_TEST(outside_one_fence_the_guard_still_heeds_another),
        RIG_TEST(a_slip_in_a_position_shows_in_the_reply),
        RIG_TEST(a_breach_of_the_fence_slows_the_boat_until_it_is_back),
        RIG_TEST(parameters_change_between_legs_and_never_in_an_encounter),
        RIG_TEST(a_new_mission_does_not_end_a_pause_or_a_failsafe_after_the_last),
        RIG_TEST(a_bench_test_does_not_inherit_the_throttle),
        RIG_TEST(a_boat_halted_outside_the_fence_can_be_ordered_back),
        RIG_TEST(random_orders_among_faults_never_abuse_the_drive_or_resume_the_mission),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
