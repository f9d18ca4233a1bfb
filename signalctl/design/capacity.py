"""What a lane can carry, after the Highway Capacity Manual (HCM)."""

import math
from collections.abc import Mapping
from itertools import combinations

from signalctl.design.model import Design, Junction
from signalctl.design.streets import Movement, Turn

THROUGH_CARS: dict[Turn, float] = {"straight": 1.0, "left": 1.05, "right": 1.18, "back": 1.25}
"""What a turning car is worth."""
HEAVY_LOSS = 0.78
"""The part of its saturation flow that a lane loses for each part of heavy vehicles."""
CRITICAL_GAP_S, FOLLOW_UP_S = 4.5, 2.5
SNEAKERS = 2
"""The permitted turns that get away as each green ends."""


def heavy_shares(design: Design, junction: Junction, name: str) -> tuple[float, float]:
    """Of trucks and of buses."""
    buses = junction.buses.get(name, 0) / 100
    return min(junction.trucks.get(name, design.trucks) / 100, 1 - buses), buses


def heavy_factor(design: Design, junction: Junction, name: str) -> float:
    return 1 - HEAVY_LOSS * sum(heavy_shares(design, junction, name))


def saturation_vph(design: Design, junction: Junction, name: str, turn: Turn) -> float:
    """Of one lane under a protected green."""
    usual = design.drivers.saturation_flow * heavy_factor(design, junction, name)
    return junction.saturation_flow.get(name, usual / THROUGH_CARS[turn])


def gap_share(opposing_vph: float, gap_s: float) -> float:
    """What is left of a turn's capacity when it gives way to random arrivals (Siegloch).

    `gap_s` is the gap that is of no use to anyone: the critical gap, less half the follow-up time.
    """
    return math.exp(-opposing_vph * gap_s / 3600)


def permitted_vph(opposing_vph: float, critical_gap_s: float = CRITICAL_GAP_S) -> float:
    """The saturation flow of a permitted turn, once the oncoming queue has cleared."""
    return 3600 / FOLLOW_UP_S * gap_share(opposing_vph, critical_gap_s - FOLLOW_UP_S / 2)


def flow_ratio(loads: Mapping[Movement, float]) -> float:
    """Of the busiest lane, once the movements have spread over the lanes open to them.

    A movement's load is the flow ratio that it would have in a single lane.
    """
    ratios = [0.0]
    for road in {movement.source for movement in loads}:
        own = [movement for movement in loads if movement.source is road]
        for group in (group for size in range(len(own)) for group in combinations(own, size + 1)):
            lanes = {lane for movement in group for lane in movement.lanes}
            ratios.append(sum(loads[movement] for movement in group) / len(lanes))
    return max(ratios)
