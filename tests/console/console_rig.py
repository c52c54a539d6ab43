"""The real console, in front of the real coxd on the emulated boat, and a link that can fail."""

import functools
import http.client
import itertools
import json
import os
import select
import signal
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent


def until(condition, patience_s=60):
    """The condition's first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class Processes(ExitStack):
    def start(self, *command, **options):
        process = self.enter_context(subprocess.Popen(list(map(str, command)), **options))
        self.callback(process.terminate)
        return process


class Boat(Processes):
    """At `speed` times real time, or with None on the real clock."""

    def __init__(self, build, folder, scenario=HERE / "harbour.yaml", speed=20, evolving=False,
                 settings=()):
        super().__init__()
        rig, self.cox = folder / "rig", build / "bin/cox"
        self.vessel, self.socket = rig / "vessel.yaml", rig / "control.sock"
        self.db, self.mission = folder / "trials.db", rig / "mission.yaml"
        noise = self.enter_context(open(folder / "boat.log", "w"))
        quiet = {"stdout": noise, "stderr": noise}
        shim = {"LD_PRELOAD": str(build / "lib/libpty_shim.so"),
                "ASAN_OPTIONS": "verify_asan_link_order=0"}
        try:
            emulator = self.start(self.cox, "boat", scenario, "--folder", rig,
                                  f"--speed={speed}" if speed else "--real-time", **quiet)
            until(lambda: self.vessel.exists() or emulator.poll() is not None)
            assert self.vessel.exists(), (folder / "boat.log").read_text()
            with open(self.vessel, "a") as vessel:
                vessel.write("evolution: {prior_trials: 16}\n")
            self.launch = functools.partial(
                self.start, build / "bin/coxd", "--config", self.vessel, "--db", self.db,
                *(["--clock", rig / "clock"] if speed else []),
                *(f"--set={setting}" for setting in settings), env=os.environ | shim, **quiet)
            self.start_coxd()
            if evolving:
                self.start(self.cox, "evolve", "--online", "--config", self.vessel, **quiet)
        except BaseException:
            self.close()
            raise

    def start_coxd(self):
        self.coxd = self.launch()
        until(lambda: self.run("check").returncode == 0)

    def run(self, *arguments):
        return subprocess.run([self.cox, *arguments, "--socket", self.socket], capture_output=True)

    def status(self):
        return json.loads(self.run("status", "--detail", "--json").stdout)

    def set_out(self, mission=HERE / "route.gpx"):
        assert self.run("mission", mission).returncode == self.run("arm").returncode == 0


class Console(Processes):
    def __init__(self, build, keys, *arguments, listen="127.0.0.1:0"):
        super().__init__()
        self.process = self.start(build / "bin/cox", "serve", "--json", "--listen", listen,
                                  "--keys", keys, *arguments, stdout=subprocess.PIPE)
        announced = json.loads(self.process.stdout.readline())
        self.url, self.token = announced["url"], announced["token"]
        self.port, self.numbers = urlsplit(self.url).port, itertools.count(1)

    def __exit__(self, *details):
        super().__exit__(*details)
        assert self.process.returncode == 0, "it crashed or leaked"

    def open(self, path, body=None, token=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self.callback(connection.close)
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, body,
                           {"Connection": "close"} | headers)
        return connection.getresponse()

    def ask(self, path, body=None, status=200, **options):
        with self.open(path, body, **options) as response:
            reply = json.load(response)
        assert response.status == status, reply
        return reply

    def status(self):
        """On a busy machine, coxd may seem absent for a moment."""
        return until(lambda: (status := self.ask("/api/status"))["connected"] and status)

    def stamp(self, request, **fields):
        return {"request": request, "sender": "test", "number": next(self.numbers),
                "sent_s": self.ask("/api/session", token=self.token)["clock_s"]} | fields

    def command(self, request, status=200, **fields):
        return self.ask("/api/command", self.stamp(request, **fields), status, token=self.token)


class Link:
    """Forwards a port of its own to another, and counts. It holds everything back while the
    file `cut` exists, and breaks each connection once its budget of bytes has come down.
    While the file `hole` exists it loses all connections, old and new, for good and without a
    word to either end, as a router does that has forgotten them. If the file says "deaf",
    the opening of a connection goes unanswered too."""

    def __init__(self, port, cut=None, hole=None):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.far, self.port = port, self.listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self.peers, self.near, self.lost, self.hole = {}, set(), set(), hole
        self.plug = None
        self.up = self.down = self.segments = 0
        self.cut, self.budget, self.running = cut, float("inf"), True
        self.thread = threading.Thread(target=self.forward)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.running = False
        self.thread.join()
        for end in (self.listener, *self.peers):
            end.close()

    def forward(self):
        while self.running:
            watched = [] if self.cut and self.cut.exists() else [self.listener, *self.peers]
            if self.is_deaf():
                watched.remove(self.listener)
            for end in select.select(watched, [], [], 0.02)[0]:
                if self.hole and self.hole.exists():
                    self.lost.update(self.peers)
                if end is self.listener:
                    near, far = end.accept()[0], socket.create_connection(("127.0.0.1", self.far))
                    self.peers |= {near: far, far: near}
                    self.near.add(near)
                elif end in self.peers and not self.carry(end):
                    for side in (end, self.peers[end]):
                        self.peers.pop(side)
                        side.close()

    def is_deaf(self):
        """The kernel drops the first packet of a connection while the listener's queue is full."""
        deaf = False
        with suppress(FileNotFoundError):
            deaf = bool(self.hole) and self.hole.read_text() == "deaf"
        if deaf and not self.plug:
            self.listener.listen(0)
            self.plug = socket.socket()
            self.plug.setblocking(False)
            self.plug.connect_ex(("127.0.0.1", self.port))
        elif self.plug and not deaf:
            self.listener.listen()
            self.plug = self.plug.close()
        return deaf

    def forget(self, end):
        """Stops watching an end that has closed, and leaves its peer open."""
        self.peers.pop(end)
        end.close()
        return True

    def carry(self, end):
        with suppress(ConnectionError):
            data = end.recv(16384)
            if end in self.lost:
                return bool(data) or self.forget(end)
            self.segments += 1
            if end in self.near:
                self.up += len(data)
            else:
                self.down += len(data)
            if data and self.down <= self.budget:
                self.peers[end].sendall(data)
                return True
        return False
