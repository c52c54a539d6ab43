"""Random boats for the basin, each described as its owner would: by what a short run shows.

A boat is one of the basin's own, scaled to another length by Froude's law, with every coefficient
then moved at random.
"""
import copy
import math
import random

from hull import Hull


def vary(rng, value, most):
    return value * math.exp(rng.uniform(-1, 1) * math.log(most))


def settle(spec, throttle, steering, surge_mps=0.0):
    hull = Hull(spec, {}, {"east_m": 0, "north_m": 0, "heading_deg": 0}, 0)
    hull.surge = surge_mps
    for _ in range(900):
        hull.advance(throttle, steering, 0.1)
    return hull


def scale(rng, spec, size):
    def scaled(value, power, most=1.3):
        return vary(rng, value * size ** power, most)

    weight = vary(rng, 1, 1.25)
    spec["length_m"] *= size
    spec["mass"] = [scaled(weight * mass, power, 1.15)
                    for mass, power in zip(spec["mass"], (3, 3, 5))]
    for name, powers in (("surge_drag", (2.5, 2)), ("sway_drag", (2.5, 2, 2)),
                         ("yaw_drag", (4.5, 5, 5.5, 4))):
        spec[name] = [scaled(value, power) for value, power in zip(spec[name], powers)]
    for name, power in (("arm_m", 1), ("blade_lift", 2), ("front_area_m2", 2), ("side_area_m2", 2),
                        ("wash", 0), ("walk", 0)):
        if name in spec:
            spec[name] = scaled(spec[name], power, 1.1 if name == "arm_m" else 1.3)
    power = scaled(1, 3, 1.2)
    spec["engine"]["ahead_n"] *= power
    spec["engine"]["astern_n"] *= vary(rng, power, 1.2)
    if "hump" in spec:
        spec["hump"] = [vary(rng, spec["hump"][0] * power, 1.2), scaled(spec["hump"][1], 0.5, 1.1)]


def add_faults(rng, spec):
    engine = spec["engine"]
    engine["lag_s"] = vary(rng, engine["lag_s"], 1.5)
    engine["dead_band"] = rng.uniform(0, 0.08)
    spec["delay_s"] = rng.choice((0, 0.1) if spec["kind"] == "twin" else (0.1, 0.2, 0.3, 0.4))
    if "idle" in engine:
        engine["idle"] = vary(rng, engine["idle"], 1.15)
        engine["shift_s"] = vary(rng, engine["shift_s"], 1.5)
    else:
        engine["exponent"] = rng.choice((1, 1.5, 2))
    if "helm" in spec:
        helm = spec["helm"]
        helm.update(rate_degps=vary(rng, helm["rate_degps"], 1.4), play_deg=rng.uniform(0, 2.5),
                    offset_deg=rng.uniform(-2.5, 2.5))


def describe(spec, size):
    vessel = spec["described"]["vessel"]
    top_mps = settle(spec, 1, 0).surge
    cruise_mps = min(vessel["cruise_speed_mps"] * math.sqrt(size), 0.82 * top_mps)
    low, high = 0, 1
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (middle, high) if settle(spec, middle, 0).surge < cruise_mps else (low, middle)
    turning = settle(spec, low, 1, cruise_mps)
    vessel.update(length_m=spec["length_m"], beam_m=vessel["beam_m"] * size, max_speed_mps=top_mps,
                  cruise_speed_mps=cruise_mps,
                  turning_radius_m=math.hypot(turning.surge, turning.sway) / turning.yaw)
    if "helm" in spec:
        vessel["helm_time_s"] = spec["helm"]["limit_deg"] / spec["helm"]["rate_degps"]
    if "idle" in spec["engine"]:
        vessel["idle_speed_mps"] = settle(spec, spec["engine"]["dead_band"] + 1e-3, 0).surge
    for name, value in vessel.items():
        vessel[name] = value if name == "propulsion" else round(value, 1)


def draw(parents, seed):
    """Returns a name and a boat."""
    rng = random.Random(seed)
    parent = list(parents)[seed % len(parents)]
    spec = copy.deepcopy(parents[parent])
    lengths_m = {"twin": (1.5, 3.5), "rudder": (6, 10)}.get(spec["kind"], (4.5, 9))
    size = rng.uniform(*lengths_m) / spec["length_m"]
    scale(rng, spec, size)
    add_faults(rng, spec)
    describe(spec, size)
    return f"{parent}-{seed}", spec
