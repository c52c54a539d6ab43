"""The public recordings, beside gpsdecode and the results that gpsd's own tests expect."""

import json
import re
import subprocess

import pytest
from pytest import approx

from sentences import checksum

KNOT = 1852 / 3600
SIMULATED = 8
POSITION_TYPES = {1: "ais", 2: "ais", 3: "ais", 18: "ais", 19: "ais", 27: "ais", 4: "ais_station",
                  21: "ais_aid"}


@pytest.fixture(scope="module")
def decoded(cox, shared):
    paths = sorted(path for path in (shared / "data/nmea").glob("*/*") if path.suffix != ".chk")
    assert paths
    return {path: cox.json("decode", path) for path in paths}


def objects(text, kind):
    start = f'{{"class":"{kind}"'
    return [json.loads(line) for line in text.splitlines() if line.startswith(start)]


def position_of(message):
    coarse = message["type"] == 27
    per_degree, per_unit, no_speed = (600, 1, 63) if coarse else (600000, 10, 1023)
    speed, course = message.get("speed", no_speed), message.get("course", 3600) / per_unit
    return (POSITION_TYPES[message["type"]], message["mmsi"], message["lat"] / per_degree,
            message["lon"] / per_degree, None if speed == no_speed else speed / per_unit * KNOT,
            course if course < 360 else None)


def rounded(row):
    return tuple(value if value is None or isinstance(value, str) else round(value + 1e-10, digits)
                 for value, digits in zip(row, (0, 0, 7, 7, 4, 1)))


def their_positions(messages, own=()):
    rows = (position_of(message) for message in messages
            if message["type"] in POSITION_TYPES and message["mmsi"] not in own)
    return [rounded(row) for row in rows if abs(row[2]) <= 90 and abs(row[3]) <= 180]


def our_positions(reports):
    return [rounded([report.get(key) for key in "type mmsi lat lon speed_mps course_deg".split()])
            for report in reports if report["type"] in POSITION_TYPES.values()]


def place(lat, lon):
    """Rounded as cox decode and gpsd both print it."""
    return f"{lat:.9f}", f"{lon:.9f}"


def our_places(reports):
    return {place(fix["lat"], fix["lon"]) for fix in reports if fix["type"] == "fix"}


def gpsdecode(path, kind):
    """It is given bare sentences with talker AI and no channel C, which it would pass over."""
    lines = (line for line in path.read_text("latin-1").splitlines() if not line.startswith("#"))
    found = (re.search(rf"!..({kind},[^*]*)\*(..)", line) for line in lines)
    bodies = ["AI" + match[1].replace(",C,", ",A,") for match in found
              if match and f"{checksum(match[0][1:-3]):02X}" == match[2].upper()]
    text = "".join(f"!{body}*{checksum(body):02X}\n" for body in bodies)
    return objects(subprocess.run(["gpsdecode", "-u", "-s"], input=text, capture_output=True,
                                  text=True, check=True).stdout, "AIS")


def assert_particulars_agree(reports, messages, path):
    statuses = {(each["mmsi"], each["status"], each["class"]) for each in reports
                if each["type"] == "ais"}
    placed = {mmsi for mmsi, _, _ in statuses}
    hulls = {(each["mmsi"], each["ship_type"], each["antenna_starboard_m"]) for each in reports
             if each["type"] == "ais_static"}
    for message in messages:
        mmsi = message["mmsi"]
        if message["type"] in (1, 2, 3, 18, 19) and mmsi in placed and abs(message["lat"]) <= 54e6:
            status = None if message.get("status", 15) == 15 else message["status"]
            assert (mmsi, status, "A" if message["type"] <= 3 else "B") in statuses, path
        if message["type"] in (5, 19, 24) and "to_bow" in message:
            offset = (message["to_port"] - message["to_starboard"]) / 2
            assert (mmsi, message["shiptype"] or None,
                    offset if message["to_bow"] else None) in hulls, path


def test_ais_agrees_with_gpsdecode(decoded):
    compared = named = 0
    for path, reports in decoded.items():
        messages = gpsdecode(path, "VDM")
        assert our_positions(reports) == their_positions(messages), path
        compared += len(our_positions(reports))
        ours = {(report["mmsi"], report["name"], report["length_m"]) for report in reports
                if report["type"] == "ais_static"}
        for message in messages:
            if message["type"] == 5:
                length = message["to_bow"] + message["to_stern"]
                assert (message["mmsi"], message["shipname"] or None, length or None) in ours, path
                named += 1
        assert_particulars_agree(reports, messages, path)
    assert compared > 40000 and named > 500


def test_reports_agree_with_the_check_files(decoded):
    compared = 0
    for path, reports in decoded.items():
        check = path.with_name(path.name + ".chk")
        if path.suffix != ".log" or not check.exists():
            continue
        text = check.read_text("latin-1")
        theirs = {place(fix["lat"], fix["lon"]) for fix in objects(text, "TPV")
                  if "lat" in fix and fix["mode"] > 1 and fix.get("status") != SIMULATED}
        ours = our_places(reports)
        # gpsd shows one position for each cycle of sentences, and none for the first.
        assert theirs <= ours, path
        assert not ours or theirs, path

        headings = sorted({each["heading_deg"] for each in reports if each["type"] == "heading"})
        for attitude in objects(text, "ATT"):
            heading = attitude.get("heading", attitude.get("mheading"))
            if headings and heading is not None:
                assert approx(heading, abs=1e-3) in headings, path
                compared += 1

        own = {message["mmsi"] for message in gpsdecode(path, "VDO")}
        assert set(their_positions(objects(text, "AIS"), own)) <= set(our_positions(reports)), path
        compared += len(theirs)
    assert compared > 300


def test_every_sound_rmc_is_a_fix(decoded):
    pattern = re.compile(r"\$(..RMC,[\d.]*,A,(\d\d)(\d\d\.\d+),([NS]),(\d?\d\d)(\d\d\.\d+),([EW])"
                         r"[^*\n]*)\*(\w\w)")
    compared = 0
    for path, reports in decoded.items():
        ours = our_places(reports)
        for match in pattern.finditer(path.read_text("latin-1")):
            if checksum(match[1]) == int(match[8], 16):
                lat = (int(match[2]) + float(match[3]) / 60) * (-1 if match[4] == "S" else 1)
                lon = (int(match[5]) + float(match[6]) / 60) * (-1 if match[7] == "W" else 1)
                assert place(lat, lon) in ours, (path, match[0])
                compared += 1
    assert compared > 40000


def test_only_the_rtk_recording_claims_an_accuracy(cox, shared):
    claims = {path.name: {report["accuracy_m"] for report in cox.json("decode", path)
                          if report["type"] == "fix"}
              for path in (shared / "data/nmea/gpsd").glob("*.log")}
    assert {name: values - {None} for name, values in claims.items() if values - {None}} == {
        "skytraq-PX1172RH_DS.log": {0.5}}
