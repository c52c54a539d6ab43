"""The limits on files and options that the manual states, each with a way to reach it.

A maker is given a size, writes its files in the current folder, and returns arguments for `cox`."""

import hashlib
import json
import math
import os
import resource
import subprocess
import sys
import zipfile
from collections import namedtuple
from pathlib import Path

import numpy

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "planner/chart/import")]

import fixtures  # noqa: E402
import samples  # noqa: E402
from samples import write  # noqa: E402

MIB = 1 << 20
CAP_MIB, CAP_S = 2048, 60
HERE = {"lat": 50, "lon": 10}
LINE = {"type": "LineString", "coordinates": [[10, 50], [10, 50.01]]}
GPX = '<gpx><rte><rtept lat="50" lon="10"/></rte></gpx>'
KML = "<kml><Placemark><Point><coordinates>10,50</coordinates></Point></Placemark></kml>"

# `complaint` is in the refusal of one more than `most`, or of `past` if that is given.
Limit = namedtuple("Limit", "name most make complaint quick past", defaults=(True, None))


def attempt(program, arguments, wrapper=()):
    """Under caps on memory and processor time. ASan maps terabytes, and so has a cap of its own."""
    sanitized = b"__asan_init" in Path(program).read_bytes()

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_S, CAP_S))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (CAP_MIB * MIB, CAP_MIB * MIB))

    return subprocess.run([*wrapper, program, *map(str, arguments)], preexec_fn=cap, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          env=os.environ | {"ASAN_OPTIONS": f"hard_rss_limit_mb={CAP_MIB}"})


def judge(limit, size, done):
    if size == limit.most:
        assert done.returncode == 0, (limit.name, done.returncode, done.stderr[-300:])
    else:
        assert done.returncode == 2 and limit.complaint in done.stderr, (
            limit.name, done.returncode, done.stderr[-300:])


def sizes(limit):
    return limit.most, limit.past or limit.most + 1


def show(name, text, *options):
    return "mission", "show", write(Path(name), text), *options


def show_yaml(**keys):
    return show("m.yaml", json.dumps({"waypoints": [HERE]} | keys))


def anchors(count):
    return show("m.yaml", "waypoints:\n" + "".join(
        f"- &a{index} {{lat: {50 + index / 1000}, lon: 10}}\n" for index in range(count)))


def rows(count):
    return show("m.csv", "lat,lon\n" + "".join(
        f"{50 + index / 1e7:.7f},10\n" for index in range(count)), "--simplify", 10)


def json_marks(count):
    text = json.dumps(LINE | {"padding": [0]})
    more = count - sum(map(text.count, ",[{"))
    return show("m.geojson", text.replace("[0]", f"[{'0,' * more}0]"))


def kmz(size):
    with zipfile.ZipFile("m.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", KML.ljust(size))
    return "mission", "show", "m.kmz"


def fence(corners):
    points = samples.ring(50, 10, 0.1, corners)[1:]
    return {"keep": "inside", "polygon": [{"lat": lat, "lon": lon} for lon, lat in points]}


def check_reach(kilometres):
    far = {"lat": 50 + kilometres / 111.3, "lon": 10}
    return "mission", "check", show_yaml(waypoints=[HERE, far])[-1]


def sail(**keys):
    return "sim", samples.scenario(Path("scene.yaml"), time_limit_s=1, **keys)


def places(count):
    return [{"east_m": index % 2 * 50, "north_m": 50 * index + 100} for index in range(count)]


def sail_beside(**keys):
    return sail(traffic=[{"east_m": 900, "north_m": 0, "speed_mps": 3, "length_m": 9} | keys])


def configure(**keys):
    return "mission", "check", show_yaml()[-1], "--config", write(Path("v.yaml"), json.dumps(keys))


def preview(path):
    return "chart", "preview", path, "--svg", "chart.svg"


def chart_vertices(count):
    """Furrows, in numbers short enough for the file to stay within its own limit."""
    points = [f"[{1 + index // 1000 / 1e3:.3f},{1 + index % 1000 / 1e4:.4f}]"
              for index in range(count)]
    lines = ",".join(f"[{','.join(points[start:start + 1000])}]"
                     for start in range(0, count, 1000))
    return preview(write(Path("c.geojson"),
                         f'{{"type":"MultiLineString","coordinates":[{lines}]}}'))


def chart_range(kilometres):
    ends = [[10, sign * kilometres / 110.6] for sign in (-1, 1)]
    rocks = {"type": "MultiPoint", "coordinates": ends}
    return preview(write(Path("c.geojson"), json.dumps(rocks)))


def archive_of(count):
    with zipfile.ZipFile("charts.zip", "w") as archive:
        for index in range(count):
            archive.writestr(f"{index}.geojson", json.dumps(LINE))
    return "chart", "import", "charts.zip"


def swelling(times):
    """The archive's comment brings it to 20 kB."""
    path = Path("chart.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.geojson", json.dumps(LINE).ljust(20000 * times))
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = b" " * (20000 - path.stat().st_size)
    return "chart", "import", path


def imported_vertices(count):
    """The importer adds a vertex for each kilometre, so long edges make many."""
    whole, rest = divmod(count - 1, 1000)
    ends = [(500000, 5e6 + index % 2 * 999500) for index in range(whole + 1)]
    ends += [(500000 + rest * 1000 - 500, ends[-1][1])] if rest else []
    line = f"LINESTRING({fixtures.wkt_points(ends)})"
    return "chart", "import", fixtures.write_layer(Path("c.gpkg"), 32633, [(line, {})])


def import_image(land, bands=1):
    pixels = numpy.stack([land * numpy.uint8(100) + 40] * bands)
    return "chart", "import", fixtures.write_image(Path("scene.tif"), pixels)


def image_rows(count):
    return import_image(numpy.tri(count, 8000, dtype=bool), bands=3)


def specks(shore):
    count = shore // 4
    side = math.isqrt(count) + 1
    land = numpy.zeros((2 * side + 1, 2 * side + 1), bool)
    land[1::2, 1::2] = numpy.arange(side * side).reshape(side, side) < count
    return import_image(land)


def policy(size):
    """The shipped one, with spaces after its header."""
    body = (TESTS.parent / "config/policies/ddpg.policy").read_bytes()[:-32]
    title, header, weights = body.split(b"\n", 2)
    body = b"\n".join((title, header + b" " * (size - len(body) - 32), weights))
    Path("large.policy").write_bytes(body + hashlib.sha256(body).digest())
    return "policy", "show", "large.policy"


def tune(parameters):
    return ("tune", samples.trials(Path("t.csv"), parameters, 5), "--space",
            samples.space(Path("space.yaml"), parameters))


def shard(jobs):
    return *sail(), "--perturb", "--count", jobs, "--shard", "1/1000000"


LIMITS = [
    Limit("bytes of a mission", 32 * MIB, lambda size: show("m.gpx", GPX.ljust(size)), "32 MiB"),
    Limit("bytes inside a KMZ", 32 * MIB, kmz, "32 MiB"),
    Limit("bytes of YAML", 4 * MIB,
          lambda size: show("m.yaml", json.dumps({"waypoints": [HERE]}).ljust(size)), "4 MiB"),
    Limit("anchors of YAML", 256, anchors, "256"),
    Limit("rows of CSV", 10**6, rows, "1000000", quick=False),
    Limit("commas and brackets of JSON", 8 * 10**6, json_marks, "8000000", quick=False),
    Limit("waypoints", 2000,
          lambda count: ("mission", "show", samples.mission(Path("m.csv"), count)), "2000"),
    Limit("fences", 32, lambda count: show_yaml(fences=[fence(3)] * count), "32"),
    Limit("corners of fences", 1024, lambda count: show_yaml(fences=[fence(count)]), "1024"),
    Limit("kilometres of a check", 499, check_reach, "500 km", past=501),
    Limit("a scenario's waypoints", 1999, lambda count: sail(waypoints=places(count)), "1999"),
    Limit("a scenario's obstacles", 5000, lambda count: sail(obstacles=count), "5000"),
    Limit("a scenario's vessels", 1000, lambda count: sail(vessels=count), "1000"),
    Limit("a vessel's waypoints", 32, lambda count: sail_beside(waypoints=places(count)), "32"),
    Limit("a vessel's turns", 8, lambda count: sail_beside(course_deg=0, turns=[
        {"at_s": at_s, "course_deg": 9} for at_s in range(1, count + 1)]), "8"),
    Limit("a scenario's faults", 64, lambda count: sail(faults=[
        {"at_s": 9, "kind": "gps_jump", "size_m": 9}] * count), "64"),
    Limit("a scenario's sea changes", 64, lambda count: sail(sea_changes=[
        {"at_s": at_s, "state": 1} for at_s in range(1, count + 1)]), "64"),
    Limit("metres from a scenario's origin", 200000,
          lambda metres: sail(waypoints=[{"east_m": 0, "north_m": metres}]), "200000"),
    Limit("instruments", 16, lambda count: configure(instruments=[
        {"name": f"i{index}", "serial": f"port{index}"} for index in range(count)]), "16"),
    Limit("rows of a deviation card", 36, lambda count: configure(instruments=[
        {"name": "compass", "serial": "port", "deviation": [
            {"heading_deg": 9 * index, "deviation_deg": 1} for index in range(count)]}]), "36"),
    Limit("bytes of a chart", 32 * MIB,
          lambda size: preview(write(Path("c.geojson"), json.dumps(LINE).ljust(size))), "32 MiB"),
    Limit("vertices of a chart", 2 * 10**6, chart_vertices, "2000000", False, 2 * 10**6 + 2),
    Limit("kilometres from a chart's middle", 1950, chart_range, "2000 km", past=2050),
    Limit("charts in an archive", 256, archive_of, "256"),
    Limit("times an archive's size", 50, swelling, "50 times"),
    Limit("vertices of an import", 10**7, imported_vertices, "10000000", quick=False),
    Limit("rows of 8,000 pixels", 5000, image_rows, "40000000", quick=False),
    Limit("pixels of shore", 2 * 10**6, specks, "2000000", False, 2 * 10**6 + 4),
    Limit("bytes of a policy", 16 * MIB, policy, "16 MiB"),
    Limit("parameters to tune", 32, tune, "32"),
    Limit("jobs of a campaign", 10**6, shard, "1000000"),
]
