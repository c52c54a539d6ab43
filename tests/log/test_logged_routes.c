#include "tests/support/testing.h"

#include <string.h>

#include "log/replay/logged_routes.h"

static struct logged_routes routes;

/* All lie along one line. */
static void ask(uint32_t id, double from_m, double to_m)
{
    logged_routes_ask(&routes, &(struct route_request){id, .from = {from_m, 0}, .to = {to_m, 0},
                                                       .params = params_default});
}

/* The number of the request that is answered, or 0. */
static uint32_t answered(const struct route *logged)
{
    const struct route *route = logged_routes_answer(&routes, logged);
    return route ? route->id : 0;
}

static uint32_t arrive(uint32_t id, double from_m, double to_m)
{
    return answered(&(struct route){id, ROUTE_FOUND, 2, {{from_m, 0}, {to_m, 0}}});
}

static int forget(void **state)
{
    (void)state;
    logged_routes_release(&routes);
    memset(&routes, 0, sizeof routes);
    return 0;
}

TEST(the_logged_pilot_gets_each_route_under_its_own_number_even_a_stale_one)
{
    ask(1, 0, 500);
    ask(2, 0, 500);
    ask(3, 10, 500);
    ask(4, 10, 500);
    assert_int_equal(arrive(1, 0, 500), 1);
    assert_int_equal(answered(&(struct route){.id = 3, .result = ROUTE_NO_PASSAGE}), 3);
    assert_int_equal(answered(NULL), 0);
    assert_int_equal(arrive(4, 10, 500), 4);
    assert_int_equal(routes.unused, 0);
}

TEST(a_request_that_the_log_lacks_does_not_shift_the_rest)
{
    ask(1, 200, 500);
    ask(2, 500, 900);
    assert_int_equal(arrive(1, 500, 900), 2);
    ask(3, 900, 0);
    ask(4, 900, 100);
    assert_int_equal(answered(&(struct route){.id = 2, .result = ROUTE_NO_PASSAGE}), 3);
}

TEST(a_route_waits_for_a_late_request_and_answers_no_other)
{
    ask(1, 0, 300);
    assert_int_equal(arrive(1, 0, 500), 0);
    ask(2, 400, 500);
    assert_int_equal(answered(NULL), 0);
    assert_int_equal(routes.unused, 1);
    ask(3, 20, 500);
    assert_int_equal(answered(NULL), 3);
    assert_int_equal(routes.unused, 0);
}
TEST(a_route_that_obstacles_cut_short_answers_only_a_request_from_its_start)
{
    for (enum route_result result = ROUTE_GOAL_COVERED; result <= ROUTE_CLOSED; result++) {
        ask(1, 400, 900);
        assert_int_equal(answered(&(struct route){1, result, 2, {{0, 0}, {300, 0}}}), 0);
        ask(2, 10, 900);
        assert_int_equal(answered(NULL), 2);
        assert_int_equal(routes.unused, 0);
    }
}

#define ROUTES_TEST(name) cmocka_unit_test_teardown(name, forget)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROUTES_TEST(the_logged_pilot_gets_each_route_under_its_own_number_even_a_stale_one),
        ROUTES_TEST(a_request_that_the_log_lacks_does_not_shift_the_rest),
        ROUTES_TEST(a_route_waits_for_a_late_request_and_answers_no_other),
        ROUTES_TEST(a_route_that_obstacles_cut_short_answers_only_a_request_from_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
