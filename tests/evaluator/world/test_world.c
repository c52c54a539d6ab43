/* The world as a whole: what its instruments report, its traffic, and its faults. */
#include "tests/support/scene.h"

#include "evaluator/world/world.h"

#define STEPS(seconds) ((int)((seconds)*10))

static const struct drive_command idle = {0};

static struct scenario scenario;
static struct drive_command cruising;
static struct world *world;
static const struct truth *truth;

static int finish(void **state)
{
    (void)state;
    world_destroy(world);
    world = NULL;
    scenario_release(&scenario);
    return 0;
}

static void begin(const char *text, double lead_in_s)
{
    finish(NULL);
    scene_read(&scenario, text);
    world = world_create(&scenario, &params_default, 1, lead_in_s);
    truth = world_truth(world);
    cruising = world_steady_command(world);
}

struct report_count {
    int counts[REPORT_KIND_COUNT];
    struct report last[REPORT_KIND_COUNT];
};

static struct report_count sail(const struct drive_command *command, double duration_s)
{
    struct report_count seen = {0};
    for (int step = 0; step < STEPS(duration_s); step++) {
        const struct sensed sensed = world_step(world, command);
        for (size_t index = 0; index < sensed.count; index++) {
            seen.counts[sensed.reports[index].kind]++;
            seen.last[sensed.reports[index].kind] = sensed.reports[index];
        }
    }
    return seen;
}

static double fix_error_m(const struct report_count *seen)
{
    const struct geo_plane plane = geo_plane_at(scenario.origin);
    return vec2_distance(geo_project(&plane, seen->last[REPORT_FIX].fix.position),
                         truth->boat.position);
}

TEST(the_lead_in_ends_exactly_at_the_start)
{
    begin(SCENE_NORTHWARDS "sea: {state: 4, wind_mps: 9, current_mps: 1, current_to_deg: 90}\n"
                           "traffic: [{east_m: 500, north_m: 20, course_deg: 250, speed_mps: 5, "
                           "length_m: 20}]",
          15);
    sail(&(struct drive_command){true, -1, 1}, 15);
    assert_near(truth->time_s, 0, 0);
    assert_near(vec2_length(truth->boat.position), 0, 1e-9);
    assert_near(truth->boat.speed_mps, 4.1, 0);
    assert_near(vec2_distance(truth->vessels[0].position, (struct vec2){500, 20}), 0, 1e-9);
}

TEST(current_carries_the_boat_and_wind_drifts_it)
{
    begin(SCENE_NORTHWARDS "sea: {current_mps: 0.5, current_to_deg: 90}", 0);
    sail(&cruising, 20);
    assert_near(truth->boat.position.x, 10, 1);
    assert_near(truth->boat.position.y, 82, 0.3);

    begin(SCENE_NORTHWARDS "sea: {wind_mps: 10, wind_from_deg: 270}", 0);
    sail(&idle, 300);
    assert_between(truth->boat.velocity.x / 10, 0.03, 0.15);
    assert_near(truth->boat.heading_rad, M_PI / 2, 0.4);
}

TEST(instruments_report_at_their_rates)
{
    begin(SCENE_NORTHWARDS
          "traffic:\n"
          "- {east_m: 300, north_m: 0, course_deg: 0, speed_mps: 4, length_m: 20}\n"
          "- {east_m: 600, north_m: 0, course_deg: 0, speed_mps: 4, length_m: 12}\n"
          "- {east_m: 9000, north_m: 0, course_deg: 0, speed_mps: 4, length_m: 9,"
          " ais: class-b}",
          0);
    const struct report_count seen = sail(&cruising, 1000);
    assert_between(seen.counts[REPORT_FIX], 4900, 4990);
    assert_between(seen.counts[REPORT_HEADING], 9900, 9990);
    assert_near(seen.counts[REPORT_RADAR_TARGET], 2 * 400 * 0.9, 30);
    assert_near(seen.counts[REPORT_AIS_POSITION], (100 + 33) * 0.95, 7);
    assert_int_equal(seen.counts[REPORT_AIS_STATIC], 2 * 3);
    assert_between(fix_error_m(&seen), 0.01, 4);
}

TEST(radar_is_noisy_learns_motion_and_sees_things_that_are_not_there)
{
    begin(SCENE_ORIGIN "start: {east_m: 0, north_m: 0}\ngoal: {east_m: 0, north_m: 9}\n"
                       "traffic: [{east_m: 1000, north_m: 0, speed_mps: 0, length_m: 10}]",
          0);
    double squared_m2 = 0;
    double speed_mps = 0;
    int echoes = 0;
    int phantoms = 0;
    int numbers = 0;
    uint32_t id = 0;
    for (int step = 0; step < STEPS(10000); step++) {
        const struct sensed sensed = world_step(world, &idle);
        for (const struct report *report = sensed.reports; report < sensed.reports + sensed.count;
             report++) {
            if (report->kind != REPORT_RADAR_TARGET || report->radar.lost) {
                continue;
            }
            const double miss_m =
                vec2_distance(vec2_polar(report->radar.bearing_rad, report->radar.range_m),
                              (struct vec2){1000, 0});
            phantoms += miss_m > 40;
            if (miss_m <= 40) {
                echoes++;
                squared_m2 += square(miss_m);
                speed_mps += report->radar.speed_mps;
                numbers += report->radar.id != id;
                id = report->radar.id;
            }
        }
    }
    assert_near(echoes / 4000.0, 0.9, 0.015);
    assert_between(sqrt(squared_m2 / echoes / 2), 4.4, 5.2);
    assert_between(speed_mps / echoes, 0.05, 0.4);
    assert_between(numbers, 4, 30);
    assert_between(phantoms, 40, 200);
}

TEST(each_grade_of_receiver_has_its_rate_error_and_delay)
{
    begin(SCENE_NORTHWARDS "instruments: good", 0);
    struct report_count seen = sail(&cruising, 100.1);
    assert_between(seen.counts[REPORT_FIX], 485, 501);
    assert_near(fix_error_m(&seen), 0.1 * 4.1, 0.12);
    assert_between(seen.last[REPORT_FIX].fix.accuracy_m, 0.02, 0.05);

    begin(SCENE_NORTHWARDS "instruments: ordinary\nextra_noise: -1", 0);
    seen = sail(&cruising, 100.1);
    assert_between(seen.counts[REPORT_FIX], 96, 101);
    assert_near(fix_error_m(&seen), 0.6 * 4.1, 0.01);
    assert_near(seen.last[REPORT_FIX].fix.accuracy_m, 0, 0);
}

TEST(an_ordinary_compass_errs_with_the_heading)
{
    begin(SCENE_NORTHWARDS "instruments: ordinary", 0);
    double least_rad = INFINITY;
    double most_rad = -INFINITY;
    for (int second = 0; second < 200; second++) {
        const struct report_count seen = sail(&(struct drive_command){true, 0.3, 0.5}, 1);
        const double then_rad = truth->boat.heading_rad - 0.3 * truth->boat.turn_rate_radps;
        const double error_rad =
            angle_wrap(seen.last[REPORT_HEADING].heading.heading_rad - then_rad);
        least_rad = lesser(least_rad, error_rad);
        most_rad = greater(most_rad, error_rad);
    }
    assert_between((most_rad - least_rad) / DEGREE_RAD, 6, 8.5);
}

TEST(an_ordinary_radar_gives_hundredths_of_a_mile_and_is_blind_close_by)
{
    begin(SCENE_ORIGIN "start: {east_m: 0, north_m: 0}\ngoal: {east_m: 0, north_m: 9}\n"
                       "instruments: ordinary\n"
                       "traffic: [{east_m: 1000, north_m: 0, speed_mps: 0, length_m: 10},"
                       " {east_m: 20, north_m: 0, speed_mps: 0, length_m: 10}]",
          0);
    int tracks = 0;
    for (int step = 0; step < STEPS(250); step++) {
        const struct sensed sensed = world_step(world, &idle);
        for (size_t index = 0; index < sensed.count; index++) {
            const struct report *report = &sensed.reports[index];
            if (report->kind == REPORT_RADAR_TARGET) {
                assert_near(remainder(report->radar.range_m, 18.52), 0, 1e-6);
                assert_true(report->radar.range_m > 30);
                tracks += fabs(report->radar.range_m - 1000) < 30;
            }
        }
    }
    assert_near(tracks, 90, 10);
}

TEST(a_command_waits_out_the_delay)
{
    begin(SCENE_NORTHWARDS, 0);
    const struct drive_command turning = {true, cruising.throttle, 1};
    sail(&turning, params_default.vessel_delay_s);
    assert_near(truth->boat.helm, 0, 0);
    sail(&turning, 0.1);
    assert_true(truth->boat.helm > 0);
}

TEST(steering_and_faults_leave_the_weather_and_noise_alone)
{
    begin(SCENE_NORTHWARDS "sea: {state: 3, wind_mps: 6}", 0);
    const struct report_count plain = sail(&cruising, 60);
    begin(SCENE_NORTHWARDS "sea: {state: 3, wind_mps: 6}\n"
                           "faults: [{at_s: 5, for_s: 20, kind: gps_loss}]",
          0);
    const struct report_count faulty = sail(&cruising, 60);
    assert_near(plain.counts[REPORT_FIX] - faulty.counts[REPORT_FIX], 99, 3);
    assert_near(faulty.last[REPORT_FIX].fix.position.lon_deg,
                plain.last[REPORT_FIX].fix.position.lon_deg, 0);
    begin(SCENE_NORTHWARDS "sea: {state: 3, wind_mps: 6}", 0);
    const struct report_count turning = sail(&(struct drive_command){true, 0.5, 0.3}, 60);
    assert_int_equal(turning.counts[REPORT_HEADING], plain.counts[REPORT_HEADING]);
}

TEST(each_fault_does_what_its_name_says)
{
    begin(SCENE_NORTHWARDS "faults:\n"
                           "- {at_s: 10, kind: radar_loss}\n- {at_s: 10, kind: link_loss}\n"
                           "- {at_s: 10, kind: drive_silent}\n- {at_s: 10, kind: heading_freeze}\n"
                           "- {at_s: 10, kind: steering_reversed}\n"
                           "- {at_s: 10, for_s: 5, kind: gps_jump, size_m: 50}\n"
                           "- {at_s: 20, kind: thrust_loss, share: 1}\n",
          0);
    const struct report_count before = sail(&cruising, 9.95);
    struct report_count seen = sail(&(struct drive_command){true, 0.5, 1}, 4);
    assert_true(before.counts[REPORT_RADAR_HEARTBEAT] && before.counts[REPORT_LINK] &&
                before.counts[REPORT_DRIVE] && seen.counts[REPORT_LOG]);
    assert_false(seen.counts[REPORT_RADAR_HEARTBEAT] || seen.counts[REPORT_LINK] ||
                 seen.counts[REPORT_DRIVE]);
    assert_near(seen.last[REPORT_HEADING].heading.heading_rad,
                before.last[REPORT_HEADING].heading.heading_rad, 0);
    assert_between(seen.last[REPORT_TURN_RATE].turn_rate_radps, -0.3, -0.1);
    assert_near(fix_error_m(&seen), 50, 4);
    seen = sail(&cruising, 120);
    assert_between(fix_error_m(&seen), 0, 4);
    assert_near(truth->boat.speed_mps, 0, 0.03);
}

TEST(the_hull_and_the_sea_can_differ_and_change)
{
    begin(SCENE_NORTHWARDS "hull: {max_speed_mps: 5}\n"
                           "sea_changes: [{at_s: 100, state: 4}, {at_s: 200, current_mps: 1}]",
          0);
    sail(&(struct drive_command){true, 1, 0}, 99);
    assert_near(truth->boat.speed_mps, 5, 0.05);
    assert_near(truth->boat.attitude.heave_m, 0, 0);
    sail(&idle, 200);
    const double north_m = truth->boat.position.y;
    sail(&idle, 200);
    assert_near(truth->boat.position.y - north_m, 200, 15);
    assert_true(truth->boat.attitude.heave_m != 0);
}

TEST(traffic_turns_follows_waypoints_and_gives_way)
{
    begin(SCENE_NORTHWARDS
          "traffic:\n"
          "- {east_m: 900, north_m: 0, course_deg: 0, speed_mps: 4, length_m: 10,"
          " turns: [{at_s: 50, course_deg: 90, speed_mps: 2}]}\n"
          "- {east_m: -900, north_m: 0, speed_mps: 4, length_m: 10,"
          " waypoints: [{east_m: -900, north_m: 200}, {east_m: -1900, north_m: 200}]}\n"
          "- {east_m: -615, north_m: 615, course_deg: 90, speed_mps: 4.1, length_m: 20,"
          " keeps_rules: true}\n"
          "- {east_m: 615, north_m: 615, course_deg: 270, speed_mps: 4.1, length_m: 20,"
          " keeps_rules: true}\n",
          0);
    double giving_way_m = INFINITY;
    double standing_on_m = INFINITY;
    for (int second = 0; second < 280; second++) {
        sail(&cruising, 1);
        const struct vec2 boat = truth->boat.position;
        giving_way_m = lesser(giving_way_m, vec2_distance(truth->vessels[2].position, boat));
        standing_on_m = lesser(standing_on_m, vec2_distance(truth->vessels[3].position, boat));
    }
    assert_near(vec2_distance(truth->vessels[0].velocity, (struct vec2){2, 0}), 0, 1e-9);
    assert_near(truth->vessels[1].position.y, 200, 5);
    assert_true(truth->vessels[1].position.x < -1700);
    assert_between(giving_way_m, 70, 200);
    assert_near(truth->vessels[2].velocity.x, 4.1, 1e-9);
    assert_between(standing_on_m, 0, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lead_in_ends_exactly_at_the_start),
        cmocka_unit_test(current_carries_the_boat_and_wind_drifts_it),
        cmocka_unit_test(instruments_report_at_their_rates),
        cmocka_unit_test(radar_is_noisy_learns_motion_and_sees_things_that_are_not_there),
        cmocka_unit_test(each_grade_of_receiver_has_its_rate_error_and_delay),
        cmocka_unit_test(an_ordinary_compass_errs_with_the_heading),
        cmocka_unit_test(an_ordinary_radar_gives_hundredths_of_a_mile_and_is_blind_close_by),
        cmocka_unit_test(a_command_waits_out_the_delay),
        cmocka_unit_test(steering_and_faults_leave_the_weather_and_noise_alone),
        cmocka_unit_test(each_fault_does_what_its_name_says),
        cmocka_unit_test(the_hull_and_the_sea_can_differ_and_change),
        cmocka_unit_test(traffic_turns_follows_waypoints_and_gives_way),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
