"""How the pilot handles each type of boat: survey lines across a stream, a hold, and speeds.

The example vessel files state every trait of their hulls, as a boat's does once it is commissioned.
A drawn boat is known only as its owner describes it. Each run prints the command that repeats it.
"""

import csv
import json
import math
import os
from types import SimpleNamespace

import pytest

SEED = int(os.environ.get("COX_SEED", 1))
BREEZE = {"state": 2, "wind_mps": 6, "wind_from_deg": 60, "current_mps": 0.5, "current_to_deg": 260}

# As in their files: the cruising, idle and top speeds, the turning radius and the station's radius.
BOATS = {
    name: SimpleNamespace(**dict(zip(("cruise", "idle", "top", "radius", "station"), values)))
    for name, values in {
        "vessel": (4.1, 0, 7.7, 17, 25),
        "planing-boat": (4.1, 1.4, 16, 16, 25),
        "workboat": (4.1, 1.3, 5, 18, 25),
        "catamaran": (1.5, 0, 3, 3.5, 1.5),
    }.items()
}


@pytest.fixture
def sail(cox, source, tmp_path):
    """Sails from rest through points of east, north, speed and hold. Gives the result and track."""

    def run(boat, points, sea=BREEZE, instruments="good"):
        scene, track = tmp_path / "scene.yaml", tmp_path / "track.csv"
        scene.write_text(json.dumps({
            "origin": {"lat": 29.8, "lon": 122.6}, "sea": sea, "instruments": instruments,
            "start": {"east_m": 0, "north_m": 0},
            "waypoints": [dict(zip(("east_m", "north_m", "speed_mps", "hold_s"), point))
                          for point in points]}))
        choice = ["--config", source / f"config/{boat}.yaml"] if boat in BOATS else ["--hull", boat]
        arguments = ["sim", scene, *choice, "--seed", SEED, "--track", track]
        print("cox", *arguments)
        [result] = cox.json(*arguments)
        print(result)
        assert result["arrived"] and not result["failsafes"]
        with track.open() as rows:
            return result, [SimpleNamespace(**{key: float(value) for key, value in row.items()})
                            for row in csv.DictReader(rows)]

    return run


def survey(sail, boat, radius, speed, instruments):
    """Four lines. Gives the 95th percentile off them, without the first and last tenth of each,
    and the helm's reversals in a minute."""
    length, pitch = 25 * radius, 3 * radius
    points = [(pitch * line, pitch + length * ((line + end) % 2), speed)
              for line in range(4) for end in (0, 1)]
    result, track = sail(boat, points, instruments=instruments)
    errors, line, was_inside = [], -1, False
    for row in track:
        # A line begins when the boat leaves the end that it should, so waves cannot count two.
        along = (row.north_m - pitch) / length
        if not was_inside and 0.1 < (along if line % 2 else 1 - along) < 0.5:
            line, was_inside = line + 1, True
        if was_inside and (1 - along if line % 2 else along) > 0.9:
            was_inside = False
        if was_inside:
            errors.append(abs(row.east_m - pitch * line))
    assert line == 3
    off_m = sorted(errors)[len(errors) * 95 // 100]
    reversals = result["helm_reversals"] * 60 / result["time_s"]
    print(f"{boat}, {instruments}: {off_m:.2f} m off, {reversals:.1f} reversals a minute")
    return off_m, reversals


@pytest.mark.parametrize("name", BOATS)
def test_a_commissioned_boat_holds_its_lines_with_rtk(sail, name):
    boat = BOATS[name]
    off_m, reversals = survey(sail, name, boat.radius, min(boat.cruise, 2.5), "good")
    if name == "catamaran":
        assert off_m <= 0.3
    else:
        assert off_m <= 1 and reversals <= 10


@pytest.mark.parametrize("name", BOATS)
def test_a_commissioned_boat_holds_its_lines_with_ordinary_instruments(sail, name):
    boat = BOATS[name]
    assert survey(sail, name, boat.radius, min(boat.cruise, 2.5), "ordinary")[0] <= 4.5


@pytest.mark.parametrize(("hull", "radius", "speed", "most_m"), [
    ("outboard", 25, 2, 3), ("planing", 25, 2.5, 3), ("rudder", 25, 2.5, 3), ("twin", 7, 1.2, 1)])
def test_a_boat_as_its_owner_describes_it_holds_its_lines(sail, hull, radius, speed, most_m):
    assert survey(sail, hull, radius, speed, "good")[0] <= most_m


@pytest.mark.parametrize("name", BOATS)
def test_a_boat_keeps_station_in_a_stream(sail, name):
    boat = BOATS[name]
    spot, hold_s = 8 * boat.radius, 360
    result, track = sail(name, [(0, spot, boat.cruise, hold_s), (0, 3 * spot, boat.cruise)])
    off = [(row.t_s, math.hypot(row.east_m, row.north_m - spot)) for row in track]
    arrival_s = next(time_s for time_s, off_m in off if off_m < max(boat.station, 4))
    assert max(off_m for time_s, off_m in off
               if 60 < time_s - arrival_s < hold_s - 10) <= boat.station
    assert result["gear_changes"] <= 12 * result["time_s"] / 300


@pytest.mark.parametrize("name", BOATS)
def test_a_boat_holds_any_speed_that_is_ordered(sail, name):
    boat = BOATS[name]
    speeds = [max(share * boat.top, 1.1 * boat.idle) for share in (0.15, 0.35, 0.5, 0.9)]
    ends = [120 * sum(speeds[:leg + 1]) for leg in range(len(speeds))]
    _, track = sail(name, [(0, end, speed) for end, speed in zip(ends, speeds)], sea={"state": 1})
    for end, speed in zip(ends, speeds):
        held = [row.speed_mps for row in track if 20 < (end - row.north_m) / speed < 60]
        assert 0.9 * speed <= min(held) and max(held) <= 1.1 * speed


def test_a_planing_boat_at_27_knots_holds_its_line_and_comes_to_no_harm(sail):
    speed = 13.9
    result, track = sail("planing-boat", [(0, 2000, speed), (1500, 2000, speed, 30),
                                          (1500, 1000, speed)])
    fast = [row for row in track if 600 < row.north_m < 1600 and row.east_m < 500]
    assert min(row.speed_mps for row in fast) > 0.9 * speed
    assert max(abs(row.east_m) for row in fast) <= 5
    assert result["sideways_mps2"] <= 2.5  # safety.turn_mps2
    assert result["reversing_mps"] <= 2.5  # throttle.reverse_below_mps
