"""Where counted junctions lie, with no map: as the sheet's coordinates say, or else in a row."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, permutations
from typing import Any

import pandas as pd

from signalctl.design import names
from signalctl.design.model import Point
from signalctl.errors import InputError

EARTH_RADIUS_M = 6_371_000
CLEAR_IMBALANCE, DOUBTFUL_IMBALANCE = 0.05, 0.2
MOST_REORDERED = 6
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


class Links:
    """How well what leaves one junction matches what arrives at another, were they neighbours."""

    def __init__(self, flow_vph: pd.Series) -> None:
        self.leaving: dict[tuple[str, str], float] = defaultdict(float)
        self.arriving: dict[tuple[str, str], float] = defaultdict(float)
        for (junction, movement), flow in flow_vph.items():
            self.leaving[junction, leaves(movement)] += flow
            self.arriving[junction, movement[:2]] += flow

    def flows(self, order: Sequence[str], heading: str) -> list[tuple[float, float]]:
        return [(self.leaving[start, way], self.arriving[end, way]) for start, end, way in _ways(order, heading)]

    def imbalance(self, order: Sequence[str], heading: str) -> float:
        flows = self.flows(order, heading)
        return 1 - sum(map(min, flows)) / (sum(map(max, flows)) or 1)

    def heading(self, order: Sequence[str]) -> str:
        """Of the streets that balance about equally well, the busiest."""

        def agreement(heading: str) -> float:
            return sum(min(a, b) - 2 * abs(a - b) for a, b in self.flows(order, heading))

        used = [heading for heading in ("EB", "NB", *names.HEADINGS) if self.imbalance(order, heading) < 1]
        return max(used, key=agreement, default="EB")

    def order(self, listed: Sequence[str]) -> Sequence[str]:
        """As listed, unless the counts clearly show another, as they may where a sheet is sorted by name."""
        if len(listed) > MOST_REORDERED:
            return listed
        doubt = self.imbalance(listed, self.heading(listed))
        best = min(permutations(listed), key=lambda order: self.imbalance(order, self.heading(order)))
        return best if self.imbalance(best, self.heading(best)) < min(doubt / 4, CLEAR_IMBALANCE) else listed


def _ways(order: Sequence[str], heading: str) -> list[tuple[str, str, str]]:
    """Each link's start, end and heading, in both directions."""
    return [way for a, b in pairwise(order) for way in ((a, b, heading), (b, a, names.OPPOSITE[heading]))]


def in_a_row(
    links: Links, junctions: Sequence[str], spacings: Sequence[float], towards: str | None
) -> tuple[dict[str, dict[str, Any]], str]:
    """The keys that place and link each junction, and a sentence on them. `towards` leads from first to last."""
    if len(spacings) not in (1, len(junctions) - 1):
        raise InputError(f"--spacing: give one distance, or the {len(junctions) - 1} between neighbouring junctions")
    heading = towards or links.heading(junctions)
    angle = math.radians(names.BEARING_DEG[heading])
    distances = accumulate([*spacings] * ((len(junctions) - 1) // len(spacings)), initial=0.0)
    keys: dict[str, dict[str, Any]] = {
        name: {"at": (round(distance * math.sin(angle)), round(distance * math.cos(angle))), "approaches": {}}
        for name, distance in zip(junctions, distances, strict=True)
    }
    for start, end, way in _ways(junctions, heading):
        keys[end]["approaches"][way] = {"from": start} | ({} if links.arriving[end, way] else {"lanes": []})
    imbalance = links.imbalance(junctions, heading)
    sentence = (
        f"The junctions are taken to lie in a row going {_WORDS[heading]}, in the order {', '.join(junctions)}."
        f" The counts at the two ends of the links differ by {imbalance:.0%}"
    )
    advice = ", so CHECK THE ORDER, and whether they are neighbours." if imbalance > DOUBTFUL_IMBALANCE else "."
    return keys, sentence + advice
