"""Approving, rejecting and rolling back: tuning moves, and safety limits and the model stay."""

import pytest

from rig import position, until


def values(rig, version=None):
    found = rig.ask("params.get", **({"version": version} if version else {}))["values"]
    return found["planner.step_m"], found["safety.clearance_m"], found["vessel.yaw_time_s"]


def baseline(rig):
    return values(rig, rig.status()["params"]["baseline"])


def tune(rig, step_m):
    return rig.ask("params.add", by="evolution", base=rig.status()["params"]["current"],
                   values={"planner.step_m": step_m})["version"]


def change(cox, *words):
    return cox.json("params", *words)[0]


@pytest.mark.parametrize("ashore", [False, True])
def test_an_old_tuning_set_takes_back_no_limit(rig, cox, ashore):
    rig.start()
    old = tune(rig, 99)
    change(cox, "reject", old)
    limits = change(cox, "set", "safety.clearance_m=40", "vessel.yaw_time_s=2")["version"]
    named = change(cox, "approve", limits)["changed"]
    assert [item["name"] for item in named] == ["vessel.yaw_time_s", "safety.clearance_m"]
    where = ["--db", rig.db] if ashore else []

    def outcome(*words):
        if ashore:
            rig.stop()
        said = cox("params", *words, *where).stdout
        if ashore:
            rig.start()
        assert values(rig) == baseline(rig)
        return values(rig), "NOT changed" in said

    assert outcome("approve", old) == ((99, 40, 2), True)
    assert outcome("rollback", 1) == ((164, 40, 2), True)
    assert "safety.clearance_m 40 -> 15" in cox("params", "approve", 1, code=1).stderr
    assert outcome("approve", 1, "--confirm", "safety.clearance_m") == ((164, 15, 2), True)


def test_a_limit_among_tuned_values_is_confirmed_by_itself(rig, cox):
    rig.start(fast=True)
    mixed = change(cox, "set", "safety.clearance_m=8", "planner.step_m=70")["version"]
    preview = rig.ask("params.mark", by="operator", version=mixed, state="approved", preview=True)
    assert preview["kept"] == [{"name": "safety.clearance_m", "from": "15", "to": "8"}]
    assert baseline(rig) == (164, 15, 1.5)
    change(cox, "approve", mixed)
    assert (baseline(rig), values(rig)) == ((70, 15, 1.5), (70, 8, 1.5)), "neither limit moves"
    staged = rig.ask("params.stage", by="operator", base=mixed, version=1)
    assert values(rig, staged["current"]) == (164, 8, 1.5)
    change(cox, "approve", mixed, "--confirm", "safety.clearance_m")
    assert baseline(rig) == values(rig) == (70, 8, 1.5)


def test_an_edit_keeps_the_tuned_values(rig, cox):
    rig.start(fast=True)
    tune(rig, 99)
    change(cox, "set", "safety.clearance_m=20")
    assert values(rig) == (99, 20, 1.5)


def test_a_bad_set_ends_in_the_middle_of_a_leg(rig, cox):
    def sails(version):
        return until(lambda: rig.status()["params"]["version"] == version, 5)

    def set_out_anew():
        rig.order("mission", mission={"waypoints": [position(0, 30000)]})
        rig.order("arm")
        start_s = rig.status()["time_s"]
        until(lambda: rig.status()["time_s"] > start_s + 25)

    rig.start(fast=True).await_ready()
    bad = tune(rig, 99)
    set_out_anew()
    tune(rig, 98)  # it waits for the next leg
    assert sails(bad)
    cox("params", "reject", bad)
    assert sails(bad + 1)
    cox("params", "reject", bad + 1)
    assert sails(1)
    cox("params", "approve", bad)
    set_out_anew()
    assert sails(bad)
    assert rig.ask("params.rollback", by="operator", version=1, baseline=3)["code"] == "outdated"
    cox("params", "rollback")
    assert sails(1) and rig.status()["mode"] == "mission"
    rig.stop()
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0
