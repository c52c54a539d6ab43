"""`cox chart import`, on charts that GDAL writes here and on a real cell."""

import collections
import json
import shutil
import socket
import subprocess
import zipfile

import numpy
import pytest
from osgeo import gdal, ogr, osr

from fixtures import box, system, wkt_points, write_cell, write_image, write_layer

COVERAGE = ("M_COVR", box(10, 55, 10.1, 55.1), {"CATCOV": 1})
SPOT = [(10.05, 55.05)]
PATCH = box(10.02, 55.02, 10.03, 55.03)


@pytest.fixture
def convert(cox):
    return lambda *arguments: json.loads(cox("chart", "import", *arguments).stdout)["features"]


@pytest.fixture
def refusal(cox):
    def run(*arguments):
        done = cox("chart", "import", *arguments, code=2)
        assert not done.stdout
        return done.stderr
    return run


def shape(feature):
    return ogr.CreateGeometryFromJson(json.dumps(feature["geometry"]))


def kinds_at(features, lon, lat):
    point = ogr.CreateGeometryFromWkt(f"POINT({lon} {lat})")
    return {each["properties"]["kind"] for each in features if shape(each).Contains(point)}


def to_wgs84(epsg, x, y):
    return osr.CoordinateTransformation(system(epsg), system(4326)).TransformPoint(x, y)[:2]


def route_in(epsg, points):
    route = ogr.CreateGeometryFromWkt(f"LINESTRING({wkt_points(map(reversed, points))})")
    route.Transform(osr.CoordinateTransformation(system(4326), system(epsg)))
    return route


def polygon(*bounds):
    return f"POLYGON(({wkt_points(box(*bounds))}))"


def test_cox_does_not_load_gdal(build):
    assert "gdal" not in subprocess.check_output(["ldd", build / "bin/cox"], text=True)


def test_s57_objects(convert, tmp_path):
    obstacle = {"kind": "obstacle"}
    meanings = [
        ("LNDARE", SPOT, {}, {"kind": "land"}),
        ("BOYLAT", SPOT, {}, obstacle),
        ("BOYLAT", SPOT, {"CATLAM": 1, "COLOUR": ["4"]}, {"kind": "port_mark"}),  # IALA B
        ("BCNLAT", SPOT, {"CATLAM": 4}, {"kind": "starboard_mark"}),
        ("FAIRWY", PATCH, {}, {"kind": "fairway"}),
        ("TSSLPT", PATCH, {"ORIENT": 212.5}, {"kind": "traffic_lane", "direction_deg": 212.5}),
        ("TSSLPT", PATCH, {}, None),
        ("TSEZNE", PATCH, {}, {"kind": "separation_zone"}),
        ("DEPARE", PATCH, {"DRVAL1": -1.5, "DRVAL2": 5}, {"kind": "shoal", "depth_m": -1.5}),
        ("DEPARE", PATCH, {"DRVAL2": 5}, {"kind": "shoal", "depth_m": None}),
        ("UNSARE", PATCH, {}, {"kind": "shoal", "depth_m": None}),
        ("WRECKS", SPOT, {"VALSOU": 6, "WATLEV": 3}, {"kind": "shoal", "depth_m": 6}),
        ("WRECKS", SPOT, {"CATWRK": 1, "WATLEV": 3}, obstacle),
        ("OBSTRN", SPOT, {"VALSOU": 6, "QUASOU": ["3"]}, obstacle),
        ("OBSTRN", PATCH, {"VALSOU": 6, "WATLEV": 7}, obstacle),
        ("UWTROC", SPOT, {"VALSOU": 2, "WATLEV": 4}, {"kind": "shoal", "depth_m": 0}),
        ("BRIDGE", PATCH, {"VERCCL": 2.5, "VERCOP": 40}, {"kind": "bridge", "clearance_m": 2.5}),
        ("BRIDGE", PATCH, {}, {"kind": "bridge", "clearance_m": None}),
        ("CBLOHD", PATCH, {"VERCLR": 20, "VERCSA": 15}, {"kind": "bridge", "clearance_m": 15}),
        ("RESARE", PATCH, {"RESTRN": ["1", "7"]}, {"kind": "restricted"}),
        ("RESARE", PATCH, {"CATREA": ["14"]}, {"kind": "restricted"}),
        ("MIPARE", PATCH, {"RESTRN": ["8"]}, {"kind": "restricted"}),
        ("RESARE", PATCH, {"RESTRN": ["13"]}, {"kind": "slow", "speed_mps": 1.5}),
        ("RESARE", PATCH, {"RESTRN": ["1", "2", "3", "4", "5", "6", "9"]}, None),
        ("SEAARE", PATCH, {}, None),
        ("RESARE", PATCH, {}, {"kind": "restricted"}),
        ("RESARE", PATCH, {"CATREA": ["9"]}, {"kind": "restricted"}),
        ("RESARE", PATCH, {"CATREA": ["4"]}, None),
        ("MIPARE", PATCH, {"CATMPA": ["3"]}, None),
        ("WATTUR", PATCH, {"CATWAT": 2}, None),
        ("WEDKLP", PATCH, {"CATWED": 3}, None),
        ("WRECKS", SPOT, {"VALSOU": 6, "QUASOU": ["8"]}, obstacle),
        ("CTNARE", PATCH, {"INFORM": "Shoaling to 2.4 ft / 0.73 meter"},
         {"kind": "shoal", "depth_m": 0.73}),
        ("CTNARE", PATCH, {"INFORM": "Shoaling to 2 ft"}, {"kind": "shoal", "depth_m": None}),
        ("CTNARE", PATCH, {"INFORM": "For width of 9.1 meters"}, None),
        ("LIGHTS", SPOT, {}, obstacle),
        ("LIGHTS", [(10.025, 55.03)], {}, None),  # on the bridge
        ("M_COVR", PATCH, {"CATCOV": 2}, None),
        (*COVERAGE, {"kind": "coverage"}),
    ]
    cell = write_cell(tmp_path / "a.000", 10000, [meaning[:3] for meaning in meanings])
    gdal.VectorTranslate(str(tmp_path / "a.gpkg"), str(cell))
    expected = [{**properties, "name": name} for name, _, _, properties in meanings if properties]
    for path in (cell, tmp_path / "a.gpkg"):
        found = [each["properties"] for each in convert(path, "--slow", 1.5)]
        assert len(found) == len(expected) and all(each in found for each in expected)


def test_finer_cell_overrides_coarser(convert, tmp_path):
    wide = box(9.9, 54.9, 10.2, 55.2)
    write_cell(tmp_path / "a.000", 90000, [("M_COVR", wide, {"CATCOV": 1}), ("LNDARE", wide, {})])
    write_cell(tmp_path / "b.000", 10000, [COVERAGE, ("DEPARE", COVERAGE[1], {"DRVAL1": 9}),
                                           ("LNDARE", PATCH, {})])
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in "ab":
            archive.write(tmp_path / f"{name}.000", f"ENC_ROOT/{name}/{name}.000")
    for path in (tmp_path, tmp_path / "set.zip"):
        features = convert(path)
        assert kinds_at(features, 10.05, 55.05) == {"coverage", "shoal"}
        assert "land" in kinds_at(features, 10.025, 55.025) & kinds_at(features, 10.15, 55.05)


@pytest.fixture
def tacoma(shared, tmp_path):
    shutil.copytree(shared / "data/charts/US5WA22M", tmp_path / "cell",
                    copy_function=shutil.copyfile)
    return tmp_path / "cell/US5WA22M.000"


def test_real_cell(convert, tacoma):
    features = convert(tacoma)
    counts = collections.Counter(each["properties"]["name"] for each in features
                                 if each["properties"]["kind"] != "fairway")
    dredged = [each["properties"]["kind"] for each in features
               if each["properties"]["name"] == "DRGARE"]
    assert dredged.count("fairway") == dredged.count("shoal")
    cell = ogr.Open(str(tacoma))
    for name in "LNDARE DEPARE DRGARE WRECKS UWTROC OBSTRN SLCONS PONTON PILPNT BRIDGE".split():
        assert counts[name] == cell.GetLayerByName(name).GetFeatureCount() > 0
    assert counts["M_COVR"] == counts["RESARE"] == 1
    for update in tacoma.parent.glob("*.00[1-4]"):
        update.unlink()
    assert convert(tacoma) != features


def test_routes_on_the_real_cell_suit_the_hull(cox, tacoma, tmp_path):
    """From the bay, round the river's flats and up the Foss Waterway under its lifting bridge."""
    (tmp_path / "a.csv").write_text("lat,lon\n47.2870,-122.4150\n47.2520,-122.4328\n")

    def leg(assignment, code=0, keep_lanes="true"):
        return cox.json("mission", "check", tmp_path / "a.csv", "--chart", tacoma, "--set",
                        assignment, "--set", f"planner.keep_lanes={keep_lanes}", code=code)[1]

    cell = ogr.Open(str(tacoma))
    projection = osr.CoordinateTransformation(system(4326), system(32610))
    lengths = []
    for draught in (0.8, 3):
        found = leg(f"vessel.draught_m={draught}")
        route = route_in(32610, found["points"])
        for name in "LNDARE DEPARE SLCONS PONTON PILPNT MORFAC BOYLAT BCNSPP".split():
            for feature in cell.GetLayerByName(name):
                if name != "DEPARE" or feature["DRVAL1"] < draught + 0.7:
                    feature.geometry().Transform(projection)
                    assert route.Distance(feature.geometry()) > 14.9, (name, feature.GetFID())
        lengths.append(leg(f"vessel.draught_m={draught}", keep_lanes="false")["length_m"])
    assert found["straight_m"] < lengths[0] < lengths[1]
    assert "water is too shallow" in leg("vessel.draught_m=10", code=1)["problem"]
    assert leg("vessel.air_draught_m=25", code=1)["problem"]


def test_incomplete_cell_is_refused(refusal, tacoma, monkeypatch):
    assert ".000 file" in refusal(tacoma.with_suffix(".001"))
    stray = tacoma.parent.parent / "US5WA22M.005"
    stray.touch()
    assert "update .005 is missing" in refusal(stray.parent)
    last = tacoma.with_suffix(".004")
    last.write_bytes(last.read_bytes()[:40000])
    with monkeypatch.context() as patch:  # GDAL leaks the name of an update that it cannot apply
        patch.setenv("LSAN_OPTIONS", "detect_leaks=0")
        assert "US5WA22M.000" in refusal(tacoma)
    tacoma.with_suffix(".002").unlink()
    assert "update .002 is missing" in refusal(tacoma)
    for update in tacoma.parent.glob("*.00[1-4]"):
        update.unlink()
    tacoma.write_bytes(tacoma.read_bytes()[:2000000])
    assert "US5WA22M.000" in refusal(tacoma)


@pytest.mark.parametrize("name, epsg, x, y", [
    ("sweden.shp", 3006, 680000, 6580000),  # its axes are north, then east
    ("fiji.gpkg", 32760, 818000, 8120000),  # across the antimeridian
    ("pole.gpkg", 3413, -1500, -1500),
    ("britain.shp", 27700, 440000, 110000),  # on another datum
])
def test_projected_layers(convert, tmp_path, name, epsg, x, y):
    path = write_layer(tmp_path / name, epsg, [(polygon(x, y, x + 3000, y + 3000), {})])
    (ring,) = convert(path)[0]["geometry"]["coordinates"]
    assert len(ring) > 12 and all(abs(lon) <= 180 for lon, _ in ring)
    for corner in box(x, y, x + 3000, y + 3000):
        assert pytest.approx(to_wgs84(epsg, *corner), abs=2e-7) in ring


@pytest.mark.parametrize("epsg, x, y", [(32760, 819500, 8120000), (3413, 0, 0)])
def test_routes_round_an_island_on_the_antimeridian_or_the_pole(cox, tmp_path, epsg, x, y):
    island = polygon(x - 1500, y - 1500, x + 1500, y + 1500)
    chart = write_layer(tmp_path / "a.gpkg", epsg, [(island, {})])
    ends = [to_wgs84(epsg, x + offset, y + 100) for offset in (-2500, 2500)]
    (tmp_path / "a.csv").write_text("lon,lat\n" + "".join(f"{lon},{lat}\n" for lon, lat in ends))
    points = cox.json("mission", "check", tmp_path / "a.csv", "--chart", chart)[1]["points"]
    route = route_in(epsg, points)
    assert 14.5 < route.Distance(ogr.CreateGeometryFromWkt(island)) < 25
    assert route.Length() == pytest.approx(3000 + 2 * numpy.hypot(1000, 1400), rel=0.01)


def test_edges_take_the_short_way_over_the_antimeridian(convert, tmp_path):
    shapes = [(polygon(179.9, -17, east, -16.9), {}) for east in (-179.9, 180.1)]
    for feature in convert(write_layer(tmp_path / "a.gpkg", 4326, shapes)):
        assert all(179.89 < abs(lon) <= 180 for lon, _ in feature["geometry"]["coordinates"][0])


def test_fields_keep_their_meaning(convert, refusal, tmp_path):
    features = convert(write_layer(tmp_path / "a.shp", 4326, [
        ("LINESTRING(1 1,1.001 1)", {"KIND": "bridge", "clearance_": 4.5, "owner": "port"}),
        ("MULTILINESTRING((1 1,1 1.001),(2 2,2 2.001))", {"radius_m": 3})]))
    assert [each["properties"] for each in features] == [
        {"kind": "bridge", "clearance_m": 4.5}, {"radius_m": 3}, {"radius_m": 3}]
    path = write_layer(tmp_path / "b.gpkg", 4326, [("POINT(1 1)", {"depth_m": "2 fm"})])
    assert "layer b, feature 1: depth_m: '2 fm'" in refusal(path)


def test_coordinate_system_is_never_guessed(convert, refusal, tmp_path):
    for name in ("a.shp", "a.gpkg"):
        path = write_layer(tmp_path / name, None, [("POINT(500000 6000000)", {})])
        assert "no coordinate system" in refusal(path)
        assert convert(path, "--crs", "EPSG:32632")[0]["geometry"]["coordinates"][0] == 9
    assert "not on the Earth" in refusal(path, "--crs", "EPSG:4326")


def test_damaged_shapefile_is_refused(refusal, tmp_path):
    path = write_layer(tmp_path / "a.shp", 4326, [(polygon(1, 1, 1.01, 1.01), {})] * 3)
    path.write_bytes(path.read_bytes()[:-50])
    assert "a.shp" in refusal(path)


def test_projected_geojson_keeps_its_bbox(convert, tmp_path):
    (tmp_path / "a.geojson").write_text(json.dumps({
        "type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32632"}},
        "bbox": [499000, 5999000, 501000, 6001000],
        "features": [{"type": "feature", "properties": {"kind": "obstacle", "radius_m": 9},
                      "geometry": {"type": "Point", "coordinates": [500000, 6000000]}}]}))
    features = convert(tmp_path / "a.geojson")
    assert features[0]["properties"] == {"kind": "obstacle", "radius_m": 9}
    assert kinds_at(features, *to_wgs84(32632, 500990, 6000990)) == {"coverage"}
    assert not kinds_at(features, *to_wgs84(32632, 501010, 6000990))


def test_each_geojson_file_in_a_folder_brings_its_own_coverage(convert, tmp_path):
    for west in (10, 11):
        (tmp_path / f"{west}.geojson").write_text(json.dumps(
            {"type": "FeatureCollection", "bbox": [west, 55, west + 1, 56], "features": [
                {"type": "Feature", "geometry": {"type": "Point", "coordinates": [west, 55]}}]}))
    covered = [shape(each).GetEnvelope() for each in convert(tmp_path) if each["properties"]]
    assert covered == [(10, 11, 55, 56), (11, 12, 55, 56)]


def test_a_folder_leaves_out_no_file_that_may_hold_hazards(cox, convert, refusal, tmp_path):
    rock = json.dumps({"type": "Point", "coordinates": SPOT[0]})
    for name in ("coast.geojson", "rocks.json", "README.txt", "._rocks.json"):
        (tmp_path / name).write_text(rock)
    (tmp_path / "metadata.json").write_text('{"publisher": "the port"}')
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("reef.geojson", rock)
    assert len(convert(tmp_path)) == 3
    (tmp_path / "wrecks.kml").touch()
    assert "wrecks.kml may hold hazards" in refusal(tmp_path)
    assert "a pipe" in cox("chart", "import", "/dev/stdin", input="{}", code=2).stderr


def test_a_damaged_geojson_file_is_refused_with_the_cause(refusal, tmp_path):
    path = tmp_path / "a.geojson"
    rock = {"type": "Feature", "geometry": {"type": "Point", "coordinates": SPOT[0]}}
    chart = {"type": "FeatureCollection", "bbox": [numpy.nan, 55, 11, 56], "features": [rock]}
    path.write_text(json.dumps(chart))
    assert "NaN" in refusal(path)
    path.write_text("// The bay\n" + json.dumps(rock))
    assert "a.geojson:1: not valid JSON" in refusal(path)


def test_only_local_files_are_read(refusal, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.geojson"
        (tmp_path / "link.geojson").write_text(json.dumps({
            "type": "FeatureCollection", "features": [],
            "crs": {"type": "link", "properties": {"href": url}}}))
        (tmp_path / "a.vrt").write_text(
            f"<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>{url}</SrcDataSource>"
            "</OGRVRTLayer></OGRVRTDataSource>")
        assert "only local files" in refusal(tmp_path / "link.geojson")
        assert "not a chart" in refusal(tmp_path / "a.vrt")
        assert "No such file" in refusal(f"/vsicurl/{url}")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def scene(water, land, noise=5):
    """An island and a rock of one pixel."""
    rows, columns = numpy.mgrid[:100, :120]
    dry = numpy.hypot(rows - 50, columns - 40) < 25
    dry[20, 100] = True
    pixels = numpy.where(dry, numpy.reshape(land, (-1, 1, 1)), numpy.reshape(water, (-1, 1, 1)))
    speckle = numpy.random.default_rng(1).normal(0, noise, pixels.shape)
    return (pixels + speckle).clip(0, 255).astype("uint8")


def kinds_at_pixel(features, row, column):
    return kinds_at(features, *to_wgs84(32651, 420005 + 10 * column, 3319995 - 10 * row))


def assert_scene(features):
    assert [each["properties"]["kind"] for each in features].count("land") == 2
    assert "land" in kinds_at_pixel(features, 50, 40) & kinds_at_pixel(features, 20, 100)
    assert kinds_at_pixel(features, 20, 101) == kinds_at_pixel(features, 80, 90) == {"coverage"}
    assert not kinds_at_pixel(features, 50, 120)


@pytest.mark.parametrize("name, pixels, palette, options", [
    ("grey.tif", scene(40, 150), None, []),
    ("mask.tif", scene(0, 1, noise=0), None, []),
    ("photograph.jpg", scene(40, 190, noise=2), None, []),
    ("sentinel.jp2", scene(40, 190, noise=2), None, []),
    ("inverse.tif", scene(150, 40), None, ["--invert"]),
    ("forest.png", scene((25, 60, 95), (50, 65, 30)), None, []),
    ("pale-sea.tif", scene((170, 211, 235), (120, 150, 90)), None, []),
    ("grey-in-colour.tif", scene((40, 40, 40), (150, 150, 150)), None, []),
    ("map.png", scene(1, 0, noise=0), [(242, 239, 233), (170, 211, 223)], []),
    ("infrared.tif", scene((90, 20), (90, 200)).astype("float32") / 255, None, ["--band", 2]),
])
def test_images(convert, tmp_path, name, pixels, palette, options):
    assert_scene(convert(write_image(tmp_path / name, pixels, palette=palette), *options))


@pytest.mark.parametrize("blank, declared", [(7, 7), (numpy.nan, None), (0, None)])
def test_no_data_is_not_water(convert, tmp_path, blank, declared):
    pixels = scene(40, 150).astype("float32")
    pixels[:, 90:, :] = blank
    path = write_image(tmp_path / "a.tif", pixels, no_data=declared)
    features = convert(path, "--preview", tmp_path / "preview.png")
    assert_scene(features)
    assert "shoal" in kinds_at_pixel(features, 95, 60)
    red, green, blue = gdal.Open(str(tmp_path / "preview.png")).ReadAsArray()[:, :, 900:]
    assert blue[600, 675] > red[600, 675] and red[375, 300] > blue[375, 300]
    assert red[712, 450] > green[712, 450] < blue[712, 450]


@pytest.mark.parametrize("land_share", [0.02, 0.4, 0.6, 0.9])
def test_outlines_are_those_that_gdal_draws(convert, tmp_path, land_share):
    """Speckle has every kind of hole, and patches that touch at corners."""
    classes = numpy.random.default_rng(2).choice(
        [0, 1, 2], (1, 30, 50), p=[0.9 * (1 - land_share), land_share, 0.1 * (1 - land_share)])
    path = write_image(tmp_path / "a.tif", numpy.uint8([40, 150, 7])[classes], no_data=7)
    features = convert(path)[1:]
    assert all(shape(each).IsValid() for each in features)

    raster = gdal.Open(str(write_image(tmp_path / "b.tif", classes.astype("uint8"))))
    store = ogr.GetDriverByName("Memory").CreateDataSource("")
    layer = store.CreateLayer("patches")
    layer.CreateField(ogr.FieldDefn("class", ogr.OFTInteger))
    gdal.Polygonize(raster.GetRasterBand(1), raster.GetRasterBand(1), layer, 0)

    def summary(kind, polygon):
        middle = polygon.Centroid()
        return kind, round(polygon.Area() / 100), middle.GetX(), middle.GetY()

    ours = []
    for each in features:
        polygon = shape(each)
        polygon.Transform(osr.CoordinateTransformation(system(4326), system(32651)))
        ours.append(summary(["land", "shoal"].index(each["properties"]["kind"]) + 1, polygon))
    theirs = numpy.array([summary(each["class"], each.geometry()) for each in layer])
    assert len(ours) == len(theirs)
    assert all(abs(theirs - patch).max(axis=1).min() < 0.2 for patch in ours)


def test_doubtful_images_are_refused(refusal, tmp_path):
    assert "cannot be split into land" in refusal(write_image(tmp_path / "a.tif", scene(60, 60)))
    unplaced = write_image(tmp_path / "b.png", scene(40, 150), corner=None)
    assert "not georeferenced" in refusal(unplaced)
    assert "--band" in refusal(write_image(tmp_path / "c.tif", scene((9, 9), (90, 90))))


def test_a_coast_that_was_cut_out_covers_only_its_box(cox, source, tmp_path):
    subprocess.run(["ogr2ogr", tmp_path / "a.gpkg", source / "config/charts/zhoushan.geojson"],
                   check=True)
    plan = ("plan", "--chart", tmp_path / "a.gpkg", "--from", "29.867977,122.234422", "--to")
    assert cox.json(*plan, "29.758872,122.220362")[0]["length_m"] == pytest.approx(12620, rel=0.01)
    assert "off the chart" in cox(*plan, "29.74,122.22", code=1).stderr


def test_shapes_without_coverage_do_not_open_the_water_beyond_them(cox, tmp_path):
    shore = [(500000 + 100 * step, 6002000 + 20 * step + 300 * (step % 2)) for step in range(61)]
    cut_on_the_grid = [*shore, (506000, 6000000), (500000, 6000000), shore[0]]
    for name, wkt, inside, beyond in [
        ("island", polygon(500000, 6000000, 500300, 6000300), (502000, 6000000), (502300, 6000000)),
        ("coast", f"POLYGON(({wkt_points((x + 150000, y) for x, y in cut_on_the_grid)}))",
         (650200, 6002600), (649900, 6001000)),
        ("line", f"LINESTRING({wkt_points(shore)})", (500200, 6002600), (499900, 6002100)),
    ]:
        chart = write_layer(tmp_path / f"{name}.shp", 32632, [(wkt, {})])
        start, goal = ("{1},{0}".format(*to_wgs84(32632, *end)) for end in (inside, beyond))
        cox("plan", "--chart", chart, "--from", start, "--to", start)
        assert "off the chart" in cox("plan", "--chart", chart, "--from", start, "--to", goal,
                                      code=1).stderr, name


def test_a_shapefile_s_radius_is_not_dropped(cox, tmp_path):
    chart = write_layer(tmp_path / "a.shp", 4326, [("POINT(-4 50.008)", {"RADIUS": 150.0})])
    done = cox("plan", "--chart", chart, "--from", "50,-4", "--to", "50.012,-4", code=2)
    assert "'RADIUS' may give" in done.stderr


def test_a_datum_with_no_known_shift_is_refused(convert, refusal, tmp_path):
    path = write_layer(tmp_path / "a.gpkg", 4022, [("POINT(10 55)", {})])  # only an ellipsoid
    assert "hundreds of metres" in refusal(path)
    assert convert(path, "--crs", "EPSG:4490")[0]["geometry"]["coordinates"] == [10, 55]
    assert convert(path, "--crs", "EPSG:4230")[0]["geometry"]["coordinates"] != [10, 55]
