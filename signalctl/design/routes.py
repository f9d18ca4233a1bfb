"""Routes that add up to a period's turning counts.

Vehicles enter at the edges of the design and turn at each junction in the counted proportions. Where one junction
sends more than the next one counts, the surplus leaves mid-block; where it sends fewer, the rest appear there.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from signalctl.design.layout import Layout
from signalctl.design.legs import Leg

MOST_TRIPS = 20_000  # roughly; a stream is no longer divided once it is this small a part of all the traffic
FINEST_VPH = 0.25
MOST_JUNCTIONS = 200
FLOW_PASSES = 30  # through junctions without counts


class Trip(NamedTuple):
    turns: tuple[tuple[Leg, str], ...]
    """The approach and the turn at each junction."""
    starts_mid_block: bool
    ends_mid_block: bool
    per_hour: float


def find_trips(layout: Layout, period: str) -> Iterator[Trip]:
    shares, entering = _balance(layout, period)
    finest_vph = max(FINEST_VPH, sum(entering.values()) / MOST_TRIPS)
    # What each choice is still owed. A stream too small to divide goes whole to the choice that is owed most.
    owed: dict[Leg, dict[str | None, float]] = {leg: dict.fromkeys(choices, 0.0) for leg, choices in shares.items()}

    def divide(leg: Leg, per_hour: float, choices: dict[str | None, float]) -> dict[str | None, float]:
        parts = {turn: per_hour * share for turn, share in choices.items() if per_hour * share >= finest_vph}
        if small := [turn for turn in choices if turn not in parts]:
            for turn in small:
                owed[leg][turn] += per_hour * choices[turn]
            turn, rest = max(small, key=owed[leg].__getitem__), per_hour * sum(choices[turn] for turn in small)
            owed[leg][turn] -= rest
            parts[turn] = rest
        return parts

    for first, entering_vph in entering.items():
        road = layout.inbound[first]
        mid_block = any(movement.target is road for movement in road.start.movements)
        ahead: list[tuple[tuple[tuple[Leg, str], ...], Leg, float]] = [((), first, entering_vph)]
        while ahead:
            turns, leg, per_hour = ahead.pop()
            for turn, part in divide(leg, per_hour, shares[leg]).items():
                if turn is None:
                    yield Trip(turns, mid_block, True, part)
                    continue
                longer, onward = (*turns, (leg, turn)), leg.exits[turn].far
                if onward in shares and len(longer) < MOST_JUNCTIONS:
                    ahead.append((longer, onward, part))
                else:
                    yield Trip(longer, mid_block, False, part)


def _balance(layout: Layout, period: str) -> tuple[dict[Leg, dict[str | None, float]], dict[Leg, float]]:
    """How the traffic on each approach divides, None being mid-block, and how much of it is new."""
    counted: dict[Leg, dict[str, float]] = {}
    passing: dict[Leg, dict[str, float]] = {}
    for place in layout.places.values():
        volumes = place.junction.volumes.get(period, {})
        for heading, leg in place.legs.items():
            if leg.lanes and any(volumes.values()):
                counted[leg] = {turn: volume for turn in leg.exits if (volume := volumes.get(heading + turn))}
            elif leg.lanes:
                turns = ["T"] if "T" in leg.exits else [turn for turn in leg.exits if turn != "U"] or ["U"]
                passing[leg] = dict.fromkeys(turns, 1 / len(turns))
    arriving: dict[Leg | None, float] = defaultdict(float)
    for _ in range(FLOW_PASSES if passing else 1):
        passed = {leg: {turn: arriving[leg] * share for turn, share in passing[leg].items()} for leg in passing}
        arriving = defaultdict(float)
        for leg, volumes in (counted | passed).items():
            for turn, volume in volumes.items():
                arriving[leg.exits[turn].far] += volume
    shares: dict[Leg, dict[str | None, float]] = {leg: dict(choices.items()) for leg, choices in passing.items()}
    entering = {}
    for leg, volumes in counted.items():
        surplus = round(arriving[leg] - sum(volumes.values()), 6)
        choices: dict[str | None, float] = dict(volumes.items())
        if surplus > 0 or not volumes:
            choices[None] = surplus or 1
        shares[leg] = {turn: volume / sum(choices.values()) for turn, volume in choices.items()}
        if surplus < 0:
            entering[leg] = -surplus
    return shares, entering
