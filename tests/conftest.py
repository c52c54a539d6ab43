"""What every system test shares: the built programs, and the public test files."""

import json
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("COX_BUILD", SOURCE / "build"))
TIMEOUT_S = float(os.environ.get("COX_TIMEOUT_S", 300))


class Cox:
    """Runs `cox` and checks its exit code."""

    def __call__(self, *arguments, code=0, **options):
        done = subprocess.run([BUILD / "bin/cox", *map(str, arguments)], capture_output=True,
                              text=True, timeout=TIMEOUT_S, **options)
        assert done.returncode == code, done.stderr
        return done

    def json(self, *arguments, **options):
        lines = self(*arguments, "--json", **options).stdout.splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def cox():
    return Cox()


@pytest.fixture(scope="session")
def source():
    return SOURCE


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def shared():
    folder = SOURCE.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files are not beside the checkout")
    return folder
