"""`cox mission check` and `survey`, measured with GEOS in a plane of the test's own."""

import json
import math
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
