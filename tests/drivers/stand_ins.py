"""Drives that share no code with ours: pymodbus, and a Roboteq and a VESC from their manuals."""

import asyncio
import binascii
import socket
import struct
import threading
import time

from pymodbus.datastore import ModbusServerContext
from pymodbus.interfaces import IModbusSlaveContext
from pymodbus.server.async_io import ModbusTcpServer


def word(value):
    return value & 0xFFFF


class Registers(IModbusSlaveContext):
    """Keeps each request's words under its first address, as a Roboteq does."""

    def __init__(self):
        self.cells = {10: [0x100], 11: [483], 12: [word(-15)], 13: [0]}
        self.writes = []

    def validate(self, function, address, count=1):
        return function not in (3, 4) or len(self.cells.get(address, [])) == count

    def getValues(self, function, address, count=1):
        return self.cells[address]

    def setValues(self, function, address, values):
        self.cells[address] = list(values)
        self.writes.append((function, address, *values))

    def written(self, address):
        return [write[2] for write in self.writes if write[1] == address]


class Slave:
    """pymodbus on a loopback port, with units 1 and 2."""

    def __init__(self, framer, port=0):
        self.units = {1: Registers(), 2: Registers()}
        self.ready = threading.Event()
        self.thread = threading.Thread(target=asyncio.run, args=(self.serve(framer, port),))
        self.thread.start()
        assert self.ready.wait(30)

    async def serve(self, framer, port):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        server = ModbusTcpServer(ModbusServerContext(self.units, single=False), framer,
                                 address=("127.0.0.1", port), allow_reuse_address=True)
        serving = asyncio.create_task(server.serve_forever())
        await server.serving
        self.address = server.server.sockets[0].getsockname()
        self.ready.set()
        await self.stopping.wait()
        for handler in list(server.active_connections.values()):
            handler.transport.abort()
        serving.cancel()

    def stop(self):
        if self.thread.is_alive():
            self.loop.call_soon_threadsafe(self.stopping.set)
            self.thread.join()


class Wire:
    """Carries RTU frames to pymodbus. It can lose the answers, or hold one until the next frame."""

    def __init__(self, slave):
        self.socket = socket.create_connection(slave.address)
        self.mute = False
        self.hold_function = None
        self.held = self.pending = b""

    def __call__(self, data, write):
        """A request that has timed out may come together with the next."""
        self.pending += data
        while len(self.pending) >= 8:
            size = 9 + self.pending[6] if self.pending[1] == 16 else 8
            if len(self.pending) < size:
                break
            request, self.pending = self.pending[:size], self.pending[size:]
            self.carry(request, write)

    def carry(self, request, write):
        self.socket.sendall(request)
        answer = self.socket.recv(256)
        if self.held:
            write(self.held)
            self.held = b""
            time.sleep(0.01)
        if request[1] == self.hold_function:
            self.held, self.hold_function = answer, None
        elif not self.mute:
            write(answer)


class Roboteq:
    def __init__(self):
        self.pending = b""
        self.commands = []
        self.answers = {"?FF": "FF=0", "?V 2": "V=246", "?A 1": "A=-31", "~RWD": "RWD=1000",
                        "?FM 1": "FM=0", "?FM 2": "FM=0", "?VAR 8": "VAR=0"}
        self.mute = False

    def __call__(self, data, write):
        *lines, self.pending = (self.pending + data).split(b"\r")
        for line in map(bytes.decode, lines):
            answer = self.answers.get(line, "-")
            if line.startswith("!VAR 8 "):
                self.answers["?VAR 8"], answer = f"VAR={line.split()[2]}", "+"
            elif line.startswith("!"):
                self.commands.append(line)
                answer = "+" if line.split()[:2] in (["!G", "1"], ["!G", "2"]) else "-"
            if not self.mute:
                write(f"{line}\rT=25:26\r{answer}\r".encode())


class Vesc:
    def __init__(self):
        self.pending = b""
        self.duties, self.servos = [], []
        self.fault, self.timeout_ms = 0, 1000
        self.status = b"\0"  # firmware before 5.03 has none
        self.turns, self.mute = 0, False

    @staticmethod
    def frame(payload):
        size = len(payload)
        head = bytes([2, size]) if size < 256 else struct.pack(">BH", 3, size)
        return head + payload + struct.pack(">HB", binascii.crc_hqx(payload, 0), 3)

    def __call__(self, data, write):
        self.pending += data
        while len(self.pending) > 1 and len(self.pending) >= self.pending[1] + 5:
            payload = self.pending[2:2 + self.pending[1]]
            assert self.pending.startswith(self.frame(payload))
            self.pending = self.pending[len(payload) + 5:]
            if payload[0] == 5:
                self.duties += struct.unpack(">i", payload[1:])
                self.turns += abs(self.duties[-1]) // 1000
            elif payload[0] == 12:
                self.servos += struct.unpack(">h", payload[1:])
            elif self.mute:
                pass
            elif payload[0] == 17:
                write(self.frame(struct.pack(">BIBI300x", 17, 0xABCD, 7, self.timeout_ms)))
            else:
                values = struct.pack(">BhhiiiihihiiiiiiB19x", 4, 300, 310, -1250, 600, 0, 0, 0, 0,
                                     503, 0, 0, 0, 0, 0, self.turns, self.fault) + self.status
                write(b"\x02\xff\x03 noise" + self.frame(b"\x15printed") + self.frame(values))


class DualVesc:
    """The VESC on the port passes frames on to number 7."""

    def __init__(self):
        self.near, self.far, self.pending = Vesc(), Vesc(), b""

    def __call__(self, data, write):
        self.pending += data
        while len(self.pending) > 1 and len(self.pending) >= self.pending[1] + 5:
            payload = self.pending[2:2 + self.pending[1]]
            assert self.pending.startswith(Vesc.frame(payload))
            self.pending = self.pending[len(payload) + 5:]
            if payload[:2] == struct.pack("BB", 34, 7):
                self.far(Vesc.frame(payload[2:]), write)
            else:
                self.near(Vesc.frame(payload), write)


def motor(line, protocol="modbus", **keys):
    return {"name": "motor", "protocol": protocol, "serial": line.path, **keys}
