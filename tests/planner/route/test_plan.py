"""cox plan, checked with PROJ's geodesics and GEOS's distances."""

import csv
import json
import statistics

import pyproj
import pytest
import shapely.geometry
import shapely.ops

GEOD = pyproj.Geod(ellps="WGS84")
ALGORITHMS = ["rrt-star", "rrt", "astar", "dstar"]


def plan(cox, chart, start, goal, *more):
    [route] = cox.json("plan", "--chart", chart, "--from", "%s,%s" % start, "--to", "%s,%s" % goal,
                       *more)
    assert route["points"][0] == pytest.approx(start, abs=1e-8)
    assert route["points"][-1] == pytest.approx(goal, abs=1e-8)
    lats, lons = zip(*route["points"])
    assert route["length_m"] == pytest.approx(GEOD.line_length(lons, lats), rel=1e-4)
    return route


def clearance_m(route, geometries):
    lat, lon = route["points"][0]
    project = pyproj.Proj(proj="aeqd", lat_0=lat, lon_0=lon, ellps="WGS84")
    line = shapely.geometry.LineString([project(lon, lat) for lat, lon in route["points"]])
    return min(shapely.ops.transform(project, shapely.geometry.shape(geometry)).distance(line)
               for geometry in geometries)


def island(lat, lon, radius_m):
    ring = [GEOD.fwd(lon, lat, bearing, radius_m)[:2] for bearing in range(0, 360, 3)]
    return {"type": "Polygon", "coordinates": [ring + ring[:1]]}


def write(tmp_path, document, name="chart.geojson"):
    path = tmp_path / name
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("name", ["zhoushan", "stockholm"])
def test_real_shorelines(cox, shared, name):
    chart = shared / f"data/charts/{name}.geojson"
    land = [feature["geometry"] for feature in json.loads(chart.read_text())["features"]]
    with open(shared / f"data/charts/{name}-routes.csv") as stream:
        queries = [[float(cell) for cell in row] for row in list(csv.reader(stream))[1:]]
    ratios = []
    for query in queries:
        ends = tuple(query[0:2]), tuple(query[2:4])
        route = plan(cox, chart, *ends, "--set", "planner.keep_lanes=false")
        to_starboard = plan(cox, chart, *ends)
        assert clearance_m(route, land) >= 15 and clearance_m(to_starboard, land) >= 15
        assert to_starboard["length_m"] < 1.08 * query[4]
        ratios.append(route["length_m"] / query[4])
    assert 0.999 < min(ratios) and statistics.median(ratios) < 1.002 and max(ratios) < 1.01


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("lat, lon", [(0, 0), (-17, 180), (79, 11), (89.9, 40)])
def test_a_long_passage_anywhere(cox, tmp_path, algorithm, lat, lon):
    land = island(lat, lon, 3000)
    start, goal = [tuple(GEOD.fwd(lon, lat, bearing, 50e3)[1::-1]) for bearing in (260, 80)]
    route = plan(cox, write(tmp_path, land), start, goal, "--set", f"planner.algorithm={algorithm}")
    assert clearance_m(route, [land]) >= 15
    assert 100_180 < route["length_m"] < (150_000 if algorithm == "rrt" else 100_190)


def test_another_coordinate_system_goes_through_the_importer(cox, tmp_path):
    land = island(59.3, 15, 300)
    utm = pyproj.Proj("EPSG:32633")
    projected = shapely.geometry.mapping(shapely.ops.transform(utm, shapely.geometry.shape(land)))
    chart = write(tmp_path, {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}},
        "features": [{"type": "Feature", "properties": {}, "geometry": projected}]})
    assert 15 <= clearance_m(plan(cox, chart, (59.29, 15), (59.31, 15)), [land]) < 17


def test_no_route_is_exit_1_with_its_reason(cox, tmp_path):
    atoll = island(10, 10, 900)
    atoll["coordinates"] += island(10, 10, 500)["coordinates"]
    chart = write(tmp_path, {**atoll, "bbox": [9.9, 9.9, 10.1, 10.1]})
    for start, goal, reason in [("10.05,10", "10,10", "no gap"),
                                ("10.05,10", "10.006,10", "the goal is on"),
                                ("10.05,10", "10.2,10", "the goal is on"),
                                ("10.006,10", "10.05,10", "the start is on")]:
        done = cox("plan", "--chart", chart, "--from", start, "--to", goal, "--json", code=1)
        assert reason in done.stderr and done.stdout == ""


def test_bad_input_is_exit_2(cox, tmp_path):
    ends = ["--from", "10,10", "--to", "10.1,10"]
    (tmp_path / "notes.txt").write_text("not a chart\n")
    assert "notes.txt" in cox("plan", "--chart", tmp_path / "notes.txt", *ends, code=2).stderr
    assert "No such file" in cox("plan", "--chart", tmp_path / "absent", *ends, code=2).stderr
    assert "--to" in cox("plan", "--from", "10,10", "--to", "100,10", code=2).stderr


def test_a_fenced_route_is_drawn_and_is_a_mission(cox, tmp_path):
    chart = write(tmp_path, {"type": "FeatureCollection", "features": []})
    fence = tmp_path / "fence.yaml"
    fence.write_text("version: 1\nfences:\n"
                     "- {keep: outside, centre: {lat: 10.005, lon: 10}, radius_m: 100}\n")
    arguments = [chart, (10, 10), (10.01, 10), "--fence", fence]
    route = plan(cox, *arguments, "--heading", 350, "--svg", tmp_path / "route.svg")
    assert 115 <= clearance_m(route, [{"type": "Point", "coordinates": [10, 10.005]}]) < 117
    assert max(lon for _, lon in route["points"]) <= 10
    assert min(lon for _, lon in plan(cox, *arguments, "--heading", 10)["points"]) >= 10
    assert "<svg" in (tmp_path / "route.svg").read_text()

    table = cox("plan", "--chart", chart, "--from", "10,10", "--to", "10.01,10").stdout
    (tmp_path / "route.csv").write_text(table)
    [mission] = cox.json("mission", "show", tmp_path / "route.csv")
    assert [point["lat"] for point in mission["waypoints"]] == [10, 10.01]
