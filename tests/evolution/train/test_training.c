#include "tests/support/testing.h"

#include <string.h>

#include "evolution/train/policy_check.h"
#include "evolution/train/task.h"
#include "planner/policy/orders.h"

/* The reward for one second, in which the route ahead shortens by `gained_m` and a vessel goes
 * from one distance to another. */
static double second(struct reward_settings settings, double gained_m, double from_m, double to_m)
{
    struct reward reward = {.settings = &settings};
    struct situation situation = {.params = &params_default,
                                  .guidance = {.top_speed_mps = 4, .remaining_m = 900}};
    struct vessel_truth vessel = {.position = {from_m, 0}, .velocity = {0, 3}, .length_m = 10};
    struct truth truth = {.vessels = &vessel, .vessel_count = 1};
    const struct outcome outcome = {0};
    assert_near(reward_sailing(&reward, &situation, &truth, &outcome), 0, 0);
    truth.time_s = 1;
    vessel.position.x = to_m;
    situation.guidance.remaining_m -= gained_m;
    return reward_sailing(&reward, &situation, &truth, &outcome);
}

TEST(the_potential_is_a_difference_and_has_no_step)
{
    const struct reward_settings potential = {.potential = true};
    assert_near(second(potential, 4, 500, 500), 0, 1e-12);
    assert_true(second(potential, 4, 60, 30) < -0.1);
    assert_near(second(potential, 4, 60, 30) + second(potential, 4, 30, 60), 0, 1e-12);
    for (int decimetres = 10; decimetres < 1000; decimetres++) {
        assert_between(second(potential, 4, decimetres / 10.0, decimetres / 10.0 + 0.1), -1e-12,
                       0.005);
    }
}

TEST(closeness_and_lost_ground_cost_more)
{
    const struct reward_settings threat = {.threat = true};
    assert_near(second(threat, 0, 200, 200), second((struct reward_settings){0}, 0, 10, 10), 0);
    assert_true(second(threat, 0, 45, 45) < second(threat, 0, 200, 200));
    assert_true(second(threat, 0, 20, 20) < 2 * second(threat, 0, 45, 45));

    const struct reward_settings backwards = {.backwards = true};
    const double still = second(backwards, 0, 500, 500);
    assert_true(still - second(backwards, -4, 500, 500) >
                2 * (second(backwards, 4, 500, 500) - still));
}

TEST(a_plan_costs_what_the_scorer_foresees_and_the_switches_allow)
{
    const struct reward_settings all = {
        .threat = true, .foresight = true, .rules = true, .helm = 1};
    const struct candidate plans[] = {
        {.change_s = 5}, {.price.rules_s = 20}, {.price.traffic_s = 20}, {.price.land_s = 20}};
    assert_near(reward_plan(&(struct reward){.settings = &all}, &(struct candidate){0}, 2), 0, 0);
    for (size_t index = 0; index < COUNT_OF(plans); index++) {
        const struct reward none = {.settings = &(struct reward_settings){0}};
        assert_true(reward_plan(&(struct reward){.settings = &all}, &plans[index], 2) < -0.1);
        assert_near(reward_plan(&none, &plans[index], 2), 0, 0);
    }
}

TEST(scenes_start_and_end_in_clear_water_for_any_vessel)
{
    const struct scene_settings settings = {0.6, 10, 60, 0.8, 0.3, 0.5, 0};
    struct params vessel = params_default;
    struct random random = random_stream(1, "scenes");
    for (int check = 0; check < 200; check++) {
        vessel.safety_passing_distance_m = random_uniform(&random, 10, 200);
        struct scene scene;
        scene_draw(&scene, &settings, &vessel, random_uniform(&random, 0, 1), &random);
        const struct scenario *scenario = &scene.scenario;
        const struct waters waters = {.chart = scene.seabed ? scene.seabed : scene.chart};
        const double room_m = scene.params.safety_passing_distance_m;
        struct error error;
        assert_succeeds(params_check(&scene.params, &error), error);
        assert_succeeds(params_check(&scene.hull, &error), error);
        assert_near(waters_clearance_m(&waters, scenario->start, room_m), room_m, 0);
        assert_near(waters_clearance_m(&waters, scenario->waypoints[0].position, room_m), room_m,
                    0);
        for (size_t index = 0; index < scenario->traffic_count; index++) {
            assert_true(vec2_distance(scenario->traffic[index].position, scenario->start) >
                        2 * room_m);
        }
        scene_release(&scene);
    }
}

/* Does as the teacher does, or without one follows the route. */
static void obey(struct episode *episode, const float *observation, const float *demonstration,
                 float *action)
{
    (void)episode;
    (void)observation;
    const float route[ACTION_SIZE] = {[ACTION_VOTES + OPTION_ROUTE] = 1};
    memcpy(action, demonstration ? demonstration : route, sizeof route);
}

static void obey_orders(struct episode *episode, const float *observation,
                        const float *demonstration, float *action)
{
    (void)episode;
    (void)observation;
    const float route[ORDER_MAX_PARTS] = {HELM_ROUTE};
    memcpy(action, demonstration ? demonstration : route, sizeof route);
}

static void ignore(struct episode *episode, double reward)
{
    (void)episode;
    assert_true(isfinite(reward));
}

static void assert_teacher_matters(enum method method, struct scene_settings scenes)
{
    const struct task task = task_for(
        &(struct task_settings){.method = method, .scenes = scenes, .decisions_per_step = 4},
        &params_default);
    int successes[2] = {0};
    for (uint64_t number = 0; number < 8; number++) {
        for (int taught = 0; taught < 2; taught++) {
            struct episode episode = {
                1, number, false, 1, taught, method == METHOD_DDPG ? obey : obey_orders, ignore};
            successes[taught] +=
                task.environment.play(&task.environment, &episode) == EPISODE_SUCCESS;
        }
    }
    assert_in_range(successes[0], 0, 5);
    assert_in_range(successes[1], 7, 8);
}

TEST(nothing_but_the_learner_avoids)
{
    assert_teacher_matters(
        METHOD_DDPG,
        (struct scene_settings){.crowded_share = 1, .least_hazards = 60, .most_hazards = 60});
}

TEST(only_the_teacher_knows_of_unmarked_shoals)
{
    assert_teacher_matters(METHOD_PPO,
                           (struct scene_settings){.varied_share = 0.5, .shoal_share = 1});
}

TEST(a_harbour_scene_has_a_chart_and_any_boat)
{
    const struct scene_settings settings = {
        .varied_share = 1, .fleet_share = 1, .harbour_share = 1};
    struct random random = random_stream(1, "harbours");
    for (int check = 0; check < 6; check++) {
        struct scene scene;
        scene_draw(&scene, &settings, &params_default, 1, &random);
        assert_true(scene.scenario.drawn_chart && scene.chart);
        assert_true(scene.hull.vessel_length_m != params_default.vessel_length_m);
        scene_release(&scene);
    }
}

TEST(a_trial_objects_to_each_way_of_being_worse)
{
    const struct policy_score good = {99, 100, 0, 0.01, 1.05, 10};
    const struct {
        struct policy_score score;
        const char *objection;
    } cases[] = {
        {{99, 100, 1, 0.01, 1.05, 10}, "contacts"},  {{99, 97, 0, 0.01, 1.05, 10}, "arrives less"},
        {{89, 100, 0, 0.01, 1.05, 10}, "guard off"}, {{99, 100, 0, 0.06, 1.05, 10}, "overrides"},
        {{99, 100, 0, 0.01, 1.11, 10}, "longer"},
    };
    assert_null(policy_check_objection(&(struct policy_check){100, good, good}));
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_contains(
            policy_check_objection(&(struct policy_check){100, cases[index].score, good}),
            cases[index].objection);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_potential_is_a_difference_and_has_no_step),
        cmocka_unit_test(closeness_and_lost_ground_cost_more),
        cmocka_unit_test(a_plan_costs_what_the_scorer_foresees_and_the_switches_allow),
        cmocka_unit_test(scenes_start_and_end_in_clear_water_for_any_vessel),
        cmocka_unit_test(nothing_but_the_learner_avoids),
        cmocka_unit_test(only_the_teacher_knows_of_unmarked_shoals),
        cmocka_unit_test(a_harbour_scene_has_a_chart_and_any_boat),
        cmocka_unit_test(a_trial_objects_to_each_way_of_being_worse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
