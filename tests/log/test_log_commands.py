"""cox log and cox replay on files: old ones, simulated ones and wrong ones."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def old_log(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript((Path(__file__).parent / "version1.sql").read_text())
    return tmp_path / "old.db"


def test_a_log_of_the_first_release_opens(cox, old_log):
    [run] = cox.json("log", old_log)
    assert (run["name"], run["gaps"], run["ending"]) == ("first-release", 1, "arrived")
    assert "mission, from manual" in cox("log", "events", old_log).stdout
    assert "2026-06-01T07:59:59.900Z,29.799998" in cox("log", "export", old_log).stdout
    [replay] = cox.json("replay", old_log, code=1)
    assert (replay["frames"], replay["unreachable"]) == (5, 5)


def test_a_simulated_run_is_added_to_it_and_replays(cox, source, old_log):
    cox("sim", source / "config/scenarios/tuning-course.yaml", "--db", old_log)
    [replay] = cox.json("replay", old_log, "--run", 2)
    assert replay["frames"] > 500 and replay["mismatches"] == 0


def test_wrong_requests_are_named(cox, old_log, tmp_path):
    assert "no run 7" in cox("replay", old_log, "--run", 7, code=2).stderr
    assert "no such run" in cox("log", "export", old_log, "--run", 7, code=2).stderr
    assert "none.db" in cox("log", tmp_path / "none.db", code=2).stderr
    assert not (tmp_path / "none.db").exists()
    with closing(sqlite3.connect(old_log)) as database, database:
        database.execute("UPDATE frames SET input = substr(input, 2) WHERE step = 3")
    assert "step 3: its input is damaged" in cox("replay", old_log, code=2).stderr
