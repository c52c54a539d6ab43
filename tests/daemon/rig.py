"""The real coxd on a test bench: instruments on pseudo-terminals, and pymodbus as its drive."""

import asyncio
import functools
import json
import logging
import math
import os
import random
import select
import signal
import socket
import sqlite3
import struct
import subprocess
import threading
import time
import tty
from contextlib import closing, suppress

import yaml
from pymodbus.datastore import (ModbusSequentialDataBlock, ModbusServerContext,
                                ModbusSlaveContext)
from pymodbus.framer.rtu_framer import ModbusRtuFramer
from pymodbus.server.async_io import ModbusSerialServer

logging.getLogger("pymodbus").setLevel(logging.CRITICAL)

THROTTLE, STEERING, ENABLE, FAULTS, VOLTAGE, CURRENT, WATCHDOG = 0, 1, 2, 10, 11, 12, 13
ORIGIN = (29.79, 122.35)
STEP_S = 0.1


def until(condition, patience_s=30):
    """The condition's first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def sentence(body):
    checksum = functools.reduce(lambda a, b: a ^ b, body.encode())
    return f"${body}*{checksum:02X}\r\n".encode()


def position(east_m, north_m):
    return {"lat": ORIGIN[0] + north_m / 110849, "lon": ORIGIN[1] + east_m / 96689}


class Port:
    """A serial device behind a link, as udev would make it."""

    def __init__(self, link):
        self.link, self.ends, self.lock = link, None, threading.Lock()
        self.plug()

    def plug(self):
        ends = os.openpty()
        tty.setraw(ends[1])
        os.set_blocking(ends[0], False)
        self.link.symlink_to(os.ttyname(ends[1]))
        self.ends = ends

    def unplug(self):
        with self.lock:
            if self.ends:
                self.link.unlink()
                for end in self.ends:
                    os.close(end)
                self.ends = None

    def write(self, data):
        with self.lock, suppress(BlockingIOError):
            if self.ends:
                os.write(self.ends[0], data)

    def read(self):
        with self.lock, suppress(BlockingIOError):
            return os.read(self.ends[0], 4096) if self.ends else b""
        return b""


class Registers(ModbusSequentialDataBlock):
    """Remembers each write of the throttle."""

    def __init__(self):
        super().__init__(0, [0] * 16)
        self.values[VOLTAGE], self.values[CURRENT], self.values[WATCHDOG] = 487, 35, 1000
        self.throttles = []

    def setValues(self, address, values):
        super().setValues(address, values)
        if address == THROTTLE:
            self.throttles.append((time.monotonic(), self[THROTTLE]))

    def __getitem__(self, address):
        return (self.values[address] + 32768) % 65536 - 32768


class Drive:
    """pymodbus as an RTU slave, at the end of a cable that can be pulled or made slow."""

    def __init__(self, folder):
        self.port, self.far = Port(folder / "drive"), Port(folder / "drive-slave")
        self.registers, self.reply_delay_s, self.running = Registers(), 0, True
        self.loop = asyncio.new_event_loop()
        self.loop.run_until_complete(self.listen())
        self.threads = [threading.Thread(target=job) for job in (self.loop.run_forever, self.relay)]
        for thread in self.threads:
            thread.start()

    async def listen(self):
        slave = ModbusSlaveContext(hr=self.registers, zero_mode=True)
        self.server = ModbusSerialServer(ModbusServerContext({1: slave}, single=False),
                                         ModbusRtuFramer, port=str(self.far.link), baudrate=115200)
        await self.server.start()

    def relay(self):
        while self.running:
            with suppress(OSError):  # unplugged meanwhile
                select.select([ends[0] for ends in (self.port.ends, self.far.ends) if ends],
                              [], [], 0.1)
            if request := self.port.read():
                self.far.write(request)
            if reply := self.far.read():
                time.sleep(self.reply_delay_s)
                self.port.write(reply)

    def close(self):
        self.running = False
        asyncio.run_coroutine_threadsafe(self.server.shutdown(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        for thread in self.threads:
            thread.join()
        self.port.unplug()
        self.far.unplug()


class Hull:
    """A boat that answers its drive's registers, and the sentences that its instruments send."""

    def __init__(self, ports, registers):
        self.ports, self.registers, self.random = ports, registers, random.Random(1)
        self.steps = self.east_m = self.north_m = self.heading = self.speed = self.turn = 0

    def step(self):
        enabled = self.registers[ENABLE] == 1
        throttle, helm = (self.registers[at] / 1000 * enabled for at in (THROTTLE, STEERING))
        self.speed += (7.7 * throttle - self.speed) * STEP_S / 5
        self.turn += (helm * self.speed / 17 - self.turn) * STEP_S / 1.5
        self.heading += self.turn * STEP_S
        self.east_m += self.speed * math.sin(self.heading) * STEP_S
        self.north_m += self.speed * math.cos(self.heading) * STEP_S
        self.steps += 1
        heading_deg = (math.degrees(self.heading) + self.random.gauss(0, 0.2)) % 360
        self.ports["compass"].write(sentence(f"HEHDT,{heading_deg:.2f},T")
                                    + sentence(f"HEROT,{math.degrees(self.turn) * 60:.1f},A"))
        if self.steps % 2 == 0:
            self.ports["gps"].write(self.fix())
        if self.steps % 5 == 0:
            self.ports["radar"].write(sentence("RAOSD,0.0,A,0.0,P,0.0,P,,,N"))

    def fix(self):
        here = position(self.east_m, self.north_m)
        lat, lon = (100 * int(angle) + angle % 1 * 60 for angle in here.values())
        minutes, tenths = divmod(self.steps, 600)
        utc = f"{minutes // 60 % 24:02d}{minutes % 60:02d}{tenths / 10:05.2f}"
        place = f"{lat:011.6f},N,{lon:012.6f},E"
        motion = f"{abs(self.speed) / 0.514444:.2f},{math.degrees(self.heading) % 360:.1f}"
        return (sentence(f"GPGGA,{utc},{place},1,09,0.9,1.0,M,0.0,M,,")
                + sentence(f"GPRMC,{utc},A,{place},{motion},{1 + minutes // 1440:02d}0624,,,A"))


class Connection:
    """A client of the control socket."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(20)
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise
        self.lines = self.socket.makefile("rb")

    def send(self, request, **fields):
        line = json.dumps({"protocol": 1, "request": request, **fields}) + "\n"
        self.socket.sendall(line.encode())

    def receive(self):
        return json.loads(self.lines.readline())

    def close(self):
        self.lines.close()
        self.socket.close()


class Rig:
    """The shipped vessel file, with this bench's devices in place of the boat's."""

    def __init__(self, folder, source, build, make_drive=Drive):
        self.folder, self.build = folder, build
        self.db, self.socket = folder / "trial.db", folder / "socket"
        self.ports = {name: Port(folder / name) for name in ("gps", "compass", "radar")}
        self.drive = make_drive(folder)
        self.registers = self.drive.registers
        self.hull = Hull(self.ports, self.registers)
        self.vessel = yaml.safe_load((source / "config/vessel.yaml").read_text())
        self.vessel["instruments"] = [{"name": name, "serial": str(port.link)}
                                      for name, port in self.ports.items()]
        self.vessel["drive"][0].update(serial=str(self.drive.port.link), timeout_s=0.5)
        self.vessel["log"]["path"], self.vessel["control"]["socket"] = "trial.db", "socket"
        self.coxd = self.gpsd = self.pacer = None
        self.port_holder = socket.socket()
        self.running = True

    def write_vessel(self):
        path = self.folder / "vessel.yaml"
        path.write_text(yaml.safe_dump(self.vessel))
        return path

    def environment(self):
        libraries = (self.build / "lib/libpty_shim.so", self.build / "tests/lib/libfaults.so")
        return {"LD_PRELOAD": " ".join(str(path) for path in libraries if path.exists()),
                "COX_FAULTS": str(self.folder), "ASAN_OPTIONS": "verify_asan_link_order=0"}

    def launch(self, *arguments, wrapper=(), **variables):
        settings = [f"{name}={value}" for name, value in (self.environment() | variables).items()]
        with open(self.folder / "stderr", "a") as stderr:
            self.coxd = subprocess.Popen(
                [*wrapper, "env", *settings, self.build / "bin/coxd", "--config",
                 self.write_vessel(), *arguments], stderr=stderr)

    def start(self, *arguments, fast=False, **options):
        """With `fast`, on the fast clock at some twenty times real time."""
        clock = None
        if fast:
            arguments += ("--clock", self.folder / "clock")
        if fast and not self.pacer:
            clock = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            clock.bind(str(self.folder / "clock"))
            clock.listen()
            clock.settimeout(0.1)
        self.launch(*arguments, **options)
        self.start_boat(clock)
        until(self.is_answering)
        return self

    def start_boat(self, clock=None):
        if not self.pacer:
            self.pacer = threading.Thread(target=self.tick if clock else self.pace, args=[clock])
            self.pacer.start()

    def pace(self, _):
        due = time.monotonic()
        while self.running:
            self.hull.step()
            due += STEP_S
            time.sleep(max(0, due - time.monotonic()))

    def tick(self, clock):
        """Time stands still between one daemon and the next."""
        with clock:
            while self.running:
                with suppress(ConnectionError, TimeoutError), clock.accept()[0] as link:
                    while self.running:
                        self.hull.step()
                        link.send(struct.pack("dd", self.hull.steps * STEP_S, math.nan))
                        if not link.recv(1):
                            break
                        time.sleep(0.003)

    def start_gpsd(self):
        """Puts a gpsd of our own between the receiver and coxd. Its port stays reserved."""
        if not self.port_holder.getsockname()[1]:
            self.port_holder.bind(("127.0.0.1", 0))
            self.port_holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        port = self.port_holder.getsockname()[1]
        self.vessel["instruments"][0] = {"name": "gps", "gpsd": f"127.0.0.1:{port}"}
        private = ["unshare", "-i"] if may("unshare", "-i", "true") else []
        self.gpsd = subprocess.Popen(
            [*private, "/usr/sbin/gpsd", "-N", "-n", "-b", "-S", str(port),
             os.readlink(self.ports["gps"].link)], stderr=subprocess.DEVNULL)

    def is_answering(self):
        assert not self.coxd or self.coxd.poll() is None, self.journal()
        with suppress(FileNotFoundError, ConnectionError):
            return self.status()["steps"] > 0

    def connect(self):
        return closing(Connection(self.socket))

    def ask(self, request, **fields):
        with self.connect() as connection:
            connection.send(request, **fields)
            return connection.receive()

    def status(self):
        return self.ask("status")

    def order(self, order, **fields):
        reply = self.ask("order", order=order, **fields)
        assert reply["ok"], reply

    def device(self, name):
        status = self.status()
        return next(device for device in status["sensors"] + status["drive"]["devices"]
                    if device["name"] == name)

    def await_ready(self):
        until(lambda: self.status()["ready"])

    def set_out(self):
        """Returns once the motor is driving the boat towards a far waypoint."""
        self.await_ready()
        self.order("mission", mission={"waypoints": [position(0, 3000)]})
        self.order("arm")
        until(lambda: self.registers[THROTTLE] > 0)

    def stop(self, how=signal.SIGTERM):
        self.coxd.send_signal(how)
        code, self.coxd = self.coxd.wait(30), None
        assert code == (-how if how == signal.SIGKILL else 0), self.journal()

    def journal(self):
        return (self.folder / "stderr").read_text()

    def rows(self, sql, *arguments):
        with closing(sqlite3.connect(f"file:{self.db}?mode=ro", uri=True)) as database:
            return database.execute(sql, arguments).fetchall()

    def close(self):
        try:
            if self.coxd:
                self.coxd.send_signal(signal.SIGCONT)
                self.stop()
        finally:
            self.running = False
            for process in filter(None, (self.coxd, self.gpsd)):
                process.kill()
                process.wait()
            if self.pacer:
                self.pacer.join()
            self.drive.close()
            self.port_holder.close()
            for port in self.ports.values():
                port.unplug()


def may(*command):
    """Whether this machine lets us do that."""
    return subprocess.run(command, capture_output=True).returncode == 0
