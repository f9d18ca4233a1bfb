"""Webster's cycle and splits for a signal's rings and barriers."""

import math
from collections.abc import Mapping, Sequence

from signalctl.design import capacity, webster
from signalctl.design.model import Design
from signalctl.design.signals import Signal
from signalctl.design.streets import Movement, conflict
from signalctl.design.timing import Plan

CYCLE_RANGE_S, CYCLE_STEP_S = (60, 150), 5
FULLEST = 0.85  # volume over capacity
SNEAKERS_VPH = capacity.SNEAKERS * 3600 / 120  # in a long cycle
ARROW_SHARE = 0.6  # of a turn that is both protected and permitted

Side = tuple[int, ...]
"""One ring's phases between two barriers."""


class Splitter:
    """Shares out a signal's time for one set of volumes, which are by the signal's names for its movements."""

    def __init__(self, design: Design, signal: Signal, volume_vph: Mapping[str, float], plan: Plan) -> None:
        self.design, self.signal, self.volume_vph, self.plan = design, signal, volume_vph, plan
        self.phases = signal.timing.phases
        self.barriers = [[side for side in sides if side] for sides in zip(*signal.timing.sequence(plan), strict=True)]
        self.ratios = {number: self._flow_ratio(number) for number in self.phases}
        # Drivers use about as much of the yellow as they lose in starting, so the time lost is the clearance.
        self.lost_s = {number: math.ceil(phase.clearance_s) for number, phase in self.phases.items()}
        critical = [max(sides, key=lambda side: self._sum(self.ratios, side)) for sides in self.barriers]
        self.critical = [number for side in critical for number in side]

    @property
    def cycle_s(self) -> int:
        """Webster's, or longer where minimum greens would leave another phase too little."""
        ratios = [self.ratios[number] for number in self.critical]
        best_s = webster.cycle_s(ratios, self._sum(self.lost_s, self.critical), *CYCLE_RANGE_S)
        cycle_s = CYCLE_STEP_S * math.ceil(max(best_s, self.shortest_cycle_s(walks=True)) / CYCLE_STEP_S)
        while cycle_s < CYCLE_RANGE_S[1] and self.volume_to_capacity(self.splits(cycle_s), cycle_s) > FULLEST:
            cycle_s += CYCLE_STEP_S
        return cycle_s

    def shortest_cycle_s(self, walks: bool) -> float:
        least_s = self._least_s(walks)
        return sum(max(self._sum(least_s, side) for side in sides) for sides in self.barriers)

    def volume_to_capacity(self, splits: Mapping[int, float], cycle_s: float) -> float:
        """Of the fullest phase among these."""
        return max(self.ratios[n] * cycle_s / max(split - self.lost_s[n], 1) for n, split in splits.items())

    def splits(self, cycle_s: float) -> dict[int, float]:
        """The plan's own splits stand. The others cover their walks, if the cycle has room for that."""
        splits = self._least_s(walks=self.shortest_cycle_s(walks=True) <= cycle_s)
        spare_s = cycle_s
        for sides in self.barriers:
            length_s = max(self._sum(splits, side) for side in sides)
            spare_s -= length_s
            for side in sides:
                self._lengthen(splits, side, length_s - self._sum(splits, side))
        given = self.plan.splits.keys()
        free = [sides for sides in self.barriers if not any(given >= set(side) for side in sides)]
        free = free or [sides for sides in self.barriers if not all(given >= set(side) for side in sides)]

        def need(sides: list[Side]) -> tuple[float, float]:
            own = {number: splits[number] for side in sides for number in side if number not in given}
            return self.volume_to_capacity(own, cycle_s), -self._sum(splits, sides[0])

        # Each second goes to the barrier with the fullest phase.
        while spare_s > 0.005:
            for side in max(free, key=need):
                self._lengthen(splits, side, min(spare_s, 1))
            spare_s -= 1
        return {number: round(float(splits[number]), 2) for number in sorted(splits)}

    def _lengthen(self, splits: dict[int, float], side: Side, by_s: float) -> None:
        if free := [number for number in side if number not in self.plan.splits]:
            before_s = [int(splits[number]) - self.lost_s[number] for number in free]
            after_s = webster.greens_s([self.ratios[number] for number in free], sum(before_s) + int(by_s), before_s)
            for number, before, after in zip(free, before_s, after_s, strict=True):
                splits[number] += after - before
            splits[free[-1]] += by_s % 1

    @staticmethod
    def _sum(values: Mapping[int, float], numbers: Sequence[int]) -> float:
        return sum(values[number] for number in numbers)

    def _least_s(self, walks: bool) -> dict[int, float]:
        greens_s = {
            n: max(1, p.min_green, p.crossing_s * (walks and bool(p.crosswalks))) for n, p in self.phases.items()
        }
        return {n: self.plan.splits.get(n, math.ceil(green_s) + self.lost_s[n]) for n, green_s in greens_s.items()}

    def _load(self, name: str) -> float:
        place, own = self.signal.locate(name)
        lane_vph = capacity.saturation_vph(self.design, place.junction, own, self.signal.movements[name].turn)
        return self.volume_vph.get(name, 0) / lane_vph

    def _share_in(self, number: int, name: str) -> float:
        """The part of a movement that a phase must carry."""
        protecting = [other for other, phase in self.phases.items() if name in phase.protects]
        permitting = [other for other, phase in self.phases.items() if name in phase.permits]
        if protecting and permitting and self.signal.movements[name].turn != "right":
            return ARROW_SHARE / len(protecting) if number in protecting else (1 - ARROW_SHARE) / len(permitting)
        return 1 / len(protecting + permitting)

    def _flow_ratio(self, number: int) -> float:
        phase, movements = self.phases[number], self.signal.movements
        beside = [
            p for other, p in self.phases.items() if other == number or self.signal.timing.concurrent(number, other)
        ]
        ahead = {name for p in beside for name in p.movements if movements[name].turn in ("straight", "right")}
        loads: dict[Movement, float] = {}
        for name in phase.movements:
            movement, share = movements[name], self._share_in(number, name)
            loads[movement] = share * self._load(name)
            oncoming = [other for other in sorted(ahead) if conflict(movement, movements[other])]
            if name in phase.permits and movement.turn != "right" and oncoming:
                opposing_vph = sum(self.volume_vph.get(other, 0) for other in oncoming)
                gaps_vph = max(capacity.permitted_vph(opposing_vph, self.design.drivers.critical_gap), 1)
                waiting = max(share * self.volume_vph.get(name, 0) - SNEAKERS_VPH, 0) / gaps_vph
                # From a lane of its own, it can only start once the oncoming queue has cleared.
                queue = capacity.flow_ratio({movements[other]: self._load(other) for other in oncoming})
                queue = min(queue, 1) if movement.has_own_lanes and waiting else 0
                loads[movement] = max(loads[movement], queue + (1 - queue) * waiting)
        return capacity.flow_ratio(loads)
