"""cox check on a vessel file, with no boat."""

import pytest
import yaml


@pytest.fixture
def vessel(source, tmp_path):
    """Writes the shipped vessel file, with these sections in place of its own."""
    def write(**sections):
        shipped = yaml.safe_load((source / "config/vessel.yaml").read_text())
        (tmp_path / "boat.yaml").write_text(yaml.safe_dump(shipped | sections))
        return tmp_path / "boat.yaml"
    return write


def names(findings):
    return [finding["name"] for finding in findings]


def test_a_sound_file_is_told_back_in_knots(cox, vessel):
    listing = cox("check", vessel(vessel={"cruise_speed_mps": 8, "max_speed_mps": 15})).stdout
    assert "cruises at 15.6 kn of 29.2" in listing and "The file is in order" in listing
    assert "your-drive, 115200 baud, not plugged in here" in listing


def test_cautions_come_and_go(cox, vessel, source):
    assert names(cox.json("check", vessel())[0]["cautions"]) == ["chart", "battery", "model"]
    changed = vessel(chart=str(source / "config/charts/zhoushan.geojson"), policy="absent.policy",
                     vessel={"model_error_m": 2, "turning_radius_m": 35},
                     failsafe={"radar_required": False, "battery_low_v": 44},
                     drive=[{"name": "motor", "protocol": "roboteq-modbus", "serial": "port",
                             "throttle": {"channel": 1}, "steering": {"channel": 2}}])
    assert names(cox.json("check", changed)[0]["cautions"]) == ["policy", "clearance", "radar",
                                                                "watchdog"]


def test_a_boat_that_could_never_arm_fails(cox, vessel):
    bare = vessel(instruments=[{"name": "gps", "serial": "port", "use": ["position"]}], drive=[])
    assert names(cox.json("check", bare, code=1)[0]["checks"]) == ["heading", "radar", "drive"]


@pytest.mark.parametrize("sections, complaint", [
    ({"vessel": {"lenght_m": 9}}, "vessel.length_m"),
    ({"guard": {"enabled": False}}, "only the simulator accepts false"),
    ({"chart": "lost.geojson"}, "lost.geojson"),
    ({"evolution": {"max_stp": 0.1}}, "max_step"),
])
def test_what_would_stop_a_service_is_refused(cox, vessel, sections, complaint):
    assert complaint in cox("check", vessel(**sections), code=2).stderr


def test_a_released_policy_gets_the_command_that_retrains_it(cox, vessel, source):
    listing = cox("check", vessel(policy=str(source / "tests/released/0.1.0/active.policy"))).stdout
    words = " ".join(listing.split())
    assert "rollout takes over" in words and "cannot sail" in words
    assert "`cox train d3qn --like" in words
