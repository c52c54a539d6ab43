"""cox replay as the judge of a change, and on logs that it cannot read in full."""

import shutil
import sqlite3
from contextlib import closing

import pytest

SCENE = """
origin: {lat: 29.8, lon: 122.6}
sea: {state: 2}
start: {east_m: 0, north_m: 0, heading_deg: 40, speed_mps: 4}
waypoints: [{east_m: 0, north_m: 250}, {east_m: 250, north_m: 250}, {east_m: 250, north_m: 0}]
traffic: [{east_m: 330, north_m: 200, course_deg: 270, speed_mps: 3, length_m: 20}]
"""


@pytest.fixture(scope="module")
def sailed(cox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sailed")
    (folder / "scene.yaml").write_text(SCENE)
    cox("sim", folder / "scene.yaml", "--db", folder / "log.db")
    return folder / "log.db"


@pytest.fixture
def edited(sailed, tmp_path):
    def edit(sql, *values):
        path = shutil.copy(sailed, tmp_path)
        with closing(sqlite3.connect(path)) as log, log:
            log.execute(sql, values)
        return path
    return edit


def test_the_build_that_made_the_log_is_exact(cox, sailed):
    [result] = cox.json("replay", sailed)
    assert (result["mismatches"], result["unused_routes"], result["stand_ins"]) == (0, 0, [])
    assert result["first_mismatch"] is None
    for difference in result["differences"].values():
        assert difference["compared"] > 300 and difference["differing"] == 0


@pytest.mark.parametrize("scene", ["--family=closed", "--family=moorings", "ship-on-waypoint.yaml"])
def test_a_run_among_vessels_at_rest_is_exact(cox, source, tmp_path, scene):
    scene = scene if scene.startswith("--") else source / "tests/pilot/sea" / scene
    cox("sim", scene, "--seed", 5, "--db", tmp_path / "log.db")
    [result] = cox.json("replay", tmp_path / "log.db")
    assert result["frames"] > 1000 and (result["mismatches"], result["unused_routes"]) == (0, 0)


def test_a_tiny_change_is_reported_as_tiny(cox, sailed):
    [result] = cox.json("replay", sailed, "--set", "steering.proportional=1.0001")
    assert result["mismatches"] > 100
    assert 0 < result["differences"]["steering"]["largest"] < 0.001
    assert (result["notable"], result["periods"], result["unused_routes"]) == (0, [], 0)


def test_a_real_change_is_reported_with_its_size_and_place(cox, sailed):
    change = "--set", "safety.passing_distance_m=120"
    [result] = cox.json("replay", sailed, *change)
    course = result["differences"]["course_deg"]
    assert course["largest"] > 10 and course["largest_at"]["mode"] == "mission"
    assert 0 < result["notable"] == result["modes"]["mission"]["notable"] < result["frames"]
    assert result["periods"][0]["start"]["t_s"] >= result["first_mismatch"]["t_s"]
    text = cox("replay", sailed, *change).stdout
    assert f"at run 1, step {course['largest_at']['step']}," in text


@pytest.mark.parametrize("radius_m", [8, 40])
def test_a_pilot_that_asks_sooner_or_later_gets_the_logged_routes(cox, sailed, radius_m):
    [result] = cox.json("replay", sailed, "--set", f"guidance.arrival_radius_m={radius_m}")
    assert result["mismatches"] > 0 and result["unused_routes"] == 0


def test_one_wrong_command_is_found_and_does_not_spread(cox, edited):
    log = edited("UPDATE frames SET steering = steering + 0.02 WHERE step = 400")
    [result] = cox.json("replay", log, code=1)
    assert result["first_mismatch"]["step"] == result["periods"][0]["start"]["step"] == 400
    assert result["differences"]["steering"]["largest"] == pytest.approx(0.02, abs=0.005)
    assert result["differences"]["steering"]["rms"] < 0.005


def test_a_change_also_applies_to_a_set_staged_during_the_run(cox, edited):
    log = edited("UPDATE frames SET staged_version = 2, staged_parameters = "
                 "(SELECT parameters FROM runs) WHERE step = 1")
    assert cox.json("replay", log, "--set", "steering.proportional=2")[0]["notable"] > 0


def test_a_wrong_change_is_refused(cox, sailed):
    for change, message in [("steering.proportionl=2", "the nearest is 'steering.proportional'"),
                            ("vessel.cruise_speed_mps=20", "is above vessel.max_speed_mps")]:
        assert message in cox("replay", sailed, "--set", change, code=2).stderr


def test_names_that_this_release_lacks_get_stand_ins(cox, edited):
    log = edited("UPDATE runs SET parameters = json_patch(parameters, ?)",
                 '{"planner.algorithm": "prm", "planner.roadmap": 7}')
    [result] = cox.json("replay", log)
    assert result["stand_ins"] == [
        "planner.algorithm cannot be 'prm' in this release; rrt-star is used",
        "this release has no parameter planner.roadmap; its value, 7, is not used"]


def test_rollout_stands_in_for_a_policy_of_another_format(cox, sailed, edited):
    with closing(sqlite3.connect(sailed)) as log:
        [(policies,)] = log.execute("SELECT bytes FROM files JOIN runs ON sha256 = policy")
    log = edited("UPDATE files SET bytes = ? WHERE sha256 IN (SELECT policy FROM runs)",
                 policies.replace(b"coxswain policy 1", b"coxswain policy 0", 1))
    [result] = cox.json("replay", log, "--set", "avoid.method=ddpg")
    [note] = result["stand_ins"]
    assert note.endswith("rollout stands in for it")
    for method, same in [("rollout", True), ("ppo", False)]:
        [other] = cox.json("replay", log, "--set", f"avoid.method={method}")
        assert (other["differences"] == result["differences"]) == same
