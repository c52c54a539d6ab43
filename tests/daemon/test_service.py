"""The installed units: as systemd's own tools judge them, and under a real systemd."""

import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from rig import THROTTLE, may, until

NAMESPACES = ["unshare", "--mount", "--pid", "--net", "--ipc", "--uts", "--cgroup", "--fork",
              "--mount-proc", "--kill-child"]


def install(build, prefix, root=""):
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True,
                   capture_output=True, env=os.environ | {"DESTDIR": str(root)})
    return Path(f"{root}{prefix}/lib/systemd/system")


def test_the_units_are_valid_and_confined(build, tmp_path):
    units = install(build, tmp_path)
    for unit in ("coxd.service", "coxswain-console.service", "coxswain-evolve.service"):
        verify = subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no",
                                 units / unit], capture_output=True, text=True)
        assert (verify.returncode, verify.stderr) == (0, "")
        report = subprocess.check_output(["systemd-analyze", "security", "--offline=yes",
                                          units / unit], text=True)
        exposure = float(re.search(r"Overall exposure level.*: ([\d.]+)", report)[1])
        print(unit, exposure)
        assert exposure <= 2.5
    assert (f"ExecCondition={tmp_path}/bin/cox port /dev/%I"
            in (units / "gpsdctl@.service.d/coxswain.conf").read_text())


@pytest.fixture
def cgroup():
    """A new, empty child of the control group that we are in."""
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    own = Path("/proc/self/cgroup").read_text().split("0::")[-1].strip()
    roots = [fields[1] for fields in mounts if fields[2] == "cgroup2"]
    if not (roots and may(*NAMESPACES, "true") and os.access(roots[0] + own, os.W_OK)):
        pytest.skip("this machine allows no systemd of our own")
    group = Path(roots[0] + own, f"coxswain-test-{os.getpid()}")
    group.mkdir()
    yield group

    def is_removed():
        with suppress(OSError):
            for folder, _, _ in os.walk(group, topdown=False):
                os.rmdir(folder)
        return not group.exists()
    until(is_removed)


def furnish(root, rig, build):
    """What the service needs beside its installed files: its vessel, and the rig's devices."""
    units = install(build, "/usr/local", root)
    shutil.copytree("/etc", root / "etc", symlinks=True)
    (root / "etc/coxswain").mkdir(exist_ok=True)
    (root / "rig").mkdir()
    for device in rig.vessel["instruments"] + rig.vessel["drive"]:
        device["serial"] = os.readlink(device["serial"])
        shutil.chown(device["serial"], group="dialout")
        os.chmod(device["serial"], 0o660)
    del rig.vessel["log"], rig.vessel["control"]
    shutil.copy(rig.write_vessel(), root / "etc/coxswain")
    shutil.copy(build / "lib/libpty_shim.so", root / "rig")
    for target in ("sysinit.target", "basic.target"):
        (units / target).write_text("[Unit]\nDescription=Nothing\n")
    (units / "coxd.service.d").mkdir()
    if not may("prlimit", "--rtprio=50", "true"):
        # A container may keep even systemd from raising that limit. The capability stands in.
        (units / "coxd.service.d/priority.conf").write_text(
            "[Service]\nCapabilityBoundingSet=CAP_SYS_NICE\nAmbientCapabilities=CAP_SYS_NICE\n")
    (units / "coxd.service.d/rig.conf").write_text(
        "[Service]\nDeviceAllow=char-pts rw\nStandardOutput=append:/run/rig/output\nLimitCORE=0\n"
        "Environment=LD_PRELOAD=/run/rig/libpty_shim.so "
        "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0\n")


def test_notify_watchdog_and_restart_under_a_real_systemd(rig, build, source, tmp_path, cgroup):
    furnish(tmp_path, rig, build)
    rig.start_boat()
    machine = subprocess.Popen(["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', cgroup,
                                *NAMESPACES, source / "tests/daemon/boot_systemd", tmp_path])

    def inside(*command):
        init = until(Path(f"/proc/{machine.pid}/task/{machine.pid}/children").read_text).strip()
        return subprocess.run(["nsenter", "--target", init, "--mount", "--pid", "--net", *command],
                              capture_output=True, text=True, timeout=60)

    def show(name, unit="coxd"):
        return inside("systemctl", "show", "--value", "-p", name, unit).stdout.strip()

    def cox(*arguments, user=("--clear-groups", "--regid=coxswain")):
        return inside("setpriv", "--reset-env", "--reuid=nobody", *user, "/usr/local/bin/cox",
                      *arguments)

    try:
        until(lambda: inside("test", "-S", "/run/coxswain/control.sock").returncode == 0)
        until(lambda: show("ActiveState") == "active")
        until(lambda: cox("check").returncode == 0)
        assert "join the group" in cox("arm", user=("--clear-groups", "--regid=nogroup")).stderr
        assert cox("arm", "--manual").returncode == 0
        assert cox("manual", "--throttle=0.2").returncode == 0
        assert max(throttle for _, throttle in rig.registers.throttles) > 0
        assert cox("log", "/var/lib/coxswain/trials.db").returncode == 0
        assert cox("goto", "29.8,122.35").returncode == 0
        until(lambda: json.loads(cox("status", "--json").stdout)["route"])  # planned in confinement

        token = inside("setpriv", "--reset-env", "--reuid=coxswain", "/usr/local/bin/cox", "token",
                       "add", "ana").stdout.strip()
        ashore = ("env", "HOME=/tmp", "/usr/local/bin/cox", "params", "list",
                  "--remote=http://127.0.0.1:8080")
        until(lambda: "baseline" in inside("env", f"COX_TOKEN={token}", *ashore).stdout)
        assert "COX_TOKEN" in inside(*ashore).stderr, "the console admits no guest"
        if may("chrt", "--fifo", "1", "true"):
            assert "real-time scheduling is not" not in (tmp_path / "rig/output").read_text()
        until(lambda: json.loads(cox("status", "--json").stdout)["time_s"] > 4)
        assert show("NRestarts") == "0", "steps have fed the watchdog"
        assert [show(name, "coxswain-evolve") for name in ("SubState", "NRestarts")] == [
            "running", "0"]

        inside("systemctl", "kill", "--signal=STOP", "coxd")
        until(lambda: show("NRestarts") == "1" and cox("check").returncode == 0)
        status = json.loads(cox("status", "--json").stdout)
        assert status["run"] == 2 and status["home"]["lat"]
        until(lambda: json.loads(cox("status", "--json").stdout)["mode"] == "station")
        assert inside("test", "-f", "/var/lib/coxswain/state.json").returncode == 0
        inside("systemctl", "restart", "coxd")
        status = json.loads(cox("status", "--json").stdout)
        assert (status["mode"], rig.registers[THROTTLE]) == ("disarmed", 0)
        assert any("drifts" in event["text"] for event in status["events"])
        inside("systemctl", "stop", "coxd")
        assert show("Result") == "success"
    finally:
        machine.kill()
        machine.wait()
