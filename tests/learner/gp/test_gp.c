/* The Gaussian process: its posterior, and what a fit learns. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "common/units.h"
#include "learner/gp/gp.h"

#define MOST_POINTS 220

static const double six_points[] = {.1, .2, .4, .9, .5, .5, .8, .1, .9, .7, .2, .6};
static const double six_values[] = {1.2, -.3, 2.1, .4, 1.7, .9};

/* The expected values are from GaussianProcessRegressor in scikit-learn 1.9.1. */
TEST(predictions_match_an_independent_implementation)
{
    static const double queries[] = {.3, .4, .5, .5, 1.2, -.1};
    /* At the three queries, then the second less the first. */
    static const struct gaussian expected[][4] = {
        [GP_MATERN] = {{1.615132393958, 0.589442845537},
                       {2.026137841706, 0.195996458396},
                       {0.360023716375, 1.403092281695},
                       {0.411005447748, 0.590670236750}},
        [GP_SQUARED_EXPONENTIAL] = {{1.811454486625, 0.366927326824},
                                    {1.984240700462, 0.194060799836},
                                    {-0.086804359182, 1.347624711283},
                                    {0.172786213837, 0.355502665690}},
    };
    const struct gp_data data = {6, 2, six_points, six_values, NULL, NULL, NULL};
    for (enum gp_kernel kernel = 0; kernel < COUNT_OF(expected); kernel++) {
        struct gp *gp = gp_create(&data, &(struct gp_hyper){kernel, {.3, .6}, .5, 1.5, .2, 0});
        struct gaussian results[4];
        gp_predict(gp, queries, 3, results);
        gp_compare(gp, queries, queries + 2, 1, results + 3);
        for (size_t index = 0; index < COUNT_OF(results); index++) {
            assert_near(results[index].mean, expected[kernel][index].mean, 1e-10);
            assert_near(results[index].sd, expected[kernel][index].sd, 1e-10);
        }
        assert_near(gp_mean(gp, queries), results[0].mean, 1e-12);
        assert_near(gp_forecast(gp, queries, GP_NEW_GROUP).sd, hypot(results[0].sd, .2), 1e-12);
        gp_destroy(gp);
    }
}

struct scene {
    double points[MOST_POINTS * 2];
    double values[MOST_POINTS];
    int groups[MOST_POINTS];
};

/* A wave along the first input, with noise; the second input means nothing. */
static struct gp_data draw(struct scene *scene, size_t count, double noise_sd, uint64_t seed)
{
    struct random random = random_stream(seed, "scene");
    for (size_t index = 0; index < count; index++) {
        scene->points[2 * index] = random_uniform(&random, 0, 1);
        scene->points[2 * index + 1] = random_uniform(&random, 0, 1);
        scene->values[index] =
            sin(8 * scene->points[2 * index]) + noise_sd * random_normal(&random);
    }
    return (struct gp_data){count, 2, scene->points, scene->values, NULL, NULL, NULL};
}

static struct gp *fitted(const struct gp_data *data)
{
    struct gp_hyper hyper;
    gp_fit(data, GP_MATERN, &(struct gp_belief){0}, &hyper);
    return gp_create(data, &hyper);
}

TEST(a_fit_finds_the_noise_and_the_input_that_matters)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        struct scene scene;
        const double noise_sd = seed % 2 ? 0.02 : 0.3;
        const struct gp_data data = draw(&scene, seed <= 2 ? 80 : MOST_POINTS, noise_sd, seed);
        struct gp *gp = fitted(&data);
        assert_near(gp_hyper(gp)->noise_sd, noise_sd, noise_sd / 4);
        assert_true(gp_hyper(gp)->lengths[1] > 3 * gp_hyper(gp)->lengths[0]);
        assert_near(gp_mean(gp, (double[]){0.5, 0.5}), sin(4), noise_sd);
        gp_destroy(gp);
    }
}

TEST(a_fit_is_the_same_in_any_unit)
{
    struct scene scene;
    const struct gp_data data = draw(&scene, 30, 0.1, 1);
    struct gp *plain = fitted(&data);
    for (size_t index = 0; index < data.count; index++) {
        scene.values[index] = 5e9 + 1e7 * scene.values[index];
    }
    struct gp *scaled = fitted(&data);
    const double point[] = {0.3, 0.8};
    assert_near((gp_mean(scaled, point) - 5e9) / 1e7, gp_mean(plain, point), 1e-3);
    gp_destroy(plain);
    gp_destroy(scaled);
}

/* Sizes on both sides of a whole block, both small and large. */
TEST(without_noise_the_data_are_reproduced_at_every_size)
{
    for (size_t count = 1; count <= 209; count = count == 17 ? 199 : count + 1) {
        struct scene scene;
        const struct gp_data data = draw(&scene, count, 1, count);
        struct gp *gp = gp_create(&data, &(struct gp_hyper){GP_MATERN, {.05, .05}, .signal_sd = 1});
        struct gaussian results[MOST_POINTS];
        gp_predict(gp, scene.points, count, results);
        for (size_t index = 0; index < count; index++) {
            assert_near(results[index].mean, scene.values[index], 1e-9);
            assert_near(results[index].sd, 0, 1e-6);
        }
        gp_destroy(gp);
    }
}

/* The averaged standard deviation at the first observation, over the fitted one. */
static double doubt_added(size_t count, uint64_t seed, double *noise_sd)
{
    struct scene scene;
    const struct gp_data data = draw(&scene, count, 0.3, seed);
    struct gp *gp = fitted(&data);
    struct gaussian plain;
    struct gaussian averaged[2];
    gp_predict(gp, scene.points, 1, &plain);
    *noise_sd =
        gp_average(&(struct gp_doubt){&data, gp_hyper(gp), true, 1}, scene.points, 2, averaged);
    gp_destroy(gp);
    for (size_t index = 0; index < COUNT_OF(averaged); index++) {
        assert_near(averaged[index].mean, scene.values[index], 3 * *noise_sd);
    }
    return averaged[0].sd / plain.sd;
}

TEST(averaging_adds_doubt_to_few_observations_and_little_to_many)
{
    double noise_sd = 0;
    double added = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        added += doubt_added(5, seed, &noise_sd) / 10;
    }
    assert_between(added, 2, 10);
    assert_near(doubt_added(MOST_POINTS, 1, &noise_sd), 1, 0.25);
    assert_near(noise_sd, 0.3, 0.05);
}

TEST(group_offsets_are_not_taken_for_noise)
{
    struct scene scene;
    struct gp_data data = draw(&scene, 60, 0.05, 1);
    data.groups = scene.groups;
    for (size_t index = 0; index < data.count; index++) {
        scene.groups[index] = (int)(index % 4);
        scene.values[index] += 2.0 * scene.groups[index];
    }
    struct gp *gp = fitted(&data);
    const double point[] = {0.5, 0.5};
    assert_between(gp_hyper(gp)->noise_sd, 0.03, 0.08);
    assert_near(gp_forecast(gp, point, 3).mean, sin(4) + 6, 0.1);
    assert_between(gp_forecast(gp, point, 3).sd, 0.03, 0.12);
    assert_between(gp_forecast(gp, point, GP_NEW_GROUP).sd, 1, 5);
    gp_destroy(gp);
}

TEST(noisy_observations_count_for_less)
{
    struct scene scene;
    struct gp_data data = draw(&scene, 120, 0.05, 1);
    double noisiness[MOST_POINTS];
    struct random random = random_stream(1, "rough");
    for (size_t index = 0; index < data.count; index++) {
        noisiness[index] = index % 2 ? 40 : 1;
        scene.values[index] += index % 2 ? 2 * random_normal(&random) : 0;
    }
    data.noisiness = noisiness;
    struct gp *gp = fitted(&data);
    assert_near(gp_hyper(gp)->noise_sd, 0.05, 0.01);
    assert_near(gp_mean(gp, (double[]){0.5, 0.5}), sin(4), 0.05);
    gp_destroy(gp);
}

TEST(choices_have_no_order)
{
    const struct gp_data data = {1, 1, (double[]){0}, (double[]){1}, (bool[]){true}, NULL, NULL};
    struct gp *gp = gp_create(&data, &(struct gp_hyper){GP_MATERN, {1}, 0, 1, 0.1, 0});
    assert_between(gp_mean(gp, (double[]){1}), 0.4, 0.6);
    assert_near(gp_mean(gp, (double[]){5}), gp_mean(gp, (double[]){1}), 0);
    gp_destroy(gp);
}

TEST(repeated_points_with_equal_values_are_fitted)
{
    static const double points[40] = {0};
    double values[COUNT_OF(points)];
    for (size_t count = 1; count <= COUNT_OF(points); count += 13) {
        for (size_t index = 0; index < count; index++) {
            values[index] = 7;
        }
        const struct gp_data data = {count, 1, points, values, NULL, NULL, NULL};
        struct gp *gp = fitted(&data);
        assert_near(gp_mean(gp, points), 7, 1e-6);
        struct gaussian averaged;
        gp_average(&(struct gp_doubt){&data, gp_hyper(gp), true, 1}, points, 1, &averaged);
        assert_near(averaged.mean, 7, 1e-6);
        assert_between(averaged.sd, 0, 1);
        gp_destroy(gp);
        gp = gp_create(&data, &(struct gp_hyper){GP_MATERN, {1}, .signal_sd = 1, .noise_sd = 0});
        assert_near(gp_mean(gp, points), 7, 1e-3);
        gp_destroy(gp);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predictions_match_an_independent_implementation),
        cmocka_unit_test(a_fit_finds_the_noise_and_the_input_that_matters),
        cmocka_unit_test(a_fit_is_the_same_in_any_unit),
        cmocka_unit_test(without_noise_the_data_are_reproduced_at_every_size),
        cmocka_unit_test(averaging_adds_doubt_to_few_observations_and_little_to_many),
        cmocka_unit_test(group_offsets_are_not_taken_for_noise),
        cmocka_unit_test(noisy_observations_count_for_less),
        cmocka_unit_test(choices_have_no_order),
        cmocka_unit_test(repeated_points_with_equal_values_are_fitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
