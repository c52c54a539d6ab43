"""A trial day with the real daemon, through the operator's commands."""

import csv
import io
import json
import math
import os
import select
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from xml.etree import ElementTree

import pytest

from rig import ENABLE, FAULTS, STEERING, THROTTLE, position, until


def lat_lon(east_m, north_m):
    return "{lat:.7f},{lon:.7f}".format(**position(east_m, north_m))


def write_mission(rig, *points):
    path = rig.folder / "mission.csv"
    path.write_text("\n".join(["lat,lon", *(lat_lon(*point) for point in points)]))
    return path


def write_island(rig, west, south, east, north):
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    ring = [[point["lon"], point["lat"]] for point in (position(*xy) for xy in corners)]
    island = {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}}
    rig.vessel["chart"] = str(rig.folder / "chart.geojson")
    (rig.folder / "chart.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": [island]}))


def test_a_mission_is_sailed_logged_exported_and_replayed(rig, cox, tmp_path):
    write_island(rig, -10, 90, 30, 120)
    rig.start(fast=True).await_ready()
    assert cox.json("status")[0]["mode"] == "disarmed"
    assert {throttle for _, throttle in rig.registers.throttles} == {0}
    assert "Every pre-arm check passes" in cox("check").stdout
    cox("mission", write_mission(rig, (0, 220), (70, 290)))
    assert "waypoint 1 of 2" in cox("arm").stdout
    rig.ask("params.add", by="evolution", base=1, values={"planner.goal_bias": 1 / 3})
    until(lambda: rig.status()["mission"]["complete"], 120)
    assert "2 of 2 waypoints reached" in cox("status").stdout
    assert math.dist((rig.hull.east_m, rig.hull.north_m), (70, 290)) < 30
    until(lambda: rig.rows("SELECT 1 FROM track WHERE mode = 'station'"))
    rig.stop()
    assert rig.registers[THROTTLE] == rig.registers[ENABLE] == 0

    [run] = cox.json("log", rig.db)
    assert (run["legs"], run["gaps"], run["ending"]) == (2, 0, "told to stop")
    assert rig.rows("SELECT name FROM orders WHERE accepted") == [("mission",), ("arm",)]
    assert rig.rows("SELECT state FROM parameter_list") == [("approved",), ("tried",)]
    assert rig.rows("SELECT DISTINCT mode FROM track") == [("disarmed",), ("mission",),
                                                           ("station",)]
    assert any(event["topic"] == "leg" for event in cox.json("log", "events", rig.db))
    track = list(csv.DictReader(io.StringIO(cox("log", "export", rig.db).stdout)))
    assert track[0]["utc"].startswith("2024-06-01T00:00")
    assert min(float(row["lon"]) for row in track) < position(-20, 0)["lon"], "round the island"
    gpx = ElementTree.fromstring(cox("log", "export", rig.db, "--format", "gpx").stdout)
    line = json.loads(cox("log", "export", rig.db, "--format", "geojson").stdout)["features"][0]
    assert len(gpx.findall(".//{*}trkpt")) == len(line["geometry"]["coordinates"]) == len(track)

    copy = shutil.copy(rig.db, tmp_path)
    (rig.folder / "chart.geojson").unlink()
    [replay] = cox.json("replay", copy)
    assert [(replay["frames"], replay["mismatches"])] == rig.rows("SELECT count(*), 0 FROM frames")
    for change, complaint in (
            ("UPDATE frames SET steering = steering + 1e-15 WHERE step = 300", "step 300"),
            ("DELETE FROM frames WHERE step = 200", "beyond a gap"),
            ("DELETE FROM frames", "nothing to compare")):
        with closing(sqlite3.connect(copy)) as database, database:
            database.execute(change)
        assert complaint in cox("replay", copy, code=1).stderr


def test_the_learned_methods_take_turns_under_way_and_are_replayed(rig, cox):
    write_island(rig, -10, 90, 30, 120)
    rig.start(fast=True).await_ready()
    cox("mission", write_mission(rig, *[(0, 200 * leg) for leg in range(1, 60)]))
    cox("arm")
    for method in ("d3qn", "ppo"):
        version = rig.ask("params.add", by="evolution", base=rig.status()["params"]["current"],
                          values={"avoid.method": method})["version"]
        sailed = "SELECT 1 FROM track WHERE params_version = ? AND mode = 'mission'"
        until(lambda: len(rig.rows(sailed, version)) > 20, 120)
    rig.stop()
    assert rig.rows("SELECT text FROM events WHERE topic = 'fallback'") == []
    [replay] = cox.json("replay", rig.db)
    assert [(replay["frames"], replay["mismatches"])] == rig.rows("SELECT count(*), 0 FROM frames")


def test_every_order_reaches_the_pilot(rig, cox):
    rig.start(fast=True).await_ready()
    assert "disarmed" in cox("pause", code=1).stderr
    cox("mission", "load", write_mission(rig, (0, 4000), (0, 8000)))
    for order, mode in ((["arm"], "mission"), (["pause"], "station"), (["resume"], "mission"),
                        (["skip"], "mission"), (["goto", lat_lon(3000, 3000)], "goto"),
                        (["home", lat_lon(-3000, 0)], "goto"), (["return"], "return"),
                        (["station"], "station"), (["manual", "--throttle=0", "--for=0"], "manual"),
                        (["disarm"], "disarmed"), (["stop"], "stopped"), (["disarm"], "stopped"),
                        (["release"], "disarmed")):
        cox(*order)
        assert rig.status()["mode"] == mode, order
    status = cox.json("status", "--detail")[0]
    assert status["mission"]["reached"] == 1 and len(status["mission"]["plan"]["waypoints"]) == 2
    assert status["home"] == pytest.approx(position(-3000, 0))
    assert "LAT,LON" in cox("goto", "north", code=2).stderr


def test_pymodbus_receives_the_right_registers(rig, cox, build):
    rig.ports["gps"].unplug()
    rig.start()
    until(lambda: [check["name"] for check in rig.status()["checks"]] == ["position"])
    listing = cox("check", code=1).stdout
    assert "FAILED position" in listing and str(rig.ports["gps"].link) in listing
    assert "no position" in cox("arm", code=1).stderr
    assert rig.registers[ENABLE] == 0

    cox("arm", "--manual")
    with subprocess.Popen([build / "bin/cox", "manual"], stdin=subprocess.PIPE) as helm:
        def holds_the_levers():
            helm.stdin.write(b"-0.25 0.5\n")
            helm.stdin.flush()
            return [rig.registers[at] for at in (THROTTLE, STEERING, ENABLE)] == [-250, 500, 1]
        until(holds_the_levers)
        until(lambda: rig.registers[THROTTLE] == 0)  # the joystick has fallen silent
    assert helm.returncode == 0
    drive = rig.status()["drive"]
    assert (drive["voltage_v"], drive["current_a"]) == pytest.approx((48.7, 3.5))
    rig.registers.values[FAULTS] = 4
    until(lambda: rig.status()["mode"] == "halted")
    cox("stop")
    until(lambda: rig.registers[ENABLE] == 0)


def test_the_bench_test_asks_about_each_direction(rig, cox):
    rig.start(fast=True).await_ready()
    cox("bench", input="n\n", code=1)
    assert {throttle for _, throttle in rig.registers.throttles} == {0}
    assert "directions: astern" in cox("bench", "--for=2", input="y\ny\ny\ny\nn\n", code=1).stderr
    throttles = [throttle for _, throttle in rig.registers.throttles]
    assert 0 < max(throttles) <= 200 and -200 <= min(throttles) < 0
    assert rig.status()["ready"], "some drives cannot reverse"

    assert "negate its scale" in cox("bench", "--for=0", input="y\nn\nn\ny\ny\n", code=1).stderr
    assert "FAILED bench" in cox("check", code=1).stdout
    for arm in ["arm"], ["arm", "--manual"]:
        assert "pass `cox bench`" in cox(*arm, code=1).stderr
    assert cox.json("bench", "--for=0", input="y\n" * 5)[0]["passed"]
    assert rig.status()["mode"] == "disarmed"
    cox("arm")


def test_the_bench_test_runs_a_twins_thrusters_one_at_a_time(rig, cox, build):
    device = rig.vessel["drive"][0]
    device.update(port=device.pop("throttle"), starboard=device.pop("steering"),
                  engine_speed={"address": 15, "scale": 1})
    rig.vessel["vessel"]["propulsion"] = "twin"
    rig.registers.values[15] = 1200
    rig.start(fast=True).await_ready()
    with subprocess.Popen([build / "bin/cox", "bench", "--for=1.5"], stdin=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as bench:
        for thrusters in (150, 0), (0, 150), (-150, 0), (0, -150):
            print("y", file=bench.stdin, flush=True)
            until(lambda: (rig.registers[THROTTLE], rig.registers[STEERING]) == thrusters)
        assert "directions: starboard-astern" in bench.communicate("n\n")[1]
    assert max(abs(port) for _, port in rig.registers.throttles) == 150
    assert "FAILED bench" in cox("check", code=1).stdout
    assert "1200 rpm" in cox("status").stdout
    assert "restart" in cox("params", "set", "vessel.propulsion=rudder", code=1).stderr


def test_disarming_cuts_a_bench_move_and_ends_the_test(rig, cox, build):
    rig.start(fast=True).await_ready()
    with subprocess.Popen([build / "bin/cox", "bench", "--for=30"], stdin=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as bench:
        bench.stdin.write("y\n")
        bench.stdin.flush()
        until(lambda: rig.registers[STEERING] == 1000)
        cox("disarm")
        said = bench.communicate()[1]
    assert bench.returncode == 1 and "ended the bench test" in said and "Did the" not in said
    until(lambda: rig.registers[ENABLE] == 0)
    assert cox.json("bench", "--for=0", input="y\n" * 5)[0]["passed"]


def test_the_helm_is_taken_before_a_line_is_typed(rig, build):
    rig.start(fast=True).set_out()
    with subprocess.Popen([build / "bin/cox", "manual"], stdin=subprocess.PIPE):
        until(lambda: rig.status()["mode"] == "manual" and rig.registers[THROTTLE] == 0)


def test_a_watcher_is_the_shore_link_unless_told_not_to_be(rig, cox, build):
    def watch(*options):
        with subprocess.Popen([build / "bin/cox", "status", "--watch", "--json", *options],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watcher:
            link = json.loads(watcher.stdout.readline())["link"]
            watcher.terminate()
            return link["age_s"] is not None, "shore link" in watcher.stderr.read()

    rig.start(fast=True)
    assert watch("--no-heartbeat") == (False, False) and "never heard" in cox("status").stdout
    assert watch() == (True, True) and "last heard" in cox("status").stdout


def test_cautions_follow_the_files_and_the_parameters(rig, cox):
    def cautions():
        return [caution["name"] for caution in cox.json("check")[0]["cautions"]
                if caution["name"] != "disk"]

    rig.vessel["policy"] = "absent.policy"
    rig.start(fast=True, JOURNAL_STREAM="1:1").await_ready()
    assert cautions() == ["chart", "policy", "battery", "model"]
    cox("params", "set", "failsafe.battery_low_v=40", "vessel.model_error_m=2")
    rig.write_vessel()
    until(lambda: cautions() == ["restart", "chart", "policy"])
    assert "<4>" not in rig.journal(), "that stream is not this standard error"


def rmc_positions(lines):
    for fields in (line.split(",") for line in lines if line[3:7] == "RMC,"):
        if fields[2] == "A":
            yield tuple(float(text) // 100 + float(text) % 100 / 60 for text in fields[3:6:2])


def test_a_recording_through_gpsd_lands_in_the_log(rig, cox, shared):
    """COX_LINES sets how much of it is played."""
    lines = (shared / "data/nmea/avnav/20130801.nmea").read_text().splitlines()
    lines = lines[:int(os.environ.get("COX_LINES", 3000))]
    expected = list(rmc_positions(lines))
    rig.start_gpsd()
    rig.launch()
    until(rig.is_answering)
    receiver = rig.ports["gps"]
    blocks = ["\r\n".join(lines[at:at + 40] + [""]).encode() for at in range(0, len(lines), 40)]
    until(lambda: receiver.write(blocks[0]) or rig.device("gps")["good"])  # gpsd starts deaf
    for block in blocks:
        receiver.write(block)
        time.sleep(0.02)
        until(lambda: not select.select([receiver.ends[1]], [], [], 0)[0])
    until(lambda: rig.rows("SELECT 1 FROM fixes WHERE abs(lat - ?) + abs(lon - ?) < 1e-7",
                           *expected[-1]))
    rig.stop()
    export = csv.DictReader(io.StringIO(cox("log", "export", rig.db, "--fixes").stdout))
    logged = {(round(float(row["lat"]), 6), round(float(row["lon"]), 6)) for row in export}
    wanted = {(round(lat, 6), round(lon, 6)) for lat, lon in expected}
    assert logged == wanted and len(wanted) > 1000


@pytest.mark.parametrize("arguments, change, complaint", [
    (["--set", "guard.enabled=false"], {}, "only the simulator accepts false"),
    (["--clock", "clock"], {"instruments": [{"name": "gyro", "serial": "/dev/null"}]},
     "refused with real devices: gyro"),
    ([], {"safety": {"clearence_m": 20}}, "safety.clearance_m"),
    ([], {"chart": "lost.geojson"}, "lost.geojson"),
])
def test_what_is_unfit_for_a_boat_is_refused(rig, arguments, change, complaint):
    rig.vessel.update(change)
    rig.launch(*arguments)
    assert rig.coxd.wait(30) == 2
    rig.coxd = None
    assert complaint in rig.journal()
    assert rig.registers.throttles == []


def test_the_planner_stands_in_for_a_released_policy(rig, source):
    rig.vessel["policy"] = str(source / "tests/released/0.1.0/active.policy")
    rig.start(fast=True).set_out()
    assert "rollout avoider is used" in rig.journal()
    assert f"`cox train d3qn --like {rig.vessel['policy']} --out retrained.policy`" in rig.journal()
    [caution] = [found for found in rig.status()["cautions"] if found["name"] == "policy"]
    assert "cox train d3qn --like" in caution["remedy"]


def test_a_bad_policy_is_named_and_a_second_daemon_refused(rig, build):
    (rig.folder / "bad.policy").write_text("not a policy")
    rig.vessel["policy"] = "bad.policy"
    rig.start(fast=True).set_out()
    assert "rollout avoider is used" in rig.journal() and "bad.policy" in rig.journal()
    command = [build / "bin/coxd", "--config", rig.folder / "vessel.yaml"]
    for more, complaint in (([], "another coxd"), (["--socket", rig.folder / "b"], "is writing")):
        second = subprocess.run(command + more, capture_output=True, text=True, timeout=30)
        assert second.returncode == 1 and complaint in second.stderr
    assert rig.status()["mode"] == "mission"
