"""Where counted junctions lie, with no map: as the sheet's coordinates say, or else in a row."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import pandas as pd

from signalctl.design import names
from signalctl.design.model import Point
from signalctl.errors import InputError

EARTH_RADIUS_M = 6_371_000
DOUBTFUL_IMBALANCE = 0.2
_EIGHTHS = {"L": -2, "T": 0, "R": 2}
_WORDS = {"NB": "north", "EB": "east", "SB": "south", "WB": "west"}
_WORDS |= {"NE": "north-east", "SE": "south-east", "SW": "south-west", "NW": "north-west"}


def leaves(movement: str) -> str:
    """The direction of travel after the turn."""
    return names.HEADINGS[(names.HEADINGS.index(movement[:2]) + _EIGHTHS[movement[2]]) % 8]


def from_coordinates(positions: Mapping[str, tuple[float, float]], unit_m: float) -> dict[str, Point]:
    """East and north of the first junction."""
    latitude_0, longitude_0 = next(iter(positions.values()))
    degree = math.radians(EARTH_RADIUS_M) / unit_m
    east = degree * math.cos(math.radians(latitude_0))
    return {
        name: (round((longitude - longitude_0) * east), round((latitude - latitude_0) * degree))
        for name, (latitude, longitude) in positions.items()
    }


def in_a_row(
    flow_vph: pd.Series, junctions: Sequence[str], spacings: Sequence[float], towards: str | None
) -> tuple[dict[str, dict[str, Any]], str]:
    """The keys that place and link each junction, and a sentence on them. `towards` leads from first to last."""
    if len(spacings) not in (1, len(junctions) - 1):
        raise InputError(f"--spacing: give one distance, or the {len(junctions) - 1} between neighbouring junctions")

    def link_flows(heading: str) -> list[tuple[float, float]]:
        """What leaves one junction and what arrives at the next, for each link and direction."""
        return [
            (
                sum(flow for movement, flow in flow_vph[start].items() if leaves(movement) == way),
                sum(flow for movement, flow in flow_vph[end].items() if movement[:2] == way),
            )
            for a, b in pairwise(junctions)
            for start, end, way in ((a, b, heading), (b, a, names.OPPOSITE[heading]))
        ]

    def agreement(heading: str) -> float:
        return sum(min(flows) - 2 * abs(flows[0] - flows[1]) for flows in link_flows(heading))

    used = [heading for heading in ("EB", "NB", *names.HEADINGS) if any(map(min, link_flows(heading)))]
    heading = towards or max(used, key=agreement, default="EB")
    angle = math.radians(names.BEARING_DEG[heading])
    distances = accumulate([*spacings] * ((len(junctions) - 1) // len(spacings)), initial=0.0)
    keys: dict[str, dict[str, Any]] = {
        name: {"at": (round(distance * math.sin(angle)), round(distance * math.cos(angle))), "approaches": {}}
        for name, distance in zip(junctions, distances, strict=True)
    }
    for a, b in pairwise(junctions):
        for start, end, way in ((a, b, heading), (b, a, names.OPPOSITE[heading])):
            arrives = any(flow for movement, flow in flow_vph[end].items() if movement[:2] == way)
            keys[end]["approaches"][way] = {"from": start} | ({} if arrives else {"lanes": []})
    flows = link_flows(heading)
    imbalance = sum(abs(a - b) for a, b in flows) / (sum(map(max, flows)) or 1)
    sentence = (
        f"The junctions are taken to lie in a row going {_WORDS[heading]}, in the order {', '.join(junctions)}."
        f" The counts at the two ends of the links differ by {imbalance:.0%}"
    )
    advice = ", so CHECK THE ORDER, and whether they are neighbours." if imbalance > DOUBTFUL_IMBALANCE else "."
    return keys, sentence + advice
