"""docs/fitting.md and docs/trial-day.md from end to end, with a hull that is not the example's."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from waiting import until

VESSEL = {
    "vessel": {"length_m": 11, "beam_m": 3.2, "cruise_speed_mps": 6, "max_speed_mps": 14,
               "turning_radius_m": 30},
    "safety": {"clearance_m": 30},
    "policy": "skua.policy",
    "evolution": {"prior_trials": 0},
}
TRUE_HULL = {"max_speed_mps": 12, "turning_radius_m": 38}
CORNERS = [(0, 500), (400, 500), (400, 100), (100, 300), (-300, 300), (-300, -100), (0, -100)]


class Day:
    """The emulated boat in the working folder, and the daemon that sails it."""

    def __init__(self, build):
        self.cox, self.boat, self.coxd = build / "bin/cox", None, None

    def rig(self):
        self.boat = subprocess.Popen(
            [self.cox, "boat", "sea.yaml", "--config", "skua.yaml", "--folder", "my rig", "--stay",
             "--drive", "roboteq-ascii", "--speed", "100", "--json"], stdout=subprocess.PIPE)
        until(lambda: os.path.exists("my rig/vessel.yaml") or self.boat.poll() is not None)

    def start_coxd(self):
        self.coxd = subprocess.Popen(["my rig/coxd"])
        until(lambda: subprocess.run([self.cox, "check"], capture_output=True).returncode == 0)

    def stop_coxd(self):
        self.coxd.terminate()
        assert self.coxd.wait(60) == 0

    def close(self):
        for process in filter(None, (self.coxd, self.boat)):
            process.terminate()
            process.wait(60)


@pytest.fixture
def day(build, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COX_SOCKET", "my rig/control.sock")
    monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")
    shipped = yaml.safe_load((source / "config/vessel.yaml").read_text())
    (tmp_path / "skua.yaml").write_text(yaml.safe_dump(shipped | VESSEL))
    *waypoints, goal = [{"east_m": east, "north_m": north, "speed_mps": 4 + index % 2 * 3}
                        for index, (east, north) in enumerate(CORNERS)]
    del goal["speed_mps"]
    (tmp_path / "sea.yaml").write_text(yaml.safe_dump({
        "origin": {"lat": -33.9, "lon": 18.2}, "hull": TRUE_HULL, "sea": {"state": 1},
        "start": {"east_m": 0, "north_m": 0}, "waypoints": waypoints, "goal": goal}))
    trial = Day(build)
    yield trial
    trial.close()


def status(cox):
    return cox.json("status")[0]


def cautions(cox):
    return {caution["name"] for caution in status(cox)["cautions"]}


def sail(cox):
    assert cox.json("bench", "--for=0", input="y\n" * 5)[0]["passed"]
    cox("mission", "check", "my rig/mission.yaml", "--config", "skua.yaml", "--from", "-33.9,18.2")
    cox("mission", "my rig/mission.yaml")
    for order, mode in ((["arm"], "mission"), (["pause"], "station"),
                        (["manual", "--throttle=0.2", "--for=0"], "manual")):
        cox(*order)
        assert status(cox)["mode"] == mode
    cox("resume")
    until(lambda: status(cox)["mission"]["complete"])
    cox("return")
    until(lambda: status(cox)["mode"] == "station")
    cox("disarm")


def identify(cox):
    model, = cox.json("identify", "--propose")
    assert model["parameters"]["vessel.turning_radius_m"] == pytest.approx(
        TRUE_HULL["turning_radius_m"], rel=0.15)
    assert "vessel.max_speed_mps" in model["not_shown"]  # the mission stays far below it
    assert "model" in cautions(cox)
    cox("params", "approve", model["version"])
    until(lambda: "model" not in cautions(cox))
    with open("skua.json", "w") as exported:
        exported.write(cox("params", "export").stdout)
    return model


def work_ashore(cox, source, model):
    measured = "--config", "skua.yaml", "--params", "skua.json"
    cox("train", "ddpg", *measured, "--steps", 100, "--threads", 1, "--out", "new.policy")
    trained_for = cox.json("policy", "show", "new.policy")[0]["provenance"]["vessel"]
    radius = "vessel.turning_radius_m"
    assert trained_for[radius] == model["parameters"][radius]
    # So little training would not pass, and the shipped policy takes its place. It is tried on the
    # vessel file's hull: the measured one differs with each day, and would make a lottery of a
    # verdict from few scenes.
    cox("policy", "activate", source / "config/policies/ddpg.policy", "--config", "skua.yaml",
        "--scenes", 20)
    voyage, = cox.json("sim", "--family", "imazu", *measured)
    assert voyage["arrived"] and voyage["contacts"] == 0
    with open("evolved.json", "w") as evolved:
        evolved.write(cox("evolve", source / "config/scenarios/tuning-course.yaml", *measured,
                          "--trials", 2, "--laps", 1, "--json").stdout)


def review(cox):
    log = "my rig/trials.db"
    assert [run["ending"] for run in cox.json("log", log)] == ["told to stop"] * 2
    assert cox.json("replay", log)[0]["mismatches"] == 0
    cox("log", "export", log, "--run", 1, "--out", "day.gpx")
    assert len(ElementTree.parse("day.gpx").findall(".//{*}trkpt")) > 1000
    assert cox.json("report", log, "--out", "day.html") == [{"report": "day.html"}]


def test_a_new_hull_is_fitted_sailed_measured_and_reviewed(day, cox, source):
    assert "11.7 kn" in cox("check", "skua.yaml").stdout
    day.rig()
    day.start_coxd()
    assert "policy" in cautions(cox)
    sail(cox)
    model = identify(cox)
    day.stop_coxd()

    work_ashore(cox, source, model)

    day.start_coxd()
    assert not {"policy", "model"} & cautions(cox)
    evolved = cox.json("params", "import", "evolved.json")[0]["version"]
    cox("params", "approve", evolved)
    assert status(cox)["params"]["baseline"] == evolved
    cox("params", "rollback")
    assert status(cox)["params"]["baseline"] == model["version"]
    day.stop_coxd()

    review(cox)
    day.boat.terminate()
    verdict = json.loads(day.boat.communicate(timeout=60)[0])
    assert day.boat.returncode == 0 and verdict["track_m"] > 2000
