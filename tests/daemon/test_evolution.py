"""cox evolve --online and cox params, beside the real coxd."""

import json
import shutil
import subprocess

import pytest

from rig import position, until


@pytest.fixture
def start_evolution(rig, build, source):
    rig.vessel["policy"] = str(shutil.copy(source / "config/policies/ddpg.policy", rig.folder))
    rig.vessel["avoid"] = {"method": "rollout"}
    rig.vessel["evolution"] = {"parameters": {"steering.proportional": {"min": 0.6, "max": 1.5}},
                               "prior_trials": 2, "least_score": 0}
    rig.start(fast=True).await_ready()
    started = []

    def start():
        with open(rig.folder / "evolve.txt", "a") as stderr:
            started.append(subprocess.Popen([build / "bin/cox", "evolve", "--online", "--config",
                                             rig.folder / "vessel.yaml"], stderr=stderr))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_course_afloat_is_tuned_until_a_person_steps_in(rig, cox, start_evolution):
    def await_rows(table, more):
        count = f"SELECT count(*) FROM {table}"
        wanted = rig.rows(count)[0][0] + more
        until(lambda: rig.rows(count)[0][0] >= wanted, 120)

    evolution = start_evolution()
    course = rig.folder / "course.yaml"
    corners = [position(0, 110), position(110, 110), position(110, 0), position(0, 0)]
    course.write_text(json.dumps({"version": 1, "waypoints": corners}))
    cox("evolve", course, "--afloat", "--trials", 200)
    assert (rig.status()["mode"], rig.status()["mission"]["waypoints"]) == ("disarmed", 200)
    cox("arm")

    # A proposal is recorded with its refit, and a later leg is sailed on it.
    until(lambda: rig.rows("SELECT 1 FROM refits JOIN legs ON params_version = proposed"), 120)
    assert "rehearsing 4 legs of the course" in (rig.folder / "evolve.txt").read_text()
    candidate, = cox.json("params", "show", 2)
    assert candidate["origin"] == "evolution"
    assert 0.6 <= candidate["parameters"]["steering.proportional"] <= 1.5
    assert list(cox.json("params", "diff", 2)[0]["changes"]) == ["steering.proportional"]

    # After a crash it takes up what it knew.
    evolution.kill()
    evolution.wait()
    (known,), = rig.rows("SELECT max(trials) FROM refits")
    evolution = start_evolution()
    await_rows("refits", 1)
    assert rig.rows("SELECT trials FROM refits ORDER BY id DESC")[0][0] > known

    # A person's set is scored but left alone, until approval makes it the baseline to build on.
    own = until(lambda: set_clearance(rig))
    await_rows("scores", 2)
    assert rig.status()["params"]["current"] == own
    cox("params", "approve", own)
    newer = f"SELECT parameters FROM parameter_sets WHERE version > {own}"
    assert json.loads(until(lambda: rig.rows(newer), 120)[0][0])["safety.clearance_m"] == 20

    rig.stop()
    assert evolution.wait(60) == 0


def test_it_rehearses_with_the_policy_of_the_run_whatever_the_file_holds(
        rig, cox, source, start_evolution):
    vessel = rig.folder / "vessel.yaml"
    sailing = cox.json("policy", "show", "--config", vessel)[0]["checksum"]
    shutil.copy(source / "config/policies/ppo.policy", rig.vessel["policy"])
    assert cox.json("policy", "show", "--config", vessel)[0]["checksum"] != sailing

    start_evolution()
    assert until((rig.folder / "evolve.txt").read_text) == f"rehearsing with policy {sailing}\n"


def set_clearance(rig):
    """The new version; or None if evolution staged a set meanwhile, and coxd refused this one."""
    done = subprocess.run([rig.build / "bin/cox", "params", "set", "safety.clearance_m=20",
                           "--json"], capture_output=True, text=True)
    assert done.returncode == 0 or "the current one is" in done.stderr, done.stderr
    return done.stdout and json.loads(done.stdout)["version"]
