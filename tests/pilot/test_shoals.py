"""A shoal lies across the straight passage. With the guard off, the boat must cross it if the hull
can, and go round it if not. Here the chart marks it, as it does aboard, so the route helps;
test_unmarked_shoals.c takes that help away."""

import json
import math
import os
import random

import pytest
import yaml

LAYOUTS = int(os.environ.get("COX_SHOAL_LAYOUTS", 3))
LAT, LON, DEGREE_M = 29.8, 122.6, 110_850


def outline(chance):
    """A lumpy ellipse that the line from start to goal cuts at least 100 m from either end."""
    east_m, north_m = chance.uniform(-50, 50), chance.uniform(400, 600)
    across_m, along_m = chance.uniform(200, 350), chance.uniform(40, 150)
    ring = []
    for step in range(16):
        angle, swell = step * math.tau / 16, chance.uniform(0.85, 1.15)
        ring.append([LON + (east_m + swell * across_m * math.cos(angle))
                     / (DEGREE_M * math.cos(math.radians(LAT))),
                     LAT + (north_m + swell * along_m * math.sin(angle)) / DEGREE_M])
    return ring + ring[:1]


def write_layout(folder, number, depth_m):
    shoal = dict(type="Feature", properties=dict(kind="shoal", depth_m=depth_m),
                 geometry=dict(type="Polygon", coordinates=[outline(random.Random(number))]))
    (folder / f"{number}.geojson").write_text(
        json.dumps(dict(type="FeatureCollection", features=[shoal])))
    scenario = folder / f"{number}.yaml"
    scenario.write_text(yaml.safe_dump(dict(
        origin=dict(lat=LAT, lon=LON), chart=f"{number}.geojson", time_limit_s=600, speed_mps=4.1,
        start=dict(east_m=0, north_m=0, heading_deg=0, speed_mps=4.1),
        goal=dict(east_m=0, north_m=1000))))
    return scenario


@pytest.mark.parametrize("method", ["d3qn", "ppo"])
@pytest.mark.parametrize("draught_m", [0.5, 1.8])
def test_the_same_shoal_is_crossed_or_rounded_by_draught(cox, tmp_path, method, draught_m):
    layouts = [write_layout(tmp_path, number, depth_m=1.7) for number in range(LAYOUTS)]
    runs = cox.json("sim", *layouts, "--set", f"avoid.method={method}", "--set",
                    "guard.enabled=false", "--set", f"vessel.draught_m={draught_m}", "--jobs", 1)
    assert len(runs) == LAYOUTS
    for run in runs:
        assert run["arrived"] and not run["contacts"]
        if draught_m < 1.7:
            assert run["track_m"] < 1005
        else:
            assert run["track_m"] > 1015 and run["clearance_m"] > 5
