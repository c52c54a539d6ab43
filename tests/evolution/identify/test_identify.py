"""`cox identify` on logs of simulated hulls, which share no formula with the model that it fits."""

import json

import pytest

BREEZE = {"state": 2, "wind_mps": 6, "wind_from_deg": 60, "current_mps": 0.5, "current_to_deg": 260}
CORNERS = [(0, 1), (1, 1), (0.3, 0.2), (1.2, 0), (1, -1), (0.2, -0.4), (-0.5, -1)]
OUTBOARD = {"length_m": 7, "propulsion": "outboard", "cruise_speed_mps": 4.1}


@pytest.fixture
def sail(cox, tmp_path):
    """Turns at three speeds about the cruising speed. Returns the log."""
    def run(vessel, hull, *options, corners=CORNERS):
        cruise = vessel["cruise_speed_mps"]
        *waypoints, goal = [{"east_m": 70 * cruise * east, "north_m": 70 * cruise * north,
                             "speed_mps": cruise * (1, 0.6, 1.15)[index % 3]}
                            for index, (east, north) in enumerate(corners)]
        del goal["speed_mps"]
        (tmp_path / "sea.yaml").write_text(json.dumps({
            "origin": {"lat": 29.8, "lon": 122.6}, "sea": BREEZE, "hull": hull,
            "start": {"east_m": 0, "north_m": 0, "heading_deg": 0}, "waypoints": waypoints,
            "goal": goal}))
        (tmp_path / "boat.yaml").write_text(json.dumps(
            {"vessel": vessel, "avoid": {"method": "rollout"}}))
        log = tmp_path / "log.db"
        log.unlink(missing_ok=True)
        cox("sim", tmp_path / "sea.yaml", "--config", tmp_path / "boat.yaml", "--db", log, *options)
        return log
    return run


@pytest.mark.parametrize("vessel, hull, grade", [
    (OUTBOARD, {"turning_radius_m": 26, "helm_time_s": 3}, "ordinary"),
    ({"length_m": 10, "propulsion": "rudder", "cruise_speed_mps": 4, "idle_speed_mps": 1.3},
     {"turning_radius_m": 30, "helm_time_s": 8}, "good"),
    ({"length_m": 2, "propulsion": "twin", "cruise_speed_mps": 1.5},
     {"turning_radius_m": 6}, "good"),
], ids=["outboard", "rudder", "twin"])
def test_it_finds_each_type_of_hull_in_wind_and_current(cox, sail, tmp_path, vessel, hull, grade):
    result, = cox.json("identify", sail(vessel, hull, "--instruments", grade))
    model = result["parameters"]
    for name, value in hull.items():
        assert model[f"vessel.{name}"] == pytest.approx(value, rel=0.2)
    assert result["better"]
    assert result["error"]["position_m"] <= model["vessel.model_error_m"]
    assert result["error"]["heading_deg"] < result["error_before"]["heading_deg"] / 2
    assert model["vessel.idle_speed_mps"] >= 0.9 * vessel.get("idle_speed_mps", 0)

    described = {f"vessel.{name}": value for name, value in vessel.items()}
    (tmp_path / "fitted.yaml").write_text(json.dumps(described | model))
    cox("sim", tmp_path / "sea.yaml", "--config", tmp_path / "fitted.yaml", "--set",
        "avoid.method=rollout")


def test_a_measured_top_speed_outlasts_a_log_that_stops_at_the_planing_hump(cox, sail):
    vessel = OUTBOARD | {"max_speed_mps": 16, "idle_speed_mps": 1.4, "hump_drag": 0.3}
    result, = cox.json("identify", sail(vessel, {}))
    assert result["parameters"]["vessel.max_speed_mps"] == 16
    assert {"vessel.max_speed_mps", "vessel.astern_thrust"} <= set(result["not_shown"])


def test_a_model_that_is_no_better_is_not_proposed(cox, sail):
    log = sail(OUTBOARD, {"turning_radius_m": 26})
    first, = cox.json("identify", log, "--propose")
    cox("params", "approve", first["version"], "--db", log)
    second, = cox.json("identify", log, "--propose")
    assert (second["better"], second["version"]) == (False, None)
    assert second["parameters"] == first["parameters"]
    assert "Nothing is proposed" in cox("identify", log).stdout


def test_too_little_sailing_is_refused(cox, sail):
    log = sail(OUTBOARD, {}, corners=CORNERS[:1])
    assert "3 are needed" in cox("identify", log, code=1).stderr
