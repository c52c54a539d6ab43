"""cox sim, as its users run it."""

import csv
import math
import sqlite3
from xml.etree import ElementTree

import pytest
import yaml

ROLLOUT = ("--set", "avoid.method=rollout")
SHORT = {
    "origin": {"lat": 29.8, "lon": 122.6},
    "time_limit_s": 200,
    "sea": {"state": 2, "wind_mps": 4, "current_mps": 0.2},
    "start": {"east_m": 10, "north_m": -200, "heading_deg": 0, "speed_mps": 4.1},
    "goal": {"east_m": 10, "north_m": 200},
}
CROSSER = {"east_m": 300, "north_m": 90, "course_deg": 270, "speed_mps": 4, "length_m": 20}


@pytest.fixture
def scene(tmp_path):
    def write(file="scene.yaml", **keys):
        path = tmp_path / file
        path.write_text(yaml.safe_dump({**SHORT, **keys}))
        return path
    return write


def read_track(path):
    with open(path) as stream:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(stream)]


def test_the_result_agrees_with_the_track(cox, scene, tmp_path):
    rock = {"east_m": 0, "north_m": -60, "radius_m": 20}
    [result] = cox.json("sim", scene(traffic=[CROSSER], obstacles=[rock]), *ROLLOUT,
                        "--track", tmp_path / "track.csv")
    track = read_track(tmp_path / "track.csv")
    points = [(row["east_m"], row["north_m"]) for row in track]
    assert track[0] == {"t_s": 0, "east_m": 10, "north_m": -200, "heading_deg": 0, "speed_mps": 4.1}
    assert all(0 < b["t_s"] - a["t_s"] <= 1 for a, b in zip(track, track[1:]))
    assert (result["name"], result["arrived"], result["contacts"]) == ("scene", True, 0)
    assert (result["failsafes"], result["fallback_share"]) == ([], 0)
    assert result["time_s"] == track[-1]["t_s"]
    assert 19 < math.dist(points[-1], (10, 200)) < 20.01
    assert result["track_m"] == pytest.approx(sum(map(math.dist, points, points[1:])), abs=1)
    ranges = [math.dist(point, (300 - 4 * row["t_s"], 90)) for point, row in zip(points, track)]
    assert result["min_distance_m"] == pytest.approx(min(ranges), abs=0.2)
    assert result["clearance_m"] == pytest.approx(
        min(math.dist(point, (0, -60)) for point in points) - 20, abs=0.2)


def test_the_boat_is_under_the_pilot_and_up_to_speed_from_the_start(cox, scene, tmp_path):
    cox("sim", scene(time_limit_s=20), *ROLLOUT, "--track", tmp_path / "track.csv")
    assert all(3.7 < row["speed_mps"] < 4.4 for row in read_track(tmp_path / "track.csv"))


def test_a_contact_is_reported_and_is_no_error(cox, scene):
    rammer = {"east_m": 10, "north_m": -100, "course_deg": 180, "speed_mps": 30, "length_m": 100}
    [result] = cox.json("sim", scene(traffic=[rammer], time_limit_s=20), *ROLLOUT)
    assert (result["contacts"], result["arrived"], result["time_s"]) == (1, False, 20)


def test_a_run_goes_on_to_its_limit_after_a_failsafe(cox, scene):
    [result] = cox.json("sim", scene(faults=[{"at_s": 10, "kind": "gps_loss"}]), *ROLLOUT)
    assert (result["arrived"], result["time_s"], result["min_distance_m"]) == (False, 200, None)
    assert "position" in result["failsafes"]


def test_results_depend_on_the_seed_and_on_nothing_else(cox, tmp_path):
    family = ("sim", "--family", "dense-6", "--traffic", "turns", "--sea-state", 4, *ROLLOUT)
    alone = cox.json(*family, "--count", 3, "--seed", 5, "--jobs", 1)
    *together, last = cox.json(*family, "--count", 3, "--seed", 5, "--jobs", 3, "--summary")
    assert together == alone
    assert last["summary"]["scenarios"] == 3
    assert last["summary"]["least_gap_m"]["value"] == min(run["min_gap_m"] for run in alone)
    scene = tmp_path / "scene.yaml"
    assert cox.json(*family, "--first", 2, "--seed", 5, "--export", scene) == alone[2:]
    assert cox.json("sim", scene, "--seed", 5, *ROLLOUT) == alone[2:]
    assert cox.json("sim", scene, "--seed", 6, *ROLLOUT) != alone[2:]


def test_a_name_changes_nothing(cox, scene):
    first, second = cox.json("sim", scene("a.yaml"), scene("b.yaml"), *ROLLOUT)
    assert {**first, "name": "b"} == second


def test_an_exported_scene_still_finds_its_chart(cox, source, tmp_path):
    scene = tmp_path / "scene.yaml"
    first = cox.json("sim", "scenarios/demo.yaml", *ROLLOUT, "--export", scene,
                     cwd=source / "config")
    assert cox.json("sim", scene, *ROLLOUT) == first


def test_each_of_several_runs_has_its_own_files_and_names_stay_text(cox, scene, tmp_path):
    hostile = "../<b>&\x1b"
    files = scene("a.yaml"), scene("b.yaml", name=hostile, traffic=[{**CROSSER, "name": "<i>'"}])
    table = cox("sim", *files, *ROLLOUT, "--svg", tmp_path / "run.svg").stdout
    assert "\x1b" not in table and "Over 2 scenarios" in table
    pictures = sorted(tmp_path.glob("run-*.svg"))
    assert [path.name for path in pictures] == ["run-----b---.svg", "run-a.svg"]
    texts = list(ElementTree.parse(pictures[0]).getroot().itertext())
    assert "../<b>&?" in texts and any(text.startswith("<i>' ") for text in texts)


def test_a_long_voyage_still_makes_a_small_picture(cox, scene, tmp_path):
    adrift = scene(time_limit_s=9000, faults=[{"at_s": 1, "kind": "gps_loss"}], traffic=[CROSSER])
    cox("sim", adrift, *ROLLOUT, "--svg", tmp_path / "run.svg")
    assert "8000 s" in ElementTree.parse(tmp_path / "run.svg").getroot().itertext()
    assert (tmp_path / "run.svg").stat().st_size < 300_000


def test_logged_runs_replay_exactly(cox, scene, tmp_path):
    log = tmp_path / "trials.db"
    rock = {"east_m": 0, "north_m": 0, "radius_m": 20}
    results = cox.json("sim", scene(traffic=[CROSSER], obstacles=[rock]), "--perturb", "--count", 2,
                       *ROLLOUT, "--db", log)
    assert sqlite3.connect(log).execute("SELECT count(*) FROM runs").fetchone() == (2,)
    assert sqlite3.connect(log).execute("SELECT sum(arrived) FROM legs").fetchone() == (2,)
    [replay] = cox.json("replay", log, "--run", 2)
    assert replay["mismatches"] == 0
    assert replay["frames"] >= 10 * results[1]["time_s"]


def test_a_missing_policy_is_named_and_the_fallback_sails(cox, scene, tmp_path):
    vessel = tmp_path / "vessel.yaml"
    vessel.write_text("policy: lost.policy\n")
    done = cox("sim", scene(time_limit_s=10), "--config", vessel, "--json")
    assert "lost.policy" in done.stderr
    assert yaml.safe_load(done.stdout)["fallback_share"] > 0.9


def test_bad_usage_gives_no_results(cox, scene, tmp_path):
    good = scene()
    for arguments, message in [
        ((), "either scenario files or a --family"),
        ((good, tmp_path / "absent.yaml"), "absent.yaml"),
        ((good, scene("charted.yaml", chart="absent.geojson")), "charted.yaml: chart"),
        ((good, "--count", 2), "--perturb"),
        (("--family", "dense"), "dense-N"),
        ((good, good, "--track", tmp_path / "track.csv"), "the same files"),
        ((good, "--track", tmp_path / "absent/track.csv"), "absent/track.csv"),
    ]:
        done = cox("sim", *arguments, *ROLLOUT, code=2)
        assert message in done.stderr and not done.stdout


def test_the_survey_boat_sails_its_lines(cox, source):
    [result] = cox.json("sim", source / "config/scenarios/survey.yaml", *ROLLOUT,
                        "--config", source / "config/survey-boat.yaml")
    assert result["arrived"] and result["contacts"] == 0 and result["track_m"] > 600


def test_a_dnv_situation_is_sailed_at_its_own_speed(cox, shared, tmp_path):
    [result] = cox.json("sim", shared / "data/encounters/dnv/traffic_situation_01.json", *ROLLOUT,
                        "--track", tmp_path / "track.csv")
    first = read_track(tmp_path / "track.csv")[0]
    assert (first["east_m"], first["north_m"], first["speed_mps"]) == (0, 0, 5.144)
    assert result["arrived"] and result["encounters"] >= 1


GPS = {"name": "gps", "gpsd": "127.0.0.1:2947", "use": ["position"]}
COMPASS = {"name": "compass", "serial": "/dev/compass", "baud": 4800}


@pytest.mark.parametrize("instruments, transponder, seen", [
    ([], "none", True),
    ([GPS, COMPASS], "none", False),
    ([GPS, COMPASS], "class-a", True),
    ([GPS, {**COMPASS, "use": ["heading"]}], "class-a", False),
    ([GPS, {**COMPASS, "use": ["heading", "radar"]}], "none", True),
    ([GPS, {**COMPASS, "name": "radar"}], "none", True),
])
def test_the_boat_sees_only_with_the_instruments_of_its_vessel_file(
        cox, scene, tmp_path, instruments, transponder, seen):
    vessel = tmp_path / "vessel.yaml"
    vessel.write_text(yaml.safe_dump({"failsafe": {"radar_required": False},
                                      "instruments": instruments}))
    ahead = {"east_m": 10, "north_m": 300, "course_deg": 180, "speed_mps": 4, "length_m": 8,
             "ais": transponder}
    [result] = cox.json("sim", scene(traffic=[ahead]), *ROLLOUT, "--config", vessel)
    assert result["min_distance_m"] > 40 if seen else result["contacts"] == 1


def test_a_drawn_boat_goes_by_the_seed_and_a_slow_one_gets_a_slower_scene(cox, scene, tmp_path):
    path = scene(speed_mps=4.1, traffic=[CROSSER])
    options = ("--hull", "twin", "--instruments", "good", *ROLLOUT)
    [result] = cox.json("sim", path, *options, "--export", tmp_path / "sailed.yaml")
    assert result["arrived"] and result["contacts"] == 0
    sailed = yaml.safe_load((tmp_path / "sailed.yaml").read_text())
    pace = sailed["speed_mps"] / 4.1
    assert pace < 0.7 and sailed["instruments"] == "good"
    assert sailed["time_limit_s"] == pytest.approx(200 / pace)
    assert sailed["traffic"][0]["speed_mps"] == pytest.approx(4 * pace)

    def drawn(seed):
        return cox("sim", path, *options, "--events", "--seed", seed).stderr.splitlines()[0]

    assert "vessel.propulsion=twin" in drawn(2) == drawn(2) != drawn(3)


def test_a_boat_that_starts_under_way_starts_steady(cox, scene, tmp_path):
    path = scene(speed_mps=4.1, sea={})
    for hull in "own", "outboard", "planing", "rudder", "twin":
        cox("sim", path, "--hull", hull, "--instruments", "good", "--track", tmp_path / "track.csv")
        with (tmp_path / "track.csv").open() as track:
            rows = list(csv.DictReader(track))[:60]
        for row in rows:
            assert float(row["speed_mps"]) == pytest.approx(float(rows[0]["speed_mps"]), rel=0.1)
            assert abs(float(row["east_m"]) - 10) < 1.5


@pytest.mark.parametrize("cruise_mps", [2, 6])
def test_a_family_is_sailed_at_the_vessels_own_speed(cox, cruise_mps):
    [result] = cox.json("sim", "--family", "imazu",
                        "--set", f"vessel.cruise_speed_mps={cruise_mps}")
    assert result["straight_m"] / result["straight_s"] == pytest.approx(cruise_mps)
    assert result["arrived"] and result["encounters"] == 1


def test_encounters_are_listed_on_request_and_make_the_scores_of_the_run(cox, scene):
    path = scene(traffic=[{**CROSSER, "name": "Tern"}])
    [plain] = cox.json("sim", path, *ROLLOUT)
    [listed] = cox.json("sim", path, *ROLLOUT, "--encounters")
    encounters = listed.pop("encounter_list")
    assert listed == plain
    assert {(item["vessel"], item["name"]) for item in encounters} == {(1, "Tern")}
    assert min(item["distance_m"] for item in encounters) == pytest.approx(
        plain["min_distance_m"], abs=0.5)
    assert min(min(item["rules"].values()) for item in encounters) == plain["least_score"]
    assert encounters[0]["text"] in cox("sim", path, *ROLLOUT, "--encounters").stdout
    assert "--encounters" in cox("sim", path, "--encounters", "--shard=1/2", code=2).stderr
