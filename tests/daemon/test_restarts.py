"""What outlasts the end of coxd, and what the boat does next."""

import json
import os
import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress

import pytest

from rig import ENABLE, FAULTS, THROTTLE, may, position, until

KILLS = int(os.environ.get("COX_KILLS", 10))
HOME = position(-20, -30)


def restart(rig, how=signal.SIGKILL, *arguments):
    rig.stop(how)
    return rig.start(*arguments, fast=True).status()


def alarms(rig):
    return " ".join(event["text"] for event in rig.ask("status", events_after=0)["events"]
                    if event["level"] == "alarm")


def after(rig, seconds):
    """The status, that long from now on the boat's clock."""
    end_s = rig.status()["time_s"] + seconds
    return until(lambda: (status := rig.status())["time_s"] > end_s and status)


def approve_clearance(cox, metres):
    [staged] = cox.json("params", "set", f"safety.clearance_m={metres}")
    cox("params", "approve", staged["version"])


def clearance(rig):
    return rig.ask("params.get")["values"]["safety.clearance_m"]


def test_a_crash_ends_in_station_and_a_clean_restart_in_an_alarm(rig, cox):
    rig.start(fast=True).await_ready()
    rig.order("home", **HOME)
    fence = {"inclusion": True, "vertices": [position(0, 0)], "radius_m": 9000}
    rig.order("mission", mission={"name": "é", "return_home": True, "return_speed_mps": 2,
                                  "waypoints": [position(0, 40), position(0, 5000)],
                                  "fences": [fence]})
    rig.order("arm")
    until(lambda: rig.status()["mission"]["reached"] == 1)
    before = rig.ask("status", detail=True)["mission"] | {"paused": True}
    assert before["plan"]["return_speed_mps"] == 2
    for how, mode, alarm in ((signal.SIGKILL, "station", "crashed under way"),
                             (signal.SIGTERM, "disarmed", "drifts"),
                             (signal.SIGKILL, "disarmed", "")):
        restart(rig, how)
        rig.await_ready()
        status = after(rig, 2)
        assert (status["mode"], status["home"]) == (mode, HOME)
        assert rig.ask("status", detail=True)["mission"] == before
        assert alarm in alarms(rig) and (alarm or not alarms(rig))
    said = cox("arm").stdout
    assert "keeping station" in said and "home is kept from before" in said
    assert "waypoint 2 of 2" in cox("resume").stdout
    rig.stop()
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0


def test_a_link_that_is_down_after_a_crash_still_has_its_failsafe(rig):
    rig.vessel["failsafe"] = {"link_s": 20}
    rig.start(fast=True).set_out()
    rig.ask("heartbeat")
    after(rig, 10)
    restart(rig)
    until(lambda: "link" in rig.status()["failsafes"])


def test_crashes_in_a_row_are_bounded(rig):
    rig.start(fast=True).set_out()
    for _ in range(3):
        restart(rig)
        until(lambda: rig.status()["mode"] == "station")
    restart(rig)
    assert after(rig, 10)["mode"] == "disarmed" and "keeps crashing" in alarms(rig)


def edit_copy(rig, **changes):
    copy = rig.folder / "socket.state"
    state = json.loads(copy.read_text())
    copy.write_text(json.dumps(state | {key: edit(state[key]) for key, edit in changes.items()}))


@pytest.mark.parametrize("case, words", [
    ("setting", "restart.keep_station"), ("late", "too long ago"), ("reboot", "before this boot"),
    ("manual", "by hand"), ("halted", "halted"), ("checks", "checks have failed"),
    ("disarmed", "crashed")])
def test_other_crashes_end_disarmed_with_an_alarm(rig, case, words):
    rig.vessel["restart.keep_station"] = case != "setting"
    rig.start(fast=True).set_out()
    if case == "manual":
        rig.order("arm-manual")
    if case == "halted":
        rig.registers.values[FAULTS] = 4
        until(lambda: rig.status()["mode"] == "halted")
        rig.registers.values[FAULTS] = 0
        after(rig, 3)
    rig.stop(signal.SIGKILL)
    if case == "late":
        edit_copy(rig, alive_s=lambda alive_s: alive_s - 31)
    if case == "reboot":
        edit_copy(rig, boot=str.swapcase)
    rig.registers.values[FAULTS] = 4 * (case in ("checks", "disarmed"))
    rig.start(fast=True)
    if case == "disarmed":
        rig.order("disarm")
    else:
        until(lambda: words in alarms(rig))
    rig.registers.values[FAULTS] = 0
    rig.await_ready()
    assert after(rig, 3)["mode"] == "disarmed" and rig.registers[ENABLE] == 0
    assert words in alarms(rig)


def test_a_mission_from_before_this_boot_waits_for_resume(rig):
    rig.start(fast=True).order("mission", mission={"waypoints": [position(0, 3000)]})
    assert not restart(rig)["mission"]["paused"]
    rig.order("home", **HOME)
    rig.stop(signal.SIGKILL)
    edit_copy(rig, boot=str.swapcase)
    rig.start(fast=True).await_ready()
    rig.order("arm")
    assert rig.status()["mode"] == "station"


def test_a_damaged_log_takes_nothing_with_it(rig, cox):
    rig.start(fast=True).await_ready()
    approve_clearance(cox, 40)
    rig.order("home", **HOME)
    rig.stop()
    damaged = b"no database" * 400
    rig.db.write_bytes(damaged)
    rig.vessel["planner"] = {"step_m": 50}
    rig.start(fast=True)
    assert clearance(rig) == 40 and "no trial log" in alarms(rig)
    assert "disarmed" in cox("status").stdout
    until(lambda: rig.ask("order", order="arm-manual")["ok"])
    until(lambda: rig.ask("order", order="station")["ok"])
    cox("return")
    rig.ask("event", topic="bench", level="alarm", text="wrong")
    cox("stop")
    rig.stop(signal.SIGKILL)
    assert rig.db.read_bytes() == damaged
    for path in [*rig.folder.glob("trial.db*"), rig.folder / "socket.state"]:
        path.rename(rig.folder / f"aside-{path.name}")
    assert rig.start(fast=True).status()["mode"] == "stopped"
    assert clearance(rig) == 40 and rig.ask("params.get")["values"]["planner.step_m"] == 50
    cox("release")
    assert "pass `cox bench`" in cox("arm", code=1).stderr
    assert cox.json("params", "show", "baseline")[0]["parameters"]["safety.clearance_m"] == 40


def test_damage_anywhere_in_the_log_leaves_the_start_and_the_limits(rig, cox):
    rig.start(fast=True).set_out()
    approve_clearance(cox, 40)
    rig.order("disarm")
    rig.stop()
    state = rig.folder / "state-trial.json"
    whole, saved, noise = rig.db.read_bytes(), state.read_text(), random.Random(KILLS)
    for _ in range(KILLS):
        damaged = bytearray(whole[:noise.choice((len(whole), noise.randrange(len(whole))))])
        for _ in range(8):
            start = noise.randrange(40) * 4096 + noise.choice((0, 3000))
            damaged[start:start + 1000] = noise.randbytes(1000)
        for side in rig.folder.glob("trial.db-*"):
            side.unlink()
        rig.db.write_bytes(damaged)
        state.write_text(saved)
        rig.start(fast=True)
        until(lambda: rig.ask("order", order="arm-manual")["ok"])
        assert clearance(rig) == 40 and rig.status()["mission"]["waypoints"] == 1
        rig.stop()


def test_a_log_without_a_readable_state_file_gives_the_baseline_and_the_stop(rig, cox):
    """As after an upgrade from a release that had no state file."""
    state = rig.folder / "state-trial.json"
    rig.start(fast=True)
    approve_clearance(cox, 40)
    cox("stop")
    rig.stop()
    whole = state.read_text()
    for text in (None, whole[:-9], whole.replace('_m": 40.0', '_m": 10.0'),
                 whole.replace('"version": 1', '"version": 2')):
        state.write_text(text) if text else state.unlink()
        assert rig.start(fast=True).status()["mode"] == "stopped" and clearance(rig) == 40
        if text:
            assert "been renamed" in alarms(rig)
            assert text in [path.read_text() for path in rig.folder.glob("*.damaged-*")]
        rig.stop()


def test_a_daemon_with_another_log_shares_no_state(rig):
    rig.start(fast=True).set_out()
    status = restart(rig, signal.SIGKILL, "--db", rig.folder / "other.db")
    assert (status["mode"], status["mission"], alarms(rig)) == ("disarmed", None, "")


@pytest.mark.parametrize("trouble", ["full", "read-only"])
def test_a_bad_disk_leaves_the_helm_station_and_return(rig, cox, trouble):
    disk = rig.folder / "disk"
    disk.mkdir()
    spoil = {"full": 'cat /dev/zero >"$0/filler"', "read-only": 'mount -o remount,ro "$0"'}[trouble]
    script = f'mount -t tmpfs -o size=1m none "$0" && {{ {spoil}; exec "$@"; }}'
    mount = ["unshare", "-rm", "sh", "-c", script, disk]
    if not may(*mount, "true"):
        pytest.skip("this machine allows no private file system")
    rig.start("--db", disk / "trial.db", wrapper=mount, fast=True)
    until(lambda: "a power cut would lose" in alarms(rig))
    assert "no trial log" in alarms(rig)
    rig.order("home", **HOME)
    rig.order("mission", mission={"waypoints": [position(0, 3000)]})
    cox("stop")
    cox("release")
    until(lambda: rig.ask("order", order="arm-manual")["ok"])
    until(lambda: rig.ask("order", order="manual", throttle=0.2, steering=0)["ok"]
          and rig.registers[THROTTLE] > 0)
    until(lambda: rig.ask("order", order="station")["ok"])
    cox("return")
    rig.stop(signal.SIGKILL)
    rig.start("--db", disk / "trial.db", wrapper=mount, fast=True)
    until(lambda: rig.status()["mode"] == "station")
    assert rig.status()["home"] == HOME and rig.status()["mission"]["waypoints"] == 1


class Crew:
    """Gives orders at random until the daemon is killed. For each thing that must last, it keeps
    the values that may be found: the last one acknowledged, and one that was on its way."""

    def __init__(self, rig, seed):
        self.rig, self.random, self.missions, self.reached = rig, random.Random(seed), 0, 0
        self.may_be = {"mission": set(), "home": set(), "mode": set(), "clearance": set()}
        self.doing = None

    def ask(self, thing, value, request, **fields):
        known, self.doing = set(self.may_be[thing]), fields.get("order", request)
        self.may_be[thing].add(value)
        self.may_be[thing] = {value} if self.rig.ask(request, **fields)["ok"] else known
        self.doing = None

    def load(self):
        self.missions += 1
        name, hull = str(self.missions), self.rig.hull
        count = self.random.choice((3, 100, 1000))
        points = [position(hull.east_m, hull.north_m + 10 + 3 * leg) for leg in range(count)]
        self.reached = 0
        self.ask("mission", name, "order", order="mission",
                 mission={"name": name, "waypoints": points})

    def move_home(self):
        home = position(self.rig.hull.east_m, self.rig.hull.north_m)
        self.ask("home", home["lat"], "order", order="home", **home)

    def approve(self):
        metres = self.random.uniform(14, 20)
        version = self.rig.ask("params.add", by="operator", values={"safety.clearance_m": metres},
                               base=self.rig.status()["params"]["current"])["version"]
        self.ask("clearance", metres, "params.mark", by="operator", version=version,
                 state="approved")

    def stop(self):
        self.ask("mode", "stopped", "order", order="stop")
        time.sleep(self.random.uniform(0, 0.03))
        self.set_out()

    def set_out(self):
        self.ask("mode", "disarmed", "order", order="release")
        self.ask("mode", "station", "order", order="arm")
        self.rig.ask("order", order="resume")

    def watch(self):
        reached = self.rig.status()["mission"]["reached"]
        time.sleep(0.1)
        self.reached = reached

    def work(self):
        with suppress(OSError, ValueError):  # killed
            while True:
                self.random.choice((self.load, self.move_home, self.approve, self.stop,
                                    self.watch, self.watch, self.watch))()


def test_kills_at_sea_end_in_a_safe_state_with_the_mission_kept(rig, cox, capsys):
    """COX_KILLS sets their number. Every fifth is followed by another during the start."""
    moments, crew, tally = random.Random(KILLS), Crew(rig, KILLS), Counter()
    rig.start(fast=True).await_ready()
    for job in (crew.move_home, crew.load, crew.approve):
        job()
    for number in range(KILLS):
        crew.set_out()
        worker = threading.Thread(target=crew.work)
        worker.start()
        time.sleep(moments.uniform(0, 0.8))
        rig.coxd.kill()
        during = crew.doing or "sailing"
        rig.stop(signal.SIGKILL)
        worker.join()
        if number % 5 == 4:
            rig.launch("--clock", rig.folder / "clock")
            time.sleep(moments.uniform(0, 0.05))
            rig.stop(signal.SIGKILL)
        rig.start(fast=True).await_ready()
        status = after(rig, 1)
        found = {"mission": status["mission"]["name"], "home": status["home"]["lat"],
                 "mode": status["mode"], "clearance": clearance(rig)}
        assert all(found[thing] in crew.may_be[thing] for thing in found), (found, crew.may_be)
        assert status["mission"]["reached"] >= crew.reached
        if status["mode"] == "station":
            assert "crashed under way" in alarms(rig)
        else:
            assert rig.registers[THROTTLE] == rig.registers[ENABLE] == 0
        crew.may_be = {thing: {value} for thing, value in found.items()}
        crew.doing = None
        tally.update([f"ended {status['mode']}", f"during {during}"])
        tally["with progress"] += status["mission"]["reached"] > 0
    rig.stop()
    with capsys.disabled():
        print(f"{KILLS} kills at sea:", dict(sorted(tally.items())))
    assert rig.rows("PRAGMA integrity_check") == [("ok",)]
    assert cox.json("replay", rig.db)[0]["mismatches"] == 0
