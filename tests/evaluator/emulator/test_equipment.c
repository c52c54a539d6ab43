/* The emulated equipment, read back by the drivers' decoder and by a Modbus master. */
#include "tests/support/testing.h"

#include <modbus.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "common/random.h"
#include "drivers/nmea/nmea.h"
#include "evaluator/emulator/outboard.h"
#include "evaluator/emulator/sentences.h"

#define ANGLE_TOLERANCE_RAD (0.06 * DEGREE_RAD)
#define assert_same_angle(a, b) assert_near(angle_wrap((a) - (b)), 0, ANGLE_TOLERANCE_RAD)

static void keep(void *context, struct observation *observation)
{
    *(struct report *)context = observation->report;
}

static struct report through_nmea(struct report sent)
{
    struct report heard = {.kind = REPORT_KIND_COUNT};
    struct nmea nmea = {.observer = {keep, &heard}};
    const struct sentences sentences = sentences_of(&sent);
    nmea_feed(&nmea, sentences.text, strlen(sentences.text));
    assert_int_equal(nmea_damaged(&nmea), 0);
    assert_int_equal(heard.kind, sent.kind);
    return heard;
}

TEST(positions_and_motion_survive_anywhere_on_earth)
{
    struct random random = random_stream(1, "places");
    for (int trial = 0; trial < 500; trial++) {
        struct geo_point place = {random_uniform(&random, -89, 89), 0};
        place.lon_deg = trial ? random_uniform(&random, -180, 180) : 121.99999999999;
        const double speed_mps = random_uniform(&random, 0, 40);
        const double angle_rad = trial ? random_uniform(&random, 0, 2 * M_PI) : 2 * M_PI - 1e-9;

        const struct fix_report fix =
            through_nmea((struct report){REPORT_FIX,
                                         .fix = {.position = place, speed_mps, angle_rad, 1.8e9}})
                .fix;
        assert_near(geo_distance_m(fix.position, place), 0, 0.01);
        assert_near(fix.speed_mps, speed_mps, 0.001);
        assert_near(fix.utc_s, 1.8e9, 0.001);
        assert_same_angle(fix.course_rad, angle_rad);

        const struct report ship = {REPORT_AIS_POSITION,
                                    .ais_position = {412000001, false, place, speed_mps, angle_rad,
                                                     NAN, AIS_MOORED, AIS_CLASS_A}};
        const struct ais_position_report ais = through_nmea(ship).ais_position;
        assert_int_equal(ais.mmsi, 412000001);
        assert_int_equal(ais.status, AIS_MOORED);
        assert_near(geo_distance_m(ais.position, place), 0, 0.15);
        assert_near(ais.speed_mps, speed_mps, 0.03);
        assert_same_angle(ais.course_rad, angle_rad);
        assert_true(isnan(ais.heading_rad));
    }
}

TEST(every_other_report_survives)
{
    const struct radar_report radar =
        through_nmea(
            (struct report){REPORT_RADAR_TARGET, .radar = {123, true, 987, 4, {0, 0}, 3, 5}})
            .radar;
    assert_true(radar.id == 123 && radar.lost);
    assert_near(radar.range_m, 987, 0.1);
    assert_same_angle(radar.bearing_rad, 4);
    assert_same_angle(radar.course_rad, 5);

    const struct ais_static_report ship =
        through_nmea((struct report){REPORT_AIS_STATIC,
                                     .ais_static = {412000001, "Ferry 9*~", 35, 7, 0, 0, 60}})
            .ais_static;
    assert_string_equal(ship.name, "FERRY 9*?");
    assert_near(ship.length_m, 35, 0);

    assert_same_angle(
        through_nmea((struct report){REPORT_HEADING, .heading = {6, false}}).heading.heading_rad,
        6);
    assert_near(
        through_nmea((struct report){REPORT_TURN_RATE, .turn_rate_radps = -0.2}).turn_rate_radps,
        -0.2, 1e-4);
    assert_same_angle(through_nmea((struct report){REPORT_ATTITUDE, .attitude = {0.1, -0.2, 0}})
                          .attitude.roll_rad,
                      0.1);
    assert_same_angle(
        through_nmea((struct report){REPORT_WIND, .wind = {5, -1, true}}).wind.from_rad, -1);
    through_nmea((struct report){.kind = REPORT_RADAR_HEARTBEAT});
}

/* Sends a request at this time, and says whether it was answered. */
static bool ask(struct outboard *outboard, modbus_t *master, double time_s,
                const uint8_t request[6])
{
    uint8_t reply[MODBUS_RTU_MAX_ADU_LENGTH];
    assert_true(modbus_send_raw_request(master, request, 6) > 0);
    assert_int_equal(poll(&(struct pollfd){outboard->terminal.ours, POLLIN, 0}, 1, 10000), 1);
    outboard_serve(outboard, time_s);
    modbus_set_response_timeout(master, outboard->silent ? 0 : 10, 100000);
    return modbus_receive_confirmation(master, reply) > 0;
}

TEST(the_outboard_obeys_even_when_silent_and_stops_when_commands_cease)
{
    static const uint8_t astern[] = {1, 6, 0, 0, 0xFE, 0x0C};
    static const uint8_t starboard[] = {1, 6, 0, 1, 0x00, 0xFA};
    static const uint8_t enable[] = {1, 6, 0, 2, 0, 1};
    static const uint8_t read_faults[] = {1, 3, 0, 10, 0, 1};
    struct outboard outboard = {0};
    struct error error;
    assert_succeeds(outboard_open(&outboard, OUTBOARD_MODBUS, testing_scratch_path("."), &error),
                    error);
    modbus_t *master = modbus_new_rtu(outboard.terminal.link, 115200, 'N', 8, 1);
    modbus_set_slave(master, 1);
    assert_int_equal(modbus_connect(master), 0);

    assert_true(ask(&outboard, master, 10, astern));
    assert_near(outboard_command(&outboard, 10).throttle, 0, 0);
    assert_true(ask(&outboard, master, 10, enable));
    assert_true(ask(&outboard, master, 10.9, read_faults));
    assert_near(outboard_command(&outboard, 10.9).throttle, -0.5, 0);
    assert_near(outboard_command(&outboard, 11.1).throttle, 0, 0);

    outboard_show(&outboard, NULL);
    assert_false(ask(&outboard, master, 12, starboard));
    assert_near(outboard_command(&outboard, 12).steering, 0.25, 0);
    assert_near(outboard_command(&outboard, 12).throttle, 0, 0);
    modbus_close(master);
    modbus_free(master);
    outboard_close(&outboard);
}

/* Types a line at this time, and gives all that comes back. */
static const char *type_line(struct outboard *outboard, double time_s, const char *line)
{
    static char reply[128];
    const int cable = outboard->terminal.theirs;
    dprintf(cable, "%s\r", line);
    assert_int_equal(poll(&(struct pollfd){outboard->terminal.ours, POLLIN, 0}, 1, 10000), 1);
    outboard_serve(outboard, time_s);
    memset(reply, 0, sizeof reply);
    if (poll(&(struct pollfd){cable, POLLIN, 0}, 1, outboard->silent ? 100 : 10000) > 0) {
        assert_true(read(cable, reply, sizeof reply - 1) > 0);
    }
    return reply;
}

TEST(only_an_obeyed_command_feeds_the_roboteqs_watchdog)
{
    struct outboard outboard = {0};
    struct error error;
    assert_succeeds(
        outboard_open(&outboard, OUTBOARD_ROBOTEQ_ASCII, testing_scratch_path("."), &error), error);
    outboard_show(&outboard, &(struct drive_report){.voltage_v = 48.7});
    assert_false(outboard_command(&outboard, 10).enabled);
    assert_string_equal(type_line(&outboard, 10, "!G 1 -500"), "!G 1 -500\r+\r");
    assert_string_equal(type_line(&outboard, 10.9, "?V 2"), "?V 2\rV=487\r");
    assert_string_equal(type_line(&outboard, 10.9, "!G 3 10"), "!G 3 10\r-\r");
    assert_near(outboard_command(&outboard, 10.9).throttle, -0.5, 0);
    assert_near(outboard_command(&outboard, 11.1).throttle, 0, 0);

    outboard_show(&outboard, NULL);
    assert_string_equal(type_line(&outboard, 12, "!G 2 250"), "");
    assert_near(outboard_command(&outboard, 12).steering, 0.25, 0);
    outboard_close(&outboard);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_motion_survive_anywhere_on_earth),
        cmocka_unit_test(every_other_report_survives),
        cmocka_unit_test(the_outboard_obeys_even_when_silent_and_stops_when_commands_cease),
        cmocka_unit_test(only_an_obeyed_command_feeds_the_roboteqs_watchdog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
