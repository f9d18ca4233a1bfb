"""Good plans by the traffic model alone: Webster's, the best at each common cycle, and refinements of any."""

import math
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import accumulate
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signalctl.design import webster
from signalctl.retiming.groups import along_platoons, branches, groups_of, sections
from signalctl.retiming.model import Model
from signalctl.retiming.plan import AnyTiming, Plan, Timing, split
from signalctl.retiming.problem import Choices
from signalctl.retiming.rings import Phasing, RingTiming
from signalctl.retiming.traffic import Traffic

MOST_CYCLES, CYCLE_RATIO = 12, 1.06  # the common cycles that are tried, and the least ratio between two
OFFSETS_TRIED = 8
STEPS_S, ROUGH_STEPS_S = (4, 1), (4,)
MOST_MOVES = 400  # a signal with many phases has only its most promising sequences tuned
MOST_SECTIONS = 60
LEAST_GAIN_VEH = 1e-3
LEAST_BREAK_VEH = 0.1  # a section keeps the cycle of its neighbours unless it gains this much

Costed = tuple[float, AnyTiming]


class Tuner:
    """In every plan that it gives, close signals have one cycle or half of it, unless they run free."""

    def __init__(self, model: Model, sequences: list[Choices], shortest_cycle_s: int) -> None:
        self._model, self._sequences, self._shortest_s = model, sequences, shortest_cycle_s
        self._longest_s = [math.floor(signal.limits.max_cycle_s) for signal in model.signals]
        self._least_s = [
            own.least_cycle_s if isinstance(own, Phasing) else min(each.least_cycle_s for each in own)
            for own in sequences
        ]
        self.may_run_free = [at for at, own in enumerate(sequences) if isinstance(own, Phasing) and own.may_run_free]
        self._needed_s = max(s for at, s in enumerate([*self._least_s, 0]) if at not in self.may_run_free)
        # In whole seconds, a controller's least splits may add up to a little more than its present cycle.
        for at in (at for at, own in enumerate(sequences) if isinstance(own, Phasing)):
            self._longest_s[at] = max(self._longest_s[at], self._needed_s)
        self.groups = groups_of(len(sequences), model.close)
        tree = along_platoons(model.between_veh_s)
        self._order, self._sections = list(tree), sections(tree, self.groups)[:MOST_SECTIONS]
        self._branches = [branch for branch in branches(tree).values() if 1 < len(branch) < len(tree)][:MOST_SECTIONS]

    def webster(self) -> Plan:
        """The present sequences with Webster's splits, at the cycle that the busiest fixed-time signal needs."""
        cycles_s = [self._shortest_s]
        for signal, own in enumerate(self._sequences):
            if not isinstance(own, Phasing):
                ratios, lost_s = self._model.flow_ratios(signal, own[0]), sum(np.delete(own[0].least_s, own[0].greens))
                cycles_s.append(webster.cycle_s(ratios.tolist(), lost_s, own[0].least_cycle_s))
        traffic = Traffic(self._model, np.ones(len(self._model.lanes)))
        return self.rescaled(tuple(self._split(traffic, at, max(cycles_s))[0] for at in range(len(self._order))))

    def common_cycles_s(self) -> list[int]:
        """Even, so that a quiet signal can run two cycles in one. Those that suit few signals are left out."""
        top_s = median_low(self._longest_s)
        bottom_s = min(max(self._shortest_s, self._needed_s, sorted(self._least_s)[len(self._least_s) // 4]), top_s)
        count = min(MOST_CYCLES, 1 + math.floor(math.log(top_s / bottom_s, CYCLE_RATIO)))
        return sorted({min(2 * math.ceil(s / 2 - 1e-6), top_s) for s in np.geomspace(top_s, bottom_s, count)})

    def running_free(self, efficiency: NDArray[np.float64], others: Plan) -> Plan:
        """Every signal that may runs free, with the best maximum greens. The rest are timed as in `others`."""
        traffic = Traffic(self._model, efficiency, others)
        traffic.adopt({signal: self._free(traffic, signal) for signal in self.may_run_free})
        self.refine(traffic, self.may_run_free)
        return traffic.plan

    def at_cycle(self, cycle_s: int, efficiency: NDArray[np.float64], rough: bool = False) -> tuple[float, Plan]:
        """A plan built signal by signal along the heaviest platoons, and its cost."""
        traffic = Traffic(self._model, efficiency)
        for signal in self._order:
            self._choose(traffic, signal, [cycle_s, cycle_s // 2], ROUGH_STEPS_S if rough else STEPS_S)
        if not rough:
            self.polish(traffic)
        return traffic.total(), traffic.plan

    def ranked(self, efficiency: NDArray[np.float64]) -> list[tuple[int, Plan]]:
        """Each common cycle with a rough plan, the best first."""
        found = {cycle_s: self.at_cycle(cycle_s, efficiency, rough=True) for cycle_s in self.common_cycles_s()}
        return [(cycle_s, found[cycle_s][1]) for cycle_s in sorted(found, key=lambda cycle_s: found[cycle_s][0])]

    def by_group(self, plans: list[Plan], efficiency: NDArray[np.float64]) -> Plan:
        """Each group takes its cycle from one of these plans, and signals run free where that is better."""
        free = self.running_free(efficiency, plans[0])
        traffic = Traffic(self._model, efficiency, self._patched([*plans, free], efficiency))
        for signal in self.may_run_free:
            options = [(traffic.cost(signal, timing), timing) for timing in (traffic.timings[signal], free[signal])]
            traffic.cost(signal, min(options, key=_cost)[1])
        self.polish(traffic)
        return traffic.plan

    def polish(self, traffic: Traffic) -> None:
        """Refine every signal. Whole branches shift too, since a signal that is in step with two cannot move alone."""
        self.refine(traffic, self._order[::-1])
        for branch in self._branches:
            now = {signal: traffic.timings[signal] for signal in branch}
            cycle_s = max((timing.cycle_s for timing in now.values() if not timing.free), default=0)
            shifts_s = dict.fromkeys(cycle_s * step // OFFSETS_TRIED for step in range(OFFSETS_TRIED))
            options = [{signal: timing.shifted(by_s) for signal, timing in now.items()} for by_s in shifts_s]
            traffic.adopt(min(options, key=lambda timings: round(traffic.adopt(timings), 3)))
        self.refine(traffic, self._order)

    def _patched(self, plans: list[Plan], efficiency: NDArray[np.float64]) -> Plan:
        """The best of some plans, with whole sections taken from the others wherever that pays."""
        traffic = Traffic(self._model, efficiency)
        cost, best = min(((traffic.adopt(dict(enumerate(plan))), plan) for plan in plans), key=lambda found: found[0])
        traffic.adopt(dict(enumerate(best)))
        for section in self._sections:
            options = [{signal: plan[signal] for signal in section} for plan in (traffic.plan, *plans)]
            costs = [cost - LEAST_BREAK_VEH, *map(traffic.adopt, options[1:])]
            cost = traffic.adopt(options[int(np.argmin(costs))])
        self.refine(traffic, [*self._order, *self._order[::-1]])
        return traffic.plan

    def refine(self, traffic: Traffic, signals: Iterable[int]) -> None:
        """Improve these signals' offsets, splits and order."""
        for signal in signals:
            self._climbed(traffic, signal, _placed(traffic, signal, traffic.timings[signal]), STEPS_S)

    def rethink(self, traffic: Traffic, signal: int, rng: np.random.Generator) -> None:
        """Choose a signal's sequence and cycle anew. A controller changes between running free and keeping step."""
        timings, between = traffic.timings, self._model.between_veh_s
        if signal in self.may_run_free and not timings[signal].free and rng.random() < 0.5:
            self._climbed(traffic, signal, (math.inf, self._free(traffic, signal)), STEPS_S)
            return
        in_step = [other for other in self.groups[signal] if not timings[other].free]
        cycle_s = max(timings[other].cycle_s for other in in_step or [signal])
        cycles_s = [cycle_s, *[cycle_s // 2] * (cycle_s % 2 == 0)]
        if set(in_step) <= {signal}:
            other_s = timings[int(rng.choice([signal, *np.flatnonzero(between[signal] + between[:, signal])]))].cycle_s
            cycles_s += [other_s, other_s // 2, other_s * 2, round(cycle_s * rng.uniform(0.7, 1.4))]
        self._choose(traffic, signal, cycles_s, STEPS_S)

    def rescaled(self, plan: Plan, ratio: float = 1, signals: Collection[int] | None = None) -> Plan:
        """The plan with the cycles of these signals' groups longer or shorter, as far as the limits allow.

        A controller that cannot fit the longest cycle of its group runs free.
        """
        timings = list(plan)
        for group in {self.groups[signal] for signal in signals or range(len(plan))}:
            in_step = [signal for signal in group if not plan[signal].free]
            longest_s = min((self._longest_s[signal] for signal in in_step), default=0)
            in_step = [at for at in in_step if at not in self.may_run_free or self._least_s[at] <= longest_s]
            was_s = max((plan[signal].cycle_s for signal in in_step), default=0)
            least_s = max([self._shortest_s, *(plan[signal].sequence.least_cycle_s for signal in in_step)])
            cycle_s = min(max(2 * round(was_s * ratio / 2), least_s), max(longest_s, least_s))
            for signal in group:
                old, own_s = plan[signal], min(cycle_s, self._longest_s[signal])
                if isinstance(old, RingTiming) and signal not in in_step:
                    old = old._replace(free=True)
                    own_s = min(old.cycle_s, self._longest_s[signal])
                elif old.cycle_s < 0.7 * was_s and cycle_s % 2 == 0:
                    own_s = cycle_s // 2 if cycle_s // 2 >= max(self._shortest_s, old.sequence.least_cycle_s) else own_s
                timings[signal] = old.refitted(own_s).shifted(round(old.offset_s * own_s / old.cycle_s))
        return tuple(timings)

    def _choose(self, traffic: Traffic, signal: int, cycles_s: list[int], steps_s: tuple[int, ...]) -> None:
        allowed = [cycle_s for cycle_s in cycles_s if self._shortest_s <= cycle_s <= self._longest_s[signal]]
        starts = [each for s in allowed for each in self._split(traffic, signal, s) if each.cycle_s == s]
        if (now := traffic.timings.get(signal)) and not (now.free and starts):
            starts.insert(0, now)
        elif not starts and signal in self.may_run_free:
            starts = [self._free(traffic, signal)]
        starts = starts or self._split(traffic, signal, min(cycles_s[0], self._longest_s[signal]))
        placed = sorted((_placed(traffic, signal, start) for start in dict.fromkeys(starts)), key=_cost)
        moves = accumulate((timing.move_count for _, timing in placed), initial=0)
        climbed = [
            self._climbed(traffic, signal, start, steps_s)
            for start, spent in zip(placed, moves, strict=False)
            if spent < MOST_MOVES
        ]
        traffic.cost(signal, min(climbed, key=_cost)[1])

    def _split(self, traffic: Traffic, signal: int, cycle_s: int) -> list[Any]:
        """Each of a signal's sequences with Webster's splits, at this cycle or the shortest that holds it."""
        own = self._sequences[signal]
        if isinstance(own, Phasing):
            return [own.split(cycle_s, traffic.actuation(signal, own).ratios)]
        return [split(sequence, cycle_s, self._model.flow_ratios(signal, sequence)) for sequence in own]

    def _free(self, traffic: Traffic, signal: int) -> RingTiming:
        return self._split(traffic, signal, self._longest_s[signal])[0]._replace(free=True)

    def _climbed(self, traffic: Traffic, signal: int, start: Costed, steps_s: tuple[int, ...]) -> Costed:
        """Small moves of the offset and of the timing's own, for as long as one helps."""
        cost, timing = start
        shifted = Timing.shifted if isinstance(timing, Timing) else RingTiming.shifted
        for step_s in steps_s:
            moves: list[Callable[..., AnyTiming]] = [partial(shifted, by_s=by_s) for by_s in (step_s, -step_s)]
            moves += timing.moves(step_s, self._longest_s[signal])
            # Round and round, until every move has failed since the last gain.
            at = failed = 0
            while failed < len(moves):
                moved = moves[at](timing)
                if moved != timing and (new := traffic.cost(signal, moved)) < cost - LEAST_GAIN_VEH:
                    cost, timing, failed = new, moved, 0
                else:
                    at, failed = (at + 1) % len(moves), failed + 1
        return traffic.cost(signal, timing), timing


def _cost(found: Costed) -> float:
    return round(found[0], 3)  # so that an offset which makes no difference stays as it is


def _placed(traffic: Traffic, signal: int, timing: AnyTiming) -> Costed:
    """The best of a few offsets."""
    shifts = dict.fromkeys(timing.shifted(timing.cycle_s * step // OFFSETS_TRIED) for step in range(OFFSETS_TRIED))
    return min(((traffic.cost(signal, found), found) for found in shifts), key=_cost)
