"""A copied log ashore, with no daemon and no set-up: the console's answers, and `cox report`."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html.parser import HTMLParser

import pytest

from console_rig import HERE, Console


def rows(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_it_serves_a_log_with_no_set_up_and_commands_nothing(reviewer, keys):
    page = reviewer.open("/")
    assert "script-src 'self'" in page.headers["Content-Security-Policy"]
    for name in re.findall(r'(?:src|href)="([^#"]+)"', page.read().decode()):
        assert reviewer.open(f"/{name}").status == 200
    assert reviewer.ask("/api/status")["connected"] is False
    reviewer.ask("/api/command", {"request": "order", "order": "arm"}, 401)
    assert "reviews a log" in reviewer.command("order", 409, order="arm")["error"]
    reviewer.ask("/../jsconfig.json", status=404)
    assert not keys.exists()


def test_what_a_browser_has_is_not_sent_again(reviewer):
    tag = reviewer.open("/api/run/chart?run=1").headers["ETag"]
    again = reviewer.open("/api/run/chart?run=1", **{"If-None-Match": tag})
    assert (again.status, again.read()) == (304, b"")
    assert reviewer.ask("/api/run/chart?run=2", **{"If-None-Match": tag}) == []


def test_a_coarse_series_keeps_the_extremes(reviewer, log):
    run = reviewer.ask("/api/run?run=1")
    [(nearest, worst, overrides)] = rows(log, """SELECT
        (SELECT min(distance_m) FROM targets WHERE run = 1),
        (SELECT max(abs(cross_track_m)) FROM estimates WHERE run = 1),
        (SELECT sum(overridden) FROM decisions WHERE run = 1)""")
    assert run["nearest_m"] == pytest.approx(nearest) and run["passing_m"] == 50
    for to_s in (run["to_s"], 86400):
        series = reviewer.ask(f"/api/run/series?run=1&to_s={to_s}")
        known = {key: [value for value in series[key] if value is not None] for key in series}
        assert len(series["t_s"]) <= 1500
        assert min(known["nearest_m"]) == pytest.approx(nearest, abs=0.06)
        assert max(map(abs, known["cross_track_m"])) == pytest.approx(worst, abs=0.06)
        assert sum(known["overrides"]) == overrides


def test_a_moment_and_the_exports_agree_with_the_log(reviewer, log, cox):
    moment = reviewer.ask("/api/run/moment?run=1&at_s=100.2")
    assert [(moment["own"]["lat"], moment["mode"])] == rows(
        log, "SELECT lat, mode FROM track WHERE run = 1 AND step = 1000")
    assert moment["targets"] and moment["reason"]
    assert reviewer.open("/api/run/track?run=2&format=gpx").read().decode() == cox(
        "log", "export", log, "--run", 2, "--format", "gpx").stdout
    for query in ("run", "run?run=9", "run?run=1%20OR%201", "run/series?run=1&to_s=nan"):
        reviewer.ask(f"/api/{query}", status=400)


def test_a_mission_is_read_checked_and_written(reviewer, cox, tmp_path):
    def read(name, body, status=200):
        return reviewer.ask(f"/api/mission/read?name={name}", body, status, token=reviewer.token)

    mission = read("route.GPX", (HERE / "route.gpx").read_bytes())["mission"]
    assert read("bad.csv", "lat,lon\n95,3\n", 400)["error"].startswith("bad.csv:2")
    read("../route.gpx", "x", 400)
    check = reviewer.ask("/api/mission/check", {"mission": mission}, token=reviewer.token)
    assert len(check["legs"]) == len(mission["waypoints"]) == 7
    written = reviewer.open("/api/mission/write?name=m.yaml", {"mission": mission}, reviewer.token)
    assert read("m.yaml", written.read())["mission"] == mission


def test_the_last_leg_is_checked_to_the_home_if_there_is_one(reviewer):
    def last_leg(**places):
        return reviewer.ask("/api/mission/check", {"mission": mission, **places},
                            token=reviewer.token)["legs"][-1]

    here, home = {"lat": 29.8, "lon": 122.6}, {"lat": 29.8, "lon": 122.61}
    mission = {"waypoints": [{"lat": 29.81, "lon": 122.6}], "return_home": True}
    for leg, end in ((last_leg(**{"from": here}), here), (last_leg(home=home), home),
                     (last_leg(**{"from": here}, home=home), home)):
        assert leg["waypoint"] == "home"
        assert leg["points"][-1] == pytest.approx([end["lat"], end["lon"]], abs=1e-5)


def test_a_boat_at_the_quay_sails_no_distance(build, keys, log, tmp_path):
    copy = shutil.copy(log, tmp_path)
    rows(copy, "UPDATE estimates SET speed_mps = iif(step < 1000, 4, 0.08)")
    [(under_way,)] = rows(copy, "SELECT count(*) FROM estimates WHERE run = 1 AND step < 1000")
    with Console(build, keys, "--db", copy) as console:
        assert console.ask("/api/run?run=1")["distance_m"] == 4 * under_way / 2


def test_a_set_prepared_ashore_is_a_file_that_cox_imports(reviewer, cox, log, tmp_path):
    values = reviewer.ask("/api/parameters")["values"] | {"guidance.lookahead_m": 55}
    file = json.dumps(reviewer.ask("/api/parameters/write", values, token=reviewer.token))
    assert reviewer.ask("/api/parameters/read?name=s.json", file, token=reviewer.token) == values
    reviewer.ask("/api/parameters/write", {"guidance.lookahead_m": -1}, 400, token=reviewer.token)
    (tmp_path / "set.json").write_text(file)
    copy = shutil.copy(log, tmp_path)
    assert "-> 55" in cox("params", "import", tmp_path / "set.json", "--db", copy).stdout


def test_the_surface_follows_new_legs_and_keeps_no_other_request_waiting(cox, build, keys, source,
                                                                         tmp_path):
    def sail(trials):
        cox("evolve", source / "config/scenarios/tuning-course.yaml", "--trials", trials,
            "--config", vessel, "--db", db)

    vessel, db = tmp_path / "vessel.yaml", tmp_path / "evolved.db"
    settings = "evolution: {prior_trials: 8}\n"
    vessel.write_text(settings)
    sail(2)
    with Console(build, keys, "--db", db, "--config", vessel) as console, \
            ThreadPoolExecutor(4) as browsers:
        # The first fit reads the vessel file, and waits for as long as this pipe stays empty.
        vessel.unlink()
        os.mkfifo(vessel)
        surfaces = [browsers.submit(console.ask, "/api/parameters/surface") for _ in range(4)]
        with open(vessel, "w") as pipe:
            for _ in range(10):
                assert len(console.ask("/api/runs")) == 2
            pipe.write(settings)
        assert [surface.result()["trials"] for surface in surfaces] == [2] * 4
        vessel.unlink()
        vessel.write_text(settings)
        sail(3)
        assert console.ask("/api/parameters/surface")["trials"] == len(
            rows(db, "SELECT id FROM scores")) > 2


def test_it_refuses_to_start_on_what_is_not_a_log(cox, keys, tmp_path):
    for path in (tmp_path / "missing.db", HERE / "route.gpx"):
        assert path.name in cox("serve", "--db", path, "--listen", "127.0.0.1:0", "--keys", keys,
                                code=2).stderr
    assert not (tmp_path / "missing.db").exists()


def test_no_other_address_is_served_without_tls(build, keys, log):
    """In a network of its own, which has nothing but loopback."""
    if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no network of our own")
    done = subprocess.run(["unshare", "--net", build / "bin/cox", "serve", "--db", log, "--keys",
                           keys, "--listen", "0.0.0.0:8443"], capture_output=True, timeout=60)
    assert done.returncode == 2 and b"cox tls" in done.stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data + "\n"


def test_the_report_stands_alone_and_keeps_names_as_text(cox, log, tmp_path):
    out = tmp_path / "report.html"
    cox("report", log, "--out", out, "--title", "<i>Trials</i> & more")
    page = Page(out)
    assert not {"script", "link", "img", "i", "b"} & set(page.tags)
    assert not {"src", "href"} & page.attributes and not re.search(r"\bnan\b", out.read_text())
    [(nearest,)] = rows(log, "SELECT min(distance_m) FROM targets WHERE run = 1")
    for words in ("<i>Trials</i> & more", "Run 1: <script>harbour</script>", "Run 2:",
                  "Simulated throughout", f"Nearest vessel, m\n{nearest:.0f}\n"):
        assert words in page.text
    assert page.tags.count("svg") == 12

    cox("report", log, "--out", out, "--run", 2)
    assert "Run 1" not in Page(out).text
    assert "no run 3" in cox("report", log, "--out", out, "--run", 3, code=2).stderr
    assert "Run 2" in Page(out).text
    assert "overwrite" in cox("report", log, "--out", log, code=2).stderr


def test_a_run_with_a_contact_is_never_just_arrived(cox, build, keys, tmp_path):
    """The vessel is too near to escape. The last run is made to look as older logs have it."""
    db, page = tmp_path / "hit.db", tmp_path / "hit.html"
    water = "origin: {lat: 50, lon: -4}\n"
    water += "start: {east_m: 0, north_m: 0}\ngoal: {east_m: 0, north_m: 300}\n"
    ship = "traffic: [{east_m: -60, north_m: 0, course_deg: 90, speed_mps: 15, length_m: 60}]\n"
    for number, scenario in enumerate((water + ship, water, water + ship)):
        (tmp_path / f"{number}.yaml").write_text(scenario)
        subprocess.run([build / "bin/cox", "sim", tmp_path / f"{number}.yaml", "--db", db])
    rows(db, "UPDATE runs SET ending = 'arrived' WHERE run = 3")
    with Console(build, keys, "--db", db) as console:
        hit, clean, old = console.ask("/api/runs")
    assert hit["ending"] == "arrived after 1 contact" and "The boat hit" in hit["warning"]
    assert (clean["ending"], clean["warning"]) == ("arrived", None)
    assert "Another vessel came within" in old["warning"]
    for choice, warnings in ((["--run", 1], 1), (["--run", 2], 0), ([], 2)):
        cox("report", db, "--out", page, *choice)
        assert page.read_text().count("Warning: The boat hit") == warnings


def test_runs_without_steps_or_positions_still_open(cox, build, keys, log, tmp_path):
    copy = shutil.copy(log, tmp_path)
    for table in ("estimates", "targets", "decisions", "frames WHERE run = 1"):
        rows(copy, f"DELETE FROM {table}")
    cox("report", copy, "--out", tmp_path / "bare.html")
    assert "Run 2" in Page(tmp_path / "bare.html").text
    with Console(build, keys, "--db", copy) as console:
        assert console.ask("/api/run?run=1")["to_s"] is None
        assert console.ask("/api/run/moment?run=2&at_s=5")["own"] == {}
        assert "scored" in console.ask("/api/parameters/surface", status=409)["error"]
