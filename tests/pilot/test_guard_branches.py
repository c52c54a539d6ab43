"""The guard stays small, and its tests take every one of its branches."""

import json
import pathlib
import subprocess

SOURCES = sorted((pathlib.Path(__file__).parents[2] / "pilot/guard").glob("*.c"))


def test_it_is_small_enough_to_read():
    assert 0 < sum(len(source.read_text().splitlines()) for source in SOURCES) <= 600


def test_every_branch_is_taken(build):
    (folder,) = (build / "tests/pilot").rglob("guard_counted.dir")
    for counts in folder.rglob("*.gcda"):
        counts.unlink()
    for program in (build / "tests/bin").glob("counted_guard*"):
        subprocess.run([program], check=True, capture_output=True)
    for source in SOURCES:
        (notes,) = folder.rglob(f"{source.name}.gcno")
        report = subprocess.run(
            ["gcov", "--branch-probabilities", "--json-format", "--stdout", notes],
            check=True, capture_output=True, text=True)
        (counted,) = (file for file in json.loads(report.stdout)["files"]
                      if file["file"].endswith(f"pilot/guard/{source.name}"))
        branches = [(line["line_number"], branch["count"])
                    for line in counted["lines"] for branch in line["branches"]]
        assert len(branches) > 20
        assert [(source.name, number) for number, count in branches if count == 0] == []
