"""The fault matrix, against the real daemon in real time."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

from rig import ENABLE, STEP_S, THROTTLE, may, position, until

KILLS = int(os.environ.get("COX_KILLS", 10))


def assert_replays(rig, cox):
    rig.stop()
    assert rig.rows("PRAGMA integrity_check") == [("ok",)]
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0


def assert_control_goes_on(rig):
    sent = len(rig.registers.throttles)
    until(lambda: len(rig.registers.throttles) > sent + 10)
    assert rig.status()["mode"] == "mission" and rig.registers[THROTTLE] > 0


def test_an_unplugged_compass_stops_the_motor_and_reconnects(rig, cox):
    rig.start().set_out()
    rig.ports["compass"].unplug()
    until(lambda: rig.status()["mode"] == "halted" and rig.registers[THROTTLE] == 0)
    assert rig.device("compass")["state"] == "missing"
    assert "heading" in rig.status()["failsafes"]
    rig.ports["compass"].plug()
    until(lambda: rig.status()["mode"] == "station")
    assert_replays(rig, cox)


def test_a_drive_that_is_plugged_back_in_soon_keeps_station(rig, cox):
    rig.start().set_out()
    rig.drive.port.unplug()
    until(lambda: rig.status()["mode"] == "halted")
    rig.drive.port.plug()
    until(lambda: rig.status()["mode"] == "station")
    assert rig.status()["mission"]["paused"]
    cox("resume")
    until(lambda: rig.registers[THROTTLE] > 0)
    assert_replays(rig, cox)


def test_late_modbus_replies_are_not_taken_for_later_ones(rig):
    rig.start().set_out()
    rig.drive.reply_delay_s = 0.7
    readings = set()

    def reaches(mode):
        status = rig.status()
        readings.add(tuple(status["drive"][key] for key in ("faults", "voltage_v", "current_a")))
        return status["mode"] == mode

    until(lambda: reaches("halted"))
    rig.drive.reply_delay_s = 0
    until(lambda: reaches("station"))
    assert rig.device("outboard")["bad"] > 0
    assert all(faults == 0 and volts in (48.7, None) and amps in (3.5, None)
               for faults, volts, amps in readings)


def test_garbage_on_every_port_and_a_step_of_the_clock_change_nothing(rig, cox):
    rig.start().set_out()
    (rig.folder / "clock-back").touch()
    noise = random.Random(1)
    for _ in range(20):
        for port in rig.ports.values():
            port.write(noise.randbytes(500) + b"$HEHDT,180.0,T*00\r\n")
        time.sleep(0.05)
    rig.drive.port.write(noise.randbytes(50))
    assert_control_goes_on(rig)
    assert rig.device("compass")["bad"] > 0
    assert abs((rig.status()["own"]["heading_deg"] + 180) % 360 - 180) < 20
    assert_replays(rig, cox)
    [(utc_step, time_step)] = rig.rows(
        "SELECT min(b.utc_s - a.utc_s), min(b.time_s - a.time_s) "
        "FROM frames a JOIN frames b ON b.run = a.run AND b.step = a.step + 1")
    assert utc_step < -3e7 and time_step > 0


def test_gpsd_is_killed_and_comes_back(rig, cox):
    rig.start_gpsd()
    rig.start().set_out()
    rig.gpsd.kill()
    rig.gpsd.wait()
    until(lambda: "position" in rig.status()["failsafes"])
    rig.start_gpsd()
    until(lambda: not rig.status()["failsafes"])
    assert rig.device("gps")["connections"] == 2
    assert_replays(rig, cox)


def test_a_frozen_daemon_wakes_on_station_and_drops_abandoned_orders(rig, cox):
    rig.start().set_out()
    rig.coxd.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, rig.coxd.pid, os.WSTOPPED)
    with rig.connect() as impatient:
        impatient.send("order", order="arm-manual")
    time.sleep(1.3)
    rig.coxd.send_signal(signal.SIGCONT)
    until(lambda: rig.status()["mode"] == "station")
    assert rig.status()["mission"]["paused"] and "alarm: control: no step for" in rig.journal()
    assert_replays(rig, cox)
    assert rig.rows("SELECT name FROM orders") == [("mission",), ("arm",), ("recover",)]


def test_a_stalled_disk_delays_no_control_and_its_gap_is_marked(rig, cox):
    rig.start().set_out()
    (rig.folder / "disk-stalled").touch()
    bulky = {"waypoints": [position(index / 9, 3000 + index) for index in range(2000)]}
    until(lambda: rig.order("mission", mission=bulky) or "steps are being lost" in rig.journal())
    assert_control_goes_on(rig)
    until(lambda: not rig.status()["log"]["healthy"])
    (rig.folder / "disk-stalled").unlink()
    until(lambda: rig.status()["log"]["healthy"])
    rig.stop()
    [(frames, last)] = rig.rows("SELECT count(*), max(step) FROM frames")
    [(lost, last_lost)] = rig.rows("SELECT sum(last_step - first_step + 1), max(last_step) "
                                   "FROM gaps WHERE cause = 'disk'")
    assert frames + lost == max(last, last_lost) + 1, "the run may end in a gap"
    assert cox.json("replay", rig.db, code=1)[0]["mismatches"] == 0


def test_an_emergency_stop_outlasts_restarts_until_it_is_released(rig, cox):
    rig.start().await_ready()
    cox("stop")
    until((rig.folder / "trial.db-stopped").exists)
    for how in (signal.SIGKILL, signal.SIGTERM):
        rig.stop(how)
        rig.start().await_ready()
        assert "latched" in cox("arm", code=1).stderr
    cox("release")
    rig.stop()
    assert rig.start().status()["mode"] == "disarmed"
    assert_replays(rig, cox)
    assert rig.rows("SELECT run, mode FROM frames WHERE step = 0") == [(1, 0), (2, 7), (3, 7),
                                                                       (4, 0)]
    assert cox.json("replay", rig.db, "--run", 2)[0]["mismatches"] == 0


def test_a_stop_does_not_wait_for_the_disk_and_says_so(rig, cox):
    marker = rig.folder / "trial.db-stopped"
    rig.start().set_out()
    (rig.folder / "disk-stalled").touch()
    assert "not on the disk yet" in cox("stop").stdout
    until(lambda: rig.registers[THROTTLE] == rig.registers[ENABLE] == 0)
    (rig.folder / "disk-stalled").unlink()
    until(lambda: "disk" not in cox("stop").stdout)
    cox("release")
    until(lambda: not marker.exists())

    marker.mkdir()  # so that the file cannot be written
    assert "not on the disk yet" in cox("stop").stdout
    until(lambda: "a restart would forget the emergency stop" in rig.journal())
    marker.rmdir()
    until(marker.is_file)


def test_a_full_disk_refuses_only_missions_and_loses_nothing(rig, cox):
    disk = rig.folder / "disk"
    disk.mkdir()
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m none "$0" && exec "$@"', disk]
    if not may(*mount, "true"):
        pytest.skip("this machine allows no private file system")
    rig.start("--db", disk / "trial.db", wrapper=mount)
    rig.ask("params.add", by="evolution", base=1, values={"planner.step_m": 99})
    rig.set_out()
    until(lambda: "disk" in [caution["name"] for caution in rig.status()["cautions"]])
    assert "MB left" in rig.journal()
    inside = os.open(f"/proc/{rig.coxd.pid}/root{disk}", os.O_RDONLY)  # keeps it mounted
    disk = Path(f"/proc/self/fd/{inside}")
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(9 << 20))
    until(lambda: "log" in rig.status()["failsafes"])
    assert_control_goes_on(rig)
    assert "full" in rig.ask("params.add", by="operator", base=2, values={})["error"]
    assert "back on set 1" in rig.ask("params.mark", by="operator", version=2,
                                      state="rejected")["error"]
    until(lambda: rig.status()["params"]["version"] == 1)
    assert "back on set 2" in rig.ask("params.rollback", by="operator", version=2)["error"]
    until(lambda: rig.status()["params"]["version"] == 2)
    until(lambda: "disk" not in cox("stop").stdout)
    cox("release")
    for order in ("arm", "--manual"), ("station",), ("return",), ("disarm",):
        cox(*order)
    cox("arm")
    assert "trial log" in cox("resume", code=1).stderr
    (disk / "filler").unlink()
    rig.await_ready()
    rig.stop()
    rig.db.write_bytes((disk / "trial.db").read_bytes())
    os.close(inside)
    assert rig.rows("SELECT gaps, ending FROM run_list") == [(0, "told to stop")]
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0


def test_kills_at_random_moments_leave_the_log_intact(rig, cox, capsys):
    """COX_KILLS sets their number. Some land during the start, and the rest under way."""
    moments = random.Random(KILLS)
    losses_s = []
    rig.start_boat()
    for number in range(KILLS):
        rig.launch()
        status = None
        if number % 2 == 0:
            time.sleep(moments.uniform(0, 0.05 if number else 0.02))
        else:
            until(rig.is_answering)
            assert rig.status()["mode"] == "disarmed"
            until(lambda: rig.ask("order", order="arm-manual")["ok"])
            rig.order("manual", throttle=0.1, steering=0)
            time.sleep(moments.uniform(0, 1.2))
            status = rig.status()
        rig.stop(signal.SIGKILL)
        if rig.db.exists():
            check = ["sqlite3", rig.db, "PRAGMA integrity_check"]
            assert subprocess.check_output(check, text=True) == "ok\n"
        if status:
            [(logged,)] = rig.rows("SELECT count(*) FROM frames WHERE run = ?", status["run"])
            lost_s = (status["steps"] - logged) * STEP_S  # by steps, which load only makes fewer
            assert lost_s < status["log"]["behind_s"] + 0.3, "what it called durable was"
            losses_s.append(lost_s)
    with capsys.disabled():
        print(f"{KILLS} kills lost at most {max(losses_s):.1f} s")
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0
