#include <stdio.h>
#include <stdlib.h>

#include "planner/route/router.h"
#include "tests/planner/chart/scenery.h"
#include "tests/support/testing.h"

#define QUERIES 8
#define FAR_M 1e4

static const char *const algorithms[] = {"astar", "rrt-star", "dstar", "rrt"};

static struct route_request request;
static struct route route;

/* COX_CHARTS asks for more, when hunting a rare failure. */
static uint64_t chart_count(void)
{
    const char *wanted = getenv("COX_CHARTS");
    return wanted ? strtoull(wanted, NULL, 10) : 16;
}

static void ask(struct vec2 from, struct vec2 to)
{
    request = (struct route_request){
        .seed = 1, .from = from, .to = to, .heading_rad = NAN, .params = params_default};
    request.as_drawn = true; /* so that it is the shortest; test_lanes.c has the others */
}

static void add_fence(bool inclusion, const struct vec2 *vertices, size_t count, double radius_m)
{
    struct fences *fences = &request.fences;
    const struct mission_fence *last = fences->count ? &fences->items[fences->count - 1] : NULL;
    const size_t first = last ? last->first_vertex + last->vertex_count : 0;
    fences->items[fences->count++] = (struct mission_fence){inclusion, first, count, radius_m};
    for (size_t i = 0; i < count; i++) {
        fences->vertices[first + i] = vertices[i];
    }
}

static enum route_result plan(const struct chart *chart, const char *algorithm)
{
    struct router *router = router_create(chart);
    request.params.planner_algorithm = algorithm;
    router_plan(router, &request, &route);
    router_destroy(router);
    if (route.result == ROUTE_FOUND) {
        assert_true(vec2_equal(route.points[0], request.from));
        assert_true(vec2_equal(route.points[route.point_count - 1], request.to));
    }
    return route.result;
}

/* Sampled every 20 cm, from skip_m after the start to skip_m before the goal. */
static double least_clearance_m(const struct chart *chart, double skip_m)
{
    const struct waters waters = {.chart = chart, .fences = &request.fences};
    const double end_m = route_length_m(&route) - skip_m;
    double least_m = FAR_M;
    double along_m = 0;
    for (size_t i = 1; i < route.point_count; i++) {
        const struct vec2 leg = vec2_sub(route.points[i], route.points[i - 1]);
        const int steps = 1 + (int)(5 * vec2_length(leg));
        for (int step = 0; step < steps; step++) {
            const struct vec2 point = vec2_along(route.points[i - 1], leg, (double)step / steps);
            if (along_m >= skip_m && along_m <= end_m) {
                least_m = lesser(waters_clearance_m(&waters, point, least_m), least_m);
            }
            along_m += vec2_length(leg) / steps;
        }
    }
    return least_m;
}

/* Of the widest arcs that fit the polyline, each leg being shared between its two corners. */
static double least_radius_m(void)
{
    double least_m = INFINITY;
    double before = 0;
    for (size_t i = 1; i < route.point_count; i++) {
        const struct vec2 leg = vec2_sub(route.points[i], route.points[i - 1]);
        const double after =
            i + 1 < route.point_count
                ? tan(fabs(vec2_angle_rad(leg, vec2_sub(route.points[i + 1], route.points[i]))) / 2)
                : 0;
        least_m = lesser(vec2_length(leg) / (before + after), least_m);
        before = after;
    }
    return least_m;
}

static struct chart *chart_of_boxes(const struct chart_box *boxes, size_t count)
{
    struct chart_builder *builder = scenery_builder();
    for (size_t i = 0; i < count; i++) {
        scenery_add_box(builder, CHART_LAND, NAN, boxes[i]);
    }
    scenery_add_box(builder, CHART_COVERAGE, NAN, (struct chart_box){{-900, -900}, {900, 900}});
    return chart_build(builder, &params_default);
}

static struct vec2 open_point(struct random *random, const struct survey *survey, double wanted_m)
{
    struct vec2 point;
    do {
        point = scenery_random_point(random);
    } while (survey_clearance_m(survey, point) < wanted_m + 0.1);
    return point;
}

static void check_every_planner(const struct chart *chart, const struct survey *survey)
{
    const double clearance_m = request.params.safety_clearance_m;
    const bool found = plan(chart, "astar") == ROUTE_FOUND;
    if (!found) {
        assert_false(survey_connected(survey, request.from, request.to, clearance_m + 0.1));
    }
    const double shortest_m = route_length_m(&route);
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        assert_int_equal(plan(chart, algorithms[i]), found ? ROUTE_FOUND : ROUTE_NO_PASSAGE);
        if (found) {
            assert_between(survey_line_distance_m(survey, route.points, route.point_count),
                           clearance_m, FAR_M);
        }
        if (found && isnan(request.heading_rad)) {
            /* Two ways of like length may need different room to turn. */
            const double tolerance_m = 0.01 * shortest_m + request.params.vessel_turning_radius_m;
            assert_between(route_length_m(&route), shortest_m - 3 * tolerance_m,
                           i < 3 ? shortest_m + tolerance_m : INFINITY);
        }
    }
}

TEST(routes_keep_the_clearance_and_refusals_are_true)
{
    for (uint64_t seed = 0; seed < chart_count(); seed++) {
        struct random random = random_stream(seed, "routes");
        struct chart *chart =
            scenery_random_chart(&random, 10 + 3 * (seed % 16), seed % SCENERY_STYLE_COUNT);
        struct survey *survey = survey_create(chart);
        for (int i = 0; i < QUERIES; i++) {
            const double clearance_m = random_uniform(&random, 1, 25);
            const struct vec2 from = open_point(&random, survey, clearance_m);
            ask(from, open_point(&random, survey, clearance_m));
            request.heading_rad = i % 4 ? NAN : random_uniform(&random, -M_PI, M_PI);
            request.params.safety_clearance_m = clearance_m;
            request.params.vessel_turning_radius_m = random_uniform(&random, 1, 40);
            request.params.planner_runs = 1;
            check_every_planner(chart, survey);
        }
        survey_destroy(survey);
        chart_destroy(chart);
    }
}

/* Each has a gap with a metre to spare, or a lake, that a quicker search once overlooked. */
TEST(rrt_star_finds_the_passages_that_astar_does)
{
    const struct {
        uint64_t seed;
        double clearance_m;
        struct vec2 from;
        struct vec2 to;
    } cases[] = {
        {30, 15, {70.4, -81.5}, {-36.5, -265.6}},    {42, 15, {412.1, -231.1}, {113.4, -30.2}},
        {59, 15, {-373.5, 391}, {-41.1, 37.3}},      {100, 15, {-323.3, 373.9}, {344.9, 79.9}},
        {374, 21.7, {80.5, -26.4}, {-400.4, 378.2}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct random random = random_stream(cases[i].seed, "routes");
        struct chart *chart =
            scenery_random_chart(&random, 10 + 3 * (cases[i].seed % 16), SCENERY_MIXED);
        ask(cases[i].from, cases[i].to);
        request.params.safety_clearance_m = cases[i].clearance_m;
        request.params.vessel_turning_radius_m = 1;
        assert_int_equal(plan(chart, "astar"), ROUTE_FOUND);
        const double shortest_m = route_length_m(&route);
        assert_int_equal(plan(chart, "rrt-star"), ROUTE_FOUND);
        assert_near(route_length_m(&route), shortest_m, 0.01 * shortest_m);
        chart_destroy(chart);
    }
}

TEST(the_way_round_a_circle_is_the_known_shortest)
{
    struct chart_builder *builder = scenery_builder();
    chart_add_obstacle(builder, (struct vec2){0, 0}, 85);
    struct chart *chart = chart_build(builder, &params_default);
    const double shortest_m = 2 * sqrt(square(500) - square(100)) + 200 * asin(100.0 / 500);
    for (size_t i = 0; i < 3; i++) {
        ask((struct vec2){0, -500}, (struct vec2){0, 500});
        assert_int_equal(plan(chart, algorithms[i]), ROUTE_FOUND);
        assert_between(route_length_m(&route), shortest_m, 1.002 * shortest_m);
    }
    chart_destroy(chart);
}

TEST(both_lobes_of_a_ring_that_crosses_itself_are_rounded)
{
    const struct vec2 bow_tie[] = {{-200, -50}, {200, 80}, {200, -80}, {-200, 50}};
    struct chart_builder *builder = scenery_builder();
    chart_add(builder,
              &(struct chart_shape){CHART_LAND, CHART_AREA, NAN, 0, 1, &(uint32_t){4}, bow_tie});
    struct chart *chart = chart_build(builder, &params_default);
    for (int side = -1; side <= 1; side += 2) {
        ask((struct vec2){150 * side, -300}, (struct vec2){150 * side, 300});
        assert_int_equal(plan(chart, "rrt-star"), ROUTE_FOUND);
        assert_between(route_length_m(&route), 615, 625);
        assert_between(least_clearance_m(chart, 0), 15, 16.5);
    }
    chart_destroy(chart);
}

TEST(corners_are_rounded_to_the_turning_circle)
{
    const struct chart_box piers[] = {{{-900, -2}, {100, 2}}, {{-100, 400}, {900, 430}}};
    struct chart *chart = chart_of_boxes(piers, COUNT_OF(piers));
    const double radii_m[] = {5, 17, 40, 90};
    for (size_t i = 0; i < COUNT_OF(radii_m); i++) {
        ask((struct vec2){-400, -100}, (struct vec2){400, 600});
        request.params.vessel_turning_radius_m = radii_m[i];
        assert_int_equal(plan(chart, "rrt-star"), ROUTE_FOUND);
        assert_between(least_radius_m(), radii_m[i] - 1e-6, FAR_M);
        assert_between(least_clearance_m(chart, 0), 15, 16.5);
    }
    chart_destroy(chart);
}

TEST(smoothing_widens_the_turns_that_have_room)
{
    const struct chart_box piers[] = {{{-900, -2}, {100, 2}}, {{-100, 400}, {900, 430}}};
    struct chart *chart = chart_of_boxes(piers, COUNT_OF(piers));
    for (int smoothing = 2; smoothing <= 5; smoothing++) {
        ask((struct vec2){-400, -100}, (struct vec2){400, 600});
        request.params.planner_smoothing = smoothing;
        assert_int_equal(plan(chart, "rrt-star"), ROUTE_FOUND);
        assert_between(least_radius_m(), smoothing * request.params.vessel_turning_radius_m - 1e-6,
                       FAR_M);
        assert_between(least_clearance_m(chart, 0), 15, 16.5);
    }
    chart_destroy(chart);
}

TEST(smoothing_costs_no_clearance_and_makes_no_turn_too_tight)
{
    for (uint64_t seed = 0; seed < chart_count(); seed++) {
        struct random random = random_stream(seed, "smoothing");
        struct chart *chart = scenery_random_chart(&random, 30, seed % SCENERY_STYLE_COUNT);
        struct survey *survey = survey_create(chart);
        for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
            const struct vec2 from = open_point(&random, survey, 15);
            ask(from, open_point(&random, survey, 15));
            request.params.planner_runs = 1;
            if (plan(chart, algorithms[i]) != ROUTE_FOUND) {
                continue;
            }
            const double plain_m = fmin(least_radius_m(), request.params.vessel_turning_radius_m);
            request.params.planner_smoothing = random_uniform(&random, 1, 10);
            assert_int_equal(plan(chart, algorithms[i]), ROUTE_FOUND);
            assert_between(least_clearance_m(chart, 0), 15, INFINITY);
            assert_between(least_radius_m(), plain_m - 1e-6, INFINITY);
        }
        survey_destroy(survey);
        chart_destroy(chart);
    }
}

TEST(a_gap_is_passed_exactly_when_it_is_wide_enough)
{
    for (size_t i = 0; i < 2 * COUNT_OF(algorithms); i++) {
        const double half_m = i % 2 ? 15.1 : 14.99;
        const struct chart_box walls[] = {{{-900, 0}, {-half_m, 60}}, {{half_m, 0}, {900, 60}}};
        struct chart *chart = chart_of_boxes(walls, COUNT_OF(walls));
        ask((struct vec2){-300, -100}, (struct vec2){-300, 200});
        request.params.planner_runs = 1;
        assert_int_equal(plan(chart, algorithms[i / 2]), i % 2 ? ROUTE_FOUND : ROUTE_NO_PASSAGE);
        assert_between(least_clearance_m(chart, 0), 15, FAR_M);
        chart_destroy(chart);
    }
}

TEST(the_ends_may_lie_in_a_margin)
{
    struct chart *chart = chart_of_boxes(&(struct chart_box){{-200, -50}, {200, 50}}, 1);
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        ask((struct vec2){-30, -54}, (struct vec2){20, 57});
        assert_int_equal(plan(chart, algorithms[i]), ROUTE_FOUND);
        assert_between(least_clearance_m(chart, 0), 3.99, 4);
        assert_between(least_clearance_m(chart, 60), 15, FAR_M);

        ask((struct vec2){0, -45}, (struct vec2){0, 300});
        assert_int_equal(plan(chart, algorithms[i]), ROUTE_FOUND);
        assert_near(least_clearance_m(chart, 0), -5, 1e-9);
        assert_between(least_clearance_m(chart, 70), 15, FAR_M);
    }
    ask((struct vec2){0, 0}, (struct vec2){0, 300});
    assert_int_equal(plan(chart, "rrt-star"), ROUTE_START_BLOCKED);
    ask((struct vec2){0, 300}, (struct vec2){0, 49});
    assert_int_equal(plan(chart, "rrt-star"), ROUTE_GOAL_BLOCKED);
    ask((struct vec2){0, 300}, (struct vec2){0, 901});
    assert_int_equal(plan(chart, "rrt-star"), ROUTE_GOAL_BLOCKED);
    chart_destroy(chart);
}

TEST(a_narrow_channel_is_left_by_the_end_that_leads_on)
{
    const struct chart_box banks[] = {{{-900, -100}, {-10, 100}}, {{10, -100}, {900, 100}}};
    struct chart *chart = chart_of_boxes(banks, COUNT_OF(banks));
    for (int side = -1; side <= 1; side += 2) {
        ask((struct vec2){4, 20}, (struct vec2){300, 500 * side});
        assert_int_equal(plan(chart, "rrt-star"), ROUTE_FOUND);
        assert_between(least_clearance_m(chart, 0), 5.99, 6);
    }
    chart_destroy(chart);
}

TEST(fences_are_honoured_and_regained)
{
    const struct vec2 elbow[] = {{0, 0}, {600, 0}, {600, 600}, {400, 600}, {400, 200}, {0, 200}};
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        ask((struct vec2){50, 100}, (struct vec2){500, 550});
        add_fence(true, elbow, COUNT_OF(elbow), 0);
        add_fence(false, &(struct vec2){420, 350}, 1, 100);
        add_fence(true, &(struct vec2){300, 300}, 1, 400);
        assert_int_equal(plan(NULL, algorithms[i]), ROUTE_FOUND);
        assert_between(least_clearance_m(NULL, 0), 15, FAR_M);

        request.from = (struct vec2){150, 300};
        assert_int_equal(plan(NULL, algorithms[i]), ROUTE_FOUND);
        assert_true(i == 3 || least_clearance_m(NULL, 0) == -100);
        assert_true(i == 3 || least_clearance_m(NULL, 120) >= 15);

        request.fences.items[1].radius_m = 160;
        assert_int_equal(plan(NULL, algorithms[i]), ROUTE_NO_PASSAGE);
    }
}

TEST(a_fence_far_longer_than_the_leg_is_rounded)
{
    const struct vec2 strip[] = {{-208, 41}, {726, 41}, {726, -41}, {-208, -41}};
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        ask((struct vec2){0, 124}, (struct vec2){0, -124});
        add_fence(false, strip, COUNT_OF(strip), 0);
        assert_int_equal(plan(NULL, algorithms[i]), ROUTE_FOUND);
        assert_between(least_clearance_m(NULL, 0), 15, FAR_M);
    }
}

TEST(the_nearest_water_is_one_that_can_be_reached)
{
    /* A wall across the chart, and an island before it. */
    const struct chart_box land[] = {{{-900, 200}, {900, 220}}, {{-100, -100}, {100, 100}}};
    const struct {
        struct vec2 goal;
        struct vec2 end;
    } cases[] = {
        {{10, 95}, {10, 115}},     {{300, 218}, {300, 185}}, {{-40, 700}, {-40, 185}},
        {{2000, 800}, {885, 185}}, {{0, 105}, {0, 105}},
    };
    struct chart *chart = chart_of_boxes(land, COUNT_OF(land));
    struct router *router = router_create(chart);
    for (size_t i = 0; i < COUNT_OF(algorithms) * COUNT_OF(cases); i++) {
        ask((struct vec2){0, -500}, cases[i % COUNT_OF(cases)].goal);
        request.nearest = true;
        request.params.planner_algorithm = algorithms[i / COUNT_OF(cases)];
        router_plan(router, &request, &route);
        assert_int_equal(route.result, ROUTE_FOUND);
        assert_near(vec2_distance(route.points[route.point_count - 1], request.to),
                    vec2_distance(cases[i % COUNT_OF(cases)].end, request.to), 0.5);
    }
    router_destroy(router);
    chart_destroy(chart);
}

TEST(a_replan_keeps_its_side)
{
    struct chart_builder *builder = scenery_builder();
    chart_add_obstacle(builder, (struct vec2){0, 0}, 80);
    struct chart *chart = chart_build(builder, &params_default);
    for (size_t i = 0; i < 2 * COUNT_OF(algorithms); i++) {
        const double side = i % 2 ? 1 : -1;
        ask((struct vec2){-10 * side, -400}, (struct vec2){0, 400});
        request.heading_rad = 12 * DEGREE_RAD * side;
        assert_int_equal(plan(chart, algorithms[i / 2]), ROUTE_FOUND);
        size_t abeam = 0;
        while (route.points[abeam].y < 0) {
            abeam++;
        }
        assert_true((route.points[abeam - 1].x + route.points[abeam].x) * side > 0);
    }
    chart_destroy(chart);
}

TEST(dstar_repairs_to_what_a_fresh_search_finds)
{
    for (uint64_t seed = 0; seed < chart_count(); seed++) {
        struct random random = random_stream(seed, "repair");
        struct chart *chart = scenery_random_chart(&random, 12, SCENERY_MIXED);
        struct router *router = router_create(chart);
        ask((struct vec2){-450, -350}, (struct vec2){450, 250});
        request.params.vessel_turning_radius_m = 1;
        for (int i = 0; i < QUERIES; i++) {
            const enum route_result fresh = plan(chart, "astar");
            const double shortest_m = route_length_m(&route);
            request.params.planner_algorithm = "dstar";
            router_plan(router, &request, &route);
            assert_int_equal(route.result, fresh);
            if (fresh != ROUTE_FOUND) {
                break;
            }
            assert_near(route_length_m(&route), shortest_m, 0.01 * shortest_m);
            if (waters_clearance_m(&(struct waters){.chart = chart, .fences = &request.fences},
                                   request.from, 16) == 16 &&
                waters_clearance_m(&(struct waters){.chart = chart, .fences = &request.fences},
                                   request.to, 16) == 16) {
                assert_between(least_clearance_m(chart, 0), 15, FAR_M);
            }
            const struct vec2 *ahead = &route.points[route.point_count / 2];
            const struct vec2 hazard = vec2_along(ahead[-1], vec2_sub(*ahead, ahead[-1]), 0.5);
            add_fence(false, &hazard, 1, random_uniform(&random, 5, 30));
            request.from = vec2_along(request.from, vec2_sub(route.points[1], request.from), 0.1);
        }
        router_destroy(router);
        chart_destroy(chart);
    }
}

/* The fences bury marks that the search has used, and the start leaps to where it has not been. */
TEST(dstar_repairs_among_many_islands_wherever_the_start_goes)
{
    for (uint64_t seed = 0; seed < chart_count(); seed++) {
        struct random random = random_stream(seed, "archipelago");
        struct chart_builder *builder = scenery_builder();
        for (int i = 0; i < 60; i++) {
            const struct vec2 centre = scenery_random_point(&random);
            chart_add_obstacle(builder, centre, random_uniform(&random, 5, 30));
        }
        struct chart *chart = chart_build(builder, &params_default);
        struct router *router = router_create(chart);
        ask((struct vec2){-1500, 0}, (struct vec2){1500, 0});
        request.params.vessel_turning_radius_m = 1;
        for (int i = 0; i < QUERIES; i++) {
            assert_int_equal(plan(chart, "astar"), ROUTE_FOUND);
            const double shortest_m = route_length_m(&route);
            request.params.planner_algorithm = "dstar";
            router_plan(router, &request, &route);
            assert_near(route_length_m(&route), shortest_m, 0.001 * shortest_m);
            assert_between(least_clearance_m(chart, 0), 15, FAR_M);
            if (route.point_count > 2) {
                add_fence(false, &route.points[route.point_count / 2], 1, 120);
            }
            request.from.y = random_uniform(&random, -900, 900);
        }
        router_destroy(router);
        chart_destroy(chart);
    }
}

TEST(the_plain_rrt_follows_its_seed_and_step)
{
    ask((struct vec2){0, 0}, (struct vec2){1500, 1600});
    plan(NULL, "rrt");
    const double first_m = route_length_m(&route);
    plan(NULL, "rrt");
    assert_near(route_length_m(&route), first_m, 0);
    request.seed++;
    plan(NULL, "rrt");
    assert_true(route_length_m(&route) != first_m);

    request.params.planner_step_m = 50;
    request.params.planner_goal_bias = 0.9;
    plan(NULL, "rrt");
    assert_between(route_length_m(&route), hypot(1500, 1600) - 1e-6, first_m);

    request.params.planner_step_m = 2000;
    request.params.planner_goal_bias = 0;
    request.params.vessel_turning_radius_m = 1;
    plan(NULL, "rrt");
    assert_in_range(route.point_count, 3, 20);
}

TEST(a_route_to_where_the_boat_is_has_two_points)
{
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        ask((struct vec2){5, 5}, (struct vec2){5, 5});
        assert_int_equal(plan(NULL, algorithms[i]), ROUTE_FOUND);
        assert_int_equal(route.point_count, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_keep_the_clearance_and_refusals_are_true),
        cmocka_unit_test(rrt_star_finds_the_passages_that_astar_does),
        cmocka_unit_test(the_way_round_a_circle_is_the_known_shortest),
        cmocka_unit_test(both_lobes_of_a_ring_that_crosses_itself_are_rounded),
        cmocka_unit_test(corners_are_rounded_to_the_turning_circle),
        cmocka_unit_test(smoothing_widens_the_turns_that_have_room),
        cmocka_unit_test(smoothing_costs_no_clearance_and_makes_no_turn_too_tight),
        cmocka_unit_test(a_gap_is_passed_exactly_when_it_is_wide_enough),
        cmocka_unit_test(the_ends_may_lie_in_a_margin),
        cmocka_unit_test(a_narrow_channel_is_left_by_the_end_that_leads_on),
        cmocka_unit_test(fences_are_honoured_and_regained),
        cmocka_unit_test(a_fence_far_longer_than_the_leg_is_rounded),
        cmocka_unit_test(the_nearest_water_is_one_that_can_be_reached),
        cmocka_unit_test(a_replan_keeps_its_side),
        cmocka_unit_test(dstar_repairs_to_what_a_fresh_search_finds),
        cmocka_unit_test(dstar_repairs_among_many_islands_wherever_the_start_goes),
        cmocka_unit_test(the_plain_rrt_follows_its_seed_and_step),
        cmocka_unit_test(a_route_to_where_the_boat_is_has_two_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
