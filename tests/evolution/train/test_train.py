"""cox train and cox policy, as a user runs them."""

import hashlib
import json
import re
import shlex
import shutil
import signal
import subprocess
import time
from array import array
from xml.etree import ElementTree

import pytest

TINY = """
steps: 900
environments: 2
decisions_per_step: 10
network: {width: 16, option_width: 16}
learning: {batch: 4, updates_per_step: 0.02, warm_up_steps: 100}
replay: {capacity: 2000}
scenes: {least_hazards: 2, most_hazards: 4, harbour_share: 0}
evaluation: {count: 3, episodes: 1}
"""
SHORT = {"steps": 150, "learning.warm_up_steps": 20, "replay.capacity": 500,
         "scenes.harbour_share": 0, "evaluation.count": 1, "evaluation.episodes": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.yaml").write_text(TINY)
    (tmp_path / "boat.yaml").write_text("policy: active.policy\n")
    return tmp_path


@pytest.fixture
def shipped(source):
    return (source / "config/policies/ddpg.policy").read_bytes()


def edited(policy, old, new):
    body = policy[:-32].replace(old, new, 1)
    assert body != policy[:-32]
    return body + hashlib.sha256(body).digest()


@pytest.mark.parametrize("agent, settings", [
    ("d3qn", "learning: {batch: 4, warm_up_steps: 20}\nreplay: {capacity: 500, ranked: true}"),
    ("ppo", "learning: {batch: 16, horizon: 50, epochs: 1}")])
def test_the_other_agents_repeat_and_their_policy_sails(cox, folder, agent, settings):
    (folder / "other.yaml").write_text(
        "steps: 150\nenvironments: 2\ndecisions_per_step: 20\nevaluation: {count: 1, episodes: 1}\n"
        "scenes: {least_hazards: 2, most_hazards: 4, harbour_share: 0}\n" + settings)
    cox("train", agent, "--training", "other.yaml", "--threads", 1)
    cox("train", agent, "--training", "other.yaml", "--threads", 3, "--out", "active.policy")
    assert (folder / "active.policy").read_bytes() == (folder / f"{agent}.policy").read_bytes()
    assert cox.json("policy", "show", "active.policy")[0]["method"] == agent

    # The vessel's own policy takes the place of one shipped policy, and of no other.
    def sail(method, *config):
        return cox.json("sim", "--family", "dense-10", "--count", 1, "--set",
                        f"avoid.method={method}", *config)

    assert sail(agent, "--config", "boat.yaml") != sail(agent)
    assert sail("ddpg", "--config", "boat.yaml") == sail("ddpg")


def test_a_network_too_large_to_run_aboard_is_refused(cox, folder):
    (folder / "large.yaml").write_text("network: {memory: 512}")
    refusal = cox("train", "ppo", "--training", "large.yaml", code=2)
    assert "too large to run aboard" in refusal.stderr


def test_a_run_keeps_its_best_policy_and_repeats_on_any_threads(cox, folder):
    train = ("train", "ddpg", "--training", "tiny.yaml", "--seed", 3)
    (result,) = cox.json(*train, "--threads", 1)
    assert result["steps"] >= 900 and result["updates"] > 0 and result["updates_per_s"] > 0
    assert result["best"] == max(reversed(result["curve"]),
                                 key=lambda point: (point["arrived_share"], point["mean_return"]))
    assert sorted(path.name for path in folder.glob("ddpg*")) == ["ddpg.policy", "ddpg.policy.svg"]
    ElementTree.parse("ddpg.policy.svg")

    provenance = cox.json("policy", "show", "ddpg.policy")[0]["provenance"]
    assert provenance["seed"] == 3 and provenance["settings"]["learning.batch"] == 4
    assert provenance["evaluation"]["steps"] == result["best"]["steps"]

    cox(*train, "--threads", 3, "--out", "again.policy")
    assert (folder / "again.policy").read_bytes() == (folder / "ddpg.policy").read_bytes()


def test_the_shortest_run_still_learns(cox):
    (result,) = cox.json("train", "ddpg", "--training", "tiny.yaml", "--steps", 1)
    assert result["best"]["updates"] > 0


def test_an_interrupted_run_resumes(cox, build, folder):
    (folder / "tiny.yaml").write_text(TINY.replace("900", "2400").replace("count: 3", "count: 5"))
    train = ("train", "ddpg", "--training", "tiny.yaml")
    with subprocess.Popen([build / "bin/cox", *train], stderr=subprocess.PIPE, text=True) as first:
        while not (folder / "ddpg.policy").exists():
            assert first.poll() is None
            time.sleep(0.005)
        first.send_signal(signal.SIGINT)
        assert "--resume" in first.communicate()[1] and first.returncode == 1
    checkpoint = (folder / "ddpg.policy.checkpoint").read_bytes()

    assert "unfinished run" in cox(*train, code=2).stderr
    assert "its seed" in cox(*train, "--resume", "--seed", 2, code=2).stderr
    (result,) = cox.json(*train, "--resume")
    assert result["steps"] >= 2400
    assert b'"curve":[{"steps":%d,' % result["curve"][0]["steps"] in checkpoint


@pytest.mark.parametrize("text, message", [
    ("learning:\n  discont: 0.9\n", "bad.yaml:2"),
    ("replay: {capacity: 5}\n", "bad.yaml:1"),
    ("scenes: {least_hazards: 100}\n", "is over scenes.most_hazards"),
])
def test_a_bad_training_file_is_refused(cox, folder, text, message):
    (folder / "bad.yaml").write_text(text)
    assert message in cox("train", "ddpg", "--training", "bad.yaml", code=2).stderr


def test_a_bad_agent_or_place_is_refused_before_training(cox):
    assert "there are ddpg, d3qn and ppo" in cox("train", "dqn", code=2).stderr
    assert "nowhere/x" in cox("train", "ddpg", "--out", "nowhere/x", code=1).stderr


def test_a_damaged_policy_is_named_and_the_fallback_sails(cox, source, folder, shipped):
    (folder / "active.policy").write_bytes(shipped[:-100] + b"?" + shipped[-99:])
    done = cox("sim", source / "config/scenarios/imazu-01.yaml", "--config", "boat.yaml", "--json")
    assert "active.policy: the checksum is wrong" in done.stderr
    result = json.loads(done.stdout)
    assert result["arrived"] and result["fallback_share"] > 0.9

    (folder / "later.policy").write_bytes(edited(shipped, b"policy 1\n", b"policy 2\n"))
    assert "later format" in cox("policy", "show", "later.policy", code=2).stderr


def test_activation_is_checked_recorded_and_reversible(cox, source, folder, shipped):
    boat = ("--config", "boat.yaml")
    active = folder / "active.policy"
    good = edited(shipped, b'"release":"', b'"release":"x')
    (folder / "good.policy").write_bytes(good)
    # With the signs of its last layer changed, d3qn gives the order that it likes least.
    d3qn = (source / "config/policies/d3qn.policy").read_bytes()
    layer = array("f", d3qn[-32 - 4 * 33:-32])
    (folder / "bad.policy").write_bytes(
        edited(d3qn, layer.tobytes(), array("f", (-weight for weight in layer)).tobytes()))

    assert "never replaced" in cox("policy", "activate", "good.policy", code=2).stderr
    refusal = cox("policy", "activate", "bad.policy", "--scenes", 1, *boat, code=1)
    assert "bad.policy is refused" in refusal.stderr and not active.exists()
    cox("policy", "check", "good.policy", "--scenes", 1, *boat)
    assert not active.exists()

    # Training cannot put a policy aboard, whether or not it is told of the vessel.
    assert "active policy" in cox("train", "ddpg", "--out", "./active.policy", *boat, code=2).stderr
    cox("policy", "activate", "good.policy", "--scenes", 1, *boat)
    assert "active policy" in cox("train", "ddpg", "--out", active, code=2).stderr
    assert active.read_bytes() == good
    cox("policy", "revert", *boat)
    assert active.read_bytes() == shipped
    assert "nothing to go back to" in cox("policy", "revert", *boat, code=1).stderr

    activation, reversal = cox.json("policy", "show", *boat)[0]["history"]
    assert activation["checksum"] == reversal["replaced"] == good[-32:].hex()
    assert activation["trial"]["candidate"]["arrivals"] == 1
    assert "revert" in cox("policy", "show", *boat).stdout


def test_a_released_policy_cannot_sail_and_the_command_that_it_names_retrains_it(
        cox, source, folder):
    old = folder / "ana's boat.policy"
    shutil.copy(source / "tests/released/0.1.0/active.policy", old)
    (folder / "boat.yaml").write_text(f'policy: "{old.name}"\navoid: {{method: d3qn}}\n')
    boat = ("--config", "boat.yaml")
    [before] = cox.json("policy", "show", *boat)
    assert not before["can_sail"]

    sailed = cox("sim", source / "config/scenarios/imazu-01.yaml", *boat, "--json")
    result = json.loads(sailed.stdout)
    assert result["arrived"] and result["fallback_share"] > 0.9
    assert "cannot sail" in sailed.stderr and "rollout" in sailed.stderr
    assert "cannot sail" in cox("policy", "check", old, code=2).stderr
    [command] = re.findall(r"`cox (train .*?)`", sailed.stderr)
    assert command in cox("policy", "show", *boat).stderr

    assert "use `cox train d3qn`" in cox("train", "ppo", "--like", old, code=2).stderr
    (folder / "short.yaml").write_text(
        "".join(f"{name}: {value}\n" for name, value in SHORT.items()))
    cox(*shlex.split(command), "--training", "short.yaml")
    [after] = cox.json("policy", "show", "retrained.policy")
    assert after["can_sail"] and after["method"] == before["method"]
    was, now = before["provenance"], after["provenance"]
    assert now["seed"] == was["seed"]
    assert (was["settings"] | SHORT).items() <= now["settings"].items()
    assert all(now["vessel"][name] == value
               for name, value in was["vessel"].items() if name.startswith("vessel."))


def test_like_takes_the_seed_settings_and_vessel_of_a_policy(cox, folder):
    (folder / "slow.yaml").write_text("vessel: {cruise_speed_mps: 3.1}\n")
    cox("train", "ddpg", "--training", "tiny.yaml", "--steps", 200, "--seed", 7,
        "--config", "slow.yaml")
    cox("train", "ddpg", "--like", "ddpg.policy", "--out", "again.policy")
    assert (folder / "again.policy").read_bytes() == (folder / "ddpg.policy").read_bytes()


def test_activation_keeps_a_policy_that_cannot_sail(cox, source, folder, shipped):
    old = (source / "tests/released/0.1.0/active.policy").read_bytes()
    (folder / "active.policy").write_bytes(old)
    (folder / "new.policy").write_bytes(shipped)
    cox("policy", "activate", "new.policy", "--scenes", 1, "--config", "boat.yaml")
    assert "cannot sail" in cox("policy", "revert", "--config", "boat.yaml").stderr
    assert (folder / "active.policy").read_bytes() == old
