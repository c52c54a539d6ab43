"""scripts/demo, from end to end: cox boat, gpsd, coxd and evolution."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

import pytest


@pytest.fixture
def demo(source, build, tmp_path):
    started = []

    def start(*arguments):
        environment = {**os.environ, "COX_BUILD": str(build), "TMPDIR": str(tmp_path)}
        started.append(subprocess.Popen([source / "scripts/demo", *arguments], env=environment,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                                        cwd=tmp_path))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.communicate()


def running():
    """The name and the parent of each live process."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = path.read_text().rpartition(") ")
        except OSError:
            continue
        state, parent = tail.split()[:2]
        if state != "Z":
            found[int(path.parent.name)] = head.partition("(")[2], int(parent)
    return found


def descendants(pid, processes):
    children = [child for child, (_, parent) in processes.items() if parent == pid]
    return children + [later for child in children for later in descendants(child, processes)]


def test_it_arrives_refits_and_leaves_a_log_that_replays(demo, cox, tmp_path):
    process = demo("--headless", "--json", "--db", "my trial.db")
    output, messages = process.communicate(timeout=500)
    assert process.returncode == 0, messages
    result = json.loads(output)
    assert (result["arrived"], result["contacts"], result["legs"]) == (True, 0, 4)
    assert result["refits"] >= 1
    assert result["track_m"] > 1.05 * result["straight_m"] and result["clearance_m"] < 100
    assert result["min_distance_m"] < 200

    log = tmp_path / "my trial.db"
    database = sqlite3.connect(log)
    assert database.execute("SELECT text FROM events WHERE topic = 'failsafe'").fetchall() == []
    assert database.execute("SELECT count(DISTINCT params_version) FROM legs").fetchone()[0] > 1
    assert cox.json("replay", log)[0]["mismatches"] == 0
    [picture] = tmp_path.glob("cox-demo.*/voyage.svg")
    assert str(picture) in messages
    words = list(ElementTree.parse(picture).getroot().itertext())
    assert "land" in words and "fairway" in words
    assert any(word.startswith("Ferry") for word in words)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_it(demo, ending):
    process = demo()
    address = next(line for line in process.stderr if line.startswith("Console")).split()[-1]
    page, token = address.split("#token=")
    request = Request(page + "api/session", headers={"Authorization": f"Bearer {token}"})
    with build_opener(ProxyHandler({})).open(request) as reply:
        assert json.load(reply).items() >= {"role": "operator", "live": True}.items()
    armed = next(line for line in process.stderr if line.startswith("Armed"))
    work = Path(armed.split()[-1]).parent.parent
    processes = running()
    family = set(descendants(process.pid, processes))
    assert {"cox", "coxd", "gpsd"} <= {processes[pid][0] for pid in family}
    segments = Path("/proc/sysvipc/shm").read_text().splitlines()[1:]
    assert not family & {int(pid) for segment in segments for pid in segment.split()[4:6]}

    process.send_signal(ending)
    process.wait(timeout=60)
    deadline = time.monotonic() + 60
    while family & running().keys() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not family & running().keys()
    if ending == signal.SIGKILL:
        subprocess.run(["rm", "-r", work], check=True)
    assert not work.exists()


def test_bad_usage(demo):
    for arguments in [["--fast"], ["--db"], ["--db", "absent/trial.db"]]:
        process = demo(*arguments)
        output, messages = process.communicate(timeout=60)
        assert (process.returncode, output) == (2, "") and arguments[0] in messages
