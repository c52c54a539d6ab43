"""Orders that have no route, a home that cannot be reached, and a planner that dies or hangs."""

import json
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rig import THROTTLE, position, until

ISLAND, LAKE, OPEN_WATER = position(1100, 0), position(1500, 0), position(0, 3000)


def box(west, south, east, north):
    return [position(*xy) for xy in ((west, south), (east, south), (east, north), (west, north))]


@pytest.fixture
def charted(rig):
    """An island with a lake, a kilometre to the east."""
    rings = [[[point["lon"], point["lat"]] for point in ring + ring[:1]]
             for ring in (box(1000, -500, 2000, 500), box(1200, -300, 1800, 300))]
    rig.vessel["chart"] = str(rig.folder / "chart.geojson")
    Path(rig.vessel["chart"]).write_text(json.dumps({"type": "Polygon", "coordinates": rings}))
    return rig


def planners(rig):
    found = set()
    for thread in Path(f"/proc/{rig.coxd.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            found.update(int(child) for child in (thread / "children").read_text().split()
                         if Path(f"/proc/{child}/cmdline").read_text().startswith("cox-planner"))
    return found


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


def planner(rig):
    """The route worker's child, while no order is being checked."""
    [child] = until(lambda: planners(rig))
    until(lambda: "sleeping" in Path(f"/proc/{child}/status").read_text()
          and Path(f"/proc/{child}/comm").read_text() == "cox-planner\n")
    return child


def refusal(rig, order, **fields):
    before = rig.status()
    reply = rig.ask("order", order=order, **fields)
    after = rig.status()
    assert not reply["ok"]
    assert (after["mode"], after["mission"]) == (before["mode"], before["mission"])
    return reply["error"]


def text(rig, order, **fields):
    reply = rig.ask("order", order=order, **fields)
    assert reply["ok"], reply
    return reply["text"]


def has_route(rig):
    return (rig.ask("status", detail=True)["route"] or {}).get("points")


def test_an_order_with_no_route_is_refused_and_the_boat_goes_on(charted):
    rig = charted.start()
    rig.await_ready()
    rig.order("mission", mission={"waypoints": [LAKE, OPEN_WATER, LAKE, ISLAND]})
    assert "no route to waypoint 1: no gap" in refusal(rig, "arm")
    rig.order("skip")
    assert "home" not in text(rig, "arm")
    until(lambda: rig.registers[THROTTLE] > 0)
    assert "on a hazard" in refusal(rig, "goto", **ISLAND)
    assert "no gap" in refusal(rig, "goto", **LAKE)
    assert "waypoint 3" in refusal(rig, "skip")
    assert "waypoint 1" in refusal(rig, "mission", mission={"waypoints": [LAKE]})
    wall = {"inclusion": False, "vertices": box(-100, 2900, 100, 3100)}
    assert "fence" in refusal(rig, "mission", mission={"waypoints": [OPEN_WATER], "fences": [wall]})
    assert rig.status()["mode"] == "mission" and rig.registers[THROTTLE] > 0

    rig.order("pause")
    rig.order("skip")
    assert "waypoint 3" in refusal(rig, "resume")
    rig.order("goto", **position(2500, 0))
    assert rig.status()["mode"] == "goto"


def test_arming_and_returning_say_how_near_home_the_boat_can_get(charted):
    rig = charted.start()
    rig.await_ready()
    fence = {"inclusion": True, "vertices": box(-900, 200, 900, 4000)}
    rig.order("mission", mission={"waypoints": [OPEN_WATER], "fences": [fence]})
    reply = text(rig, "arm")
    assert "home cannot be reached" in reply and "a return ends 215 m from it" in reply
    assert "ends 515 m from it" in text(rig, "home", **position(0, -300))
    assert "ends 515 m from it" in text(rig, "return")
    assert rig.status()["mode"] == "return"
    assert "cannot" not in text(rig, "home", **position(0, 500))
    rig.order("mission", mission={"waypoints": [OPEN_WATER]})
    assert "ends 515 m from it" in text(rig, "home", **LAKE)
    until(lambda: "home cannot be reached" in rig.journal())


def hold_up_a_goto(rig, connection):
    """Stops the process that checks it, and returns its id. It is tried until that is in time."""
    while True:
        others = {planner(rig)}
        connection.send("order", order="goto", **position(2500, 0))
        deadline = time.monotonic() + 1
        while not (new := planners(rig) - others) and time.monotonic() < deadline:
            pass
        with suppress(ProcessLookupError):
            for child in new:
                os.kill(child, signal.SIGSTOP)
                time.sleep(0.2)
                if is_running(child):
                    return child
        connection.receive()


def test_an_order_that_is_being_checked_neither_delays_nor_overtakes_a_later_one(charted):
    rig = charted.start()
    rig.set_out()
    with rig.connect() as slow:
        os.kill(hold_up_a_goto(rig, slow), signal.SIGKILL)
        assert "the route planner failed" in slow.receive()["error"]

        hold_up_a_goto(rig, slow)
        assert "no time to check" in slow.receive()["text"]

        child = hold_up_a_goto(rig, slow)
        rig.order("station")
        assert is_running(child), "the station order waited for the check"
        assert "another order" in slow.receive()["error"]
    assert rig.status()["mode"] == "station"


def test_a_planner_that_dies_or_hangs_is_an_alarm_and_control_goes_on(charted):
    rig = charted.start()
    rig.set_out()
    child = planner(rig)
    assert sorted(os.listdir(f"/proc/{child}/fd")) == ["0", "1", "2"]
    assert os.sched_getscheduler(child) == os.SCHED_OTHER

    os.kill(child, signal.SIGKILL)
    until(lambda: not is_running(child))
    rig.order("goto", **position(2500, 0))
    until(lambda: len(has_route(rig) or []) > 2)
    assert "planner has failed" not in rig.journal(), "it was idle when it died"

    for count, dies in enumerate((True, False), 1):
        child, steps, began = planner(rig), rig.status()["steps"], time.monotonic()
        os.kill(child, signal.SIGSTOP)
        rig.order("goto", **position(2500, 100))
        if dies:
            os.kill(child, signal.SIGKILL)
        until(lambda: rig.journal().count("the route planner has failed") >= count)
        assert rig.status()["steps"] - steps >= 8 * (time.monotonic() - began) - 5
        assert not is_running(child)
        rig.order("resume")
        until(lambda: has_route(rig))
        assert rig.status()["mode"] == "mission"
    until(lambda: rig.rows("SELECT 1 FROM events WHERE level = 'alarm' AND topic = 'route'"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_planner_that_hangs_ends_with_coxd_and_does_not_hold_it_up(rig, how):
    rig.start().set_out()
    child = planner(rig)
    os.kill(child, signal.SIGSTOP)
    rig.order("goto", **position(500, 0))
    began = time.monotonic()
    rig.stop(how)
    until(lambda: not is_running(child))
    assert time.monotonic() - began < 5
