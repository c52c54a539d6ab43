"""cox log merge."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

SCENE = """
origin: {lat: 29.8, lon: 122.6}
time_limit_s: 60
start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 4}
goal: {east_m: 0, north_m: 80}
traffic: [{east_m: 300, north_m: 300, course_deg: 0, speed_mps: 4, length_m: 20}]
"""
BY_STEP = ("frames", "fixes", "estimates", "targets", "decisions")


def query(path, sql):
    with closing(sqlite3.connect(path)) as log, log:
        return log.execute(sql).fetchall()


def tables(path):
    names = query(path, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'origins'")
    return {name: query(path, f"SELECT * FROM {name}") for name, in names}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.yaml").write_text(SCENE)
    return tmp_path


@pytest.fixture
def boat(cox):
    """A log with a row in every table, as a boat's would be after one leg and its refit."""
    def sail(path, *options):
        cox("sim", "scene.yaml", "--db", path, *options)
        with closing(sqlite3.connect(path)) as log:
            log.executescript("""
                UPDATE runs SET host = 'coxd';
                INSERT INTO legs (run, step, number, waypoint, params_version, arrived, clean,
                    helm_reversals) SELECT 1, 150, 1, 0, 1, 1, 1, 0
                    WHERE NOT EXISTS (SELECT 1 FROM legs);
                INSERT INTO gaps VALUES (1, 9000, 9001, 'disk');
                INSERT INTO scores SELECT NULL, 1, started_utc_s, 50, NULL FROM runs;
                INSERT INTO parameter_sets SELECT 2, 1, 'evolution', author, utc_s, parameters,
                    '{"after_leg":1,"step_from":1}' FROM parameter_sets;
                INSERT INTO refits SELECT NULL, 1, 1, started_utc_s, 1, 2, '{"next":2}' FROM runs;
            """)
        return path
    return sail


def test_one_log_is_copied_whole_and_only_once(cox, boat):
    original = tables(boat("tern's log?.db"))
    assert all(original.values()), "a new table needs rows here, and its part in merge.sql"
    counts = cox.json("log", "merge", "tern's log?.db", "tern's log?.db", "--out=fleet.db")
    assert [line["new_frames"] for line in counts] == [len(original["frames"]), 0]
    assert tables("fleet.db") == original == tables("tern's log?.db")


def test_a_second_boat_gets_new_numbers_and_still_replays(cox, boat):
    logs = boat("tern.db"), boat("skua.db", "--set=safety.clearance_m=20")
    cox("log", "merge", *logs, "--out=fleet.db")
    assert query("fleet.db", "SELECT run, params_version FROM runs") == [(1, 1), (2, 3)]
    assert query("fleet.db", "SELECT id, run, params_version, score FROM leg_list") == [
        (1, 1, 1, 50), (2, 2, 3, 50)]
    assert query("fleet.db", "SELECT DISTINCT params_version FROM track WHERE run = 2") == [(3,)]
    assert query("fleet.db", "SELECT run, leg, proposed, details FROM refits")[1] == (
        2, 2, 4, '{"next":4}')
    (parent, evidence), = query("fleet.db",
                                "SELECT parent, evidence FROM parameter_sets WHERE version = 4")
    assert (parent, json.loads(evidence)) == (3, {"after_leg": 2, "step_from": 3})
    origins = query("fleet.db", "SELECT log, number_there FROM origins WHERE kind = 'run'")
    assert sorted(origins) == [("skua.db", 1), ("tern.db", 1)]
    assert cox.json("replay", "fleet.db")[0]["mismatches"] == 0

    merged = tables("fleet.db")
    cox("log", "merge", "fleet.db", *logs, "--out=again.db")
    assert tables("again.db") == merged


@pytest.mark.parametrize("order", [("noon.db", "dusk.db"), ("dusk.db", "noon.db")])
def test_an_early_copy_and_a_trimmed_later_one_make_the_whole_run(cox, boat, order):
    whole = tables(boat("dusk.db"))
    shutil.copy("dusk.db", "noon.db")
    for table in (*BY_STEP, "orders", "events", "legs"):
        query("noon.db", f"DELETE FROM {table} WHERE step > 100")
    for change in ("UPDATE runs SET ending = NULL", "DELETE FROM scores", "DELETE FROM refits",
                   "DROP TRIGGER sets_stay", "DELETE FROM parameter_sets WHERE version = 2"):
        query("noon.db", change)
    for table in BY_STEP:
        query("dusk.db", f"DELETE FROM {table} WHERE step <= 50")
    query("dusk.db", "INSERT INTO gaps VALUES (1, 0, 50, 'retention')")

    cox("log", "merge", *order, "--out=fleet.db")
    merged = tables("fleet.db")
    merged["frames"].sort()
    assert merged == whole


def test_the_logs_of_shards_hold_each_voyage_once(cox):
    campaign = ("sim", "scene.yaml", "--perturb", "--count=3")
    cox(*campaign, "--db=whole.db")
    for name, part in (("a", "1/2"), ("b", "2/2"), ("c", "2/2")):
        cox(*campaign, f"--db={name}.db", "--shard", part)
    cox("log", "merge", "a.db", "b.db", "c.db", "--out=merged.db")
    for sql in ("SELECT name, step, input, steering, params_version FROM runs JOIN frames "
                "USING (run) ORDER BY name, step",
                "SELECT version, state, note FROM parameter_history"):
        assert query("merged.db", sql) == query("whole.db", sql)


def test_a_boat_neither_gains_nor_sails_on_the_approvals_of_others(cox, boat, folder):
    before = tables(boat("tern.db"))
    cox("log", "merge", "tern.db", "--out=fleet.db")
    assert "not a merged log" in cox("log", "merge", "fleet.db", "--out=tern.db", code=2).stderr
    assert "for reading" in cox("sim", "scene.yaml", "--db=fleet.db", code=2).stderr
    assert "scene.yaml" in cox("log", "merge", "scene.yaml", "--out=fleet.db", code=2).stderr
    assert tables("tern.db") == before == tables("fleet.db")
    assert not list(folder.glob("*.db-*"))
