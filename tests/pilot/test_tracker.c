/* Radar and AIS reports in, one track for each vessel out. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "common/memory.h"
#include "common/random.h"
#include "pilot/track/tracker.h"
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
    const struct viewpoint viewpoint = {&watch->scene.params, &watch->plane, 0,
                                        &watch->scene.situation.own};
    tracker_take(&watch->tracker, &viewpoint, &report);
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
                                            vec2_length(velocity), vec2_bearing_rad(velocity), NAN,
                                            AIS_STATUS_UNKNOWN, AIS_SENDER_UNKNOWN}};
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

TEST(static_data_moves_no_track)
{
    struct watch *watch = *state;
    take(watch,
         (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "DONG HAI", NAN, NAN, NAN, 0, 0}});
    assert_int_equal(look(watch, 0), 0);
    take(watch, ais(watch, 0, start, westward));
    take(watch, (struct report){REPORT_AIS_STATIC, .time_s = 10,
                                .ais_static = {MMSI, "", 120, 20, 0, 0, 0}});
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

static struct report ais_from(uint32_t mmsi, struct report report)
{
    report.ais_position.mmsi = mmsi;
    return report;
}

static const struct target *nearest(const struct watch *watch, size_t count, struct vec2 position)
{
    const struct target *found = &watch->targets[0];
    for (const struct target *target = found; target < &watch->targets[count]; target++) {
        if (vec2_distance(target->position, position) < vec2_distance(found->position, position)) {
            found = target;
        }
    }
    return found;
}

static const struct vec2 still = {0, 0};

TEST(vessels_that_share_an_mmsi_stay_apart_even_if_it_is_zero)
{
    struct watch *watch = *state;
    const struct vec2 places[] = {{0, 700}, {3000, 2000}, {100, 700}, {-900, 0}};
    for (int step = 0; step < 60; step++) {
        take(watch, ais_from(step % 2 ? 0 : MMSI, ais(watch, 8.0 * step, places[step % 4], still)));
    }
    take(watch, (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "SHIP", 120, 20, 0, 0, 0}});
    take(watch, (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "YACHT", 9, 3, 0, 0, 0}});
    assert_int_equal(look(watch, 480), 4);
    for (size_t index = 0; index < 4; index++) {
        assert_near(vec2_distance(watch->targets[index].position, places[index]), 0, 0.5);
        assert_near(watch->targets[index].length_m, index % 2 ? 40 : 120, 0);
        assert_true(watch->targets[index].established);
    }
}

TEST(a_false_position_leaves_no_lasting_track)
{
    struct watch *watch = *state;
    take(watch, ais(watch, 0, (struct vec2){-4000, 0}, westward));
    for (int time_s = 10; time_s <= 140; time_s += 10) {
        take(watch, ais(watch, time_s, vec2_along(start, westward, time_s), westward));
        assert_int_equal(look(watch, time_s), time_s < 140 ? 2 : 1);
    }
    assert_near(vec2_distance(watch->targets[0].position, vec2_along(start, westward, 140)), 0, 1);
}

/* 45 m of it lie ahead of the antenna, and 239 m aft. */
TEST(a_ship_without_a_heading_may_lie_any_way_from_its_antenna)
{
    struct watch *watch = *state;
    take(watch,
         (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "ALGOL", 284, 33, 97, 0, 0}});
    struct report report = ais(watch, 0, start, still);
    for (int step = 0; step < 6; step++) {
        const bool headed = step % 2;
        report.time_s = 10.0 * step;
        report.ais_position.heading_rad = headed ? 0 : NAN;
        take(watch, report);
        assert_int_equal(look(watch, report.time_s), 1);
        const struct target *ship = &watch->targets[0];
        assert_near(ship->position.y, start.y - (headed ? 97 : 0), 0.5);
        assert_near(ship->length_m / 2, headed ? 142 : 239, 0);
        assert_near(ship->passing_m, 40 + ship->length_m / 2, 0);
        assert_near(vec2_length(ship->velocity), 0, 0.01);
    }
}

TEST(a_distress_beacon_is_named_and_raises_one_alarm_even_in_a_crowd)
{
    struct watch *watch = *state;
    const struct viewpoint viewpoint = {&watch->scene.params, &watch->plane, 0,
                                        &watch->scene.situation.own};
    for (uint32_t index = 0; index < PILOT_MAX_TARGETS; index++) {
        take(watch, ais_from(971000000 + index, ais(watch, 0, (struct vec2){index, 500}, still)));
    }
    const char *const names[] = {"DISTRESS SART", "MAN OVERBOARD", "DISTRESS EPIRB"};
    for (uint32_t kind = 0; kind < COUNT_OF(names); kind++) {
        const struct vec2 place = {9000 + 1000.0 * kind, 0};
        struct events events = {0};
        for (int repeat = 0; repeat < 3; repeat++) {
            take(watch, ais_from(970010001 + 2000000 * kind, ais(watch, repeat, place, still)));
            tracker_announce(&watch->tracker, &viewpoint, &events);
        }
        assert_int_equal(events.count, 1);
        assert_int_equal(events.items[0].level, EVENT_ALARM);
        assert_contains(events.items[0].text, names[kind]);
        assert_contains(events.items[0].text, "000 m away on bearing 090");
        assert_string_equal(nearest(watch, look(watch, 3), place)->name, names[kind]);
    }
}

TEST(the_outline_lies_about_the_antenna_and_an_unknown_size_is_guessed_by_class)
{
    struct watch *watch = *state;
    struct report report = ais(watch, 0, start, still);
    report.ais_position.heading_rad = M_PI / 2;
    const double guesses_m[] = {[AIS_CLASS_A] = 200, [AIS_CLASS_B] = 20, [AIS_AID] = 6};
    const struct target *ship = watch->targets;
    for (enum ais_sender sender = AIS_AID; sender >= AIS_CLASS_A; sender--) {
        report.ais_position.sender = sender;
        take(watch, report);
        assert_int_equal(look(watch, 0), 1);
        assert_near(ship->length_m, guesses_m[sender], 0);
        assert_int_equal(ship->kind, sender == AIS_AID ? TARGET_MARK : TARGET_UNKNOWN);
        assert_true(ship->fixed && !ship->size_known);
    }
    take(watch, (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "", 100, 20, -40, 6, 36}});
    look(watch, 0);
    assert_near(vec2_distance(ship->position, vec2_add(start, (struct vec2){40, 6})), 0, 0.1);
    assert_true(ship->size_known && ship->beam_m == 20 && ship->kind == TARGET_SAILING);
    report.ais_position.status = AIS_UNDER_ENGINE;
    take(watch, report);
    look(watch, 0);
    assert_int_equal(ship->kind, TARGET_POWER);
}

TEST(a_ship_may_swing_at_anchor_but_its_status_hides_no_passage)
{
    struct watch *watch = *state;
    take(watch, (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "", 80, 12, 0, 0, 0}});
    struct vec2 position = start;
    for (int time_s = 0; time_s < 1500; time_s += 10) {
        const struct vec2 velocity = {time_s < 800 ? 0.6 * sin(time_s / 50.0) : 0.6, 0};
        position = vec2_along(position, velocity, 10);
        struct report report = ais(watch, time_s, position, velocity);
        report.ais_position.status = time_s < 800 ? AIS_AT_ANCHOR : AIS_MOORED;
        take(watch, report);
        assert_int_equal(look(watch, time_s), 1);
        assert_near(vec2_distance(watch->targets[0].position, position), 0, 8);
        assert_int_equal(watch->targets[0].fixed, time_s < 800);
    }
}

/* The boat passes along it. One echo slides along the near side, one stays at the stern, and the
 * radar finds others here and there. AIS may be heard at once, or only after minutes. */
TEST(echoes_from_any_part_of_a_long_hull_are_one_ship)
{
    struct watch *watch = *state;
    struct own_state *own = &watch->scene.situation.own;
    const struct vec2 centre = {70, 0};
    for (int first_sweep = 0; first_sweep < 72; first_sweep += 6) {
        watch->tracker = (struct tracker){0};
        take(watch,
             (struct report){REPORT_AIS_STATIC, .ais_static = {MMSI, "", 330, 48, -120, 0, 0}});
        for (int sweep = 0; sweep < 100; sweep++) {
            const double time_s = sweep * SWEEP_S;
            own->position = vec2_along((struct vec2){0, -500}, own->velocity, time_s);
            const struct vec2 parts[] = {{50, clamp(own->position.y, -160, 160)},
                                         {70, -155},
                                         {70, 150 * sin(sweep - sweep % 7)}};
            for (uint32_t part = 0; part < COUNT_OF(parts); part++) {
                take(watch, echo(watch, time_s, part, vec2_sub(parts[part], own->position)));
            }
            if (sweep % 72 == first_sweep) {
                struct report report = ais(watch, time_s, (struct vec2){70, -120}, still);
                report.ais_position.heading_rad = 0;
                take(watch, report);
            }
            const size_t count = look(watch, time_s);
            if (sweep > first_sweep) {
                assert_int_equal(count, 1);
                assert_true(watch->targets[0].fixed && watch->targets[0].mmsi == MMSI);
                assert_near(vec2_distance(watch->targets[0].position, centre), 0, 1);
            }
        }
    }
}

#define FLEET 9

struct sailor {
    uint32_t mmsi;
    int interval_s;
    struct vec2 position;
    double speed_mps;
    double course_rad;
    double turn_radps;
};

/* Each turns in a circle, or lies still, in its own part of the sea. They draw from three MMSIs. */
static struct sailor draw_sailor(struct random *random, int berth)
{
    static const int intervals_s[] = {2, 6, 10, 30, 180};
    const int interval_s = intervals_s[random_index(random, COUNT_OF(intervals_s))];
    return (struct sailor){
        .mmsi = (uint32_t)random_index(random, 3) * MMSI,
        .interval_s = interval_s,
        .position = vec2_polar(berth * 2 * M_PI / FLEET, 8000),
        .speed_mps = interval_s > 30 ? 0 : random_uniform(random, 0, 12),
        .course_rad = random_uniform(random, -M_PI, M_PI),
        .turn_radps = random_uniform(random, 1, 4) * DEGREE_RAD * (berth % 2 ? 1 : -1),
    };
}

TEST(every_vessel_that_transmits_has_one_track_whatever_its_mmsi)
{
    struct watch *watch = *state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct random random = random_stream(seed, "fleet");
        struct sailor fleet[FLEET];
        for (int index = 0; index < FLEET; index++) {
            fleet[index] = draw_sailor(&random, index);
        }
        watch->tracker.count = watch->tracker.last_id = 0;
        for (int step = 0; step < 600 * FLEET; step++) {
            const int time_s = step / FLEET;
            struct sailor *sailor = &fleet[step % FLEET];
            const struct vec2 velocity = vec2_polar(sailor->course_rad, sailor->speed_mps);
            if (time_s % sailor->interval_s == 0) {
                const struct vec2 noise = {random_normal(&random), random_normal(&random)};
                const struct vec2 given = vec2_along(sailor->position, noise, 4);
                take(watch, ais_from(sailor->mmsi, ais(watch, time_s, given, velocity)));
                const struct target *target = nearest(watch, look(watch, time_s), given);
                if (target->id != (uint32_t)(step % FLEET) + 1 ||
                    vec2_distance(target->position, sailor->position) > 50) {
                    fail_msg("seed %d, at %d s: target %u is %.0f m off", (int)seed, time_s,
                             target->id, vec2_distance(target->position, sailor->position));
                }
            }
            sailor->position = vec2_add(sailor->position, velocity);
            sailor->course_rad += sailor->turn_radps;
        }
        assert_int_equal(look(watch, 600), FLEET);
    }
}

static double draw_or_unknown(struct random *random, double low, double high)
{
    return random_index(random, 5) ? random_uniform(random, low, high) : NAN;
}

static struct report draw_report(struct watch *watch, double time_s, double reach_m)
{
    struct random *random = &watch->random;
    const uint32_t mmsi = (uint32_t)random_index(random, 12) * 97200001;
    const struct vec2 place =
        vec2_polar(random_uniform(random, -M_PI, M_PI), random_uniform(random, 0, reach_m));
    const double speed_mps = draw_or_unknown(random, 0, random_index(random, 2) ? 3 : 52.6);
    const double course_rad = draw_or_unknown(random, 0, 2 * M_PI);
    const double length_m = draw_or_unknown(random, 1, 1022);
    struct report report = echo(watch, time_s, (uint32_t)random_index(random, 20) - 1, place);
    switch (random_index(random, 3)) {
    case 0:
        report.source = (uint8_t)random_index(random, 2);
        report.radar.lost = random_index(random, 20) == 0;
        report.radar.speed_mps = speed_mps;
        report.radar.course_rad = course_rad;
        return report;
    case 1:
        return (struct report){REPORT_AIS_STATIC, .time_s = time_s,
                               .ais_static = {mmsi, "TWENTY LETTERS LONG.", length_m, NAN,
                                              length_m * draw_or_unknown(random, -0.5, 0.5), 0, 0}};
    default:
        return (struct report){REPORT_AIS_POSITION, .time_s = time_s,
                               .ais_position = {mmsi, random_index(random, 10) == 0,
                                                geo_unproject(&watch->plane, place), speed_mps,
                                                course_rad, draw_or_unknown(random, 0, 2 * M_PI),
                                                AIS_STATUS_UNKNOWN, AIS_SENDER_UNKNOWN}};
    }
}

static bool is_sound(const struct target *targets, size_t index)
{
    const struct target *target = &targets[index];
    for (size_t other = 0; other < index; other++) {
        if (targets[other].id == target->id) {
            return false;
        }
    }
    return isfinite(vec2_length(target->position) + vec2_length(target->velocity) +
                    target->position_error_m + target->velocity_error_mps + target->passing_m) &&
           target->length_m > 0 && target->passing_m > 0;
}

TEST(any_valid_reports_give_sound_targets)
{
    struct watch *watch = *state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        watch->random = random_stream(seed, "reports");
        watch->tracker.count = watch->tracker.particulars.count = 0;
        const double reach_m = pow(10, 1 + (double)(seed % 6)) / 2;
        double time_s = 0;
        for (int step = 1; step <= 2000; step++) {
            time_s += random_index(&watch->random, 2) ? 0 : pow(10, (double)(seed % 4) - 2);
            take(watch, draw_report(watch, time_s, reach_m));
            const size_t count = step % 20 ? 0 : look(watch, time_s);
            for (size_t index = 0; index < count; index++) {
                if (!is_sound(watch->targets, index)) {
                    fail_msg("seed %d, step %d", (int)seed, step);
                }
            }
        }
        assert_int_equal(look(watch, time_s + 401), 0);
    }
}

#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, open_watch, close_watch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(radar_and_ais_make_one_track_through_a_renumbering),
        WATCH_TEST(an_ais_track_outlives_its_interval_with_growing_doubt),
        WATCH_TEST(static_data_moves_no_track),
        WATCH_TEST(a_lost_target_coasts_and_then_goes),
        WATCH_TEST(a_young_track_of_a_ship_at_anchor_does_not_sail_off),
        WATCH_TEST(a_sharp_turn_is_followed_within_twenty_seconds),
        WATCH_TEST(a_full_table_makes_room_for_the_dangerous),
        WATCH_TEST(vessels_that_share_an_mmsi_stay_apart_even_if_it_is_zero),
        WATCH_TEST(a_false_position_leaves_no_lasting_track),
        WATCH_TEST(a_ship_without_a_heading_may_lie_any_way_from_its_antenna),
        WATCH_TEST(a_distress_beacon_is_named_and_raises_one_alarm_even_in_a_crowd),
        WATCH_TEST(every_vessel_that_transmits_has_one_track_whatever_its_mmsi),
        WATCH_TEST(any_valid_reports_give_sound_targets),
        WATCH_TEST(the_outline_lies_about_the_antenna_and_an_unknown_size_is_guessed_by_class),
        WATCH_TEST(a_ship_may_swing_at_anchor_but_its_status_hides_no_passage),
        WATCH_TEST(echoes_from_any_part_of_a_long_hull_are_one_ship),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
