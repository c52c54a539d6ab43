/* Several devices and sentences for one quantity, as time passes. */
#include "tests/support/testing.h"

#include <string.h>

#include "drivers/instruments/selector.h"
#include "drivers/nmea/nmea.h"

#define RMC "RMC,120000,A,2948.000,N,12236.000,E,4,90,010624,,,A"
#define GGA "GGA,120000,2948.000,N,12236.000,E,1,08,1,5,M,0,M,,"
#define RELATIVE_TARGET "$RATTM,1,1,30,R,0,0,R,,,K,,T,"
#define HEARTBEAT "$RARSD,,,,,,,,,,,3.0,N,H"

static struct {
    struct selector selector;
    struct events events;
    struct report report;
    unsigned port;
    double time_s;
    bool delivered;
} boat;

/* Three instruments, each on its own port. */
static int start(void **state __attribute__((unused)))
{
    static struct instruments_config config = {.count = 3};
    for (size_t index = 0; index < config.count; index++) {
        config.items[index] = instrument_default;
    }
    selector_start(&boat.selector, &config, 0);
    boat.events.count = 0;
    return 0;
}

static void take(void *context, struct observation *observation)
{
    (void)context;
    observation->report.time_s = boat.time_s;
    boat.delivered = selector_route(&boat.selector, 1U << boat.port, observation, &boat.events);
    boat.report = observation->report;
}

/* True if the pilot gets a report of it. */
static bool hear(unsigned port, double time_s, const char *sentence)
{
    struct nmea nmea = {.observer = {take, NULL}};
    boat.port = port;
    boat.time_s = time_s;
    boat.delivered = false;
    nmea_feed(&nmea, sentence, strlen(sentence));
    nmea_end(&nmea);
    return boat.delivered;
}

TEST(two_receivers_on_one_bus_do_not_alternate)
{
    for (int second = 0; second < 5; second++) {
        assert_true(hear(0, second, "$GP" RMC));
        assert_false(hear(0, second + 0.1, "$GP" GGA));
        assert_false(hear(0, second + 0.5, "$EC" RMC));
    }
    assert_int_equal(boat.events.count, 0);
    assert_true(hear(0, 6, "$GP" GGA));
    assert_true(hear(0, 9.5, "$EC" GGA));
    assert_false(hear(0, 10, "$GP" GGA));
    assert_int_equal(boat.events.count, 1);
    assert_contains(boat.events.items[0].text, "position from EC, not GP");
}

TEST(a_true_heading_is_preferred_and_a_magnetic_one_explained)
{
    assert_true(hear(0, 0, "$HCHDM,100,M"));
    assert_true(boat.report.heading.magnetic);
    assert_contains(selector_problem(&boat.selector, 0, 0), "variation_deg");
    assert_true(hear(0, 0.1, "$HEHDT,95,T"));
    assert_false(hear(0, 0.2, "$HCHDM,100,M"));
    assert_null(selector_problem(&boat.selector, 0, 0.2));
}

TEST(a_relative_target_uses_the_best_heading_that_is_fresh)
{
    hear(0, 0, "$HEHDT,100,T");
    hear(1, 0.1, "$HEHDT,110,T");
    hear(1, 0.1, "$GP" RMC);
    assert_true(hear(2, 0.2, RELATIVE_TARGET));
    assert_int_equal(boat.report.source, 2);
    assert_near(boat.report.radar.bearing_rad, 130 * DEGREE_RAD, 1e-9);
    assert_near(boat.report.radar.speed_mps, 4 * KNOT_MPS, 1e-9);
    hear(1, 5, "$HEHDT,110,T");
    assert_true(hear(2, 5.1, RELATIVE_TARGET));
    assert_near(boat.report.radar.bearing_rad, 140 * DEGREE_RAD, 1e-9);
    assert_true(isnan(boat.report.radar.speed_mps));
}

TEST(a_radar_that_cannot_be_understood_is_not_an_empty_sea)
{
    static const char *const targets[] = {"!RATTD,01,01,,PPPPPPPPPPPPPPP,0*1B", RELATIVE_TARGET,
                                          "$RATTM,1,1,30,T,,,,,,X,,T,*29"};
    for (int index = 0; index < 3; index++) {
        const double time_s = 10.0 * index;
        assert_true(hear(0, time_s, HEARTBEAT));
        assert_false(hear(0, time_s + 1, targets[index]));
        assert_false(hear(0, time_s + 2, HEARTBEAT));
        assert_contains(selector_problem(&boat.selector, 0, time_s + 2), "cannot be placed");
    }
}

TEST(a_radar_that_packs_its_targets_is_understood)
{
    assert_true(hear(0, 0, "!RATTD,01,01,,014d1T72wwP1T3w,0*0B"));
    assert_near(boat.report.radar.range_m, 1852, 1e-9);
    assert_near(boat.report.radar.bearing_rad, 30 * DEGREE_RAD, 1e-9);
    assert_true(hear(0, 1, HEARTBEAT));
}

TEST(the_motion_of_a_target_being_acquired_is_withheld)
{
    assert_true(hear(0, 0, "$RATTM,1,1,30,T,9,45,T,,,N,,Q,"));
    assert_near(boat.report.radar.range_m, 1852, 1e-9);
    assert_true(isnan(boat.report.radar.speed_mps));
}

TEST(a_radar_that_has_no_heading_is_not_an_empty_sea)
{
    assert_true(hear(0, 0, HEARTBEAT));
    assert_false(hear(0, 1, "$RAOSD,,V,,,,,,,N"));
    assert_false(hear(0, 2, HEARTBEAT));
    assert_contains(selector_problem(&boat.selector, 0, 2), "true heading");
    assert_true(hear(0, 7, "$RAOSD,10,A,,,,,,,N"));
}

#define REAL_FAIRWAY_BUOY "!AIVDM,1,1,,A,E00000NVPa5P0000000000000004HVw08QmV0000000000,4*14"
#define VIRTUAL_FAIRWAY_BUOY "!AIVDM,1,1,,A,E00000NVPa5P0000000000000004HVw08QmV0000000010,4*15"
#define VIRTUAL_DANGER_BUOY "!AIVDM,1,1,,A,E00000N6Pa5P0000000000000004HVw08QmV0000000010,4*75"

static void note_position(void *placed, struct observation *observation)
{
    take(NULL, observation);
    *(bool *)placed |= boat.delivered && boat.report.kind == REPORT_AIS_POSITION;
}

static bool is_obstacle(const char *sentence)
{
    bool placed = false;
    struct nmea nmea = {.observer = {note_position, &placed}};
    nmea_feed(&nmea, sentence, strlen(sentence));
    nmea_end(&nmea);
    return placed;
}

TEST(a_virtual_aid_is_an_obstacle_only_if_it_stands_on_a_danger)
{
    assert_true(is_obstacle(REAL_FAIRWAY_BUOY));
    assert_false(is_obstacle(VIRTUAL_FAIRWAY_BUOY));
    assert_true(is_obstacle(VIRTUAL_DANGER_BUOY));
}

/* At the boat's first position, and a mile north of it. */
#define OWN_VDO "!AIVDO,1,1,,A,100001@01T8i=v0A3Ch1hQH00000,0*32"
#define ECHO "!AIVDM,1,1,,A,100001@01T8i=v0A3Ch1hQH00000,0*30"
#define FAR_ECHO "!AIVDM,1,1,,A,100001@01T8i=v0A3rl1hQH00000,0*05"
#define MOVED "$GPGLL,2948.100,N,12236.000,E,120000,A"

TEST(the_own_echo_may_come_late_or_from_beyond_the_last_fix)
{
    assert_true(hear(0, 0, "$GPGLL,2948.000,N,12236.000,E,120000,A"));
    assert_false(hear(1, 0, OWN_VDO));
    assert_true(hear(0, 30, MOVED));
    assert_false(hear(1, 30, ECHO));
    assert_true(hear(0, 70, MOVED));
    assert_true(hear(1, 70, ECHO));
    assert_true(hear(1, 70, FAR_ECHO));
    assert_false(hear(1, 200, FAR_ECHO));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(two_receivers_on_one_bus_do_not_alternate, start),
        cmocka_unit_test_setup(a_true_heading_is_preferred_and_a_magnetic_one_explained, start),
        cmocka_unit_test_setup(a_relative_target_uses_the_best_heading_that_is_fresh, start),
        cmocka_unit_test_setup(a_radar_that_cannot_be_understood_is_not_an_empty_sea, start),
        cmocka_unit_test_setup(a_radar_that_packs_its_targets_is_understood, start),
        cmocka_unit_test_setup(the_motion_of_a_target_being_acquired_is_withheld, start),
        cmocka_unit_test_setup(a_radar_that_has_no_heading_is_not_an_empty_sea, start),
        cmocka_unit_test_setup(a_virtual_aid_is_an_obstacle_only_if_it_stands_on_a_danger, start),
        cmocka_unit_test_setup(the_own_echo_may_come_late_or_from_beyond_the_last_fix, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
