#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/text.h"
#include "planner/route/router_process.h"
#include "tests/planner/chart/scenery.h"
#include "tests/support/testing.h"

static struct route_request request;
static struct route route;
static struct error error;

static long number_in(const char *path)
{
    char text[32] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    const bool read = fgets(text, sizeof text, file);
    fclose(file);
    return read ? strtol(text, NULL, 10) : 0;
}

/* 0 if there is none. */
static pid_t only_child(void)
{
    return (pid_t)number_in("/proc/thread-self/children");
}

static struct router_process *start(void)
{
    request = (struct route_request){
        .id = 7, .to = {100, 0}, .heading_rad = NAN, .params = params_default};
    struct router_process *process = router_process_create(NULL);
    router_process_prepare(process);
    assert_true(only_child() > 0);
    return process;
}

static void assert_fails_once(struct router_process *process, double deadline_s, const char *cause)
{
    assert_false(router_process_plan(process, &request, deadline_s, &route, &error));
    assert_int_equal(route.result, ROUTE_PLANNER_FAILED);
    assert_int_equal(route.id, request.id);
    assert_non_null(strstr(error.message, cause));
    assert_int_equal(only_child(), 0);
    request.params = params_default;
    assert_true(router_process_plan(process, &request, INFINITY, &route, &error));
    assert_int_equal(route.result, ROUTE_FOUND);
    router_process_destroy(process);
    assert_int_equal(only_child(), 0);
}

TEST(the_child_gives_the_routes_that_a_router_does)
{
    static struct route direct;
    const char *const algorithms[] = {"astar", "rrt-star", "dstar", "dstar", "rrt"};
    struct random random = random_stream(1, "process");
    struct chart *chart = scenery_random_chart(&random, 20, SCENERY_MIXED);
    struct router *router = router_create(chart);
    struct router_process *process = router_process_create(chart);
    request = (struct route_request){.to = {400, 200}, .nearest = true, .params = params_default};
    while (request.obstacles.count < OBSTACLE_LIST_MAX) {
        request.obstacles.items[request.obstacles.count++] =
            (struct obstacle_shape){scenery_random_point(&random), {0.6, 0.8}, 5, 1.5, 1};
    }
    size_t turns = 0;
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        request.from = scenery_random_point(&random);
        request.params.planner_algorithm = algorithms[i];
        router_plan(router, &request, &direct);
        assert_true(router_process_plan(process, &request, INFINITY, &route, &error));
        assert_int_equal(route.result, direct.result);
        assert_int_equal(route.point_count, direct.point_count);
        assert_memory_equal(route.points, direct.points, route.point_count * sizeof *route.points);
        turns += route.point_count > 2;
    }
    assert_true(turns > 1);
    router_process_destroy(process);
    router_destroy(router);
    chart_destroy(chart);
}

TEST(a_planner_that_aborts_fails_one_request)
{
    struct router_process *process = start();
    request.params.planner_algorithm = "none";
    assert_fails_once(process, INFINITY, "SIGABRT");
}

TEST(a_planner_that_hangs_fails_at_the_deadline)
{
    struct router_process *process = start();
    kill(only_child(), SIGSTOP);
    assert_fails_once(process, clock_monotonic_s() + 0.1, "in time");
}

/* Far outside the parameter's range: the plain RRT asks for a gigabyte for its runs. */
TEST(a_planner_that_takes_too_much_memory_fails_one_request)
{
    struct router_process *process = start();
    request.params.planner_algorithm = "rrt";
    request.params.planner_runs = 25000000;
    assert_fails_once(process, INFINITY, "its process");
}

TEST(a_child_that_dies_while_idle_fails_nothing)
{
    struct router_process *process = start();
    const pid_t child = only_child();
    kill(child, SIGKILL);
    waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    assert_true(router_process_plan(process, &request, INFINITY, &route, &error));
    router_process_destroy(process);
}

TEST(cancelling_ends_the_wait_for_a_child_that_hangs)
{
    struct router_process *process = start();
    kill(only_child(), SIGSTOP);
    router_process_cancel(process);
    const double began_s = clock_monotonic_s();
    assert_false(router_process_plan(process, &request, INFINITY, &route, &error));
    assert_between(clock_monotonic_s() - began_s, 0, ROUTER_PROCESS_PLAN_S / 2);
    router_process_destroy(process);
}

TEST(the_child_holds_no_descriptor_and_is_first_to_go_when_memory_is_short)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    struct router_process *process = start();
    close(ends[1]);
    assert_int_equal(read(ends[0], &(char){0}, 1), 0);
    close(ends[0]);
    char path[64];
    text_format(path, sizeof path, "/proc/%d/oom_score_adj", only_child());
    assert_int_equal(number_in(path), 1000);
    router_process_destroy(process);
}

int main(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_child_gives_the_routes_that_a_router_does),
        cmocka_unit_test(a_planner_that_aborts_fails_one_request),
        cmocka_unit_test(a_planner_that_hangs_fails_at_the_deadline),
        cmocka_unit_test(a_planner_that_takes_too_much_memory_fails_one_request),
        cmocka_unit_test(a_child_that_dies_while_idle_fails_nothing),
        cmocka_unit_test(cancelling_ends_the_wait_for_a_child_that_hangs),
        cmocka_unit_test(the_child_holds_no_descriptor_and_is_first_to_go_when_memory_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
