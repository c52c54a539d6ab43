"""Instruments on real pseudo-terminals, sockets and gpsd, coming and going."""

import itertools
import math
import os
import signal
import socket
import subprocess
import time

import pytest
from pytest import approx

from sentences import gga, gst, nmea, rmc


def opened(boat, name, count=1):
    boat.until(lambda: boat.devices[name]["connections"] >= count)


def test_a_serial_port_is_named_retried_and_reopened(rig, serial):
    port = serial()
    boat = rig(instruments=[{"name": "gyro", "serial": port.path}])
    for heading in (10, 20):
        boat.until_state("gyro", "missing")
        assert boat.events[-1].startswith(f"gyro at {port.path} is missing: ")
        port.plug()
        opened(boat, "gyro", heading // 10)
        port.write(b"\xff\x00$HEHDT,1*00\r\n" + nmea(f"HEHDT,{heading},T") + b"$HEHDT,3")
        boat.until_state("gyro", "working")
        boat.until(lambda: boat.devices["gyro"]["bad"] == heading // 10)
        port.unplug()
    assert [heading for heading, _ in boat.values("heading")] == approx([10, 20])


def test_a_radar_on_udp_uses_a_compass_on_tcp(rig, free_udp_port):
    with socket.create_server(("127.0.0.1", 0)) as server, \
            socket.socket(type=socket.SOCK_DGRAM) as radar:
        boat = rig(instruments=[
            {"name": "gyro", "tcp": f"127.0.0.1:{server.getsockname()[1]}"},
            {"name": "radar", "udp": f"127.0.0.1:{free_udp_port}"}])
        for heading in (350, 100):
            with server.accept()[0] as gyro:
                def speak():
                    gyro.sendall(nmea(f"HEHDT,{heading},T"))
                    radar.sendto(nmea("RATTM,1,2,30,R,,,,,,K,,T,"), ("127.0.0.1", free_udp_port))

                target = approx([2000, (heading + 30) % 360])
                boat.until(lambda: target in boat.values("radar"), each=speak)
    assert {(r["kind"], r["source"]) for r in boat.reports} == {("heading", 0), ("radar", 1)}


def test_two_instruments_share_a_port(rig, serial):
    port = serial().plug()
    boat = rig(instruments=[{"name": "gyro", "serial": port.path, "talker": "HE"},
                            {"name": "compass", "serial": port.path, "variation_deg": -5}])
    opened(boat, "gyro")
    port.write(nmea("HCHDM,100,M", "HEHDT,94,T"))
    boat.ask("read")
    assert [(r["source"], r["values"][0]) for r in boat.reports] == [(1, approx(95)),
                                                                     (0, approx(94))]


def test_a_flood_on_one_port_does_not_hold_back_another(rig, serial):
    radar, gyro = serial().plug(), serial().plug()
    boat = rig(instruments=[{"name": "radar", "serial": radar.path},
                            {"name": "gyro", "serial": gyro.path}])
    opened(boat, "radar")
    opened(boat, "gyro")
    for _ in range(2000):
        radar.write(nmea("RATTM,1,2,30,T,,,,,,K,,T,"))
    gyro.write(nmea("HEHDT,94,T"))
    boat.ask("read")
    assert boat.values("heading")
    boat.until(lambda: len(boat.values("radar")) + boat.devices["radar"]["bad"] == 2000)


def test_what_came_during_a_suspension_is_not_passed_off_as_new(rig, serial):
    port = serial().plug()
    boat = rig(instruments=[{"name": "gyro", "serial": port.path}])
    opened(boat, "gyro")
    boat.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, boat.process.pid, os.WSTOPPED)
    port.write(nmea("HEHDT,10,T"))
    time.sleep(2.1)
    boat.process.send_signal(signal.SIGCONT)
    boat.until(lambda: boat.values("heading"), each=lambda: port.write(nmea("HEHDT,20,T")))
    assert boat.values("heading")[0][0] == approx(20)


@pytest.fixture
def gpsd(free_port, serial):
    receiver, daemons = serial().plug(), []

    def start():
        command = ["/usr/sbin/gpsd", "-N", "-n", "-b", "-S", str(free_port), receiver.path]
        private = ["unshare", "--ipc"]  # it leaves shared memory behind
        if subprocess.run([*private, "true"], capture_output=True).returncode == 0:
            command = private + command
        daemons.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return daemons[-1]

    yield start, receiver, f"127.0.0.1:{free_port}"
    for daemon in daemons:
        daemon.kill()
        daemon.wait()


def test_gpsd_gives_measured_fixes_and_may_be_restarted(rig, gpsd):
    start, receiver, address = gpsd
    boat = rig(instruments=[{"name": "gps", "gpsd": address}])
    seconds = itertools.count()

    def fix(latitude, status="A", mode="A", quality=1):
        clock = time.strftime("%H%M%S", time.gmtime(next(seconds)))
        place = f"{latitude}30.000,N,12236.000,W"
        receiver.write(nmea(f"GPGGA,{clock},{place},{quality},08,1.0,5.0,M,0.0,M,,",
                            f"GPRMC,{clock},{status},{place},4.0,90.0,010624,12.0,W,{mode}"))

    for latitude in (29, 31):
        boat.until_state("gps", "missing")
        daemon = start()
        boat.until(lambda: approx([latitude + 0.5, -122.6]) in boat.values("fix"),
                   each=lambda: fix(latitude))
        for _ in range(3):
            fix(50, mode="E", quality=6)
        for _ in range(3):
            fix(50, status="V", mode="N", quality=0)
        boat.until(lambda: approx([latitude + 1.5, -122.6]) in boat.values("fix"),
                   each=lambda: fix(latitude + 1))
        boat.until(lambda: [approx(latitude - 12), None] in boat.values("heading"),
                   each=lambda: receiver.write(nmea(f"HCHDM,{latitude},M")))
        daemon.kill()
        daemon.wait()
    assert max(latitude for latitude, _ in boat.values("fix")) < 50


def test_half_a_line_from_gpsd_is_waited_for_idly(rig):
    def processor_ticks():
        with open(f"/proc/{boat.process.pid}/stat") as stat:
            return sum(map(int, stat.read().split()[13:15]))

    with socket.create_server(("127.0.0.1", 0)) as server:
        boat = rig(instruments=[{"name": "gps", "gpsd": f"127.0.0.1:{server.getsockname()[1]}"}])
        with server.accept()[0] as connection:
            opened(boat, "gps")
            connection.sendall(b'{"class":"TPV","mode":2,')
            before = processor_ticks()
            time.sleep(0.5)
            assert processor_ticks() - before < 4
            connection.sendall(b'"lat":1.5,"lon":2.5}\r\n')
            boat.until(lambda: boat.values("fix") == [[1.5, 2.5]])


def test_an_inertial_unit_reports_and_asks_for_calibration(rig, tmp_path):
    heel = math.radians(10)
    readings = {"accel": (0, 9.81 * math.sin(heel), 9.81 * math.cos(heel)), "anglvel": (0, 0, 0),
                "magn": (0, 0.2 * math.cos(heel) - 0.4 * math.sin(heel),
                         -0.2 * math.sin(heel) - 0.4 * math.cos(heel))}
    chips = [tmp_path / "raw", tmp_path / "swung"]
    for chip, sensor in itertools.product(chips, readings):
        chip.mkdir(exist_ok=True)
        (chip / f"in_{sensor}_scale").write_text("0.0001\n")
        for axis, value in zip("xyz", readings[sensor]):
            (chip / f"in_{sensor}_{axis}_raw").write_text(f"{round(value * 1e4)}\n")
    boat = rig(instruments=[
        {"name": "raw", "iio": str(chips[0])},
        {"name": "swung", "iio": str(chips[1]), "variation_deg": 3,
         "compass": {"field_gauss": 0.45}}])
    boat.until(lambda: boat.values("heading") and "cox calibrate" in boat.devices["raw"]["problem"])
    assert boat.values("heading")[0][0] == approx(93, abs=0.2)
    assert boat.values("attitude")[0] == approx([10, 0], abs=0.1)
    assert {report["source"] for report in boat.reports if report["kind"] == "heading"} == {1}
    (chips[1] / "in_accel_x_raw").write_text("")
    boat.until_state("swung", "missing")


def test_a_slow_inertial_unit_says_which_rate_to_set(rig, tmp_path, monkeypatch):
    slow = tmp_path / "slow"
    monkeypatch.setenv("RIG_SLOW_CHIP", str(slow))
    for sensor, axis in itertools.product(("accel", "anglvel"), "xyz"):
        (tmp_path / f"in_{sensor}_scale").write_text("0.01\n")
        (tmp_path / f"in_{sensor}_{axis}_raw").write_text(
            "981\n" if (sensor, axis) == ("accel", "z") else "0\n")
    boat = rig(instruments=[{"name": "imu", "iio": str(tmp_path), "use": ["attitude"]}])
    boat.until_state("imu", "silent")
    slow.touch()
    boat.until(lambda: "sampling_frequency" in boat.devices["imu"]["problem"])
    assert "416 Hz" in boat.devices["imu"]["problem"]
    slow.unlink()
    boat.until_state("imu", "working")


def test_gpsd_passes_on_errors_and_rtk_but_not_its_guesses(rig, gpsd):
    start, receiver, address = gpsd
    start()
    boat = rig(instruments=[{"name": "gps", "gpsd": address, "delay_s": 0.3}])
    seconds = itertools.count()

    def await_accuracy(accuracy_m, quality, mode, with_errors=False):
        def say():
            clock = time.strftime("%H%M%S", time.gmtime(next(seconds)))
            receiver.write(nmea(rmc(clock, mode), gga(clock, quality), *[gst(clock)] * with_errors))

        del boat.reports[:]
        boat.until(lambda: [fix["accuracy_m"] for fix in boat.reports[-3:]] == [accuracy_m] * 3,
                   each=say)

    await_accuracy(None, 1, "A")
    await_accuracy(approx(0.03), 4, "R")
    await_accuracy(approx(0.5), 1, "A", with_errors=True)
    await_accuracy(None, 1, "A")
    assert boat.reports[-1]["delay_s"] == 0.3
