"""The rig that runs our drivers, and the pseudo-terminals that stand in for serial ports."""

import json
import os
import select
import socket
import subprocess
import threading
import time
import tty

import pytest
import yaml
from pymodbus.framer.rtu_framer import ModbusRtuFramer

from stand_ins import Slave, Wire

PATIENCE_S = 30


class Rig:
    def __init__(self, *command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        text=True)
        self.events = []
        self.reports = []
        self.devices = {}

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        self.events += answer["events"]
        self.reports += answer.get("reports", [])
        self.devices = answer["devices"]
        return answer.get("report")

    def send(self, throttle=0, steering=0, enabled=True):
        return self.ask(f"send {int(enabled)} {throttle} {steering}")

    def until(self, done, line="read", each=lambda: None):
        """Repeats a request until done() holds, and returns the last drive report."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            each()
            report = self.ask(line)
            if done():
                return report
            assert time.monotonic() < deadline, (self.devices, self.events, self.reports[-5:])
            time.sleep(0.005)

    def until_state(self, name, state, **options):
        def reached():
            device = self.devices[name]
            return device["state"] == state and device["problem"] != "not opened yet"

        return self.until(reached, **options)

    def values(self, kind):
        return [report["values"] for report in self.reports if report["kind"] == kind]

    def close(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE_S) == 0
        self.process.stdout.close()


class Serial:
    """A pseudo-terminal behind a link, as in /dev/serial/by-id. `device` answers its bytes."""

    def __init__(self, path, device=None):
        self.path = str(path)
        self.device = device
        self.thread = None
        self.serving = threading.Lock()

    def plug(self):
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        os.symlink(os.ttyname(self.slave), self.path)
        self.plugged = True
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()
        return self

    def serve(self):
        while self.plugged and self.device:
            if select.select([self.master], [], [], 0.02)[0]:
                self.catch_up()

    def catch_up(self):
        """Returns once the device has dealt with all that has been sent to it."""
        with self.serving:
            while select.select([self.master], [], [], 0)[0]:
                self.device(os.read(self.master, 4096), self.write)

    def write(self, data):
        os.write(self.master, data)

    def unplug(self):
        if self.thread:
            self.plugged = False
            self.thread.join()
            self.thread = None
            os.unlink(self.path)
            os.close(self.master)
            os.close(self.slave)


@pytest.fixture
def serial(tmp_path):
    ports = []

    def make(device=None):
        ports.append(Serial(tmp_path / f"port{len(ports)}", device))
        return ports[-1]

    yield make
    for port in ports:
        port.unplug()


@pytest.fixture
def rig(build, tmp_path, serial):
    """Time is real for instruments, and for a drive that is given a timeout_s."""
    rigs = []

    def start(**vessel):
        path = tmp_path / f"vessel{len(rigs)}.yaml"
        path.write_text(yaml.safe_dump(vessel))
        patient = "drive" in vessel and "timeout_s" not in vessel["drive"][0]
        rigs.append(Rig(build / "tests/bin/rig", path, *["patient"] * patient))
        return rigs[-1]

    yield start
    for each in rigs:
        each.close()


@pytest.fixture
def free_port():
    """Held, without listening, so that the kernel gives it to no other test. A server that reuses
    addresses may take it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def free_udp_port():
    """The same. The holder is connected to itself, so it takes nobody's datagrams."""
    with socket.socket(type=socket.SOCK_DGRAM) as holder:
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.connect(holder.getsockname())
        yield holder.getsockname()[1]


@pytest.fixture
def slave():
    slaves = []
    yield lambda *arguments: slaves.append(Slave(*arguments)) or slaves[-1]
    for each in slaves:
        each.stop()


@pytest.fixture
def bus(slave, serial):
    units = slave(ModbusRtuFramer)
    port = serial(Wire(units)).plug()
    port.units = units.units
    yield port
    port.unplug()
    port.device.socket.close()
