#include "tests/support/testing.h"

#include "common/random.h"
#include "planner/chart/soundings.h"

#define SHAPES 40
#define CORNERS 3
#define MARGIN_M 15.0
#define LIMIT_M 400.0
#define PACE_M 0.5

static struct vec2 anywhere(struct random *random, double reach_m)
{
    const double bearing_rad = random_uniform(random, -M_PI, M_PI);
    return vec2_polar(bearing_rad, random_uniform(random, 0, reach_m));
}

/* Land, shoals and bridges of every form, with few enough values that some are equal. */
static struct chart *random_chart(struct random *random)
{
    static const enum chart_kind kinds[] = {CHART_LAND, CHART_SHOAL, CHART_BRIDGE};
    static const double values_m[] = {NAN, 1, 2, 4, 9};
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){30, 120});
    for (size_t index = 0; index < SHAPES; index++) {
        struct vec2 corners[CORNERS] = {anywhere(random, 900)};
        for (size_t corner = 1; corner < CORNERS; corner++) {
            corners[corner] = vec2_add(corners[0], anywhere(random, 200));
        }
        const enum chart_form form = (enum chart_form)random_index(random, CHART_FORM_COUNT);
        chart_add(builder,
                  &(struct chart_shape){kinds[index % COUNT_OF(kinds)], form,
                                        values_m[index % COUNT_OF(values_m)], 20, 1,
                                        &(uint32_t){form == CHART_CIRCLE ? 1 : CORNERS}, corners});
    }
    return chart_build(builder, &params_default);
}

/* Paces along the ray. Its range is 0 if it starts too near to a shape to be compared. */
static struct sounding pace_out(const struct chart *chart, struct chart_hull hull, struct vec2 from,
                                struct vec2 direction)
{
    struct sounding tightest = {.room_m = INFINITY, .range_m = INFINITY};
    for (int pace = 0; pace * PACE_M < LIMIT_M && tightest.range_m > 0; pace++) {
        for (size_t index = 0; index < SHAPES; index++) {
            const struct chart_shape shape = chart_shape(chart, index);
            const double need_m = shape.kind == CHART_SHOAL ? hull.depth_m : hull.headroom_m;
            const double room_m = isnan(shape.value) ? -INFINITY : shape.value - need_m;
            if (shape.kind != CHART_LAND && room_m < tightest.room_m &&
                chart_shape_distance_m(&shape, vec2_along(from, direction, pace * PACE_M)) <
                    MARGIN_M) {
                tightest = (struct sounding){shape.kind, room_m, pace * PACE_M};
            }
        }
    }
    return tightest;
}

TEST(a_ray_finds_the_tightest_shoal_or_bridge_that_pacing_finds)
{
    struct random random = random_stream(1, "soundings");
    struct chart *chart = random_chart(&random);
    const struct chart_hull hull = {1.6, 3.3};
    int met = 0;
    for (int trial = 0; trial < 100; trial++) {
        const struct vec2 from = anywhere(&random, 900);
        const struct vec2 direction = vec2_polar(random_uniform(&random, -M_PI, M_PI), 1);
        const struct sounding paced = pace_out(chart, hull, from, direction);
        const struct sounding found =
            soundings_tightest(chart, hull, from, direction, MARGIN_M, LIMIT_M);
        assert_true(paced.range_m == 0 || found.room_m == paced.room_m);
        if (paced.range_m > 0 && paced.room_m < INFINITY) {
            assert_int_equal(found.kind, paced.kind);
            assert_between(found.range_m, paced.range_m - PACE_M, paced.range_m);
            met++;
        }
    }
    assert_in_range(met, 20, 80);
    chart_destroy(chart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_finds_the_tightest_shoal_or_bridge_that_pacing_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
