/* The guard's verdicts, one review at a time. test_adversary.c and test_quiet.c sail it. */
#include "tests/support/testing.h"

#include "tests/pilot/guard_scene.h"

#define FAR 5000

static struct trajectory straight(const struct guard_scene *scene, double course_deg,
                                  double speed_mps)
{
    const struct situation *situation = &scene->situation;
    return (struct trajectory){
        1, {{situation->time_s, course_deg * DEGREE_RAD, speed_mps, situation->own.position}}};
}

static struct verdict submit(struct guard_scene *scene, struct trajectory proposal)
{
    const struct verdict verdict = guard_review(&scene->guard, &scene->situation, &proposal);
    scene->situation.time_s += 0.5;
    return verdict;
}

static struct verdict review(struct guard_scene *scene, double course_deg, double speed_mps)
{
    return submit(scene, straight(scene, course_deg, speed_mps));
}

static void assert_steers(struct verdict verdict, double course_deg, double speed_mps)
{
    const struct trajectory_point *point = verdict.trajectory->points;
    assert_int_equal(verdict.trajectory->count, 1);
    assert_near(point->speed_mps, speed_mps, 0.01);
    assert_near(speed_mps == 0 ? 0 : angle_wrap(point->course_rad - course_deg * DEGREE_RAD), 0,
                0.01);
}

/* The boat has come from open water, so no margin is relaxed. */
static struct guard_scene *from_open_water(double heading_deg, double speed_mps,
                                           struct vec2 current)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_way(scene, heading_deg, speed_mps, current);
    review(scene, heading_deg, speed_mps);
    return scene;
}

TEST(a_safe_proposal_passes_untouched)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_add(scene, (struct vec2){-100, 200}, 180, 4);
    const struct trajectory proposal = {2, {{100, 0, 4, {1, 0}}, {110, 0.5, 3, {10, 35}}}};
    const struct verdict verdict = submit(scene, proposal);
    assert_int_equal(verdict.cause, GUARD_PASSED);
    assert_false(verdict.cornered);
    assert_memory_equal(verdict.trajectory, &proposal, sizeof proposal);
}

TEST(nonsense_is_refused_and_a_guard_without_an_escape_stops)
{
    static const struct trajectory proposals[] = {
        {0, {{100, 0, 4, {0, 0}}}},
        {TRAJECTORY_MAX_POINTS + 1, {{100, 0, 4, {0, 0}}}},
        {1, {{100.1, 0, 4, {0, 0}}}},
        {1, {{NAN, 0, 4, {0, 0}}}},
        {1, {{-1e10, 0, 4, {0, 0}}}},
        {1, {{100, -1e10, 4, {0, 0}}}},
        {1, {{100, 0, NAN, {0, 0}}}},
        {1, {{100, 0, -24, {0, 0}}}},
        {1, {{100, 0, 4, {0, INFINITY}}}},
        {2, {{100, 0, 4, {0, 0}}, {99, 0, 4, {0, 0}}}},
        {3, {{100, 0, 4, {0, 0}}, {101, NAN, 4, {0, 0}}, {102, 0, 4, {0, 0}}}},
    };
    for (size_t index = 0; index < COUNT_OF(proposals); index++) {
        const struct verdict verdict = submit(guard_scene_open(), proposals[index]);
        assert_int_equal(verdict.cause, GUARD_INVALID);
        assert_false(verdict.cornered);
        assert_steers(verdict, 0, 0);
    }
    struct trajectory longest = {.count = TRAJECTORY_MAX_POINTS};
    longest.points[0].speed_mps = 23;
    assert_int_equal(submit(guard_scene_open(), longest).cause, GUARD_PASSED);
}

TEST(wrong_positions_cannot_steer_the_boat)
{
    static const struct trajectory proposals[] = {
        {1, {{100, 0, 4, {4, 0}}}},
        {2, {{100, 0, 4, {0, 0}}, {110, 0, 4, {55, 41}}}},
        {3, {{100, 0, 4, {0, 0}}, {100.2, 0, 4, {50, 0}}, {100.3, 0, 4, {0, 1}}}},
    };
    for (size_t index = 0; index < COUNT_OF(proposals); index++) {
        const struct verdict verdict = submit(guard_scene_open(), proposals[index]);
        assert_int_equal(verdict.cause, GUARD_PASSED);
        for (int tenth = 0; tenth < 8; tenth++) {
            const struct vec2 due = trajectory_at(verdict.trajectory, 100 + tenth / 10.0).position;
            assert_near(vec2_distance(due, (struct vec2){0, 0.41 * tenth}), 0, 0.1);
        }
    }
}

TEST(the_stored_escape_is_the_last_proposal_and_then_a_stop_until_a_pause_outdates_it)
{
    struct guard_scene *scene = guard_scene_open();
    scene->situation.own.position = (struct vec2){5, 6};
    review(scene, 10, 3);
    while (scene->situation.time_s < 100.5 + 5 * scene->vessel.limits.reaction_s) {
        const double time_s = scene->situation.time_s;
        const struct verdict verdict = review(scene, NAN, 3);
        assert_steers(verdict, 10, 3);
        assert_true(verdict.trajectory->points[0].time_s == time_s);
        assert_true(vec2_equal(verdict.trajectory->points[0].position, (struct vec2){5, 6}));
    }
    assert_steers(review(scene, NAN, 3), 0, 0);

    review(scene, 10, 3);
    scene->situation.time_s += 1;
    assert_steers(review(scene, NAN, 3), 10, 3);
    scene->situation.time_s += 2;
    assert_steers(review(scene, NAN, 3), 0, 0);

    review(scene, 10, 3);
    scene->situation.time_s -= 1;
    assert_steers(review(scene, NAN, 3), 0, 0);
}

TEST(in_a_stream_the_escape_stems_it)
{
    for (int strong = 0; strong <= 1; strong++) {
        struct guard_scene *scene = guard_scene_open();
        const double limit_mps = scene->vessel.limits.sternway_mps / 4;
        guard_scene_set_way(scene, 0, 2, (struct vec2){limit_mps + (strong ? 0.02 : -0.02), 0});
        assert_steers(review(scene, NAN, 0), 270, strong ? 0.05 : 0);
    }
}

/* Brings a wall nearer, a metre at each review, until the guard refuses to go on towards it. */
static double refused_at_m(struct guard_scene *scene, struct verdict *verdict)
{
    struct own_state *own = &scene->situation.own;
    for (int distance_m = 200; distance_m > 0; distance_m--) {
        own->position.y = -distance_m;
        *verdict = review(scene, 0, own->velocity.y);
        if (verdict->cause != GUARD_PASSED) {
            break;
        }
    }
    return -own->position.y;
}

TEST(a_course_for_land_passes_only_while_an_escape_remains)
{
    struct guard_scene *scene = guard_scene_open();
    struct verdict verdict = {0};
    guard_scene_set_basin(scene, -FAR, -FAR, FAR, 0);
    assert_near(refused_at_m(scene, &verdict), 33, 1);
    assert_int_equal(verdict.cause, GUARD_LAND);
    assert_false(verdict.cornered);
    assert_near(verdict.trajectory->points[0].speed_mps, -scene->vessel.limits.sternway_mps, 0.01);

    /* To get the helm back, the proposal must be good for longer. */
    const struct guard refusing = scene->guard;
    scene->situation.own.position.y -= 6;
    assert_int_equal(review(scene, 0, CRUISE_MPS).cause, GUARD_LAND);
    scene->guard = refusing;
    scene->situation.own.position.y -= 14;
    assert_int_equal(review(scene, 0, CRUISE_MPS).cause, GUARD_PASSED);
}

TEST(the_prediction_starts_from_what_is_measured_and_remembers_the_drive)
{
    struct guard_scene *scene = guard_scene_open();
    const struct sweep_boat *boat = &scene->guard.boat;
    review(scene, 0, CRUISE_MPS);
    assert_near(vessel_thrust(&boat->motion), 1, 0.01);
    assert_near(boat->command.throttle, vessel_throttle_for(&scene->vessel, CRUISE_MPS), 0.01);
    guard_scene_set_way(scene, 90, 2, (struct vec2){0});
    scene->situation.own.turn_rate_radps = 0.2;
    scene->situation.own.helm = -1;
    for (int step = 0; step < 10; step++) {
        review(scene, 90, 0);
    }
    assert_near(boat->command.throttle, -0.5, 1e-9);
    assert_near(boat->heading_rad, M_PI / 2 + 0.1, 0.03);
    assert_near(boat->motion.surge_mps, 1.7, 0.2);
    assert_near(boat->motion.helm, -0.67, 0.01);
}

TEST(with_a_strong_stream_behind_it_the_boat_turns_and_does_not_back)
{
    for (int side = -1; side <= 1; side += 2) {
        struct guard_scene *scene = guard_scene_open();
        struct verdict verdict = {0};
        guard_scene_set_basin(scene, side > 0 ? -30 : -FAR, -FAR, side > 0 ? FAR : 30, 0);
        guard_scene_set_way(scene, 0, 2, (struct vec2){0, 4});
        assert_near(refused_at_m(scene, &verdict), 96, 2);
        const struct trajectory_point *point = verdict.trajectory->points;
        const struct vec2 way =
            vec2_sub(vec2_polar(point->course_rad, point->speed_mps), (struct vec2){0, 4});
        assert_near(vec2_bearing_rad(way), side * 150 * DEGREE_RAD, 0.01);
        assert_between(vec2_length(way), 5.99, 6.16);
    }
}

TEST(a_collision_course_is_refused_for_the_vessel_that_is_in_the_way)
{
    struct guard_scene *scene = guard_scene_open();
    struct verdict verdict = {0};
    guard_scene_add(scene, (struct vec2){300, 0}, 0, 4);
    const struct target *target = guard_scene_add(scene, (struct vec2){0, 10}, 180, 6);
    assert_near(refused_at_m(scene, &verdict), 79, 2);
    assert_int_equal(verdict.cause, GUARD_VESSEL);
    assert_ptr_equal(verdict.target, target);
    assert_false(verdict.cornered);
}

TEST(when_the_stored_escape_fails_another_is_found)
{
    /* A vessel comes up astern in a channel with no room to turn: only speed will do. */
    struct guard_scene *scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
    guard_scene_set_basin(scene, -10, -FAR, 10, FAR);
    guard_scene_add(scene, (struct vec2){0, -35}, 0, 5.5);
    assert_steers(review(scene, NAN, 0), 0, 1.5 * CRUISE_MPS);

    /* With a little more room, a step aside lets a faster one by. */
    for (int side = -1; side <= 1; side += 2) {
        scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
        guard_scene_set_basin(scene, side > 0 ? -10 : -22, -FAR, side > 0 ? 22 : 10, FAR);
        guard_scene_add(scene, (struct vec2){-side * 3, -110}, 0, 10);
        assert_steers(review(scene, NAN, 0), side * 20, CRUISE_MPS);
        assert_near(scene->guard.held.escape.ending.speed_mps, CRUISE_MPS, 0.01);
        assert_near(scene->guard.held.escape.ending_from_s, 100.5 + 2.25 + 1.8, 0.05);
    }

    /* At rest in a dead end, with a vessel about to cross the bow. */
    scene = from_open_water(30, 0, (struct vec2){0});
    guard_scene_add(scene, vec2_add(vec2_polar(-M_PI / 3, 60), vec2_polar(M_PI / 6, 4)), 120, 4);
    guard_scene_add(scene, vec2_polar(M_PI / 6, 15), 120, 0)->length_m = 300;
    const struct verdict verdict = review(scene, NAN, 0);
    assert_steers(verdict, 30, -scene->vessel.limits.sternway_mps);
    assert_false(verdict.cornered);
}

TEST(legs_are_sailed_at_the_present_speed_within_limits)
{
    static const double speeds_mps[][2] = {{1, 2.05}, {3, 3}, {6, CRUISE_MPS}};
    for (size_t index = 0; index < COUNT_OF(speeds_mps); index++) {
        struct guard_scene *scene = guard_scene_open();
        guard_scene_set_way(scene, 0, speeds_mps[index][0], (struct vec2){0});
        guard_scene_add(scene, (struct vec2){0, -30}, 0, speeds_mps[index][1] - 0.1);
        assert_steers(review(scene, NAN, 0), 0, speeds_mps[index][1]);
    }
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_way(scene, 180, 6, (struct vec2){0, 6});
    review(scene, NAN, 0);
    assert_near(scene->guard.held.escape.leg.speed_mps, 7.7 - 6, 1e-6);
}

TEST(water_is_not_open_while_the_fastest_run_could_reach_anything)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_way(scene, 0, 7.7, (struct vec2){0, 7});
    guard_scene_set_basin(scene, -FAR, -FAR, FAR, 150);
    assert_int_equal(review(scene, 0, 14.7).cause, GUARD_LAND);
}

TEST(cornered_it_prefers_the_proposal_but_does_not_let_it_creep_in)
{
    struct guard_scene *scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
    guard_scene_set_basin(scene, -5, -FAR, 5, FAR);
    struct verdict verdict = review(scene, 0, 4);
    assert_int_equal(verdict.cause, GUARD_PASSED);
    assert_true(verdict.cornered);

    /* Each step is too small to be clearly worse than the last. */
    int steps = 0;
    for (; verdict.cause == GUARD_PASSED && steps < 100; steps++) {
        scene->situation.own.position.x += 0.05;
        verdict = review(scene, 0, 4);
    }
    assert_between(steps, 5, 20);
    assert_true(verdict.cornered);

    /* The next corner is judged by itself. */
    scene->situation.waters.chart = NULL;
    assert_false(review(scene, 0, 4).cornered);
    guard_scene_set_basin(scene, -3, -FAR, 3, FAR);
    assert_int_equal(review(scene, 0, 4).cause, GUARD_PASSED);
}

TEST(a_jump_onto_land_leaves_the_boat_on_its_escape)
{
    static const struct {
        double error_m;
        double shore_m;
        bool keeps;
    } cases[] = {{8, -5, true}, {6, -5, false}, {8, 2, false}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct guard_scene *scene = from_open_water(0, 3, (struct vec2){0});
        guard_scene_set_basin(scene, -FAR, -FAR, cases[index].shore_m, FAR);
        scene->situation.own.position_error_m = cases[index].error_m;
        const struct verdict verdict = review(scene, NAN, 0);
        assert_true(verdict.cornered);
        assert_int_equal(verdict.trajectory->points[0].course_rad == 0, cases[index].keeps);
    }
}

TEST(a_lack_within_the_noise_raises_no_alarm)
{
    struct guard_scene *scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
    guard_scene_set_basin(scene, -6.6, -FAR, 6.6, FAR);
    const struct verdict verdict = review(scene, 0, CRUISE_MPS);
    assert_int_equal(verdict.cause, GUARD_PASSED);
    assert_false(verdict.cornered);
    assert_false(review(scene, NAN, 0).cornered);
}

TEST(cornered_it_keeps_to_its_side_unless_the_other_is_clearly_better)
{
    struct guard_scene *scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
    struct target *target = guard_scene_add(scene, (struct vec2){-0.5, 170}, 180, 8);
    target->beam_m = 20;
    target->length_m = 200;

    static const double steps[][2] = {{-0.5, 1}, {1, 1}, {8, -1}, {-1, -1}};
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        target->position.x = steps[index][0];
        scene->guard.boat.motion.sway_mps = 0;
        const struct verdict verdict = review(scene, NAN, 0);
        assert_true(verdict.cornered);
        assert_true(verdict.trajectory->points[0].course_rad * steps[index][1] > 0);
    }
}

TEST(a_quick_boat_has_legs_of_some_length_at_any_time_of_day)
{
    struct guard_scene *scene = guard_scene_open();
    scene->params.vessel_yaw_time_s = scene->params.vessel_helm_time_s = 0.3;
    guard_scene_refit(scene);
    scene->situation.time_s = 2e9;
    assert_int_equal(review(scene, 0, 3).cause, GUARD_PASSED);
    assert_near(scene->guard.held.escape.ending_from_s, 2e9 + 10.5, 1e-3);
}

TEST(of_two_equal_sides_it_takes_starboard_and_remembers_the_kind)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_add(scene, (struct vec2){0, 150}, 180, 6);
    assert_steers(review(scene, NAN, 0), 20, CRUISE_MPS);
    assert_int_equal(scene->guard.held.kind, 7);
}

/* How far to starboard the vessel must be found before the boat gives up its turn that way. */
static double changes_side_at_m(double range_m)
{
    struct guard_scene *scene = from_open_water(0, CRUISE_MPS, (struct vec2){0});
    struct target *target = guard_scene_add(scene, (struct vec2){-0.5, 100 + range_m}, 180, 8);
    target->beam_m = 20;
    target->length_m = 200;
    assert_true(review(scene, NAN, 0).trajectory->points[0].course_rad > 0);
    const struct guard turning = scene->guard;
    const double time_s = scene->situation.time_s;
    for (int tenth = -5; tenth < 200; tenth++) {
        target->position.x = tenth / 10.0;
        scene->guard = turning;
        scene->situation.time_s = time_s;
        if (review(scene, NAN, 0).trajectory->points[0].course_rad < 0) {
            break;
        }
    }
    return target->position.x;
}

TEST(the_worse_the_corner_the_more_it_takes_to_change_sides)
{
    assert_near(changes_side_at_m(65), 5.3, 0.5);
    assert_near(changes_side_at_m(100), 6.2, 0.5);
}

/* The farthest north that the boat gets on the escape that the guard holds. */
static double escapes_to_m(const struct guard_scene *scene)
{
    struct sweep_point points[SWEEP_MAX_POINTS];
    const struct guard *guard = &scene->guard;
    const struct sweep sweep =
        sweep_predict(points, &scene->situation, guard->boat, &guard->held.escape);
    double north_m = 0;
    for (size_t index = 0; index < sweep.count; index++) {
        north_m = greater(north_m, points[index].position.y);
    }
    return north_m;
}

TEST(a_ship_that_closes_a_channel_is_not_rammed_to_spare_the_margins_of_the_banks)
{
    for (int bank_m = 8; bank_m <= 32; bank_m += 8) {
        for (int range_m = 60; range_m <= 180; range_m += 30) {
            struct guard_scene *scene = from_open_water(0, 3, (struct vec2){0, 1});
            guard_scene_set_basin(scene, -bank_m, -FAR, bank_m, FAR);
            guard_scene_add(scene, (struct vec2){0, range_m}, 90, 0)->length_m = 80;
            review(scene, 0, 4);
            assert_between(escapes_to_m(scene), 0, range_m - 2 - 3.5);
        }
    }
}

TEST(in_a_stream_with_no_room_to_turn_the_boat_may_go_on_slowly_or_back)
{
    struct guard_scene *scene = from_open_water(0, 2, (struct vec2){0, 0.7});
    guard_scene_set_basin(scene, -14, -FAR, 14, 130);
    assert_steers(review(scene, NAN, 0), 0, CRUISE_MPS / 4);

    scene = from_open_water(0, 2, (struct vec2){0, 0.7});
    guard_scene_set_basin(scene, -14, -FAR, 14, 50);
    const struct verdict verdict = review(scene, NAN, 0);
    assert_steers(verdict, 0, -scene->vessel.limits.sternway_mps);
    assert_false(verdict.cornered);
}

/* The range at which the guard takes the helm from a boat that stands on towards a vessel. */
static double dodges_at_m(double shore_m, double speed_mps)
{
    struct guard_scene *scene = guard_scene_open();
    struct verdict verdict = {0};
    guard_scene_set_basin(scene, -FAR, shore_m, FAR, FAR);
    guard_scene_add(scene, (struct vec2){0, 10}, 180, speed_mps);
    const double range_m = refused_at_m(scene, &verdict);
    assert_int_equal(verdict.cause, GUARD_VESSEL);
    return range_m;
}

TEST(a_vessel_that_must_turn_for_the_shore_is_dodged_later_but_still_dodged)
{
    assert_between(dodges_at_m(-300, 6), 30, dodges_at_m(-FAR, 6) - 6);
    assert_near(dodges_at_m(-300, 0), dodges_at_m(-FAR, 0), 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_safe_proposal_passes_untouched),
        cmocka_unit_test(nonsense_is_refused_and_a_guard_without_an_escape_stops),
        cmocka_unit_test(wrong_positions_cannot_steer_the_boat),
        cmocka_unit_test(
            the_stored_escape_is_the_last_proposal_and_then_a_stop_until_a_pause_outdates_it),
        cmocka_unit_test(in_a_stream_the_escape_stems_it),
        cmocka_unit_test(a_course_for_land_passes_only_while_an_escape_remains),
        cmocka_unit_test(the_prediction_starts_from_what_is_measured_and_remembers_the_drive),
        cmocka_unit_test(with_a_strong_stream_behind_it_the_boat_turns_and_does_not_back),
        cmocka_unit_test(a_collision_course_is_refused_for_the_vessel_that_is_in_the_way),
        cmocka_unit_test(when_the_stored_escape_fails_another_is_found),
        cmocka_unit_test(legs_are_sailed_at_the_present_speed_within_limits),
        cmocka_unit_test(water_is_not_open_while_the_fastest_run_could_reach_anything),
        cmocka_unit_test(cornered_it_prefers_the_proposal_but_does_not_let_it_creep_in),
        cmocka_unit_test(a_jump_onto_land_leaves_the_boat_on_its_escape),
        cmocka_unit_test(a_lack_within_the_noise_raises_no_alarm),
        cmocka_unit_test(cornered_it_keeps_to_its_side_unless_the_other_is_clearly_better),
        cmocka_unit_test(a_quick_boat_has_legs_of_some_length_at_any_time_of_day),
        cmocka_unit_test(of_two_equal_sides_it_takes_starboard_and_remembers_the_kind),
        cmocka_unit_test(the_worse_the_corner_the_more_it_takes_to_change_sides),
        cmocka_unit_test(a_vessel_that_must_turn_for_the_shore_is_dodged_later_but_still_dodged),
        cmocka_unit_test(
            a_ship_that_closes_a_channel_is_not_rammed_to_spare_the_margins_of_the_banks),
        cmocka_unit_test(in_a_stream_with_no_room_to_turn_the_boat_may_go_on_slowly_or_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
