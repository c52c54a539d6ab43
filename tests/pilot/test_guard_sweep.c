/* What the guard predicts for single orders. test_model.c compares it with the real controller. */
#include "tests/support/testing.h"

#include "tests/pilot/guard_scene.h"

static struct sweep_boat under_way(const struct guard_scene *scene)
{
    const struct own_state *own = &scene->situation.own;
    return (struct sweep_boat){
        own->heading_rad, vessel_under_way(&scene->vessel, own->speed_mps),
        .command = {true, vessel_throttle_for(&scene->vessel, own->speed_mps), 0}};
}

static struct sweep follow(const struct guard_scene *scene, struct escape escape)
{
    static struct sweep_point points[SWEEP_MAX_POINTS];
    return sweep_predict(points, &scene->situation, under_way(scene), &escape);
}

static struct sweep obey(const struct guard_scene *scene, double course_deg, double speed_mps)
{
    const struct manoeuvre order = {course_deg * DEGREE_RAD, speed_mps};
    return follow(scene, (struct escape){NULL, 100, 100, order, order});
}

/* The last point that is sailed. */
static struct sweep_point end_of(struct sweep sweep)
{
    return sweep.points[sweep.count - 2];
}

static struct vec2 last_velocity(struct sweep sweep)
{
    const struct sweep_point before = sweep.points[sweep.count - 3];
    return vec2_scale(vec2_sub(end_of(sweep).position, before.position),
                      1 / (end_of(sweep).after_s - before.after_s));
}

static double heading_deg(struct sweep_point point)
{
    return vec2_bearing_rad(point.ahead) / DEGREE_RAD;
}

TEST(a_straight_run_takes_few_steps_and_has_no_error)
{
    const struct sweep sweep = obey(guard_scene_open(), 0, CRUISE_MPS);
    assert_in_range(sweep.count, 14, 16);
    assert_between(end_of(sweep).after_s, 60, 65);
    assert_near(end_of(sweep).position.y, CRUISE_MPS * end_of(sweep).after_s, 0.01);
    assert_near(end_of(sweep).error_m, 0, 0.01);
    assert_near(sweep.fastest_mps, CRUISE_MPS, 0.01);
    assert_near(sweep.points[1].after_s, 0.6, 1e-9);
}

TEST(turns_are_as_wide_as_the_hull_and_the_limit_on_acceleration_make_them)
{
    struct guard_scene *scene = guard_scene_open();
    struct sweep sweep = obey(scene, 90, CRUISE_MPS);
    assert_near(end_of(sweep).position.y, 32.5, 1.5);
    assert_near(end_of(sweep).error_m, 8.9, 0.4);
    assert_near(heading_deg(end_of(sweep)), 90, 1e-6);
    scene->params.safety_turn_mps2 = 0.5;
    guard_scene_refit(scene);
    for (int side = -1; side <= 1; side += 2) {
        assert_near(end_of(obey(scene, side * 90, CRUISE_MPS)).position.y, 55.5, 2);
    }

    /* Astern too: 0.07 m/s2 at 2 m/s is 2 degrees a second. */
    scene->params.safety_turn_mps2 = 0.1;
    guard_scene_refit(scene);
    guard_scene_set_way(scene, 0, -2, (struct vec2){0});
    assert_between(heading_deg(obey(scene, 90, -2).points[14]), 5, 22);
}

TEST(a_hull_that_cannot_keep_a_course_by_itself_is_still_steered)
{
    struct guard_scene *scene = guard_scene_open();
    scene->params.vessel_course_stability = -0.8;
    guard_scene_refit(scene);
    assert_near(end_of(obey(scene, 60, CRUISE_MPS)).position.y, 135, 4);
    assert_near(heading_deg(end_of(obey(scene, 60, CRUISE_MPS))), 60, 1e-6);
}

TEST(courses_and_speeds_are_over_the_ground_as_far_as_the_controller_makes_them_so)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_way(scene, 0, CRUISE_MPS, (struct vec2){2, -1});
    struct sweep sweep = obey(scene, 0, 3);
    assert_near(vec2_distance(last_velocity(sweep), (struct vec2){0, 3}), 0, 0.2);
    for (int side = -1; side <= 1; side += 2) {
        guard_scene_set_way(scene, 0, CRUISE_MPS, (struct vec2){side * 3, 0});
        assert_near(heading_deg(end_of(obey(scene, 0, 0.5))), -side * 53.1, 0.1);
    }
    guard_scene_set_way(scene, 0, 1, (struct vec2){0, 3});
    assert_near(last_velocity(obey(scene, 0, 2.5)).y, 3.82, 0.17);
    assert_near(last_velocity(obey(scene, 0, 1)).y, 3.4, 0.17);

    guard_scene_set_way(scene, 0, CRUISE_MPS, (struct vec2){0, 2});
    assert_near(end_of(obey(scene, 120, 2)).error_m, 28, 2);
    guard_scene_set_way(scene, 0, CRUISE_MPS, (struct vec2){0});
    assert_true(isfinite(end_of(obey(scene, 0, 1e-300)).position.y));
}

TEST(speeding_up_is_limited)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_way(scene, 0, 0, (struct vec2){0});
    struct sweep sweep = obey(scene, 0, 6);
    assert_near(sweep.fastest_mps, 6.1, 0.3);
    assert_near(sweep.points[8].position.y, 12, 0.7);
    scene->params.safety_acceleration_mps2 = 0.1;
    assert_near(last_velocity(obey(scene, 0, 7)).y, 5.3, 0.7);
    assert_near(obey(scene, 0, 0).fastest_mps, scene->vessel.limits.least_mps, 1e-9);
}

TEST(a_stop_brakes_from_speed_and_coasts_from_little_way)
{
    struct guard_scene *scene = guard_scene_open();
    const struct sweep sweep = obey(scene, 90, 0);
    assert_near(end_of(sweep).position.y, 25, 1);
    assert_near(end_of(sweep).position.x, 0, 1e-6);
    assert_near(end_of(sweep).after_s, 25 + scene->vessel.limits.stopping_s + 2.5, 2.5);
    assert_near(sweep.points[sweep.count - 1].after_s, 60, 1e-6);
    assert_true(vec2_equal(sweep.points[sweep.count - 1].position, end_of(sweep).position));

    static const struct {
        double speed_mps;
        bool was_braking;
        bool brakes;
    } cases[] = {
        {1.05, false, true}, {0.95, false, false}, {0.55, true, true}, {0.45, true, false}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct sweep_boat boat = {.motion.surge_mps = cases[index].speed_mps,
                                  .rested_s = 9,
                                  .braking = cases[index].was_braking};
        sweep_obey(&boat, &scene->situation, (struct manoeuvre){0}, 0.5);
        assert_near(boat.command.throttle, cases[index].brakes ? -0.25 : 0, 1e-9);
    }
}

TEST(a_boat_that_cannot_back_is_left_room_to_turn)
{
    struct guard_scene *scene = guard_scene_open();
    scene->params.throttle_astern = 0;
    guard_scene_refit(scene);
    const struct sweep sweep = obey(scene, 0, 1);
    const struct sweep_point last = sweep.points[sweep.count - 1];
    assert_near(last.position.y - end_of(sweep).position.y, 17, 1e-6);
    assert_between(17 / (last.after_s - end_of(sweep).after_s), 1, scene->vessel.limits.least_mps);
}

/* In steps of half a second. */
static int steps_to_go_astern(struct guard_scene *scene)
{
    guard_scene_refit(scene);
    struct sweep_boat boat = under_way(scene);
    int steps = 0;
    for (; boat.command.throttle >= 0; steps++) {
        sweep_obey(&boat, &scene->situation, (struct manoeuvre){0, -1}, 0.5);
    }
    return steps;
}

TEST(the_drive_rests_before_it_reverses_and_a_gearbox_waits_for_the_boat_to_slow)
{
    struct guard_scene *scene = guard_scene_open();
    assert_int_equal(steps_to_go_astern(scene), 5);
    scene->params.vessel_idle_speed_mps = 1.3;
    assert_near(steps_to_go_astern(scene), 11, 0);
    scene->params.vessel_idle_speed_mps = 0;
    scene->params.vessel_propulsion = "twin";
    assert_int_equal(steps_to_go_astern(scene), 3);
    assert_near(last_velocity(obey(scene, 0, -1)).y, -1, 0.2);
}

TEST(a_boat_that_slows_stays_in_gear_only_to_steer)
{
    struct guard_scene *scene = guard_scene_open();
    for (int turn = 0; turn <= 1; turn++) {
        struct sweep_boat boat = {.motion.surge_mps = CRUISE_MPS};
        sweep_obey(&boat, &scene->situation, (struct manoeuvre){turn ? -0.25 : 0.15, 1}, 0.5);
        assert_int_equal(boat.command.throttle > 0, turn);
        assert_false(boat.astern);
    }
}

TEST(an_escape_follows_its_plan_then_its_leg_and_then_its_ending)
{
    struct guard_scene *scene = guard_scene_open();
    const struct trajectory plan = {
        3, {{100, 0, 4, {0, 0}}, {110, 1, 4, {0, 0}}, {113, 2, 0, {0, 0}}}};
    const struct escape escape = {&plan, 120, 130, {-1, 3}, {-2, 2}};
    static const double orders[][3] = {
        {100, 0.225, 4}, {112, 1, 4}, {119, 2, 0}, {120, -1, 3}, {130, -2, 2}};
    for (size_t index = 0; index < COUNT_OF(orders); index++) {
        const struct manoeuvre order = sweep_order(&scene->situation, &escape, orders[index][0]);
        assert_near(order.course_rad, orders[index][1], 1e-9);
        assert_near(order.speed_mps, orders[index][2], 1e-9);
    }
}

TEST(rounding_never_puts_the_start_before_a_leg_that_begins_now)
{
    struct guard_scene *scene = guard_scene_open();
    const struct manoeuvre on = {0, CRUISE_MPS};
    for (int tenth = 0; tenth < 3000; tenth++) {
        const double now_s = scene->situation.time_s = tenth / 10.0;
        assert_near(
            end_of(follow(scene, (struct escape){NULL, now_s, INFINITY, on, on})).position.x, 0,
            1e-9);
    }
}

TEST(a_long_step_does_not_pass_over_a_change_of_order)
{
    struct guard_scene *scene = guard_scene_open();
    const struct manoeuvre on = {0, CRUISE_MPS};
    const struct manoeuvre east = {M_PI / 2, CRUISE_MPS};
    const struct trajectory straight = {1, {{100, 0, CRUISE_MPS, {0, 0}}}};
    const double advance_m = end_of(obey(scene, 90, CRUISE_MPS)).position.y;
    const double stop_m = end_of(obey(scene, 0, 0)).position.y;
    for (int half = 1; half < 24; half++) {
        const double at_s = 100 + half / 2.0;
        const double run_m = CRUISE_MPS * half / 2;
        assert_near(end_of(follow(scene, (struct escape){&straight, at_s, INFINITY, east, east}))
                        .position.y,
                    run_m + advance_m, 0.3);
        assert_near(end_of(follow(scene, (struct escape){NULL, 100, at_s, on, east})).position.y,
                    run_m + advance_m, 0.3);
        const struct trajectory stops = {2, {straight.points[0], {at_s, 0, 0, {0, 0}}}};
        assert_near(
            end_of(follow(scene, (struct escape){&stops, INFINITY, INFINITY, on, on})).position.y,
            run_m + stop_m + 3, 5);
    }
}

TEST(an_escape_cannot_count_on_the_side_to_which_the_boat_comes_about)
{
    struct guard_scene *scene = guard_scene_open();
    assert_between(end_of(obey(scene, -155, CRUISE_MPS)).error_m, 0, 20);
    assert_near(end_of(obey(scene, -165, CRUISE_MPS)).error_m, 2 * scene->vessel.limits.radius_m,
                1e-9);
    assert_between(end_of(obey(scene, 180, 0)).error_m, 0, 20);
    const struct trajectory about = {1, {{100, M_PI, CRUISE_MPS, {0, 0}}}};
    assert_between(
        end_of(follow(scene, (struct escape){&about, INFINITY, .ending_from_s = INFINITY})).error_m,
        0, 20);
}

TEST(the_quickest_boat_that_never_settles_fits_the_points)
{
    struct guard_scene *scene = guard_scene_open();
    scene->params.vessel_yaw_time_s = 0.05;
    scene->params.vessel_helm_time_s = 0.1;
    scene->params.vessel_delay_s = 0;
    guard_scene_refit(scene);
    const struct trajectory plan = {1, {{100, 0, 20, {0, 0}}}};
    const struct sweep sweep =
        follow(scene, (struct escape){&plan, 100.01, 100.02, {0, 20}, {0, 20}});
    assert_in_range(sweep.count, 180, SWEEP_MAX_POINTS);
}

TEST(a_small_error_of_speed_is_closed_over_the_lags_of_the_drive)
{
    struct guard_scene *scene = guard_scene_open();
    struct sweep_boat boat = under_way(scene);
    sweep_obey(&boat, &scene->situation, (struct manoeuvre){0, CRUISE_MPS + 0.34}, 0.5);
    assert_near(engine_thrust(&scene->vessel.engine, boat.command.throttle),
                1 + 0.2 / scene->vessel.acceleration_mps2, 1e-6);
}

TEST(a_plan_that_bends_to_port_is_not_a_steady_run)
{
    struct guard_scene *scene = guard_scene_open();
    const struct trajectory plan = {3,
                                    {{100, 0.5, CRUISE_MPS, {0, 0}},
                                     {104, 0.5, CRUISE_MPS, {0, 0}},
                                     {105, 0, CRUISE_MPS, {0, 0}}}};
    const struct sweep sweep =
        follow(scene, (struct escape){&plan, INFINITY, .ending_from_s = INFINITY});
    assert_true(end_of(sweep).position.x > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_run_takes_few_steps_and_has_no_error),
        cmocka_unit_test(turns_are_as_wide_as_the_hull_and_the_limit_on_acceleration_make_them),
        cmocka_unit_test(a_hull_that_cannot_keep_a_course_by_itself_is_still_steered),
        cmocka_unit_test(
            courses_and_speeds_are_over_the_ground_as_far_as_the_controller_makes_them_so),
        cmocka_unit_test(speeding_up_is_limited),
        cmocka_unit_test(a_stop_brakes_from_speed_and_coasts_from_little_way),
        cmocka_unit_test(a_boat_that_cannot_back_is_left_room_to_turn),
        cmocka_unit_test(
            the_drive_rests_before_it_reverses_and_a_gearbox_waits_for_the_boat_to_slow),
        cmocka_unit_test(a_boat_that_slows_stays_in_gear_only_to_steer),
        cmocka_unit_test(an_escape_follows_its_plan_then_its_leg_and_then_its_ending),
        cmocka_unit_test(rounding_never_puts_the_start_before_a_leg_that_begins_now),
        cmocka_unit_test(a_long_step_does_not_pass_over_a_change_of_order),
        cmocka_unit_test(an_escape_cannot_count_on_the_side_to_which_the_boat_comes_about),
        cmocka_unit_test(the_quickest_boat_that_never_settles_fits_the_points),
        cmocka_unit_test(a_small_error_of_speed_is_closed_over_the_lags_of_the_drive),
        cmocka_unit_test(a_plan_that_bends_to_port_is_not_a_steady_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
