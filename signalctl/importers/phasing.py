"""A fixed-time plan for a lone junction: its phases, then Webster's timing."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from signalctl.design import webster
from signalctl.importers.layout import Layout
from signalctl.importers.movements import APPROACHES, OPPOSING, STREETS, TURNS

SATURATION_FLOW_VPH = 1800
MIN_GREEN_S = 10
MIN_LEFT_GREEN_S = 5
TURNING_SPEED_MPS = 9.0
# How many through cars a turning car is worth, after the Highway Capacity Manual's planning method.
TURN_EQUIVALENT = {"L": 1.05, "T": 1.0, "R": 1.18}
PERMITTED_LEFT_EQUIVALENT = ((1000, 5.0), (800, 4.0), (600, 3.0), (200, 2.0), (0, 1.1))  # from this oncoming flow

Letters = dict[str, str]
"""The movements that have green: `G` with priority, `g` yielding."""


@dataclass(frozen=True)
class Phase:
    letters: Letters
    min_green_s: int
    green_s: int
    yellow_s: int
    red_clearance_s: int


@dataclass(frozen=True)
class Plan:
    phases: list[Phase]
    volume_to_capacity: float
    """Of the critical lanes."""

    @property
    def cycle_s(self) -> int:
        return sum(phase.green_s + phase.yellow_s + phase.red_clearance_s for phase in self.phases)


def webster_plan(layout: Layout, flow_vph: Mapping[str, float], path_m: Mapping[str, float]) -> Plan:
    """`path_m` is each movement's distance across the junction."""
    greens = [letters for street in STREETS for letters in _street_phases(layout, street) if letters]
    ending = [
        [name for name in letters if len(greens) == 1 or name not in following]
        for letters, following in zip(greens, greens[1:] + greens[:1], strict=True)
    ]
    ratios: list[float] = []
    for letters, ends in zip(greens, ending, strict=True):
        # A movement that began in the leading phase has been served for that phase's share already.
        led = set(greens[len(ratios) - 1]) if ratios else set()
        needs = []
        for approach in APPROACHES:
            names = [name for name in ends if name[:2] == approach]
            head_start = ratios[-1] if led.intersection(names) else 0
            needs.append(_flow_ratio(layout, names, letters, flow_vph) - head_start)
        ratios.append(max(0, *needs))

    speed_mps = {name: approach.speed_kmh / 3.6 for name, approach in layout.movements.items()}
    crossing_mps = {name: v if name[2] == "T" else min(v, TURNING_SPEED_MPS) for name, v in speed_mps.items()}
    yellows = [max(webster.yellow_s(speed_mps[name]) for name in ends) for ends in ending]
    reds = [max(webster.red_clearance_s(path_m[name], crossing_mps[name]) for name in ends) for ends in ending]
    minimums = [MIN_LEFT_GREEN_S if all(name[2] == "L" for name in ends) else MIN_GREEN_S for ends in ending]
    # Drivers use about as much of the yellow as they lose in starting, so the time lost is the clearances.
    lost_s = sum(yellows) + sum(reds)
    cycle_s = webster.cycle_s(ratios, lost_s)
    greens_s = webster.greens_s(ratios, cycle_s - lost_s, minimums)
    phases = [Phase(*fields) for fields in zip(greens, minimums, greens_s, yellows, reds, strict=True)]
    cycle_s = sum(greens_s) + lost_s
    return Plan(phases, max(ratio * cycle_s / green_s for ratio, green_s in zip(ratios, greens_s, strict=True)))


def _street_phases(layout: Layout, street: tuple[str, str]) -> list[Letters]:
    """Protected left turns lead, since a lagging one would trap the driver who waits to turn opposite."""
    movements = {name: approach for name, approach in layout.movements.items() if name[:2] in street}
    opposed = [name for name in movements if name[2] == "L" and movements.keys() & _oncoming(name)]
    protected = [name for name in opposed if movements[name].left_turn == "protected"]

    def alone(approach: str) -> Letters:
        return {name: "G" for name in movements if name[:2] == approach}

    if any("L" in lane and lane != "L" for name in protected for lane in movements[name].lanes):
        return [alone(approach) for approach in street]  # a shared lane cannot wait for an arrow: split phasing
    together = {name: "g" if name in opposed else "G" for name in movements if name not in protected}
    if len(protected) == 1:
        return [alone(protected[0][:2]), together]
    return [dict.fromkeys(protected, "G"), together]


def _oncoming(left_turn: str) -> set[str]:
    return {OPPOSING[left_turn[:2]] + turn for turn in "TR"}


def _flow_ratio(layout: Layout, movements: list[str], letters: Letters, flow_vph: Mapping[str, float]) -> float:
    """Of the busiest lane, once these movements of one approach have spread over the lanes open to them."""

    def through_cars_vph(name: str) -> float:
        worth = TURN_EQUIVALENT[name[2]]
        if letters[name] == "g":
            oncoming_vph = sum(flow_vph.get(other, 0) for other in _oncoming(name))
            worth = next(worth for least_vph, worth in PERMITTED_LEFT_EQUIVALENT if oncoming_vph >= least_vph)
        return flow_vph.get(name, 0) * worth

    def lane_flow_vph(group: tuple[str, ...]) -> float:
        lanes = {lane for name in group for lane in layout.movements[name].lanes_for(name[2])}
        return sum(map(through_cars_vph, group)) / len(lanes)

    groups = [group for size in range(len(TURNS)) for group in combinations(movements, size + 1)]
    return max(map(lane_flow_vph, groups), default=0) / SATURATION_FLOW_VPH
