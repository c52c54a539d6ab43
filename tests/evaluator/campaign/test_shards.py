"""Campaigns and sweeps in shards, and cox merge."""

import json

import pytest

SCENE = """
origin: {lat: 29.8, lon: 122.6}
time_limit_s: %d
start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 4}
goal: {east_m: 0, north_m: 100}
"""
CROSSER = "traffic: [{east_m: 200, north_m: 160, course_deg: 270, speed_mps: 4, length_m: 20}]"
CAMPAIGN = ("sim", "busy.yaml", "brief.yaml", "--perturb", "--count=4", "--first=9", "--seed=5")
TINY = """
environments: 1
decisions_per_step: 20
network: {width: %d, option_width: 8}
learning: {batch: 2, updates_per_step: 0.2, warm_up_steps: 5}
replay: {capacity: 1000}
scenes: {least_hazards: 1, most_hazards: 2}
evaluation: {count: 1, episodes: 1}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "busy.yaml").write_text(SCENE % 60 + CROSSER)
    (tmp_path / "brief.yaml").write_text(SCENE % 2)
    return tmp_path


@pytest.fixture
def shard(cox, folder):
    def run(command, part, file=None):
        path = folder / (file or part.replace("/", "-of-"))
        path.write_text(cox(*command, "--shard", part).stdout)
        return path
    return run


def test_merged_shards_equal_the_whole_in_any_order_and_with_repeats(cox, shard):
    parts = [shard(CAMPAIGN, part) for part in ("3/3", "1/3", "2/3", "2/5", "9/9")]
    assert [len(part.read_text().splitlines()) for part in parts] == [2, 3, 3, 2, 0]
    for form in ((), ("--json", "--summary")):
        assert cox("merge", *parts, *form).stdout == cox(*CAMPAIGN, *form).stdout


def test_a_long_table_lists_the_same_mishaps(cox, shard):
    campaign = ("sim", "brief.yaml", "--perturb", "--count=101")
    parts = [shard(campaign, part) for part in ("1/2", "2/2")]
    assert cox("merge", *parts).stdout == cox(*campaign).stdout


def test_missing_and_killed_shards_are_named(cox, shard):
    first, third = shard(CAMPAIGN, "1/3"), shard(CAMPAIGN, "3/3")
    third.write_text(third.read_text()[:-50])
    done = cox("merge", first, third, code=1)
    assert "4 of 8 jobs are missing" in done.stderr and "run again: 2,3\n" in done.stderr
    assert done.stdout == ""


def test_shards_of_another_campaign_are_refused(cox, shard, folder):
    first = shard(CAMPAIGN, "1/8")
    for change in ("--seed=6", "--sea-state=2", "--set=safety.clearance_m=20", "--first=1"):
        other = shard((*CAMPAIGN, change), "8/8")
        assert "another campaign" in cox("merge", first, other, code=2).stderr
    (folder / "brief.yaml").write_text(SCENE % 3)
    assert "another campaign" in cox("merge", first, shard(CAMPAIGN, "8/8"), code=2).stderr


def test_damaged_lines_are_refused(cox, shard, folder):
    whole = shard(("sim", "brief.yaml"), "1/1")
    line = json.loads(whole.read_text())
    for change, problem in (({"track_m": 1}, "another result"),
                            ({"shard": {**line["shard"], "format": 2}}, "format 2"),
                            ({"shard": {**line["shard"], "job": 1}}, "bad:1: not a line"),
                            ({"shard": None}, "bad:1: not a line")):
        (folder / "bad").write_text(json.dumps(line | change))
        assert problem in cox("merge", whole, "bad", code=2).stderr
    (folder / "bad").write_text(json.dumps(line | {"contacts": "none"}))
    assert "no valid contacts" in cox("merge", "bad", code=2).stderr


@pytest.mark.parametrize("part", ["0/4", "5/4", "1", "1/0", "-1/4", "1/4x", "1/9999999999"])
def test_a_shard_is_numbered_from_one(cox, part):
    assert "K from 1 to N" in cox(*CAMPAIGN, f"--shard={part}", code=2).stderr


def test_a_sweep_in_shards_trains_the_same_policies_once(cox, shard, folder):
    (folder / "narrow.yaml").write_text(TINY % 8)
    (folder / "wide.yaml").write_text(TINY % 16)
    sweep = ("sweep", "ddpg", "narrow.yaml", "wide.yaml", "--seeds=2", "--steps=20")
    whole = cox(*sweep, "--out=whole").stdout
    parts = [shard((*sweep, "--out=parts"), part) for part in ("1/2", "2/2")]
    assert cox("merge", *parts).stdout == whole

    def policies(name):
        return {path.name: path.read_bytes() for path in (folder / name).glob("*.policy")}
    assert policies("parts") == policies("whole") and len(set(policies("whole").values())) == 4

    written = (folder / "parts/wide-s2.policy").stat().st_mtime_ns
    assert cox(*sweep, "--out=parts", "--json").stdout == cox("merge", *parts, "--json").stdout
    assert (folder / "parts/wide-s2.policy").stat().st_mtime_ns == written
    assert "other settings" in cox(*sweep, "--out=parts", "--steps=21", code=2).stderr
