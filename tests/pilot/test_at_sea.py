"""Scenes in which the boat was once lost, or broke the rules, each on many seeds."""

import csv
import math
import os

import pytest

pytestmark = pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("COX_SEA_SEEDS", 2))))


@pytest.fixture
def sail(cox, source, tmp_path, seed):
    """Gives the result, and where the boat ended as east and north."""
    def run(name, *arguments):
        track = tmp_path / "track.csv"
        [result] = cox.json("sim", source / f"tests/pilot/sea/{name}.yaml", "--seed", seed,
                            "--track", track, *arguments)
        with open(track) as stream:
            *_, last = csv.DictReader(stream)
        return result, (float(last["east_m"]), float(last["north_m"]))
    return run


def test_buoys_are_no_crowd(sail):
    result, _ = sail("buoys")
    assert result["arrived"] and result["passing_ratio"] >= 1 and result["port_turns"] == 0


def test_a_short_silence_of_the_drive_does_not_cancel_the_return(sail):
    result, end = sail("drive-glitch")
    assert result["contacts"] == 0 and result["failsafes"] == ["drive", "link"]
    assert math.dist(end, (0, -1000)) < 50


def test_a_stream_is_not_a_false_compass(sail):
    result, _ = sail("false-heading", "--set", "failsafe.link_action=station")
    assert result["contacts"] == 0 and result["failsafes"] == ["link"]


def test_a_home_on_the_shore_is_approached(sail):
    result, end = sail("home-on-shore")
    assert result["contacts"] == 0
    assert math.dist(end, (0, -1005)) < 60 and end[1] > -995


@pytest.mark.parametrize("name", ["moorings", "channel-moored"])
def test_a_clear_lane_past_moored_boats_is_taken_without_a_detour(sail, name):
    result, _ = sail(name, "--set", "avoid.method=rollout")
    assert result["arrived"] and result["contacts"] == 0 and result["failsafes"] == []
    assert result["track_m"] < 1.1 * result["straight_m"]


@pytest.mark.parametrize("name, gap_m", [
    ("anchorage", 15), ("anchored-ship", 15), ("moored-ship", 15), ("ship-on-waypoint", 10),
    ("ship-no-ais", 40)])
def test_ships_are_passed_by_their_outlines(sail, name, gap_m):
    result, _ = sail(name)
    assert result["arrived"] and result["min_gap_m"] > gap_m and result["failsafes"] == []


@pytest.mark.parametrize("name, gap_m", [
    ("channel-oncoming", 8), ("channel-overtaken", 2), ("fairway-fast-ferry", 40),
    ("fairway-head-on", 40), ("fairway-overtaken", 25)])
def test_in_a_channel_the_boat_keeps_its_own_side(sail, name, gap_m):
    result, _ = sail(name)
    assert result["arrived"] and result["contacts"] == 0 and result["min_gap_m"] > gap_m
    assert result["starboard_share"] > 0.9 and result["gear_changes"] <= 2


@pytest.mark.parametrize("name", ["slow-leg", "slowcross"])
def test_slow_crossings_keep_the_distance(sail, name):
    result, _ = sail(name)
    assert result["arrived"] and result["passing_ratio"] >= 1 and result["bow_crossings"] == 0


@pytest.mark.parametrize("name", ["lee-return", "lee-station-ship", "gps-jump"])
def test_neither_a_stream_nor_a_false_fix_puts_the_boat_ashore(sail, name):
    result, _ = sail(name)
    assert result["contacts"] == 0 and result["clearance_m"] > 10
