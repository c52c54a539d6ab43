"""S-57 cells together: no hazard is lost to an overlap, an update or an unfamiliar class.

The cells in cells/ are made up, after what publishers issue."""

import json
import pathlib
import random
import shutil
import struct
import zipfile

import pytest
from osgeo import ogr

from fixtures import CLASS_CODES, box, write_cell

CELLS = pathlib.Path(__file__).parent / "cells"
RIVER = ("--from", "46.3,20.101302", "--to", "46.3,20.124731")
SEA = ("--from", "57.2,11.40166", "--to", "57.2,11.431542")
AREA = box(10, 55, 10.1, 55.1)
PATCH = box(10.02, 55.02, 10.03, 55.03)
SPOT = [(10.05, 55.05)]


def water(ring, depth_m=10):
    return [("M_COVR", ring, {"CATCOV": 1}), ("DEPARE", ring, {"DRVAL1": depth_m})]


@pytest.fixture
def convert(cox):
    """The properties and the shape of each feature, and the notes."""
    def run(path):
        done = cox("chart", "import", path)
        return [(each["properties"], ogr.CreateGeometryFromJson(json.dumps(each["geometry"])))
                for each in json.loads(done.stdout)["features"]], done.stderr
    return run


def bars(properties):
    if properties["kind"] == "shoal":
        return (properties["depth_m"] or 0) < 2
    return properties["kind"] not in ("coverage", "slow", "fairway", "traffic_lane",
                                      "separation_zone")


def hazards_at(features, lon, lat):
    point = ogr.CreateGeometryFromWkt(f"POINT({lon} {lat})")
    return {each["name"] for each, shape in features if bars(each) and shape.Distance(point) < 1e-7}


def distance_m(route, lat, lon, east_m_per_deg):
    line = ",".join(f"{(x - lon) * east_m_per_deg} {(y - lat) * 111200}"
                    for y, x in route["points"])
    return ogr.CreateGeometryFromWkt(f"LINESTRING({line})").Distance(
        ogr.CreateGeometryFromWkt("POINT(0 0)"))


@pytest.mark.parametrize("name, length_m", [
    ("overlay", 1844), ("same-scale", 1805), ("inland-attributes", 1805)])
def test_river_routes(cox, name, length_m):
    (route,) = cox.json("plan", "--chart", CELLS / name, *RIVER,
                        "--set", "planner.keep_lanes=false")
    assert route["length_m"] == pytest.approx(length_m, abs=3)


def test_route_passes_an_inland_pontoon_and_beacon(cox):
    (route,) = cox.json("plan", "--chart", CELLS / "inland-classes", *RIVER)
    assert distance_m(route, 46.3, 20.118223, 77050) > 14.9
    assert all(distance_m(route, lat, 20.1119, 77050) > 14.9 for lat in (46.3, 46.3005396))


def test_an_overlay_alone_is_no_chart(cox):
    assert "an overlay" in cox("chart", "import", CELLS / "overlay/1ZARV010.000", code=2).stderr


def test_updates_are_found_wherever_they_came(cox, tmp_path):
    base, update = sorted((CELLS / "update-subfolder").rglob("ZZ5UP001.*"))
    for source, place in ((base, "cd/0/ZZ5UP001.000"), (update, "cd/1/zz5up001.001")):
        (tmp_path / place).parent.mkdir(parents=True)
        shutil.copyfile(source, tmp_path / place)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(base, "base/ZZ5UP001.000")
        archive.write(update, "updates/ZZ5UP001.001")
    for chart in (CELLS / "reissue/ZZ5RE001.000", CELLS / "reissue", base, base.parent,
                  tmp_path / "cd/0/ZZ5UP001.000", tmp_path / "a.zip"):
        (route,) = cox.json("plan", "--chart", chart, *SEA)
        assert distance_m(route, 57.2, 11.416601, 60450) > 14.9, chart


def test_updates_of_another_edition(cox, convert, tmp_path):
    cell = write_cell(tmp_path / "A.000", 10000, water(AREA), EDTN=2)
    write_cell(tmp_path / "A.001", 10000, [("UWTROC", SPOT, {})], EDTN=1, UPDN=1, EXPP=2)
    assert not hazards_at(convert(cell)[0], *SPOT[0])
    write_cell(tmp_path / "new/A.001", 10000, [], EDTN=3, UPDN=1, EXPP=2)
    assert "is for edition 3" in cox("chart", "import", cell, code=2).stderr


@pytest.mark.parametrize("newer", "ab")
def test_the_later_edition_counts_whatever_its_path(convert, tmp_path, newer):
    for folder in "ab":
        rock = ("UWTROC", SPOT if folder == newer else [(10.01, 55.01)], {})
        write_cell(tmp_path / folder / "A.000", 10000, [*water(AREA), rock],
                   EDTN=10 if folder == newer else 9)
    features, notes = convert(tmp_path)
    assert hazards_at(features, *SPOT[0]) and not hazards_at(features, 10.01, 55.01)
    assert "later issue" in notes


@pytest.mark.parametrize("name, lon", [("editions", 10.05), ("border", 10.1)])
def test_a_rock_in_one_of_two_cells_stays(convert, name, lon):
    assert hazards_at(convert(CELLS / name)[0], lon, 54.05) == {"UWTROC"}


def test_areas_that_bar_the_way_and_poor_surveys(convert):
    features, notes = convert(CELLS / "classes")
    assert hazards_at(features, 10.05, 54.05) == {"OSPARE", "WEDKLP", "WATTUR", "MIPARE"}
    assert hazards_at(features, 10.02, 54.02) == {"WRECKS"}
    assert "survey quality is poor (zone of confidence D) near 54.05000, 10.05000" in notes


def test_every_class_of_the_catalogue_is_known(convert, tmp_path):
    codes = [*CLASS_CODES.values(), *range(17000, 17026), *range(17027, 17035),
             *range(17050, 17071), 18001, 18002, 18999]
    objects = [("SEAARE", PATCH, {"OBJL": code}) for code in codes if code != CLASS_CODES["SOUNDG"]]
    features, notes = convert(write_cell(tmp_path / "a.000", 10000, water(AREA) + objects))
    assert notes.count("not known") == 1 and "(OBJL 18999)" in notes
    assert hazards_at(features, 10.025, 55.025) >= {"OBJL 18999", "BRIDGE", "bridge", "hulkes"}


def test_inland_attributes_are_read(convert, tmp_path):
    cell = write_cell(tmp_path / "a.000", 2000, [
        *water(AREA), ("PIPOHD", PATCH, {"OBJL": 17024, "VERCLR": 12}),
        ("UWTROC", SPOT, {"OBJL": 17033, "VALSOU": 4, "WATLEV": 4}),
        ("BOYLAT", SPOT, {"OBJL": 17029, "CATLAM": 8}),
        ("BRIDGE", PATCH, {"OBJL": 18002, "VERCLR": 7.2})])
    data = cell.read_bytes()
    # watlev, lg_spd and catlam
    for sea, inland, value in ((187, 17104, b"4"), (181, 18001, b"7.2"), (36, 17011, b"8")):
        assert data.count(struct.pack("<H", sea) + value) == 1
        data = data.replace(struct.pack("<H", sea) + value, struct.pack("<H", inland) + value)
    cell.write_bytes(data)
    found = {each.pop("name"): each for each, _ in convert(cell)[0]}
    assert found["pipohd"] == {"kind": "bridge", "clearance_m": 12}
    assert found["uwtroc"] == {"kind": "shoal", "depth_m": 0}
    assert found["boylat"] == {"kind": "starboard_mark"}
    assert found["lg_vsp"] == {"kind": "slow", "speed_mps": 2}


def test_a_finer_survey_replaces_only_what_it_draws_again(convert, tmp_path):
    island, bank = box(10.06, 55.06, 10.07, 55.07), box(10.08, 55.08, 10.09, 55.09)
    write_cell(tmp_path / "a.000", 90000, [
        *water(AREA), ("LNDARE", box(10.01, 55.01, 10.04, 55.04), {}), ("LNDARE", island, {}),
        ("DEPARE", bank, {"DRVAL1": 0}), ("WRECKS", SPOT, {})])
    write_cell(tmp_path / "b.000", 10000, [*water(AREA), ("LNDARE", PATCH, {})])
    features, _ = convert(tmp_path)
    assert not hazards_at(features, 10.015, 55.015) | hazards_at(features, 10.085, 55.085)
    assert hazards_at(features, 10.025, 55.025) == {"LNDARE"}
    assert hazards_at(features, 10.065, 55.065) == {"LNDARE"}
    assert hazards_at(features, *SPOT[0]) == {"WRECKS"}


@pytest.mark.parametrize("seed", range(5))
def test_no_random_merge_loses_an_object_or_the_finest_ground(convert, tmp_path, seed):
    chance = random.Random(seed)
    expected = []
    for name in "abcd":
        scale = chance.choice([5000, 5000, 20000, 90000])
        west, south = (origin + chance.randrange(3) / 20 for origin in (10, 55))
        objects = water(box(west, south, west + 0.1, south + 0.1))
        for kind in ("WRECKS", "BOYLAT", "MARCUL", "RESARE", "LNDARE", "DEPARE"):
            x, y = (round(edge + chance.randrange(10) / 100, 2) for edge in (west, south))
            point = kind in ("WRECKS", "BOYLAT")
            objects.append((kind, [(x, y)] if point else box(x, y, x + 0.01, y + 0.01),
                            {"DRVAL1": 0} if kind == "DEPARE" else {}))
            if scale == 5000 or kind not in ("LNDARE", "DEPARE"):
                expected.append((kind, x, y) if point else (kind, x + 0.005, y + 0.005))
        write_cell(tmp_path / f"{name}.000", scale, objects)
    features, _ = convert(tmp_path)
    for kind, lon, lat in expected:
        assert kind in hazards_at(features, lon, lat)


def test_an_import_by_the_first_release_is_not_used_in_silence(cox, tmp_path):
    path = tmp_path / "a.geojson"
    cox("chart", "import", CELLS / "same-scale", "--out", path)
    assert "earlier release" not in cox("plan", "--chart", path, *RIVER).stderr
    chart = json.loads(path.read_text())
    del chart["cox_import_version"]
    path.write_text(json.dumps(chart))
    assert "earlier release" in cox("plan", "--chart", path, *RIVER).stderr
