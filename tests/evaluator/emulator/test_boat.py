"""cox boat with coxd, in the ways that the demo does not use it."""

import json
import os
import subprocess
import time

import pytest

from waiting import until

SCENE = """
origin: {lat: -33.9, lon: -70.1}
start: {east_m: 0, north_m: 0}
goal: {east_m: 0, north_m: 300}
"""


@pytest.fixture
def sail(build, cox, tmp_path):
    """Arms coxd on the scene, and gives the boat's verdict and the log's events."""
    started = []

    def run(scene, *options):
        (tmp_path / "scene.yaml").write_text(SCENE + scene)
        config = ["--config", "rig/vessel.yaml"]
        boat = subprocess.Popen([build / "bin/cox", "boat", "scene.yaml", "--folder", "rig",
                                 "--json", "--set", "avoid.method=rollout", *options],
                                cwd=tmp_path, stdout=subprocess.PIPE)
        started.append(boat)
        until((tmp_path / "rig/vessel.yaml").exists)
        daemon = subprocess.Popen([tmp_path / "rig/coxd"],
                                  env=os.environ | {"ASAN_OPTIONS": "verify_asan_link_order=0"})
        started.append(daemon)
        for order in ["mission", "rig/mission.yaml"], ["arm"]:
            until(lambda: subprocess.call([build / "bin/cox", *order, *config], cwd=tmp_path) == 0)
        verdict = json.loads(boat.communicate(timeout=200)[0])
        assert boat.returncode == 0
        daemon.terminate()
        daemon.wait(timeout=60)
        return verdict, cox("log", "events", tmp_path / "rig/trials.db").stdout

    yield run
    for process in started:
        process.terminate()
        process.wait(timeout=60)


def test_obstacles_and_faults_reach_coxd(sail):
    verdict, events = sail("obstacles: [{east_m: 5, north_m: 150, radius_m: 30}]\n"
                           "faults: [{at_s: 10, for_s: 10, kind: radar_loss}]")
    assert verdict["arrived"] and 10 < verdict["clearance_m"] < 40
    assert "failsafe: radar" in events


@pytest.mark.parametrize(("hull", "grade"), [("twin", "good"), ("rudder", "ordinary")])
def test_it_sails_a_drawn_hull_with_instruments_of_any_grade(sail, tmp_path, hull, grade):
    verdict, events = sail("", "--hull", hull, "--instruments", grade)
    assert verdict["arrived"] and verdict["track_m"] < 300
    assert "failsafe:" not in events
    described = (tmp_path / "rig/vessel.yaml").read_text()
    assert f"vessel.propulsion: {hull}" in described and "helm_offset" not in described


def test_in_real_time(sail):
    started = time.monotonic()
    verdict, events = sail("time_limit_s: 2", "--real-time")
    assert verdict["time_s"] == 2 < time.monotonic() - started
    assert "mode: mission" in events


def test_it_writes_into_no_folder_that_exists(cox, tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    done = cox("boat", tmp_path / "scene.yaml", "--folder", tmp_path, code=2)
    assert "name a new folder" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scene.yaml"]
