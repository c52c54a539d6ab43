"""`cox` ashore: the boat's commands over TLS, and pulling its log."""

import hashlib
import http.client
import json
import os
import shutil
import signal
import sqlite3
import ssl
import subprocess
from contextlib import closing

import pytest

from console_rig import HERE, Console, Link, until


@pytest.fixture(scope="module")
def certificate(cox, keys):
    return cox.json("tls", "boat.example", "--keys", keys)[0]


@pytest.fixture(scope="module")
def console(build, keys, boat, tokens, certificate):
    with Console(build, keys, "--config", boat.vessel, "--tls", "--tokens-only") as started:
        yield started


@pytest.fixture
def ashore(console, tokens, certificate, monkeypatch, tmp_path):
    monkeypatch.delenv("COX_SOCKET", raising=False)
    for name, value in (("COX_REMOTE", console.url), ("COX_TOKEN", tokens["ana"]),
                        ("COX_PIN", certificate["pin"]), ("HOME", str(tmp_path))):
        monkeypatch.setenv(name, value)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def change(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_the_certificate_is_what_cox_tls_says(console, certificate, cox, keys):
    context = ssl.create_default_context(cafile=keys / "certificate.pem")
    with closing(http.client.HTTPSConnection("127.0.0.1", console.port, context=context)) as link:
        for host, status in (("boat.example", 200), ("other.example", 403)):
            link.request("GET", "/", headers={"Host": host})
            shown = link.sock.getpeercert(binary_form=True)
            with link.getresponse() as reply:
                assert (reply.status, bool(reply.read())) == (status, True)
    assert hashlib.sha256(shown).hexdigest() == certificate["fingerprint"]
    assert (keys / "key.pem").stat().st_mode & 0o077 == 0
    assert cox.json("tls", "--keys", keys)[0]["pin"] == certificate["pin"]


def test_the_boats_commands_work_from_ashore(cox, boat, ashore):
    cox("check")
    assert "7 waypoints" in cox("mission", HERE / "route.gpx").stdout
    for command, mode in (("arm", "mission"), ("pause", "station"), ("resume", "mission"),
                          ("manual --throttle 0.1 --for 0.3", "manual"), ("stop", "stopped")):
        cox(*command.split())
        assert cox.json("status")[0]["mode"] == boat.status()["mode"] == mode
    assert "latched" in cox("arm", code=1).stderr
    cox("release")


def test_a_viewer_can_watch_from_ashore(build, ashore, tokens):
    with subprocess.Popen([build / "bin/cox", "status", "--watch", "--json"],
                          stdout=subprocess.PIPE,
                          env=os.environ | {"COX_TOKEN": tokens["vic"]}) as watcher:
        first, second = (json.loads(watcher.stdout.readline()) for _ in range(2))
        watcher.terminate()
    assert first["steps"] < second["steps"]


def test_parameters_are_changed_from_ashore(cox, boat, ashore):
    version = cox.json("params", "set", "guidance.lookahead_m=33")[0]["version"]
    cox("params", "approve", version)
    latest = cox.json("params", "list")[-1]
    assert (latest["version"], latest["author"], latest["baseline"]) == (version, "ana", True)
    cox("params", "rollback")
    assert boat.status()["params"]["baseline"] == 1


def test_a_wrong_pin_token_or_boat_sends_no_order(cox, boat, ashore, tokens, keys, tmp_path):
    other = cox.json("tls", "--keys", tmp_path / "other")[0]["pin"]
    for settings, code, words in (
            ({"COX_PIN": other}, 1, "COX_PIN"), ({"COX_PIN": ""}, 1, "COX_PIN"),
            ({"COX_TOKEN": ""}, 1, "COX_TOKEN"), ({"COX_TOKEN": tokens["vic"]}, 1, "operator"),
            ({"COX_SOCKET": str(boat.socket)}, 2, "which boat"),
            ({"COX_REMOTE": "127.0.0.1"}, 2, "https://")):
        assert words in cox("arm", env=os.environ | settings, code=code).stderr
    assert boat.status()["mode"] == "disarmed"


def test_a_log_is_pulled_while_it_is_written(cox, ashore, tmp_path):
    frames = []
    for _ in range(2):
        cox("log", "pull", tmp_path / "copy.db")
        [replay] = cox.json("replay", tmp_path / "copy.db")
        assert replay["mismatches"] == 0
        frames.append(replay["frames"])
    assert 0 < frames[0] <= frames[1]


def test_a_pull_that_keeps_breaking_ends_with_the_same_log(cox, build, reviewer, log, tmp_path):
    whole = cox.json("log", "pull", tmp_path / "whole.db", "--remote", reviewer.url)[0]["bytes"]
    copy, sizes = tmp_path / "copy.db", []
    with Link(reviewer.port) as link:
        command = [build / "bin/cox", "log", "pull", copy, "--remote", link.url]
        # In the chart, which comes early, and twice among the steps.
        for budget in (40000, whole // 3, whole // 4):
            link.budget = link.down + budget
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as pull:
                assert any("trying again" in line for line in pull.stderr)
                pull.send_signal(signal.SIGKILL)
            sizes.append(len(dump(copy)))
        link.budget = link.down + 1000
        with subprocess.Popen(command) as pull:
            until(lambda: link.down > link.budget)
            link.budget = float("inf")
        assert pull.returncode == 0
    assert sizes == sorted(set(sizes)) and dump(copy) == dump(log)
    assert cox.json("log", "pull", copy, "--remote", reviewer.url)[0]["bytes"] < whole / 100


def test_only_new_runs_come_and_only_true_gaps(cox, build, keys, source, log, tmp_path):
    original, copy = shutil.copy(log, tmp_path), tmp_path / "copy.db"
    with Console(build, keys, "--db", original) as console:
        cox("log", "pull", copy, "--remote", console.url)
        cox("sim", source / "config/scenarios/imazu-02.yaml", "--db", original)
        change(original, """DELETE FROM frames WHERE run < 3 OR step < 50;
            INSERT INTO gaps VALUES (1, 0, 99, 'retention'), (3, 0, 49, 'retention')""")
        cox("log", "pull", copy, "--remote", console.url)
        assert [(run["run"], run["gaps"], bool(run["duration_s"]))
                for run in cox.json("log", copy)] == [(1, 0, True), (2, 0, True), (3, 1, True)]

        other = tmp_path / "other.db"
        cox("sim", source / "config/scenarios/imazu-02.yaml", "--db", other)
        before = dump(other)
        assert "another log" in cox("log", "pull", other, "--remote", console.url, code=2).stderr
        assert dump(other) == before
