"""`cox mission show` and `export`, on files as other programs and people write them."""

import json
import math
import subprocess
import zipfile

import pytest

POINTS = [(47.25, -122.5), (47.5, -122.25)]
ROUTE = '<rtept lat="47.25" lon="-122.5"/><rtept lat="47.5" lon="-122.25"/>'
LINE = "<LineString><coordinates>-122.5,47.25,0\n-122.25, 47.5</coordinates></LineString>"
SQUARE = ("<LinearRing><coordinates>{0},{0} {1},{0} {1},{1} {0},{1} {0},{0}</coordinates>"
          "</LinearRing>")


def item(command, first=0, second=0, at=(0, 0), frame=3):
    return {"type": "SimpleItem", "command": command, "frame": frame, "autoContinue": True,
            "params": [first, second, 0, None, *at, 0]}


GO = [item(16, at=point) for point in POINTS]


def plan(*items, **sections):
    return json.dumps({"fileType": "Plan", "version": 1, "mission": {"items": items}, **sections})


def wpl(*rows):
    return "QGC WPL 110\n" + "".join(
        f"{number}\t0\t3\t{command}\t{first}\t0\t0\t0\t{lat}\t{lon}\t0\t1\n"
        for number, (command, first, lat, lon) in enumerate(rows))


def positions(mission):
    return [(waypoint["lat"], waypoint["lon"]) for waypoint in mission["waypoints"]]


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name
    return write


@pytest.fixture
def show(cox):
    return lambda *arguments: cox.json("mission", "show", *arguments)[0]


@pytest.mark.parametrize("name, text, note", [
    ("a.yaml", "version: 1\nwaypoints: [{lat: 47.25, lon: -122.5}, {lat: 47.5, lon: -122.25}]", ""),
    ("a.GPX", f"<gpx><rte/><rte>{ROUTE}</rte></gpx>", ""),
    ("a.gpx", f"<gpx>{ROUTE.replace('rtept', 'wpt')}</gpx>", "2 loose waypoints in the order"),
    ("a.gpx", f'<gpx><wpt lat="1" lon="2"/><rte>{ROUTE}</rte></gpx>', "left out 1 loose"),
    ("a.gpx", '<gpx><trk><trkseg><trkpt lat="47.25" lon="-122.5"/></trkseg><trkseg>'
              '<trkpt lat="47.5" lon="-122.25"/></trkseg></trk></gpx>', "joined the 2 segments"),
    ("a.gpx", '<gpx><rte><rtept lat="47.25" lon="-122.5"><extensions><x:RoutePointExtension>'
              '<x:rpt lat="47.5" lon="-122.25"/></x:RoutePointExtension></extensions></rtept>'
              '</rte></gpx>', ""),
    ("a.kml", f"<kml><Placemark>{LINE}</Placemark><NetworkLink/></kml>", "NetworkLink"),
    ("a.kml", "<kml><gx:Track><gx:coord>-122.5 47.25 0</gx:coord><gx:coord>-122.25 47.5 0"
              "</gx:coord></gx:Track></kml>", ""),
    ("a.geojson", '{"type": "LineString", "coordinates": [[-122.5, 47.25], [-122.25, 47.5]]}', ""),
    ("a.plan", plan(item(22, at=(1, 2)), GO[0], item(206), GO[1]), "item 1, NAV_TAKEOFF"),
    ("a.plan", plan(GO[0], item(21, at=POINTS[1])), "item 2, NAV_LAND, as a plain waypoint"),
    ("a.plan", plan({"type": "ComplexItem", "TransectStyleComplexItem": {"Items": GO}}), ""),
    ("a.txt", wpl((16, 0, 1, 2), *[(16, 0, *point) for point in POINTS]), "home position"),
    ("a.txt", "lon\tlat\n-122.5\t47.25\n-122.25\t47.5\n", ""),
    ("a.csv", "Trial 4;\n\nName;Latitude (°);Longitude (°)\nA;47,250;-122,5\nB;47,5;-122,250\n",
     "left out the columns 'Name'"),
    ("a.csv", "Lat,N/S,Long,E/W\n47 15.0,N,122 30.0,W\n47 30.0,N,122 15.0,W\n", ""),
    ("a.csv", "Lat,,Long,Side\n47.25,north,122.5,West\n47.5,N,122.25,w\n", ""),
    ("a.csv", "Name,lat,lon,Mark\nN,47.25,-122.5,E\nS,47.5,-122.25,W\n", "left out the columns"),
    ("a.csv", "Lat,Lon (W)\n47.25 deg,122.5 deg\n47.5 deg,122.25 W\n", ""),
    ("a.csv", "Lat (°N),Lon (°W)\n47.25,122.5\n47.5,122.25\n", ""),
])
def test_formats_agree(save, show, name, text, note):
    mission = show(save(name, text))
    assert positions(mission) == POINTS
    assert note in "".join(mission["notes"]) and bool(note) == bool(mission["notes"])


@pytest.mark.parametrize("name, text, cause", [
    ("a.doc", "", "must end with .yaml"),
    ("a.yaml", "version: 2", ":1: version"),
    ("a.yaml", "waypoints:\n- {lat: 0, lon: 0}", ":2: latitude 0, longitude 0"),
    ("a.yaml", "fences:\n- keep: inside\n  polygon: [{lat: 1, lon: 1}, {lat: 2, lon: 2},"
               " {lat: 1, lon: 2}, {lat: 2, lon: 1}]", ":3: the polygon crosses itself"),
    ("a.gpx", '<gpx><rte>\n<rtept lat="1"/></rte></gpx>', ":2: the point has no 'lon'"),
    ("a.gpx", f"<gpx>\n<rte>{ROUTE}", ":2: not valid XML"),
    ("a.gpx", f"<gpx><rte>{ROUTE}</rte><rte><name>b</name>{ROUTE}</rte></gpx>", "2 'b' (route, 2"),
    ("a.gpx", '<!DOCTYPE gpx [<!ENTITY a "b">]><gpx/>', "DOCTYPE"),
    ("a.gpx", "<gpx>" * 100, "nested more than 64"),
    ("a.kml", "<kml><Point><coordinates>47.5,-122.5</coordinates></Point></kml>", "swapped"),
    ("a.kml", "<kml><Point><coordinates>10,5,47,5</coordinates></Point></kml>", "decimal points"),
    ("a.geojson", '{"crs": {"properties": {"name": "EPSG:4267"}}}', "export it in WGS 84"),
    ("a.kmz", "<kml/>", "zip archive"),
    ("a.plan", plan(*GO, item(177, 1, 3)), "item 3, DO_JUMP"),
    ("a.plan", plan(*GO, item(31000)), "command 31000 is not known"),
    ("a.plan", plan(GO[0], item(20), GO[1]), "follows NAV_RETURN_TO_LAUNCH"),
    ("a.plan", plan(item(16, at=(5, 5), frame=1)), "frame 1"),
    ("a.plan", plan(*GO, geoFence={"polygons": [{"polygon": []}]}), "'inclusion'"),
    ("a.waypoints", wpl((5001, 3, 1, 1), (5001, 3, 1, 2)), "has 2 of its 3 corners"),
    ("a.waypoints", "QGC WPL 110\n\n0\t1\t16\n", ":3: 3 values"),
    ("a.csv", "47.25,-122.5\n", "no header row"),
    ("a.csv", "X,Y\n-122.5,47.25\n", "such as lat,lon; add one, or rename the columns"),
    ("a.csv", "lat,lon\n47,25,-122,5\n", ":2: 4 cells"),
    ("a.csv", "lat,lon\n47.25,\n", ":2: '' is not a longitude"),
    ("a.csv", "lat,lon,speed\n47,8,5\n", "speed_mps or speed_kn"),
    ("a.csv", "lat deg,lat min,lon deg,lon min\n47,15,8,30\n", "minutes have a column"),
    ("a.csv", "corner,lat,lon\nS,47,8\nE,48,9\n", ":3: column 'corner' has N or S in other rows"),
    ("a.csv", "seq,lat,lon\n2,47,8\n1,48,8\n", ":3: seq 1 comes after 2"),
    ("a.csv", "route,lat,lon\nout,47,8\nback,48,8\n", "several routes"),
])
def test_refusals_name_the_cause(cox, save, name, text, cause):
    done = cox("mission", "show", save(name, text), code=2)
    assert name in done.stderr and cause in done.stderr and not done.stdout


def test_containers(save, show, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("files/icon.png", "")
        archive.writestr("doc.kml", f"<kml>{LINE}</kml>")
    assert positions(show(tmp_path / "a.kmz")) == POINTS
    table = "lat\tlon\r\n47°15'N\t122°30'W\r\n47°30'N\t122°15'W\r\n"
    for encoding in ("utf-16", "utf-8-sig", "cp1252"):
        assert positions(show(save("a.csv", table, encoding))) == POINTS


def test_a_kmz_is_followed_into_its_own_layers(cox, show, tmp_path):
    def kml(*names, body=""):
        links = (f"<NetworkLink><Link><href>{name}</href></Link></NetworkLink>" for name in names)
        return f"<kml><Document>{''.join(links)}{body}</Document></kml>"

    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as archive:
        archive.writestr("doc.kml", kml("layers/a.kml", "elsewhere.kml"))
        archive.writestr("layers/a.kml", kml("doc.kml", body=LINE))
        archive.writestr("layers/unlinked.kml", kml(body=LINE))
    assert positions(show(tmp_path / "a.kmz")) == POINTS
    assert "left out a NetworkLink" in cox("mission", "show", tmp_path / "a.kmz").stderr


def test_route_is_chosen_by_name_or_number(cox, save, show):
    path = save("a.gpx", f'<gpx><rte><rtept lat="1" lon="2"/></rte><rte><name>Back</name>{ROUTE}'
                         "</rte></gpx>")
    assert positions(show(path, "--route", "back")) == POINTS
    assert positions(show(path, "--route", 1)) == [(1, 2)]
    assert "no such route" in cox("mission", "show", path, "--route", 3, code=2).stderr


def test_speeds_and_holds(save, show):
    mission = show(save("a.plan", plan(item(16, 5, at=POINTS[0]), item(93, 10), item(178, 1, 2.5),
                                       GO[1], item(19, 30), item(20))))
    assert [(each["speed_mps"], each["hold_s"]) for each in mission["waypoints"]] == [
        (None, 15), (2.5, 30)]
    assert mission["return_home"]
    table = save("a.csv", "lat,lon,Speed (kn),hold_min\n1,2,6,\n3,4,,2\n")
    first, second = show(table)["waypoints"]
    assert first["speed_mps"] == pytest.approx(3.0867, abs=1e-4) and first["hold_s"] == 0
    assert second["speed_mps"] is None and second["hold_s"] == 120


def test_fences_from_another_file(save, show):
    route = save("a.gpx", f"<gpx><rte>{ROUTE}</rte></gpx>")
    area = save("b.kml", f"<kml><Polygon><outerBoundaryIs>{SQUARE.format(1, 4)}</outerBoundaryIs>"
                f"<innerBoundaryIs>{SQUARE.format(2, 3)}</innerBoundaryIs></Polygon></kml>")
    mission = show(route, "--fence", area, "--polygons", "inside")
    assert positions(mission) == POINTS
    assert [(each["inclusion"], len(each["vertices"])) for each in mission["fences"]] == [
        (True, 4), (False, 4)]


def test_long_track_is_thinned_only_on_request(cox, save, show):
    def wave(lon):
        return 1 + 1e-3 * math.sin(lon * 300)
    lons = [1 + index * 1e-5 for index in range(5000)]
    path = save("a.csv", "lat,lon\n" + "".join(f"{wave(lon)},{lon}\n" for lon in lons))
    assert "--simplify" in cox("mission", "show", path, code=2).stderr
    kept = positions(show(path, "--simplify", 2))
    assert len(kept) < 60 and [kept[0][1], kept[-1][1]] == pytest.approx([lons[0], lons[-1]])
    for (lat_a, lon_a), (lat_b, lon_b) in zip(kept, kept[1:]):
        assert abs((lat_a + lat_b) / 2 - wave((lon_a + lon_b) / 2)) * 110600 < 2.1


def test_gdal_reads_our_gpx(cox, save, tmp_path):
    path = save("a.plan", plan(*GO, item(20)))
    done = cox("mission", "export", path, "--out", tmp_path / "b.gpx")
    assert "left out the return home" in done.stderr
    listing = subprocess.check_output(["ogrinfo", "-q", tmp_path / "b.gpx", "routes"], text=True)
    assert "LINESTRING (-122.5 47.25,-122.25 47.5)" in listing


@pytest.mark.parametrize("name, waypoints, fences, first", [
    ("MissionPlanner.waypoints", 5, 0, (47.661298, -122.103274)),
    ("avnav_route.gpx", 11, 0, (54.332419, 13.518806)),
    ("bend_route.kml", 4, 0, (35.752604, 140.615728)),
    ("garmin_connect_track.gpx", 68, 0, (40.188950, -105.178361)),
    ("gx_track.kml", 7, 0, (37.371915, -122.207881)),
    ("navionics_style_route.gpx", 2, 0, (46.286577, -93.820795)),
    ("opencpn_route.gpx", 13, 0, (65.547729, 22.230250)),
    ("px4_geofence_avoid.plan", 3, 3, (47.396546, 8.544491)),
    ("pymavlink_fence-110.waypoints", 0, 3, (40.071766, -105.230202)),
    ("qgc_example-mission.plan", 3, 0, (47.398718, 8.545498)),
    ("qgc_sample.plan", 3, 0, (47.397771, 8.546612)),
    ("qgc_sample_with_survey.plan", 8, 0, (47.397706, 8.546340)),
])
def test_public_samples(shared, show, name, waypoints, fences, first):
    mission = show(shared / "data/missions" / name)
    assert (len(mission["waypoints"]), len(mission["fences"])) == (waypoints, fences)
    start = (mission["waypoints"] or mission["fences"][0]["vertices"])[0]
    assert (start["lat"], start["lon"]) == pytest.approx(first, abs=1e-6)


@pytest.mark.parametrize("name, cause", [
    ("garmin_mapsource_empty.gpx", "holds no route"),
    ("qgc_sample_with_structured_scan.plan", "StructureScan"),
    ("qgc_sample_with_survey_missing_items.plan", "survey: its waypoints"),
    ("qgc_sample_without_mission.plan", "no 'mission'"),
    ("qgc_sample_wrong_overall_version.plan", "version 42"),
])
def test_public_samples_refused(cox, shared, name, cause):
    assert cause in cox("mission", "show", shared / "data/missions" / name, code=2).stderr


def test_a_row_of_averages_is_not_a_waypoint(cox, tmp_path):
    path = tmp_path / "route.csv"
    path.write_text("name,lat,lon\nSlip,29.8,122.6\nBuoy,29.9,122.7\nAverage,29.85,122.65\n")
    assert "route.csv:4: 'Average' looks like" in cox("mission", "show", path, code=2).stderr


@pytest.mark.parametrize("name, make, problem", [
    ("m.yaml", lambda: "a: [" + "".join(f"&k{n} 1," for n in range(257)) + "]", "256 anchors"),
    ("m.geojson", lambda: '{"a":[' + "{}," * 4000000 + "1]}", "the limit is 8000000"),
    ("m.csv", lambda: "lat,lon\n" + "1,2\n" * 1000001, "more than 1000000 rows"),
])
def test_a_small_file_cannot_ask_for_minutes_or_gigabytes(cox, tmp_path, name, make, problem):
    (tmp_path / name).write_text(make())
    assert problem in cox("mission", "show", tmp_path / name, code=2).stderr


@pytest.fixture
def exported(cox):
    return lambda path, *options: cox("mission", "export", path, *options).stdout


def test_the_way_home_has_the_speed_that_the_file_gives(exported, save):
    def lines(*properties):
        return json.dumps({"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": each, "geometry": {
                "type": "LineString", "coordinates": [point[::-1] for point in POINTS]}}
            for each in properties]})

    yaml = "return_home: true\nwaypoints: [{lat: 1, lon: 2, speed_mps: 3}]\n"
    for name, text in [
        ("a.plan", plan(item(178, 1, 1), *GO, item(178, 1, 0.8), item(20), item(178, 1, 5))),
        ("a.yaml", yaml + "speed_mps: 0.8"),
        ("b.yaml", yaml + "speed_mps: 2\nreturn_speed_mps: 0.8"),
        ("a.geojson", lines({"return_home": True, "speed_mps": 0.8})),
    ]:
        assert "return_home: true\nreturn_speed_mps: 0.8\n" in exported(save(name, text)), name
    assert "return_speed" not in exported(save("c.yaml", yaml))
    two = save("b.geojson", lines({"return_home": True}, {}))
    assert "return_home: false" in exported(two, "--route", 2)


@pytest.mark.parametrize("condition", [112, 113, 114, 115])
def test_a_speed_that_waits_for_a_condition_is_refused(cox, show, save, condition):
    held = save("a.plan", plan(GO[0], item(condition, 50), item(181), item(178, 1, 6), GO[1]))
    assert "DO_CHANGE_SPEED: it waits for CONDITION_" in cox("mission", "show", held, code=2).stderr
    free = save("b.plan", plan(item(condition, 50), item(181), GO[0], item(178, 1, 6), GO[1]))
    assert [each["speed_mps"] for each in show(free)["waypoints"]] == [None, 6]


@pytest.mark.parametrize("rows, expected", [
    ("50 18.5N,004 10.2W\n50 19.5,004 11.2", ":3: longitude '004 11.2' has no E or W"),
    ("33.8,151.2\nS33.9,151.3", ":2: latitude '33.8' has no N or S"),
    ("50.3,-4.17\n50.4,4.18", ":3: longitude '4.18' may have lost its minus sign"),
    ("50.3,-4.17\n50.4,+4.18", [-4.17, 4.18]),
    ("50.3N,4.17E\n50.4,4.18", [4.17, 4.18]),
    ("51.4,-0.01\n51.4,0.01", [-0.01, 0.01]),
    ("-17,179.9\n-17,-179.9", [179.9, -179.9]),
])
def test_a_row_without_its_hemisphere(cox, show, save, rows, expected):
    path = save("a.csv", f"Lat,Long\n{rows}\n")
    if isinstance(expected, str):
        assert expected in cox("mission", "show", path, code=2).stderr
    else:
        assert [lon for _, lon in positions(show(path))] == expected


@pytest.mark.parametrize("properties, kind, coordinates, code, message", [
    ({"subType": "Circle", "radius": 150}, "Point", [-4, 50], 2, "'radius' may make"),
    ({"speed_kn": 2}, "Point", [-4, 50], 0, "left out the property 'speed_kn'"),
    ({"keep": "outside"}, "LineString", [[1, 1], [1, 2]], 2, "a line cannot be a fence"),
    ({"keep": True}, "Polygon", [[[1, 1], [1, 2], [2, 2]]], 2, "'keep' is not"),
    ({"keep": "outside", "radius_m": 50}, "Polygon", [[[1, 1], [1, 2], [2, 2]]], 2, "widen"),
])
def test_no_geojson_property_is_misread(cox, save, properties, kind, coordinates, code, message):
    path = save("a.geojson", json.dumps({"type": "Feature", "properties": properties,
                                         "geometry": {"type": kind, "coordinates": coordinates}}))
    assert message in cox("mission", "show", path, code=code).stderr
