/* Random missions all over the Earth come back from every format that we write. */
#include "tests/support/testing.h"

#include <stdio.h>

#include "common/random.h"
#include "planner/mission/formats/read.h"
#include "planner/mission/formats/write.h"

#define TRIALS 40
#define TOLERANCE_M 0.002

static void invent(struct random *random, struct mission *mission, bool bare)
{
    const bool antimeridian = random_uniform(random, 0, 1) < 0.5;
    const struct geo_plane plane = geo_plane_at((struct geo_point){
        random_uniform(random, -85, 85), antimeridian ? 180 : random_uniform(random, -180, 180)});
    *mission = (struct mission){.name = "<\u00c5's \"run\": #1>",
                                .return_home = !bare,
                                .return_speed_mps = bare || antimeridian ? 0 : 1.25,
                                .waypoint_count = (size_t)random_uniform(random, 1, 9)};
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct vec2 point = vec2_polar(random_uniform(random, -M_PI, M_PI), 900);
        mission->waypoints[index] = (struct waypoint){
            geo_unproject(&plane, point), bare || index % 2 ? NAN : 2.5, bare ? 0 : (double)index};
    }
    if (!bare) {
        mission->fence_count = 2;
        mission->fences[0] = (struct mission_fence){true, 0, 5, 0};
        mission->fences[1] = (struct mission_fence){false, 5, 1, 42.5};
        mission->vertex_count = 6;
        for (size_t index = 0; index < mission->vertex_count; index++) {
            mission->vertices[index] = geo_unproject(&plane, vec2_polar(0.1 + (double)index, 2000));
        }
    }
}

static void assert_same(const struct mission *a, const struct mission *b)
{
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->return_home, b->return_home);
    assert_near(a->return_speed_mps, b->return_speed_mps, 0);
    assert_int_equal(a->waypoint_count, b->waypoint_count);
    for (size_t index = 0; index < a->waypoint_count; index++) {
        const struct waypoint *one = &a->waypoints[index];
        const struct waypoint *other = &b->waypoints[index];
        assert_near(geo_distance_m(one->position, other->position), 0, TOLERANCE_M);
        assert_near(greater(one->speed_mps, 0), greater(other->speed_mps, 0), 0);
        assert_near(one->hold_s, other->hold_s, 0);
    }
    assert_int_equal(a->fence_count, b->fence_count);
    for (size_t index = 0; index < a->fence_count; index++) {
        assert_int_equal(a->fences[index].inclusion, b->fences[index].inclusion);
        assert_int_equal(a->fences[index].vertex_count, b->fences[index].vertex_count);
        assert_near(a->fences[index].radius_m, b->fences[index].radius_m, 0);
    }
    for (size_t index = 0; index < a->vertex_count; index++) {
        assert_near(geo_distance_m(a->vertices[index], b->vertices[index]), 0, TOLERANCE_M);
    }
}

static void check_format(const char *name, bool bare)
{
    static struct mission written;
    static struct mission read;
    struct mission_destination destination = {0};
    snprintf(destination.path, sizeof destination.path, "%s", testing_scratch_path(name));
    struct random random = random_stream(1, name);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct error error;
        invent(&random, &written, bare);
        assert_succeeds(mission_write(&written, &destination, &error), error);
        assert_succeeds(mission_read(destination.path, NULL, &read, &error), error);
        assert_same(&written, &read);
    }
}

TEST(yaml_keeps_everything)
{
    check_format("mission.yaml", false);
}

TEST(geojson_keeps_everything)
{
    check_format("mission.geojson", false);
}

TEST(gpx_keeps_name_and_positions)
{
    check_format("mission.GPX", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaml_keeps_everything),
        cmocka_unit_test(geojson_keeps_everything),
        cmocka_unit_test(gpx_keeps_name_and_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
