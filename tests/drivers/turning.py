"""An inertial unit's files in a made-up sysfs, turning in real time."""

import math
import os
import threading
import time
from contextlib import contextmanager

TURN_RADPS = 1.2


@contextmanager
def turning_unit(folder):
    """Gives a vessel file that has the unit."""
    files = {}
    for sensor in ("accel", "anglvel", "magn"):
        (folder / f"in_{sensor}_scale").write_text("0.001\n")
        for axis in "xyz":
            files[sensor, axis] = os.open(folder / f"in_{sensor}_{axis}_raw",
                                          os.O_WRONLY | os.O_CREAT)

    def put(sensor, *values):
        for axis, value in zip("xyz", values):
            os.pwrite(files[sensor, axis], b"%6d\n" % round(value * 1000), 0)

    def turn():
        while not stop.wait(0.005):
            heading = TURN_RADPS * time.monotonic()
            put("magn", 0.1 + 0.3 * math.cos(heading), 0.05 + 0.3 * math.sin(heading))

    put("accel", 0, 0, 9.81)
    put("anglvel", 0, 0, -TURN_RADPS)
    put("magn", 0.4, 0.05, -0.4)
    stop, thread = threading.Event(), threading.Thread(target=turn)
    thread.start()
    (folder / "boat.yaml").write_text(f"instruments:\n- name: imu\n  iio: {folder}\n")
    try:
        yield folder / "boat.yaml"
    finally:
        stop.set()
        thread.join()
        for descriptor in files.values():
            os.close(descriptor)
