"""Good plans by the traffic model alone: Webster's, the best at each common cycle, and refinements of any."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, permutations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from signalctl.design import webster
from signalctl.retiming.model import Model, Traffic
from signalctl.retiming.plan import Plan, Timing, split
from signalctl.retiming.sequences import Sequence

CYCLE_RATIO = 1.13  # between the common cycles that are tried
OFFSETS_TRIED = 8
STEPS_S = (4, 1)
MOST_MOVES = 400  # a signal with many phases has only its most promising sequences tuned
LEAST_GAIN_VEH = 1e-3


class Tuner:
    """`sequences` are those that each signal may run, the nearest to its present program first."""

    def __init__(self, model: Model, sequences: list[list[Sequence]], shortest_cycle_s: int) -> None:
        self._model, self._sequences, self._shortest_s = model, sequences, shortest_cycle_s
        self._longest_s = [math.floor(signal.limits.max_cycle_s) for signal in model.signals]
        self._order = _along_platoons(model.between_veh_s)

    def webster(self) -> Plan:
        """The present sequences with Webster's splits, at the cycle that the busiest signal needs."""
        own = [(found[0], self._model.flow_ratios(signal, found[0])) for signal, found in enumerate(self._sequences)]
        cycle_s = max(
            webster.cycle_s(ratios.tolist(), sum(np.delete(sequence.least_s, sequence.greens)), sum(sequence.least_s))
            for sequence, ratios in own
        )
        return tuple(self._fitted(signal, sequence, cycle_s, ratios) for signal, (sequence, ratios) in enumerate(own))

    def common_cycles_s(self) -> list[int]:
        """Even, so that a quiet signal can run two cycles in one."""
        longest_s = max(self._longest_s)
        count = max(1, math.ceil(math.log(longest_s / self._shortest_s, CYCLE_RATIO)))
        return sorted({2 * int(longest_s / CYCLE_RATIO**step / 2) for step in range(count)})

    def at_cycle(self, cycle_s: int, efficiency: NDArray[np.float64]) -> tuple[float, Plan]:
        """A plan built signal by signal along the heaviest platoons, and its cost."""
        traffic = Traffic(self._model, efficiency)
        for signal in self._order:
            self._choose(traffic, signal, [cycle_s, cycle_s / 2])
        self.refine(traffic, self._order[::-1])
        return traffic.total(), traffic.plan

    def refine(self, traffic: Traffic, signals: Iterable[int]) -> None:
        """Improve these signals' offsets and splits."""
        for signal in signals:
            _climbed(traffic, signal, *_placed(traffic, signal, traffic.timings[signal]))

    def rethink(self, traffic: Traffic, signal: int, rng: np.random.Generator) -> None:
        """Choose a signal's sequence and cycle anew: one that suits a neighbour, or one of its own."""
        own_s = traffic.timings[signal].cycle_s
        neighbours = np.flatnonzero(self._model.between_veh_s[signal] + self._model.between_veh_s[:, signal])
        other_s = traffic.timings[int(rng.choice([signal, *neighbours]))].cycle_s
        self._choose(traffic, signal, [own_s, other_s, other_s / 2, other_s * 2, own_s * rng.uniform(0.7, 1.4)])

    def rescaled(self, plan: Plan, ratio: float) -> Plan:
        """The plan with every cycle longer or shorter, as far as the limits allow. Equal and half cycles stay so."""
        longest_s = max(timing.cycle_s for timing in plan)
        ratio = 2 * round(longest_s * ratio / 2) / longest_s
        return tuple(
            self._fitted(signal, timing.sequence, timing.cycle_s * ratio, timing.durations_s).shifted(
                round(timing.offset_s * ratio)
            )
            for signal, timing in enumerate(plan)
        )

    def _choose(self, traffic: Traffic, signal: int, cycles_s: list[float]) -> None:
        starts = [traffic.timings[signal]] if signal in traffic.timings else []
        for sequence in self._sequences[signal]:
            ratios = self._model.flow_ratios(signal, sequence)
            starts += [self._fitted(signal, sequence, cycle_s, ratios) for cycle_s in cycles_s]
        placed = sorted((_placed(traffic, signal, start) for start in dict.fromkeys(starts)), key=_cost)
        moves = accumulate((len(timing.sequence.greens) ** 2 for _, timing in placed), initial=0)
        climbed = [
            _climbed(traffic, signal, *start) for start, spent in zip(placed, moves, strict=False) if spent < MOST_MOVES
        ]
        traffic.cost(signal, min(climbed, key=_cost)[1])

    def _fitted(self, signal: int, sequence: Sequence, cycle_s: float, weights: ArrayLike) -> Timing:
        return split(sequence, min(max(round(cycle_s), self._shortest_s), self._longest_s[signal]), weights)


def _cost(found: tuple[float, Timing]) -> float:
    return round(found[0], 3)  # so that an offset which makes no difference stays as it is


def _placed(traffic: Traffic, signal: int, timing: Timing) -> tuple[float, Timing]:
    """The best of a few offsets."""
    shifts = (timing.shifted(timing.cycle_s * step // OFFSETS_TRIED) for step in range(OFFSETS_TRIED))
    return min(((traffic.cost(signal, found), found) for found in shifts), key=_cost)


def _climbed(traffic: Traffic, signal: int, cost: float, timing: Timing) -> tuple[float, Timing]:
    """Small moves of the offset, and of time from one green to another, for as long as one helps."""
    for step_s in STEPS_S:
        moves: list[Callable[[Timing], Timing]] = [partial(Timing.shifted, by_s=by_s) for by_s in (step_s, -step_s)]
        moves += [partial(_moved, *pair, step_s) for pair in permutations(timing.sequence.greens, 2)]
        before = None
        while timing != before:
            before = timing
            for move in moves:
                if (moved := move(timing)) != timing and (new := traffic.cost(signal, moved)) < cost - LEAST_GAIN_VEH:
                    cost, timing = new, moved
    return traffic.cost(signal, timing), timing


def _moved(giver: int, taker: int, step_s: int, timing: Timing) -> Timing:
    durations_s = list(timing.durations_s)
    moved_s = min(step_s, durations_s[giver] - timing.sequence.least_s[giver])
    durations_s[giver] -= moved_s
    durations_s[taker] += moved_s
    return Timing(timing.sequence, tuple(durations_s), timing.offset_s)


def _along_platoons(between_veh_s: NDArray[np.float64]) -> list[int]:
    """The signals, each next one being the most strongly tied to those before."""
    ties = between_veh_s + between_veh_s.T
    order = [int(ties.sum(axis=0).argmax())]
    while len(order) < len(ties):
        pull = ties[order].sum(axis=0)
        pull[order] = -1
        order.append(int(pull.argmax()))
    return order
