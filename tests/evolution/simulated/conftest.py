import json
import shutil

import pytest

# Short, and without a policy, so that a campaign is quick under the sanitizers.
COURSE = """\
name: dogleg
origin: {lat: 29.8, lon: 122.6}
sea: {state: 2, wind_mps: 4, wind_from_deg: 45, current_mps: 0.3, current_to_deg: 90}
hull: {max_speed_mps: 6.9, turning_radius_m: 24, yaw_time_s: 2.4}
start: {east_m: 0, north_m: 0, heading_deg: 60, speed_mps: 4.1}
obstacles: [{east_m: 0, north_m: 300, radius_m: 120}]
goal: {east_m: 0, north_m: 600}
"""
BOUNDS = {"steering.proportional": {"min": 0.5, "max": 4, "scale": "log"},
          "steering.integral": {"min": 0.2, "max": 3}}


@pytest.fixture(scope="session")
def write_setup(tmp_path_factory):
    """The arguments for a campaign on a boat whose steering starts badly tuned."""
    def write(course=COURSE, **evolution):
        folder = tmp_path_factory.mktemp("setup")
        (folder / "course.yaml").write_text(course)
        (folder / "vessel.yaml").write_text(json.dumps({
            "avoid": {"method": "rollout"}, "steering": {"proportional": 3.5, "integral": 2},
            "evolution": {"parameters": BOUNDS, "prior_trials": 12, **evolution}}))
        return "evolve", folder / "course.yaml", "--config", folder / "vessel.yaml", "--laps", 2
    return write


@pytest.fixture(scope="session")
def campaign(cox, write_setup, tmp_path_factory):
    """The arguments, result and log of one campaign, which tests must not change."""
    arguments, log = write_setup(), tmp_path_factory.mktemp("campaign") / "trials.db"
    result, = cox.json(*arguments, "--trials", 8, "--db", log)
    return arguments, result, log


@pytest.fixture
def log(campaign, tmp_path):
    """A copy of that log."""
    return shutil.copy(campaign[2], tmp_path / "trials.db")
