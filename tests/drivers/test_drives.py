"""The drives, against pymodbus and against stand-ins that share no code with ours."""

import signal
import time

import pytest
from pymodbus.framer.socket_framer import ModbusSocketFramer

from stand_ins import Roboteq, Vesc, motor, word

MAP = {
    "throttle": {"address": 0, "scale": 1000},
    "steering": {"address": 1, "scale": -500},
    "setup": [{"address": 13, "value": 800}],
    "enable": [{"address": 2, "value": 1}],
    "disable": [{"address": 2, "value": 0}],
    "faults": {"address": 10, "mask": 0xFF},
    "voltage": {"address": 11, "scale": 10, "function": 4},
    "current": {"address": 12, "scale": 10},
    "watchdog": {"address": 13},
}
HEALTHY = {"faults": 0, "watchdog_off": False, "power_cycled": False, "voltage_v": 48.3,
           "current_a": -1.5}
SAIL = "send 1 0.5 0.2"


def sail(drive, registers):
    return drive.until(lambda: registers.cells.get(0) == [500] and registers.cells[1] != [0], SAIL)


def test_modbus_from_connecting_to_closing(rig, bus):
    drive, registers = rig(drive=[motor(bus, **MAP)]), bus.units[1]
    assert drive.send(0.9, enabled=False) == HEALTHY
    assert registers.writes == [(6, 0, 0), (6, 1, 0), (6, 2, 0), (6, 13, 800), (6, 0, 0), (6, 1, 0)]
    del registers.writes[:]
    drive.send(-0.25, 0.2)
    drive.send(7, "nan")
    assert registers.writes == [(6, 2, 1), (6, 0, word(-250)), (6, 1, word(-100)),
                                (6, 0, 1000), (6, 1, 0)]
    del registers.writes[:]
    time.sleep(0.2)
    assert registers.writes == [], "only a command may feed the watchdog"
    drive.close()
    assert registers.writes == [(6, 0, 0), (6, 1, 0), (6, 2, 0)]


def test_modbus_reads_back_faults_and_the_watchdog(rig, bus):
    drive = rig(drive=[motor(bus, **MAP)])
    assert drive.send() == HEALTHY
    bus.units[1].cells.update({10: [0x104], 11: [410], 13: [0]})
    reports = [drive.send() for _ in range(4)]
    assert reports[-1] == {**HEALTHY, "faults": 4, "watchdog_off": True, "voltage_v": 41}


def test_modbus_wide_registers_coils_and_heartbeat(rig, bus):
    registers = bus.units[1]
    registers.cells[30] = [0x86A0, 0x0001]
    drive = rig(drive=[motor(
        bus, throttle={"address": 4, "bits": 32, "scale": 100000, "low_word_first": True},
        steering={"address": 6, "function": 16, "scale": 500, "offset": 1500, "signed": False},
        enable=[{"address": 9, "function": 5, "value": 1}], heartbeat={"address": 20},
        voltage={"address": 30, "bits": 32, "low_word_first": True, "scale": 2000})])
    drive.send(enabled=False)
    assert drive.send(-1, 1)["voltage_v"] == 50
    assert registers.writes[-3:] == [(5, 9, True), (16, 4, 0x7960, 0xFFFE, 2000), (6, 20, 2)]
    assert any("no watchdog register" in event for event in drive.events)


def test_a_wrong_map_is_named(rig, bus):
    drive = rig(drive=[motor(bus, **{**MAP, "faults": {"address": 99}}, timeout_s=1)])
    assert drive.send(0.5) is None
    assert "address 99: Illegal data address" in drive.devices["motor"]["problem"]
    assert set(bus.units[1].written(0)) == {0}


def test_roboteq_preset(rig, bus):
    registers = bus.units[1]
    registers.cells.update({0x2240: [0, 0], 0x21A2: [0, 246], 0x2001: [0xFFFF, word(-31)]})
    drive = rig(drive=[motor(bus, "roboteq-modbus", throttle={"channel": 1},
                             steering={"channel": 2, "scale": -400})])
    drive.send()
    assert drive.send(0.75, 1) == {**HEALTHY, "voltage_v": 24.6, "current_a": -3.1}
    assert registers.writes[-2:] == [(16, 1, 0, 750), (16, 2, 0xFFFF, word(-400))]
    assert any("does not give its motor flags" in event for event in drive.events)
    assert any("cannot show that its power was cut" in event for event in drive.events)
    registers.cells[0x2240] = [0, 4]
    assert [drive.send() for _ in range(3)][-1]["faults"] == 4


def test_the_frames_in_roboteqs_manual(rig, serial):
    def device(request, write):
        known = request == bytes.fromhex("01 04 20 C1 00 02 2B F7")
        write(bytes.fromhex("01 04 04 00 00 12 34 F6 F3") if known else request)

    drive = rig(drive=[motor(serial(device).plug(), throttle=MAP["throttle"],
                             steering=MAP["steering"],
                             voltage={"address": 0x20C1, "function": 4, "bits": 32, "scale": 1})])
    assert drive.send()["voltage_v"] == 0x1234


@pytest.mark.parametrize("function", [3, 4, 6])
def test_a_late_reply_is_never_taken_for_another(rig, bus, function):
    drive = rig(drive=[motor(bus, **MAP, timeout_s=1)])
    sail(drive, bus.units[1])
    bus.device.hold_function = function
    reports = []
    while bus.device.hold_function or reports[-8:] != [HEALTHY] * 8:
        reports.append(drive.send(0.5))
        assert len(reports) < 200
    assert None in reports
    assert all(report in (None, HEALTHY) for report in reports)


def assert_starts_gently(throttles, step=50):
    assert throttles[0] == 0
    assert all(after - before <= step for before, after in zip(throttles, throttles[1:]))


def test_a_silent_drive_is_sent_zero(rig, bus):
    drive, registers = rig(drive=[motor(bus, **MAP, timeout_s=0.1)]), bus.units[1]
    sail(drive, registers)
    bus.device.mute = True
    assert drive.until_state("motor", "silent", line=SAIL) is None
    bus.catch_up()
    del registers.writes[:]
    drive.until(lambda: registers.writes, SAIL)
    assert set(registers.writes) == {(6, 0, 0), (6, 1, 0)}
    bus.device.mute = False
    sail(drive, registers)
    assert_starts_gently(registers.written(0))


def test_missing_then_plugged_then_unplugged(rig, bus):
    bus.unplug()
    drive, registers = rig(drive=[motor(bus, **MAP)]), bus.units[1]
    for connection in (1, 2):
        assert drive.until_state("motor", "missing", line=SAIL) is None
        assert f"motor at {bus.path} is missing" in drive.events[-1]
        registers.cells[0] = [0]
        del registers.writes[:]
        bus.plug()
        sail(drive, registers)
        assert_starts_gently(registers.written(0))
        assert drive.devices["motor"]["connections"] == connection
        bus.unplug()


def test_zero_comes_first_after_a_suspension(rig, bus):
    drive, registers = rig(drive=[motor(bus, **MAP, timeout_s=1)]), bus.units[1]
    sail(drive, registers)
    drive.process.send_signal(signal.SIGSTOP)
    time.sleep(1.1)
    drive.process.send_signal(signal.SIGCONT)
    del registers.writes[:]
    sail(drive, registers)
    assert_starts_gently(registers.written(0))


def test_a_port_has_one_owner(rig, bus):
    assert rig(drive=[motor(bus, **MAP)]).send() == HEALTHY
    second = rig(drive=[motor(bus, **MAP)])
    assert second.send() is None
    assert "in use" in second.devices["motor"]["problem"]


def test_modbus_tcp_outlives_its_server(rig, slave, free_port):
    drive = rig(drive=[{"name": "motor", "protocol": "modbus", "tcp": f"127.0.0.1:{free_port}",
                        **MAP}])
    for restarted in (False, True):
        drive.until_state("motor", "missing", line=SAIL)
        server = slave(ModbusSocketFramer, free_port)
        assert drive.until_state("motor", "working", line=SAIL)["power_cycled"] == restarted
        for _ in range(10 * restarted):
            drive.send(enabled=False)
        assert set(server.units[1].written(0)) == {0}
        assert sail(drive, server.units[1]) == HEALTHY
        assert server.units[1].cells[1] == [word(-100)]
        if not restarted:  # else the pilot has asked for zero, and makes its own start
            assert_starts_gently(server.units[1].written(0))
        server.stop()


def test_two_units_on_one_bus(rig, bus):
    drive = rig(drive=[motor(bus, throttle=MAP["throttle"]),
                       motor(bus, name="helm", unit=2, steering=MAP["steering"])])
    drive.send()
    assert drive.send(0.3, -1)
    assert (bus.units[1].writes[-1], bus.units[2].writes[-1]) == ((6, 0, 300), (6, 1, 500))


def test_roboteq_ascii(rig, serial):
    device = Roboteq()
    drive = rig(drive=[motor(serial(device).plug(), "roboteq-ascii", throttle={"channel": 1},
                             steering={"channel": 2})])
    assert drive.send() == {**HEALTHY, "voltage_v": 24.6, "current_a": -3.1}
    drive.send(-0.4, 1)
    assert device.commands[-2:] == ["!G 1 -400", "!G 2 1000"]
    device.answers.update({"?FF": "FF=16", "~RWD": "RWD=0"})
    report = [drive.send(-0.4, 1) for _ in range(7)][-1]
    assert (report["faults"], report["watchdog_off"]) == (16, True)
    drive.close()
    assert device.commands[:2] == ["!G 1 0", "!G 2 0"]
    assert device.commands[-4:] == ["!G 1 0", "!G 2 1000", "!G 1 0", "!G 2 0"]


def test_vesc(rig, serial):
    device = Vesc()
    port = serial(device).plug()
    drive = rig(drive=[motor(port, "vesc", throttle={"scale": 95000}, steering={})])
    assert drive.send() == {**HEALTHY, "voltage_v": 50.3, "current_a": -12.5}
    device.status = b""
    assert drive.send(-1, 0.5)["faults"] == 0 and device.duties[-1] == -95000
    device.fault, device.timeout_ms = 2, 0
    report = [drive.send(-1, 0.5) for _ in range(5)][-1]
    assert (report["faults"], report["watchdog_off"]) == (2, True)
    drive.close()
    port.catch_up()  # a VESC does not answer commands
    assert (device.duties[0], device.duties[-2:]) == (0, [0, 0])
    assert (device.servos[0], device.servos[-2:]) == (500, [750, 500])


def test_no_throttle_while_the_steering_is_out(rig, serial):
    throttle, steering = Vesc(), Roboteq()
    helm = serial(steering).plug()
    drive = rig(drive=[motor(serial(throttle).plug(), "vesc", throttle={}),
                       motor(helm, "roboteq-ascii", name="helm", steering={"channel": 2})])
    assert drive.until(lambda: throttle.duties[-1] == 50000, SAIL)["voltage_v"] == 50.3
    assert steering.commands[-1] == "!G 2 200" and not throttle.servos
    helm.unplug()
    drive.until_state("helm", "missing", line=SAIL)
    del throttle.duties[:]
    assert drive.send(0.5) is None
    helm.plug()
    drive.until(lambda: throttle.duties[-1] == 50000, SAIL)
    assert_starts_gently(throttle.duties, step=5000)


def test_a_vescs_kill_switch_outlasts_the_refitting_of_the_lanyard(rig, serial):
    device = Vesc()
    drive = rig(drive=[motor(serial(device).plug(), "vesc", throttle={}, steering={})])
    drive.until(lambda: device.duties[-1] == 80000, "send 1 0.8 0")
    device.status = b"\1"  # its time-out, which is no fault
    assert drive.send(0.8)["faults"] == 0
    device.status = b"\2"
    assert drive.send(0.8)["faults"] == 0x100
    assert "motor reports its kill switch" in drive.events[-1]
    device.status = b"\0"
    del device.duties[:]
    assert {drive.send(0.8)["faults"] for _ in range(30)} == {0x100}
    assert drive.send(0)["faults"] == 0
    assert set(device.duties) == {0}
    drive.until(lambda: device.duties[-1] == 50000, SAIL)


@pytest.mark.parametrize("channel, flags, faults, words", [
    (1, 2, 2 << 16, "a stalled motor"), (2, 4, 4 << 24, "a loop error"),
    (1, 8, 8 << 16, "a safety stop"), (2, 0x71, 0, "is working")])
def test_a_roboteqs_motor_flags(rig, serial, bus, channel, flags, faults, words):
    device, cells = Roboteq(), bus.units[1].cells
    cells.update({address: [0, 0] for address in (0x2240, 0x21A2, 0x2001, 0x2441, 0x2442)})
    drives = [rig(drive=[motor(port, protocol, throttle={"channel": 1}, steering={"channel": 2})])
              for port, protocol in [(serial(device).plug(), "roboteq-ascii"),
                                     (bus, "roboteq-modbus")]]
    assert [drive.send()["faults"] for drive in drives] == [0, 0]
    device.answers[f"?FM {channel}"], cells[0x2440 + channel] = f"FM={flags}", [0, flags]
    for drive in drives:
        assert [drive.send(0.5) for _ in range(6)][-1]["faults"] == faults
        assert words in drive.events[-1]


@pytest.mark.parametrize("milliseconds, unsafe", [(2000, False), (2001, True), (65000, True)])
def test_a_time_out_that_is_too_long(rig, serial, bus, milliseconds, unsafe):
    roboteq, vesc = Roboteq(), Vesc()
    roboteq.answers["~RWD"], vesc.timeout_ms = f"RWD={milliseconds}", milliseconds
    bus.units[1].cells[13] = [milliseconds]
    for device in (
            motor(serial(roboteq).plug(), "roboteq-ascii", throttle={"channel": 1},
                  steering={"channel": 2}),
            motor(serial(vesc).plug(), "vesc", throttle={}, steering={}),
            motor(bus, **{**MAP, "setup": [], "watchdog": {"address": 13, "scale": 1000}})):
        drive = rig(drive=[device])
        assert drive.send()["watchdog_off"] == unsafe
        assert any(f"run for {milliseconds / 1000:g} s" in text for text in drive.events) == unsafe


@pytest.mark.parametrize("keys", [
    MAP, {axis: MAP[axis] for axis in ("throttle", "steering")},
    {**MAP, "throttle": {**MAP["throttle"], "function": 16}}])
def test_an_adapters_echo_is_no_drive(rig, serial, keys):
    port = serial(lambda data, write: write(data)).plug()
    drive = rig(drive=[motor(port, **keys, timeout_s=0.1)])
    assert [drive.send(0.5) for _ in range(3)] == [None] * 3
    assert "echo" in drive.devices["motor"]["problem"]


@pytest.mark.parametrize("baud, least_s", [(4800, 3.5 * 11 / 4800), (115200, 0.00175)])
def test_silence_between_rtu_frames(rig, bus, baud, least_s):
    wire, answered, gaps = bus.device, [], []
    carry = wire.carry

    def timed(request, write):
        gaps.extend(time.monotonic() - moment for moment in answered[-1:])
        carry(request, lambda answer: (answered.append(time.monotonic()), write(answer)))

    wire.carry = timed
    drive = rig(drive=[motor(bus, **MAP, baud=baud)])
    assert [drive.send() for _ in range(10)] == [HEALTHY] * 10
    assert len(gaps) > 30 and min(gaps) >= least_s


class Outage:
    """One kind of drive: how to silence it, what a cut of power does to it, and its throttles."""

    def __init__(self, kind, serial, bus):
        self.port, self.switch, self.enables = bus, bus.device, lambda: []
        if kind == "vesc":
            self.use_vesc(serial)
        elif kind == "roboteq-ascii":
            self.use_roboteq(serial)
        elif kind == "roboteq-modbus":
            self.use_roboteq_modbus(bus.units[1])
        else:
            self.use_map(kind, bus.units[1])

    def use_vesc(self, serial):
        device = self.switch = Vesc()
        self.port = serial(device).plug()
        self.keys = {"protocol": "vesc", "throttle": {}, "steering": {}}
        self.cut = lambda: setattr(device, "turns", 0)
        self.throttles = lambda: [duty / 100 for duty in device.duties]

    def use_roboteq(self, serial):
        device = self.switch = Roboteq()
        self.port = serial(device).plug()
        self.keys = {"protocol": "roboteq-ascii", "throttle": {"channel": 1},
                     "steering": {"channel": 2}}
        self.cut = lambda: device.answers.update({"?VAR 8": "VAR=0"})
        self.throttles = lambda: [int(line[5:]) for line in device.commands if line[3] == "1"]

    def use_roboteq_modbus(self, registers):
        cells, store = registers.cells, registers.setValues
        cells.update({address: [0, 0] for address in (0x2240, 0x21A2, 0x2001, 0x20C8)})
        registers.setValues = lambda function, address, values: store(
            function, 0x20C8 if address == 0xA8 else address, values)
        self.keys = {"protocol": "roboteq-modbus", "throttle": {"channel": 1},
                     "steering": {"channel": 2}}
        self.cut = lambda: cells.update({0x20C8: [0, 0]})
        self.throttles = lambda: [write[3] for write in registers.writes if write[1] == 1]

    def use_map(self, kind, registers):
        keys, lost = {"enable": ({}, {2: [0]}), "setup": ({}, {13: [100]}),
                      "uptime": ({"uptime": {"address": 20}}, {20: [1]}),
                      "coil": ({"enable": [{"address": 2, "function": 5, "value": 1}]},
                               {2: [0]})}[kind]
        registers.cells[20] = [900]
        self.keys = {**MAP, **keys}
        self.cut = lambda: registers.cells.update(lost)
        self.throttles = lambda: registers.written(0)
        self.enables = lambda: [value for value in registers.written(2) if value]


@pytest.mark.parametrize("misses", [1, 4])
@pytest.mark.parametrize("kind", ["enable", "coil", "setup", "uptime", "roboteq-modbus",
                                  "roboteq-ascii", "vesc"])
def test_a_cut_of_power_is_told_from_a_silence(rig, serial, bus, kind, misses):
    outage = Outage(kind, serial, bus)
    drive = rig(drive=[motor(outage.port, **outage.keys, timeout_s=0.1)])

    def fall_silent():
        outage.switch.mute = True
        assert [drive.send(0.5) for _ in range(misses)] == [None] * misses
        outage.port.catch_up()

    def sail_on():
        drive.send(0)
        for _ in range(3):
            drive.until(lambda: outage.throttles()[-1] == 500, SAIL)

    sail_on()
    fall_silent()
    outage.switch.mute = False
    sail_on()
    assert not any("without power" in event for event in drive.events)

    fall_silent()
    outage.cut()
    sent, enables = len(outage.throttles()), outage.enables()
    outage.switch.mute = False
    reports = [drive.send(throttle) for throttle in [0.5, 0] * 3 + [0.5] * 12]
    assert all(report["power_cycled"] for report in reports if report) and any(reports)
    assert set(outage.throttles()[sent:]) == {0} and outage.enables() == enables
    drive.until(lambda: outage.throttles()[-1] == 500, SAIL, each=drive.send)
    assert not any(report["power_cycled"] for report in (drive.send(), drive.send()) if report)


def test_what_is_no_cut_of_power(rig, bus):
    """An uptime that wraps, and a watchdog that disables the drive during a silence."""
    registers = bus.units[1]
    registers.cells[20] = [65530]
    drive = rig(drive=[motor(bus, **MAP, uptime={"address": 20}, timeout_s=0.1)])
    sail(drive, registers)
    bus.device.mute = True
    drive.until_state("motor", "silent", line=SAIL)
    registers.cells.update({0: [0], 2: [0], 20: [3]})
    bus.device.mute = False
    sail(drive, registers)
    assert registers.cells[2] == [1]


def test_a_scripts_variable_is_left_alone(rig, serial):
    device = Roboteq()
    device.answers["?VAR 8"] = "VAR=17"
    drive = rig(drive=[motor(serial(device).plug(), "roboteq-ascii", throttle={"channel": 1},
                             steering={"channel": 2})])
    assert drive.send() and device.answers["?VAR 8"] == "VAR=17"
    assert any("cannot show that its power was cut" in event for event in drive.events)
