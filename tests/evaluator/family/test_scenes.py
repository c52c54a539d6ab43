"""Generated and recorded scenes, through cox sim."""

import pytest
import yaml

ROLLOUT = ("--set", "avoid.method=rollout")
PASSAGE = {
    "origin": {"lat": 29.8, "lon": 122.6},
    "start": {"east_m": 0, "north_m": -300, "speed_mps": 4.1},
    "goal": {"east_m": 0, "north_m": 300},
}


@pytest.mark.parametrize("family, hull", [("channel", ()), ("entrance", ("--hull", "random"))])
def test_an_exported_scene_sails_the_same_from_another_folder(cox, tmp_path, family, hull):
    (tmp_path / "made").mkdir()
    drawn = cox.json("sim", "--family", family, "--export", tmp_path / "made/scene.yaml",
                     *hull, *ROLLOUT)
    (tmp_path / "made").rename(tmp_path / "moved")
    assert cox.json("sim", tmp_path / "moved/scene.yaml", *hull, *ROLLOUT) == drawn
    assert drawn[0]["track_m"] > 500 and drawn[0]["clearance_m"] < 150


@pytest.mark.parametrize("ais", ["class-a", "none"])
def test_a_trial_log_gives_its_traffic_back(cox, tmp_path, ais):
    ship = {"east_m": 250, "north_m": 300, "course_deg": 190, "speed_mps": 4, "length_m": 20}
    first, again = tmp_path / "first.yaml", tmp_path / "again.yaml"
    first.write_text(yaml.safe_dump({**PASSAGE, "traffic": [{**ship, "ais": ais}]}))
    again.write_text(yaml.safe_dump({**PASSAGE, "recording": {"file": "trial.db", "from_s": 15}}))
    [sailed] = cox.json("sim", first, "--db", tmp_path / "trial.db", *ROLLOUT)
    [replayed] = cox.json("sim", again, "--export", tmp_path / "copy.yaml", *ROLLOUT)
    assert replayed["min_distance_m"] == pytest.approx(sailed["min_distance_m"], abs=10)
    assert cox.json("sim", tmp_path / "copy.yaml", *ROLLOUT) == [replayed]
    cox("sim", first, "--db", tmp_path / "trial.db", *ROLLOUT)
    assert "give `run`" in cox("sim", again, code=2).stderr
