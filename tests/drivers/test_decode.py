"""cox decode: each sentence as its standard defines it, and recordings as they really are."""

import gzip
import json
import math
import random
from pathlib import Path

import pytest
from pytest import approx

from sentences import (aid, ais, ais_name, armour, checksum, class_a, gga, gst, nmea, rmc, tracked,
                       ttd, voyage)

KNOT = 1852 / 3600
PLACE = "2948.000,N,12236.000,E"
HARBOUR = (Path(__file__).parent / "harbour.nmea").read_bytes()


@pytest.fixture
def decode(cox, tmp_path):
    def run(recording, *options, only=None):
        (tmp_path / "recording").write_bytes(recording)
        reports = cox.json("decode", tmp_path / "recording", *options)
        return [report for report in reports if only in (None, report["type"])]

    run.counts = lambda recording: {
        name: count for name, count in run(recording, "--counts")[0].items()
        if count and name not in ("type", "reports")}
    return run


def assert_columns(reports, names, rows, tolerance=1e-3):
    assert [tuple(report[name] for name in names.split()) for report in reports] == [
        approx(row, abs=tolerance) for row in rows]


def test_a_fix_is_judged_by_its_status(decode):
    refused = nmea(f"GPRMC,120000,V,{PLACE},4,90,010624,,,N",
                   *(f"GPRMC,120001,A,{PLACE},4,90,010624,,,{mode}" for mode in "EMSN"),
                   *(f"GPGGA,120002,{PLACE},{quality},08,1,5,M,0,M,," for quality in "0678"),
                   f"GPRMC,120002,A,{PLACE},4,90,010624,,",  # old firmware, dead reckoning
                   f"GNGNS,120003,{PLACE},NN,08,1,5,0,,", f"GPGLL,{PLACE},120004,V",
                   f"GPGLL,{PLACE}")
    assert decode.counts(refused) == {"invalid": 13}
    assert_columns(decode(nmea(
        "GPRMC,235959.5,A,2948.000,S,12236.000,W,4,90,311224,,W",
        "GPVTG,45.0,T,,M,,N,3.6,K,A", f"GPGGA,000000.5,{PLACE},2,08,1,5,M,0,M,,",
        f"GNGNS,000001,{PLACE},NA,08,1,5,0,,", f"GPRMC,000002,A,{PLACE},0.0,,010125,,A")),
        "lat lon speed_mps course_deg utc_s",
        [(-29.8, -122.6, 4 * KNOT, 90, 1735689599.5), (29.8, 122.6, 1, 45, 1735689600.5),
         (29.8, 122.6, None, None, 1735689601), (29.8, 122.6, 0, None, 1735689602)])


def test_headings(decode):
    assert_columns(decode(nmea(
        "HEHDT,360.0,T", "GNTHS,10.5,A", "GNTHS,11,V", "GNTHS,12,S", "IIHDT,,T", "HEHDT,999.9,T",
        f"GPRMC,120000,A,{PLACE},4,90,010624,0.0,E,A", "HCHDM,100,M", "HCHDG,100,2,W,,",
        "24HDG,358,1.5,E,3,E", "HCHDM,100,M", f"GPRMC,120000,A,{PLACE},4,90,010624,5.5,W,A",
        "HCHDM,100,M", "PASHR,120000,20.5,T,1,2,0.1,0.1,0.1,0.5,1,0",
        "PASHR,120000,0,T,1,2,0.1,0.1,0.1,180,1,0", "PSXN,23,1,2,30.5,0.1", "PSXN,20,0,0,2,0",
        "PSXN,23,1,2,31,0.1"), only="heading"), "heading_deg reference true_deg",
        [(0, "true", 0), (10.5, "true", 10.5), (100, "magnetic", None), (98, "magnetic", None),
         (2.5, "true", 2.5), (100, "magnetic", 103), (100, "magnetic", 94.5), (20.5, "true", 20.5),
         (30.5, "true", 30.5)])


def test_attitude_turn_rate_wind_and_depth(decode):
    reports = decode(nmea(
        "IIXDR,C,,C,AIR,A,-1.0,D,HEEL,A,2.9,D,TRIM,A,-3.9,D,RUDDER", "APXDR,A,3.8,D,Roll",
        "IIXDR,P,1.01,B,A,-1.2,,ROLL,A,8,,PTCH,", "HCXDR,A,171,D,PITCH,A,-37,D,ROLL",
        "PSXN,23,1,2,90,0.25", "HEROT,-30,A", "HEROT,5,V", "WIMWV,300,R,36,K,A",
        "WIMWV,300,T,5,M,A", "WIMWV,1,R,1,N,V", "IIVWR,30,L,,N,4,M,,K", "WIMWD,10,T,12,M,,N,6,M",
        "SDDBT,10,f,,M,,F", "SDDPT,5.3,-0.4", "SDDPT,0.0,0"))

    def only(kind):
        return [report for report in reports if report["type"] == kind]

    assert_columns(only("attitude"), "roll_deg pitch_deg heave_m",
                   [(-1, 2.9, None), (3.8, None, None), (-1.2, 8, None), (1, 2, -0.25)])
    assert_columns(only("turn_rate"), "deg_per_s", [(-0.5,)])
    assert_columns(only("wind"), "speed_mps from_deg apparent",
                   [(10, 300, True), (5, 30, False), (4, 330, True), (6, 10, False)])
    assert_columns(only("depth"), "depth_m", [(3.048,), (5.3,)])


def test_every_unit_and_flag_of_a_target_gives_back_the_truth(decode):
    draw, recording, truths = random.Random(1), b"", []
    for number in range(600):
        heading, bearing, course, own_course = (draw.uniform(1, 359) for _ in range(4))
        range_m, speed, own_speed = draw.uniform(50, 9000), draw.uniform(1, 15), draw.uniform(0, 8)
        unit, metres = draw.choice([("K", 1000), ("N", 1852), ("S", 1609.344)])
        bearing_flag, course_flag = draw.choice("TR"), draw.choice("TR")
        motion = speed * 1j ** (course / 90)
        motion -= own_speed * 1j ** (own_course / 90) * (course_flag == "R")
        recording += nmea(
            f"HEHDT,{heading:.6f},T",
            f"GPRMC,120000,A,{PLACE},{own_speed / KNOT:.7f},{own_course:.6f},010624,,,A",
            f"RATTM,{number},{range_m / metres:.8f},"
            f"{(bearing - heading * (bearing_flag == 'R')) % 360:.6f},{bearing_flag},"
            f"{abs(motion) * 3600 / metres:.7f},"
            f"{math.degrees(math.atan2(motion.imag, motion.real)) % 360:.6f},{course_flag},"
            f"0.1,-2.0,{unit},N\xc4ME 1,T,,120000.00,A")
        truths.append((number, range_m, bearing, speed, course))
    assert_columns(decode(recording, only="radar"), "id range_m bearing_deg speed_mps course_deg",
                   truths)


def test_what_a_target_lacks_is_null_and_never_guessed(decode):
    relative = "RATTM,1,1,30,R,0,,R,,,K,,T,"
    assert_columns(decode(nmea(
        relative, "HCHDM,50,M", relative, "RAOSD,10,V,,,,,,,N", relative,
        "RAOSD,10,A,20,P,36,P,,,K", relative, "HEHDT,90,T", "GPVTG,80,T,,M,,N,18,K",
        "RAOSD,10,A,20,M,0,M,,,N", relative, "RATTM,2,1,30,,5,40,,,,K,,Q,", "RATTM,3,,,,,,,,,,,L,",
        "RATLL,4,2949.000,N,12236.000,E,,,T,", f"GPGLL,{PLACE},120000,A",
        "RATLL,,2949.000,N,12236.000,E,,,,"), only="radar"),
        "id range_m bearing_deg speed_mps course_deg lat status",
        [(1, 1000, None, None, None, None, "tracking")] * 3 + [
            (1, 1000, 40, 10, 20, None, "tracking"), (1, 1000, 120, 5, 80, None, "tracking"),
            (2, 1000, 30, None, None, None, "acquiring"),
            (3, None, None, None, None, None, "lost"),
            (4, None, None, None, None, 29.8167, "tracking"),
            (None, 1847.5, 0, None, None, 29.8167, "tracking")], tolerance=0.1)


def test_packed_targets(decode):
    approach = armour([(2, 1), (10, 7), (14, 50), (14, -300)], 42)
    recording = b"".join([
        nmea(f"GPRMC,120000,A,{PLACE},10,90,010624,,,A", "RATLB,1,FERRY"),
        ttd(tracked(1023, 163.82, 359.9, 409.4, 0.1), approach, tracked(2, status=1),
            tracked(3, status=7), parts=26, part=11),
        ttd(tracked(4, knots=10, course=0, relative=1, through_water=1),
            tracked(5, through_water=1), tracked(6, knots=409.5, course=409.5),
            tracked(7, miles=163.83, bearing=409.5, status=2)),
        ttd(tracked(0, status=0), tracked(8, test=1), tracked(9, miles=163.83),
            tracked(10, bearing=409.5))])
    assert_columns(
        decode(recording, only="radar"), "id range_m bearing_deg speed_mps course_deg status",
        [(1023, 163.82 * 1852, 359.9, 409.4 * KNOT, 0.1, "tracking"),
         (2, 1852, 30, 10 * KNOT, 45, "acquiring"), (3, 1852, 30, 10 * KNOT, 45, "tracking"),
         (4, 1852, 30, math.hypot(10, 10) * KNOT, 45, "tracking"),
         (5, 1852, 30, None, None, "tracking"), (6, 1852, 30, None, None, "tracking"),
         (7, None, None, 10 * KNOT, 45, "lost")])


def test_a_packed_target_that_we_did_not_write(decode):
    """Its bits are 00 0000100000 100000000001 000000010101 101111010000 111111111111 100 0
    00000111000100 0 1 00 00000000."""
    assert_columns(decode(nmea("INTTD,01,01,,0PP10Eg@wwP74@0,0", mark="!")),
                   "id range_m bearing_deg speed_mps", [(32, 4.52 * 1852, 204.9, None)])


def test_packed_targets_are_taken_only_from_whole_sentences(decode):
    target = tracked(1)
    damaged = [ttd(target, target[:-1]), ttd(target, "P" * 15), ttd(target[:-1] + "x")]
    assert decode.counts(b"".join([*damaged, ttd(), ttd(tracked(1, test=1)), ttd(target)])) == {
        "malformed": 3, "no_data": 1, "invalid": 1, "used": 1}
    assert len(decode(b"".join([*damaged, ttd(target)]))) == 1


def test_ais_positions_of_others_only(decode):
    recording = b"".join([
        class_a(1, -29.8, -122.6), class_a(2, 1, 2, knots=102.3, course=360, heading=511),
        class_a(3, 91, 181), class_a(4, 1, 2, address="AIVDO"), class_a(4, 1, 2), class_a(5, 1, 2),
        class_a(6, 1, 2, length=120), *ais(9, 8, []),
        *ais(27, 7, [(6, 0), (18, -600), (17, 300), (6, 63), (9, 90)], 96)])
    assert_columns(decode(recording, "--set", "vessel.mmsi=5"),
                   "mmsi lat lon speed_mps course_deg heading_deg coarse",
                   [(1, -29.8, -122.6, 10 * KNOT, 45, 44, False),
                    (2, 1, 2, None, None, None, False), (7, 0.5, -1, None, 90, None, True)])


def test_the_own_mmsi_is_another_vessel_when_it_is_somewhere_else(decode):
    def at(north_m, mmsi, **options):
        return class_a(mmsi, 29.8 + north_m / 111e3, 122.6, **options)

    fix = nmea(f"GPGLL,{PLACE},120000,A")
    for own in (5, 0):
        sent = at(5, own, address="AIVDO")
        assert decode(fix + sent + at(20, own) + b"".join(voyage(own, "OURS")))[1:] == []
        heard = decode(fix + sent + at(200, own) + at(20, own) + b"".join(voyage(own, "TWIN")))
        assert [(report["type"], report["mmsi"]) for report in heard[1:]] == [
            ("ais", own), ("ais_static", own)]
    foreign = at(1500, 7, address="AIVDO") + at(1300, 7) + at(10, 7)
    assert len(decode(fix + foreign, only="ais")) == 3
    assert len(decode(foreign, only="ais")) == 2
    assert len(decode(fix + at(10, 5) + at(900, 5), "--set", "vessel.mmsi=5", only="ais")) == 1


def test_an_aid_says_whether_it_is_virtual(decode):
    assert_columns(decode(aid(1, 29, virtual=1) + aid(2, 29, virtual=0), only="ais_aid"),
                   "mmsi virtual", [(1, True), (2, False)])


def test_positions_in_a_local_datum_are_refused(decode):
    fix, other = f"GPGLL,{PLACE},120000,A", f"IIGLL,{PLACE},120000,A"
    tokyo = "GPDTM,999,A,0.19,S,0.20,E,0,W84"
    assert decode.counts(nmea(tokyo, fix, other)) == {"used": 2, "other_datum": 1}
    for same in ("GPDTM,W84,C", "GPDTM,999,,0.0005,N,0.0,E,0,W84"):
        assert len(decode(nmea(tokyo, same, fix))) == 1


def test_a_bearing_without_a_flag_is_true(decode):
    assert_columns(decode(nmea("HEHDT,90.0,T", "RATTM, 3,0.400000,132.500000,,7.20,310.0,T, , ,N,"
                               "MARPA 3,T, "), only="radar"),
                   "range_m bearing_deg course_deg", [(740.8, 132.5, 310)])


def test_a_sign_after_the_decimal_point(decode):
    xdr = "IIXDR,C,C,,C,AIRTEMP,A,{},D,HEEL,A,0.-7,D,TRIM,P,,B,BARO"
    assert_columns(decode(nmea(xdr.format("-2.-5"))), "roll_deg pitch_deg", [(-2.5, -0.7)])
    assert decode.counts(nmea(xdr.format("2.-5"), xdr.format("-2.-"))) == {"malformed": 2}


def test_a_radar_without_a_heading_has_no_heartbeat(decode):
    assert decode(nmea("RAOSD,,V,,,,,,,N", "RAOSD,10,V,,,,,,,N", "RAOSD,,A,,,,,,,N")) == []
    assert len(decode(nmea("RAOSD,10,A,,,,,,,N"), only="radar_heartbeat")) == 1


def test_a_variation_of_zero_is_unknown(decode):
    zero = "24HDG,100.0,00.0,E,00.0,E"
    assert_columns(decode(nmea(zero, f"GPRMC,120000,A,{PLACE},5,100,010125,15.5,E,A",
                               "HCHDG,100.0,,,,", zero), only="heading"),
                   "true_deg", [(None,), (115.5,), (115.5,)])


def test_ais_parts_join_only_their_own_message(decode):
    first, second = voyage(1, 'A "B" \\ C  '), voyage(2, "OTHER", bow=0, channel="B")
    lost, stale = voyage(3, "LOST", sequence=2), voyage(4, "STALE", sequence=3)
    recording = b"".join([
        first[0], second[0], first[1], second[1], lost[1], stale[0], *[class_a(9, 1, 2)] * 30,
        voyage(5, "STRANGER", sequence=3)[1], *ais(24, 6, [(2, 0), *ais_name("YACHT")], 160),
        *ais(24, 6, [(2, 1), (92, 0), (9, 5), (9, 7), (6, 2), (6, 2)]),
        *ais(24, 984120001, [(2, 1), (92, 0), (30, 412000001)]), lost[0]])
    assert_columns(decode(recording, only="ais_static"),
                   "mmsi name length_m beam_m antenna_forward_m",
                   [(1, 'A "B" \\ C', 100, 15, -30), (2, "OTHER", 20, 15, None),
                    (6, "YACHT", None, None, None), (6, None, 12, 4, 1),
                    (984120001, None, None, None, None)])
    assert decode.counts(recording) == {"used": 37, "incomplete_ais": 4}


def test_a_recording_reads_the_same_however_it_was_saved(decode):
    lines = HARBOUR.splitlines()[1:]
    forms = [b"\n".join(lines), b"\r".join(lines), b"".join(lines), b"\xef\xbb\xbf" + HARBOUR,
             HARBOUR.decode().encode("utf-16"), b'banner\n{"class":"TPV"}\n\n' + HARBOUR,
             b"".join(b"2024-06-01T12:00:00Z " + line + b",1717243200\n" for line in lines),
             b"".join(b"\\s:a,c:17*5A\\" + line + b"\0\0\n" for line in lines),
             b"".join(line[:-2] + line[-2:].lower() + b"\n" for line in lines),
             b"".join(line[:-3] + b"\n" for line in lines),
             b"".join(b"# " + line + b"\n" + line + b"\n" for line in lines)]
    expected = decode(HARBOUR)
    assert len(expected) == 10
    for form in forms:
        assert decode(form) == expected, form


def test_damage_is_counted_and_never_read(decode):
    assert checksum("IIHDT,,T") == 0xC
    assert decode.counts(b"".join([
        b"banner\n$IIHDT,,T*C\n$HEHDT,1.0,T*00\n$HEHDT,21\n$HEHDT,2$HEHDT,2\0\0,T\n",
        b"$GPGLL,2948.000,N,1236.000,E,120000,A\n$HEHDT," + b"1" * 600 + b",T\n",
        nmea("HEHDT,1e2,T", "HEHDT,nan,T", "GPGLL,2961.000,N,12236.000,E,120000,A",
             "RATTM,1,1,30,T,,,,,,X,,T,", "GPGSA,A,3", *["HEHDT,1,T"] * 8), b"$HEHDT,1,T"])) == {
        "used": 8, "other_text": 1, "unsupported": 1, "no_data": 1, "bad_checksum": 1,
        "no_checksum": 2, "truncated": 2, "too_long": 1, "malformed": 5}


def test_an_instrument_brings_its_corrections(decode, tmp_path):
    (tmp_path / "boat.yaml").write_text(json.dumps({"instruments": [{
        "name": "bus", "udp": "127.0.0.1:10110", "heading_offset_deg": 2, "variation_deg": -5,
        "bearing_offset_deg": -1, "forward_m": 3, "roll_offset_deg": 1, "wind_offset_deg": 10,
        "deviation": [{"heading_deg": 10, "deviation_deg": 4},
                      {"heading_deg": 340, "deviation_deg": 1}]}]}))
    heading, fix, target, attitude, wind = decode(
        nmea("HCHDG,358,,,9,E", f"GPGLL,{PLACE},120000,A", "RATTM,1,1,1,R,,,,,,K,,T,",
             "IIXDR,A,2,D,ROLL", "WIMWV,355,R,1,M,A"),
        "--config", tmp_path / "boat.yaml", "--instrument", "bus")
    assert heading["heading_deg"] == approx(358)
    assert (29.8 - fix["lat"]) * 110850 == approx(3, abs=0.01)
    assert (target["range_m"], target["bearing_deg"]) == approx((1003, 358))
    assert (attitude["roll_deg"], wind["from_deg"]) == approx((3, 5))


def test_what_is_no_recording_is_refused(cox, tmp_path):
    assert "No such file" in cox("decode", tmp_path / "absent", code=2).stderr
    assert "directory" in cox("decode", tmp_path, code=2).stderr
    assert "no NMEA sentence" in cox("decode", "-", input="a,b\n1,2\n", code=2).stderr
    assert "wrong checksum" in cox("decode", "-", input="$HEHDT,1,T*00\n").stderr


def test_a_compressed_recording_is_refused_as_that(cox, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(HARBOUR))
    assert "zcat" in cox("decode", tmp_path / "a.gz", code=2).stderr


def test_errors_and_rtk_count_while_they_are_fresh(decode):
    def accuracies(*sentences):
        return [fix["accuracy_m"] for fix in decode(nmea(*sentences), only="fix")]

    assert accuracies(*(gga(120000 + quality, quality) for quality in (1, 2, 4, 5))) == [
        None, None, 0.03, 0.5]
    assert accuracies(*(rmc(120000 + index, mode) for index, mode in enumerate("RFA"))) == [
        0.03, 0.5, None]
    assert accuracies(gga(120000, 4), rmc(120001, "D"), rmc(120004, "D")) == [0.03, 0.03, None]
    assert accuracies(gst(235959), gga("000000", 1), gga("000000", 1, "GP"), gga("000003", 1)) == [
        0.5, None, None]
    assert accuracies(gga(120000, 4), gst(120000, 0.01, 0.01), gga(120001, 4), gga(120002, 1)) == [
        0.03, 0.01, None]
    for nothing in ("", "0.0", "99999", "x"):
        assert accuracies(gst(120000, nothing, nothing), gga(120001, 1)) == [None]


def test_the_vessel_file_gives_the_best_accuracy_that_is_trusted(decode, tmp_path):
    vessel = tmp_path / "vessel.yaml"
    vessel.write_text("instruments: [{name: gps, tcp: '127.0.0.1:1', accuracy_m: 0.2}]")
    fixes = decode(nmea(*(gga(120000 + quality, quality) for quality in (1, 4, 5))),
                   "--config", vessel, "--instrument", "gps")
    assert [fix["accuracy_m"] for fix in fixes] == [0.2, 0.2, 0.5]
