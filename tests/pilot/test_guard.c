/* Single verdicts of the guard. test_adversary.c sails it against hostile policies. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "pilot/guard/guard.h"
#include "planner/avoid/encounter.h"
#include "tests/planner/avoid/scene.h"

static const struct manoeuvre ahead = {0, SCENE_SPEED_MPS};

static struct verdict review(const struct scene *scene, double course_deg, double speed_mps)
{
    return guard_review(&scene->situation, (struct manoeuvre){course_deg * DEGREE_RAD, speed_mps});
}

TEST(a_safe_proposal_passes_untouched)
{
    struct scene scene;
    scene_init(&scene);
    scene_add_vessel(&scene, (struct vec2){-300, 300}, 180, 4);
    scene_add_vessel(&scene, (struct vec2){4000, 300}, 180, 4);
    const struct verdict verdict = guard_review(&scene.situation, (struct manoeuvre){0.3, 3});
    assert_int_equal(verdict.cause, GUARD_PASSED);
    assert_false(verdict.cornered);
    assert_near(verdict.manoeuvre.course_rad, 0.3, 0);
    assert_near(verdict.manoeuvre.speed_mps, 3, 0);
}

TEST(a_collision_course_passes_only_while_an_escape_remains)
{
    struct scene scene;
    scene_init(&scene);
    struct target *target = scene_add_vessel(&scene, (struct vec2){0, 480}, 180, 4);
    assert_int_equal(guard_review(&scene.situation, ahead).cause, GUARD_PASSED);

    target->position.y = 280;
    const struct verdict verdict = guard_review(&scene.situation, ahead);
    assert_int_equal(verdict.cause, GUARD_VESSEL);
    assert_ptr_equal(verdict.target, target);
    assert_false(verdict.cornered);
    assert_between(verdict.manoeuvre.course_rad / DEGREE_RAD, 15, 90);
    const struct vec2 velocity =
        vec2_polar(verdict.manoeuvre.course_rad, verdict.manoeuvre.speed_mps);
    assert_between(
        encounter_closest_approach(target->position, vec2_sub(target->velocity, velocity))
            .distance_m,
        50, 150);
}

TEST(a_turn_to_port_is_refused_where_the_rules_bind)
{
    struct scene scene;
    scene_init(&scene);
    scene_add_vessel(&scene, (struct vec2){0, 1200}, 180, 4);
    const struct verdict verdict = review(&scene, -40, SCENE_SPEED_MPS);
    assert_int_equal(verdict.cause, GUARD_RULES);
    assert_between(verdict.manoeuvre.course_rad / DEGREE_RAD, -4, 20);

    scene.situation.crowded = true;
    assert_int_equal(review(&scene, -40, SCENE_SPEED_MPS).cause, GUARD_PASSED);
}

TEST(crossing_close_ahead_of_a_vessel_from_starboard_is_refused)
{
    struct scene scene;
    scene_init(&scene);
    /* Held, this would pass 64 m from her: far enough, but across her bow. */
    scene_add_vessel(&scene, (struct vec2){190, 100}, 270, SCENE_SPEED_MPS);
    assert_int_equal(guard_review(&scene.situation, ahead).cause, GUARD_RULES);
}

TEST(land_and_fences_turn_the_boat_in_time)
{
    struct scene scene;
    scene_init(&scene);
    scene_set_obstacles(&scene, &(struct vec2){0, 200}, 1, 100);
    assert_int_equal(guard_review(&scene.situation, ahead).cause, GUARD_PASSED);
    scene_set_obstacles(&scene, &(struct vec2){0, 148}, 1, 100);
    assert_int_equal(guard_review(&scene.situation, ahead).cause, GUARD_LAND);

    static const struct fences fences = {
        1, {{.inclusion = true, .vertex_count = 1, .radius_m = 500}}, {{0, -452}}};
    scene.situation.waters = (struct waters){.fences = &fences};
    assert_int_equal(guard_review(&scene.situation, ahead).cause, GUARD_LAND);
    scene_release(&scene);
}

TEST(in_a_dead_end_with_the_current_behind_her_she_goes_astern_if_she_can)
{
    struct scene scene;
    scene_init(&scene);
    scene_set_obstacles(&scene, (struct vec2[]){{0, 152}, {-118, 20}, {118, 20}}, 3, 100);
    scene.situation.own.current = (struct vec2){0, 0.6};
    scene.situation.own.speed_mps = SCENE_SPEED_MPS - 0.6;
    const struct verdict verdict = guard_review(&scene.situation, ahead);
    assert_int_equal(verdict.cause, GUARD_LAND);
    assert_between(verdict.manoeuvre.speed_mps, -1.5, -0.5);

    scene.params.throttle_astern = 0;
    scene.vessel = vessel_from_params(&scene.params);
    assert_between(guard_review(&scene.situation, ahead).manoeuvre.speed_mps, 0, SCENE_SPEED_MPS);
    scene_release(&scene);
}

TEST(a_boat_drifting_bows_on_to_a_rock_is_backed_off)
{
    struct scene scene;
    scene_init(&scene);
    scene_set_obstacles(&scene, &(struct vec2){0, 112}, 1, 100);
    scene.situation.own = (struct own_state){.velocity = {0, 0.3}, .current = {0, 0.3}};
    scene.situation.previous.speed_mps = 0;
    const struct verdict verdict = review(&scene, 0, 0);
    assert_int_equal(verdict.cause, GUARD_LAND);
    assert_between(verdict.manoeuvre.speed_mps, -1.5, -0.5);
    scene_release(&scene);
}

/* A burst of thrust here would only renew the way that carries her in. */
TEST(a_boat_losing_her_way_with_room_to_spare_is_left_to_stop)
{
    struct scene scene;
    scene_init(&scene);
    scene_set_obstacles(&scene, &(struct vec2){0, 125}, 1, 100);
    scene.situation.previous.speed_mps = 0;
    for (int speed_cmps = 5; speed_cmps <= 100; speed_cmps += 5) {
        const double speed_mps = speed_cmps / 100.0;
        scene.situation.own =
            (struct own_state){.velocity = {0, speed_mps}, .speed_mps = speed_mps};
        assert_int_equal(review(&scene, 0, 0).cause, GUARD_PASSED);
    }
    scene_release(&scene);
}

TEST(without_a_reverse_gear_she_stops_only_where_she_could_turn_away)
{
    struct scene scene;
    scene_init(&scene);
    scene.params.throttle_astern = 0;
    scene.vessel = vessel_from_params(&scene.params);
    scene.situation.own = (struct own_state){.velocity = {0, 1}, .speed_mps = 1};
    scene_set_obstacles(&scene, &(struct vec2){0, 150}, 1, 100);
    assert_int_equal(review(&scene, 0, 0).cause, GUARD_PASSED);

    scene_set_obstacles(&scene, &(struct vec2){0, 136}, 1, 100);
    const struct verdict verdict = review(&scene, 0, 0);
    assert_int_equal(verdict.cause, GUARD_LAND);
    assert_between(verdict.manoeuvre.speed_mps, 1, SCENE_SPEED_MPS);
    assert_between(fabs(verdict.manoeuvre.course_rad) / DEGREE_RAD, 40, 140);
    scene_release(&scene);
}

TEST(a_boat_keeping_station_gets_out_of_the_way)
{
    struct scene scene;
    scene_init(&scene);
    scene.situation.own = (struct own_state){0};
    scene.situation.previous = scene.situation.guidance.wanted = (struct manoeuvre){0, 0};
    struct target *target = scene_add_vessel(&scene, (struct vec2){500, 0}, 270, 5);
    assert_int_equal(review(&scene, 0, 0).cause, GUARD_PASSED);
    target->position.x = 170;
    const struct verdict verdict = review(&scene, 0, 0);
    assert_int_equal(verdict.cause, GUARD_VESSEL);
    assert_between(verdict.manoeuvre.speed_mps, 1, SCENE_SPEED_MPS);
}

TEST(with_no_safe_option_it_takes_the_least_harmful_and_says_so)
{
    struct scene scene;
    scene_init(&scene);
    scene_add_vessel(&scene, (struct vec2){-8, 90}, 180, 6);
    const struct verdict verdict = review(&scene, -10, SCENE_SPEED_MPS);
    assert_true(verdict.cornered);
    assert_int_equal(verdict.cause, GUARD_VESSEL);
    assert_between(verdict.manoeuvre.course_rad / DEGREE_RAD, 30, 150);
    assert_int_equal(guard_review(&scene.situation, verdict.manoeuvre).cause, GUARD_PASSED);
}

TEST(having_chosen_a_side_it_keeps_to_it)
{
    for (int side = -1; side <= 1; side += 2) {
        struct scene scene;
        scene_init(&scene);
        scene_add_vessel(&scene, (struct vec2){0, 150}, 0, 0);
        scene.situation.previous.course_rad = side * 0.5;
        assert_between(side * guard_review(&scene.situation, ahead).manoeuvre.course_rad, 0.2, 1.2);
    }
}

TEST(nonsense_becomes_the_route_and_haste_is_slowed)
{
    struct scene scene;
    scene_init(&scene);
    static const struct manoeuvre nonsense[] = {{NAN, 1}, {INFINITY, 1}, {1, NAN}};
    for (size_t index = 0; index < COUNT_OF(nonsense); index++) {
        const struct verdict verdict = guard_review(&scene.situation, nonsense[index]);
        assert_int_equal(verdict.cause, GUARD_INVALID);
        assert_memory_equal(&verdict.manoeuvre, &ahead, sizeof ahead);
    }
    const struct verdict verdict = review(&scene, 0, 30);
    assert_int_equal(verdict.cause, GUARD_INVALID);
    assert_near(verdict.manoeuvre.speed_mps, SCENE_SPEED_MPS, 0);
}

static double any_number(struct random *random, double usual)
{
    static const double odd[] = {NAN, INFINITY, -INFINITY, 1e308, -1e308, 5e-324, -0.0, 0};
    return random_index(random, 4) ? random_uniform(random, -usual, usual)
                                   : odd[random_index(random, COUNT_OF(odd))];
}

TEST(any_proposal_in_any_scene_gives_a_manoeuvre_that_the_guard_itself_passes)
{
    struct random random = random_stream(7, "guard");
    for (int trial = 0; trial < 1500; trial++) {
        struct scene scene;
        scene_init(&scene);
        struct vec2 centres[4];
        for (size_t index = 0; index < COUNT_OF(centres); index++) {
            centres[index] =
                vec2_polar(random_uniform(&random, -M_PI, M_PI), random_uniform(&random, 0, 400));
        }
        scene_set_obstacles(&scene, centres, (size_t)trial % 5, 30);
        for (int index = 0; index < trial % 7; index++) {
            const struct vec2 position =
                vec2_polar(random_uniform(&random, -M_PI, M_PI), random_uniform(&random, 0, 400));
            scene_add_vessel(&scene, position, random_uniform(&random, 0, 360),
                             random_uniform(&random, 0, 8));
        }
        scene.situation.crowded = trial % 2;
        const struct manoeuvre proposal = {any_number(&random, 10), any_number(&random, 6)};
        const struct manoeuvre steered = guard_review(&scene.situation, proposal).manoeuvre;
        assert_between(steered.course_rad, -M_PI, M_PI);
        assert_between(steered.speed_mps, -SCENE_SPEED_MPS / 4, SCENE_SPEED_MPS);
        assert_int_equal(guard_review(&scene.situation, steered).cause, GUARD_PASSED);
        scene_release(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_safe_proposal_passes_untouched),
        cmocka_unit_test(a_collision_course_passes_only_while_an_escape_remains),
        cmocka_unit_test(a_turn_to_port_is_refused_where_the_rules_bind),
        cmocka_unit_test(crossing_close_ahead_of_a_vessel_from_starboard_is_refused),
        cmocka_unit_test(land_and_fences_turn_the_boat_in_time),
        cmocka_unit_test(in_a_dead_end_with_the_current_behind_her_she_goes_astern_if_she_can),
        cmocka_unit_test(a_boat_drifting_bows_on_to_a_rock_is_backed_off),
        cmocka_unit_test(a_boat_losing_her_way_with_room_to_spare_is_left_to_stop),
        cmocka_unit_test(without_a_reverse_gear_she_stops_only_where_she_could_turn_away),
        cmocka_unit_test(a_boat_keeping_station_gets_out_of_the_way),
        cmocka_unit_test(with_no_safe_option_it_takes_the_least_harmful_and_says_so),
        cmocka_unit_test(having_chosen_a_side_it_keeps_to_it),
        cmocka_unit_test(nonsense_becomes_the_route_and_haste_is_slowed),
        cmocka_unit_test(any_proposal_in_any_scene_gives_a_manoeuvre_that_the_guard_itself_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
