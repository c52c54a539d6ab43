#include "common/random.h"
#include "planner/chart/fence.h"
#include "tests/support/testing.h"

#define MAX_CORNERS 40

TEST(crossings_are_refused_wherever_they_lie)
{
    const struct {
        size_t count;
        struct geo_point corners[10]; /* in hundredths of a degree */
        const char *refusal;
    } cases[] = {
        {4, {{0, 0}, {2, 2}, {0, 2}, {2, 0}}, "crosses itself after corners 1 and 3"},
        {6, {{0, 0}, {1, 1}, {2, 2}, {0, 2}, {1, 1}, {2, 0}}, "crosses itself"},
        {6, {{0, 0}, {0, 2}, {2, 0}, {0, 0}, {0, 2}, {2, 0}}, "crosses itself"},
        {3, {{0, 0}, {0, 2}, {0, 0}}, "no area"},
        {5, {{0, 0}, {0, 2}, {0, 2}, {2, 0}, {0, 0}}, NULL},
        {6, {{0, 0}, {1, 1}, {0, 2}, {2, 2}, {1, 1}, {2, 0}}, NULL}, /* it only touches */
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct geo_point corners[MAX_CORNERS];
        for (size_t corner = 0; corner < cases[index].count; corner++) {
            const struct geo_point given = cases[index].corners[corner];
            corners[corner] = (struct geo_point){50 + given.lat_deg / 100, given.lon_deg / 100};
        }
        struct error error;
        assert_int_equal(fence_check_polygon(corners, cases[index].count, &error),
                         !cases[index].refusal);
        if (cases[index].refusal) {
            assert_int_equal(error.kind, ERROR_INPUT);
            assert_contains(error.message, cases[index].refusal);
        }
    }
}

TEST(any_star_passes_and_any_round_fence_with_two_corners_swapped_fails)
{
    struct random random = random_stream(1, "fence");
    for (int trial = 0; trial < 300; trial++) {
        const struct geo_plane plane =
            geo_plane_at((struct geo_point){random_uniform(&random, -85, 85),
                                            trial % 2 ? 180 : random_uniform(&random, -180, 180)});
        const size_t count = (size_t)random_uniform(&random, 4, MAX_CORNERS);
        const double step_rad = (trial % 3 ? 2 : -2) * M_PI / (double)count;
        struct geo_point star[MAX_CORNERS];
        struct geo_point swapped[MAX_CORNERS];
        for (size_t index = 0; index < count; index++) {
            const double bearing_rad = step_rad * (double)index;
            star[index] =
                geo_unproject(&plane, vec2_polar(bearing_rad, random_uniform(&random, 5, 5000)));
            swapped[index < 2 ? 1 - index : index] =
                geo_unproject(&plane, vec2_polar(bearing_rad, 900));
        }
        struct error error;
        assert_succeeds(fence_check_polygon(star, count, &error), error);
        assert_false(fence_check_polygon(swapped, count, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_are_refused_wherever_they_lie),
        cmocka_unit_test(any_star_passes_and_any_round_fence_with_two_corners_swapped_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
