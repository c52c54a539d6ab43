"""What users stored with release 0.1.0 opens whole. Nothing here depends on how the pilot sails."""

import json
import lzma
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import yaml

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / "daemon"), str(HERE.parent / "console")]

from console_rig import Console  # noqa: E402
from rig import Rig, until  # noqa: E402

STORED = HERE / "0.1.0"
PRINTED = json.loads((STORED / "printed.json").read_text())
VALUES = json.loads((STORED / "set.json").read_text())["parameters"]
TOKENS = {("ana", "operator"): "cox_42cc2953ed319d417ad4cd2bc8fa028d9ee7e1fb51f17b4c",
          ("ben", "viewer"): "cox_deac7be1cd6677594fd0d019c9e390fb11943c15e4805205"}

# The rows of common/params_renames.c that apply to this release: a parameter's name today, or None
# if it is retired, and the choice that stands in for a (parameter, choice).
NAMES_TODAY = {}
CHOICES_TODAY = {}


def today(values):
    return {NAMES_TODAY.get(name, name): CHOICES_TODAY.get((name, value), value)
            for name, value in values.items() if NAMES_TODAY.get(name, name)}


def assert_holds(new, old):
    """Today's result may have more fields than the released one."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        assert len(new) == len(old)
        for pair in zip(new, old):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old)


def plain(value):
    """A merge may change the spacing of JSON."""
    is_json = isinstance(value, str) and value.startswith("{")
    return json.dumps(json.loads(value)) if is_json else value


def tables(path):
    with closing(sqlite3.connect(path)) as log:
        log.row_factory = sqlite3.Row
        return {name: [dict(zip(row.keys(), map(plain, row)))
                       for row in log.execute(f"SELECT * FROM {name}")]
                for name in PRINTED["rows"]}


def assert_keeps(path, before):
    """Every released row is there with its values, whatever rows and columns have been added."""
    for name, rows in tables(path).items():
        assert len(before[name]) == PRINTED["rows"][name]
        if before[name]:
            kept = {tuple(row[column] for column in before[name][0]) for row in rows}
            assert {tuple(row.values()) for row in before[name]} <= kept, name


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    """A copy of the installation. Its name is short, as a socket's path must be."""
    path = shutil.copytree(STORED, tmp_path_factory.mktemp("old"), dirs_exist_ok=True)
    (path / "trials.db").write_bytes(lzma.decompress((STORED / "trials.db.xz").read_bytes()))
    monkeypatch.chdir(path)
    monkeypatch.setenv("COX_SOCKET", str(path / "socket"))
    return path


@pytest.fixture
def rig(folder, source, build):
    """Today's coxd, with the released vessel file and this bench's devices."""
    bench = Rig(folder, source, build)
    vessel = yaml.safe_load((STORED / "vessel.yaml").read_text())
    vessel["drive"][0].update(serial=str(bench.drive.port.link), timeout_s=0.5)
    bench.db = folder / "trials.db"
    bench.vessel = vessel | {"instruments": bench.vessel["instruments"],
                             "log": {"path": "trials.db"}, "control": {"socket": "socket"}}
    with closing(bench):
        yield bench


def replay(cox_path, log):
    """The exit code says only whether today's pilot would have steered the same."""
    done = subprocess.run([cox_path, "replay", log, "--json"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def test_every_frame_replays_with_the_logged_chart_policies_and_sets(build):
    result = replay(build / "bin/cox", "trials.db")
    assert (result["runs"], result["unreachable"]) == (3, 0)
    assert result["frames"] == PRINTED["rows"]["frames"]
    outdated = [note for note in result["stand_ins"] if "planner of another release" in note]
    assert len(outdated) == 3
    assert len(result["stand_ins"]) - len(outdated) == len(VALUES) - len(today(VALUES)) + sum(
        pair in CHOICES_TODAY for pair in {*VALUES.items(), ("planner.algorithm", "rrt-star")})


def test_the_log_is_listed_exported_and_reported(cox, folder):
    before = tables("trials.db")
    assert_holds(cox.json("log", "trials.db"), PRINTED["log"])
    events = [event for run in "123"
              for event in cox.json("log", "events", "trials.db", "--run", run)]
    assert [event["text"] for event in events] == [row["text"] for row in before["events"]]
    track = cox("log", "export", "trials.db", "--run", 1).stdout.splitlines()
    assert [track[0], track[1], track[-1]] == PRINTED["log export"]
    for table, options in [("estimates", []), ("fixes", ["--fixes"])]:
        lines = cox("log", "export", "trials.db", "--run", 3, *options).stdout.splitlines()
        assert len(lines) - 1 == sum(row["run"] == 3 for row in before[table])
    cox("report", "trials.db", "--out", "report.html")
    assert "dogleg in sea state 2" in (folder / "report.html").read_text()
    assert_keeps("trials.db", before)


def test_the_log_merges_whole(cox, build):
    cox("log", "merge", "trials.db", "--out", "fleet.db")
    assert_keeps("fleet.db", tables("trials.db"))
    assert replay(build / "bin/cox", "fleet.db") == replay(build / "bin/cox", "trials.db")


def test_the_hull_of_the_bench_is_found_in_the_log(cox):
    [fit] = cox.json("identify", "trials.db", "--run", 3)
    assert fit["parameters"]["vessel.max_speed_mps"] == pytest.approx(7.7, rel=0.15)
    assert fit["parameters"]["vessel.turning_radius_m"] == pytest.approx(17, rel=0.3)


def test_evolution_adds_a_trial_to_the_log(cox):
    before = tables("trials.db")
    cox("evolve", "course.yaml", "--trials", 1, "--laps", 1, "--db", "trials.db",
        "--config", "vessel.yaml", "--set", "guidance.lookahead_m=35")
    assert len(tables("trials.db")["legs"]) == len(before["legs"]) + 1
    assert_keeps("trials.db", before)


def test_each_set_has_the_values_that_were_stored(cox):
    assert_holds(cox.json("params", "list", "--db", "trials.db"), PRINTED["params list"])
    for row in tables("trials.db")["parameter_sets"]:
        exported = json.loads(cox("params", "export", row["version"], "--db", "trials.db").stdout)
        assert_holds(exported["parameters"], today(json.loads(row["parameters"])))


def imported(cox, folder, values):
    (folder / "set.json").write_text(json.dumps(
        json.loads((STORED / "set.json").read_text()) | {"parameters": values}))
    [result] = cox.json("params", "import", "set.json", "--db", "trials.db")
    return json.loads(cox("params", "export", result["version"], "--db", "trials.db").stdout)


def test_every_parameter_keeps_its_name_its_range_and_its_choices(cox, folder):
    assert VALUES.keys() == PRINTED["ranges"].keys() | PRINTED["choices"].keys()
    choices = {name: [{"true": True, "false": False}.get(word, word) for word in words]
               for name, words in PRINTED["choices"].items() if name != "guard.enabled"}
    for turn in range(max(map(len, choices.values()))):
        values = VALUES | {name: options[turn % len(options)]
                           for name, options in (PRINTED["ranges"] | choices).items()}
        assert_holds(imported(cox, folder, values)["parameters"], today(values))
    assert_holds(imported(cox, folder, VALUES)["parameters"], today(VALUES))


def test_the_policy_and_its_history(cox, folder):
    [entry] = json.loads((STORED / "active.policy.history/history.json").read_text())["entries"]
    [shown] = cox.json("policy", "show", "--config", "vessel.yaml")
    assert_holds(shown, {"method": "d3qn", "checksum": entry["checksum"]})
    assert_holds(shown["history"][0], json.loads(json.dumps(entry), parse_int=float))
    activated = time.strftime("%F %T UTC", time.gmtime(entry["utc_s"]))
    assert activated in cox("policy", "show", "--config", "vessel.yaml").stdout
    cox("policy", "revert", "--config", "vessel.yaml")
    [shown] = cox.json("policy", "show", "--config", "vessel.yaml")
    assert_holds(shown, {"method": "ddpg", "checksum": entry["replaced"], "history": [{}, {}]})


def test_the_mission(cox):
    assert_holds(cox.json("mission", "show", "mission.yaml"), PRINTED["mission show"])


def test_the_tokens_still_admit_their_owners(cox, build, folder):
    assert_holds(cox.json("token", "list", "--keys", folder), PRINTED["token list"])
    with Console(build, folder, "--db", "trials.db", "--tokens-only") as console:
        for (name, role), token in TOKENS.items():
            assert_holds(console.ask("/api/session", token=token), {"name": name, "role": role})
        console.ask("/api/session", status=401)


def test_coxd_takes_over_the_log_the_baseline_and_the_stop(rig):
    before = tables("trials.db")
    status = rig.start(fast=True).status()
    assert (status["mode"], status["run"]) == ("stopped", 4)
    assert status["params"]["version"] == status["params"]["baseline"] == 3
    assert_holds(rig.ask("params.get")["values"], today(VALUES))
    rig.order("release")
    until(lambda: not Path("trials.db-stopped").exists())
    rig.stop()
    assert_keeps("trials.db", before)


def assert_has_fields(new, old):
    for key, value in old.items():
        assert key in new
        if isinstance(value, dict) and new[key] is not None:
            assert_has_fields(new[key], today(value) if key == "values" else value)


def test_each_request_is_obeyed_and_its_reply_has_the_released_fields(rig):
    rig.start(fast=True).order("release")
    rig.await_ready()
    added = 0
    for line in (STORED / "exchanges.jsonl").read_text().splitlines():
        current = rig.status()["params"]["current"]
        line = line.replace('"CURRENT"', str(current)).replace('"ADDED"', str(added))
        exchange = json.loads(line)
        reply = rig.ask(**exchange["request"])
        assert reply["ok"], (exchange["request"], reply)
        assert_has_fields(reply, exchange["reply"])
        added = reply["version"] if exchange["request"]["request"] == "params.add" else added
