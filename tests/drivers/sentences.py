"""Writes NMEA sentences and AIS messages."""

from functools import reduce
from operator import xor


def checksum(body):
    return reduce(xor, body.encode("latin-1"), 0)


def nmea(*bodies, mark="$"):
    return "".join(f"{mark}{body}*{checksum(body):02X}\r\n" for body in bodies).encode("latin-1")


def armour(fields, length):
    """The characters of `length` bits, which begin with these pairs of width and value."""
    bits = "".join(f"{round(value) % (1 << width):0{width}b}" for width, value in fields)
    symbols = [int(bits.ljust(length, "0")[start:start + 6], 2) for start in range(0, length, 6)]
    return "".join(chr(symbol + (48 if symbol < 40 else 56)) for symbol in symbols)


def tracked(number, miles=1, bearing=30, knots=10, course=45, status=4, test=0, relative=0,
            through_water=0):
    """A target's record in TTD."""
    return armour([(2, 0), (10, number), (12, bearing * 10), (12, knots * 10), (12, course * 10),
                   (12, 4095), (3, status), (1, test), (14, miles * 100), (1, relative),
                   (1, through_water), (2, 0), (8, 255)], 90)


def ttd(*records, parts=1, part=1):
    return nmea(f"RATTD,{parts:02X},{part:02X},{3 if parts > 1 else ''},{''.join(records)},0",
                mark="!")


def ais_name(name):
    return [(6, ord(letter)) for letter in name.ljust(20, "@")]


def ais(kind, mmsi, fields, length=168, address="AIVDM", sequence=1, channel="A"):
    """The sentences of a message. `fields` are (width, value), from bit 38 on."""
    fields = [(6, kind), (2, 0), (30, mmsi), *fields]
    fill = -length % 6
    payload = armour(fields, length + fill)
    parts = [payload[start:start + 60] for start in range(0, len(payload), 60)]
    return [nmea(f"{address},{len(parts)},{number},{sequence if len(parts) > 1 else ''},{channel},"
                 f"{part},{fill if number == len(parts) else 0}", mark="!")
            for number, part in enumerate(parts, 1)]


def class_a(mmsi, lat, lon, knots=10, course=45, heading=44, **options):
    return ais(1, mmsi, [(12, 0), (10, knots * 10), (1, 0), (28, lon * 6e5), (27, lat * 6e5),
                         (12, course * 10), (9, heading)], **options)[0]


def voyage(mmsi, name, bow=80, stern=20, **options):
    return ais(5, mmsi, [(74, 0), *ais_name(name), (8, 70), (9, bow), (9, stern), (6, 7), (6, 8)],
               length=424, **options)


def aid(mmsi, kind, virtual):
    return ais(21, mmsi, [(5, kind), *ais_name("MARK"), (1, 0), (28, 122.6 * 6e5),
                          (27, 29.81 * 6e5), (50, 0), (1, virtual)], length=272)[0]


def gga(clock, quality, talker="GN"):
    return f"{talker}GGA,{clock},2948.000,N,12236.000,E,{quality},08,1.0,5.0,M,0.0,M,,"


def rmc(clock, mode):
    return f"GNRMC,{clock},A,2948.000,N,12236.000,E,4.0,90.0,010624,,,{mode}"


def gst(clock, north=0.1, east=0.7):
    return f"GNGST,{clock},6.1,,,,{north},{east},2.0"
