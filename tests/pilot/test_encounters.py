"""Whole voyages among traffic, with the fallback at the helm and with the default policy."""

import pytest
import yaml

every_method = pytest.mark.parametrize("method", ["rollout", "ddpg", "d3qn", "ppo"])


def sail(cox, method, *arguments):
    runs = cox.json("sim", *arguments, "--set", f"avoid.method={method}", "--jobs", 1)
    assert runs
    assert [run["name"] for run in runs
            if not run["arrived"] or run["contacts"] or run["failsafes"]] == []
    return runs


def breaches(runs):
    return [run["name"] for run in runs
            if run["passing_ratio"] < 1 or run["port_turns"] or run["crossings_ahead"]]


@every_method
def test_the_imazu_problems_are_solved_by_the_rules(cox, source, method):
    assert breaches(sail(cox, method, *sorted(source.glob("config/scenarios/imazu-*")))) == []


def test_so_they_are_rotated_perturbed_and_in_a_seaway(cox):
    runs = sail(cox, "ddpg", "--family", "imazu", "--count", 22, "--sea-state", 3, "--seed", 5)
    assert breaches(runs) == []


def test_the_dnv_situations_are_solved_by_the_rules(cox, shared):
    assert breaches(sail(cox, "ddpg", *sorted(shared.glob("data/encounters/dnv/*.json")))) == []


def test_crowded_passages_keep_their_distance(cox):
    runs = sail(cox, "ddpg", "--family", "dense-50", "--count", 12, "--seed", 5)
    assert min(run["min_gap_m"] for run in runs) > 10
    assert min(run["clearance_m"] for run in runs) > 10
    assert sum(run["track_m"] for run in runs) / len(runs) < 2000 * 1.15


def vessel(east_m, north_m, course_deg, speed_mps, length_m):
    return dict(east_m=east_m, north_m=north_m, course_deg=course_deg, speed_mps=speed_mps,
                length_m=length_m)


def channel(width_m):
    """Two banks along the passage, in a wall too long to go round."""
    banks = [(width_m / 2 + 100, north_m, 100) for north_m in range(400, 1700, 50)]
    wall = [(east_m, 1000, 150) for east_m in range(400, 3000, 250)]
    return [dict(east_m=side * east_m, north_m=north_m, radius_m=radius_m)
            for side in (-1, 1) for east_m, north_m, radius_m in banks + wall]


# The traffic, the obstacles, and the share of the passing distance that there is room for.
AWKWARD = {
    "ferry-ahead": ([vessel(0, 4500, 180, 15, 200)], [], 1),
    "ferry-astern": ([vessel(0, -2500, 0, 15, 200)], [], 1),
    "ferry-that-does-not-give-way": ([vessel(-3600, 1000, 90, 15, 300)], [], 1),
    "jet-ski": ([vessel(5, 5000, 180, 20, 3)], [], 1),
    "anchorage": ([vessel(east_m, 1000, 0, 0, 12) for east_m in range(-400, 401, 80)], [], 1),
    "anchored-by-the-goal": ([vessel(20, 2055, 0, 0, 12)], [], 1),
    "met-in-a-channel": ([vessel(0, 2000, 180, 4, 20)], channel(140), 0.9),
    "overtaken-in-a-gut": ([vessel(-8, -900, 0, 8, 12)], channel(70), 0.4),
}


@every_method
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_meetings(cox, tmp_path, method, name):
    traffic, obstacles, share = AWKWARD[name]
    scenario = tmp_path / f"{name}.yaml"
    scenario.write_text(yaml.safe_dump(dict(
        origin=dict(lat=29.8, lon=122.6), time_limit_s=800, speed_mps=4.1,
        sea=dict(state=3, wind_mps=6, wind_from_deg=45, current_mps=0.3, current_to_deg=90),
        start=dict(east_m=0, north_m=0, heading_deg=0, speed_mps=4.1),
        goal=dict(east_m=0, north_m=2000), traffic=traffic, obstacles=obstacles)))
    (run,) = sail(cox, method, scenario)
    assert run["passing_ratio"] >= share
