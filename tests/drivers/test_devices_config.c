/* The vessel file's instruments and drive. */
#include "tests/support/testing.h"

#include "common/units.h"
#include "daemon/config/config.h"

#define INSTRUMENT "instruments:\n- {name: a, "
#define MODBUS "drive:\n- {name: a, protocol: modbus, serial: /dev/a, "
#define STEERING "steering: {address: 9, scale: 1}"
#define BOTH "throttle: {address: 0, scale: 1}, " STEERING
#define TWIN "vessel: {propulsion: twin}\n"
#define THRUSTERS "port: {address: 0, scale: 1}, starboard: {address: 1, scale: 1}"
#define GEAR ", gear: {address: 1, ahead: 1, neutral: 0, astern: 2}"
#define PUMP "throttle: {address: 0, scale: 1}, pump: {address: 1, scale: 1}"

static struct config config;

static bool load(const char *text, struct error *error)
{
    return config_load(&config, testing_scratch_file("boat.yaml", text), NULL, 0, error);
}

TEST(each_fault_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {INSTRUMENT "}", ":2: say where the device is"},
        {INSTRUMENT "serial: /dev/a, tcp: 'a:1'}", "exactly one of"},
        {INSTRUMENT "tcp: plotter}", "not HOST:PORT"},
        {INSTRUMENT "udp: '127.0.0.1:70000'}", "not HOST:PORT"},
        {INSTRUMENT "serial: /dev/a, baud: 4900}", "'4900' is not one of"},
        {INSTRUMENT "tcp: 'a:1', baud: 4800}", "for serial ports"},
        {INSTRUMENT "tcp: 'a:1', use: [speed]}", "not one of position"},
        {INSTRUMENT "tcp: 'a:1', talker: G}", "two letters"},
        {INSTRUMENT "iio: a, forward_axis: -z}", "different axes"},
        {INSTRUMENT "tcp: 'a:1'}\n- {name: A, tcp: 'a:2'}", ":3: two instruments"},
        {INSTRUMENT "tcp: 'a:1'}\n- {name: b, tcp: 'a:1'}", "leaves nothing"},
        {INSTRUMENT "serial: /dev/a, talker: GP}\n- {name: b, serial: /dev/a, baud: 9600}",
         "same baud"},
        {MODBUS STEERING "}", "exactly one device needs 'throttle'"},
        {MODBUS "throttle: {address: 0}, " STEERING "}", "'scale' is missing"},
        {MODBUS "throttle: {address: 0, scale: 40000}, " STEERING "}", "holds only -32768"},
        {MODBUS "throttle: {address: 0, scale: 9, signed: no}, " STEERING "}", "holds only 0"},
        {MODBUS "throttle: {address: 8, scale: 9, bits: 32}, " STEERING "}", "same place"},
        {MODBUS "throttle: {address: 0, scale: 9, function: 3}, " STEERING "}", "function: write"},
        {MODBUS BOTH ", faults: {address: 1, function: 6}}", "read with 3 or 4"},
        {MODBUS BOTH ", enable: [{address: 1, value: 70000}]}", "holds only"},
        {MODBUS STEERING "}\n- {name: b, protocol: vesc, serial: /dev/a, throttle: {}}",
         "only Modbus devices can share"},
        {"drive:\n- {name: a, protocol: vesc, serial: /dev/a, throttle: {offset: 1}}", "offset"},
        {"drive:\n- {name: a, protocol: vesc, serial: /dev/a, throttle: {}, faults: {}}",
         "only Modbus has registers"},
        {"drive:\n- {name: a, protocol: roboteq-ascii, throttle: {channel: 1, scale: 2000}}",
         "holds only -1000"},
        {TWIN MODBUS "port: {address: 0, scale: 1}}", "go together"},
        {TWIN MODBUS THRUSTERS ", " STEERING "}", "no other axis"},
        {TWIN "drive:\n- {name: a, protocol: vesc, serial: /dev/a, port: {}, starboard: {}}",
         "can_id"},
        {MODBUS BOTH ", can_id: 3}", "only a VESC"},
        {MODBUS PUMP "}", "a pump cannot steer without feedback"},
        {MODBUS PUMP ", rudder: {address: 5, scale: 1}}", "hard_over_deg"},
        {MODBUS PUMP ", " STEERING "}", "or else give 'pump'"},
        {MODBUS BOTH ", gear_ahead: {address: 0, function: 5}}", "both 'gear_ahead' and"},
        {MODBUS BOTH ", gear: {address: 1, ahead: 1, neutral: 0, astern: 1}}", "three different"},
        {MODBUS BOTH GEAR ", engine_speed: {address: 5, scale: 1}}", "shift_below_rpm"},
        {MODBUS BOTH GEAR ", gearbox: {shift_below_rpm: 900}}", "'engine_speed'"},
        {MODBUS BOTH ", gearbox: {engage_s: 2}}", "beside 'gear'"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct error error;
        assert_false(load(cases[index][0], &error));
        assert_contains(error.message, "boat.yaml:");
        assert_contains(error.message, cases[index][1]);
    }
}

TEST(a_drive_for_another_kind_of_boat_is_refused)
{
    static const char *const cases[][2] = {
        {MODBUS THRUSTERS "}", "need vessel.propulsion: twin"},
        {TWIN MODBUS BOTH GEAR "}", "no gear or pump"},
        {MODBUS BOTH GEAR "}", "needs vessel.idle_speed_mps"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct error error;
        assert_false(load(cases[index][0], &error));
        assert_contains(error.message, cases[index][1]);
    }
}

TEST(only_loopback_and_pseudo_terminals_count_as_simulated)
{
    struct error error;
    assert_succeeds(load(INSTRUMENT "gpsd: 'localhost:2947'}\n- {name: b, tcp: '[::1]:1'}\n"
                                    "- {name: c, udp: '127.0.0.2:1'}\n" MODBUS BOTH "}",
                         &error),
                    error);
    assert_true(instruments_config_simulated(&config.instruments, &error));
    assert_false(drive_config_simulated(&config.drive, &error));
    assert_contains(error.message, "a is at /dev/a");
    static const char *const real[] = {
        INSTRUMENT "udp: '0.0.0.0:1'}", INSTRUMENT "tcp: '127.0.0.1.example:1'}",
        INSTRUMENT "serial: /dev/pts/../null}", INSTRUMENT "iio: chip}"};
    for (size_t index = 0; index < COUNT_OF(real); index++) {
        assert_succeeds(load(real[index], &error), error);
        assert_false(instruments_config_simulated(&config.instruments, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(a_drive_for_another_kind_of_boat_is_refused),
        cmocka_unit_test(only_loopback_and_pseudo_terminals_count_as_simulated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
