#include "tests/support/testing.h"

#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include "common/json.h"
#include "common/random.h"
#include "common/text.h"
#include "log/codec.h"
#include "log/reader.h"
#include "log/recorder.h"
#include "log/sets.h"
#include "log/writer.h"

static struct error error;
static const struct pilot_status no_picture;
static unsigned char encoded[CODEC_MAX_BYTES];
static struct codec_room room;

static struct log *open_log(const char *name, enum log_access access)
{
    struct log *log = log_open(testing_scratch_path(name), access, &error);
    assert_succeeds(log != NULL, error);
    return log;
}

static void begin_run(struct log *log, const char *chart)
{
    const struct pilot_setup setup = {.params = params_default, .seed = UINT64_MAX};
    const struct log_run run = {"sim", "test", true, &setup, {chart, strlen(chart)}, {0}};
    assert_succeeds(log_begin_run(log, &run, &error), error);
}

static void assert_rows(struct log *log, const char *sql, const char *expected)
{
    json_t *rows = log_query(log, sql, NULL, &error);
    assert_succeeds(rows != NULL, error);
    char *text = json_dumps(rows, JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(rows);
}

/* Values that a lossy format would change, and repeats. */
static double awkward(struct random *random)
{
    static const double values[] = {NAN, -NAN, 0, -0.0, INFINITY, 1e-310, 0.1};
    const size_t index = random_index(random, 2 * COUNT_OF(values));
    return index < COUNT_OF(values) ? values[index] : random_normal(random);
}

static void make_report(struct report *report, struct random *random)
{
    memset(report, 0, sizeof *report);
    report->source = (uint8_t)random_bits(random);
    report->time_s = awkward(random);
    const struct geo_point point = {awkward(random), awkward(random)};
    if (random_index(random, 2)) {
        report->kind = REPORT_FIX;
        report->fix = (struct fix_report){point,           awkward(random), awkward(random),
                                          awkward(random), awkward(random), awkward(random)};
        return;
    }
    report->kind = REPORT_RADAR_TARGET;
    report->radar.id = (uint32_t)random_bits(random) >> random_index(random, 32);
    report->radar.lost = random_index(random, 2);
    report->radar.position = point;
    report->radar.range_m = awkward(random);
}

TEST(reports_come_back_bit_for_bit)
{
    static struct report reports[CODEC_MAX_REPORTS];
    struct random random = random_stream(1, "reports");
    for (size_t count = 0; count <= CODEC_MAX_REPORTS; count = count ? 2 * count : 1) {
        for (size_t index = 0; index < count; index++) {
            make_report(&reports[index], &random);
        }
        struct pilot_input input = {.reports = reports, .report_count = count};
        const size_t size = codec_encode(&input, encoded);
        assert_true(codec_decode(encoded, size, &room, &input));
        assert_int_equal(input.report_count, count);
        assert_memory_equal(input.reports, reports, count * sizeof *reports);
        assert_null(input.mission);
    }
}

/* Logs that users hold depend on these bytes. */
TEST(the_first_format_still_reads)
{
    static const unsigned char stored[] = {
        2, /* reports */
        1,    0x0F, 0,    0,    0, 0,   0,    0,    0x24,
        0x40, 3,                                       /* a heading at 10 s from source 3, */
        0,    0,    0,    0,    0, 0,   0xF8, 0x3F, 1, /* of 1.5 rad, magnetic */
        7,    0x0C, 0xAC, 0x02, 2, 'A', 'B',           /* AIS static data: 300, "AB" */
        1,    0x01, 3,                                 /* one order: stop */
        0,                                             /* no mission or route */
    };
    struct pilot_input input = {0};
    assert_true(codec_decode(stored, sizeof stored, &room, &input));
    assert_int_equal(input.reports[0].source, 3);
    assert_near(input.reports[0].time_s, 10, 0);
    assert_near(input.reports[0].heading.heading_rad, 1.5, 0);
    assert_true(input.reports[0].heading.magnetic);
    assert_int_equal(input.reports[1].ais_static.mmsi, 300);
    assert_string_equal(input.reports[1].ais_static.name, "AB");
    assert_true(isnan(input.reports[1].ais_static.length_m));
    assert_int_equal(input.orders[0].kind, ORDER_STOP);
    for (size_t size = 0; size < sizeof stored; size++) {
        assert_false(codec_decode(stored, size, &room, &input));
    }
}

static struct mission mission = {.name = "Out and back",
                                 .waypoint_count = MISSION_MAX_WAYPOINTS,
                                 .waypoints = {{{30, 122}, NAN, 5}},
                                 .fence_count = 1,
                                 .fences = {{true, 0, 1, 900}},
                                 .vertex_count = 1,
                                 .vertices = {{30.1, 122.1}}};
static struct route route = {.id = 7, .point_count = 2, .points = {{1, 2}, {3, 4}}};

static bool check_frame(void *count, const struct logged_frame *frame, struct error *unused)
{
    (void)unused;
    ++*(int *)count;
    assert_memory_equal(frame->input.mission, &mission, sizeof mission);
    assert_memory_equal(frame->input.route, &route, sizeof route);
    assert_true(frame->input.params->planner_step_m == 100.0 / 3);
    assert_int_equal(frame->input.params_version, 4);
    assert_true(frame->command.enabled && frame->command.throttle == 1.0 / 3);
    assert_int_equal(frame->mode, MODE_MISSION);
    return true;
}

TEST(a_run_reads_back_whole)
{
    struct params staged = params_default;
    staged.planner_step_m = 100.0 / 3;
    const struct order order = {.kind = ORDER_MISSION};
    const struct leg leg = {.number = 1, .clean = true, .passing_ratio = INFINITY, .wind_mps = NAN};
    const struct pilot_input input = {1, NULL, 0, &order, 1, &mission, &route, &staged, 4};
    struct pilot_output output = {{true, 1.0 / 3, 0}, MODE_MISSION, .leg = &leg};
    events_add(&output.events, EVENT_ALARM, "test", "'); DROP TABLE runs; -- \xff");
    struct log *log = open_log("whole?#%.db", LOG_WRITE);
    begin_run(log, "chart");
    assert_succeeds(log_step(log, &input, &output, &no_picture, &error), error);
    assert_succeeds(log_add_score(log, 1, 0.5, NULL, &error), error);
    assert_succeeds(log_end_run(log, "arrived", &error), error);
    begin_run(log, "chart");
    log_close(log);

    log = open_log("whole?#%.db", LOG_READ);
    int frames = 0;
    assert_succeeds(log_read_frames(log, 1, check_frame, &frames, &error), error);
    assert_int_equal(frames, 1);
    size_t count = 0;
    struct logged_leg *legs = log_read_legs(log, 0, &count, &error);
    assert_int_equal(count, 1);
    assert_true(legs->leg.clean && isinf(legs->leg.passing_ratio) && isnan(legs->leg.wind_mps));
    assert_near(legs->score, 0.5, 0);
    free(legs);
    struct logged_start start;
    assert_succeeds(log_read_start(log, 2, &start, &error), error);
    assert_true(start.setup.seed == UINT64_MAX && start.chart.size == 5 && !start.policy.size);
    log_release_start(&start);
    assert_rows(log, "SELECT count(*) AS n FROM files", "[{\"n\":1}]");
    assert_rows(log, "SELECT text FROM event_list", "[{\"text\":\"'); DROP TABLE runs; -- ?\"}]");
    assert_rows(log, "SELECT legs, alarms, ending FROM run_list",
                "[{\"legs\":1,\"alarms\":1,\"ending\":\"arrived\"},"
                "{\"legs\":0,\"alarms\":0,\"ending\":null}]");
    log_close(log);
}

TEST(steps_that_find_no_room_are_a_marked_gap)
{
    struct log *log = open_log("gap.db", LOG_WRITE);
    begin_run(log, "");
    struct recorder recorder = recorder_create(log_current_run(log));
    struct batch batch = batch_create(1024);
    const struct pilot_input input = {0};
    const struct pilot_output output = {0};
    int kept = 0;
    for (int step = 0; step < 20; step++) {
        kept += recorder_add_step(&recorder, &batch, 0, &input, &output, &no_picture);
    }
    assert_succeeds(log_write_batch(log, &batch, &error), error);
    batch.used = 0;
    assert_true(recorder_add_step(&recorder, &batch, 0, &input, &output, &no_picture));
    assert_succeeds(log_write_batch(log, &batch, &error), error);
    char expected[80];
    text_format(expected, sizeof expected, "[{\"first_step\":%d,\"last_step\":19}]", kept);
    assert_rows(log, "SELECT first_step, last_step FROM gaps", expected);
    assert_rows(log, "SELECT max(step) AS step FROM frames", "[{\"step\":20}]");
    batch_destroy(&batch);
    recorder_destroy(&recorder);
    log_close(log);
}

TEST(retention_takes_the_oldest_frames_and_says_so)
{
    struct log *log = open_log("trim.db", LOG_WRITE);
    begin_run(log, "");
    const struct leg leg = {.number = 1};
    for (int step = 0; step < 1000; step++) {
        const struct pilot_input input = {.time_s = step};
        const struct pilot_output output = {.leg = step ? NULL : &leg};
        assert_succeeds(log_step(log, &input, &output, &no_picture, &error), error);
    }
    assert_succeeds(log_trim(log, 1e9, &error), error);
    assert_rows(log, "SELECT * FROM gaps", "[]");
    assert_succeeds(log_trim(log, 1, &error) && log_trim(log, 1, &error), error);
    assert_rows(log, "SELECT last_step, cause FROM gaps",
                "[{\"last_step\":599,\"cause\":\"retention\"}]");
    assert_rows(log, "SELECT min(step) AS step FROM frames", "[{\"step\":600}]");
    assert_rows(log, "SELECT count(*) AS n FROM legs", "[{\"n\":1}]");
    log_close(log);
}

TEST(sets_have_versions_and_a_history)
{
    struct log *log = open_log("sets.db", LOG_WRITE);
    struct params params = params_default;
    const struct set_source source = {0, "operator", "test", NULL};
    uint32_t version = 0;
    for (int round = 0; round < 2; round++) {
        assert_succeeds(log_sets_find_or_add(log, &params, &source, &version, &error), error);
        assert_int_equal(version, 1);
    }
    params.planner_goal_bias = 0.1 + 0.2;
    assert_succeeds(log_sets_find_or_add(log, &params, &source, &version, &error) &&
                        log_sets_mark(log, 2, SET_APPROVED, "test", NULL, &error) &&
                        log_sets_mark(log, 1, SET_APPROVED, "test", "rollback", &error) &&
                        log_commit(log, &error) && log_sets_baseline(log, &version, &error) &&
                        log_sets_read(log, 2, &params, &error),
                    error);
    assert_int_equal(version, 1);
    assert_true(params.planner_goal_bias == 0.1 + 0.2);
    assert_false(log_sets_mark(log, 3, SET_APPROVED, "test", NULL, &error));
    assert_contains(error.message, "has no parameter set 3");
    assert_null(log_query(log, "UPDATE parameter_sets SET author = ''", NULL, &error));
    assert_contains(error.message, "never changes");
    log_close(log);
}

TEST(a_failed_commit_leaves_the_log_usable)
{
    struct log *log = open_log("full.db", LOG_WRITE);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max});
    const bool written = log_add_refit(log, 1, 0, NULL, &error) && log_commit(log, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_succeeds(log_add_refit(log, 2, 0, NULL, &error) && log_commit(log, &error), error);
    assert_rows(log, "SELECT trials FROM refits", "[{\"trials\":2}]");
    log_close(log);
}

TEST(a_log_that_was_deleted_does_not_pass_for_written)
{
    struct log *log = open_log("deleted.db", LOG_WRITE);
    assert_int_equal(remove(testing_scratch_path("deleted.db")), 0);
    assert_false(log_add_refit(log, 1, 0, NULL, &error) && log_commit(log, &error));
    assert_contains(error.message, "moved or deleted");
    log_close(log);
}

TEST(a_set_of_another_release_still_reads)
{
    struct log *log = open_log("release.db", LOG_WRITE);
    assert_rows(log,
                "INSERT INTO parameter_sets VALUES (1, NULL, '', '', 0, "
                "json_object('planner.step_m', 50, 'planner.retired', 1), NULL)",
                "[]");
    struct params params;
    assert_succeeds(log_sets_read(log, 1, &params, &error), error);
    assert_near(params.planner_step_m, 50, 0);
    assert_near(params.safety_clearance_m, params_default.safety_clearance_m, 0);
    log_close(log);
}

TEST(a_set_older_than_a_parameter_is_found_by_its_default)
{
    struct log *log = open_log("older.db", LOG_WRITE);
    sqlite3 *other = NULL;
    sqlite3_open(testing_scratch_path("older.db"), &other);
    assert_int_equal(sqlite3_exec(other,
                                  "INSERT INTO parameter_sets VALUES (7, NULL, 'operator', 'test', "
                                  "0, '{\"planner.runs\":3}', NULL)",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(other);
    struct params params = params_default;
    params.planner_runs = 3;
    uint32_t version = 0;
    assert_succeeds(log_sets_find(log, &params, &version, &error), error);
    assert_int_equal(version, 7);
    params.planner_smoothing = 2;
    assert_succeeds(log_sets_find(log, &params, &version, &error), error);
    assert_int_equal(version, 0);
    log_close(log);
}

static void assert_refused(const char *name, const char *sql, const char *message)
{
    sqlite3 *database = NULL;
    sqlite3_open(testing_scratch_path(name), &database);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    for (enum log_access access = LOG_READ; access <= LOG_WRITE; access++) {
        assert_null(log_open(testing_scratch_path(name), access, &error));
        assert_contains(error.message, message);
    }
}

TEST(other_files_and_second_writers_are_refused)
{
    struct log *log = open_log("later.db", LOG_WRITE);
    assert_null(log_open(testing_scratch_path("later.db"), LOG_WRITE, &error));
    assert_contains(error.message, "another program is writing");
    log_close(log);
    assert_refused("later.db", "PRAGMA user_version = 99", "of version 99");
    assert_refused("other.db", "CREATE TABLE photos (name)", "not a trial log");
    assert_null(log_open(testing_scratch_file("notes.txt", "some notes\n"), LOG_WRITE, &error));
    assert_contains(error.message, "notes.txt: file is not a database");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_come_back_bit_for_bit),
        cmocka_unit_test(the_first_format_still_reads),
        cmocka_unit_test(a_run_reads_back_whole),
        cmocka_unit_test(steps_that_find_no_room_are_a_marked_gap),
        cmocka_unit_test(retention_takes_the_oldest_frames_and_says_so),
        cmocka_unit_test(sets_have_versions_and_a_history),
        cmocka_unit_test(a_set_older_than_a_parameter_is_found_by_its_default),
        cmocka_unit_test(a_failed_commit_leaves_the_log_usable),
        cmocka_unit_test(a_log_that_was_deleted_does_not_pass_for_written),
        cmocka_unit_test(a_set_of_another_release_still_reads),
        cmocka_unit_test(other_files_and_second_writers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
