/* The navigator and a router among fixed targets with noisy positions. The boat is a point that
 * keeps exactly to the route, so whatever goes wrong is the route's fault. */
#include "pilot/control/navigator.h"
#include "planner/route/router.h"
#include "tests/support/testing.h"

#define STEP_S 0.5
#define SPEED_MPS 4.0
#define LEG_M 2000.0
#define CLEARANCE_M 15.0

struct passage {
    struct params params;
    struct situation situation;
    struct navigator navigator;
    struct route route;
    struct router *router;
    struct random random;
    struct vec2 places[OBSTACLE_LIST_MAX]; /* the true ones */
    struct target targets[OBSTACLE_LIST_MAX];
    double noise_m;
    int request_count;
    double nearest_m; /* to a hull */
    double west_m;
    double east_m;
};

static struct passage passage;

static void begin(uint64_t seed, double noise_m)
{
    router_destroy(passage.router);
    passage = (struct passage){.params = params_default,
                               .router = router_create(NULL),
                               .random = random_stream(seed, "navigator"),
                               .noise_m = noise_m,
                               .nearest_m = INFINITY};
    passage.params.safety_clearance_m = CLEARANCE_M;
    passage.situation = (struct situation){.params = &passage.params, .targets = passage.targets};
    passage.navigator.random = random_stream(seed, "routes");
}

/* It is round until it is given a heading. */
static struct target *moor(double east_m, double north_m, double length_m)
{
    const size_t index = passage.situation.target_count++;
    passage.places[index] = (struct vec2){east_m, north_m};
    passage.targets[index] = (struct target){.fixed = true,
                                             .position = passage.places[index],
                                             .position_error_m = passage.noise_m,
                                             .length_m = length_m,
                                             .beam_m = length_m / 6,
                                             .size_known = true};
    return &passage.targets[index];
}

static void answer_requests(void)
{
    for (const struct route_request *request; (request = navigator_request(&passage.navigator));) {
        passage.request_count++;
        router_plan(passage.router, request, &passage.route);
        navigator_take_route(&passage.navigator, &passage.route, passage.situation.time_s);
    }
}

static void set_out(void)
{
    static const struct fences none;
    navigator_start(&passage.navigator, &passage.situation, &none, (struct vec2){0},
                    (struct vec2){0, LEG_M}, SPEED_MPS);
    answer_requests();
    assert_int_equal(passage.navigator.state, NAVIGATOR_FOLLOWING);
}

static double hull_distance_m(size_t index, struct vec2 point)
{
    const struct target *target = &passage.targets[index];
    const struct vec2 offset = vec2_sub(point, passage.places[index]);
    if (vec2_length(target->ahead) == 0) {
        return vec2_length(offset) - target->length_m / 2;
    }
    return hypot(greater(fabs(vec2_dot(offset, target->ahead)) - target->length_m / 2, 0),
                 greater(fabs(vec2_cross(offset, target->ahead)) - target->beam_m / 2, 0));
}

static void sail(double duration_s)
{
    struct navigator *navigator = &passage.navigator;
    struct own_state *own = &passage.situation.own;
    for (int step = 0; step < duration_s / STEP_S; step++) {
        const double along_m = route_line_locate(&navigator->line, own->position).along_m;
        const struct vec2 next =
            route_line_point(&navigator->line, lesser(along_m + SPEED_MPS * STEP_S,
                                                      route_line_length_m(&navigator->line)));
        own->velocity = vec2_scale(vec2_sub(next, own->position), 1 / STEP_S);
        own->speed_mps = vec2_length(own->velocity);
        own->position = next;
        passage.situation.time_s += STEP_S;
        passage.west_m = greater(-next.x, passage.west_m);
        passage.east_m = greater(next.x, passage.east_m);
        for (size_t i = 0; i < passage.situation.target_count; i++) {
            const double bearing_rad = random_uniform(&passage.random, -M_PI, M_PI);
            const double error_m = random_uniform(&passage.random, 0, 2 * passage.noise_m);
            passage.targets[i].position =
                vec2_add(passage.places[i], vec2_polar(bearing_rad, error_m));
            passage.nearest_m = lesser(hull_distance_m(i, next), passage.nearest_m);
        }
        navigator->place = route_line_locate(&navigator->line, next);
        navigator_reconsider(navigator, &passage.situation, true, 0);
        answer_requests();
    }
}

static double distance_to_go_m(void)
{
    return vec2_distance(passage.situation.own.position, (struct vec2){0, LEG_M});
}

TEST(a_leg_that_passes_at_the_clearance_stays_the_operators_line)
{
    begin(1, 0.5);
    moor(CLEARANCE_M + 6, 500, 10);
    moor(-CLEARANCE_M - 21, 1200, 240)->ahead = (struct vec2){0, 1};
    set_out();
    sail(520);
    assert_int_equal(passage.request_count, 1);
    assert_near(passage.west_m + passage.east_m, 0, 1e-9);
    assert_near(distance_to_go_m(), 0, 1e-6);
}

TEST(noise_does_not_change_the_side_on_which_a_vessel_is_passed)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        begin(seed, 5);
        set_out();
        sail(10);
        moor(0, 900, 12);
        sail(520);
        assert_near(lesser(passage.west_m, passage.east_m), 0, 1e-9);
        assert_between(passage.nearest_m, CLEARANCE_M, 3 * CLEARANCE_M);
        assert_between(passage.request_count, 2, 12); /* one in 20 s, until it is passed */
        assert_near(distance_to_go_m(), 0, 1e-6);
    }
}

TEST(the_line_is_taken_up_again_when_the_vessel_has_left_but_not_when_it_flickers)
{
    begin(1, 1);
    struct target *ship = moor(0, 1500, 200);
    set_out();
    for (int flicker = 0; flicker < 5; flicker++) {
        ship->fixed = false;
        sail(8);
        ship->fixed = true;
        sail(8);
    }
    assert_int_equal(passage.request_count, 1);
    ship->fixed = false;
    sail(20);
    assert_int_equal(passage.navigator.line.route.point_count, 2);
    assert_near(passage.situation.own.position.x, 0, 1e-9);
}

TEST(the_line_is_taken_up_again_soon_after_a_vessel_is_passed)
{
    begin(1, 1);
    moor(0, 400, 100);
    set_out();
    sail(140);
    assert_between(passage.nearest_m, CLEARANCE_M, 2 * CLEARANCE_M);
    assert_near(passage.situation.own.position.x, 0, 1e-9);
    sail(400);
    assert_int_equal(passage.request_count, 2);
}

TEST(a_covered_goal_is_approached_from_the_near_side_and_reached_once_it_is_free)
{
    begin(1, 1);
    struct target *ship = moor(0, LEG_M - 1, 240);
    ship->ahead = (struct vec2){1, 0};
    set_out();
    sail(520);
    assert_int_equal(passage.navigator.outcome, ROUTE_GOAL_COVERED);
    assert_between(LEG_M - passage.situation.own.position.y, 21 + CLEARANCE_M,
                   21 + 2 * CLEARANCE_M);
    assert_between(passage.request_count, 1, 4);
    passage.situation.target_count = 0;
    sail(40);
    assert_int_equal(passage.navigator.outcome, ROUTE_FOUND);
    assert_near(distance_to_go_m(), 0, 1e-6);
}

TEST(a_boat_that_is_pushed_beyond_a_vessel_gets_a_route_from_there)
{
    begin(1, 0.5);
    moor(40, 100, 120)->ahead = (struct vec2){0, 1};
    set_out();
    passage.situation.time_s = 10;
    passage.situation.own.position = (struct vec2){80, 60};
    passage.navigator.place = (struct route_line_place){60, 80};
    /* While the boat avoids something, guidance gives no offset. */
    navigator_reconsider(&passage.navigator, &passage.situation, true, 0);
    answer_requests();
    assert_near(passage.navigator.line.route.points[0].x, 80, 1e-9);
}

TEST(an_echo_is_taken_for_a_large_ship_only_where_there_is_room_for_one)
{
    begin(1, 1);
    moor(30, 1000, 10)->size_known = false;
    set_out();
    sail(520);
    assert_between(passage.nearest_m + 5, 100 + CLEARANCE_M, 100 + 2 * CLEARANCE_M);

    begin(1, 1);
    moor(30, 1000, 10)->size_known = false;
    moor(-30, 1000, 10)->size_known = false;
    set_out();
    sail(520);
    assert_near(passage.west_m + passage.east_m, 0, 1e-9);
}

/* A wall of ships across the leg, with a gap of 60 m in which an echo lies to one side. */
static struct target *moor_in_a_gap(double east_m)
{
    moor(-1030, 1000, 2000)->ahead = (struct vec2){1, 0};
    moor(1030, 1000, 2000)->ahead = (struct vec2){1, 0};
    passage.targets[0].beam_m = passage.targets[1].beam_m = 20;
    struct target *echo = moor(east_m, 1000, 20);
    echo->size_known = false;
    return echo;
}

TEST(a_far_doubtful_echo_causes_no_large_detour)
{
    begin(1, 0.2);
    struct target *echo = moor_in_a_gap(25);
    echo->position_error_m = 30;
    set_out();
    sail(150);
    echo->position_error_m = 1;
    sail(400);
    assert_between(passage.west_m + passage.east_m, 0, 30);
    assert_near(distance_to_go_m(), 0, 1e-6);
}

TEST(a_detour_that_a_near_look_has_forced_is_kept_when_the_echo_is_lost)
{
    begin(1, 0.2);
    moor_in_a_gap(0)->position_error_m = 30;
    set_out();
    sail(190);
    assert_between(passage.west_m + passage.east_m, 0, 1);
    sail(150);
    passage.situation.target_count--;
    sail(1500);
    assert_between(passage.west_m + passage.east_m, 2030, 2200);
    assert_near(distance_to_go_m(), 0, 1e-6);
}

TEST(every_planner_crosses_a_random_anchorage_with_few_requests)
{
    const char *const algorithms[] = {"rrt-star", "astar", "dstar", "rrt"};
    for (uint64_t seed = 0; seed < 12; seed++) {
        begin(seed, 2);
        passage.params.planner_algorithm = algorithms[seed % COUNT_OF(algorithms)];
        while (passage.situation.target_count < (seed < 4 ? OBSTACLE_LIST_MAX : 60)) {
            const double east_m = random_uniform(&passage.random, -800, 800);
            const double north_m = random_uniform(&passage.random, 200, LEG_M - 200);
            struct target *target = moor(east_m, north_m, random_uniform(&passage.random, 5, 40));
            target->ahead = vec2_polar(random_uniform(&passage.random, -M_PI, M_PI), 1);
        }
        set_out();
        sail(1000);
        assert_near(distance_to_go_m(), 0, 1e-6);
        assert_between(passage.nearest_m, 0.8 * CLEARANCE_M, INFINITY);
        assert_between(passage.request_count, 1, 40);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leg_that_passes_at_the_clearance_stays_the_operators_line),
        cmocka_unit_test(noise_does_not_change_the_side_on_which_a_vessel_is_passed),
        cmocka_unit_test(
            the_line_is_taken_up_again_when_the_vessel_has_left_but_not_when_it_flickers),
        cmocka_unit_test(the_line_is_taken_up_again_soon_after_a_vessel_is_passed),
        cmocka_unit_test(
            a_covered_goal_is_approached_from_the_near_side_and_reached_once_it_is_free),
        cmocka_unit_test(a_boat_that_is_pushed_beyond_a_vessel_gets_a_route_from_there),
        cmocka_unit_test(an_echo_is_taken_for_a_large_ship_only_where_there_is_room_for_one),
        cmocka_unit_test(a_far_doubtful_echo_causes_no_large_detour),
        cmocka_unit_test(a_detour_that_a_near_look_has_forced_is_kept_when_the_echo_is_lost),
        cmocka_unit_test(every_planner_crosses_a_random_anchorage_with_few_requests),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    router_destroy(passage.router);
    return failures;
}
