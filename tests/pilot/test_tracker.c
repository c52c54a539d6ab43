/* Radar and AIS reports in, one track for each vessel out. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "common/memory.h"
#include "common/random.h"
#include "pilot/tracker.h"
#include "tests/planner/avoid/scene.h"

#define SWEEP_S 2.5
#define MMSI 412000001

struct watch {
    struct scene scene;
    struct geo_plane plane;
    struct tracker tracker;
    struct target targets[PILOT_MAX_TARGETS];
    struct random random;
};

static int open_watch(void **state)
{
    struct watch *watch = *state = memory_new(1, sizeof *watch);
    scene_init(&watch->scene);
    watch->plane = geo_plane_at((struct geo_point){60, 5});
    watch->random = random_stream(1, "radar");
    return 0;
}

static int close_watch(void **state)
{
    free(*state);
    return 0;
}

static void take(struct watch *watch, struct report report)
{
    const struct vantage vantage = {&watch->scene.params, &watch->plane, 0,
                                    &watch->scene.situation.own};
    tracker_take(&watch->tracker, &vantage, &report);
}

static struct report echo(struct watch *watch, double time_s, uint32_t id, struct vec2 position)
{
    position.x += 4 * random_normal(&watch->random);
    position.y += 4 * random_normal(&watch->random);
    return (struct report){
        REPORT_RADAR_TARGET, .time_s = time_s,
        .radar = {
            id, false, vec2_length(position), vec2_bearing_rad(position), {NAN, NAN}, NAN, NAN}};
}

static struct report ais(const struct watch *watch, double time_s, struct vec2 position,
                         struct vec2 velocity)
{
    return (struct report){REPORT_AIS_POSITION, .time_s = time_s,
                           .ais_position = {MMSI, false, geo_unproject(&watch->plane, position),
                                            vec2_length(velocity), vec2_bearing_rad(velocity),
                                            NAN}};
}

static size_t look(struct watch *watch, double time_s)
{
    watch->scene.situation.time_s = time_s;
    return tracker_targets(&watch->tracker, &watch->scene.situation, watch->targets);
}

static const struct vec2 start = {600, 800};
static const struct vec2 westward = {-5, 0};

TEST(radar_and_ais_make_one_track_through_a_renumbering)
{
    struct watch *watch = *state;
    for (uint32_t sweep = 0; sweep <= 40; sweep++) {
        const double time_s = sweep * SWEEP_S;
        const struct vec2 position = vec2_along(start, westward, time_s);
        take(watch, echo(watch, time_s, 7 + sweep / 15, position));
        if (sweep % 4 == 3) {
            take(watch, ais(watch, time_s, position, westward));
        }
        assert_int_equal(look(watch, time_s), sweep >= 3);
    }
    assert_int_equal(watch->targets[0].id, 1);
    assert_int_equal(watch->targets[0].mmsi, MMSI);
    assert_near(vec2_distance(watch->targets[0].velocity, westward), 0, 0.15);
}

TEST(an_ais_track_outlives_its_interval_with_growing_doubt)
{
    struct watch *watch = *state;
    take(watch, ais(watch, 0, start, westward));
    assert_int_equal(look(watch, 1), 1);
    const double early_m = watch->targets[0].position_error_m;
    assert_int_equal(look(watch, 200), 1);
    assert_near(vec2_distance(watch->targets[0].position, vec2_along(start, westward, 200)), 0, 2);
    assert_between(watch->targets[0].position_error_m, 3 * early_m, 200);
    assert_int_equal(look(watch, 500), 0);
}

TEST(our_own_ais_is_no_target_and_static_data_moves_no_track)
{
    struct watch *watch = *state;
    watch->scene.params.vessel_mmsi = MMSI;
    take(watch, ais(watch, 0, start, westward));
    assert_int_equal(look(watch, 0), 0);

    watch->scene.params.vessel_mmsi = 0;
    take(watch,
         (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "DONG HAI", NAN, NAN, NAN}});
    assert_int_equal(look(watch, 0), 0);
    take(watch, ais(watch, 0, start, westward));
    take(watch,
         (struct report){REPORT_AIS_STATIC, .time_s = 10, .ais_static = {MMSI, "", 120, 20, 0}});
    assert_int_equal(look(watch, 10), 1);
    assert_string_equal(watch->targets[0].name, "DONG HAI");
    assert_near(watch->targets[0].passing_m, 100, 0);
    assert_near(vec2_distance(watch->targets[0].position, vec2_along(start, westward, 10)), 0, 0.5);
}

TEST(a_lost_target_coasts_and_then_goes)
{
    struct watch *watch = *state;
    for (int sweep = 0; sweep <= 24; sweep++) {
        take(watch, echo(watch, sweep * SWEEP_S, 7, vec2_along(start, westward, sweep * SWEEP_S)));
    }
    take(watch,
         (struct report){REPORT_RADAR_TARGET, .time_s = 62, .radar = {.id = 7, .lost = true}});
    assert_int_equal(look(watch, 90), 1);
    assert_near(vec2_distance(watch->targets[0].position, vec2_along(start, westward, 90)), 0, 15);
    assert_int_equal(look(watch, 120), 0);
}

TEST(a_young_track_of_a_ship_at_anchor_does_not_sail_off)
{
    struct watch *watch = *state;
    for (int sweep = 0; sweep < 6; sweep++) {
        struct report report = echo(watch, sweep * SWEEP_S, 7, start);
        report.radar.speed_mps = 9 * KNOT_MPS;
        report.radar.course_rad = 1;
        take(watch, report);
    }
    assert_int_equal(look(watch, 5 * SWEEP_S), 1);
    assert_near(vec2_length(watch->targets[0].velocity), 0, 1.2);
}

TEST(a_sharp_turn_is_followed_within_twenty_seconds)
{
    struct watch *watch = *state;
    const struct vec2 southward = {0, -5};
    struct vec2 position = start;
    for (int sweep = 0; sweep <= 48; sweep++) {
        take(watch, echo(watch, sweep * SWEEP_S, 7, position));
        position = vec2_along(position, sweep < 40 ? westward : southward, SWEEP_S);
    }
    assert_int_equal(look(watch, 48 * SWEEP_S), 1);
    assert_near(vec2_distance(watch->targets[0].velocity, southward), 0, 1.2);
}

TEST(a_full_table_makes_room_for_the_dangerous)
{
    struct watch *watch = *state;
    for (uint32_t index = 0; index < PILOT_MAX_TARGETS + 50; index++) {
        struct report report =
            ais(watch, 0, (struct vec2){3000 + 20.0 * index, 0}, (struct vec2){0, 0});
        report.ais_position.mmsi += 1 + index;
        take(watch, report);
    }
    take(watch, ais(watch, 0, start, westward));
    assert_int_equal(look(watch, 0), PILOT_MAX_TARGETS);
    uint32_t greatest = 0;
    bool kept = false;
    for (size_t index = 0; index < PILOT_MAX_TARGETS; index++) {
        kept |= watch->targets[index].mmsi == MMSI;
        greatest = watch->targets[index].mmsi > greatest ? watch->targets[index].mmsi : greatest;
    }
    assert_true(kept);
    assert_int_equal(greatest, MMSI + PILOT_MAX_TARGETS - 1);
}

#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, open_watch, close_watch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(radar_and_ais_make_one_track_through_a_renumbering),
        WATCH_TEST(an_ais_track_outlives_its_interval_with_growing_doubt),
        WATCH_TEST(our_own_ais_is_no_target_and_static_data_moves_no_track),
        WATCH_TEST(a_lost_target_coasts_and_then_goes),
        WATCH_TEST(a_young_track_of_a_ship_at_anchor_does_not_sail_off),
        WATCH_TEST(a_sharp_turn_is_followed_within_twenty_seconds),
        WATCH_TEST(a_full_table_makes_room_for_the_dangerous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
