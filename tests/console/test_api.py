"""The console of a running boat: who may command it, and what reaches it."""

import functools
import json
import math
import socket
import stat
import subprocess
import zlib
from contextlib import ExitStack
from http.client import IncompleteRead

import pytest

from console_rig import HERE, Boat, Console, frozen, until


@pytest.fixture(scope="module")
def console(build, keys, tokens, boat):
    with Console(build, keys, "--config", boat.vessel) as started:
        yield started


@pytest.fixture(autouse=True)
def disarmed(boat):
    boat.run("release")
    boat.run("disarm")
    until(lambda: boat.status()["ready"])


def test_no_order_is_taken_without_an_operators_token(console, boat, tokens):
    for name in ("arm", "stop"):
        order = console.stamp("order", order=name)
        for token, status in ((None, 401), (console.token[:-1], 401), (tokens["vic"], 403)):
            console.ask("/api/command", order, status, token=token)
    assert boat.status()["mode"] == console.status()["mode"] == "disarmed"
    console.ask("/api/command", console.stamp("order", order="arm"), token=tokens["ana"])
    assert boat.status()["mode"] == console.status()["mode"] == "station"


def test_another_site_is_refused_even_with_a_token(console, boat):
    own = f"127.0.0.1:{console.port}"
    for headers in ({"Origin": "http://site.example"}, {"Origin": "null"},
                    {"Origin": f"http://{own}.example"}, {"Origin": "http://127.0.0.1:1"},
                    {"Host": "site.example", "Origin": "http://site.example"}):
        console.ask("/api/command", console.stamp("order", order="arm"), 403, token=console.token,
                    **headers)
        console.ask("/api/status", status=403, **headers)
    assert boat.status()["mode"] == "disarmed"
    console.ask("/api/status", Origin=f"http://{own}")


def test_a_late_repeated_or_overtaken_order_does_nothing(console, boat):
    def post(order, status):
        return console.ask("/api/command", order, status, token=console.token).get("code")

    overtaken, arm = console.stamp("order", order="arm"), console.stamp("order", order="arm")
    post(arm, 200)
    console.command("order", order="disarm")
    assert post(arm, 409) == post(overtaken, 409) == "repeated"
    assert post(console.stamp("order", order="arm", sent_s=arm["sent_s"] - 6), 409) == "late"
    assert post({"request": "order", "order": "arm"}, 400) == "invalid"
    assert boat.status()["mode"] == "disarmed"
    post(console.stamp("order", order="stop", sent_s=0), 200)
    assert boat.status()["mode"] == "stopped"


def test_bad_and_large_bodies_are_refused(console):
    for body in ("", "[1]", "{", '{"request": "score"}', "[" * 100000, b"\xff"):
        console.ask("/api/command", body, 400, token=console.token)
    console.ask("/api/command", "", 413, token=console.token, **{"Content-Length": "9999999"})
    console.ask("/api/command", status=400, token=console.token)
    assert "lat" in console.command("order", 400, order="goto", lat=91, lon=0)["error"]
    assert "disarmed" in console.command("order", 409, order="return")["error"]


def test_a_flood_is_slowed_and_cannot_keep_out_a_stop(build, keys, boat):
    with Console(build, keys, "--config", boat.vessel) as flooded:
        stop = flooded.stamp("order", order="stop")

        def flood():
            replies = [flooded.open("/api/command", "{}", flooded.token) for _ in range(50)]
            statuses = [reply.close() or reply.status for reply in replies]
            return 429 in statuses
        until(flood)
        flooded.ask("/api/command", stop, token=flooded.token)
    assert boat.status()["mode"] == "stopped"


def test_changes_bear_the_tokens_name_and_outdated_ones_are_refused(console, tokens):
    base = console.ask("/api/parameters")["current"]
    edit = {"base": base, "values": {"guidance.lookahead_m": 33}}
    version = console.ask("/api/command", console.stamp("params.add", **edit, author="somebody"),
                          token=tokens["ana"])["version"]
    assert console.command("params.add", 409, **edit)["code"] == "outdated"
    shown = console.ask(f"/api/parameters/set?version={version}")
    assert shown["author"] == "ana" and shown["changes"].keys() == {"guidance.lookahead_m"}

    console.command("params.mark", version=version, state="approved", baseline=base)
    assert console.command("params.rollback", 409, baseline=base)["code"] == "outdated"
    assert console.command("params.rollback", baseline=version)["version"] == base
    assert console.ask("/api/parameters")["baseline"] == base


def test_an_alarm_outlasts_other_events_until_it_is_acknowledged(console, build, keys, boat):
    console.command("event", level="alarm", text="man overboard")
    for number in range(22):
        console.command("event", text=f"note {number}")
    *others, alarm = console.status()["alarms"]
    assert alarm["text"] == "man overboard"
    with Console(build, keys, "--config", boat.vessel) as another:
        assert another.status()["alarms"] == [*others, alarm]
        console.command("acknowledge", alarm=alarm["number"])
        assert another.status()["alarms"] == others


def test_an_alarm_outlasts_a_break_in_the_consoles_own_connection(console, boat):
    def connect():
        link = links.enter_context(socket.socket(socket.AF_UNIX))
        link.connect(str(boat.socket))
        return links.enter_context(link.makefile("rwb", 0))

    def tell(link, **event):
        link.write(json.dumps({"protocol": 1, "request": "event", **event}).encode() + b"\n")
        assert json.loads(link.readline())["ok"]

    console.command("event", level="alarm", text="water in the bilge")
    alarm = console.status()["alarms"][-1]
    # More events than coxd keeps, and more clients, so that it drops the console's connection.
    with frozen(console.process), ExitStack() as links:
        for _ in range(40):
            link = connect()
            for _ in range(7):
                tell(link, text="pumping")
    assert alarm in console.status()["alarms"]


def test_parameters_keep_every_digit_on_their_way_to_the_form_and_back(console):
    knots_8 = 8 * 1852 / 3600
    console.command("params.add", base=console.status()["params"]["current"],
                    values={"vessel.cruise_speed_mps": knots_8})
    values = console.ask("/api/parameters")["values"]
    file = console.ask("/api/parameters/write", values, token=console.token)
    assert values["vessel.cruise_speed_mps"] == knots_8
    assert console.ask("/api/parameters/read?name=s.json", file, token=console.token) == values


def test_the_stream_sends_changes_and_ends_with_its_token(console, cox, keys):
    token = cox("token", "add", "guest", "--keys", keys).stdout.strip()
    stream = console.open("/api/stream", token=token, **{"Accept-Encoding": "gzip"})
    inflater, text = zlib.decompressobj(31), b""
    while text.count(b"seen_s") < 3 or not text.endswith(b"\n\n"):
        text += inflater.decompress(stream.read1())
    events = [json.loads(line[6:]) for line in text.split(b"\n\n") if b"seen_s" in line]
    assert events[0]["mode"] == "disarmed" and "mode" not in events[-1]
    assert events[-1]["seen_s"] > events[0]["seen_s"]

    cox("token", "remove", "guest", "--keys", keys)
    with pytest.raises(IncompleteRead):
        stream.read()
    console.ask("/api/status", status=401, token=token)


def test_tokens_are_stored_hashed_and_private(cox, keys, tokens):
    stored = keys / "tokens.json"
    assert not any(token[4:] in stored.read_text() for token in tokens.values())
    assert [stat.S_IMODE(path.stat().st_mode) for path in (keys, stored)] == [0o700, 0o600]
    assert "already" in cox("token", "add", "ana", "--keys", keys, code=2).stderr
    cox("token", "add", "a\033[2J", "--keys", keys, code=2)
    assert [(row["name"], row["role"]) for row in cox.json("token", "list", "--keys", keys)] == [
        ("ana", "operator"), ("vic", "viewer")]


def test_tokens_only_admits_no_guest(build, keys, boat, tokens):
    with Console(build, keys, "--config", boat.vessel, "--tokens-only") as locked:
        assert locked.token is None and locked.open("/").status == 200
        for path in ("status", "stream", "runs", "log", "report", "parameters"):
            locked.ask(f"/api/{path}", status=401)
        locked.ask("/api/status", token=tokens["vic"])


def test_a_daemon_that_hangs_is_not_passed_off_as_live(console, boat):
    with frozen(boat.coxd):
        status = console.ask("/api/status")
        verdict = console.command("params.rollback", 503, baseline=1)
    assert not status["connected"] and "own" not in status
    assert "coxd" in verdict["error"], "nobody knows that the baseline has changed"
    until(lambda: console.ask("/api/status").get("ready"))


def test_events_are_followed_afresh_when_coxd_restarts(console, boat):
    for number in range(40):  # so that the next run's events have numbers that were seen before
        console.command("event", text=f"note {number}")
    console.status()
    boat.coxd.kill()
    boat.coxd.wait()
    boat.start_coxd()
    console.command("event", level="alarm", text="after the restart")
    status = console.status()
    assert status["run"] == 2 and status["alarms"][-1]["text"] == "after the restart"
    assert not any(event["text"].startswith("note") for event in status["events"])


def test_a_stop_that_coxd_missed_is_obeyed_when_it_comes_again(console, boat):
    stop = console.stamp("order", order="stop")
    boat.coxd.terminate()
    boat.coxd.wait()
    console.ask("/api/command", stop, 503, token=console.token)
    boat.start_coxd()
    console.ask("/api/command", stop, token=console.token)
    assert console.status()["mode"] == "stopped"
    boat.run("release")
    assert console.ask("/api/command", stop, 409, token=console.token)["code"] == "repeated"
    assert console.status()["mode"] == "disarmed"


def assert_commands_the_boat(console):
    assert console.status() and console.ask("/api/chart")
    ashore = {"waypoints": [{"lat": 29.788, "lon": 122.1982}]}
    check = console.ask("/api/mission/check", {"mission": ashore}, token=console.token)
    assert check["charted"] and check["legs"][0]["problem"]
    console.command("order", order="stop")
    assert console.status()["mode"] == "stopped"


@pytest.mark.parametrize("log", ["missing.db", "damaged.db", "folder"])
def test_the_boat_is_commanded_without_its_log(build, keys, boat, tmp_path, log):
    (tmp_path / "damaged.db").write_bytes(b"SQLite format 3\0" + bytes(range(256)) * 64)
    (tmp_path / "folder").mkdir()
    with Console(build, keys, "--config", boat.vessel, "--socket", boat.socket,
                 "--db", tmp_path / log) as console:
        assert console.open("/api/runs").status >= 400
        assert_commands_the_boat(console)


@pytest.mark.parametrize("spoil", ['cat /dev/zero >"$0/filler"', 'mount -o remount,ro "$0"',
                                   'seq 9999 >"$0/trials.db"'],
                         ids=["full", "read-only", "damaged"])
def test_the_console_follows_a_coxd_that_restarts_on_a_bad_disk(build, keys, tmp_path_factory,
                                                                spoil):
    """coxd gets a small disk of its own, in a private namespace."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"]).returncode != 0:
        pytest.skip("this machine allows no private mounts")
    folder, disk = tmp_path_factory.mktemp("d"), tmp_path_factory.mktemp("disk")
    script = f'mount -t tmpfs -o size=1m none "$0" || exit; {spoil}; exec "$@"'
    with Boat(build, folder, speed=None) as boat, \
            Console(build, keys, "--config", boat.vessel) as console:
        console.status()
        boat.coxd.kill()
        boat.coxd.wait()
        boat.start(*private, "sh", "-c", script, disk, build / "bin/coxd", "--config", boat.vessel,
                   "--db", disk / "trials.db", **boat.launch.keywords)
        assert console.status()["log"]["path"] == str(disk / "trials.db")
        assert_commands_the_boat(console)


def test_nmea_tells_position_targets_and_route(build, keys, boat, cox, tmp_path, port):
    boat.set_out()
    until(lambda: len([target for target in boat.status()["targets"] if target["mmsi"]]) == 2
          and len(boat.status()["targets"]) > 2)
    with socket.socket(type=socket.SOCK_DGRAM) as plotter:
        plotter.bind(("127.0.0.1", 0))
        plotter.settimeout(30)
        with Console(build, keys, "--config", boat.vessel, "--nmea-tcp", f"127.0.0.1:{port}",
                     "--nmea-udp", "%s:%d" % plotter.getsockname()), \
                socket.create_connection(("127.0.0.1", port), 30) as link:
            lines = []
            for line in link.makefile("rb"):
                lines.append(line.decode())
                if line.startswith(b"$INRTE"):
                    break
            status = boat.status()
            assert plotter.recv(999).startswith(b"$HEHDT")
    for line in lines:
        assert len(line) <= 82
        assert functools.reduce(int.__xor__, line[1:-5].encode()) == int(line[-4:], 16)
    (tmp_path / "heard.nmea").write_text("".join(lines))
    reports = {report["type"]: report for report in cox.json("decode", tmp_path / "heard.nmea")}
    assert math.dist(*((at["lat"], at["lon"]) for at in (reports["fix"], status["own"]))) < 1e-3
    assert any(abs(reports["radar"]["range_m"] - target["distance_m"]) < 100
               for target in status["targets"] if not target["mmsi"])
    decoded = subprocess.check_output("gpsdecode", input="".join(lines), text=True).splitlines()
    assert {report["mmsi"] for report in map(json.loads, decoded) if report["class"] == "AIS"} == {
        target["mmsi"] for target in status["targets"] if target["mmsi"]}
    goal = [line for line in lines if line.startswith("$INWPL")][-1].split(",")
    assert f'lat="{int(goal[1][:2]) + float(goal[1][2:]) / 60:.5f}"' in (
        HERE / "route.gpx").read_text()


def test_nmea_is_not_sent_to_the_boats_own_instruments(cox, keys, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as instrument:
        instrument.bind(("127.0.0.1", 0))
        address = "%s:%d" % instrument.getsockname()
        vessel = tmp_path / "vessel.yaml"
        vessel.write_text(f"instruments: [{{name: ais, udp: '{address}'}}]\n")
        assert "own output" in cox("serve", "--config", vessel, "--socket", tmp_path / "none",
                                   "--listen", "127.0.0.1:0", "--keys", keys,
                                   "--nmea-udp", address, code=2).stderr
