"""`cox mission check` and `survey`, measured with GEOS in a plane of the test's own."""

import json
import math
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen
from xml.etree import ElementTree

import pytest
from osgeo import ogr, osr

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]


def square(east, north, half):
    return [(east + x * half, north + y * half) for x, y in SQUARE]


def geometry(kind, coordinates):
    return ogr.CreateGeometryFromJson(json.dumps({"type": kind, "coordinates": coordinates}))


class Place:
    """Writes files from metres east and north of an origin, and reads positions back."""

    def __init__(self, folder, lat, lon):
        plane = osr.SpatialReference()
        plane.ImportFromProj4(f"+proj=aeqd +lat_0={lat} +lon_0={lon} +datum=WGS84")
        self.to_earth = osr.CoordinateTransformation(plane, plane.CloneGeogCS())
        self.to_plane = osr.CoordinateTransformation(plane.CloneGeogCS(), plane)
        self.folder = folder

    def lon_lat(self, point):
        return self.to_earth.TransformPoint(*point)[:2]

    def metres(self, lat, lon):
        return self.to_plane.TransformPoint(lon, lat)[:2]

    def position(self, point):
        return dict(zip(("lon", "lat"), self.lon_lat(point)))

    def save(self, name, content):
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def polygons(self, name, *shapes):
        return self.save(name, {"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": properties, "geometry": {
                "type": "Polygon", "coordinates": [[*map(self.lon_lat, ring)] for ring in rings]}}
            for properties, *rings in shapes]})

    def mission(self, points, **rest):
        return self.save("mission.yaml", {"waypoints": list(map(self.position, points)), **rest})


@pytest.fixture(params=[(47, -122), (78, 180)], ids=["temperate", "arctic-antimeridian"])
def place(request, tmp_path):
    return Place(tmp_path, *request.param)


@pytest.fixture
def chart(place):
    """An island with a lake, and a slow zone to its north."""
    return place.polygons("chart.geojson", ({}, square(0, 0, 200), square(0, 0, 100)),
                          ({"kind": "slow", "speed_mps": 1}, square(0, 1000, 100)),
                          ({"kind": "coverage"}, square(0, 0, 2000)))


def test_check_measures_each_leg(cox, place, chart, tmp_path):
    mission = place.mission([(500, 0), (500, 1000), (-500, 1000)], speed_mps=4, return_home=True,
                            name="<trial & error>")
    start = "{lat},{lon}".format(**place.position((-500, 0)))
    legs = cox.json("mission", "check", mission, "--chart", chart, "--from", start,
                    "--svg", tmp_path / "check.svg")
    assert [leg["waypoint"] for leg in legs] == [1, 2, 3, "home"]
    route = geometry("LineString", [place.metres(*point) for point in legs[0]["points"]])
    clearance = route.Distance(geometry("Polygon", [square(0, 0, 200)]))
    assert clearance >= 14.9 and legs[0]["clearance_m"] == pytest.approx(clearance, abs=0.5)
    assert legs[0]["length_m"] == pytest.approx(route.Length(), abs=1)
    assert legs[1]["time_s"] == pytest.approx(250, abs=1)
    assert legs[2]["time_s"] == pytest.approx(800 / 4 + 200, abs=10)
    assert "<trial & error>" in ElementTree.parse(tmp_path / "check.svg").getroot().itertext()


def test_check_names_each_problem_once(cox, place, chart):
    fence = {"keep": "outside", "centre": place.position((900, 0)), "radius_m": 50}
    mission = place.mission([(150, 0), (500, 0), (900, 0), (2500, 0), (208, 0), (0, 0)],
                            fences=[fence])
    legs = cox.json("mission", "check", mission, "--chart", chart, code=1)
    assert [leg["problem"] for leg in legs[:5]] == [
        "it is on land", None, "it is inside fence 1",
        "it is outside the chart's coverage", None]
    assert "8 m from a hazard" in legs[4]["caution"]
    assert legs[5]["problem"] and legs[5]["length_m"] is None


def test_check_refuses_a_chart_of_somewhere_else(cox, place, chart):
    mission = place.mission([(0, -600e3)])
    assert "500 km" in cox("mission", "check", mission, "--chart", chart, code=2).stderr


def test_check_goes_round_a_long_keep_out_area(cox, place):
    area = [(-208, 41), (726, 41), (726, -41), (-208, -41)]
    mission = place.mission([(0, 124), (0, -124)], fences=[
        {"keep": "outside", "polygon": list(map(place.position, area))}])
    leg = cox.json("mission", "check", mission)[1]
    route = geometry("LineString", [place.metres(*point) for point in leg["points"]])
    assert 15 <= route.Distance(geometry("Polygon", [area + area[:1]])) < 17
    assert leg["length_m"] == pytest.approx(570, abs=5)


def test_check_goes_home_at_the_speed_of_the_return(cox, tmp_path):
    mission = tmp_path / "slow-return.waypoints"
    mission.write_text("QGC WPL 110\n" + "".join(
        f"{index}\t0\t3\t{command}\t{rest}\t0\t1\n" for index, (command, rest) in enumerate([
            (16, "0\t0\t0\t0\t57.2\t11.4"), (178, "1\t1\t-1\t0\t0\t0"),
            (16, "0\t0\t0\t0\t57.203\t11.41"), (178, "1\t0.8\t-1\t0\t0\t0"),
            (20, "0\t0\t0\t0\t0\t0")])))
    legs = cox.json("mission", "check", mission, "--from", "57.2,11.4")
    assert [leg["time_s"] for leg in legs] == pytest.approx([691, 863], abs=1)


def test_check_keeps_the_error_of_the_model_clear_as_the_boat_does(cox, place, chart):
    mission = place.mission([(-500, 0), (500, 0)])
    legs = cox.json("mission", "check", mission, "--chart", chart, "--set=vessel.model_error_m=10")
    assert 25 <= legs[1]["clearance_m"] < 28


def child_of(process):
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            for child in (thread / "children").read_text().split():
                if Path(f"/proc/{child}/comm").read_text() == "cox-planner\n":
                    return int(child)
    return None


@pytest.mark.parametrize("how, cause", [(signal.SIGKILL, "SIGKILL"), (signal.SIGSTOP, "in time")])
def test_the_console_outlives_its_planner(cox, build, source, tmp_path, how, cause):
    def ask(path, body=None):
        request = Request(f"{announced['url'].split('#')[0].split('?')[0]}api/{path}",
                          body and json.dumps(body).encode(),
                          {"Authorization": f"Bearer {announced['token']}"})
        with urlopen(request, timeout=120) as response:
            return json.load(response)

    cox("sim", source / "config/scenarios/imazu-01.yaml", "--db", tmp_path / "log.db",
        "--set=avoid.method=apf")
    place = Place(tmp_path, 29.8, 122.6)
    fence = {"inclusion": False, "vertices": [place.position((0, 0))], "radius_m": 20}
    mission = {"waypoints": [place.position((-60, 0)), place.position((60, 0))] * 500,
               "fences": [fence]}
    with subprocess.Popen([build / "bin/cox", "serve", "--json", "--listen", "127.0.0.1:0", "--db",
                           tmp_path / "log.db", "--keys", tmp_path / "keys", "--socket",
                           tmp_path / "none"], stdout=subprocess.PIPE) as console:
        try:
            announced = json.loads(console.stdout.readline())
            with ThreadPoolExecutor() as pool:
                problems = []
                while not problems:  # until the signal comes before the check has ended
                    check, child = pool.submit(ask, "mission/check", {"mission": mission}), None
                    while not child and not check.done():
                        child = child_of(console)
                    if child:
                        with suppress(ProcessLookupError):
                            os.kill(child, how)
                    assert "clock_s" in ask("session")
                    legs = check.result()["legs"]
                    problems = [leg["problem"] for leg in legs if leg["problem"]]
            [problem] = problems
            assert "the route planner failed" in problem and cause in problem
            assert len(legs) == 1000 and child_of(console) is None
        finally:
            console.terminate()
    assert console.returncode == 0


def survey(cox, place, area, *options):
    path = place.folder / "survey.yaml"
    cox("mission", "survey", area, "--out", path, *options)
    (mission,) = cox.json("mission", "show", path)
    ends = [place.metres(each["lat"], each["lon"]) for each in mission["waypoints"]]
    return list(zip(ends[::2], ends[1::2]))


def test_survey_goes_back_and_forth_along_the_long_side(cox, place):
    corners = place.mission([(0, 0), (0, 200), (1000, 200), (1000, 0)])
    lines = survey(cox, place, corners, "--spacing", 50)
    assert sorted(round(start[1]) for start, _ in lines) == [25, 75, 125, 175]
    assert all(math.dist(*line) == pytest.approx(1000, abs=0.1) for line in lines)
    assert all(math.dist(one[1], other[0]) == pytest.approx(50, abs=0.1)
               for one, other in zip(lines, lines[1:]))
    assert len(survey(cox, place, corners, "--spacing", 50, "--bearing", 0)) == 20
    done = cox("mission", "survey", corners, "--spacing", 0.5, "--bearing", 0, code=2)
    assert "widen --spacing" in done.stderr


def test_survey_covers_the_water_and_keeps_clear(cox, place, chart):
    outline = [(-600, 50), (600, 50), (600, 800), (300, 400), (-600, 800), (-600, 50)]
    hole = square(-400, 300, 60)
    area = place.polygons("area.geojson", ({}, outline, hole))
    lines = geometry("MultiLineString",
                     survey(cox, place, area, "--spacing", 40, "--bearing", 70, "--chart", chart))
    hazards = geometry("MultiPolygon", [[square(0, 0, 200)], [hole]])
    wanted = geometry("Polygon", [outline])
    assert wanted.Buffer(0.1).Contains(lines)
    assert lines.Distance(hazards) >= 15  # which counts the lake, as no route reaches it
    assert lines.Buffer(20.1).Contains(wanted.Buffer(-21).Difference(hazards.Buffer(38)))


def test_a_preview_counts_what_bars_the_way(cox, source, tmp_path):
    rows = cox.json("chart", "preview", source / "config/charts/zhoushan.geojson",
                    "--svg", tmp_path / "chart.svg")
    land, = [row for row in rows if row["kind"] == "land"]
    assert land["shapes"] == land["blocking"] > 0
