#include <stdlib.h>
#include <string.h>

#include "planner/chart/waters.h"
#include "tests/planner/chart/scenery.h"
#include "tests/support/testing.h"

#define CHARTS 12
#define QUERIES 300

static const struct vec2 east = {1, 0};
static const struct vec2 west = {-1, 0};
static const struct vec2 north = {0, 1};

static double clearance_m(const struct chart *chart, double x, double y)
{
    return waters_clearance_m(&(struct waters){.chart = chart}, (struct vec2){x, y}, 1000);
}

TEST(clearance_agrees_with_geos)
{
    for (uint64_t seed = 0; seed < CHARTS; seed++) {
        struct random random = random_stream(seed, "clearance");
        const enum scenery_style style = seed % SCENERY_STYLE_COUNT;
        struct chart *chart = scenery_random_chart(&random, 4 + 4 * seed, style);
        struct survey *survey = survey_create(chart);
        for (int i = 0; i < QUERIES; i++) {
            const struct vec2 point = vec2_scale(scenery_random_point(&random), 1.3);
            const double limit_m = i % 2 ? random_uniform(&random, 1, 100) : INFINITY;
            const double expected_m = clamp(survey_clearance_m(survey, point), -limit_m, limit_m);
            const double found_m =
                waters_clearance_m(&(struct waters){.chart = chart}, point, limit_m);
            const double most_m = style == SCENERY_MIXED && expected_m < 0 ? 0 : expected_m;
            assert_between(found_m, expected_m - SURVEY_TOLERANCE_M, most_m + SURVEY_TOLERANCE_M);
        }
        survey_destroy(survey);
        chart_destroy(chart);
    }
}

TEST(a_run_ends_exactly_at_the_margin)
{
    for (uint64_t seed = 0; seed < CHARTS; seed++) {
        struct random random = random_stream(seed, "run");
        struct chart *chart = scenery_random_chart(&random, 3 * seed, seed % SCENERY_STYLE_COUNT);
        struct survey *survey = survey_create(chart);
        for (int i = 0; i < QUERIES; i++) {
            struct vec2 ends[2] = {scenery_random_point(&random)};
            const double margin_m = i % 4 ? random_uniform(&random, 0, 40) : 0;
            const struct vec2 direction =
                i % 8 == 1 ? north : vec2_polar(random_uniform(&random, -M_PI, M_PI), 1);
            if (survey_clearance_m(survey, ends[0]) > margin_m + SURVEY_TOLERANCE_M) {
                const double run_m = waters_run_m(&(struct waters){.chart = chart}, ends[0],
                                                  direction, margin_m, INFINITY);
                ends[1] = vec2_along(ends[0], direction, run_m);
                assert_near(survey_clearance_m(survey, ends[1]), margin_m, SURVEY_TOLERANCE_M);
                assert_near(survey_line_distance_m(survey, ends, 2), margin_m, SURVEY_TOLERANCE_M);
            }
        }
        survey_destroy(survey);
        chart_destroy(chart);
    }
}

TEST(within_a_margin_only_a_closing_move_is_stopped)
{
    struct chart_builder *builder = scenery_builder();
    scenery_add_box(builder, CHART_LAND, NAN, (struct chart_box){{10, -100}, {50, 100}});
    chart_add_obstacle(builder, (struct vec2){-200, 0}, 20);
    struct chart *chart = chart_build(builder, &params_default);
    const struct waters waters = {.chart = chart};
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, east, 15, 400), 0, 0);
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, north, 15, 80), 80, 0);
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, west, 15, 400), 165, 1e-9);
    assert_near(waters_run_m(&waters, (struct vec2){-175, 0}, west, 15, 400), 0, 0);
    assert_near(waters_run_m(&waters, (struct vec2){-175, 0}, east, 15, 400), 170, 1e-9);
    chart_destroy(chart);
}

TEST(a_hull_passes_what_it_can)
{
    const struct {
        enum chart_kind kind;
        bool blocks;
        double value;
    } cases[] = {
        {CHART_SHOAL, true, 1.4}, {CHART_SHOAL, false, 1.5},     {CHART_SHOAL, true, NAN},
        {CHART_BRIDGE, true, 3},  {CHART_BRIDGE, false, 3.1},    {CHART_BRIDGE, true, NAN},
        {CHART_SLOW, false, 2},   {CHART_RESTRICTED, true, NAN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chart_builder *builder = scenery_builder();
        scenery_add_box(builder, cases[i].kind, cases[i].value,
                        (struct chart_box){{-5, -5}, {5, 5}});
        struct chart *chart = chart_build(builder, &params_default);
        assert_near(clearance_m(chart, 0, 0), cases[i].blocks ? -5 : 1000, 1e-9);
        chart_destroy(chart);
    }
}

TEST(the_slowest_zone_in_reach_sets_the_limit)
{
    struct chart_builder *builder = scenery_builder();
    scenery_add_box(builder, CHART_SLOW, 3, (struct chart_box){{0, 0}, {100, 100}});
    scenery_add_box(builder, CHART_SLOW, 1, (struct chart_box){{80, 0}, {200, 100}});
    struct chart *chart = chart_build(builder, &params_default);
    const struct waters waters = {.chart = chart};
    assert_near(waters_speed_limit_mps(&waters, (struct vec2){50, 50}, 10), 3, 0);
    assert_near(waters_speed_limit_mps(&waters, (struct vec2){50, 50}, 40), 1, 0);
    assert_true(isinf(waters_speed_limit_mps(&waters, (struct vec2){-8, -8}, 10)));
    chart_destroy(chart);
}

TEST(a_crack_between_coverages_is_no_wall)
{
    struct chart_builder *builder = scenery_builder();
    scenery_add_box(builder, CHART_COVERAGE, NAN, (struct chart_box){{-300, -300}, {-0.01, 300}});
    scenery_add_box(builder, CHART_COVERAGE, NAN, (struct chart_box){{0.01, -100}, {300, 100}});
    chart_add_obstacle(builder, (struct vec2){-200, 0}, 10);
    struct chart *chart = chart_build(builder, &params_default);
    assert_near(clearance_m(chart, 0, 0), 100, 0.01);
    assert_near(clearance_m(chart, -20, 200), 20, 0.02);
    assert_near(clearance_m(chart, 20, 200), -20, 0.02);
    assert_near(chart_hazard_distance_m(chart, (struct vec2){400, 0}, 1000), 590, 1e-9);
    chart_destroy(chart);
}

TEST(fences_bound_the_water)
{
    static const struct fences fences = {
        .count = 3,
        .items = {{true, 0, 4, 0}, {true, 4, 1, 300}, {false, 5, 1, 20}},
        .vertices = {{-100, -500}, {500, -500}, {500, 500}, {-100, 500}, {0, 0}, {0, 200}},
    };
    const struct waters waters = {.fences = &fences};
    assert_near(waters_clearance_m(&waters, (struct vec2){0, 0}, 1000), 100, 1e-9);
    assert_near(waters_clearance_m(&waters, (struct vec2){-130, 0}, 1000), -30, 1e-9);
    assert_near(waters_clearance_m(&waters, (struct vec2){340, 0}, 25), -25, 0);
    assert_near(waters_clearance_m(&waters, (struct vec2){0, 195}, 1000), -15, 1e-9);
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, west, 15, 1000), 85, 1e-9);
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, east, 15, 1000), 285, 1e-9);
    assert_near(waters_run_m(&waters, (struct vec2){0, 0}, north, 15, 1000), 165, 1e-9);
    assert_near(waters_run_m(&waters, (struct vec2){290, 0}, east, 15, 1000), 0, 0);
    assert_near(waters_run_m(&waters, (struct vec2){290, 0}, north, 15, 1000), 0, 0);
    assert_near(waters_run_m(&waters, (struct vec2){290, 0}, west, 15, 1000), 375, 1e-9);
}

TEST(a_stored_chart_comes_back_the_same)
{
    struct random random = random_stream(1, "stored");
    struct chart *chart = scenery_random_chart(&random, 20, SCENERY_MIXED);
    size_t size;
    void *bytes = chart_serialise(chart, &size);
    struct error error;
    struct chart *copy = chart_deserialise(bytes, size, &error);
    assert_succeeds(copy, error);
    assert_memory_equal(chart_plane(chart), chart_plane(copy), sizeof(struct geo_plane));
    for (int i = 0; i < QUERIES; i++) {
        const struct vec2 point = scenery_random_point(&random);
        assert_near(clearance_m(copy, point.x, point.y), clearance_m(chart, point.x, point.y), 0);
    }
    for (size_t length = 0; length < size; length += 7) {
        assert_null(chart_deserialise(bytes, length, &error));
    }
    for (int i = 0; i < QUERIES; i++) {
        uint8_t *byte = (uint8_t *)bytes + random_index(&random, size);
        const uint8_t original = *byte;
        *byte = (uint8_t)random_bits(&random);
        chart_destroy(chart_deserialise(bytes, size, &error));
        *byte = original;
    }
    free(bytes);
    chart_destroy(copy);
    chart_destroy(chart);
}

TEST(version_1_still_opens)
{
    /* At 0, 0 for a hull that needs 2 m and 4 m: one obstacle of radius 8 at (32, 0). */
    char bytes[] = "COXC\1\0\0\0"
                   "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\x10\x40\1\0\0\0"
                   "\1\0\0\0\2\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x20\x40\1\0\0\0\1\0\0\0"
                   "\0\0\0\0\0\0\x40\x40\0\0\0\0\0\0\0\0";
    struct error error;
    struct chart *chart = chart_deserialise(bytes, sizeof bytes - 1, &error);
    assert_succeeds(chart, error);
    assert_near(clearance_m(chart, 0, 0), 24, 0);
    chart_destroy(chart);
    bytes[4] = 3;
    assert_null(chart_deserialise(bytes, sizeof bytes - 1, &error));
    assert_contains(error.message, "version 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clearance_agrees_with_geos),
        cmocka_unit_test(a_run_ends_exactly_at_the_margin),
        cmocka_unit_test(within_a_margin_only_a_closing_move_is_stopped),
        cmocka_unit_test(a_hull_passes_what_it_can),
        cmocka_unit_test(the_slowest_zone_in_reach_sets_the_limit),
        cmocka_unit_test(a_crack_between_coverages_is_no_wall),
        cmocka_unit_test(fences_bound_the_water),
        cmocka_unit_test(a_stored_chart_comes_back_the_same),
        cmocka_unit_test(version_1_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
