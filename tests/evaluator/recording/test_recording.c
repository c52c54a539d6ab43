/* Recorded traffic, from the file to the vessels of the world. */
#include "tests/support/scene.h"

#include "common/random.h"
#include "common/text.h"
#include "evaluator/world/world.h"

/* On the equator. */
#define NORTH_M_PER_DEG 110574.3
#define EAST_M_PER_DEG 111319.5
#define NOON_S 1452686400.0 /* on 13 January 2016 */

#define HEADER "Time,MMSI,Latitude,Longitude\n"

/* A fishing vessel at 0.001 E, heading north, at 0.001 N and then 0.002 N. It is 60 m by 12 m, and
 * its antenna is 20 m ahead of its middle. */
#define FIRST "!AIVDM,1,1,,A,13P7@hGP1T000Bh002F0001p0000,0*06"
#define SECOND "!AIVDM,1,1,,A,13P7@hGP1T000Bh004d0001p0000,0*22"
#define SIZE "!AIVDM,1,1,,A,H3P7@hDN000000000000001@j660,0*33"

static struct scenario scenario;
static struct error error;

static int finish(void **state)
{
    (void)state;
    scenario_release(&scenario);
    return 0;
}

static bool try_read(const char *traffic, const char *keys)
{
    finish(NULL);
    testing_scratch_file("traffic.txt", traffic);
    char text[512];
    text_format(text, sizeof text,
                "origin: {lat: 0, lon: 0}\nstart: {east_m: 0, north_m: 0}\n"
                "goal: {east_m: 0, north_m: 500}\nrecording: {file: traffic.txt, %s}\n",
                keys);
    return scenario_read(&scenario, testing_scratch_file("scene.yaml", text), &error);
}

static const struct traffic_plan *read_one(const char *traffic, const char *keys)
{
    assert_succeeds(try_read(traffic, keys), error);
    assert_int_equal(scenario.traffic_count, 1);
    return scenario.traffic;
}

TEST(time_stamps_in_their_usual_forms)
{
    static const char *const noon[] = {
        "2016-01-13 12:00:00",
        "2016-01-13T12:00:00.000Z",
        "2016-01-13T13:30:00+01:30",
        "2016-01-13 12:00:00 UTC",
        "2016/01/13 12:00:00",
        "13.01.2016 12:00:00",
        "13/01/2016 12:00:00 PM",
        "1452686400",
        "1452686400000",
    };
    for (size_t index = 0; index < COUNT_OF(noon); index++) {
        assert_near(time_stamp_utc_s(noon[index], DATES_DAY_FIRST), NOON_S, 0);
    }
    assert_near(time_stamp_utc_s("1/13/2016 12:00:01,5 AM", DATES_MONTH_FIRST), NOON_S - 43198.5,
                0);
    static const char *const wrong[] = {"",
                                        "12:00:00",
                                        "2016-01-13 12:00",
                                        "2016-02-30 12:00:00",
                                        "42382.5",
                                        "2016-01-13 12:00:00 CET",
                                        "12/01/2016 12:00:00"};
    for (size_t index = 0; index < COUNT_OF(wrong); index++) {
        assert_true(isnan(time_stamp_utc_s(wrong[index], DATES_UNKNOWN)));
    }
}

TEST(the_public_archives_give_the_same_vessel)
{
    static const char *const files[] = {
        "MMSI,BaseDateTime,LAT,LON,SOG,COG,Heading,VesselName,VesselType,Status,Length,Width\n"
        "235000001,2016-01-13T12:00:20,0.002,0.001,10,0,511,TERN,30,7,60,12\n"
        "235000001,2016-01-13T12:00:00,0.001,0.001,10,0,511,TERN,30,7,60,12\n",
        "# Timestamp,Type of mobile,MMSI,Latitude,Longitude,Navigational status,Name,Width,Length\n"
        "13/01/2016 12:00:00,Class A,235000001,0.001,0.001,Engaged in fishing,,,\n"
        "13/01/2016 12:00:00,Base Station,2190048,0.003,0.001,Unknown value,,,\n"
        "13/01/2016 12:00:10,Class A,235000001,91.0,0.0,Engaged in fishing,,,\n"
        "13/01/2016 12:00:10,Base Station,2190048,0.003,0.001,Unknown value,,,\n"
        "13/01/2016 12:00:20,Class A,235000001,0.002,0.001,Engaged in fishing,TERN,12,60\n",
        "mmsi;length;beam;date_time_utc;lon;lat;nav_status;name\r\n"
        "235000001;60;12;2016-01-13 12:00:00;0,0010;0,0010;7;TERN\r\n"
        "235000001;60;12;2016-01-13 12:00:20;0,0010;0,0020;7;TERN\r\n",
    };
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        const struct traffic_plan *plan = read_one(files[index], "from: '2016-01-13 12:00:05'");
        assert_string_equal(plan->name, "TERN");
        assert_true(plan->length_m == 60 && plan->beam_m == 12 && plan->kind == TRAFFIC_FISHING);
        assert_int_equal(plan->fix_count, 2);
        assert_near(plan->fixes[1].time_s, 15, 0);
        assert_near(plan->fixes[1].position.x, 0.001 * EAST_M_PER_DEG, 0.01);
        assert_near(plan->fixes[1].position.y, 0.002 * NORTH_M_PER_DEG, 0.01);
    }
}

TEST(nmea_takes_its_times_from_any_usual_stamp)
{
    static const char *const files[] = {
        "\\s:pier,c:1452686400*00\\" FIRST "\n" SIZE "\n\\c:1452686420*00\\" SECOND "\n",
        "2016-01-13T12:00:00Z " FIRST "\n" SIZE "\n[2016-01-13 12:00:20] " SECOND "\n",
        FIRST ",pier,1452686400\n" SIZE "\n" SECOND ",pier,1452686420\n",
        "$PGHP,1,2016,1,13,12,0,0,0,219,,1,1,*00\n" FIRST "\n" SIZE
        "\n$PGHP,1,2016,1,13,12,0,20,0,219,,1,1,*00\n" SECOND "\n",
        "$GPRMC,120000,A,0001.000,N,00000.000,E,0.0,0.0,130116,,,A*76\n" FIRST "\n" SIZE
        "\n$GPRMC,120020,A,0001.000,N,00000.000,E,0.0,0.0,130116,,,A*74\n" SECOND "\n",
    };
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        const struct traffic_plan *plan = read_one(files[index], "from: 1452686405");
        assert_true(plan->length_m == 60 && plan->beam_m == 12 && plan->kind == TRAFFIC_FISHING);
        assert_near(plan->fixes[1].time_s, 15, 0);
        assert_near(plan->fixes[1].position.y, 0.002 * NORTH_M_PER_DEG - 20, 0.01);
    }
}

TEST(bad_files_are_refused_with_the_cause)
{
    static const char *const cases[][3] = {
        {FIRST "\n" SECOND "\n", "", "the sentences have no times"},
        {"Time,MMSI,Latitude\n1452686400,1,0\n", "", "no column is called 'longitude'"},
        {HEADER "12/01/2016 12:00:00,1,0,0\n", "",
         "traffic.txt:2: '12/01/2016 12:00:00' may begin"},
        {HEADER "2016-01-13 12:00,1,0,0\n", "", "traffic.txt:2: '2016-01-13 12:00' is not a date"},
        {HEADER "1452686400,2.35E+08,0,0\n", "", "is not an MMSI"},
        {HEADER "1452686400,1,91,181\n", "", "holds no vessel's position"},
        {HEADER "1452686400,1,0,0\n1452686410,1,0,0\n", "from_s: 60", "no vessel comes within"},
        {HEADER "1452686400,1,1,0\n1452686410,1,1,0\n", "", "no vessel comes within"},
        {HEADER "1452686400,1,0,0\n1452686410,1,0,0\n", "leave_out_mmsi: 1", "no vessel comes"},
        {HEADER "1452686400,1,0,0\n", "from: noon", "'noon' is not a time"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_false(try_read(cases[index][0], cases[index][1]));
        assert_contains(error.message, cases[index][2]);
    }
}

/* Two vessels share an MMSI, 3 km apart, and any report may be wild, the first too. */
TEST(impossible_jumps_are_dropped)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct random random = random_stream(seed, "jumps");
        char text[8192] = HEADER;
        size_t true_count = 0;
        for (int report = 0; report < 80; report++) {
            const bool wild = random_index(&random, 8) == 0;
            true_count += !wild;
            text_append(text, sizeof text, "%.0f,235000001,%.5f,%.5f\n", NOON_S + 5 * report,
                        wild ? random_uniform(&random, 1, 60) : 0.0001 * report,
                        report % 2 * 0.027);
        }
        assert_succeeds(try_read(text, ""), error);
        assert_int_equal(scenario.traffic_count, 2);
        assert_int_equal(scenario.fix_count, true_count);
    }
}

static void count_reports(const char *keys, int counts[REPORT_KIND_COUNT])
{
    read_one(HEADER "1452686400,235000001,5,5\n1452686420,235000002,0.01,0.01\n"
                    "1452686520,235000002,0.01,0.015\n",
             keys);
    struct scenario copy;
    scenario_copy(&copy, &scenario);
    finish(NULL);
    struct world *world = world_create(&copy, &params_default, 1, 0);
    const struct truth *truth = world_truth(world);
    for (int step = 1; step <= 1400; step++) {
        const struct sensed sensed = world_step(world, &(struct drive_command){0});
        for (const struct report *report = sensed.reports; report < sensed.reports + sensed.count;
             report++) { /* false echoes are nearer */
            counts[report->kind] +=
                report->kind != REPORT_RADAR_TARGET || report->radar.range_m > 1200;
        }
        const bool present = vec2_length(truth->vessels[0].position) < SCENARIO_REACH_M;
        assert_int_equal(present, step >= 200 && step < 1200);
        if (step == 700) {
            assert_near(truth->vessels[0].position.x, 0.0125 * EAST_M_PER_DEG, 0.01);
            assert_near(truth->vessels[0].velocity.x, 0.005 * EAST_M_PER_DEG / 100, 0.01);
            assert_near(truth->vessels[0].heading_rad, M_PI / 2, 0.001);
        }
    }
    world_destroy(world);
    scenario_release(&copy);
}

TEST(a_recorded_vessel_comes_and_goes_and_is_seen_as_told)
{
    static const char *const keys[] = {"", "seen_by: ais", "seen_by: radar"};
    for (enum seen_by seen_by = 0; seen_by < COUNT_OF(keys); seen_by++) {
        int counts[REPORT_KIND_COUNT] = {0};
        count_reports(keys[seen_by], counts);
        assert_int_equal(counts[REPORT_AIS_POSITION] > 0, seen_by != SEEN_BY_RADAR);
        assert_int_equal(counts[REPORT_RADAR_TARGET] > 0, seen_by != SEEN_BY_AIS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_stamps_in_their_usual_forms),
        cmocka_unit_test(the_public_archives_give_the_same_vessel),
        cmocka_unit_test(nmea_takes_its_times_from_any_usual_stamp),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(impossible_jumps_are_dropped),
        cmocka_unit_test(a_recorded_vessel_comes_and_goes_and_is_seen_as_told),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
