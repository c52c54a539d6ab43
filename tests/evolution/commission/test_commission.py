"""`cox commission` with the real coxd, on an emulated boat that its owner has barely described."""

import contextlib
import json
import signal
import sqlite3
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

CENTRE = "29.8,122.6"
ROCK = [[122.606, 29.8], [122.607, 29.8], [122.607, 29.801], [122.606, 29.8]]
OWN_MISSION = {"name": "mine", "waypoints": [{"lat": 29.801, "lon": 122.6},
                                             {"lat": 29.802, "lon": 122.6}]}


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


@pytest.fixture
def launch(build, tmp_path, monkeypatch):
    """Starts the emulated boat and coxd. A rock lies 600 m east of the start."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COX_SOCKET", "rig/control.sock")
    monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")
    started = []

    def start(vessel, hull, speed):
        Path("boat.yaml").write_text(yaml.safe_dump(
            {"vessel": vessel, "avoid": {"method": "rollout"}, "chart": "rock.geojson"}))
        Path("rock.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": {},
             "geometry": {"type": "Polygon", "coordinates": [ROCK]}}]}))
        Path("sea.yaml").write_text(yaml.safe_dump({
            "origin": {"lat": 29.8, "lon": 122.6}, "hull": hull, "time_limit_s": 20000,
            "chart": "rock.geojson",
            "sea": {"state": 1, "current_mps": 0.2, "current_to_deg": 90},
            "start": {"east_m": 0, "north_m": 0}, "goal": {"east_m": 0, "north_m": 2000}}))
        started.append(subprocess.Popen(
            [build / "bin/cox", "boat", "sea.yaml", "--config", "boat.yaml", "--folder", "rig",
             "--stay", "--speed", str(speed), "--instruments", "good"], stdout=subprocess.DEVNULL))
        until(lambda: Path("rig/vessel.yaml").exists() or started[0].poll() is not None)
        started.append(subprocess.Popen(["rig/coxd"]))
        until(lambda: subprocess.run([build / "bin/cox", "check"],
                                     capture_output=True).returncode == 0)

    yield start
    for process in reversed(started):
        process.terminate()
        process.wait(60)


def status(cox):
    return cox.json("status")[0]


def from_log(cox, sql):
    with contextlib.closing(sqlite3.connect(status(cox)["log"]["path"])) as log:
        return log.execute(sql).fetchone()[0]


@pytest.mark.parametrize("vessel, hull, radius_m", [
    ({"length_m": 2, "propulsion": "twin", "cruise_speed_mps": 1.5},
     {"max_speed_mps": 2.4, "turning_radius_m": 5}, 100),
    ({"length_m": 10, "propulsion": "rudder", "cruise_speed_mps": 4},
     {"max_speed_mps": 5.8, "turning_radius_m": 27}, 400),
], ids=["twin", "workboat"])
def test_a_boat_measures_itself_from_three_facts(cox, launch, vessel, hull, radius_m):
    launch(vessel, hull, speed=150)
    result, = cox.json("commission", CENTRE, "--radius", radius_m, "--arm")
    for name, value in hull.items():
        tolerance = 0.1 if "speed" in name else 0.25
        assert result["parameters"][f"vessel.{name}"] == pytest.approx(value, rel=tolerance)
    stored, = cox.json("params", "show", result["version"])
    assert stored["state"] == "proposed"
    assert len(ElementTree.parse("commission.svg").findall(".//{*}clipPath")) == 6  # the graphs

    after = status(cox)
    assert (after["mode"], after["failsafes"]) == ("station", [])
    assert after["mission"]["name"] == "stay here"
    assert 400 < from_log(cox, "SELECT sum(duration_s) FROM legs") <= 600
    cox("goto", "29.81,122.6")  # the circle is no longer a fence


def test_it_sets_out_only_when_all_is_well_and_gives_the_mission_back(cox, build, launch):
    launch({"length_m": 7, "propulsion": "outboard", "cruise_speed_mps": 4.1}, {}, speed=30)
    Path("mine.yaml").write_text(json.dumps(OWN_MISSION))
    cox("mission", "mine.yaml")
    cox("skip")
    for words, code, message in [
        ([CENTRE, "--radius=300"], 1, "add --arm"),
        ([CENTRE, "--radius=60", "--arm"], 2, "radius of at least"),
        ([CENTRE, "--radius=700", "--arm"], 1, "not all open water"),
        (["29.81,122.6", "--radius=300", "--arm"], 1, "bring it within"),
    ]:
        assert message in cox("commission", *words, code=code).stderr
        assert (status(cox)["mode"], status(cox)["mission"]["name"]) == ("disarmed", "mine")

    for cut_short, mode in ((lambda process: process.send_signal(signal.SIGINT), "station"),
                            (lambda process: cox("stop"), "stopped")):
        process = subprocess.Popen(
            [build / "bin/cox", "commission", CENTRE, "--radius=400", "--arm"])
        until(lambda: status(cox)["mode"] == "mission")
        cut_short(process)
        assert process.wait(60) == 1
        after = status(cox)
        assert (after["mode"], after["mission"]["name"]) == (mode, "mine")
        assert (after["mission"]["waypoints"], after["mission"]["reached"]) == (2, 1)
