"""Twin thrusters, gearboxes and steering pumps, with modelled machinery behind pymodbus."""

import os
import random
import struct

import pytest
from pymodbus.framer.socket_framer import ModbusSocketFramer
from pytest import approx

from stand_ins import DualVesc, Roboteq, Vesc, motor

STEP_S = 0.1
TWIN = {"propulsion": "twin"}
FIRST, SECOND = {"address": 0, "scale": 1000}, {"address": 1, "scale": 1000}
GEARBOX_FAULT, RUDDER_FAULT = 1 << 30, 1 << 31


def signed(registers, address):
    return (registers.cells.get(address, [0])[-1] + 32768) % 65536 - 32768


@pytest.fixture
def networked(slave):
    """Makes devices on one Modbus TCP server, whose registers are in `units`."""
    server = slave(ModbusSocketFramer)

    def device(unit=1, **keys):
        return {"name": f"unit{unit}", "protocol": "modbus", "unit": unit,
                "tcp": f"127.0.0.1:{server.address[1]}", **keys}

    device.units = server.units
    return device


@pytest.fixture(params=["modbus", "one-request", "two-units", "mixed", "roboteq-modbus",
                        "roboteq-ascii", "vesc", "vesc-can"])
def twin(request, networked, serial):
    """The devices; what port and starboard are doing, in thousandths; and how to fail starboard."""
    one, two = networked.units.values()
    faults = {"faults": {"address": 10, "mask": 0xFF}}

    def both():
        return signed(one, 0), signed(one, 1)

    def fail():
        one.cells[10] = two.cells[10] = [1]

    if request.param == "modbus":
        return [networked(port=FIRST, starboard=SECOND, **faults)], both, fail
    if request.param == "one-request":
        return ([networked(port=FIRST | {"function": 16}, starboard=SECOND | {"function": 16},
                           **faults)],
                lambda: struct.unpack("2h", struct.pack("2H", *one.cells[0])), fail)
    if request.param == "two-units":
        return ([networked(port=FIRST),
                 networked(2, starboard=SECOND | {"scale": -1000}, **faults)],
                lambda: (signed(one, 0), -signed(two, 1)), fail)
    if request.param == "mixed":
        return ([networked(throttle=FIRST, steering=SECOND, **faults)],
                lambda: tuple(max(-1000, min(1000, both()[0] + side * both()[1]))
                              for side in (1, -1)), fail)
    channels = {"port": {"channel": 1}, "starboard": {"channel": 2}}
    if request.param == "roboteq-modbus":
        one.cells.update({address: [0, 0] for address in (0x2240, 0x21A2, 0x2001, 0x2002, 0x2442)})
        return ([networked(protocol="roboteq-modbus", **channels)],
                lambda: (signed(one, 1), signed(one, 2)),
                lambda: one.cells.update({0x2442: [0, 2]}))
    if request.param == "roboteq-ascii":
        device = Roboteq()
        device.answers["?A 2"] = "A=10"
        return ([motor(serial(device).plug(), "roboteq-ascii", **channels)],
                lambda: tuple(int(line.split()[2]) for line in device.commands[-2:]),
                lambda: device.answers.update({"?FM 2": "FM=2"}))
    pair = DualVesc()
    if request.param == "vesc":
        near, far, more = serial(pair.near).plug(), serial(pair.far).plug(), {}
    else:
        near = far = serial(pair).plug()
        more = {"can_id": 7}
    return ([motor(near, "vesc", port={}), motor(far, "vesc", name="far", starboard={}, **more)],
            lambda: (round(pair.near.duties[-1] / 100), round(pair.far.duties[-1] / 100)),
            lambda: setattr(pair.far, "fault", 1))


def test_a_twin_is_mixed_and_both_thrusters_are_stopped(rig, twin):
    devices, thrusters, fail = twin
    drive = rig(vessel=TWIN, drive=devices)
    ramp = [drive.send(0, 1) and thrusters() for _ in range(22)]
    assert ramp == [(min(50 * step, 1000), -min(50 * step, 1000)) for step in range(22)]
    for command, expected in {(0.5, 0.2): (700, 300), (0.8, -0.6): (200, 1000),
                              (-1, -1): (-1000, 0), (0.1, "nan"): (100, 100)}.items():
        assert drive.send(*command) and thrusters() == expected
    assert drive.send(0.5, 0.5, enabled=False) and thrusters() == (0, 0)
    assert drive.send(0, 0.5) and thrusters() == (500, -500)
    fail()
    for _ in range(10):
        report = drive.send(0, 0.5)
    assert report["faults"] and thrusters() == (0, 0)


@pytest.mark.parametrize("axes", [("port", "starboard"), ("throttle", "steering")])
def test_a_twin_that_obeys_without_answering_gets_two_zeros(rig, bus, axes):
    drive = rig(vessel=TWIN, drive=[motor(bus, **dict(zip(axes, (FIRST, SECOND))), timeout_s=0.1,
                                          uptime={"address": 11})])
    registers = bus.units[1]

    def outputs():
        return signed(registers, 0), signed(registers, 1)

    drive.until(lambda: abs(outputs()[1]) == 400, "send 1 0 0.4")
    bus.device.mute = True
    drive.until(lambda: outputs() == (0, 0), "send 1 0 0.4")
    bus.device.mute = False
    drive.until(lambda: outputs() != (0, 0), "send 1 0 0.4")
    assert abs(outputs()[1]) == 50


def test_one_thruster_does_not_run_without_the_other(rig, serial):
    port, starboard = Vesc(), Vesc()
    lines = serial(port).plug(), serial(starboard).plug()
    drive = rig(vessel=TWIN, drive=[motor(lines[0], "vesc", port={}),
                                    motor(lines[1], "vesc", name="far", starboard={})])
    drive.send()
    assert drive.send(0, 0.4)["current_a"] == -25 and port.duties[-1] == 40000
    lines[1].unplug()
    assert [drive.send(0, 0.4) for _ in range(2)] == [None, None] and port.duties[-1] == 0
    starboard.turns = 0  # its power was cut
    lines[1].plug()
    drive.until_state("far", "working", line="send 1 0 0.4")
    assert all(drive.send(0, 0.4)["power_cycled"] for _ in range(20))
    assert port.duties[-1] == starboard.duties[-1] == 0
    drive.send()
    drive.send(0, 0.4)
    assert (port.duties[-1], starboard.duties[-1]) == (40000, -40000)
    drive.close()
    lines[0].catch_up()
    assert port.duties[-1] == starboard.duties[-1] == 0


class Engine:
    """Judges each write in its order, as the gearbox would feel it."""

    IDLE_RPM, ENGAGE_S = 700, 0.8
    GEAR = {"gear": {"address": 3, "ahead": 1, "neutral": 5, "astern": 2}}
    COILS = {"gear_ahead": {"address": 4, "function": 5},
             "gear_astern": {"address": 5, "function": 5}}
    TACHOMETER = {"engine_speed": {"address": 21, "scale": 1}}

    def __init__(self, rig, networked, wiring, lag_s, **gearbox):
        self.registers, self.lag_s = networked.units[1], lag_s
        self.rpm, self.throttle, self.gear, self.in_gear_s = self.IDLE_RPM, 0, 0, 0
        self.last_gear, self.coils, self.shifts, self.stuck = 0, {4: 0, 5: 0}, 0, False
        self.registers.cells[21] = [self.rpm]
        self.drive = rig(vessel={"idle_speed_mps": 1}, drive=[networked(
            throttle=FIRST | {"signed": False}, steering=SECOND, **wiring,
            gearbox={"engage_s": self.ENGAGE_S, **gearbox})])

    def has_settled(self):
        return self.in_gear_s > self.ENGAGE_S - 0.01

    def shift(self, gear, stopping):
        if gear != self.gear:
            assert self.throttle == 0
            assert stopping and gear == 0 or round(self.rpm) <= 1000
            assert gear * self.last_gear >= 0 or self.gear == 0 and self.has_settled()
            self.gear, self.in_gear_s, self.last_gear = gear, 0, gear or self.last_gear
            self.shifts += 1

    def step(self, throttle, enabled=True):
        report = self.drive.send(throttle, enabled=enabled)
        for _, address, value in self.registers.writes:
            if address == 0:
                assert value <= self.throttle + 50 or self.in_gear_s > self.ENGAGE_S + 0.15
                assert value == 0 or self.gear * throttle > 0 and self.has_settled()
                self.throttle = value
            elif address == 3:
                self.shift({1: 1, 5: 0, 2: -1}[value], not enabled or report["faults"])
            elif address in self.coils:
                self.coils[address] = value
                assert not all(self.coils.values())
                self.shift(self.coils[4] - self.coils[5], not enabled or report["faults"])
        self.registers.writes.clear()
        if not self.stuck:
            self.rpm += (self.IDLE_RPM + 4 * self.throttle - self.rpm) * STEP_S / self.lag_s
        self.registers.cells[21] = [round(self.rpm)]
        self.in_gear_s += STEP_S
        return report

    def hold(self, throttle, seconds):
        return [self.step(throttle) for _ in range(round(seconds / STEP_S))][-1]


@pytest.mark.parametrize("wiring, lag_s, gearbox", [
    (Engine.GEAR, 0.5, {}), (Engine.COILS, 0.5, {}),
    (Engine.GEAR | Engine.TACHOMETER, 1.5, {"shift_below_rpm": 1000})])
def test_no_order_harms_the_gearbox(rig, networked, wiring, lag_s, gearbox):
    engine = Engine(rig, networked, wiring, lag_s, **gearbox)
    for throttle in (1, -0.5, 0.004):
        engine.hold(throttle, 8)
        assert engine.gear * engine.throttle == round(1000 * throttle)
    engine.hold(1, 3)
    engine.step(1, enabled=False)
    assert (engine.gear, engine.throttle) == (0, 0), "a stop does not wait"
    draw = random.Random(1)
    for _ in range(40):
        throttle, enabled = draw.choice([0, 1, draw.uniform(-1, 1)]), draw.random() > 0.1
        for _ in range(draw.choice([1, 3, 12, 30])):
            assert engine.step(throttle, enabled)["faults"] == 0
    assert engine.shifts > 10
    engine.hold(0.3, 8)
    engine.drive.close()
    assert engine.registers.writes[0] == (6, 0, 0)
    assert {(6, 3, 5), (5, 4, False)} & set(engine.registers.writes)


def test_an_engine_that_will_not_slow_is_a_fault_and_goes_to_neutral(rig, networked):
    engine = Engine(rig, networked, Engine.GEAR | Engine.TACHOMETER, 0.5, shift_below_rpm=1000)
    assert engine.hold(0.5, 8)["engine_rpm"] == 2700
    engine.stuck = True
    assert engine.hold(-0.5, 3)["faults"] == 0 and engine.gear == 1
    assert engine.hold(-0.5, 3)["faults"] == GEARBOX_FAULT and engine.gear == 0
    assert any("does not slow" in event for event in engine.drive.events)


class Ram:
    """A pump that needs time to start and to stop, stops at 36 degrees, and a noisy sensor."""

    SPEED = {"pump": {"address": 2, "scale": 1000}}
    VALVES = {"pump_port": {"address": 4, "function": 5},
              "pump_starboard": {"address": 5, "function": 5}}
    RUDDER = {"address": 20, "function": 4, "scale": 10, "offset": 2000, "hard_over_deg": 30}

    def __init__(self, rig, networked, wiring, rate_dps=8, lag_s=0.1, sticks_below=0.1):
        self.pump, self.sensor = networked.units.values()
        self.rate_dps, self.lag_s, self.sticks_below = rate_dps, lag_s, sticks_below
        self.angle = self.flow = self.power = self.starts = self.sensor_error = 0
        self.noise = random.Random(2)
        self.sensor.cells[20] = [2000]
        self.drive = rig(drive=[networked(throttle=FIRST, **wiring),
                                networked(2, rudder=self.RUDDER)])

    def read_power(self):
        power = signed(self.pump, 2) / 1000 + signed(self.pump, 5) - signed(self.pump, 4)
        assert power * self.power >= 0 and not (signed(self.pump, 4) and signed(self.pump, 5))
        self.starts += bool(power and not self.power)
        self.power = power

    def step(self, steering, enabled=True):
        report = self.drive.send(0.3, steering, enabled)
        self.read_power()
        for _ in range(10):
            driven = self.power * (abs(self.power) > self.sticks_below)
            self.flow += (driven - self.flow) * STEP_S / 10 / self.lag_s
            self.angle = max(-36, min(36, self.angle + self.flow * self.rate_dps * STEP_S / 10))
        sensed = self.angle + self.sensor_error + self.noise.gauss(0, 0.1)
        self.sensor.cells[20] = [round(2000 + 10 * sensed)]
        return report

    def hold(self, steering, seconds):
        return [self.step(steering) for _ in range(round(seconds / STEP_S))][-1]


@pytest.mark.parametrize("wiring, traits, within_deg", [
    (Ram.SPEED, {}, 1), (Ram.SPEED, {"rate_dps": 25, "lag_s": 0.2}, 1.5),
    (Ram.SPEED, {"rate_dps": 5, "sticks_below": 0.5}, 1),
    (Ram.VALVES, {}, 1.3), (Ram.VALVES, {"rate_dps": 20, "lag_s": 0.15}, 3.5)])
def test_a_pump_brings_the_rudder_to_rest_where_it_is_asked(rig, networked, wiring, traits,
                                                            within_deg):
    ram = Ram(rig, networked, wiring, **traits)
    for steering in (0.06, 0.5, 1, 0.9, 0.2, -0.1, -1, -0.7):
        report = ram.hold(steering, abs(30 * steering - ram.angle) / ram.rate_dps + 3)
        assert ram.angle == approx(30 * steering, abs=within_deg)
        assert report["faults"] == 0 and report["rudder_deg"] == approx(ram.angle, abs=0.5)
        starts = ram.starts
        ram.hold(steering, 4)
        assert ram.starts <= starts + 1, "noise at the edge of the band may cost one trim, no more"
    draw = random.Random(3)
    for _ in range(30):
        assert ram.hold(draw.uniform(-1, 1), draw.choice([0.1, 0.3, 1]))["faults"] == 0
    ram.step(1, enabled=False)
    assert ram.power == 0


@pytest.mark.parametrize("rate_dps, cause", [(0, "does not move"), (-8, "wrong way")])
def test_a_rudder_that_disobeys_is_a_fault_until_disarming(rig, networked, rate_dps, cause):
    ram = Ram(rig, networked, Ram.VALVES, rate_dps)
    for steering in (0.5, -0.5) * 3:
        report = ram.hold(steering, 1)
    assert report["faults"] == RUDDER_FAULT and abs(ram.angle) < 6
    assert sum(cause in event for event in ram.drive.events) == 1
    for _ in range(30):
        assert ram.drive.send(0, 0.5)["faults"] and not any(
            signed(ram.pump, address) for address in (0, 4, 5))
    ram.rate_dps = 8
    assert [ram.step(0, enabled=False) for _ in range(12)][-1]["faults"] == 0
    assert ram.hold(0.5, 5)["faults"] == 0 and ram.angle == approx(15, abs=1.3)


def test_the_pump_is_off_without_good_feedback(rig, networked):
    ram = Ram(rig, networked, Ram.SPEED)
    ram.hold(1, 1)
    assert ram.power == 1
    del ram.sensor.cells[20]
    assert ram.step(1) is None and ram.power == 0
    assert signed(ram.pump, 0) == 300, "one lost reading does not cut the throttle"
    ram.hold(1, 1)
    assert ram.power == 1
    ram.sensor_error = -150
    assert ram.hold(1, 0.2)["faults"] == 0 and ram.power == 0
    assert ram.hold(1, 1)["faults"] == RUDDER_FAULT and ram.power == 0
    assert any("out of range" in event for event in ram.drive.events)


def test_a_pump_whose_device_stops_answering_is_switched_off_at_once(rig, bus):
    registers = bus.units[1]
    registers.cells[20] = [2000]
    drive = rig(drive=[motor(bus, throttle=FIRST, **Ram.SPEED, rudder=Ram.RUDDER, timeout_s=0.2)])
    drive.until(lambda: signed(registers, 2) == 1000, "send 1 0.2 1")
    bus.device.mute = True
    assert drive.send(0.2, 1) is None
    bus.catch_up()
    assert signed(registers, 2) == 0


def test_gpsd_is_offered_only_the_ports_that_the_boat_leaves_free(cox, serial, tmp_path):
    drive, compass, spare = (serial().plug().path for _ in range(3))
    vessel = tmp_path / "vessel.yaml"
    vessel.write_text(f"instruments: [{{name: compass, serial: {compass}}}]\ndrive:\n"
                      f"- {{name: motor, protocol: vesc, serial: {drive},"
                      " throttle: {}, steering: {}}")
    for name, path in ("motor", drive), ("compass", compass):
        assert name in cox("port", os.readlink(path), "--config", vessel, code=1).stderr
    cox("port", os.readlink(spare), "--config", vessel)
