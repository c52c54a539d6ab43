"""cox calibrate, on a made-up sysfs that turns in real time."""

import pytest
import yaml
from pytest import approx

from turning import turning_unit


@pytest.fixture
def vessel(tmp_path):
    with turning_unit(tmp_path) as path:
        yield path


def test_it_prints_a_line_for_the_vessel_file(cox, vessel):
    line = cox("calibrate", "imu", "--config", vessel, "--circles", 1).stdout
    assert yaml.safe_load(line)["compass"] == approx(
        {"forward_gauss": 0.1, "starboard_gauss": -0.05, "down_gauss": 0, "stretch": 0, "skew": 0,
         "field_gauss": 0.5}, abs=0.03)
    vessel.write_text(f"{vessel.read_text()}  {line}")
    assert "turned only" in cox("calibrate", "imu", "--config", vessel, "--time-limit", 1,
                                code=1).stderr
    assert "there are imu" in cox("calibrate", "gyro", "--config", vessel, code=2).stderr
