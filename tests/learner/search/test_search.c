/* Designs, the two searches, and the advice built on them. */
#include "tests/support/testing.h"

#include "common/units.h"
#include "learner/search/advice.h"
#include "learner/search/space.h"
#include "tests/learner/search/terrain.h"

/* A real number in part of its range, one of eleven whole numbers, and one of three choices. */
static const struct box mixed = {3, {{0.2, 0.9, 0, false}, {0, 1, 0.1, false}, {0, 2, 1, true}}};

TEST(every_prefix_of_a_design_is_even_and_admissible)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        int quarters[4] = {0};
        int choices[3] = {0};
        for (size_t index = 0; index < 12; index++) {
            double point[3];
            box_design_point(&mixed, seed, index, point);
            assert_between(point[0], 0.2, 0.9);
            assert_near(point[1] * 10, round(point[1] * 10), 1e-9);
            quarters[(int)((point[0] - 0.2) / 0.7 * 4)]++;
            choices[(int)point[2]]++;
        }
        for (size_t index = 0; index < COUNT_OF(quarters); index++) {
            assert_int_equal(quarters[index], 3);
        }
        assert_true(choices[0] > 0 && choices[1] > 0 && choices[2] > 0);
    }
}

/* Its ripples make false summits, and the true one would be at 0.37, 0.62 and choice 1. */
static void rate_ripples(void *context, const double *points, size_t count, double *ratings)
{
    (void)context;
    for (size_t index = 0; index < count; index++) {
        const double *point = points + 3 * index;
        ratings[index] = 0.05 * cos(40 * (point[0] - 0.37)) - square(point[0] - 0.37) -
                         square(point[1] - 0.62) - (point[2] == 1 ? 0 : 0.1);
    }
}

TEST(both_searches_find_the_highest_admissible_summit)
{
    for (enum search_method method = 0; search_method_names[method]; method++) {
        const struct search search = {method, &mixed, {rate_ripples, NULL}, .seed = 1};
        double best[3];
        assert_near(search_maximise(&search, best), 0.05 - square(0.02), 5e-5);
        assert_near(best[0], 0.37, 1e-3);
        assert_near(best[1], 0.6, 1e-9);
        assert_near(best[2], 1, 0);
    }
}

TEST(improvement_grows_with_the_gain_however_hopeless)
{
    double last = -INFINITY;
    for (int tenths = -500; tenths < 50; tenths++) {
        const double now = advice_log_improvement((struct gaussian){tenths / 10.0, 1}, 0);
        assert_true(isfinite(now) && now > last);
        last = now;
    }
    assert_near(exp(advice_log_improvement((struct gaussian){0, 2}, 0)), 2 / sqrt(2 * M_PI), 1e-12);
    assert_true(advice_log_improvement((struct gaussian){0, 2}, 5) <
                advice_log_improvement((struct gaussian){0, 2}, 1));
}

TEST(advice_climbs_a_noisy_hill_and_knows_its_height)
{
    enum {
        TRIALS = 20
    };
    const struct box box = {2, {{.high = 1}, {.high = 1}}};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct random random = random_stream(seed, "noise");
        double points[2 * TRIALS];
        double scores[TRIALS];
        struct advice_request request = {&box, points, scores, .seed = seed};
        for (; request.count < TRIALS; request.count++) {
            double *next = points + 2 * request.count;
            struct gp *model = advice_model(&request);
            assert_int_equal(advice_next(&request, model, next), request.count < 6);
            gp_destroy(model);
            scores[request.count] =
                -square(next[0] - 0.7) - square(next[1] - 0.2) + 0.01 * random_normal(&random);
        }
        struct gp *model = advice_model(&request);
        double best[2];
        advice_best(&request, model, best);
        struct gaussian predicted;
        advice_predict(&request, model, best, 1, &predicted);
        const double truth = -square(best[0] - 0.7) - square(best[1] - 0.2);
        assert_between(truth, -0.01, 0);
        assert_near(predicted.mean, truth, 3 * predicted.sd);
        gp_destroy(model);
    }
}

TEST(the_prediction_at_the_best_is_neither_too_sure_nor_too_wary)
{
    static const struct {
        size_t inputs;
        size_t trials;
    } sizes[] = {{1, 4}, {2, 12}, {6, 20}, {10, 30}};
    enum {
        TABLES = 6 * TERRAIN_SHAPES
    };
    static struct terrain terrain;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        double close = 0;
        double within = 0;
        for (unsigned table = 0; table < TABLES; table++) {
            terrain_draw(&terrain, table % TERRAIN_SHAPES, sizes[size].inputs, 0.2 * (table % 3),
                         table);
            terrain_try(&terrain, sizes[size].trials, false);
            const double hope = terrain_hope(&terrain).averaged;
            close += fabs(hope) < 0.5;
            within += fabs(hope) < 2;
        }
        assert_between(close / TABLES, 0.2, 0.75);
        assert_between(within / TABLES, 0.8, 1);
    }
}

TEST(values_are_short_and_never_out_of_range)
{
    const struct dimension linear = {.min = 0.10004, .max = 0.3};
    assert_true(dimension_value(&linear, 0.123456) == 0.1247);
    assert_true(dimension_value(&linear, 0) == 0.10004);
    assert_true(dimension_value(&linear, 1.5) == 0.3);
    const struct dimension wide = {.min = 1e-6, .max = 100, .scale = SCALE_LOG};
    assert_true(dimension_value(&wide, dimension_coordinate(&wide, 2.5e-6)) == 2.5e-6);
    assert_near(dimension_coordinate(&wide, 0.01), 0.5, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_of_a_design_is_even_and_admissible),
        cmocka_unit_test(both_searches_find_the_highest_admissible_summit),
        cmocka_unit_test(improvement_grows_with_the_gain_however_hopeless),
        cmocka_unit_test(advice_climbs_a_noisy_hill_and_knows_its_height),
        cmocka_unit_test(the_prediction_at_the_best_is_neither_too_sure_nor_too_wary),
        cmocka_unit_test(values_are_short_and_never_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
