/* Plans as they are sailed and priced, and single decisions of the planner and of apf. */
#include "tests/support/testing.h"

#include "planner/avoid/avoider.h"
#include "planner/avoid/menu.h"
#include "planner/avoid/rollout.h"
#include "tests/planner/avoid/scene.h"

static const struct plan route = {0};

static struct price price_of(const struct scene *scene, const struct plan *plan)
{
    static struct scorer scorer;
    struct sailed_plan sailed;
    scorer_open(&scorer, &scene->situation);
    plan_sail(&scene->situation, plan, &sailed);
    return scorer_price(&scorer, &sailed, INFINITY);
}

/* What the planner steers once it has been through its menu. */
static struct manoeuvre decide(const struct scene *scene)
{
    static struct scorer scorer;
    struct rollout rollout = {.random = random_stream(1, "plans")};
    struct sailed_plan sailed;
    scorer_open(&scorer, &scene->situation);
    rollout_search(&rollout, &scorer, &sailed);
    return plan_manoeuvre(&scene->situation, &rollout.plan, &sailed);
}

static void add_random_vessels(struct scene *scene, struct random *random, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const double bearing_rad = random_uniform(random, -M_PI, M_PI);
        const struct vec2 position = vec2_polar(bearing_rad, random_uniform(random, 40, 700));
        const double course_deg = random_uniform(random, 0, 360);
        scene_add_vessel(scene, position, course_deg, index % 3 ? random_uniform(random, 1, 9) : 0);
    }
}

TEST(the_route_is_free_in_an_empty_sea)
{
    struct scene scene;
    scene_init(&scene);
    assert_near(price_of(&scene, &route).total_s, 0, 0.5);
    assert_false(avoider_departs(&scene.situation.guidance, decide(&scene)));
    assert_false(avoider_departs(&scene.situation.guidance, apf_propose(&scene.situation)));
}

TEST(a_nearer_pass_costs_more)
{
    double last_s = 0;
    for (int miss_m = 100; miss_m >= 0; miss_m -= 20) {
        struct scene scene;
        scene_init(&scene);
        scene_add_vessel(&scene, (struct vec2){-miss_m, 400}, 180, 4);
        const double cost_s = price_of(&scene, &route).traffic_s;
        assert_true(cost_s > last_s);
        last_s = cost_s;
    }
}

TEST(a_plan_that_runs_aground_costs_more_than_one_that_stops)
{
    struct scene scene;
    scene_init(&scene);
    scene_set_obstacles(&scene, &(struct vec2){200, 150}, 1, 100);
    const struct plan aground =
        plan_of_manoeuvre(&scene.situation, (struct manoeuvre){M_PI / 4, SCENE_SPEED_MPS}, 90);
    const struct plan stop = plan_of_manoeuvre(&scene.situation, (struct manoeuvre){0, 0}, 90);
    assert_near(price_of(&scene, &stop).land_s, 0, 0);
    assert_between(price_of(&scene, &aground).total_s, 10 * price_of(&scene, &stop).total_s,
                   INFINITY);
    scene_release(&scene);
}

TEST(of_too_many_vessels_the_soonest_are_weighed)
{
    struct scene scene;
    scene_init(&scene);
    for (int index = 0; index < SCENE_MAX_TARGETS - 1; index++) {
        scene_add_vessel(&scene, (struct vec2){500, 5.0 * index}, 0, 2);
    }
    const struct target *near = scene_add_vessel(&scene, (struct vec2){0, 200}, 180, 4);
    assert_ptr_equal(price_of(&scene, &route).worst, near);
}

TEST(both_go_to_starboard_head_on_where_port_is_shorter)
{
    struct scene scene;
    scene_init(&scene);
    scene_add_vessel(&scene, (struct vec2){15, 600}, 180, 4);
    assert_between(decide(&scene).course_rad / DEGREE_RAD, 20, 90);
    assert_between(apf_propose(&scene.situation).course_rad / DEGREE_RAD, 20, 90);
}

TEST(the_planner_stands_on_and_then_acts_without_turning_to_port)
{
    struct scene scene;
    scene_init(&scene);
    struct target *target = scene_add_vessel(&scene, (struct vec2){-500, 500}, 90, SCENE_SPEED_MPS);
    assert_false(avoider_departs(&scene.situation.guidance, decide(&scene)));

    target->position = (struct vec2){-170, 170};
    const struct manoeuvre late = decide(&scene);
    assert_true(avoider_departs(&scene.situation.guidance, late));
    assert_between(late.course_rad, -1e-6, M_PI);
}

static void check_sailed(const struct scene *scene, const struct scorer *scorer,
                         const struct plan *plan)
{
    struct sailed_plan sailed;
    plan_sail(&scene->situation, plan, &sailed);
    const struct trajectory *trajectory = &sailed.trajectory;
    assert_near(vec2_length(trajectory->points[0].position), 0, 0);
    for (size_t index = 1; index < trajectory->count; index++) {
        const struct trajectory_point *point = &trajectory->points[index];
        const double run_m = vec2_distance(point->position, point[-1].position);
        assert_between(run_m / (point->time_s - point[-1].time_s), 0,
                       scene->params.vessel_max_speed_mps);
    }
    const struct price price = scorer_price(scorer, &sailed, INFINITY);
    assert_near(price.total_s,
                price.time_s + price.comfort_s + price.rules_s + price.land_s + price.traffic_s,
                1e-6);
    /* Giving up early must not make a plan look cheap. */
    const double limit_s = price.total_s - 1;
    assert_true(scorer_price(scorer, &sailed, limit_s).total_s > limit_s);
}

TEST(any_plan_can_be_sailed_and_its_price_adds_up)
{
    static struct scorer scorer;
    struct random random = random_stream(2, "plans");
    for (int round = 0; round < 20; round++) {
        struct scene scene;
        scene_init(&scene);
        add_random_vessels(&scene, &random, 12);
        scene_set_obstacles(&scene, &(struct vec2){random_uniform(&random, 90, 300), 200}, 1, 60);
        scorer_open(&scorer, &scene.situation);
        for (size_t item = 0; item < MENU_SIZE; item++) {
            struct plan plan;
            for (bool some = menu_item(&scorer, item, &plan); some;
                 some = plan.count > 0 && random_index(&random, 3) > 0) {
                check_sailed(&scene, &scorer, &plan);
                menu_vary(&scorer, &random, &plan);
            }
        }
        scene_release(&scene);
    }
}

TEST(a_search_never_ends_with_a_dearer_plan)
{
    static struct scorer scorer;
    struct random random = random_stream(3, "plans");
    for (int round = 0; round < 20; round++) {
        struct scene scene;
        scene_init(&scene);
        add_random_vessels(&scene, &random, 20);
        scorer_open(&scorer, &scene.situation);
        struct rollout rollout = {.random = random_stream(4, "plans")};
        double last_s = price_of(&scene, &route).total_s;
        for (int decision = 0; decision < 10; decision++) {
            struct sailed_plan sailed;
            rollout_search(&rollout, &scorer, &sailed);
            assert_between(rollout.price.total_s, -INFINITY, last_s + 1e-9);
            last_s = rollout.price.total_s;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_route_is_free_in_an_empty_sea),
        cmocka_unit_test(a_nearer_pass_costs_more),
        cmocka_unit_test(a_plan_that_runs_aground_costs_more_than_one_that_stops),
        cmocka_unit_test(of_too_many_vessels_the_soonest_are_weighed),
        cmocka_unit_test(both_go_to_starboard_head_on_where_port_is_shorter),
        cmocka_unit_test(the_planner_stands_on_and_then_acts_without_turning_to_port),
        cmocka_unit_test(any_plan_can_be_sailed_and_its_price_adds_up),
        cmocka_unit_test(a_search_never_ends_with_a_dearer_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
