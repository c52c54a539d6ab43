"""The console and the control socket at their stated limits, and just past them."""

import json
import socket
from contextlib import ExitStack, suppress

import pytest

from console_rig import Console, until

KIB, MIB = 1 << 10, 1 << 20
STATUS = b'{"protocol": 1, "request": "status"}'
SESSION = b"GET /api/session HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def console(build, keys, boat):
    with Console(build, keys, "--config", boat.vessel) as started:
        yield started


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


def exchange(link, request):
    """The reply's first line, or nothing if the connection has been closed."""
    with suppress(ConnectionError):
        link.sendall(request)
    with suppress(ConnectionError), link.makefile("rb") as replies:
        return replies.readline()
    return b""


def connect_to_coxd(stack, boat):
    link = stack.enter_context(socket.socket(socket.AF_UNIX))
    link.settimeout(30)
    link.connect(str(boat.socket))
    return link


def connect(stack, port, host=1):
    return stack.enter_context(
        socket.create_connection(("127.0.0.1", port), 30, (f"127.0.0.{host}", 0)))


def test_a_line_of_the_control_socket(stack, boat):
    link = connect_to_coxd(stack, boat)
    assert json.loads(exchange(link, STATUS.ljust(MIB - 1) + b"\n"))["ok"]
    assert "may hold" in json.loads(exchange(link, STATUS.ljust(MIB) + b"\n"))["error"]


def test_clients_of_the_control_socket(stack, boat):
    links = [connect_to_coxd(stack, boat) for _ in range(32)]
    assert all(exchange(link, STATUS + b"\n") for link in links)
    assert exchange(connect_to_coxd(stack, boat), STATUS + b"\n")
    assert [bool(exchange(link, STATUS + b"\n")) for link in links] == [False] + [True] * 31


@pytest.mark.parametrize("path, body, most", [
    ("/api/parameters/write", "{}", 512 * KIB),
    ("/api/mission/read?name=m.gpx", '<gpx><wpt lat="50" lon="10"/></gpx>', 32 * MIB),
])
def test_bodies(console, path, body, most):
    console.ask(path, body.ljust(most), token=console.token)
    console.ask(path, "", 413, token=console.token, **{"Content-Length": most + 1})


def test_streams_of_each_role(console):
    for token in (None, console.token):
        streams = [console.open("/api/stream", token=token) for _ in range(33)]
        console.callback(lambda streams=streams: [stream.close() for stream in streams])
        assert [stream.status for stream in streams] == [200] * 32 + [429]


def test_connections(console, stack):
    def is_served(host):
        return exchange(connect(stack, console.port, host), SESSION).startswith(b"HTTP/1.1 200")

    assert [is_served(2) for _ in range(97)] == [True] * 96 + [False]
    assert all(is_served(3 + index % 2) for index in range(256 - 96))
    late = connect(stack, console.port, 5)
    late.settimeout(1)
    with suppress(TimeoutError):
        assert not exchange(late, SESSION)
    stack.close()
    until(lambda: is_served(2))


def test_plotters(build, keys, boat, stack, port):
    with Console(build, keys, "--config", boat.vessel, "--nmea-tcp", f"127.0.0.1:{port}"):
        plotters = [connect(stack, port) for _ in range(17)]
        assert [plotter.recv(1) for plotter in plotters] == [b"$"] * 16 + [b""]
