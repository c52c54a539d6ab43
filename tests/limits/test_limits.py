"""The stated limits that are quick to reach. `scripts/bench limits` has the others too."""

import pytest

from limits import LIMITS, attempt, judge, sizes


@pytest.mark.parametrize("limit", [limit for limit in LIMITS if limit.quick],
                         ids=lambda limit: limit.name)
def test_it_is_reached_and_no_more(limit, build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for size in sizes(limit):
        judge(limit, size, attempt(build / "bin/cox", limit.make(size)))
