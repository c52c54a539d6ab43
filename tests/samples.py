"""Users' files of any size, for trying limits and for timing commands. A writer returns its path.

Charts are islands on a grid of cells, so the grid's lines are open water."""

import json
import math
import random

SOUTH_DEG, WEST_DEG, CELL_DEG = 50, 10, 0.01
LINE_LENGTH = 6


def write(path, text):
    path.write_text(text)
    return path


def corner(row, column):
    return round(SOUTH_DEG + row * CELL_DEG, 7), round(WEST_DEG + column * CELL_DEG, 7)


def side_of(islands):
    return math.ceil(math.sqrt(islands))


def ring(lat, lon, radius_deg, vertices):
    """Closed, and with bays."""
    points = []
    for index in range(vertices):
        angle = math.tau * index / vertices
        reach = radius_deg * (1 + 0.1 * math.sin(9 * angle))
        points.append([round(lon + reach * math.cos(angle), 7),
                       round(lat + reach * math.sin(angle), 7)])
    return points + points[:1]


def polygons(path, rings, properties=None, **members):
    features = [{"type": "Feature", "properties": properties or {},
                 "geometry": {"type": "Polygon", "coordinates": [points]}} for points in rings]
    return write(path, json.dumps({"type": "FeatureCollection", **members, "features": features},
                                  separators=",:"))


def chart(path, islands, vertices=20):
    side, chance = side_of(islands), random.Random(islands)
    (south, west), (north, east) = corner(-1, -1), corner(side + 1, side + 1)
    middles = (corner(index // side + 0.5, index % side + 0.5) for index in range(islands))
    return polygons(path, [ring(*middle, chance.uniform(0.1, 0.35) * CELL_DEG, vertices)
                           for middle in middles], bbox=[west, south, east, north])


def waypoints(count):
    """To and fro along the lines of the grid, starting again when it has been covered."""
    for index in range(1, count + 1):
        row, column = divmod(index % LINE_LENGTH**2, LINE_LENGTH)
        yield corner(row, LINE_LENGTH - 1 - column if row % 2 else column)


def mission(path, count):
    return write(path, "lat,lon\n" + "".join(f"{lat},{lon}\n" for lat, lon in waypoints(count)))


def scenario(path, vessels=0, obstacles=0, laps=1, **keys):
    """A square course round one cell, with the vessels and obstacles on its south side."""
    chance = random.Random(vessels + obstacles)

    def place():
        return {"east_m": chance.randrange(-2500, 2500), "north_m": -chance.randrange(300, 2500)}

    square = [{"east_m": east, "north_m": north}
              for east, north in ((0, 1112), (717, 1112), (717, 0), (0, 0))]
    scene = {
        "origin": {"lat": SOUTH_DEG, "lon": WEST_DEG}, "start": square[-1], "sea": {"state": 2},
        "waypoints": square * laps, "time_limit_s": 120,
        "obstacles": [place() | {"radius_m": 15} for _ in range(obstacles)],
        "traffic": [place() | {"course_deg": chance.randrange(360), "length_m": 20,
                               "speed_mps": 0.1, "ais": "class-a"} for _ in range(vessels)]}
    return write(path, json.dumps(scene | keys, default=str))


def space(path, parameters):
    return write(path, "".join(f"p{index}: {{min: 0, max: 1}}\n" for index in range(parameters)))


def trials(path, parameters, count):
    chance = random.Random(count)
    lines = [[f"p{index}" for index in range(parameters)] + ["score"]]
    for _ in range(count):
        point = [chance.random() for _ in range(parameters)]
        score = chance.gauss(-sum((value - 0.3)**2 for value in point), 0.02)
        lines.append([f"{value:.4f}" for value in (*point, score)])
    return write(path, "".join(",".join(line) + "\n" for line in lines))
