"""The guard's tests take every one of its branches."""

import json
import subprocess


def test_every_branch_is_taken(build):
    (notes,) = (build / "tests/pilot").rglob("guard.c.gcno")
    notes.with_suffix(".gcda").unlink(missing_ok=True)
    subprocess.run([build / "tests/bin/guard_counted"], check=True, capture_output=True)
    report = subprocess.run(["gcov", "--branch-probabilities", "--json-format", "--stdout", notes],
                            check=True, capture_output=True, text=True)
    (guard,) = (file for file in json.loads(report.stdout)["files"]
                if file["file"].endswith("pilot/guard/guard.c"))
    branches = [(line["line_number"], branch["count"])
                for line in guard["lines"] for branch in line["branches"]]
    assert len(branches) > 40
    assert [number for number, count in branches if count == 0] == []
