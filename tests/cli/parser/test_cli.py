"""Finding a command, and the slips that people make in typing one."""

import re

import pytest


def test_the_overview_fits_a_screen_and_names_every_command(cox):
    overview = cox("--help").stdout
    assert len(overview.splitlines()) <= 24 and max(map(len, overview.splitlines())) <= 80
    named = set()
    for row in re.findall(r"^  [A-Z].{12}(.*)$", overview, re.MULTILINE):
        for item in row.split(", "):
            first, _, seconds = item.partition(" ")
            named |= {f"{first} {second}".strip() for second in seconds.split("|")}
    assert named == set(re.findall(r"^  (\w+(?: \w+)?)  ", cox("help", "all").stdout, re.MULTILINE))
    assert {"sim", "log", "params rollback"} <= named


def test_help_may_come_first_or_last(cox):
    assert cox("help", "log", "export").stdout == cox("log", "export", "--help").stdout
    assert "params rollback" in cox("help", "params").stdout == cox("params", "-h").stdout
    assert cox("params", code=2).stderr == cox("help", "params").stdout


@pytest.mark.parametrize("typed, complaint", [
    ("statsu", "the nearest is 'status'"),
    ("rtl", "the nearest is 'return'"),
    ("hold", "the nearest is 'pause'"),
    ("ESTOP", "the nearest is 'stop'"),
    ("xylophone", "`cox --help` lists them"),
    ("help xylophone", "`cox --help` lists them"),
    ("param list", "the nearest is 'params list'"),
    ("params lst", "the nearest is 'params list'"),
    ("log evnts trials.db", "the nearest is 'log events'"),
    ("mission chek harbour.gpx", "the nearest is 'mission check'"),
    ("sim --cuont 3", "the nearest is --count"),
    ("sim --xylophone", "--help lists them"),
    ("sim --json=yes", "--json takes no value"),
    ("sim --count", "--count needs a value"),
    ("goto -33.9,-200 --socket none", "'-33.9,-200' is not on the Earth"),
    ("goto -- -33.9,-200", "is not on the Earth"),
    ("home -33.9 -200", "'-33.9,-200' is not on the Earth"),
    ("home 133.9, 20", "the latitude comes first"),
    ("home 29,79 122,2", "is not LAT,LON"),
    ("home 29.7,122 5", "is not LAT,LON"),
])
def test_a_slip_is_named(cox, tmp_path, typed, complaint):
    assert complaint in cox(*typed.split(), code=2, cwd=tmp_path).stderr


def test_a_file_may_be_named_like_a_command(cox, tmp_path):
    (tmp_path / "event").write_text("This is a text, and no trial log at all.")
    assert "event: file is not a database" in cox("log", "event", code=2, cwd=tmp_path).stderr


def test_a_set_goes_over_the_vessel_file_and_under_assignments(cox, tmp_path):
    (tmp_path / "scene.yaml").write_text("origin: {lat: 1, lon: 1}\nstart: {east_m: 0, north_m: 0}"
                                         "\ngoal: {east_m: 0, north_m: 600}")
    (tmp_path / "set.json").write_text('{"parameters": {"vessel.cruise_speed_mps": 2}}')

    def planned_s(*options):
        return cox.json("sim", "scene.yaml", *options, cwd=tmp_path)[0]["straight_s"]

    assert planned_s("--params", "set.json") == 300
    assert planned_s("--set", "vessel.cruise_speed_mps=3", "--params", "set.json") == 200
    (tmp_path / "set.json").write_text('{"vessel.cruise_speed_mps": 20}')
    assert "is above" in cox("sim", "scene.yaml", "--params=set.json", code=2, cwd=tmp_path).stderr


@pytest.mark.parametrize("typed", [
    "sim mine.yaml --track ./mine.yaml",
    "sim --family imazu --config mine.yaml --export mine.yaml",
    "mission survey mine.yaml --spacing 50 --out mine.yaml",
    "chart import mine.yaml --out mine.yaml",
    "log export mine.yaml --out mine.yaml",
    "tune trials.csv --space mine.yaml --svg mine.yaml",
    "sim --family imazu --db mine.yaml --track mine.yaml",
    "train ddpg --params mine.yaml --out mine.yaml",
    "plan --chart mine.yaml --from 1,1 --to 1,2 --svg mine.yaml",
])
def test_no_result_replaces_its_own_input(cox, tmp_path, typed):
    (tmp_path / "mine.yaml").write_text("# an afternoon's work")
    assert "would overwrite" in cox(*typed.split(), code=2, cwd=tmp_path).stderr
    assert (tmp_path / "mine.yaml").read_text() == "# an afternoon's work"


def test_a_broken_vessel_file_leaves_a_way_to_stop(cox, tmp_path):
    (tmp_path / "boat.yaml").write_text("vessel: {length_m: -1}")
    assert "--socket reaches" in cox("stop", "--config", tmp_path / "boat.yaml", code=2).stderr
