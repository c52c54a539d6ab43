/* The guard's geometry and margins, on sweeps that are made by hand. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "tests/pilot/guard_scene.h"

#define FAR 5000
#define LAND_MARGIN_M 7.25 /* half of 7 m, and a quarter of 15 m */
#define MOORED_MARGIN_M 3.75
#define HALF_BEAM_M 1.2

static const struct room_gained all = {.distance_m = {INFINITY, INFINITY, INFINITY}};

/* The boat heads north and moves steadily from the origin, while its error grows from 0. */
static struct room sail(const struct guard_scene *scene, const struct room_gained *gained,
                        struct vec2 velocity, double for_s, double error_m)
{
    const struct sweep_point points[] = {
        {0, {0, 0}, {0, 1}, 0},
        {for_s / 4, vec2_scale(velocity, for_s / 4), {0, 1}, error_m / 4},
        {for_s, vec2_scale(velocity, for_s), {0, 1}, error_m}};
    const struct sweep sweep = {points, 3, greater(vec2_length(velocity), 20)};
    return room_measure(&scene->situation, gained, sweep, INFINITY);
}

static bool is_clear(const struct guard_scene *scene, double for_s)
{
    return sail(scene, &all, (struct vec2){0}, for_s, 0).lack_m == 0;
}

/* The room is kept at this value and lost just below it. */
static void assert_limit(struct guard_scene *scene, double *value, double limit, double for_s)
{
    *value = limit + copysign(0.05, limit);
    assert_true(is_clear(scene, for_s));
    *value = limit - copysign(0.05, limit);
    assert_false(is_clear(scene, for_s));
}

TEST(the_margin_from_land_grows_with_doubt_and_with_the_error_of_the_sweep)
{
    struct guard_scene *scene = guard_scene_open();
    for (int doubt_m = 0; doubt_m <= 100; doubt_m += 50) {
        scene->situation.own.position_error_m = doubt_m;
        guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M + 1.5 * doubt_m + 0.05, FAR);
        assert_true(is_clear(scene, 60));
        assert_true(sail(scene, &all, (struct vec2){0}, 60, 0.1).lack_m > 0);
        guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M + 1.5 * doubt_m - 0.05, FAR);
        assert_false(is_clear(scene, 60));
    }
}

TEST(a_fence_is_kept_as_land_is)
{
    struct guard_scene *scene = guard_scene_open();
    struct fences fences = {1, {{.inclusion = true, .vertex_count = 1}}, {{0, 0}}};
    scene->situation.waters.fences = &fences;
    assert_limit(scene, &fences.items[0].radius_m, LAND_MARGIN_M, 60);
    assert_null(sail(scene, &all, (struct vec2){0}, 60, 0).target);
}

TEST(margins_are_measured_between_outlines)
{
    struct guard_scene *scene = guard_scene_open();
    struct target *target = guard_scene_add(scene, (struct vec2){0}, 0, 0);
    for (int side = -1; side <= 1; side += 2) {
        target->position = (struct vec2){0, 9};
        assert_limit(scene, &target->position.x, side * (2 + HALF_BEAM_M + MOORED_MARGIN_M), 60);
        target->position = (struct vec2){1, 0};
        assert_limit(scene, &target->position.y, side * (10 + 3.5 + MOORED_MARGIN_M), 60);
    }
    target->ahead = (struct vec2){1, 0};
    assert_limit(scene, &target->position.y, 2 + 3.5 + MOORED_MARGIN_M, 60);

    /* A circle, at 3 to 4 from the bow, where the boat's corner reaches out towards it. */
    target->ahead = (struct vec2){0};
    const double range_m = 10 + 0.8 * 3.5 + 0.6 * HALF_BEAM_M + MOORED_MARGIN_M;
    target->position = (struct vec2){0.6 * range_m, 0};
    assert_limit(scene, &target->position.y, 0.8 * range_m, 60);
}

TEST(doubt_about_both_positions_widens_the_margin_unless_the_track_is_young)
{
    struct guard_scene *scene = guard_scene_open();
    struct target *target = guard_scene_add(scene, (struct vec2){0}, 0, 0);
    scene->situation.own.position_error_m = 3;
    target->position_error_m = 4;
    target->velocity_error_mps = 1;
    assert_limit(scene, &target->position.x, 2 + HALF_BEAM_M + MOORED_MARGIN_M + 5, 60);
    target->established = false;
    assert_limit(scene, &target->position.x, 2 + HALF_BEAM_M + MOORED_MARGIN_M, 60);
}

TEST(the_margin_from_a_vessel_follows_its_beam_the_closing_speed_and_the_doubt_of_its_velocity)
{
    struct guard_scene *scene = guard_scene_open();
    struct target *target = guard_scene_add(scene, (struct vec2){0, 45}, 180, 7.9);
    assert_limit(scene, &target->position.x, 2 + 2 * HALF_BEAM_M + 3, 60);
    target->beam_m = 16;
    assert_limit(scene, &target->position.x, 8 + HALF_BEAM_M + 4 + 3, 60);
    target->velocity_error_mps = 0.4;
    target->established = false;
    assert_limit(scene, &target->position.x, 8 + HALF_BEAM_M + 4 + 3, 60);
    target->established = true;
    target->position.y = 150;
    assert_limit(scene, &target->position.x, 8 + HALF_BEAM_M + 4 + 3 + 2, 60);
}

TEST(a_vessel_counts_for_as_long_as_it_takes_to_get_out_of_its_way)
{
    static const struct {
        double beam_m;
        bool established;
        double counts_s;
    } cases[] = {{4.1, true, 31}, {41, true, 40}, {4.1, false, 10}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct guard_scene *scene = guard_scene_open();
        struct target *target = guard_scene_add(scene, (struct vec2){0}, 180, 10);
        target->beam_m = cases[index].beam_m;
        target->established = cases[index].established;
        const double touching_m = 13.5 + greater(HALF_BEAM_M, target->beam_m / 4) + 3.5;
        target->position.y = touching_m + 10 * (cases[index].counts_s + 0.3);
        assert_true(is_clear(scene, 60));
        target->position.y -= 6;
        assert_false(is_clear(scene, 60));
    }
}

TEST(a_turn_is_carried_on_for_ten_seconds)
{
    /* From north to east on a radius of 64 m, and then straight on along a line near y = 60. */
    for (int side = -1; side <= 1; side += 2) {
        struct guard_scene *scene = guard_scene_open();
        struct target *target = guard_scene_add(scene, (struct vec2){-side * 250, -70}, 0, 10);
        target->turn_rate_radps = side * M_PI / 20;
        assert_false(is_clear(scene, 60));
        target->position.y = -88;
        assert_true(is_clear(scene, 60));
        target->position.y = -62;
        assert_true(is_clear(scene, 60));
    }
}

static double lack_at_rest_m(const struct guard_scene *scene)
{
    return sail(scene, &all, (struct vec2){0}, 1e-3, 0).lack_m;
}

TEST(a_lack_is_worse_when_it_is_deeper_sooner_longer_or_from_something_fixed)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M - 2, FAR);
    assert_near(lack_at_rest_m(scene), 4, 0.05);
    assert_near(sail(scene, &all, (struct vec2){0}, 60, 0).lack_m, 4 + 4 * 20 * log(4) / 30, 0.1);
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M + 20, FAR);
    assert_near(sail(scene, &all, (struct vec2){1.1, 0}, 20, 0).lack_m, 2, 0.2);

    scene = guard_scene_open();
    struct target *target = guard_scene_add(scene, (struct vec2){0.5, 3}, 0, CRUISE_MPS);
    assert_near(lack_at_rest_m(scene), 1.5 + 2 * HALF_BEAM_M + 25 * 3, 0.05);
    target->established = false; /* it may be clutter, so the contact is not counted */
    assert_near(lack_at_rest_m(scene), 1.5 + 2 * HALF_BEAM_M, 0.05);
    target->position = (struct vec2){0, -9.5};
    assert_near(lack_at_rest_m(scene), 2 + 2 * HALF_BEAM_M, 0.05);
}

TEST(a_wide_doubt_counts_for_little_beside_the_last_metres)
{
    struct guard_scene *scene = guard_scene_open();
    scene->situation.own.position_error_m = 20;
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M + 15, FAR);
    assert_near(lack_at_rest_m(scene), 2 * 15, 0.7);
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M - 3, FAR);
    assert_near(lack_at_rest_m(scene), 2 * (30 + 3 * 7.5), 4);
}

TEST(lacks_add_up_and_the_worst_is_named)
{
    struct guard_scene *scene = guard_scene_open();
    const double limit_m = 2 + HALF_BEAM_M + MOORED_MARGIN_M;
    guard_scene_add(scene, (struct vec2){limit_m - 1, 0}, 0, 0);
    const struct target *worst = guard_scene_add(scene, (struct vec2){3 - limit_m, 0}, 0, 0);
    guard_scene_add(scene, (struct vec2){limit_m - 2, 0}, 0, 0);
    assert_near(lack_at_rest_m(scene), 12, 0.2);
    assert_ptr_equal(sail(scene, &all, (struct vec2){0}, 1, 0).target, worst);
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M - 4, FAR);
    assert_near(lack_at_rest_m(scene), 20, 0.3);
    assert_null(sail(scene, &all, (struct vec2){0}, 1, 0).target);

    const struct sweep_point points[] = {{0, .ahead = {0, 1}}, {60, .ahead = {0, 1}}};
    assert_between(room_measure(&scene->situation, &all, (struct sweep){points, 2, 20}, 5).lack_m,
                   5, 9);
}

/* However long its steps are, the search must not step over a small, fast vessel. */
TEST(nothing_that_would_touch_is_stepped_over)
{
    struct random random = random_stream(1, "room");
    for (int trial = 0; trial < 500; trial++) {
        struct guard_scene *scene = guard_scene_open();
        const struct vec2 velocity =
            vec2_polar(random_uniform(&random, -4, 4), random_uniform(&random, 0.5, 10));
        const double speed_mps = trial % 4 ? random_uniform(&random, 0.5, 25) : 0;
        struct target *target =
            guard_scene_add(scene, (struct vec2){0}, random_uniform(&random, 0, 360), speed_mps);
        target->length_m = target->beam_m = 1;
        target->position =
            vec2_scale(vec2_sub(velocity, target->velocity), random_uniform(&random, 0, 28));
        const struct sweep_point points[] = {{0, {0, 0}, {0, 1}, 0},
                                             {60, vec2_scale(velocity, 60), {0, 1}, 0}};
        const struct sweep sweep = {points, 2, vec2_length(velocity)};
        assert_true(room_measure(&scene->situation, &all, sweep, 0).lack_m > 0);
    }
}

TEST(no_more_is_asked_than_has_been_gained)
{
    struct guard_scene *scene = guard_scene_open();
    struct own_state *own = &scene->situation.own;
    struct room_gained gained = {0};
    guard_scene_set_basin(scene, -FAR, -FAR, -5, FAR);
    guard_scene_add(scene, (struct vec2){5, 0}, 0, 0);
    guard_scene_add(scene, (struct vec2){50, 0}, 0, 0);
    own->position_error_m = 3;
    room_gain(&gained, &scene->situation, true);
    assert_near(gained.distance_m[ROOM_CHART], -5 - 2.2, 1e-6);
    assert_near(gained.distance_m[ROOM_MOORED], 1.8 - 2.2, 1e-6);
    assert_true(gained.distance_m[ROOM_FENCES] == INFINITY);
    assert_true(sail(scene, &gained, (struct vec2){-1, 0}, 60, 0).lack_m == 0);
    assert_true(sail(scene, &gained, (struct vec2){0.1, 0}, 60, 0).lack_m > 0);

    /* It is a ratchet, and only a fixed vessel is allowed for. */
    scene->targets[0].fixed = false;
    assert_true(sail(scene, &gained, (struct vec2){-1, 0}, 60, 0).lack_m > 0);
    own->position_error_m = 0.5;
    static const double steps[][2] = {
        {-10, 3.3}, {-6, 3.3}, {-22, 15.3}, {-23, INFINITY}, {-6, INFINITY}};
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        own->position.x = steps[index][0];
        room_gain(&gained, &scene->situation, false);
        assert_near(lesser(gained.distance_m[ROOM_CHART], FAR), lesser(steps[index][1], FAR), 1e-6);
        assert_true(gained.distance_m[ROOM_MOORED] == INFINITY);
    }
}

TEST(far_inside_a_shoreline_the_boat_may_still_go_no_deeper)
{
    struct guard_scene *scene = guard_scene_open();
    const struct room_gained gained = {.distance_m = {-80, INFINITY, INFINITY}};
    guard_scene_set_basin(scene, -FAR, -FAR, -79, FAR);
    assert_true(sail(scene, &gained, (struct vec2){-0.1, 0}, 60, 0).lack_m == 0);
    assert_true(sail(scene, &gained, (struct vec2){0.1, 0}, 60, 0).lack_m > 0);
}

TEST(a_fence_that_has_just_been_crossed_is_a_fresh_start_for_fences_alone)
{
    struct guard_scene *scene = guard_scene_open();
    struct room_gained gained = all;
    struct fences fences = {1, {{.inclusion = true, .vertex_count = 1, .radius_m = 2}}, {{0, 0}}};
    scene->situation.waters.fences = &fences;
    guard_scene_set_basin(scene, -FAR, -FAR, 3, FAR);
    for (int look = 0; look < 2; look++) {
        room_gain(&gained, &scene->situation, false);
        assert_near(gained.distance_m[ROOM_FENCES], 0.8, 1e-6);
        assert_true(gained.distance_m[ROOM_CHART] == INFINITY);
        fences.items[0].radius_m = 1;
    }
}

TEST(both_outlines_turn)
{
    struct guard_scene *scene = guard_scene_open();
    /* A long ship swings on the spot, and its bow reaches the boat only one way round. */
    struct target *target = guard_scene_add(scene, (struct vec2){-60, -60}, 0, 1e-3);
    target->length_m = 200;
    scene->situation.own.velocity = (struct vec2){0};
    const struct sweep_point still[] = {{0, .ahead = {0, 1}}, {60, .ahead = {0, 1}}};
    for (int side = -1; side <= 1; side += 2) {
        target->position.x = side * 60;
        target->turn_rate_radps = -side * 0.15;
        assert_true(room_measure(&scene->situation, &all, (struct sweep){still, 2, 1}, 0).lack_m >
                    0);
        target->turn_rate_radps *= -1;
        assert_true(room_measure(&scene->situation, &all, (struct sweep){still, 2, 1}, 0).lack_m ==
                    0);
    }

    /* The boat's bow points at a moored boat at first, and then no longer. */
    scene = guard_scene_open();
    guard_scene_add(scene, (struct vec2){8.25, 0}, 0, 0);
    const struct sweep_point turning[] = {{0, .ahead = {1, 0}}, {60, .ahead = {0, 1}}};
    assert_between(room_measure(&scene->situation, &all, (struct sweep){turning, 2, 20}, 0).lack_m,
                   2, 2.1);
}

TEST(a_growing_error_is_not_stepped_over)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_basin(scene, -FAR, -FAR, LAND_MARGIN_M + 70, FAR);
    const struct sweep_point points[] = {{0, .ahead = {0, 1}}, {60, {0, 0}, {0, 1}, 80}};
    assert_true(room_measure(&scene->situation, &all, (struct sweep){points, 2, 1}, 0).lack_m > 0);

    scene = guard_scene_open();
    guard_scene_add(scene, (struct vec2){40, 0}, 0, 0.1)->velocity_error_mps = 8;
    const struct sweep_point still[] = {{0, .ahead = {0, 1}}, {60, .ahead = {0, 1}}};
    assert_true(room_measure(&scene->situation, &all, (struct sweep){still, 2, 4.1}, 0).lack_m > 0);
}

TEST(a_contact_is_worse_than_a_lost_margin_and_worse_at_speed)
{
    struct guard_scene *scene = guard_scene_open();
    guard_scene_set_basin(scene, -3.6, -FAR, FAR, FAR);
    const double scraping_m = sail(scene, &all, (struct vec2){0, 4}, 60, 5).lack_m;

    scene = guard_scene_open();
    struct target *target = guard_scene_add(scene, (struct vec2){0, 200}, 90, 0);
    const double ramming_m = sail(scene, &all, (struct vec2){0, 4}, 60, 0).lack_m;
    assert_true(ramming_m > scraping_m);
    target->position.y = 50;
    assert_true(sail(scene, &all, (struct vec2){0, 1}, 60, 0).lack_m < ramming_m / 2);
}

TEST(an_absurd_speed_ends_the_search_and_does_not_pass)
{
    static const double speeds_mps[] = {1e5, 1e30, INFINITY};
    struct guard_scene *scene = guard_scene_open();
    const struct sweep_point points[] = {{0, .ahead = {0, 1}}, {60, .ahead = {0, 1}}};
    for (size_t index = 0; index < COUNT_OF(speeds_mps); index++) {
        const struct sweep sweep = {points, 2, speeds_mps[index]};
        assert_true(room_measure(&scene->situation, &all, sweep, INFINITY).lack_m > 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_margin_from_land_grows_with_doubt_and_with_the_error_of_the_sweep),
        cmocka_unit_test(a_fence_is_kept_as_land_is),
        cmocka_unit_test(margins_are_measured_between_outlines),
        cmocka_unit_test(doubt_about_both_positions_widens_the_margin_unless_the_track_is_young),
        cmocka_unit_test(
            the_margin_from_a_vessel_follows_its_beam_the_closing_speed_and_the_doubt_of_its_velocity),
        cmocka_unit_test(a_vessel_counts_for_as_long_as_it_takes_to_get_out_of_its_way),
        cmocka_unit_test(a_turn_is_carried_on_for_ten_seconds),
        cmocka_unit_test(a_lack_is_worse_when_it_is_deeper_sooner_longer_or_from_something_fixed),
        cmocka_unit_test(a_wide_doubt_counts_for_little_beside_the_last_metres),
        cmocka_unit_test(lacks_add_up_and_the_worst_is_named),
        cmocka_unit_test(nothing_that_would_touch_is_stepped_over),
        cmocka_unit_test(no_more_is_asked_than_has_been_gained),
        cmocka_unit_test(far_inside_a_shoreline_the_boat_may_still_go_no_deeper),
        cmocka_unit_test(a_fence_that_has_just_been_crossed_is_a_fresh_start_for_fences_alone),
        cmocka_unit_test(both_outlines_turn),
        cmocka_unit_test(a_growing_error_is_not_stepped_over),
        cmocka_unit_test(a_contact_is_worse_than_a_lost_margin_and_worse_at_speed),
        cmocka_unit_test(an_absurd_speed_ends_the_search_and_does_not_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
