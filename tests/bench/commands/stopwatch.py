"""Times commands and console requests, and remembers which it has seen."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["COX_BUILD"]).resolve()
COX = BUILD / "bin/cox"

TURNS = 9
ENOUGH_S = 0.5

REFERENCE = subprocess.check_output([COX, "reference", "commands"], text=True)
COMMANDS = re.findall(r"^#+ cox (.+)$", REFERENCE, re.MULTILINE)
REQUESTS = re.findall(r'\{"(/api/[^"]+)"', (SOURCE / "console/server/api.c").read_text())


def processor_s(process):
    return time.clock_gettime(~process.pid << 3 | 2)  # as clock_getcpuclockid makes it


def run(*arguments, answers=b""):
    """Returns the seconds of the processor and of the clock that `cox` took."""
    with tempfile.TemporaryFile() as asked, tempfile.TemporaryFile() as said:
        asked.write(answers)
        asked.seek(0)
        streams = [(os.POSIX_SPAWN_DUP2, asked.fileno(), 0),
                   (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                   (os.POSIX_SPAWN_DUP2, said.fileno(), 2)]
        started_s = time.monotonic()
        _, status, usage = os.wait4(
            os.posix_spawn(COX, [COX, *map(str, arguments)], os.environ, file_actions=streams), 0)
        clock_s = time.monotonic() - started_s
        said.seek(0)
        assert status == 0, (arguments, said.read()[-500:])
    return usage.ru_utime + usage.ru_stime, clock_s


class Stopwatch:
    def __init__(self):
        self.rows, self.seen = defaultdict(list), set()

    def record(self, name, variant, size, turn, once=False):
        """`turn` returns seconds of the processor and of the clock. The medians are kept."""
        turns = [turn()]
        while not once and len(turns) < TURNS and sum(each[1] for each in turns) < ENOUGH_S:
            turns.append(turn())
        self.seen.add(name)
        self.rows[f"{name} {variant}".strip()].append(
            (size, *(round(1000 * statistics.median(times), 1) for times in zip(*turns))))

    def command(self, size, *arguments, variant="", once=False, **options):
        """With `once` for a command that cannot be repeated."""
        words = " ".join(map(str, arguments)) + " "
        name = max((each for each in COMMANDS if words.startswith(each + " ")), key=len,
                   default=arguments[0])
        self.record(name, variant, size, lambda: run(*arguments, **options), once)

    def request(self, size, console, path, body=None, variant="", once=False):
        """As a browser asks. The processor time is the console's. `body` may be a function."""
        def turn():
            content = body() if callable(body) else body
            used_s, started_s = processor_s(console.process), time.monotonic()
            with console.open(path, content, console.token, **{"Accept-Encoding": "gzip"}) as reply:
                assert reply.status == 200, (path, reply.read())
                if path == "/api/stream":
                    reply.read1()
                else:
                    reply.read()
            return processor_s(console.process) - used_s, time.monotonic() - started_s

        self.record(path.split("?")[0], variant, size, turn, once)

    def report(self):
        for name, ((small, small_ms, _), (usual, usual_ms, clock_ms),
                   (large, large_ms, large_clock_ms)) in self.rows.items():
            print(json.dumps({
                "name": name if name.startswith("/") else f"cox {name}", "ours": usual_ms,
                "peer": None, "unit": "ms", "small": small_ms, "large": large_ms,
                "clock": clock_ms, "large_clock": large_clock_ms,
                "inputs": usual if small == large else f"{small}; {usual}; {large}"}), flush=True)
        self.rows.clear()

    def untimed(self):
        assert COMMANDS and REQUESTS
        return [name for name in COMMANDS + REQUESTS if name not in self.seen]
