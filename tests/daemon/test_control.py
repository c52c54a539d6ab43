"""The control socket: its limits, and the parameter sets that pass through it."""

import json
import signal
import stat
import subprocess
from contextlib import ExitStack, suppress

from rig import THROTTLE, position, until

HERE = position(0, 100)


def test_bad_requests_are_refused_by_name(rig):
    rig.start(fast=True)
    assert stat.S_IMODE(rig.socket.stat().st_mode) == 0o660
    fence = {"inclusion": True, "vertices": [HERE]}
    corners = [position(*xy) for xy in ((-500, -500), (500, 500), (500, -500), (-500, 500))]
    crossed = {"inclusion": True, "vertices": corners}
    for request, fields, complaint in (
            ("status", {"protocol": 2}, "protocol 1"),
            ("sink", {}, "unknown request 'sink'"),
            ("order", {"order": "fly"}, "not one of"),
            ("order", {"order": "goto", "lat": 91, "lon": 0}, "lat"),
            ("order", {"order": "manual", "throttle": "1", "steering": 0}, "throttle"),
            ("order", {"order": "mission", "mission": {"waypoints": [HERE] * 2001}}, "2000"),
            ("order", {"order": "mission", "mission": {"waypoints": [HERE], "fence": []}}, "fence"),
            ("order", {"order": "mission", "mission": {"waypoints": [HERE], "fences": [fence]}},
             "fence 1: radius_m"),
            ("order", {"order": "mission", "mission": {"waypoints": [HERE], "fences": [crossed]}},
             "crosses itself"),
            ("order", {"order": "recover"}, "not one of"),
            ("event", {"level": "dire", "text": ""}, "level"),
            ("score", {"leg": 1, "score": 0}, "no leg 1")):
        reply = rig.ask(request, **fields)
        assert reply["code"] == "invalid" and complaint in reply["error"], reply
    with rig.connect() as connection:
        for line in (b"arm", b"[]", b"\xff\x00", b"[" * 10000):
            connection.socket.sendall(line + b"\n")
            assert connection.receive()["code"] == "invalid"
        connection.send("event", text="red\x1b[31m\n" + "é" * 200)
        assert connection.receive()["ok"]
        with suppress(ConnectionError):
            connection.socket.sendall(b" " * (2 << 20))
        assert "a line may hold" in connection.receive()["error"]
    assert any(event["text"].startswith("red?[31m?éé") for event in rig.status()["events"])


def test_stalled_clients_cannot_keep_a_stop_out(rig, cox):
    rig.start(fast=True).set_out()
    with ExitStack() as stack:
        for number in range(150):
            connection = stack.enter_context(rig.connect())
            with suppress(ConnectionError):
                if number % 30:
                    connection.socket.sendall(b'{"half a requ')
                else:  # it never reads its replies
                    connection.socket.sendall(b'{"protocol":1,"request":"status"}\n' * 300)
        cox("stop")
        until(lambda: rig.registers[THROTTLE] == 0)


def test_the_shore_link_outlasts_300_clients_and_a_restart(rig, cox, build):
    rig.start()
    with subprocess.Popen([build / "bin/cox", "status", "--watch", "--json"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        try:
            watcher.stdout.readline()
            with ExitStack() as stack:
                for number in range(300):
                    connection = stack.enter_context(rig.connect())
                    with suppress(ConnectionError, ValueError):
                        connection.send("heartbeat" if number % 3 == 0 else "status")
                        connection.receive()
                cox("stop")
                until(lambda: json.loads(watcher.stdout.readline())["mode"] == "stopped")
            rig.stop(signal.SIGKILL)
            rig.start()
            until(lambda: rig.status()["link"]["age_s"] is not None)
        finally:
            watcher.terminate()
        assert watcher.stderr.read().count("trying again") == 1, "only for the restart"


def test_a_deleted_socket_is_made_again(rig, cox):
    rig.start(fast=True).set_out()
    rig.socket.unlink()
    until(rig.is_answering, 5)
    assert stat.S_IMODE(rig.socket.stat().st_mode) == 0o660
    cox("stop")
    until(lambda: rig.registers[THROTTLE] == 0)


def test_one_person_holds_the_helm(rig, cox):
    def steer(name, **wish):
        return rig.ask("order", order="manual", throttle=0.1, steering=0, holder=name, author=name,
                       **wish)

    rig.start(fast=True).await_ready()
    rig.order("arm-manual")
    assert steer("ana")["ok"] and rig.status()["helm"] == {"holder": "ana", "author": "ana"}
    assert steer("bo") == {"ok": False, "code": "held", "error": "ana has manual control"}
    assert steer("bo", take=True)["ok"] and steer("ana")["error"] == "bo has manual control"
    assert steer("bo")["ok"] and "--take" in cox("manual", "--throttle=0", code=1).stderr
    cox("manual", "--throttle=0", "--for=0", "--take")
    assert steer("ana")["ok"], "the command let go"
    until(lambda: steer("bo")["ok"], 5)
    until(lambda: "bo has taken manual control from ana" in rig.journal())


def test_a_section_may_be_written_with_dotted_keys(rig, cox):
    rig.vessel.update({"evolution.enabled": False, "evolution.algorithms.avoid.method": ["apf"]})
    throttle = rig.vessel["drive"][0]["throttle"]
    rig.vessel["drive"][0]["throttle.address"] = throttle.pop("address")
    rig.start(fast=True).set_out()
    rig.vessel["evolution.enabled"] = "perhaps"
    assert "enabled" in cox("evolve", "--online", "--config", rig.write_vessel(), code=2).stderr


def test_evolution_is_kept_within_its_bounds(rig):
    rig.start(fast=True)

    def evolve(request, **fields):
        return rig.ask(request, by="evolution", **fields)

    assert evolve("params.add", base=1, values={"planner.step_m": 99})["version"] == 2
    assert rig.rows("SELECT parent, origin FROM parameter_sets WHERE version = 2") == [
        (1, "evolution")], "stored before it was acknowledged"
    assert evolve("params.add", base=1, values={"planner.step_m": 98})["code"] == "outdated"
    assert "may not" in evolve("params.add", base=2, values={"safety.clearance_m": 5})["error"]
    assert "out of range" in evolve("params.add", base=2, values={"planner.step_m": 0})["error"]
    assert "only a person" in evolve("params.mark", version=2, state="approved")["error"]
    until(lambda: rig.status()["params"]["version"] == 2)
    assert evolve("params.mark", version=2, state="reverted")["current"] == 1
    assert "is the baseline" in evolve("params.mark", version=1, state="reverted")["error"]

    for values, complaint in (({"guard.enabled": False}, "only the simulator"),
                              ({"vessel.draught_m": 2}, "restart")):
        assert complaint in rig.ask("params.add", by="operator", base=1, values=values)["error"]
    assert rig.ask("params.add", by="operator", base=1, values={"safety.clearance_m": 40})["ok"]
    assert "may not" in evolve("params.stage", base=3, version=2)["error"]
    assert "may not" in evolve("params.mark", version=3, state="reverted")["error"]
    assert rig.rows("SELECT count(*) FROM parameter_sets") == [(3,)]


def test_the_baseline_survives_a_restart_and_takes_edits_of_the_vessel_file(rig):
    def restart():
        rig.stop(signal.SIGKILL)
        values = rig.start().ask("params.get")["values"]
        return values["planner.step_m"], values["safety.clearance_m"]

    rig.start()
    rig.ask("params.add", by="evolution", base=1, values={"planner.step_m": 99})
    assert restart() == (164, 15), "only an approved set lasts"
    assert rig.ask("params.mark", by="operator", version=2, state="approved")["ok"]
    assert restart() == (99, 15)
    assert "overrides the vessel file: planner.step_m is 99, not 164" in rig.journal()
    rig.vessel["safety"]["clearance_m"] = 30
    assert restart() == restart() == (99, 30)
    assert rig.journal().count("edited in the vessel file: safety.clearance_m is 30") == 1
    rig.vessel["planner"] = {"step_m": 50}
    assert restart() == (50, 30)


def test_a_baseline_without_a_gearbox_is_not_sailed_with_a_geared_drive(rig):
    rig.vessel["vessel"]["idle_speed_mps"] = 1.2
    rig.start()
    rig.ask("params.add", by="operator", base=1, values={"vessel.idle_speed_mps": 0})
    assert rig.ask("params.mark", by="operator", version=2, state="approved")["ok"]
    rig.stop()
    rig.vessel["drive"][0]["gear"] = {"address": 5, "ahead": 1, "neutral": 0, "astern": 2}
    assert rig.start().ask("params.get")["values"]["vessel.idle_speed_mps"] == 1.2
    assert "in place of baseline 2: drive: a gear needs vessel.idle_speed_mps" in rig.journal()


def test_the_fast_clock_waits_for_whoever_follows_the_legs(rig):
    rig.start(fast=True).await_ready()
    rig.order("mission", mission={"waypoints": [position(0, 40), position(0, 2000)]})
    with rig.connect() as follower:
        follower.send("wait", legs=-1)  # it returns at once, and by then we are following
        follower.receive()
        follower.send("wait", legs=0)
        rig.order("arm")
        while (status := follower.receive())["legs"] == 0:
            follower.send("wait", legs=0)
        assert rig.ask("score", leg=1, score=0.5)["ok"]
        assert rig.ask("refit", trials=1, details={"kernel": "matern"})["ok"]
        assert rig.status()["steps"] == status["steps"]
    until(lambda: rig.status()["steps"] > status["steps"])
    assert rig.rows("SELECT score FROM leg_list WHERE id = 1") == [(0.5,)]
    assert rig.rows("SELECT refits FROM run_list") == [(1,)]
